#!/usr/bin/env bats
# Verdicts that allow for noise: repetitions, single runs, paired rounds and samples.
# shellcheck disable=SC2016 # Backticks here are markdown.
# In tables, a no-break space joins a figure to its unit and to its ±.
# shellcheck source=tests/tools/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

# series FILE PASS,METRIC,UNIT VALUE...: adds a row for each run. The variables `producer`, `file`,
# `state`, `pairing`, `clock`, `machine` and `race` fill their columns, and `controls` has one for
# each run.
series() {
    local out=$1 name=$2 number=0 value control
    shift 2
    read -ra control <<<"${controls:-}"
    [ -e "$out" ] || echo run,module,file,pass,metric,unit,value,producer,status,pairing,clock,machine,race,control >"$out"
    for value; do
        echo "$((++number)),m,${file:-f},$name,$value,${producer:-generic},${state:-},${pairing:-},${clock:-},${machine:-},${race:-},${control[number - 1]:-}"
    done >>"$out"
}

# both PASS,METRIC,UNIT 'OLD...' 'NEW...'
both() {
    # shellcheck disable=SC2086 # Each word is a run.
    series old.csv "$1" $2 && series new.csv "$1" $3
}

# verdict STATUS VERDICT [OPTION]...
verdict() {
    expect "$1" stats-compare --format json old.csv new.csv "${@:3}"
    json_is 'd["verdict"]' "$2"
}

# rate OUTCOME: its percentage in the calibration's output, rounded down.
rate() { sed -n "s/^  $1 *\([0-9]*\)\..*/\1/p" <<<"$output"; }

again() { rm -f old.csv new.csv; }

# passes 'OLD-SPEED...' 'NEW-SPEED...' FACTOR...: twelve passes of a second, which follow each run's
# speed to within 1%. The new side's first passes are each FACTOR times as slow.
passes() {
    python3 - "$@" <<'END'
import random, sys
rng = random.Random(1)
for side, speeds in zip(["old", "new"], sys.argv[1:]):
    with open(side + ".csv", "w") as out:
        print("run,module,file,pass,metric,unit,value", file=out)
        for run, speed in enumerate(speeds.split(), 1):
            times = [float(speed) * rng.uniform(0.99, 1.01) for _ in range(12)]
            for index, factor in enumerate(sys.argv[3:] if side == "new" else []):
                times[index] *= float(factor)
            for name, value in [*enumerate(times), ("job", sum(times))]:
                print(f"{run},m,f,{name},time,s,{value:.6f}", file=out)
END
}

# The intervals in this file are SciPy's, from ttest_ind and ttest_rel of the logarithms.
@test "the whole build gets Student's interval, and is a regression only beyond it" {
    both job,cpu,s '10.001 10.1 9.9' '11 11.2 10.9'
    verdict 1 regression
    json_is 'row(None, "cpu")["ci_pct"], row(None, "cpu")["basis"], d["method"]' "([7.351, 13.384], 'test', 'repetitions')"
    again && both job,cpu,s '10.001 10.1 9.9' '9 9.1 8.9'
    verdict 0 improvement
    again && both job,cpu,s '10.001 10.05 9.95' '10.02 10.06 10'
    verdict 0 no-change
}

@test "a wide interval is inconclusive, with what these runs could show and what would settle it" {
    both job,cpu,s '10.001 12 9' '11 13 10'
    verdict 0 inconclusive
    # SciPy's t.isf(0.035, 4) times the standard error.
    json_is 'd["comparisons"][0]["resolves_pct"]' 32.229
    verdict 1 inconclusive --fail-on inconclusive
    verdict 1 regression --thresholds-only
    expect 0 stats-compare old.csv new.csv
    has_line '### Inconclusive: CPU time +9.7% (-20 to +51) may be noise'
    printed 'resolves changes above 32%'
    # The noncentral t reaches a power of 80% at 55 runs.
    [[ $output =~ about\ ([0-9]+)\ runs\ a\ side\ would\ show\ a\ change\ of\ 9.7% ]]
    ((BASH_REMATCH[1] >= 55 && BASH_REMATCH[1] <= 59))
}

@test "a counter that repeats is exact, and one that varies is tested" {
    both a,n,count '1000 1000 1000' '1011 1011 1011'
    verdict 1 regression
    json_is 'row("a", "n")["basis"], row("a", "n")["ci_pct"]' "('exact', None)"
    again && both a,n,count '1000 900 1100' '1011 1150 950'
    verdict 0 no-change
    json_is 'row("a", "n")["basis"], row("a", "n")["verdict"]' "('test', 'inconclusive')"
}

