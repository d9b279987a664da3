#!/usr/bin/env bats
# Baselines in Swift's format, from stats-merge and stats-compare.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# baseline FILE EPOCH NAME VALUE...
baseline() {
    local file=$1
    shift
    printf '%s\t"%s"\t%s\r\n' "$@" >"$file"
}

# rows_are FILE NAME VALUE...
rows_are() {
    local file=$1
    shift
    diff <(printf '"%s"\t%s\r\n' "$@") <(cut -f2- "$file")
}

two_modules() {
    swift_job d M a.swift '"A.x": 10, "A.y": 1, "time.swift.Sema.wall": 0.000249,
        "time.swift-frontend.M-a.swift-linux-o-O.wall": 1.5000009, "time.swift.Sema.instr": 7'
    swift_job d M b.swift '"A.x": 5, "Frontend.WallClockMicroseconds": 12'
    swift_job d N c.swift '"A.x": 2'
}

@test "a new baseline has Swift's names, whole microseconds, and the time of day" {
    two_modules
    before=$(date +%s)
    expect 0 stats-merge --update-baseline b.csv d
    said "b.csv: wrote 7 rows"
    [ -z "$output" ]
    rows_are b.csv M.A.x 15 M.A.y 1 M.Frontend.WallClockMicroseconds 12 \
        M.time.swift-frontend.wall 1500000 M.time.swift.Sema.instr 7 M.time.swift.Sema.wall 249 \
        N.A.x 2
    epoch=$(cut -f1 b.csv | sort -u)
    ((before <= epoch && epoch <= $(date +%s)))
    stats-merge --update-baseline flat.csv --by pass --select-stat '^A' d
    rows_are flat.csv A.x 17 A.y 1
}

@test "names read back as the module, pass and metric that they were made of" {
    records r.csv 1,.,f,total,time,s,0.25 '1,src/v1.2,f,"a.b/""c""\/d",cycles.u,count,7' \
        1,time,f,A.x,count,count,1 1,time,f,parse,wall,s,2 '1,*,f,x.wall,count,count,3' \
        1,=m,f,x,count,count,4 1,,f,a.b.c,count,count,5 '1,m\,f,p[s],alloc,B,6' \
        1,m,f,swift-x.y,wall,s,8 1,m,f,p,speed,1/s,9 1,m,f,p,alloc,count,10
    for keys in module,pass pass; do
        stats-merge --by $keys --update-baseline "$keys.csv" r.csv
        diff <(stats-merge --by $keys r.csv) <(stats-merge "$keys.csv")
    done
    grep -F '"\..total.time[us]"	250000' module,pass.csv
    grep -F "\"'=m.x.count[count]\"" module,pass.csv
    grep -F '"*.total.time[us]"' pass.csv
}

@test "every recorded build is unchanged against its own baseline" {
    for input in swift/old swift/every-key clang/19 oxcaml-reconstructed/current llvm; do
        rm -f b.csv
        stats-merge --update-baseline b.csv "$data/$input"
        expect 0 stats-compare --format json b.csv "$data/$input"
        json_is '{r["verdict"] for r in d["rows"]}' "{'unchanged'}"
    done
}

@test "a small average keeps its fraction" {
    for run in 1 2 3 4 5 6 7 8; do
        swift_job "d/run-$run" M a.swift "\"A.x\": $((1 + run / 8)), \"A.y\": $((20000 + run / 8))"
    done
    stats-merge --update-baseline b.csv d
    rows_are b.csv M.A.x 1.1250 M.A.y 20000
    expect 0 stats-compare b.csv d
}

@test "a baseline is the old side of a comparison, with its times in microseconds" {
    two_modules
    baseline b.csv 1 M.A.x 10 1 M.A.y 1 1 N.A.x 2 1 M.time.swift-frontend.wall 1000000
    expect 1 stats-compare --format json b.csv d
    json_is '[row("A.x", "count")[k] for k in ("old", "new", "verdict")]' "[12, 17, 'regressed']"
    json_is 'row("swift-frontend", "wall")["old"]' 1
}

@test "what a baseline does not track is not compared" {
    two_modules
    baseline b.csv 1 M.A.y 1 1 M.A.x 15 1 N.A.z 0
    swift_job d N e.swift '"A.untracked": 5'
    expect 0 stats-compare --format json b.csv d
    json_is '[(r["pass"], r["old"], r["new"]) for r in d["rows"]]' \
        "[('A.x', 15, 15), ('A.y', 1, 1), ('A.z', 0, 0)]"
    expect 0 stats-compare --baseline b.csv d d
}

@test "each job's timer adds to its module's, unless that is there too" {
    baseline b.csv 1 time.swift-frontend.M-a.swift-t-o-O.wall 10 \
        1 time.swift-frontend.M-b.swift-t-o-O.wall 20
    expect 0 stats-merge b.csv
    output_is pass,wall ,s swift-frontend,0.00003
    baseline merged.csv 1 time.swift-frontend.wall 31
    expect 0 stats-merge <(cat b.csv merged.csv)
    output_is pass,wall ,s swift-frontend,0.000031
}

@test "one odd name does not change how the others are read" {
    baseline b.csv 1 M.A.x 1 1 M.A.y 2 1 stray 3
    expect 0 stats-merge b.csv
    output_is module,pass,count ,,count ,stray,3 M,A.x,1 M,A.y,2
}

