#!/usr/bin/env bats
# What scripts/fuzz has found, and where the code differed from a library's manual.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

@test "a broken value of a member that describes the job is named" {
    local member
    for member in '"version": oops' '"file": "a\q"'; do
        echo "{\"time\": 1, $member, \"calls\": 2}" >a.json
        refuses a.json:1:2 stats-merge a.json
        [[ $stderr != *'is not a number'* ]]
    done
}

@test "JSON that is cut short after a number is not taken for a folded stack" {
    printf '{"parse": {"time": 12' >a.json
    refuses 'a.json:1:22: cut short' stats-merge a.json
    printf '{ "licm.NumHoisted": 3' >counters
    refuses 'counters:1:23: cut short' stats-merge counters
}

@test "nor is a table whose lines all end in a space and a number" {
    printf '%s\n' 'pass, nodes at 1, nodes at 2' 'parse, 12, 13' >a.csv
    expect 0 stats-merge a.csv
    output_is 'module,pass,nodes at 1,nodes at 2' ,,count,count .,parse,12,13
}

@test "a pass's own metric may have the name of a count of gaps" {
    printf '%s\n' pass,failed-jobs schedule,3000000 >a.csv
    stats-merge a.csv -o summary.csv
    expect 0 stats-merge summary.csv
    output_is module,pass,failed-jobs ,,count .,schedule,3000000
    [ -z "$stderr" ]
}

@test "the first row of a summary or baseline may have a line break in a name" {
    records a.csv $'1,m,f,p,"two\nlines",count,7'
    stats-merge a.csv -o summary.csv
    stats-merge a.csv --update-baseline baseline.tsv
    for stored in summary.csv baseline.tsv; do
        expect 0 stats-merge "$stored"
        output_is 'module,pass,"two' 'lines"' ,,count m,p,7
    done
}

@test "a name in a baseline that has a unit and no metric is a plain counter's" {
    printf '1\t"m.p.[KiB]"\t2\n' >baseline.tsv
    stats-merge baseline.tsv -o summary.csv
    expect 0 stats-merge summary.csv
    output_is module,pass,count ,,count 'm,p.[KiB],2'
}

@test "a name in a baseline does not make it perf's text" {
    records a.csv '1,m,f,a: PERF_RECORD_COMM,calls,count,7'
    stats-merge a.csv --update-baseline baseline.tsv
    expect 0 stats-merge baseline.tsv
    has_line 'm,a: PERF_RECORD_COMM,7'
}

@test "a digest with a broken header does not make a summary of its build" {
    cp -R "$data/stored/1/replayed" build
    chmod -R u+w build
    cp -R build/run-1/stats-jobs/1-{0,1}
    sed -i.old 1s/value/va1ue/ build/run-1/stats-jobs/1-1/digest.csv
    rm build/run-1/stats-jobs/1-1/digest.csv.old
    refuses 'digest.csv:1: expected the header of records' stats-merge build
    expect 0 stats-merge build --keep-going --format long
    has_line app,total,time,s,1.25
}

@test "a sample without a period is not added to those with one" {
    printf 'cc 1 1.5: %s cpu-clock: 1f main (/bin/cc)\n' 250000 '' >a.txt
    refuses 'a.txt:2: only some samples of cpu-clock have a period' stats-merge a.txt
}

@test "SARIF's integers are exact past 2^53" {
    printf '{"%s": "sarif", "runs": [{"tool": {"driver": {"name": "GNU C"}}, "invocations": [
        {"properties": {"gcc/timeReport": {"timevars": [{"name": "TOTAL",
        "elapsed": {"wall": 1, "ggc_mem": 9007199254740993}}]}}}]}]}' "\$schema" >a.sarif
    expect 0 stats-merge a.sarif
    has_line .,TOTAL,1,9007199254740993
}

@test "samples that negative costs put out of range are refused" {
    printf '%s\n' '# compiler-stats folded: metric=time samples=999999999999999999 unit=count' \
        'a 9e21' 'b -9e21' 'c 1' >a.folded
    refuses 'is too large' stats-merge a.folded
}

@test "a pattern's fault is placed by characters, and it cannot split one" {
    records a.csv 1,m,f,p,time,s,1
    refuses 'at character 3' stats-merge a.csv --select-stat 'éé)'
    refuses 'is not a regular expression' stats-merge a.csv --select-stat '\C'
}

@test "a NUL byte in gcc's statistics is damage, and does not count a row twice" {
    printf '39 ccp "Statements deleted" "main" 7\n39 ccp "Statements deleted" "\0f" 1\n' >a.c.statistics
    refuses 'a.c.statistics:2: a NUL byte' stats-collect a.c.statistics
}

@test "a NUL byte does not cut a pass's name short, in a log or a Swift trace" {
    # log LINE: rustc's report after enough other output to hide LINE from a look at the opening.
    log() {
        seq -f 'make: step %g done' 20000
        printf "time:   0.500\t%s\n" parse_crate
        printf '%b\n' "$1" 'time:   2.000\ttotal'
    }
    log 'time:   1.000\tlink\0000ing' >build.log
    refuses 'build.log:20002: a NUL byte' stats-merge build.log
    log 'some\0000thing else' >build.log
    expect 0 stats-merge --by pass --format long build.log
    has_line parse_crate,time,s,0.5

    local trace=trace-1-swift-frontend-M-a-linux-o-O-7.csv
    printf '%b\n' Time,Live,IsEntry,EventName,CounterName,CounterDelta,CounterValue,EntityName,EntityRange \
        '5,1,"entry","Se\0000ma","Sema.N",1,1,"",""' >$trace
    refuses "$trace:2: a NUL byte" stats-export --format trace $trace
}
