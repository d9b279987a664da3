#!/usr/bin/env bats
# Verdicts and exit statuses.
# In tables, a no-break space joins a figure to its unit and to its ±.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# judged OLD-MEMBERS NEW-MEMBERS STATUS VERDICT [OPTION...]: compares one job with another.
judged() {
    rm -rf old new
    swift_job old M a "\"A.Steady\": 1, $1"
    swift_job new M a "\"A.Steady\": 1, $2"
    expect "$3" stats-compare --format json old new "${@:5}"
    json_is 'd["verdict"]' "$4"
}

two_modules() {
    for side in old new; do
        timed_job $side Core a 10
        timed_job $side App b 10
    done
}

@test "a change must be over the percentage, and a time over the duration too" {
    judged '"A.N": 1000' '"A.N": 1010' 0 no-change
    judged '"A.N": 100000' '"A.N": 101001' 1 regression --thresholds-only
    json_is '[row("A.N", "count")[key] for key in ("old", "new", "delta_pct", "verdict")]' \
        "[100000, 101001, 1.001, 'regressed']"
    judged '"A.N": 1000' '"A.N": 1020' 0 no-change --threshold 2%
    judged '"A.N": 1000' '"A.N": 900' 0 improvement
    judged '"time.a.wall": 1' '"time.a.wall": 1.1' 0 no-change
    judged '"time.a.wall": 1' '"time.a.wall": 1.100001' 1 regression --thresholds-only
    judged '"time.a.wall": 1' '"time.a.wall": 1.1' 1 regression --min-time 50ms --thresholds-only
    judged '"time.a.wall": 100' '"time.a.wall": 100.9' 0 no-change
    judged '"A.N": 9007199254740992' '"A.N": 9007199254740993' 1 regression --threshold 0
}

@test "a counter that rises from an omitted zero has regressed, by no percentage" {
    judged '"A.M": 1' '"A.M": 1, "A.N": 5' 1 regression
    json_is '[row("A.N", "count")[key] for key in ("old", "delta_pct", "ci_pct", "verdict")]' \
        "[0, None, None, 'regressed']"
    judged '"A.M": 1, "A.N": 5' '"A.M": 1' 0 improvement
}

@test "what was not measured is neither zero nor an improvement" {
    judged '"time.a.wall": 5' '"time.b.wall": 5' 0 inconclusive
    json_is 'row("a", "wall")["new"], row("a", "wall")["verdict"], row("b", "wall")["verdict"]' \
        "(None, 'removed', 'added')"
    judged '"time.a.wall": 0.0001' '"A.M": 0' 0 no-change
    json_is 'row("a", "wall")["verdict"]' unchanged
    judged '"Frontend.NumInstructionsExecuted": 9' '"Frontend.NumInstructionsExecuted": 0' 0 no-change
    judged '"A.N": 5' '"A.N": 5' 0 no-change
    expect 0 stats-compare --format json old <(stats-collect --select-stat Steady new)
    json_is 'd["verdict"], row("A.N", "count")["verdict"]' "('no-change', 'removed')"
}

@test "directions: optimisation counters are neutral, rates do not gate, and a negative base keeps its sign" {
    judged '"licm.NumHoisted": 1' '"licm.NumHoisted": 9' 0 no-change
    json_is 'row("licm.NumHoisted", "count")["verdict"]' changed
    judged '"AST.NumSourceLinesPerSecond": 200' '"AST.NumSourceLinesPerSecond": 100' 0 no-change
    judged '"time.a.mem": -100' '"time.a.mem": -50' 1 regression
    json_is 'row("a", "mem")["delta_pct"]' 50
    records old.csv 1,m,f,lex,speed,1/s,200
    records new.csv 1,m,f,lex,speed,1/s,100
    expect 1 stats-compare old.csv new.csv
}

@test "256 regressions give status 1" {
    judged "$(printf '"A.N%s": 1,' {1..255}) \"A.N\": 1" "$(printf '"A.N%s": 2,' {1..255}) \"A.N\": 2" 1 regression
}