@test "a few coarse readings that agree are not exact, and neither is peak memory" {
    both job,cpu,s '0.01 0.01 0.01' '0.02 0.02 0.02'
    verdict 0 inconclusive
    again && producer=gcc both 'tree PRE,user,s' '0.05 0.05 0.05' '0.08 0.08 0.08'
    verdict 0 inconclusive
    again && producer=gcc both 'tree PRE,user,s' '5.05 5.05 5.05' '8.08 8.08 8.08'
    verdict 1 regression
    again && both job,rss,B '100000 100000 100000' '100100 100100 100100'
    verdict 0 no-change --threshold 0
    again && both job,rss,B '100000 100100 99900' '102000 102100 101900'
    verdict 1 regression
}

@test "with one run a side a count is exact, and a time is unconfirmed until it is past 50%" {
    both job,cpu,s 10 15
    verdict 0 inconclusive
    expect 0 stats-compare old.csv new.csv
    has_line '### Inconclusive: CPU time +50.0% is unconfirmed'
    printed 'build each side three times or more'
    again && both job,cpu,s 10 15.1
    verdict 1 regression
    again && both job,cpu,s 0.011 0.099
    verdict 0 no-change
    both job,size,B 1000 2000
    verdict 0 no-change
    both job,code,B 1000 1011
    verdict 1 regression
}

@test "two runs never hide what one run would have shown" {
    both job,cpu,s '10 14' 100
    verdict 1 regression
}

@test "a slower pass is found against the others, though the machine hides it in the total" {
    passes '1 1.3 0.8' '0.9 1.1 0.7' 1.2
    verdict 1 regression
    json_is '[r["pass"] for r in d["rows"] if r["verdict"] == "regressed"]' "['0']"
    json_is 'row("0", "time")["delta_pct"] < 6, 18 < row("0", "time")["relative_pct"] < 22' '(True, True)'
    expect 1 stats-compare old.csv new.csv
    [[ ${lines[0]} == '### Regression: `0` time +'*'% against other passes' ]]
    passes '1 1.3 0.8' '0.9 1.1 0.7' 1
    verdict 0 inconclusive
}

@test "several passes that stand still alike are unproven, though the build is not shown to be faster" {
    regressed='[r["pass"] for r in d["rows"] if r["verdict"] == "regressed"]'
    # The new side's runs take 0.8 of the old side's, but for three passes.
    passes '1 1.3 0.8' '0.8 1.04 0.64' 1.25 1.25 1.25
    verdict 0 inconclusive
    json_is 'row("0", "time")["verdict"]' inconclusive
    # A fourth that doubles is no bystander.
    passes '1 1.3 0.8' '0.8 1.04 0.64' 1.25 1.25 1.25 2.5
    verdict 1 regression
    json_is "$regressed" "['3']"
    # The crowd speaks for a row like them on another clock too.
    passes '1 1.3 0.8' '0.8 1.04 0.64' 1.36 1.3 1.3
    sed -i '/,[1-2],time,/b; /,job,/b; 1b; p; s/,time,/,other,/' old.csv new.csv
    verdict 0 inconclusive
    json_is 'row("0", "other")["relative_pct"] > 30' True
    # But not for one whose own neighbours did not move.
    passes '1 1 1' '1 1 1' 1.36
    for side in old new; do sed '1d; /,job,/d; s/,f,/,g,q/; s/,time,/,other,/' $side.csv >$side.more; done
    passes '1 1.3 0.8' '0.8 1.04 0.64' 1.3 1.3 1.3
    cat old.more >>old.csv && cat new.more >>new.csv
    verdict 1 regression
    json_is "$regressed" "['q0']"
    # The three are no bystanders when it is the others that stand still.
    passes '1 1.3 0.8' '0.98 1.28 0.78' 1.25 1.25 1.25
    verdict 1 regression
    json_is "sorted($regressed)" "['0', '1', '2']"
}

@test "a pass that stood still while the rest got faster is no regression" {
    passes '1 1.01 0.99' '0.5 0.505 0.495' 2
    verdict 0 improvement
    sed -i /job/d old.csv new.csv
    expect 0 stats-compare --format json old.csv new.csv
    json_is 'row("1", "time")["verdict"]' improved
}

@test "a uniform slowdown is a regression without a total too, and trips a gate on one pass" {
    passes '1 1.01 0.99' '1.5 1.51 1.49' 1
    verdict 1 regression --gate '^3$'
    sed -i /job/d old.csv new.csv
    verdict 1 regression
}

