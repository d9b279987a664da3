#!/usr/bin/env bats
# What fails a check, on records whose figures are chosen.
# shellcheck disable=SC2016 # Backticks here are markdown.
# shellcheck source=tests/support/series.bash
source "$BATS_TEST_DIRNAME/../support/series.bash"

MIB=1048576

# compile FILE OLD-IDENTITY NEW-IDENTITY ROW OLD NEW: three paired rounds that nearly agree. An
# identity is the digests of the compiler, the command, the source and all the inputs. The project
# has 1,000 bytes of source, and then `new_bytes`.
compile() {
    local file=$1 pairing=r end=
    [[ $4 != *,s ]] || end=e-3
    identity=$2-1-whole bytes=1000 series old.csv "$4" "$5${end:+.001$end}" "$5$end" "$5$end"
    identity=$3-1-whole bytes=${new_bytes:-1000} series new.csv "$4" "$6$end" "$6$end" "$6$end"
}

# These three take ROW OLD NEW, with times in milliseconds.
edited() { compile a.c 1-1-1-1 1-1-2-2 "$@"; }
includer() { compile b.c 1-1-3-3 1-1-3-4 "$@"; }
with_new_compiler() { compile a.c 1-1-1-1 2-1-1-1 "$@"; }

why() { json_is "row($1)['verdict'], row($1)['why']" "('$2', '$3')"; }

@test "new code may cost as much as the source grew, and five points more" {
    new_bytes=1030
    edited job,cpu,s 10000 10700
    verdict 0 growth
    json_is '[d["comparisons"][0][key] for key in ("source_pct", "allowance_pct")]' '[3, 8]'
    expect 0 stats-compare old.csv new.csv
    has_line '### Growth: CPU time +7.0% (700 ms), in line with 3.0% more source'
    verdict 1 growth --fail-on growth
    verdict 0 growth --fail-on inconclusive
    verdict 1 regression --growth 3
    verdict 1 regression --growth off
    again && edited job,cpu,s 10000 10900
    expect 1 stats-compare old.csv new.csv
    has_line '### Regression: CPU time +9.0% (900 ms), with only 3.0% more source'
    refuses '--growth takes a percentage such as 5, or off' stats-compare --growth -1 old.csv new.csv
}

@test "a source that shrank leaves the five points" {
    new_bytes=500
    edited job,cpu,s 10000 10400
    verdict 0 growth
}

@test "past the allowance, a rise must also pass 100 ms, 4 KiB or 64 MiB" {
    for case in job,cpu,s:200:290:0 job,cpu,s:200:310:1 job,code,B:9000:13096:0 job,code,B:9000:13097:1 \
        job,rss,B:$((100 * MIB)):$((163 * MIB)):0 job,rss,B:$((100 * MIB)):$((165 * MIB)):1; do
        IFS=: read -r name old new status_ <<<"$case"
        again && edited "$name" "$old" "$new"
        expect "$status_" stats-compare old.csv new.csv
        [ "$status_" = 1 ] || printed '### Growth'
    done
}

@test "a rise that may or may not pass the allowance is inconclusive" {
    pairing=r identity=1-1-1-1-1-whole series old.csv job,cpu,s 10.001 10 10
    pairing=r identity=1-1-2-2-1-whole series new.csv job,cpu,s 10.5 10.6 10.7
    verdict 0 inconclusive
    verdict 0 growth --growth 10
}

@test "passes and counters only explain new code, and fail a new compiler or new flags" {
    for case in 1-1-2-2:0:no-change 2-1-1-1:1:regression 1-2-1-1:1:regression 2-1-2-2:1:regression; do
        IFS=: read -r identity_ status_ name <<<"$case"
        for row in Inline,time,s Insts,count,count; do
            again && compile a.c 1-1-1-1 "$identity_" job,cpu,s 10000 10020
            compile a.c 1-1-1-1 "$identity_" $row 100 120
            verdict "$status_" "$name"
        done
    done
}

@test "where only passes are selected, new code that slows one is growth, and not no change" {
    edited job,cpu,s 10000 10020 && edited parse,time,s 100 300
    expect 0 stats-compare --select-stat parse old.csv new.csv
    has_line '### Growth: `parse` time +200.0%'
    verdict 1 no-change --gate parse --fail-on growth
}

