#!/usr/bin/env bats
# stats-export --format trace, and Swift's trace files.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

check() { python3 "$top/tests/support/trace_check.py" "$@"; }
listing() { stats-export --format trace "$@" | check list; }

# wrapped DIRECTORY FILE START MICROSECONDS [MEMBERS]
wrapped() {
    mkdir -p "$1"
    printf '{"format":1,"kind":"compile","producer":"clang","file":"%s","start":%s,"wall_ns":%s,
        "arguments":[],"environment":[],%s}' "$2" "$3" "$(($4 * 1000))" "${5:-\"exit_status\":0}" \
        >"$1/stats-job.json"
}

# placed_trace FILE BEGINNING EVENT...
placed_trace() {
    trace "$1" "${@:3}"
    printf '{"beginningOfTime":%s,%s' "$2" "$(cut -c2- "$1")" >"$1.new"
    mv "$1.new" "$1"
}

# swift_at DIRECTORY FILE START SECONDS [MEMBERS]
swift_at() {
    started=$(($3 - 1))
    swift_job "$1" M "$2" "\"time.swift-frontend.M-$2-linux-o-O.wall\": $4${5:+, $5}"
}

# swift_trace DIRECTORY FILE START ROW...
swift_trace() {
    mkdir -p "$1"
    printf '%s\n' Time,Live,IsEntry,EventName,CounterName,CounterDelta,CounterValue,EntityName,EntityRange \
        "${@:4}" >"$1/trace-$3-swift-frontend-M-$2-linux-o-O-7.csv"
}

# row TIME LIVE SIDE EVENT [ENTITY]
row() { printf '%s,%s,"%s","%s","Sema.N",1,1,"%s",""' "$1" "$2" "$3" "$4" "${5:-}"; }

@test "jobs take the first free lane, and their peaks add up" {
    swift_at in a 1000 0.000100 '"Frontend.MaxMallocUsage": 10'
    swift_at in b 1050 0.000200 '"Frontend.MaxMallocUsage": 200'
    swift_at in c 1100 0.0000205 '"Frontend.MaxMallocUsage": 3000'
    expect 0 listing in
    output_is "repetition 1" "lane 1" "  0 +100 M: a" "  100 +20.5 M: c" "lane 2" "  50 +200 M: b" \
        "memory: peak malloc of running jobs 0=10 50=210 100=3200 120.5=200 250=0"
    [ -z "$stderr" ]
}

@test "random builds keep every job and event, nested, on the fewest lanes" {
    check random
}