# compiles LUCK FACTOR: twelve compiles of twenty passes, three runs a side. Each compile's speed
# varies by LUCK, and its passes by 2% more. Pass p0 runs mostly in f0. The new side's times are
# multiplied by FACTOR, which is Python over `file` and `name`, both numbers, and `run`.
compiles() {
    python3 - "$@" <<'END'
import random, sys
rng = random.Random(5)
for side in "old", "new":
    with open(side + ".csv", "w") as out:
        print("run,module,file,producer,pass,metric,unit,value", file=out)
        for run, file in ((run, file) for run in (1, 2, 3) for file in range(12)):
            speed = rng.lognormvariate(0, float(sys.argv[1]))
            times = {f"p{name},time": (2 if file == name == 0 else 0.1 if name else 0.01) * speed
                     * rng.gauss(1, 0.02) * (eval(sys.argv[2]) if side == "new" else 1)
                     for name in range(20)}
            for name, value in [*times.items(), ("job,cpu", sum(times.values()))]:
                print(f"{run},m,f{file},generic,{name},s,{value:.6f}", file=out)
END
}

regressed_are() { json_is '[r["pass"] for r in d["rows"] if r["verdict"] == "regressed"]' "$1"; }

@test "a pass that runs mostly in one compile is judged against that compile's other passes" {
    compiles 0.15 '1.3 if file == 0 else 1'
    verdict 0 inconclusive
    json_is 'row("p0", "time")["delta_pct"] > 10, abs(row("p0", "time")["relative_pct"]) < 4' '(True, True)'
    compiles 0.15 '1.2 if name == 0 else 1'
    verdict 1 regression
    regressed_are "['p0']"
    json_is '16 < row("p0", "time")["relative_pct"] < 24, [c["pass"] for c in d["causes"]]' "(True, ['p0'])"
}

@test "a pass that is slower in one file alone is found there" {
    compiles 0.15 '4 if (file, name) == (5, 7) else 1'
    verdict 1 regression
    regressed_are "['p7']"
    json_is 'd["causes"][0]["files"][0]["name"]' f5
}

@test "a file that is slower in all its passes, beyond any luck, is not taken for an unlucky one" {
    for case in 0.15:2.5 0.005:1.15; do
        compiles "${case%:*}" "${case#*:} if file == 0 else 1"
        verdict 1 regression
        json_is 'd["causes"][0]["pass"], d["causes"][0]["files"][0]["name"]' "('p0', 'f0')"
    done
}

@test "Swift batches that were shared out anew are judged by their sums alone" {
    compiles 0.15 '1.2 if name == 3 else 1'
    sed -i s/generic/swift/ old.csv new.csv
    sed -i s/,f11,/,renamed,/ new.csv
    verdict 1 regression
    regressed_are "['p3']"
    local rows=$output
    sed -i 's/,f[0-9]*,/,one,/; s/,renamed,/,one,/' old.csv new.csv
    verdict 1 regression
    diff <(grep relative_ <<<"$rows") <(grep relative_ <<<"$output")
}

# phases FACTOR [COMPILES]: Swift's phases in so many compiles, three runs a side. The speed differs by
# 12% from stage to stage, and by 1% within one. The new side's own times are multiplied by FACTOR,
# which is Python over `file`, a number, and `name`. `sema` has the type checker's names, to
# which the variable `requests` adds so many, as Swift 6.0 has.
phases() {
    PYTHONPATH=$top/tests python3 -B - "$1" "${2:-6}" "${requests:-0}" <<'END'
import random, sys
from simulated_builds import SWIFT_STAGES, swift_timers
rng, sema = random.Random(2), SWIFT_STAGES[1]
sema.update({f"Request{number}": 0.0001 for number in range(int(sys.argv[3]))})
for side in "old", "new":
    with open(side + ".csv", "w") as out:
        print("run,module,file,producer,pass,metric,unit,value", file=out)
        for run, file in ((run, file) for run in (1, 2, 3) for file in range(int(sys.argv[2]))):
            rest, own = rng.lognormvariate(0, 0.12), {}
            for stage in SWIFT_STAGES:
                pace = rng.gauss(0, 0.12)
                for name, seconds in stage.items():
                    own[name] = seconds * rng.lognormvariate(pace, 0.01) * (eval(sys.argv[1]) if side == "new" else 1)
            for name, value in [("swift-frontend", rest + sum(own.values())), *swift_timers(own).items()]:
                print(f'{run},m,f{file},swift,"{name}",time,s,{value:.6f}', file=out)
END
}

@test "a Swift phase is held against those that run beside it, in one compile or in many" {
    for count in 1 6; do
        phases '1.4 if name == "SILGen-function" else 1' $count
        verdict 1 regression
        causes_named "['swift.SILGen-function']"
    done
}

@test "a Swift module that was shared out anew is one compile, whose phases have witnesses" {
    phases '1.2 if name == "SILGen-function" else 1'
    sed -i s/,f5,/,renamed,/ new.csv
    verdict 1 regression
    causes_named "['swift.SILGen-function']"
    local rows=$output
    sed -i 's/,f[0-9],/,one,/; s/,renamed,/,one,/' old.csv new.csv
    verdict 1 regression
    diff <(grep relative_ <<<"$rows") <(grep relative_ <<<"$output")
}

