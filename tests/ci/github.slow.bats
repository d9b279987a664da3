#!/usr/bin/env bats
# More of action.yml: its first run, its inputs, and the history.
# shellcheck disable=SC2016 # Other shells expand these, or must not.
# shellcheck source=tests/support/ci.bash
source "$BATS_TEST_DIRNAME/../support/ci.bash"

@test "the tools are built once, without the project's flags, and cached although the job fails" {
    begin_github
    example_text docs/examples/github-actions.yml 'jobs:' >workflow.yml
    rm -r store/compiler-stats-*
    LDFLAGS=-lnot-for-the-tools github_job 1 compare
    said 'Building in'
    : >forge/comments
    check_out 1
    github_job 1 compare
    # shellcheck disable=SC2154 # bats' run sets it.
    [[ $stderr != *'Building in'* ]]
    read_comment
    printed '+100.0%'
    printed 'paired rounds'
}

@test "inputs are data, and the build is given no token" {
    begin_github
    mkdir origin/'sub dir'
    touch origin/'sub dir'/marker
    git -C origin checkout -q main
    table 10000 'Add a directory'
    git -C origin rebase -q main change
    check_out 1
    with 'directory: sub dir' 'fail: false' "key: '\"; touch $PWD/ran; \"'" \
        "options: $quickly --config '\$(touch $PWD/ran) \"x\"=-O0'" \
        'prepare: |' '  test -e marker' '  echo "it'\''s $((1 + 1))" >prepared' \
        'build: |' "  cat prepared >'$PWD/seen'" "  env >>'$PWD/seen'" '  cc -c ../a.c'
    github_job 0 check
    [ ! -e ran ]
    [ "$(head -n 1 seen)" = "it's 2" ]
    [ "$(grep -c secret seen)" -eq 0 ]
    read_comment
    printed '<!-- compiler-stats: %22%3B%20touch'
    printed "\$(touch $PWD/ran) \"x\""
    printed '+100.0%'
}

@test "trouble fails the job whatever was asked, and takes the earlier verdict away" {
    begin_github
    with 'fail: false' "options: $quickly" 'build: |' '  false' '  make'
    github_job 1 check
    read_comment
    printed 'The comparison failed'
    with "options: --gate 'open" 'build: make'
    github_job 1 check
    said 'unmatched single quote'
    read_comment
    printed 'was not measured'
    with 'fail: "no"' 'build: make'
    github_job 1 check
    printed 'take true or false'
}

@test "tutorial: on Enterprise Server too the comment is posted, and no artifact is made or linked" {
    begin_github
    example_text docs/tutorial.md 'on: pull_request' >workflow.yml
    echo '          fail: false' >>workflow.yml
    GITHUB_SERVER_URL=https://git.example GITHUB_API_URL=$GITHUB_API_URL/api/v3 github_job 0 compile-time
    read_comment
    printed '+100.0%'
    lacks 'flame graph'
}

@test "a push to the main branch is recorded, and fails nothing" {
    begin_github
    example_text docs/examples/github-actions.yml 'jobs:' >workflow.yml
    export GITHUB_EVENT_NAME=push GITHUB_REF=refs/heads/change GITHUB_BASE_REF=
    printf '{"before": "%s", "repository": {"default_branch": "main"}}' "$(git -C origin rev-parse main)" >event
    table 30000 'Build-Cost: a typo, merged with the commit before'
    git -C origin branch -f main change
    check_out_ref main 1
    github_job 3 compare
    github_job 0 record
    [ -z "$(recorded)" ]
    GITHUB_REF=refs/heads/main github_job 0 record
    contains "$(recorded)" "$(git -C origin rev-parse main)"
    contains "$(<summary)" '+200.0%'
    [ ! -s forge/requests ]
    # It is the history of the same command as typed by hand.
    git -C origin checkout -q main
    expect 0 env -C origin stats-history --show
    printed 'make'
    lacks 'sh -ec'
}