@test "every event of a recorded clang trace is there, at its own time" {
    for file in "$data"/clang/{11,14,16,19,22}/*.json; do
        stats-export --format trace "$file" | check clang "$file"
    done
}

@test "a real wrapped build has clang's passes inside its job, and gcc's job alone" {
    needs clang-19
    needs gcc
    cp "$data/sources/c/tiny.c" .
    stats-collect -o out --repeat 2 -- sh -c 'clang-19 -c tiny.c -o a.o & gcc -c tiny.c -o b.o; wait'
    expect 0 listing out
    [ "$(grep -cE '^  [0-9]+ \+[0-9.]+ tiny.c$' <<<"$output")" -eq 4 ]
    [ "$(grep -cE '^    [0-9]+ \+[0-9]+ ExecuteCompiler$' <<<"$output")" -eq 2 ]
    [ "$(grep -c '^memory: peak RSS of running jobs [0-9]*=[1-9].*=0$' <<<"$output")" -eq 2 ]
    said "left out the passes of 2 jobs"
}

@test "passes are placed by their trace's clock, and includes that cross them go beside" {
    wrapped in/j src/a.c 1000 100 '"exit_status":0,"rss_bytes":7'
    placed_trace in/j/a.json 1010 \
        '{"tid":1,"ph":"b","ts":5,"name":"Source","args":{"detail":"a.h"}}' \
        '{"tid":1,"ph":"e","ts":25,"name":"Source"}' "$(event Parse 20 10 f)" \
        "$(event RunPass 40 5 Greedy)" "$(event ExecuteCompiler 2 50)" "$(total Parse 10 1)"
    expect 0 listing in
    output_is "repetition 1" "lane 1" "  0 +100 src/a.c" "    12 +50 ExecuteCompiler" \
        "      30 +10 Parse f" "      50 +5 RunPass/Greedy" "lane 1 includes" \
        "  15 +20 Source a.h" "memory: peak RSS of running jobs 0=7 100=0"
    expect 0 listing in --select-stat '^Parse'
    output_is "repetition 1" "lane 1" "  0 +100 src/a.c" "    30 +10 Parse f" \
        "memory: peak RSS of running jobs 0=7 100=0"
    expect 0 listing in --exclude-timers
    output_is "repetition 1" "lane 1" "  0 +100 src/a.c" "memory: peak RSS of running jobs 0=7 100=0"
    refuses "matches no pass" stats-export --format trace in --select-stat typo
    refuses "matches nothing" stats-export --format trace in --select-module typo
}

@test "what has no place in time is left out, and said" {
    trace in/no-start.json "$(event ExecuteCompiler 0 5)"
    swift_job in M unended '"AST.N": 1'
    wrapped in/old old.c 1000 100
    trace in/old/old.json "$(event ExecuteCompiler 0 5)"
    wrapped in/late late.c 2000 100
    placed_trace in/late/late.json 2090 "$(event Early 0 5)" "$(event ExecuteCompiler 0 50)"
    wrapped in/killed killed.c 3000 100 '"owes_stats":true'
    expect 0 listing in
    output_is "repetition 1" "lane 1" "  0 +100 old.c" "  1000 +100 late.c" "    1090 +5 Early"
    said "left out 1 job with no recorded start (no-start.json)"
    said "left out 1 job with no recorded wall time (unended)"
    said "left out the passes of 1 job that recorded only how long they took (old.c)"
    said "left out 1 event whose clock runs outside the job's own start and end (late.c)"
    said "left out killed.c: it was killed"
    said "the memory track lacks 2 jobs"
    refuses "no job has both a start and a wall time" \
        stats-export --format trace "$data/oxcaml-reconstructed/current"
}

@test "a Swift profile is no job of its own" {
    expect 0 listing "$data/profiles/swift"
    [ "${#lines[@]}" -eq 3 ]
    printed "Geometry: Geometry.swift"
    [[ $stderr != *"no recorded wall time"* ]]
    expect 0 stats-export --format lnt --machine m --order 1 "$data/profiles/swift"
    json_is '"end_time" in d["run"]' True
}

@test "a replay has no trace, and the message says what has" {
    wrapped in/run-1/j a.c 1000 1
    sed -i 's/"wall_ns"/"cpu_ns"/' in/run-1/j/stats-job.json
    echo '{"format":1,"state":"complete","root":"/p","pairing":"replay-1"}' >in/run-1/stats-run.json
    refuses "export the collected build that it ran again" stats-export --format trace in
}

@test "each repetition is a process, and one that failed is drawn too" {
    swift_at in/run-1 a 1000 0.0001
    wrapped in/run-2/j a.c 5000 30 '"exit_status":1'
    echo '{"format":1,"state":"failed","exit_status":2,"root":"/p"}' >in/run-2/stats-run.json
    expect 0 listing in
    output_is "repetition 1" "lane 1" "  0 +100 M: a" \
        "repetition 2 (failed)" "lane 1" "  4000 +30 a.c (failed)"
}

@test "--runs and --divide-by tell repetitions apart" {
    for start in 1000 2000; do
        swift_at "in/$start" a $start 0.0001
        swift_trace "in/$start" a $((start + 5)) "$(row 20 10 exit p)"
    done
    for arguments in "--runs in/1000 in/2000" "--divide-by 2 in"; do
        # shellcheck disable=SC2086 # They are words.
        expect 0 listing $arguments
        output_is "repetition 1" "lane 1" "  0 +100 M: a" "    5 +10 swift.p" \
            "repetition 2" "lane 1" "  1000 +100 M: a" "    1005 +10 swift.p"
    done
    refuses "cannot be told apart" stats-export --format trace --divide-by 3 in
}

@test "records and summaries are refused" {
    for file in records summary; do
        refuses "$file.csv: holds totals" stats-export --format trace "$data/stored/1/$file.csv"
    done
}

@test "a trace that is left in the build's directory is not counted" {
    cp -R "$data/clang/19" in
    stats-merge in >before
    stats-export --format trace in -o in/build.c.json
    stats-merge in | cmp - before
    stats-export --format trace in | cmp - in/build.c.json
}

@test "a trace too long for memory keeps every event" {
    awk 'BEGIN {
        printf "{\"beginningOfTime\":1000,\"traceEvents\":["
        for (i = 0; i < 140000; i++)
            printf "{\"ph\":\"X\",\"ts\":%d,\"dur\":1,\"name\":\"P\",\"args\":{\"detail\":\"%040d\"}},", 2 * i, i
        print "{\"ph\":\"X\",\"ts\":0,\"dur\":280000,\"name\":\"ExecuteCompiler\"}]}"
    }' >long.json
    stats-export --format trace long.json -o out.json
    sed -n 's/.*"ts":\([0-9]*\),"name":"P".*"detail":"\([0-9]*\)".*/\1 \2/p' out.json |
        awk '$1 != 2 * $2 || $2 != NR - 1 { exit 1 } END { exit NR != 140000 }'
    refuses "cannot write a temporary file" env TMPDIR=absent stats-export --format trace long.json
}

