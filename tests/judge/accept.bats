#!/usr/bin/env bats
# stats-compare --accept-from: Build-Cost trailers, their ceilings, and the line that is offered.
# shellcheck disable=SC2016 # Backticks are markdown's.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# side FILE SECONDS MEBIBYTES CODE [SPILLS]: three runs of a compile that has one pass.
side() {
    local rows=() run
    for run in 1 2 3; do
        rows+=("$run,M,a.c,"{job,parse/all}",cpu,s,$2.0$run" "$run,M,a.c,job,rss,MiB,$3"
            "$run,M,a.c,job,code,B,$4" "$run,M,a.c,regalloc,spills,count,${5:-0}")
    done
    records "$1" "${rows[@]}"
}

# From 100.02 to 107.02 s, which is 7.0%.
slower() {
    side old.csv 100 500 100000
    side new.csv 107 500 100000
}

# log AUTHOR COMMIT LINE...: as git log prints it.
log() {
    printf 'commit %s (HEAD)\nAuthor: %s <a@example.invalid>\nDate:   today\n\n' "$2" "$1"
    printf '    %s\n' 'A subject' '' "${@:3}" ''
}

accepting() { log test 0123456789abcdef "$1" | stats-compare --accept-from - "${@:2}" old.csv new.csv; }
offer() { sed -n 's/^    \(Build-Cost:\)/\1/p' <<<"$output"; }

@test "a cost under its ceiling passes and is still shown, and one over it fails" {
    slower
    expect 1 stats-compare old.csv new.csv
    lacks Build-Cost
    expect 0 accepting 'Build-Cost: cpu +8%'
    contains "${lines[0]}" accepted
    contains "${lines[0]}" '+7.0%'
    has_line '`test` accepted CPU time up to +8% in commit `0123456`.'
    printed '| accepted |'
    lacks :no_entry:
    lacks Build-Cost
    expect 0 accepting 'Build-Cost: cpu +8%' --format json
    json_is 'd["verdict"], d["comparisons"][0]["accepted"]' "('regression', True)"
    expect 1 accepting 'Build-Cost: cpu +6.9%'
    printed 'up to +6.9% in commit `0123456`, but the rise is +7.0%.'
    [[ ${lines[0]} != *accepted* ]]
    expect 1 accepting 'Build-Cost: memory +80%, size +80%, counters +80%'
}

@test "each kind of cost needs its own ceiling, and the highest of several counts" {
    side old.csv 100 500 100000 10
    side new.csv 107 600 108000 15
    costs=('cpu +7%' 'memory +20%' 'size +8%' 'counters +50%')
    for left_out in 0 1 2 3; do
        expect 1 accepting "Build-Cost: ${costs[*]:0:left_out} ${costs[*]:left_out+1}"
        [[ $(offer) =~ ^Build-Cost:\ [a-z]+\ \+[0-9]+% && $(offer) == *" ${costs[left_out]% *} "* ]]
    done
    {
        log third 3333333 'Build-Cost: cpu +1%' 'Build-Cost: size +8%'
        log '@team `x` #1' 2222222 'Build-Cost: cpu +7%, memory +20%' 'Author: forged'
        log first 1111111 'Build-Cost: counters +50%' 'Build-Cost: cpu +5%'
    } >commits
    expect 0 stats-compare --accept-from commits old.csv new.csv
    printed '`` @team `x` #1 `` accepted CPU time up to +7% in commit `2222222`.'
    printed '`third` accepted code size up to +8% in commit `3333333`.'
    sed -i.bak 's/size +8%/size +7.999%/' commits
    expect 1 stats-compare --accept-from commits old.csv new.csv
}

@test "the line that is offered passes, also when the rise measures a fifth larger" {
    side old.csv 100 500 100000 0
    side new.csv 110 600 108000 3
    for level in regression inconclusive growth; do
        expect 1 accepting 'No trailer' --fail-on $level
        expect 0 accepting "$(offer)" --fail-on $level
    done
    expect 1 accepting 'Build-Cost: cpu +1%'
    line=$(offer)
    side new.csv 112 620 108300 3
    expect 0 accepting "$line"
    side new.csv 120 600 108000 3
    expect 1 accepting "$line"
}

