#!/usr/bin/env bats
# stats-pr and the Build-Cost trailers of a pull request's commits.
# shellcheck disable=SC2016 # Backticks are markdown's.
# shellcheck source=tests/support/pull_request.bash
source "$BATS_TEST_DIRNAME/../support/pull_request.bash"

# check STATUS [BUILD]: compares the merge in ./clone with main, leaving the comment in $output.
check() {
    expect "$1" env -C clone stats-pr -o ../out --replace --base HEAD^ --no-replay --repeat 1 \
        --gate code --collect-option=--jobs-only -- sh -c "${2:-cc -c a.c}"
    output=$(<out/comment.md)
}

@test "the line that a failing comment offers lets the pull request pass, from any of its commits" {
    begin_pull_request
    check_out 99
    check 1
    lacks accepted
    git -C origin config user.name '@someone'
    table 20000 "$(printf 'Accept it\r\n\r\n%s\r\n\r\nIt is worth it.' "$(grep Build-Cost: <<<"$output")")"
    accepting=$(git -C origin rev-parse --short=7 HEAD)
    git -C origin config --unset user.name
    table 20001 later
    check_out 99
    check 0
    printed '+100.0%'
    printed '`@someone` accepted code size up to +1'
    printed "in commit \`$accepting\`"
    table 30000 'more than was accepted'
    check_out 99
    check 1
    printed 'but the rise is +200.0%'
}

@test "a malformed trailer is refused before any build, unless it is the main branch's" {
    begin_pull_request
    git -C origin checkout -q main
    table 10000 'Build-Cost: a typo that was merged'
    git -C origin checkout -q change
    git -C origin merge -q -m 'Merge main' main
    check_out 99
    check 1
    table 20000 $'Accept it\n\nBuild-Cost: size +200'
    check_out 99
    check 2 "touch '$PWD/built'"
    printed "commit $(git -C origin rev-parse --short=7 HEAD): malformed trailer"
    printed 'size needs a figure in per cent'
    [ ! -e built ]
}

@test "a file that no longer compiles is never accepted" {
    begin_pull_request
    table '=' $'Break it\n\nBuild-Cost: cpu +900%, size +900%, memory +900%, counters +900%'
    check_out 99
    check 1
    printed 'No cost is accepted while work fails or is missing.'
}

@test "in a shallow clone, the newest commit counts and the main branch's do not" {
    begin_pull_request
    git -C origin checkout -q main
    for i in 1 2 3; do table 10000 "main moves on $i"; done
    git -C origin checkout -q change
    # This reaches main's old trailer through the change, and not through the base.
    check_out 3
    contains "$(git -C clone log HEAD^..)" +1000%
    check 1
    said 'this clone is shallow, so only the newest commit can accept a cost'
    table 20000 "$(grep Build-Cost: <<<"$output")"
    check_out 2
    check 0
}