@test "a faster type checker, which has half of Swift's timers, makes no other phase slower" {
    for factor in '0.8 if name in sema else 1' '0.2 if name in sema and file == 0 else 1'; do
        phases "$factor"
        expect 0 stats-compare --format json old.csv new.csv
        regressed_are '[]'
    done
}

@test "one file's type checking does not move its other stages, though it has most of the timers" {
    for case in 0.2:0 4:1; do
        requests=60 phases "${case%:*} if name in sema and file == 0 else 1"
        expect "${case#*:}" stats-compare --format json old.csv new.csv
        json_is '[abs(row(name, "time")["relative_pct"]) < 12 for name in ("swift.IRGen", "swift.SIL optimization")]' '[True, True]'
    done
    # One file in six takes four times as long, which adds a half.
    json_is '35 < row("swift.typecheck-expr", "time")["relative_pct"] < 65, d["causes"][0]["pass"]' \
        "(True, 'swift.typecheck-expr')"
}

@test "a Swift file that is twice as slow in every stage is not taken for an unlucky one" {
    phases '2 if file == 0 else 1'
    verdict 1 regression
    json_is 'd["causes"][0]["pass"]' swift.typecheck-expr
}

@test "Swift's races for its module cache and its index are named, and are no reason for doubt" {
    phases 1
    verdict 0 inconclusive
    json_is 'd["warnings"]' '[]'
    phases '30 if name == "Import resolution" and file == run % 2 else 1'
    cp new.csv old.csv
    verdict 0 inconclusive
    json_is '["module cache" in w["reason"] for w in d["warnings"]]' '[True]'

    again && producer=swift both Sema.NumDeclsDeserialized,count,count '900 900 900' '900 900 900'
    verdict 0 no-change
    json_is 'd["warnings"]' '[]'
    again && producer=swift both Sema.NumDeclsDeserialized,count,count '900 901 900' '901 900 900'
    verdict 0 no-change
    json_is '["system modules" in w["reason"] for w in d["warnings"]]' '[True]'
}

