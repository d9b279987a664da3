#!/usr/bin/env bats
# Verdicts that allow for noise: repetitions, single runs, paired rounds and samples.
# shellcheck disable=SC2016 # Backticks here are markdown.
# In tables, a no-break space joins a figure to its unit and to its ±.
# shellcheck source=tests/support/series.bash
source "$BATS_TEST_DIRNAME/../support/series.bash"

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
    # SciPy's t.isf(0.025, 4) times the standard error.
    json_is 'd["comparisons"][0]["resolves_pct"]' 37.139
    verdict 1 inconclusive --fail-on inconclusive
    verdict 1 regression --thresholds-only
    expect 0 stats-compare old.csv new.csv
    has_line '### Inconclusive: CPU time +9.7% (-20 to +51) may be noise'
    printed 'this can show is 37%'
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

@test "a pass that is slower only against the others is a suspect, and on a quiet machine a regression" {
    passes '1 1.3 0.8' '0.9 1.1 0.7' 1.2
    verdict 0 inconclusive
    rows_are suspect "['0']"
    json_is 'row("0", "time")["delta_pct"] < 6, 18 < row("0", "time")["relative_pct"] < 22' '(True, True)'
    expect 0 stats-compare old.csv new.csv
    [[ ${lines[0]} == '### Inconclusive: the suspect is `0` time +'*'% against other passes; '* ]]
    printed 'To settle it, replay the builds'
    passes '1 1.3 0.8' '0.9 1.1 0.7' 1
    verdict 0 inconclusive
    rows_are suspect '[]'
    passes '1 1.01 0.99' '1 1.01 0.99' 1.2
    verdict 1 regression
    rows_are regressed "['0']"
}

@test "passes that stand still while the others get faster fail nothing" {
    passes '1 1.3 0.8' '0.8 1.04 0.64' 1.25 1.25 1.25
    verdict 0 inconclusive
    rows_are regressed '[]'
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

@test "a pass that runs mostly in one compile is judged against that compile's other passes" {
    compiles 0.15 '1.3 if file == 0 else 1'
    verdict 0 inconclusive
    json_is 'row("p0", "time")["delta_pct"] > 10, abs(row("p0", "time")["relative_pct"]) < 4' '(True, True)'
    compiles 0.15 '1.2 if name == 0 else 1'
    verdict 0 inconclusive
    rows_are suspect "['p0']"
    json_is '16 < row("p0", "time")["relative_pct"] < 24, [c["pass"] for c in d["causes"]]' "(True, ['p0'])"
}

@test "a pass that is slower in one file alone is found there" {
    compiles 0.15 '4 if (file, name) == (5, 7) else 1'
    expect 0 stats-compare --fail-on regression --gate job --format json old.csv new.csv
    json_is '[r["pass"] for r in d["rows"] if r["verdict"] in ("regressed", "suspect")]' "['p7']"
    json_is 'd["causes"][0]["files"][0]["name"]' f5
}

@test "a file that is slower in all its passes, beyond any luck, is not taken for an unlucky one" {
    for case in 0.15:2.5 0.005:1.15; do
        compiles "${case%:*}" "${case#*:} if file == 0 else 1"
        verdict 1 regression
        json_is 'd["causes"][0]["pass"], d["causes"][0]["files"][0]["name"]' "('p0', 'f0')"
    done
}

@test "a race among Swift's jobs is named, and is no reason for doubt" {
    producer=swift both Sema.NumDeclsDeserialized,count,count '900 900 900' '900 900 900'
    verdict 0 no-change
    json_is 'd["warnings"]' '[]'
    again && producer=swift both Sema.NumDeclsDeserialized,count,count '900 901 900' '901 900 900'
    verdict 0 no-change
    json_is '[w["reason"].endswith("stats-collect --steady") for w in d["warnings"]]' '[True]'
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
    has_line '### Inconclusive: `Sema.NumDeclsDeserialized` count +30.0% may come from a race between jobs'
    has_line 'To settle it, collect with `--steady`, or replay the builds.'
    race=index indexed 9000 6000
    verdict 0 inconclusive
    # Each side's runs may all have one winner.
    race=index indexed '9000 9000 9000' '12000 12000 12000'
    verdict 0 inconclusive
    # Without the mark, counts that vary are proof enough of a race.
    indexed '9000 9001 9000' '12000 12000 12001'
    expect 0 stats-compare old.csv new.csv
    contains "${lines[0]}" 'a race between jobs'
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
    indexed 9000 12000 IRModule.NumIRInsts 1000 1020
    verdict 1 regression
    json_is '[r["pass"] for r in d["rows"] if r["verdict"] == "regressed"]' "['IRModule.NumIRInsts']"

    again && producer=swift both Sema.NumDeclsDeserialized,count,count 9000 12000
    verdict 1 regression
}

@test "a race excuses a little peak memory, but not another compiler's" {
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
    verdict 1 regression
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

@test "a clock that few compiles have has causes of its own" {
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
    printed 'in 5 paired rounds.'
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
    printed 'can show is 2.0%. As a control, the old side against itself gave -2.0% ± 0.2.'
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
    headline_is '8.001 8 8' 'CPU time -20.0% (2.00 s), but'
    headline_is '10.001 10 10' 'CPU time 0% ± 0.2, but'
    # The logarithms' mean is -0.0033, and their margin 0.249.
    headline_is '9.001 10 11' 'CPU time 0% (-22 to +28), but'
}

@test "missing work is no speed-up, and hides no rise of the whole" {
    both job,cpu,s '10.001 10 10' '8 8 8'
    file=gone series old.csv job,cpu,s 10 10 10
    for seconds in '' 12; do
        file=added series new.csv job,cpu,s $seconds $seconds $seconds
        expect 0 stats-compare old.csv new.csv
        has_line '### Inconclusive: CPU time of the work that both sides did -20.0% (2.00 s), but `gone` is missing from the new build'
    done
    file=extra series new.csv job,cpu,s 5 5 5
    expect 1 stats-compare old.csv new.csv
    contains "${lines[0]}" '### Regression: CPU time +25.0% (5.00 s)'
}

@test "a regression in one counter does not hide that the build got faster" {
    both job,cpu,s '10.001 10 10' '8 8 8'
    both a,n,count '100 100 100' '150 150 150'
    expect 1 stats-compare old.csv new.csv
    has_line '### Regression: `a` `n` +50.0%; but the build'\''s CPU time -20.0% (2.00 s)'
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

@test "a replay shows a steady change in one pass, and a spike in one round makes none" {
    rounds 0.01 '1.06 1.06 1.06'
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
        "('regressed', [20], 2)"
    expect 1 stats-compare old.csv new.csv
    has_line '### Regression: CPU time +20.0% (2.00 s), mostly in `added`'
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

@test "with one run, a job's memory can regress, and the unsteady memory of a pass cannot" {
    producer=rustc both link,rss,B 100000000 110000000
    producer=gcc file=g both preprocessing,ggc,B 30000000 60000000
    expect 0 stats-compare old.csv new.csv
    both job,rss,B 100000000 110000000
    verdict 1 regression
}
