#!/usr/bin/env bats
# Repetitions, selection and the formats of a summary.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# Sums of 30, 60 and 0 (omitted); peaks of 20, 50 and 5.
three_runs() {
    swift_job d/run-1 M a '"A.N": 10, "Frontend.MaxMallocUsage": 20'
    swift_job d/run-1 M b '"A.N": 20, "Frontend.MaxMallocUsage": 10'
    swift_job d/run-2 M a '"A.N": 25, "Frontend.MaxMallocUsage": 10'
    swift_job d/run-2 M b '"A.N": 35, "Frontend.MaxMallocUsage": 50'
    swift_job d/run-10 M a '"Frontend.MaxMallocUsage": 5'
    swift_job d/run-10 M b '"Frontend.MaxMallocUsage": 5'
}

@test "sums and peaks are taken within a repetition, then averaged" {
    three_runs
    expect 0 stats-merge d
    output_is module,pass,bytes,count ,,B,count M,A.N,,30 M,Frontend.MaxMallocUsage,25,
    expect 0 stats-merge --by run,pass --select-stat Max d
    output_is run,pass,bytes ,,B 1,Frontend.MaxMallocUsage,20 2,Frontend.MaxMallocUsage,50 \
        10,Frontend.MaxMallocUsage,5
}

@test "--runs and --divide-by give what run-N directories give" {
    three_runs
    stats-merge --spread d >expected.csv
    stats-merge --spread --runs d/run-{1,2,10} | cmp - expected.csv
    stats-collect --runs d/run-{1,2,10} | stats-merge --spread | cmp - expected.csv
    mkdir flat
    cp d/*/* flat
    stats-merge --spread --divide-by 3 flat | cmp - expected.csv
    stats-collect flat | stats-merge --spread --divide-by 3 | cmp - expected.csv
}

@test "repetitions are never divided twice" {
    three_runs
    refuses "leave out --divide-by" stats-merge --divide-by 3 d
    refuses "leave out --divide-by" stats-merge --divide-by 3 <(stats-collect d)
    refuses "leave out --runs" stats-merge --runs d
    refuses "leave out --runs" stats-merge --runs <(stats-collect d)
    refuses "averaged already" stats-merge --divide-by 3 <(stats-merge d)
}

@test "several inputs are parts of one build, with a warning if they look like repetitions" {
    three_runs
    expect 0 stats-merge d/run-1 d/run-2
    has_line M,A.N,,90
    said "use --runs"
}

@test "--divide-by divides sums but not peaks where repetitions cannot be told apart" {
    swift_job d M a '"A.N": 3, "Frontend.MaxMallocUsage": 100'
    expect 0 stats-merge --divide-by 2 d
    output_is module,pass,bytes,count ,,B,count M,A.N,,1.5 M,Frontend.MaxMallocUsage,100,
    said "no job occurs a multiple of 2 times"
    swift_job d M b '"A.N": 4'
    swift_job d M b '"A.N": 4'
    expect 0 stats-merge --divide-by 2 d
    said "M: a: occurs 1 time in 2 repetitions"
    printed missing-jobs
}

@test "a job that is missing from a repetition is left out of all, and listed" {
    three_runs
    rm d/run-2/*-M-b-*
    expect 0 stats-merge --select-stat A.N d
    output_is module,pass,count,missing-jobs ,,count,count M,A.N,11.666666667, M,job,,1
    said "M: b: missing from 1 of 3 repetitions"
}

@test "an empty repetition is left out, and stats beside the repetitions are refused" {
    three_runs
    mkdir d/run-4
    expect 0 stats-merge <(stats-collect d)
    has_line M,A.N,,30
    said "repetition 4 holds no stats"
    swift_job d M a '"A.N": 1000'
    refuses "lies outside the run-N directories" stats-merge d
}

@test "--spread gives n, min, max and the sample's standard deviation" {
    three_runs
    expect 0 stats-merge --spread --select-stat A.N d
    output_is module,pass,count,count.n,count.min,count.max,count.sd ,,count,count,count,count,count \
        M,A.N,30,3,0,60,30
    expect 0 stats-merge --spread --format json d
    json_is 'row("A.N", "count")' \
        "{'module': 'M', 'pass': 'A.N', 'metric': 'count', 'unit': 'count', 'value': 30, 'n': 3, 'min': 0, 'max': 60, 'sd': 30, 'mean': 30, 'samples': [30, 60, 0]}"
    expect 0 stats-merge --spread --format long --select-stat A.N d/run-1
    output_is module,pass,metric,unit,value,n,min,max,sd M,A.N,count,count,30,1,30,30,
}

@test "--spread makes none up for values that were averaged already" {
    three_runs
    stats-merge d >summary.csv
    expect 0 stats-merge --spread --format json summary.csv
    json_is '[row("A.N", "count")[k] for k in ("mean", "n", "min", "max", "sd", "samples")]' \
        '[30, None, None, None, None, None]'
    swift_job flat M a.swift '"A.N": 30'
    swift_job flat M b.swift '"A.N": 10'
    expect 0 stats-merge --spread --format long --divide-by 2 flat
    has_line M,A.N,count,count,20,,,,
}

@test "--sort and --top put the largest first, as markdown and as text" {
    records r.csv 1,m,f,parse,time,s,0.25 '1,m,f,a|b,time,s,2' 1,m,f,emit,time,s,0.001 \
        1,m,f,emit,alloc,B,2048 1,m,f,parse,alloc,B,10
    expect 0 stats-merge --by pass --top 2 --format markdown r.csv
    # shellcheck disable=SC2016 # Markdown.
    output_is '| pass | `time` | `alloc` |' '|---|--:|--:|' '| `a\|b` | 2.00 s | |' '| `parse` | 250 ms | 10 B |'
    expect 0 stats-merge --by pass --sort alloc --format text r.csv
    output_is 'pass      time     alloc' 'emit   1.00 ms  2.00 KiB' 'parse   250 ms      10 B' 'a|b     2.00 s'
    expect 0 stats-merge --by pass --top 1 --format text r.csv
    output_is 'pass    time' 'a|b   2.00 s'
    refuses "the metrics are time, alloc" stats-merge --sort speed r.csv
}

@test "selections search the pass and pass.metric, and must match something" {
    swift_job d M a '"A.N": 1, "time.swift.sema.wall": 2, "time.swift.sema.user": 3, "time.swift.sema.instr": 4'
    swift_job d Other a '"A.N": 5'
    expect 0 stats-merge --select-stat 'sema\.wall' --select-stat '^A\.N$' --select-module M d
    output_is module,pass,wall,count ,,s,count M,A.N,,1 M,swift.sema,2,
    expect 0 stats-merge --by pass --exclude-timers d
    output_is pass,count ,count A.N,6
    expect 0 stats-merge --by pass --exclude-stat 'sema$' d
    output_is pass,count ,count A.N,6
    refuses "selection matches nothing" stats-merge --select-stat typo d
    refuses "selection matches nothing" stats-collect --select-module Typo d
    refuses "selection matches nothing" stats-compare --select-stat typo d d
    refuses "add pass to --by" stats-merge --by module d
}

@test "a search that cannot be finished is an error, not a mismatch" {
    records r.csv '1,m,f,aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!,time,s,1' 1,m,f,ok,time,s,1
    refuses "simplify the pattern" stats-merge --select-stat '^(\w+\.?)+$' r.csv
}

@test "a merge rule from a rules file survives the pipe, and later rows win" {
    swift_job d M a '"A.Depth": 3, "A.Least": 3'
    swift_job d M b '"A.Depth": 4, "A.Least": 4'
    printf '%s\n' pattern,merge,direction,threshold,gate '^A,max,,,' Least,min Depth,,neutral,, >rules.csv
    expect 0 stats-merge <(stats-collect --rules rules.csv d)
    output_is module,pass,count ,,count M,A.Depth,4 M,A.Least,3
    echo 'x,average,,,' >>rules.csv
    refuses "rules.csv:5: 'average' is not one of sum, max, min, none" stats-merge --rules rules.csv d
    echo pattern,treshold >rules.csv
    expect 0 stats-merge --rules rules.csv d
    said "rules.csv:1: the column 'treshold' is ignored"
}

@test "pandas loads a summary" {
    for python in python3 /usr/bin/python3 ''; do
        "$python" -c 'import pandas' 2>/dev/null && break
    done
    [ -n "$python" ] || skip "pandas is not installed"
    three_runs
    stats-merge d >summary.csv
    "$python" -c '
import pandas
frame = pandas.read_csv("summary.csv", header=[0, 1])
assert list(frame.columns[2:]) == [("bytes", "B"), ("count", "count")]
assert frame["count", "count"].sum() == 30 and frame["bytes", "B"].sum() == 25
frame.to_csv("again.csv", index=False)'
    stats-merge again.csv | cmp - summary.csv
}

# seeded_records SEED: 2,400 rows of 12 jobs in two runs, with ties, a rare metric and a failed job.
seeded_records() {
    awk -v seed="$1" 'BEGIN {
        srand(seed)
        print "run,module,file,pass,metric,unit,value,status"
        for (row = 0; row < 2400; row++) {
            job = row < 24 ? row % 12 : int(rand() * 12)
            metric = rand() < 0.002 ? "rare,count" : rand() < 0.5 ? "time,s" : "calls,count"
            printf "%d,m%d,f%d,p%d,%s,%d,%s\n", row < 24 ? 1 + int(row / 12) : 1 + int(rand() * 2),
                job % 3, job, rand() * 90, metric, rand() * 4, job == 7 ? "failed" : ""
        }
        print "1,m0,f0,p89,rare,count,1,"
    }'
}

@test "--top gives the first rows of the whole sorted table, and every row that counts a failure" {
    for seed in 1 2 3; do
        seeded_records "$seed" >r.csv
        for keys in pass file,pass pass,module,run; do
            for metric in time calls rare; do
                stats-merge --by "$keys" --sort "$metric" r.csv >all.csv 2>/dev/null
                for top in 1 5 20; do
                    expect 0 stats-merge --by "$keys" --sort "$metric" --top "$top" r.csv
                    diff <(awk -v top="$top" 'NR <= top + 2 || /(^|,)job,/' all.csv) - <<<"$output"
                done
            done
        done
    done
    printed $'\njob,m1,1,'
}

@test "jobs whose rows take turns are added up as if each came whole" {
    # More rows than wait at once, so that each job is stored in parts.
    awk 'BEGIN {
        print "run,module,file,pass,metric,unit,value,producer"
        for (row = 0; row < 600000; row++)
            printf "1,m,f%d,p%d,self,s,%d,clang\n", row % 3, row % 2, 1 + row % 3
    }' >r.csv
    expect 0 stats-merge --by pass r.csv
    output_is pass,self ,s p0,600000 p1,600000
    # A user's rule chooses among jobs, and not among the parts of one.
    printf 'pattern,merge\nself,max\n' >rules.csv
    expect 0 stats-merge --by pass --rules rules.csv r.csv
    output_is pass,self ,s p0,300000 p1,300000
}

@test "values of every size come back exactly from where they wait" {
    local values=(0 0.000000001 4.294967295 4.294967296 5 4294967295 4294967296 18446744073.709551616
        18446744073709551615 -1 -0.000000001 9999999999999999999999.999999999) rows=() wanted=()
    for i in "${!values[@]}"; do
        rows+=("1,m,f,p$((10 + i)),n,count,${values[i]}")
        wanted+=("p$((10 + i)),${values[i]}")
    done
    records r.csv "${rows[@]}"
    expect 0 stats-merge --by pass r.csv
    output_is pass,n ,count "${wanted[@]}"
}

@test "--top ranks each row by its first time, whatever its compiler calls that" {
    records a.csv 1,m,a.c,job,cpu,s,5 1,m,a.c,job,wall,s,50 1,m,a.c,alias,wall,s,1 1,m,a.c,parser,wall,s,6 \
        1,m,a.ml,typing,time,s,3 1,m,a.c,big,count,count,900 1,m,a.c,bigger,count,count,901
    expect 0 stats-merge --by pass --top 5 a.csv
    [ "$(cut -d, -f1 <<<"$output" | xargs)" = 'pass parser job typing alias bigger' ]
}

@test "gcc's counters are in a summary only when metrics are selected, or there is nothing else" {
    printf '%s\n' run,module,file,producer,pass,metric,unit,value 1,m,a.c,gcc,statistics/ccp/Folded,count,count,4 >a.csv
    expect 0 stats-merge --by pass a.csv
    has_line statistics/ccp/Folded,4
    echo 1,m,a.c,gcc,TOTAL,wall,s,2 >>a.csv
    expect 0 stats-merge --by pass a.csv
    output_is pass,wall ,s TOTAL,2
    expect 0 stats-merge --by pass --select-stat . a.csv
    has_line statistics/ccp/Folded,,4
    diff <(echo "$output") <(stats-collect --select-stat . a.csv | stats-merge --by pass)
}