# indexed 'OLD...' 'NEW...' [COUNTER OLD NEW]: the declarations that one of two jobs loaded.
indexed() {
    local producer=swift
    again
    file=a both Sema.NumDeclsDeserialized,count,count "$1" "$2"
    file=b both Sema.NumDeclsDeserialized,count,count "${1//[1-9]/1}" "${1//[1-9]/1}"
    [ $# -eq 2 ] || file=a both "$3,count,count" "$4" "$5"
}

@test "a count that a race for Swift's index could have moved is unconfirmed" {
    indexed 9000 12000
    verdict 1 regression
    race=index indexed 9000 12000
    verdict 0 inconclusive
    expect 0 stats-compare old.csv new.csv
    has_line '### Inconclusive: `Sema.NumDeclsDeserialized` count +30.0% is unconfirmed'
    has_line 'To settle it, collect with `--steady`, or replay the builds.'
    race=index indexed 9000 6000
    verdict 0 inconclusive
    # Each side's runs may all have one winner.
    race=index indexed '9000 9000 9000' '12000 12000 12000'
    verdict 0 inconclusive
    # Without the mark, counts that vary are proof enough of a race.
    indexed '9000 9001 9000' '12000 12000 12001'
    expect 0 stats-compare old.csv new.csv
    contains "${lines[0]}" 'is unconfirmed'
    verdict 1 regression --thresholds-only
    race=steady indexed '9000 9001 9000' '12000 12000 12001'
    verdict 1 regression
}

@test "Swift's work that only one side's --steady left out is no improvement" {
    producer=swift series old.csv job,cpu,s 10.001 10 10
    producer=swift race=steady series new.csv job,cpu,s 5 5 5
    verdict 0 inconclusive
    json_is '[w["reason"].endswith("only it was collected with: stats-collect --steady") for w in d["warnings"]]' '[True]'
    sed -i s/steady// new.csv
    verdict 0 improvement
}

@test "a count that moved further than a race could move it, or that none moves, is a regression" {
    local race=index
    indexed 9000 20000
    verdict 1 regression
    # No count is excused a doubling.
    indexed 9000 12000 Sema.NumTypesDeserialized 1000 2100
    verdict 1 regression
    # 3,000 more declarations excuse 150 scopes.
    indexed 9000 12000 Sema.NumConstraintScopes 1000 1140
    verdict 0 inconclusive
    indexed 9000 12000 Sema.NumConstraintScopes 1000 1160
    verdict 1 regression
    json_is '[r["pass"] for r in d["rows"] if r["verdict"] == "regressed"]' "['Sema.NumConstraintScopes']"
    indexed 9000 9000 Sema.NumConstraintScopes 1000 1020
    verdict 1 regression
    indexed 9000 12000 IRModule.NumIRInsts 1000 1020
    verdict 1 regression
    json_is '[r["pass"] for r in d["rows"] if r["verdict"] == "regressed"]' "['IRModule.NumIRInsts']"

    again && producer=swift both Sema.NumDeclsDeserialized,count,count 9000 12000
    verdict 1 regression
}

@test "a race excuses a little peak memory, and time in the passes that indexing runs" {
    local race=index
    # 64 MiB is 67.1 MB.
    for case in 167:0:inconclusive 168:1:regression; do
        IFS=: read -r peak status_ name <<<"$case"
        indexed '9000 9000 9000' '9000 9000 9000'
        producer=swift file=a both job,rss,B "$(echo 100000{0,1,2}00)" "$(echo "$peak"000{0,1,2}00)"
        verdict "$status_" "$name"
    done
    indexed '9000 9000 9000' '9000 9000 9000'
    producer=clang file=c.c both job,rss,B "$(echo 100000{0,1,2}00)" "$(echo 110000{0,1,2}00)"
    verdict 1 regression --by file,pass
    # The declarations rise by 30%, which excuses 60%.
    for case in build-rewrite-system:1.55:0 build-rewrite-system:1.65:1 IRGen:1.55:1; do
        IFS=: read -r name seconds status_ <<<"$case"
        indexed 9000 12000
        producer=swift file=a both "swift.$name,user,s" 1 "$seconds"
        expect "$status_" stats-compare old.csv new.csv
    done
}

@test "by module, a race excuses only the module whose declarations it moved" {
    local race=index producer=swift
    indexed 9000 12000 Sema.NumConstraintScopes 1000 1100
    sed -i '2,$ { p; s/,m,/,z,/; s/,12000,/,9000,/; }' old.csv new.csv
    verdict 1 regression --by module,pass
    json_is '[(r["module"], r["pass"]) for r in d["rows"] if r["verdict"] == "regressed"]' "[('z', 'Sema.NumConstraintScopes')]"
}

# minority 'NEW...': a build of 10 s whose compiles vary by 20%, with 40 ms of C that has a trace.
minority() {
    again
    producer=swift file=a both job,cpu,s '4.001 5 6' '5 6.5 4.5'
    producer=swift file=b both job,cpu,s '6 5 4' '5.5 4 6'
    producer=swift file=a both swift.IRGen,cpu,s '2 2.5 3' '2.5 3.25 2.25'
    producer=clang file=c.c both ExecuteCompiler,time,s '0.040001 0.0401 0.0402' "$1"
    producer=clang file=c.c both Frontend,time,s '0.040001 0.0401 0.0402' "$1"
}

@test "a clock that few compiles have is no steadier than the build, and has causes of its own" {
    minority '0.06 0.0601 0.0602'
    expect 0 stats-compare --format json old.csv new.csv --gate ExecuteCompiler
    json_is 'row(None, "time")["verdict"]' inconclusive
    minority '0.6 0.601 0.602'
    verdict 1 regression
    causes_named "['Frontend']"
}

@test "with one run a side, a leap in system time or in a pass's wall time needs one in CPU time" {
    both parse,user,s 1 1.1 && both parse,sys,s 0.2 0.5 && both parse,wall,s 1.3 2.6
    verdict 0 inconclusive
    json_is '[row("parse", clock)["verdict"] for clock in ("sys", "wall")]' "['inconclusive', 'inconclusive']"
    again && both parse,user,s 1 1.1 && both parse,sys,s 0.2 0.8 && both parse,wall,s 1.3 2.6
    verdict 1 regression
    json_is '[row("parse", clock)["verdict"] for clock in ("sys", "wall")]' "['regressed', 'regressed']"
    again && both parse,wall,s 1.3 2.6
    verdict 1 regression
    again && both job,cpu,s 1 1.1 && both job,wall,s 1.3 2.6
    verdict 1 regression
}

@test "work that Swift's jobs take from each other does not hide a slower build" {
    producer=swift file=a both job,cpu,s '8.001 2 8' '12 3 12'
    producer=swift file=b both job,cpu,s '2 8.1 2.1' '3 12 3.2'
    verdict 1 regression
    sed -i s/swift/generic/ old.csv new.csv
    verdict 0 inconclusive
}

@test "totals that agree better than their compiles allow are no proof" {
    # Each file's logarithms vary by 0.1003. The floor is that over the root of 4 / 2 files.
    for name in a b; do
        file=$name both job,cpu,s '9.001 10 11' '9.9 11 12.1'
        file=$name$name both job,cpu,s '11 10 9' '12.1 11 9.9'
    done
    verdict 0 inconclusive
    json_is '[round(end) for end in row(None, "cpu")["ci_pct"]]' '[-6, 29]'
    sed -i 's/,m,[ab]*,/,m,one,/' old.csv new.csv
    verdict 1 regression
}

@test "a leap of the whole build needs less evidence than its interval shows, and a fall does not" {
    # SciPy gives this rise a chance of 0.030.
    both job,cpu,s '10.001 12 8.2' '15 18 12.3'
    verdict 1 regression
    json_is 'row(None, "cpu")["ci_pct"][0] < 0' True
    expect 0 stats-compare --format json new.csv old.csv
    json_is 'd["verdict"]' inconclusive
}

@test "configurations share one budget of false alarms" {
    # The chance of this rise is 0.0034, and a small one in the whole build is allowed 0.005.
    both job,cpu,s '10.001 10.1 9.9' '10.42 10.52 10.32'
    verdict 1 regression
    verdict 0 inconclusive old.csv old.csv
}

@test "paired rounds are tested by their differences" {
    pairing=r both job,cpu,s '10.001 12 9 11 14' '10.2 12.25 9.16 11.25 14.24'
    verdict 1 regression
    json_is 'row(None, "cpu")["ci_pct"], d["method"]' "([1.685, 2.25], 'paired')"
    expect 1 stats-compare old.csv new.csv
    printed '· 5 paired rounds ·'
    sed -i 's/,r,/,another,/' new.csv
    verdict 0 inconclusive
    sed -i 's/,another,/,,/' new.csv
    verdict 0 inconclusive
    json_is 'd["method"]' repetitions
}

@test "the replays of several shards are paired, if both sides have each" {
    pairing=r controls='1 2 3' both job,cpu,s '10.001 12 9' '11 13.2 9.9'
    pairing=s controls='0 0 0' file=g both job,cpu,s '5 3 8' '5.5 3.3 8.8'
    verdict 1 regression
    json_is 'd["method"], d["comparisons"][0]["control_pct"]' "('paired', 1)"
    sed -i 's/generic,,s,/generic,,r,/' new.csv
    verdict 0 inconclusive
    json_is 'd["method"]' repetitions
}

@test "paired rounds have half the budget each way" {
    # The differences give t = 3.0, whose chance is 0.02 with four degrees of freedom.
    pairing=r both job,cpu,s '100.001 100 100 100 100' '103.5 103.5 102.01 100.53 100.53'
    verdict 0 inconclusive
    json_is 'row(None, "cpu")["ci_pct"][0] > 0' True
}

@test "only the rounds that both sides have are used" {
    pairing=r both job,cpu,s '10.001 12 9 11 500' '10.2 12.25 9.16 11.25'
    sed -i /^1,/d old.csv
    verdict 1 regression
    json_is '[row(None, "cpu")[key] for key in ("old_samples", "new_samples")]' '[[12, 9, 11], [12.25, 9.16, 11.25]]'
    json_is '[e["reason"] for e in d["excluded"]]' "['1 round that only the new side has', '1 round that only the old side has']"
}

@test "no paired time changes by less than the floor, which a biased control raises" {
    pairing=r both job,cpu,s '100.001 200 300' '100.4 200.8 301.2'
    verdict 0 no-change --threshold 0
    again && pairing=r both job,cpu,s '100.001 200 300' '100.6 201.2 301.8'
    verdict 1 regression --threshold 0
    verdict 0 no-change
    again && pairing=r controls='-1.9 -2 -2.1' both job,cpu,s '100.001 200 300' '101.5 203 304.5'
    verdict 0 no-change
    json_is '[d["comparisons"][0][key] for key in ("control_pct", "control_ci_pct")]' '[-2, [-2.248, -1.752]]'
    expect 0 stats-compare old.csv new.csv
    printed 'resolves changes above 2.0% · control, old against itself: -2.0% ± 0.2'
}

@test "wall-clock readings say nothing in a replay" {
    pairing=r clock=wall
    both job,cpu,s '10.001 12 9' '10 12 9'
    both parse,wall,s '1 1 1' '3 3 3'
    both parse,time,s '1 1 1' '3 3 3'
    verdict 0 no-change
    sed -i 's/,r,wall,/,r,cpu,/' old.csv new.csv
    verdict 1 regression
    json_is 'row("parse", "wall")["basis"], row("parse", "time")["verdict"]' "('none', 'regressed')"
}

@test "a compile that a replay left out is listed once" {
    for side in old new; do
        printf '%s\n' run,module,file,pass,metric,unit,value,status,note,pairing \
            {1,2,3},m,a,job,cpu,s,1,,,r {1,2,3},m,b,,,,,skipped,'its source changed',r >$side.csv
    done
    verdict 0 inconclusive
    json_is '[(e["file"], e["reason"]) for e in d["excluded"]]' "[('b', 'both builds: skipped: its source changed')]"
}

@test "where work was left out, the headline still says what the matched work did" {
    # headline_is 'NEW-SECONDS...' HEADLINE
    headline_is() {
        again && pairing=r both job,cpu,s '10.001 10 10' "$1"
        file=link state=skipped pairing=r both ,, "'' '' ''" "'' '' ''"
        sed -i "s/''//" old.csv new.csv
        expect 0 stats-compare old.csv new.csv
        has_line "### Inconclusive: $2 some work was left out"
    }
    headline_is '8.001 8 8' 'matched work improved (CPU time -20.0%), but'
    headline_is '10.001 10 10' 'no change in matched work (CPU time 0% ± 0.2), but'
    # The logarithms' mean is -0.0033, and their margin 0.249.
    headline_is '9.001 10 11' 'CPU time 0% (-22 to +28) may be noise, and'
}

@test "work that moved to a new file is not called an improvement, though another file is missing" {
    both job,cpu,s '10.001 10 10' '8 8 8'
    file=gone series old.csv job,cpu,s 10 10 10
    expect 0 stats-compare old.csv new.csv
    has_line '### Inconclusive: matched work improved (CPU time -20.0%), but some work was left out'
    file=added series new.csv job,cpu,s 12 12 12
    expect 0 stats-compare old.csv new.csv
    has_line '### Inconclusive: nothing compared got worse, but some work was left out'
}

@test "a regression in one counter does not hide that the build got faster" {
    both job,cpu,s '10.001 10 10' '8 8 8'
    both a,n,count '100 100 100' '150 150 150'
    expect 1 stats-compare old.csv new.csv
    has_line '### Regression: `a` `n` +50.0%; but CPU time -20.0%'
}

# rounds NOISE 'FACTOR...': a replay of 80 passes of a second each, with so much noise. The new
# side's first pass is so many times as slow in each round. The rest of the build takes 20 s.
rounds() {
    python3 - "$@" <<'END'
import random, sys
rng = random.Random(1)
for side in "old", "new":
    with open(side + ".csv", "w") as out:
        print("run,module,file,producer,pairing,pass,metric,unit,value", file=out)
        for run, factor in enumerate(sys.argv[2].split(), 1):
            times = [rng.gauss(1, float(sys.argv[1])) for _ in range(80)]
            times[0] *= float(factor) if side == "new" else 1
            print(f"{run},m,f,clang,r,job,cpu,s,{sum(times) + 20:.6f}", file=out)
            for name, value in enumerate(times):
                for metric in "time", "self":
                    print(f"{run},m,f,clang,r,{name},{metric},s,{value:.6f}", file=out)
END
}

@test "a spike in one round neither hides a pass's steady change nor makes one" {
    rounds 0.01 '1.06 1.06 1.7 1.06 1.06'
    verdict 1 regression
    json_is '[(r["pass"], r["echo"]) for r in d["rows"] if r["verdict"] == "regressed"].count(("0", False))' 1
    json_is '[c["pass"] for c in d["causes"]]' "['0']"
    rounds 0.01 '1 1 1.7 1 1'
    verdict 0 no-change
}

@test "passes that are lost in their own noise are not given as a replay's cause" {
    pairing=r
    both job,cpu,s '10.001 10 10' '10.3 10.3 10.3'
    both lucky,time,s '1.001 1.3 0.8' '1.5 1.1 1.1'
    verdict 1 regression
    json_is 'd["causes"]' '[]'
}

# symbol NAME 'OLD-SAMPLES...' 'NEW-SAMPLES...': each sample is a tenth of a second.
symbol() {
    producer=perf both "$1,self-samples,count" "$2" "$3"
    producer=perf both "$1,self,s" "$(sed -E 's/[0-9]+/&e-1/g' <<<"$2")" "$(sed -E 's/[0-9]+/&e-1/g' <<<"$3")"
}

@test "a sampled cost is no surer than its count of samples" {
    symbol f '4 4 4' '8 8 8'
    symbol few '' '2 2 2'
    symbol gone '1 2 1' ''
    verdict 0 inconclusive
    json_is '{(r["metric"], r["verdict"]) for r in d["rows"]}' "{('self', 'inconclusive')}"
    symbol g '400 400 400' '800 800 800'
    symbol many '' '200 200 200'
    verdict 1 regression
    json_is '[row(name, "self")["verdict"] for name in ("f", "g", "many")]' "['inconclusive', 'regressed', 'regressed']"
    again && symbol f 4 9
    verdict 0 inconclusive
    again && symbol f 400 900
    verdict 1 regression
}

@test "added work is shown with its cost, and counts in the overall total" {
    both job,cpu,s '10.001 10 10' '10.001 10 10'
    file=added series new.csv job,cpu,s 2 2 2
    verdict 1 regression
    json_is 'row(None, "cpu")["verdict"], [round(r["delta_pct"]) for r in d["overall"]], d["excluded"][0]["cost"]' \
        "('unchanged', [20], 2)"
    expect 1 stats-compare old.csv new.csv
    has_line '### Regression: CPU time +20.0% with unmatched work'
    has_line '| `m` | `added` | only in the new build (CPU time 2.00 s) |'
    verdict 0 inconclusive --thresholds-only
}

@test "an improvement must hold in both totals, and a renamed or missing file is no change" {
    both job,cpu,s '10.001 10 10' '8 8 8'
    file=added series new.csv job,cpu,s 2 2 2
    verdict 0 no-change
    again && both job,cpu,s '10.001 10 10' '7 7 7'
    file=added series new.csv job,cpu,s 2 2 2
    verdict 0 improvement
    again && both job,cpu,s '10.001 10 10' '10 10 10'
    file=gone series old.csv job,cpu,s 2 2 2
    verdict 0 inconclusive
    json_is '[r["verdict"] for r in d["overall"]]' "['inconclusive']"
    file=renamed series new.csv job,cpu,s 2 2 2
    verdict 0 inconclusive
}

@test "a job without stats has sound job metrics, and casts doubt only if one side has its passes" {
    both job,cpu,s '10.001 10 10' '10 10 10'
    both parse,time,s '5 5 5' '5 5 5'
    cp old.csv whole.csv
    file=g state=no-stats both job,cpu,s '10 10 10' '10 10 10'
    verdict 0 no-change
    json_is '[w["reason"] for w in d["warnings"]]' "['both builds: gave no stats, so only its job metrics count']"
    mv whole.csv old.csv
    file=g series old.csv job,cpu,s 20 20 20
    file=g series old.csv parse,time,s 5 5 5
    verdict 0 inconclusive
    json_is 'row(None, "cpu")["verdict"], row("parse", "time")["verdict"]' "('improved', 'inconclusive')"
}

@test "another machine is a warning that hides no regression, and an unknown one is none" {
    machine=small series old.csv job,cpu,s 10.001 10 10
    machine=large series new.csv job,cpu,s 5 5 5
    verdict 0 inconclusive
    json_is 'd["warnings"][0]["reason"]' 'the sides differ in machine, which alone can change times: small → large'
    verdict 0 improvement --thresholds-only
    expect 1 stats-compare new.csv old.csv
    printed 'differ in machine'
    sed -i s/large// new.csv
    verdict 0 improvement
}

@test "the calibration sizes a pass over all its jobs, whether or not they race" {
    # Of 100 s, "large" has 16 and "middle" has 8, each half in a job that races.
    PYTHONPATH=$top/tests expect 0 python3 -B -c '
from calibration import Key, Run, middle_passes
build = Run({Key("m", race, "", race, "swift", name, "cpu", "s", "sum", ""): seconds
             for race in ("", "index") for name, seconds in [("job", 50), ("large", 8), ("middle", 4)]})
print(*middle_passes([build], 0.005, 0.1))'
    output_is middle
}

# rates_hold SIMULATION
rates_hold() {
    expect 0 python3 "$top/tests/calibration.py" --simulate "$1" --draws 60
    (($(rate 'identical: regression') <= 5 && $(rate 'slower pass: named') >= 90))
    (($(rate 'faster pass: regression') <= 5))
    (($(rate 'slower build: regression') >= 70 && $(rate 'most faster: regression') < 50))
    printed 'slower build: no-change        0.0%'
}

@test "the error rates hold on a simulated shared machine" {
    rates_hold shared
}

@test "the error rates hold where each compile has its own luck" {
    rates_hold compiles
}

@test "the error rates hold in Swift's few long compiles, of which any may fill the cache" {
    rates_hold swift
}

@test "the error rates hold in a simulated replay" {
    expect 0 python3 "$top/tests/calibration.py" --simulate replay --runs 5 --draws 40
    (($(rate 'identical: regression') + $(rate 'identical: improvement') <= 5))
    (($(rate 'slower pass: named') >= 95 && $(rate 'slower build: regression') == 100))
}

@test "with one run, a job's memory can regress, and the unsteady memory of a pass cannot" {
    producer=rustc both link,rss,B 100000000 110000000
    producer=gcc file=g both preprocessing,ggc,B 30000000 60000000
    expect 0 stats-compare old.csv new.csv
    both job,rss,B 100000000 110000000
    verdict 1 regression
}
