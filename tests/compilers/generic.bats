#!/usr/bin/env bats
# The JSON, CSV and TSV that any other compiler writes into $STATS_DIR.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# written NAME TEXT: leaves d/ as a wrapped build that wrote that one file.
written() {
    rm -rf d && mkdir d
    echo '{"format": 1, "state": "complete", "root": "/project"}' >d/stats-run.json
    printf '%b' "$2" >"d/$1"
}

# reads_as_clean TEXT
reads_as_clean() {
    written a.csv "$1"
    expect 0 stats-merge --by pass d
    output_is pass,time,rss,nodes ,s,B,count opt/inline,1.2345,3500000,1200 total,2,,
}

# broken NAME TEXT MESSAGE
broken() {
    written "$1" "$2"
    refuses "d/$1:$3" stats-merge d
}

@test "a wrapped build's own stats are read" {
    # shellcheck disable=SC2016 # The build's own shell expands it.
    expect 0 stats-collect -o out --repeat 2 -- sh -c \
        'echo "{\"parse\": \"12ms\"}" >"$STATS_DIR/a.json"; printf "pass\tsize\nemit\t2KiB\n" >"$STATS_DIR/b.tsv"'
    expect 0 stats-merge --by file,pass out
    output_is file,pass,time,size ,,s,B a.json,parse,0.012, b.tsv,emit,,2048
}

@test "in JSON a well-known key is a metric, and any other is a pass" {
    echo '{"Time": 2, "lines": 40, "version": 3, "gone": null, "parse_ms": 250,
        "opt": {"rss (MiB)": 2, "a/b": {"us": 5, "heap": "3.5 MB"}, "n_b": 1, "n_b": 2}}' >a.json
    expect 0 stats-merge --by pass a.json
    output_is pass,time,rss,bytes,count ,s,B,B,count lines,,,,40 opt,,2097152,, \
        'opt/a\/b,0.000005,,,' 'opt/a\/b/heap,,,3500000,' opt/n_b,,,,3 parse,0.25,,, total,2,,,
}

@test "file and module name a job, and total is the whole of it" {
    written all.jsonl '{"parse": "1s", "Total": "3s", "file": "/project/src/a.x"}
        {"module": "core", "file": "b.x", "total": {"time": 4}}'
    printf '%s\n' file,pass,time src/c.x,total,1s src/d.x,total,2s file,pass,time src/c.x,lex,9s \
        src/c.x,total,500ms >d/all.csv
    expect 0 stats-merge --by module,file d
    output_is module,file,time ,,s core,b.x,4 src,src/a.x,3 src,src/c.x,1.5 src,src/d.x,2
}

@test "a table reads the same however its units are given and however it was saved" {
    reads_as_clean 'pass,time,rss,nodes\n,ms,MB,\nopt/inline,1234.5,3.5,1200\ntotal,2000,,\n'
    reads_as_clean 'pass,time,rss,nodes\nopt/inline,1234.5ms,3.5MB,1200\ntotal,2 s,,'
    reads_as_clean 'time (ms)\tpass\trss_kB\tnodes\n1234.5\topt/inline\t3500\t1200\n2s\ttotal\t\t\n'
    reads_as_clean 'nodes,pass,time,rss,Notes\n1200,opt/inline,1.2345s,3.5MB,slow\n,total,2s,,\n'
    reads_as_clean 'pass,time,rss,nodes\nunit,s,B,count\nopt/inline,1.2345,3500000,1200\ntotal,2,,\n'
    reads_as_clean '\xef\xbb\xbfMy compiler;;;\r\n\r\nPASS;Time;RSS;Nodes\r\n;;;\r\nopt/inline;1.234,5 ms;3,5MB;1200\r\nTotal;2,000s;;\r\n'
}