@test "one line serves several configurations" {
    slower
    side worse.csv 130 500 100000
    expect 1 accepting 'Build-Cost: cpu +8%' old.csv worse.csv
    [[ ${lines[0]} != *accepted* ]]
    expect 0 accepting "$(offer)" old.csv worse.csv
    contains "${lines[0]}" accepted
}

@test "missing work is never accepted, and no line is offered for it" {
    slower
    printf '%s,M,b.c,job,cpu,s,1\n' 1 2 3 >>old.csv
    expect 1 accepting 'Build-Cost: cpu +900%'
    printed 'No cost is accepted while work fails or is missing.'
    expect 1 accepting 'No trailer'
    lacks Build-Cost
}

@test "a trailer works as people type it" {
    slower
    for line in 'build-cost:cpu+7.5%' 'BUILD-COST : CPU  7.5 %' $'Build-Cost:\tcpu +7,5%\r' \
        '* Build-Cost: cpu +7.5%' '  - Build-Cost: time +7.5%.' '`Build-Cost: cpu +7.5%`' \
        '**Build-Cost:** CPU time: +7.5%' 'Build cost: cpu +7.5%' 'Build_Costs cpu=7.5 percent' \
        $'Build\xe2\x80\x91Cost:\xc2\xa0cpu\xc2\xa0+7.5\xe2\x80\xaf%' \
        'Build-Cost: size +1%; mem 2% and compile-time up to 7.5%' \
        'Build-Cost: cpu +7.5% (the 20% larger parser)' 'Build-Cost: cpu +7.5% for the new parser'; do
        expect 0 accepting "$line"
        printed 'accepted CPU time up to +7.5% in'
        [ -z "$stderr" ]
    done
    printf '\xef\xbb\xbfSubject\rBuild-Cost: cpu +8%%\r\n\r\nMore text' >plain
    expect 0 stats-compare --accept-from plain old.csv new.csv
    has_line 'A Build-Cost line accepted CPU time up to +8%.'
}

@test "a malformed trailer is an error that names its commit and the cause" {
    slower
    while IFS='|' read -r costs cause; do
        refuses "commit 0123456: malformed trailer 'Build-Cost:$costs': $cause" accepting "Build-Cost:$costs"
    done <<'END'
|a cost must start with cpu, memory, size or counters;
 +8%|a cost must start with
 cpu +8%, memroy +3%|a cost must start with cpu, memory, size or counters, not 'memroy'
 cpu|cpu needs a figure in per cent
 cpu +8|cpu needs a figure in per cent
 cpu +8s|cpu needs a figure in per cent
 cpu +8% size 3|size needs a figure in per cent
 cpu -8%|a ceiling cannot be negative
 cpu +1,000%|the comma in 1,000 may mark decimals or thousands
 cpu +1.2.3%|1.2.3 is not a number
END
    printf '\nBuild-Cost: lots\n' >plain
    refuses "plain:2: malformed trailer" stats-compare --accept-from plain old.csv new.csv
    refuses "only one input can be standard input" stats-compare --accept-from - - new.csv
}

@test "prose is no trailer, and gets a warning if it looks like one" {
    slower
    for line in 'Add a parser. Build-Cost: cpu +8%' '> Build-Cost: cpu +8%' 'Build cost: about 8%'; do
        expect 1 accepting "$line"
        said "commit 0123456: '$line' accepts nothing; a trailer is a line of its own"
    done
    expect 1 accepting 'Build costs: we should measure them'
    [ -z "$stderr" ]
}

@test "a line is offered for real compilers' regressions, however they are grouped, and passes" {
    for by in pass module file,pass; do
        for pair in swift/old:swift/new gcc/15:gcc/12; do
            options=(--by "$by" --thresholds-only --min-time 1ms "$data/${pair%:*}" "$data/${pair#*:}")
            expect 1 stats-compare --accept-from /dev/null "${options[@]}"
            expect 0 stats-compare --accept-from - "${options[@]}" <<<"$(offer)"
        done
    done
}
