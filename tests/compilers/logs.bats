#!/usr/bin/env bats
# The reports of gcc, rustc and OCaml: alone, in logs, and beside a manifest.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# gcc_row NAME WALL MEMORY
gcc_row() {
    printf ' %-35s:%7.2f ( 50%%) %6s ( 50%%)\n' "$@"
}

gcc_header() {
    printf '\n%-35s%16s%14s\n' 'Time variable' wall GGC
}

gcc_total() {
    printf ' %-35s:%7.2f %14s\n' TOTAL "$1" 3M
}

# gcc_report PARSING TOTAL
gcc_report() {
    gcc_header
    gcc_row 'parser (global)' "$1" 2k
    gcc_total "$2"
}

# rustc_row PASS SECONDS [RSS]
rustc_row() {
    printf 'time: {"pass":"%s","time":%s,"rss_start":null,"rss_end":%s}\n' "$1" "$2" "${3:-null}"
}

# ocaml_report SOURCE TYPING TOTAL
ocaml_report() {
    printf '%s\n' "$3s $1" "  $2s typing" '0.010s other'
}

# wrapped PRODUCER: a manifest in d/, for parts to be put beside.
wrapped() {
    mkdir d
    printf '{"format":1,"kind":"compile","start":1,"exit_status":0,"owes_stats":true,"producer":"%s",
        "file":"src/u","cpu_ns":2000000000,"arguments":[],"environment":[]}' "$1" >d/stats-job.json
}

@test "gcc's rows keep their names, and only TOTAL is the whole compile" {
    {
        gcc_header
        gcc_row 'phase parsing' 0.3 1802k
        gcc_row 'analyzer: supergraph' 0.1 '9048 '
        gcc_row '`- df reg dead/unused notes' 0.02 50M
        gcc_row '|name lookup' 0.2 '0 '
        gcc_total 0.4
    } >a.txt
    expect 0 stats-merge --by pass a.txt
    output_is pass,wall,ggc ,s,B "TOTAL,0.4,$((3 << 20))" 'analyzer: supergraph,0.1,9048' \
        "details/analyzer: supergraph/df reg dead\\/unused notes,0.02,$((50 << 20))" \
        "phase parsing,0.3,$((1802 << 10))" '|name lookup,0.2,0'
    expect 0 stats-merge --by file a.txt
    has_line "a.txt,0.4,$((3 << 20))"
}

@test "gcc's counters add over a pass's numbers, and match when the numbers shift" {
    mkdir old new
    printf '%s\n' '39 ccp "Statements deleted" 3' '204 ccp "Statements deleted" 4' \
        '260 rtl pre "Tree.MaxDepth" 1' '261 rtl pre "Tree.MaxDepth" 1' >old/a.c.339t.statistics
    printf '%s\n' '40 ccp "Statements deleted" "f" 5' '40 ccp "Statements deleted" "operator""_x" 4' \
        >new/a.c.363t.statistics
    stats-merge --by file,pass old >old.csv
    output=$(cat old.csv)
    output_is file,pass,count ,,count 'a.c,statistics/ccp/Statements deleted,7' \
        'a.c,statistics/rtl pre/Tree.MaxDepth,2'
    for suffix in '' .csv; do
        expect 0 stats-compare --format json --by pass "old$suffix" new
        json_is '[(r["old"], r["new"], r["verdict"]) for r in sorted(d["rows"], key=lambda r: r["pass"])]' \
            "[(7, 9, 'changed'), (2, 0, 'changed')]"
    done
    expect 0 stats-merge --by entity new
    printed 'statistics/ccp/Statements deleted'
    printed '"operator""""_x"'
}

@test "rustc's passes add when they repeat, and memory is a peak" {
    {
        rustc_row parse_crate 0.25 100
        echo "{\"\$message_type\":\"artifact\",\"emit\":\"link\"}"
        rustc_row LLVM_passes 1 900
        rustc_row LLVM_passes 2 500
        rustc_row total 4 300
        printf 'time:   0.500; rss:   35MB ->   36MB (   +1MB)\tparse_crate\ntime:   1.000\ttotal\n'
    } >a.log
    expect 0 stats-merge --by pass a.log
    output_is pass,time,rss ,s,B LLVM_passes,3,900 parse_crate,0.75,36000000 total,5,36000000
}

@test "OCaml's text gives the passes and stacks that OxCaml's CSV gives" {
    printf '%s\n' '0.300s  137MB 480kB 1.50MB file=lib/a b.ml' '  0.200s 1.00MB ----- ------ -pp' \
        '  ------ ------ ----- ------ [spill = 2; reload = 0] generate' \
        '    0.050s ------ ----- ------ - emit (12 calls)' '0.010s 2.00MB ----- ------ other' >a.txt
    printf '%s\n' 'pass name,time,alloc,top-heap,absolute-top-heap,counters' \
        'file=lib/a b.ml/,0.300s, 137MB,480kB,1.50MB,' 'file=lib/a b.ml//-pp,0.200s,1.00MB,,,' \
        'file=lib/a b.ml//generate,,,,,[spill = 2; reload = 0]' \
        'file=lib/a b.ml//generate/emit,0.050s,,,,' other,0.010s,2.00MB,,, >a.csv
    expect 0 stats-collect a.txt
    printed ',total;generate;emit,'
    diff <(stats-collect a.csv) - <<<"$output"
}