@test "a gate or a selection may name a pass of the identical compiles that were not replayed" {
    pairing=r identity=1-1-1-1-1-whole both job,cpu,s '1 1 1' '1 1 1'
    for option in --gate --select-stat; do
        expect 0 stats-compare $option parse old.csv new.csv
        has_line '### No change: the one compile does not differ'
        refuses 'matches nothing' stats-compare $option parse <(sed s/,r,/,,/ old.csv) new.csv
    done
}

@test "a comment says when the flags changed" {
    compile a.c 1-1-1-1 1-2-1-1 job,cpu,s 1000 2000
    expect 1 stats-compare old.csv new.csv
    printed 'The flags are not the same.'
}

@test "files that were not edited get only the threshold, as a share of the whole build" {
    edited job,cpu,s 18000 18000 && includer job,cpu,s 2000 2190
    verdict 0 no-change
    again && edited job,cpu,s 18000 18000 && includer job,cpu,s 2000 2300
    verdict 1 regression
    json_is '[(round(r["new"] - r["old"], 2), r["verdict"]) for r in d["unedited"]]' "[(0.3, 'regressed')]"
    expect 1 stats-compare old.csv new.csv
    has_line '### Regression: CPU time +1.5% (300 ms), mostly in files that were not edited'
    verdict 0 no-change --threshold 2
}

@test "a build that is clearly faster is an improvement, and a slower pass or a little memory its price" {
    with_new_compiler job,cpu,s 10000 8000
    with_new_compiler Inline,time,s 1000 1500
    cp old.csv old.base && cp new.csv new.base
    with_new_compiler job,rss,B $((100 * MIB)) $((160 * MIB))
    verdict 0 improvement
    why '"Inline", "time"' changed price
    why 'None, "rss"' changed price
    expect 0 stats-compare old.csv new.csv
    has_line '**The price of the speed-up (1)**'
    cp old.base old.csv && cp new.base new.csv
    with_new_compiler job,rss,B $((100 * MIB)) $((170 * MIB))
    verdict 1 regression
}

@test "a cost that only moved between passes is no regression" {
    for case in 500:0:no-change 900:1:regression; do
        IFS=: read -r fallen status_ name <<<"$case"
        again && with_new_compiler job,cpu,s 100000 100000
        with_new_compiler Inline,time,s 1000 1500
        with_new_compiler Emit,time,s 1000 "$fallen"
        verdict "$status_" "$name"
    done
    # A parent's fall is its child's, and counts once.
    again && with_new_compiler job,cpu,s 100000 100000
    with_new_compiler Inline,time,s 1000 1500
    with_new_compiler Emit,time,s 2000 1750 && with_new_compiler Emit/asm,time,s 1000 750
    verdict 1 regression
}

@test "a peak of memory that another pass now reaches has only moved" {
    with_new_compiler job,rss,B $((90 * MIB)) $((90 * MIB))
    with_new_compiler link,rss,B $((50 * MIB)) $((90 * MIB))
    verdict 0 no-change
    why '"link", "rss"' changed moved
}

@test "long names move the blame under the pass, so that the table fits a pull request" {
    for file in a_source_with_a_long_name.c b.c; do
        both job,cpu,s '10.001 10 10' '12 12 12'
        both the/pass/with/a/long/name,time,s '1.001 1 1' '3 3 3'
    done
    expect 1 stats-compare old.csv new.csv
    printed '| `the/pass/with/a/long/name`<br>`a_source_with_a_long_name.c` 50%, `b.c` 50% | time |'
}

@test "a wall clock fails nothing that CPU time contradicts" {
    clock=wall producer=clang
    for case in '10.1 10 9.9:0' '15 15.1 15:1'; do
        again && both job,cpu,s '10.001 10 10' "${case%:*}"
        both job,wall,s '10.001 10 10' '20 20 20'
        both Frontend,time,s '5.001 5 5' '10 10 10'
        expect "${case#*:}" stats-compare --format json old.csv new.csv
    done
    again && both job,cpu,s 10 10.05 && both job,wall,s 10 25 && both Frontend,time,s 5 12
    verdict 0 no-change
    why '"Frontend", "time"' inconclusive wall-clock
}

@test "a rise in a pass's wall-clock time that is too small for CPU time to confirm is a suspect" {
    producer=clang
    for case in cpu:0.15:1:regressed wall:0.15:0:suspect wall:0.25:1:regressed \
        cpu:0.05:0:improved wall:0.05:0:inconclusive; do
        IFS=: read -r clock seconds status_ name <<<"$case"
        again && both job,cpu,s '10.001 10.1 9.9' '10.1 10.2 10'
        both Inline,time,s '0.100001 0.1 0.1' "$seconds $seconds $seconds"
        expect "$status_" stats-compare --format json old.csv new.csv
        json_is 'row("Inline", "time")["verdict"]' "$name"
    done
}