@test "of union-merged rows the latest epoch wins, and then the last line" {
    baseline b.csv 30 M.A.x 3 20 M.A.x 2 10 M.A.y 1 10 M.A.y 5 9 M.A.y 4
    expect 0 stats-merge b.csv
    output_is module,pass,count ,,count M,A.x,3 M,A.y,5
}

@test "an update changes only the rows that moved, adds none, and drops none" {
    two_modules
    baseline b.csv 5 N.A.x 2 5 M.A.x 1 4 M.A.x 9 5 M.A.y 8 5 Gone.A.x 3 99999999999 \
        M.time.swift.Sema.wall 1
    expect 0 stats-merge --update-baseline b.csv --exclude-stat A.y d
    said "changed 1 of 5 rows"
    said "kept 2 rows that the input has no value for"
    said "kept 1 row with an epoch in the future"
    rows_are b.csv Gone.A.x 3 M.A.x 15 M.A.y 8 M.time.swift.Sema.wall 1 N.A.x 2
    [ "$(grep -c '^5	' b.csv)" -eq 3 ]
}

@test "a failed update leaves the file as it was" {
    two_modules
    mkdir empty
    baseline b.csv 5 M.A.x 1
    cp b.csv before.csv
    refuses "no data" stats-merge --update-baseline b.csv empty
    refuses "matches nothing" stats-merge --update-baseline b.csv --select-stat typo d
    refuses "none of the baseline's rows" stats-merge --update-baseline b.csv --select-module N d
    refuses "its rows are by module and pass" stats-merge --update-baseline b.csv --by pass d
    refuses "a baseline is --by" stats-merge --update-baseline b.csv --by file d
    refuses "leave out --top" stats-merge --update-baseline b.csv --top 1 d
    expect 2 bash -c 'ulimit -f 0; stats-merge --update-baseline b.csv d'
    swift_job d N e.swift '"Frontend.NumProcessFailures": 1'
    refuses "the build is incomplete" stats-merge --update-baseline b.csv d
    cmp b.csv before.csv
    [ "$(ls -A)" = "$(printf '%s\n' b.csv before.csv d empty)" ]

    baseline whole.csv 5 A.x 1
    refuses "the build is incomplete" stats-merge --update-baseline whole.csv d
    [[ $stderr != *--select-module* ]]

    echo precious >notes.txt
    refuses "notes.txt:1: not a baseline" stats-merge --update-baseline notes.txt d
    [ "$(cat notes.txt)" = precious ]
}

@test "a baseline is read as editors and spreadsheets save it" {
    for text in '1\tM.A.x\t1500\n' '\xef\xbb\xbf1,M.A.x,"1500"' '1;"M.A.x";1.5e3;;\r\n\r\n' \
        '1\t" M.A.x "\t 1500 \n' 'Tracked counters\n\n1\t"M.A.x"\t1500.0\n' 'Name,Value,Epoch\nM.A.x,1500,1\n'; do
        printf '%b' "$text" >b.csv
        expect 0 stats-merge b.csv
        output_is module,pass,count ,,count M,A.x,1500
    done
}

@test "damage in a baseline is named with its line" {
    printf '1\t"M.A.x"\t1\n1\t"M.A.y"' >b.csv
    refuses "b.csv:2: cut short" stats-merge b.csv
    printf '1\t"M.A.x"\n1\t"M.A.y"\t1\n' >b.csv
    refuses "b.csv:1: expected 3 fields" stats-merge b.csv
    printf '1\t"M.A.x"\tmany\n' >b.csv
    refuses "b.csv:1: expected a plain number, found 'many'" stats-merge b.csv
    printf 'NaN\t"M.A.x"\t1\n' >b.csv
    refuses "b.csv:1: expected a plain number, found 'NaN'" stats-merge b.csv
    printf '<<<<<<< HEAD\n1\t"M.A.x"\t1\n=======\n' >b.csv
    refuses "b.csv:1: a merge conflict" stats-merge b.csv
}

@test "a damaged first row is not taken for a title, and lost" {
    two_modules
    for first in '"M.A.y"\t5' '\t"M.A.y"\t' '1 M.A.y 5'; do
        printf '%b\n1\t"M.A.x"\t1\n' "$first" | tee b.csv >before.csv
        refuses "b.csv:1: expected" stats-merge --update-baseline b.csv d
        refuses "b.csv:1: expected" process-stats-dir --set-csv-baseline b.csv d
        cmp b.csv before.csv
    done
}

@test "a baseline left in a directory is not counted" {
    two_modules
    stats-merge d >before.csv
    stats-merge --update-baseline d/b.csv d
    stats-merge d | cmp - before.csv
}

@test "the baselines of Swift's CI load whole" {
    [ -d "${STATS_SAMPLES:-}/public/cperf-baselines" ] || skip "STATS_SAMPLES is not set"
    for file in "$STATS_SAMPLES"/public/cperf-baselines/*.csv; do
        diff <(cut -f2- "$file" | tr -d '"\r' | sort) \
            <(stats-merge --format long "$file" | awk -F, 'NR > 1 { print $1 "." $2 "\t" $5 }' | sort)
    done
}