@test "Swift: a recorded trace lies inside its job, with quotes in names kept" {
    expect 0 listing "$data/swift-trace"
    said "in CPU time"
    printed 'swift.typecheck-decl say "a","b"(times:)'
    # Each exit is one span, as long as its Live column says.
    diff <(awk -F, '$3 == "\"exit\"" { print $1, $2, $4 }' "$data"/swift-trace/*.csv | uniq |
        cut -d' ' -f2 | sort) <(sed -n 's/^    *[0-9]* +\([0-9]*\) swift\..*/\1/p' <<<"$output" | sort)
}

@test "Swift: an exit needs no entry, and an entry without an exit is only a mark" {
    swift_at in a 1000 0.001
    swift_trace in a 1040 "$(row 502 0 entry outer)" "$(row 502 0 entry outer)" \
        "$(row 510 0 entry lost x)" "$(row 530 10 exit inner y)" \
        '530,10,"exit","inner","AST.NumASTBytesAllocated",64,64,"y",""' \
        "$(row 540 0 entry outer)" "$(row 550 10 exit outer)" "$(row 600 100 exit outer)" \
        "$(row 700 0 entry "last, too")"
    expect 0 listing in
    output_is "repetition 1" "lane 1" "  0 +1000 M: a" "    40 +100 swift.outer" \
        "      50 mark swift.lost x" "      60 +10 swift.inner y" "      80 +10 swift.outer" \
        "    240 mark swift.last, too" "lane 1 AST.NumASTBytesAllocated 70=64 1000=0"
    sed -i 's/$/\r/; s/""\r/"a.swift:2:15"\r/' in/*.csv
    listing in | diff - <(echo "$output")
}

@test "Swift: a trace goes to the job that wrote it, wrapped or not" {
    swift_at in a 1000 0.001
    swift_at in a 1100 0.001
    swift_at in b 1110 0.001
    swift_trace in a 1140 "$(row 20 10 exit second)"
    wrapped in/j c 5000 100
    swift_at in/j c 5020 0.00005
    swift_trace in/j c 5030 "$(row 20 10 exit wrapped)"
    expect 0 listing in
    output_is "repetition 1" "lane 1" "  0 +1000 M: a" "  4000 +100 c" "    4030 +10 swift.wrapped" \
        "lane 2" "  100 +1000 M: a" "    140 +10 swift.second" "lane 3" "  110 +1000 M: b"
}

@test "Swift: a trace without its stats file gets no job made up for it" {
    swift_at in/run-1 a 1000 0.001
    swift_trace in/run-2 a 1040 "$(row 20 10 exit p)"
    expect 0 listing in
    output_is "repetition 1" "lane 1" "  0 +1000 M: a" "repetition 2" "lane 1" "  40 +10 swift.p"
    said "whose trace has no stats file"
    swift_trace in/run-1 a 2001 "$(row 20 10 exit p)"
    expect 0 stats-export --format trace in
    said "of 2 jobs whose trace has no stats file"
}

@test "Swift: a trace changes no total, and naming one says what it is for" {
    cp -R "$data/swift-trace" in
    echo damage >>"$(echo in/trace-*)"
    expect 0 stats-merge in
    [ -z "$stderr" ]
    stats-merge in/stats-* | diff - <(echo "$output")
    refuses "gives no totals; name its directory" stats-merge --keep-going in/trace-*
}

@test "Swift: damage is named by its line, and --keep-going draws the job alone" {
    swift_at in a 1000 0.001
    swift_trace in a 1040 "$(row 5 6 exit p)"
    refuses ".csv:2: a pass began before its process" stats-export --format trace in
    swift_trace in a 1040 "$(row 20 10 exit p)" "$(row 30 x exit p)"
    refuses ".csv:3: not a row as Swift writes it" stats-export --format trace in
    truncate -s -9 in/*.csv
    refuses ".csv:3: the file is cut short" stats-export --format trace in
    expect 0 listing in --keep-going
    output_is "repetition 1" "lane 1" "  0 +1000 M: a"
    truncate -s 9 in/*.csv
    refuses ".csv:1: expected the header" stats-export --format trace in
    truncate -s 0 in/*.csv
    refuses ".csv:1: it is empty" stats-export --format trace in
    swift_trace in a 1040
    expect 0 listing in
    output_is "repetition 1" "lane 1" "  0 +1000 M: a"
}