@test "a parent's self time does not regress by taking in children that fell under the granularity" {
    producer=clang
    both Frontend,time,s '5.001 5 5' '4.8 4.8 4.8' && both Frontend,self,s '1.001 1 1' '3 3 3'
    verdict 0 improvement
    why '"Frontend", "self"' inconclusive granularity
    again && both Frontend,time,s '5.001 5 5' '7 7 7' && both Frontend,self,s '1.001 1 1' '3 3 3'
    verdict 1 regression
    rows_are regressed "['Frontend', 'Frontend']"
}

@test "a counter that perf scaled up from a sliver of the run fails nothing" {
    for case in 2.00:0 50.00:1; do
        printf '# started on today\n\n1000000,,instructions,5000,100.00,,\n' >old.txt
        printf '# started on today\n\n2000000,,instructions,100,%s,,\n' "${case%:*}" >new.txt
        expect "${case#*:}" stats-compare old.txt new.txt
        expect "${case#*:}" stats-compare <(stats-collect old.txt) <(stats-collect new.txt | sed s/new.txt/old.txt/)
    done
}

@test "against a summary or a baseline a time is a single run, and nothing improves unless files match" {
    both job,cpu,s '10.001 10 10' '12 12 12' && both job,code,B '9000 9000 9000' '9000 9000 9000'
    stats-merge old.csv >summary.csv
    stats-merge --update-baseline baseline.csv old.csv
    for stored in summary.csv baseline.csv; do
        expect 0 stats-compare $stored new.csv
        has_line '### Inconclusive: CPU time +20.0% is unconfirmed'
        expect 1 stats-compare --thresholds-only $stored new.csv
        expect 1 stats-compare $stored <(sed s/,12,/,16,/ new.csv)
        expect 0 stats-compare $stored <(sed s/,9000,/,4500,/ old.csv)
        contains "${lines[0]}" '### Inconclusive: code size -50.0% may be less work'
    done
    stats-merge --by module,file,pass old.csv >files.csv
    expect 0 stats-compare files.csv <(sed s/,9000,/,4500,/ old.csv)
    contains "${lines[0]}" '### Improvement: code size -50.0%'
}

@test "selecting rows does not change their verdicts" {
    for speeds in '1 1.3 0.8:0.9 1.1 0.7' '1 1.01 0.99:0.5 0.5 0.5' '1 1.01 0.99:1 1 1'; do
        passes "${speeds%:*}" "${speeds#*:}" 2.5 1.2 0.6
        local all='[(r["pass"], r["verdict"], r["ci_pct"]) for r in d["rows"] if r["pass"] in ("0", "1")]'
        run stats-compare --format json old.csv new.csv
        expected=$(python3 -c "import json, sys; d = json.load(sys.stdin); print($all)" <<<"$output")
        run stats-compare --format json --select-stat '^[01]$' old.csv new.csv
        json_is "$all" "$expected"
        json_is 'len(d["rows"])' 2
    done
}

@test "a build equals its own summary under a selection that leaves a module empty" {
    printf '%s\n' run,module,file,pass,metric,unit,value 1,a,x,typing,time,s,2 1,b,y,linking,time,s,2 >build.csv
    stats-merge --select-stat typing build.csv >summary.csv
    expect 0 stats-compare --select-stat typing summary.csv build.csv
    has_line '### No change above the thresholds'
}

@test "a rule that matches nothing gets a warning" {
    both Insts,count,count 100 110
    printf 'pattern,threshold\nInsts,5\nInstz,50\n' >rules.csv
    expect 1 stats-compare --rules rules.csv old.csv new.csv
    said "rules.csv:3: the rule 'Instz' matches nothing"
    [[ $stderr != *"'Insts'"* ]]
}

@test "a cause under a tenth of the increase is folded away" {
    with_new_compiler job,cpu,s 10000 12000
    with_new_compiler Inline,time,s 1000 2900 && with_new_compiler Emit,time,s 500 600
    expect 1 stats-compare old.csv new.csv
    [[ ${output%%<details>*} == *Inline* && ${output%%<details>*} != *Emit* ]]
    printed 'Smaller causes (1)'
}