@test "--gate and rules narrow what decides the status" {
    old='"A.N": 100, "B.N": 100' new='"A.N": 110, "B.N": 100'
    judged "$old" "$new" 0 regression --gate '^B'
    judged "$old" "$new" 1 regression --gate '^B' --gate 'A\.N\.count'
    refuses "--gate matches nothing" stats-compare --gate typo old new
    for rule in ,,,no:regression ,,10,:no-change ,higher,,:improvement ,neutral,,:no-change; do
        printf 'pattern,merge,direction,threshold,gate\n^A,%s\n' "${rule%:*}" >rules.csv
        judged "$old" "$new" 0 "${rule#*:}" --rules rules.csv
    done
}

@test "each repetition's value reaches the verdict" {
    timed_job old/run-1 M a 1
    timed_job old/run-2 M a 3
    timed_job new/run-1 M a 2.5
    expect 1 stats-compare --thresholds-only --format json old new
    json_is '[row(None, "wall")[key] for key in ("module", "old", "new", "old_samples", "new_samples")]' \
        '[None, 2, 2.5, [1, 3], [2.5]]'
}

@test "a missing or added module is listed, and is no speed-up" {
    two_modules
    rm new/*-App-*
    expect 0 stats-compare --format json old new
    json_is 'd["verdict"], row(None, "wall")["old"], d["excluded"]' \
        "('inconclusive', 10, [{'label': None, 'module': 'App', 'file': None, 'reason': 'missing from the new build', 'metric': 'wall', 'unit': 's', 'cost': 10}])"
    expect 1 stats-compare --fail-on inconclusive old new
    expect 0 stats-compare --thresholds-only new old
    printed "only in the new build"
    rm old/*-Core-*
    refuses "nothing to compare" stats-compare old new
}

@test "work that newly fails is a regression, whatever else there is to compare" {
    two_modules
    rm new/*-App-*
    swift_job new App b '"Frontend.NumProcessFailures": 1, "time.swift-frontend.App-b.wall": 0.1'
    expect 1 stats-compare old new --gate wall
    has_line "### Regression: \`App\` fails to compile"
    has_line '| wall time | 10.0 s | 10.0 s | none | |'
    expect 1 stats-compare --select-module App old new
    expect 1 stats-compare old <(stats-merge new)
    expect 0 stats-compare new new
    expect 0 stats-compare new old
    lacks Improve
}

@test "the headline names the file that fails, and counts the others" {
    header=run,module,file,pass,metric,unit,value,status
    printf '%s\n' $header 1,.,{lex,parse,vm}.c,job,cpu,s,1, >old.csv
    printf '%s\n' $header 1,.,{lex,vm}.c,job,cpu,s,1, 1,.,parse.c,,,,,failed >new.csv
    expect 1 stats-compare old.csv new.csv
    has_line "### Regression: \`parse.c\` fails to compile"
    printf '%s\n' $header 1,.,{lex,parse,vm}.c,,,,,failed >new.csv
    expect 1 stats-compare old.csv new.csv
    has_line "### Regression: \`lex.c\` and 2 others fail to compile"
}

@test "a job that one repetition lost is left out on both sides" {
    for directory in {old,new}/run-{1,2}; do
        timed_job "$directory" M a 10
        timed_job "$directory" M b 5
    done
    rm new/run-2/*-M-b-*
    expect 0 stats-compare --format json old new
    json_is 'row(None, "wall")["old"], row(None, "wall")["new"], d["excluded"][0]["file"]' "(10, 10, 'b')"
}

@test "Swift is matched by module, but fewer jobs prove no improvement" {
    timed_job old M a 10
    timed_job old M b 10
    timed_job new M c 10
    expect 0 stats-compare --format json old new
    json_is 'row(None, "wall")["verdict"], len(d["warnings"])' "('inconclusive', 1)"
    timed_job new M d 25
    expect 1 stats-compare --format json old new
    json_is 'row(None, "wall")["delta_pct"], d["excluded"], d["warnings"]' '(75, [], [])'
}

@test "an object file that was up to date is no improvement" {
    judged '"LLVM.NumLLVMBytesOutput": 900, "time.swift.IRGen.wall": 1' '"time.swift.IRGen.wall": 1' 0 inconclusive
}

@test "traces are matched by file, and a backend pass near the cut-off is never added or removed" {
    trace old/a.json "$(event RunPass 0 600 Greedy)" "$(event ExecuteCompiler 0 1000000)" \
        "$(total RunPass 900 5)"
    trace old/b.json "$(event ExecuteCompiler 0 1000000)"
    trace new/a.json "$(event ExecuteCompiler 0 1000000)" "$(total RunPass 800 5)"
    expect 0 stats-compare --format json old new
    json_is 'row(None, "time")["delta_pct"], d["excluded"][0]["file"]' "(0, 'b.json')"
    json_is '{r["verdict"] for r in d["rows"]} & {"added", "removed"}' 'set()'
    expect 0 stats-compare old/b.json new/a.json
    has_line "### No change above the thresholds"
}

@test "a summary can be either side, and equals the build that it came from" {
    for keys in module,pass pass module run,module,file,pass; do
        stats-merge --by $keys "$data/swift/old" >old.csv
        expect 0 stats-compare --threshold 0 --min-time 0 old.csv "$data/swift/old"
        printed "### No change"
        printed "The old side is a summary, and the new side was built 3 times."
        expect 1 stats-compare old.csv "$data/swift/new"
        expect 0 stats-compare "$data/swift/new" old.csv
        if [[ $keys == *file* ]]; then printed "### Improvement"; else printed "may be less work"; fi
    done
    refuses "cannot be added up" stats-compare --by module old.csv old.csv
}

@test "a summary is not divided again, and one that was cut down shows no improvement" {
    swift_job new M a '"A.N": 10, "A.Small": 1'
    swift_job new M a '"A.N": 10, "A.Small": 1'
    stats-merge --divide-by 2 new >summary.csv
    expect 0 stats-compare --divide-by 2 summary.csv new
    printed "### No change"
    expect 0 stats-compare summary.csv <(stats-merge --top 1 summary.csv)
    printed "### No change"
}

@test "a summary that lacks work says so" {
    for directory in {old,new}/run-{1,2}; do
        timed_job "$directory" Core a 10
        timed_job "$directory" App a 10
        timed_job "$directory" App b 10
    done
    rm new/run-2/*-App-b-*
    expect 0 stats-compare --format json <(stats-merge old) <(stats-merge --top 2 new)
    json_is 'd["verdict"], d["excluded"][0]["module"], row("swift-frontend", "wall")["old"]' "('inconclusive', 'App', 10)"
}

@test "records that were selected alike still show a rise from zero" {
    judged '"A.M": 1' '"A.M": 1, "A.N": 5' 1 regression
    for selection in --exclude-timers --select-stat=^A; do
        expect 1 stats-compare <(stats-collect "$selection" old) <(stats-collect "$selection" new)
        expect 1 stats-compare "$selection" <(stats-collect "$selection" old) new
    done
    expect 0 stats-compare <(stats-collect --select-stat Steady old) new
}

@test "doubt about one module hides no change in another" {
    two_modules
    timed_job old App c 10
    rm new/*-Core-*
    timed_job new Core a 20
    expect 1 stats-compare --format json old new
    json_is 'row(None, "wall")["old"], row(None, "wall")["new"]' '(10, 20)'
    json_is 'row(None, "wall")["partial"]' True
    expect 1 stats-compare old new
    has_line '| wall time of the work that both sides did | 10.0 s | 20.0 s | **+100.0%** | :no_entry: |'
    rm new/*-Core-*
    timed_job new Core a 5
    expect 0 stats-compare --format json --by module old new
    json_is 'd["verdict"], {r["module"]: r["verdict"] for r in d["rows"] if r["module"]}' \
        "('inconclusive', {'Core': 'improved', 'App': 'inconclusive'})"
    json_is '[r["delta_pct"] for r in d["rows"] if not r["module"]]' '[-50]'
}

@test "an old failure excuses only itself" {
    good='"A.N": 1' bad='"A.N": 1, "Frontend.NumProcessFailures": 1'
    swift_job old M a "$bad" && swift_job old M b "$good"
    swift_job new M a "$good" && swift_job new M b "$bad"
    expect 1 stats-compare old new
    swift_job flaky/run-1 M b "$bad" && swift_job flaky/run-2 M b "$good"
    expect 1 stats-compare flaky new
    cp -R old more
    swift_job more M c "$bad"
    expect 1 stats-compare old more
}

@test "a metric that one file lacks on one side is no improvement" {
    for side in old new; do swift_job $side Core a '"Frontend.NumInstructionsExecuted": 100'; done
    swift_job old App a '"Frontend.NumInstructionsExecuted": 100'
    swift_job new App a '"Frontend.NumInstructionsExecuted": 0'
    expect 0 stats-compare --format json old new
    json_is 'row(None, "instructions")["verdict"]' inconclusive
    records sizes.csv {1,2},m,f,p,time,s,1 1,m,f,p,size,B,100
    expect 0 stats-merge sizes.csv
    has_line m,p,1,100
}

@test "--divide-by does not hide a lost repetition" {
    for _ in 1 2 3; do timed_job three M a 10; done
    for _ in 1 2; do timed_job two M a 10; done
    timed_job one M a 10
    refuses "occurs 2 times in 3 repetitions" stats-compare --divide-by 3 two three
    expect 0 stats-compare --divide-by 3 one three
    printed "### Inconclusive"
}

@test "a new pass with no total to judge it by is inconclusive" {
    records old.csv 1,m,f,parse,time,s,1
    records new.csv 1,m,f,parse,time,s,1 1,m,f,lint,time,s,50
    expect 1 stats-compare --fail-on inconclusive old.csv new.csv
    printed "### Inconclusive"
}

@test "what a summary left out is not taken for a change" {
    records all.csv 1,big,f,parse,time,s,10 1,small,f,{parse,emit},time,s,1 1,small,f,link,time,s,5
    expect 0 stats-compare all.csv <(stats-merge --top 2 all.csv)
    printed "### No change"
    judged '"LLVM.NumLLVMBytesOutput": 900, "time.swift.IRGen.wall": 1' '"time.swift.IRGen.wall": 1' 0 inconclusive
    expect 0 stats-compare old <(stats-merge new)
    printed "its object file was up to date"
    expect 0 stats-compare <(stats-merge --select-stat wall old) old
}

@test "an object file that was up to date does not excuse slower type checking" {
    judged '"time.swift.IRGen.wall": 1, "time.swift.sema.wall": 1' \
        '"time.swift.IRGen.wall": 1, "time.swift.sema.wall": 5' 1 regression
}

@test "a file that has timers on one side only neither improves nor hides anything" {
    mkdir old new
    echo '{"time.pass.licm.wall": 0.5}' | tee {old,new}/a.stats >old/b.stats
    echo '{"licm.NumHoisted": 1}' >new/b.stats
    expect 0 stats-compare --format json old new
    json_is 'row("pass.licm", "wall")["verdict"]' inconclusive
    echo '{"time.pass.licm.wall": 0.9}' >new/a.stats
    expect 1 stats-compare --format json old new
    json_is 'row("pass.licm", "wall")["delta_pct"]' 80
}

@test "a blank in an OxCaml profile is zero, so growth from it is a regression" {
    mkdir old new
    rows='pass name,time,top-heap\nfile=a.ml/,1.0s,4.00MB\nfile=b.ml/,1.0s,%s\n'
    # shellcheck disable=SC2059 # The format is the line above.
    printf "$rows" '' >old/p.csv && printf "$rows" 200MB >new/p.csv
    expect 1 stats-compare --format json old new
    json_is 'row(None, "top-heap")["delta_pct"]' 5000
}

@test "a skipped OxCaml profile may have held any module" {
    mkdir old
    printf 'pass name,time\nfile=lib/c.ml/,1.0s\nfile=bin/d.ml/,1.0s\n' >old/kept.csv
    printf 'pass name,time\nfile=lib/a.ml/,1.0s\nfile=bin/b.ml/,1.0s\n' >old/lost.csv
    cp -R old new
    echo broken >>new/lost.csv
    expect 0 stats-compare --keep-going <(stats-merge old) new
    lacks Improved
}

@test "selecting a module does not hide the repetitions that lack it" {
    for directory in {old,new}/run-{1,2}; do timed_job "$directory" A a 1; done
    timed_job old/run-1 B b 10 && timed_job old/run-2 B b 10 && timed_job new/run-1 B b 5
    refuses "missing from 1 of 2 repetitions" stats-compare --select-module B old new
    refuses "missing from 1 of 2 repetitions" stats-merge <(stats-collect --select-module B new)
}
