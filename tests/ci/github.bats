#!/usr/bin/env bats
# action.yml and the workflows that use it, run by tests/support/github_runner.py.
# shellcheck source=tests/support/ci.bash
source "$BATS_TEST_DIRNAME/../support/ci.bash"

@test "the workflows pass actionlint, and so do the action's steps" {
    needs actionlint
    example_text docs/ci.md 'on: pull_request' >short.yml
    # It reads only workflows, so the steps become those of one that has the same inputs.
    {
        printf '%s\n' 'on:' '  workflow_call:' '    inputs:'
        sed -n '/^inputs:/,/^runs:/s/^  \([a-z]*\):$/      \1: { type: string }/p' "$top/action.yml"
        printf '%s\n' 'jobs:' '  action:' '    runs-on: ubuntu-latest' '    steps:'
        sed '1,/^  steps:/d' "$top/action.yml"
    } >action-steps.yml
    actionlint short.yml action-steps.yml "$top"/docs/examples/github-*.yml
}

@test "ci.md: the shortest workflow comments from a shallow checkout, and passes an accepted cost" {
    begin_github
    example_text docs/ci.md 'on: pull_request' >workflow.yml
    github_job 1 compile-time
    read_comment
    printed '+100.0%'
    printed '(https://github.com/acme/widget/actions/runs/100#artifacts)'
    diff <(echo "$output" | sed 1d) store/100/compile-time-default/comment.md
    [ -s store/100/compile-time-default/flame.html ]
    table 20000 "$(grep Build-Cost: <<<"$output")"
    table 20001 later
    check_out 1
    github_job 0 compile-time
    read_comment
    printed 'accepted code size up to'
    [ "$(grep -c cache/save store/used)" -eq 0 ]
}

@test "a fork's comment is posted by the second workflow, to the pull request with the run's head" {
    begin_github
    with 'build: make' "options: $quickly"
    TOKEN=fork-secret github_job 1 check
    [ ! -s forge/comments ]
    contains "$(<summary)" '+100.0%'

    example_text docs/examples/github-actions-forks.yml 'jobs:' >forks.yml
    export GITHUB_EVENT_NAME=workflow_run GITHUB_REF=refs/heads/main GITHUB_RUN_ID=101
    finished() {
        printf '{"workflow_run": {"id": %s, "event": "pull_request", "conclusion": "failure",
            "head_sha": "c1", "head_branch": "change", "head_repository": {"full_name": "%s"}}}' "$@" >event
    }
    echo '{"number": 7, "repository": "fork/widget", "branch": "change", "commit": "c1"}' >forge/pulls
    rm -rf clone
    mkdir clone
    finished 100 acme/widget
    github_job 3 comment forks.yml
    finished 100 fork/widget
    github_job 0 comment forks.yml
    read_comment
    printed '+100.0%'
    ln -sf "$PWD/event" store/100/compile-time-default/comment.md
    github_job 0 comment forks.yml
    read_comment
    printed 'was not measured'
    : >forge/comments
    finished 99 fork/widget
    github_job 0 comment forks.yml
    read_comment
    printed 'was not measured'
}