@test "a value that could mean two things is refused, with the cause" {
    broken a.csv 'pass,time\nparse,12\n' "2: a time in the column 'time' has no unit"
    broken a.csv 'pass,heap\na,12MB\nb,5\n' "3: in the column 'heap', line 2 has a unit and line 3 has none"
    broken a.csv 'pass,heap\na,12MB\nb,5ms\n' "3: the column 'heap' mixes B and s"
    broken a.csv 'pass,time (ms)\n,us\na,1\n' "2: the unit 'us' contradicts the heading 'time (ms)'"
    broken a.csv 'pass;time\na;1,234ms\n' "2: '1,234' could have decimals or a thousands separator"
    broken a.csv 'pass,time,Time\na,1s,2s\n' "1: the column 'time' is there twice"
    broken a.csv 'pass,n\ntotal,1\nTotal,1\n' "3: there is both 'total' and 'Total'"
    broken a.json '{"parse_ms": "3MB"}' "1:19: the value of \"parse_ms\" has another kind of unit"
}

@test "broken stats do not vanish" {
    broken a.csv 'Stats, nightly\npass,time\na,1s\n' "1: what is above the header is too wide"
    broken a.csv 'pass,time\n' "1: cut short"
    broken a.csv 'pass,time,rss\na,1s,2MB\nb,1' "3: cut short"
    broken a.csv 'pass,time\na,fast\n' "2: expected a plain number, found 'fast' (in the column 'time')"
    broken a.csv 'pass,time\n,weeks\na,1\n' "2: a row has no pass, and 'weeks' is not a unit"
    broken a.csv 'pass,time\na,1s\n,2s\n' "3: a row has no pass"
    broken a.json '{"parse": 12, "opt": {"inline": 3' "1:34: cut short"
    broken a.json '{"parse": NaN}' "1:11: expected a number"
    broken a.json '{"parse": "12ms", "opt": "fast"}' '1:32: "opt" is neither a number'
    written a.json '{"parse": "12msec"}'
    echo '{"lines": 1}' >d/b.json
    printf '{"par' >d/c.json
    expect 0 stats-merge d
    said "passed over d/a.json:1:19"
    said "passed over d/c.json:1:6"
}

@test "the rest of a build tree is passed over, and so is what the tools left there" {
    written a.json '{"parse": "1s", "total": "2s"}'
    echo '[{"directory": "/src", "command": "cc -c a.c"}]' >d/compile_commands.json
    echo '{"name": "app", "version": "1.0.0", "private": true, "jest": {"timeout_ms": 500}}' >d/package.json
    echo '{"rustc": 1, "target": 2, "path": 3, "features": "[]", "deps": []}' >d/lib-app.json
    echo '{"version": 3}' >d/CMakePresets.json
    mkdir d/nested && echo '{"format": 1}' >d/nested/stats-collect.json
    printf '%s\n' test,pass,time unit,yes,3 >d/results.csv
    printf '%s\n' 'def f(a,' '      pass,' >d/a.py
    stats-merge --by pass d >summary.csv
    stats-collect d >records.csv
    stats-merge --format long d >long.csv
    stats-merge --format json d >merged.json
    stats-compare --format tsv d d >compared.tsv
    stats-compare --format json d d >compared.json
    stats-merge --spread d >merged.csv
    mv ./*.* d
    expect 0 stats-merge --by pass d
    output_is pass,time ,s parse,1 total,2
    [ "$(wc -l <<<"$stderr")" -eq 1 ]
    said "passed over d/merged.csv: it looks like a summary"
}

@test "named tables are read, and added, unless they could be summaries" {
    printf '%s\n' pass,time total,12ms >a.csv
    printf '%s\n' pass,rss ,MB total,3.5 >b.csv
    expect 0 stats-merge --by module a.csv b.csv
    output_is module,time,rss ,s,B .,0.012,3500000
    printf '%s\n' pass,time ,ms total,12 >c.csv
    refuses "c.csv: a summary is averaged already" stats-merge a.csv c.csv
}

@test "an ordinary walk reads none of these" {
    written a.json '{"parse": "1s"}'
    printf '%s\n' pass,time parse,1s >d/a.csv
    rm d/stats-run.json
    refuses "no data" stats-merge d
}
