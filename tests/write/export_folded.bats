#!/usr/bin/env bats
# stats-export --format folded.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

folded() { stats-export --format folded "$@"; }

@test "each stack has its self cost in one repetition, in microseconds" {
    trace in/run-1/a.json "$(event B 20 10)" "$(event A 10 30)" "$(event ExecuteCompiler 0 100)"
    trace in/run-2/a.json "$(event B 10 50)" "$(event A 10 50)" "$(event ExecuteCompiler 0 200)"
    expect 0 folded in
    output_is "# compiler-stats folded: metric=time stacks=3 jobs=1 samples=0 unit=us" \
        "ExecuteCompiler 110" "ExecuteCompiler;A 10" "ExecuteCompiler;A;B 30"
    [ -z "$stderr" ]
    folded --runs in/run-1 in/run-2 | diff - <(echo "$output")
}

@test "names that hold separators stay whole, and come back as they were" {
    trace a.json "$(event 'a;b' 1 1)" "$(event 'two\nlines' 3 2)" "$(event 'pass 2' 6 3)" \
        "$(event 'f<a, b>/c' 10 4)" "$(event '\\x41' 20 5)" "$(event '# é' 30 6)"
    sed -i "s/]}/,$(total ExecuteCompiler 0 0)]}/" a.json
    expect 0 folded a.json -o a.folded
    diff <(sed 1d a.folded) <(printf '%s\n' '\x23 é 6' '\x5cx41 5' 'a\x3bb 1' 'f<a, b>/c 4' \
        'pass\x202 3' 'two\x0alines 2')
    folded a.folded | cmp - a.folded
    expect 0 stats-merge a.folded --by pass --format json
    json_is 'row("a;b", "self")["value"], row("two\nlines", "self")["value"]' "(1e-06, 2e-06)"
}

@test "recorded builds come back as the same tree, from directories and from records" {
    while read -r input metric; do
        folded "$data/$input" --metric "$metric" -j 4 -o first.folded
        [ "$(wc -l <first.folded)" -gt 2 ]
        folded first.folded | cmp - first.folded
        stats-collect "$data/$input" | folded --metric "$metric" -j 1 | cmp - first.folded
    done <<END
clang time
swift/old wall
oxcaml-reconstructed/current time
oxcaml-reconstructed/current alloc
END
}

@test "a recorded trace's stacks add up to its compile" {
    file=$data/clang/19/index.json
    whole=$(grep -o '"dur":[0-9]*,"name":"ExecuteCompiler"' "$file" | tr -dc 0-9)
    [ "$(folded "$file" | awk 'NR > 1 { sum += $NF } END { print sum }')" -eq "$whole" ]
}

@test "a reference that is left in the build's directory is not counted" {
    cp -R "$data/clang/19" in
    folded in -o in/reference.folded
    folded in | cmp - in/reference.folded
}

@test "what is left out is said, and nothing to write is an error" {
    timed_job in/run-1 M a 1
    timed_job in/run-1 M b 1
    timed_job in/run-2 M a 2
    expect 0 folded in
    has_line "M;a 1500000"
    said "b: missing from 1 of 2 repetitions"
    said "stand as their module and file"
    timed_job mixed M a 1
    trace mixed/c.json "$(event ExecuteCompiler 0 5)"
    expect 0 folded mixed --metric time
    said "left out 1 of 2 jobs, which give no time"
    refuses wall folded in --metric typo
    timed_job tiny M a 0.0000001
    refuses "rounds to zero" folded tiny
    refuses "--metric is for --format folded" stats-export --format trace --metric wall in
}