@test "OxCaml's counters are read below parents that have none" {
    printf '%s\n' ' file=a.ml' '   generate' '    [spill = 2] irc' ' file=b.ml' '  [arrays = 1] typing' >a.txt
    expect 0 stats-merge --by file,pass a.txt
    output_is file,pass,arrays,spill ,,count,count a.ml,generate/irc,,2 b.ml,typing,1,
}

@test "a job says which clock its times are from" {
    clock_of() { stats-collect "$1" | python3 -c 'import csv, sys
print(*{row["clock"] for row in csv.DictReader(sys.stdin)} - {""})'; }
    [ "$(clock_of "$data/oxcaml-reconstructed/current")" = cpu ]
    [ "$(clock_of "$data/oxcaml-reconstructed/wall-clock")" = wall ]
    [ "$(clock_of "$data/oxcaml-reconstructed/clock-reads")" = wall ]
    [ "$(clock_of "$data/ocaml/4.13/timings.txt")" = cpu ]
    [ "$(clock_of "$data/rustc")" = wall ]
}

@test "a named log may hold every compiler's reports, however far down and however saved" {
    {
        echo 'Welcome'
        head -c 300000 /dev/zero | tr '\0' x
        printf '\n%s\n' '0.500s elapsed' '  0.400s in tests' 'time: 12:30' '1.000s setup'
        ocaml_report lib/a.ml 0.100 0.300
        rustc_row parse_crate 1
        gcc_report 0.5 0.75
        rustc_row total 2
    } >build.log
    sed 's/$/\r/; s/^/2026-01-02T03:04:05.1234567Z /' build.log >saved.log
    for log in build.log saved.log; do
        expect 0 stats-merge --by file --select-stat 'time|wall' $log
        output_is file,time,wall ,s,s '(log),2,0.75' lib/a.ml,0.3,
    done
}

@test "commands name the reports of a serial build, and no others" {
    {
        echo 'gcc -ftime-report -c -o a.o lib/a.c' && gcc_report 0.1 1
        echo 'gcc -ftime-report -o out/b.o -c /work/b.c' && gcc_report 0.1 2
        echo "     Running \`rustc --crate-name app src/main.rs -Ztime-passes\`"
        rustc_row parse_crate 1 && rustc_row total 3
    } >serial.log
    expect 0 stats-merge --by module,file --select-stat 'time|wall' serial.log
    output_is module,file,time,wall ,,s,s app,src/main.rs,3, lib,lib/a.c,,1 out,out/b.o,,2
    { printf 'gcc -ftime-report -c %s\n' a.c b.c && gcc_report 0.1 1 && gcc_report 0.1 2; } >parallel.log
    expect 0 stats-merge --by file --select-stat wall parallel.log
    output_is file,wall ,s '(log),3'
    { echo '[1/2] Building C object t.dir/a.c.o' && gcc_report 0.1 1; } >ninja.log
    expect 0 stats-merge --by file --select-module t.dir --select-stat wall ninja.log
    has_line t.dir/a.c.o,1
}

@test "two logs are compared whatever they are called, unless one has fewer compiles" {
    { gcc_report 1 2 && gcc_report 1 2; } >old.log
    { gcc_report 5 6 && gcc_report 1 2; } >new.log
    run --separate-stderr stats-compare --format json old.log new.log
    json_is '[(r["old"], r["new"]) for r in d["rows"] if (r["pass"], r["metric"]) == (None, "wall")]' '[(4, 8)]'
    gcc_report 1 2 >>old.log
    run --separate-stderr stats-compare --format json old.log new.log
    lacks '"improve'
    contains "$output$stderr" '(log)'
}

@test "parallel compiles may mix whole lines, but not tear them" {
    { gcc_header && gcc_row expand 1 1k && gcc_header && gcc_row expand 2 1k && gcc_total 3 && gcc_total 4; } >a.log
    expect 0 stats-merge --by pass --select-stat wall a.log
    output_is pass,wall ,s TOTAL,7 expand,3
    sed '3s/:/:make: Leaving\n/' a.log >torn.log
    refuses "torn.log:4: expected a whole row" stats-merge torn.log
    { rustc_row parse_crate 1 && echo 'time: {"pass":"link"warning: unused' && rustc_row total 2; } >torn.log
    refuses "torn.log:2: expected a whole line" stats-merge torn.log
    ocaml_report a.ml 0.100 0.300 | sed '2a ocamlopt -c b.ml' >torn.log
    refuses "torn.log:3: cut short: OCaml's profile on line 1" stats-merge torn.log
}

@test "a report that lost its end or its beginning is damage" {
    for file in gcc/12/words.txt gcc/15/words.c.sarif rustc/{json,text}.txt ocaml/4.13/link.txt; do
        size=$(wc -c <"$data/$file")
        for length in $((size * 2 / 3)) $((size - 9)) $((size - 3)); do
            rm -rf d && mkdir d
            head -c $length "$data/$file" >"d/${file##*/}"
            refuses "d/${file##*/}:" stats-merge d
        done
        sed '$d' "$data/$file" >cut.txt
        refuses cut.txt: stats-merge cut.txt
    done
    for file in gcc/12/words.txt rustc/json.txt ocaml/4.13/link.txt; do
        tail -n 4 "$data/$file" >tail.txt
        refuses "tail.txt:" stats-merge tail.txt
        [[ $stderr == *'beginning is lost'* || $stderr == *'is missing'* ]]
    done
    mkdir counters
    printf '39 ccp "Statements deleted" 3' >counters/a.c.339t.statistics
    refuses "a.c.339t.statistics:1: cut short" stats-merge counters
}

@test "the report of a compile that failed is not a faster compile" {
    mkdir old new
    gcc_report 1 2 >old/a.txt
    { printf '\e[01m\e[Ka.c:1:5:\e[m\e[K \e[01;31merror: \e[mno type\n' && gcc_report 0.1 0.2; } >new/a.txt
    { rustc_row parse_crate 1 && rustc_row total 2; } | tee old/b.txt old/c.txt new/c.txt >new/b.txt
    sed -i '1a error: aborting due to 1 previous error' new/b.txt
    cp "$data/gcc/14/words.c.sarif" old
    sed 's/"results": \[/&{"level": "error"}/' old/words.c.sarif >new/words.c.sarif
    expect 1 stats-compare --format json old new
    json_is 'sorted(e["file"] for e in d["excluded"] if "failed" in e["reason"])' "['a.txt', 'b.txt', 'words.c']"
}

@test "a walk reads compilers' and builds' output, and nothing that only quotes it" {
    mkdir d
    { printf 'a.c:1:1: warning: number %s\n' {1..300} && gcc_report 0.1 1; } >d/a.err
    { echo 'make: Entering directory' && gcc_report 0.1 2; } >d/build.log
    { echo 'This file contains any messages produced by compilers' && gcc_report 0.1 4; } >d/config.log
    { echo 'A report begins like this:' && gcc_header; } >d/README.txt
    { echo 'cc -ftime-report a.c <<END' && gcc_header; } >d/test.sh
    printf '%s\n' '0.250s unit tests' '  0.100s setup' '0.300s other' >d/tests.log
    echo 'time: 12:30' >d/date.txt
    echo '200 GET "/index.html" 512' >d/access.log
    echo "{\"\$schema\":\"sarif\",\"runs\":[{\"tool\":{\"driver\":{\"name\":\"GNU C17\"}}}]}" >d/a.c.sarif
    touch d/profile.abc123.dump
    mkdir d/.fingerprint && cp "$data/rustc/text.txt" d/.fingerprint/output-bin-tally
    expect 0 stats-merge --by file --select-stat 'wall|time|count' d
    output_is file,wall ,s a.err,1 build.log,2
    [ -z "$stderr" ]
    refuses "tests.log:1: not in a known format" stats-merge d/tests.log
    printf 'just words\n%.0s' {1..20000} >long.log
    refuses "long.log:1: not in a known format" stats-merge long.log
}

@test "beside a manifest, all reports add into the one job" {
    wrapped gcc
    { gcc_report 0.25 1 && gcc_report 0.5 2; } >d/time-report.txt
    touch d/statistics.txt
    expect 0 stats-merge --by file,pass --exclude-stat ggc d
    output_is file,pass,cpu,wall ,,s,s src/u,TOTAL,,3 src/u,job,2, 'src/u,parser (global),,0.75'
    echo '9 early "Rare" 2' >d/statistics.txt
    expect 0 stats-merge --by file,pass --select-stat count d
    has_line src/u,statistics/early/Rare,2

    rm -r d && wrapped ocaml
    echo '0.084s other' >d/profile.txt
    expect 0 stats-merge --by file,pass d
    has_line src/u,startup,,0.084
    [ -z "$stderr" ]

    rm -r d && wrapped oxcaml
    printf '%s\n' 'pass name,time' other,0.5s >d/profile.000000.csv
    printf '%s\n' 'pass name,time' file=a.mli/,1s file=a.ml/,2s other,0.25s >d/profile.111111.csv
    expect 0 stats-merge --by file,pass d
    output_is file,pass,cpu,time ,,s,s src/u,job,2, src/u,startup,,0.75 src/u,total,,3
}
