# What the tests of the action and of the GitLab template share.
# shellcheck source=tests/support/pull_request.bash
source "${BASH_SOURCE[0]%/*}/pull_request.bash"

# The pull request, a forge, and a PATH without the tools, which a job must put there itself.
begin_ci() {
    needs make
    needs_library libcurl
    for python in python3 /usr/bin/python3 ''; do
        [ -n "$python" ] || skip "PyYAML is not installed"
        ! "$python" -c 'import yaml' 2>/dev/null || break
    done
    begin_pull_request
    git -C origin checkout -q main
    echo 'all: a.o' >origin/Makefile
    table 10000 'Add a Makefile'
    git -C origin rebase -q main change
    start_forge forge
    tools=$(dirname "$(command -v stats-pr)")
    job_path=${PATH#*:}
}

# cache_tools SOURCE DIRECTORY: puts there what an earlier job would have built from that source.
cache_tools() {
    mkdir -p "$2"
    ln -s "$tools" "$2/bin"
    "$1/scripts/ci/key" >"$2/key"
}

# Leaves the forge's one comment in $output.
read_comment() {
    [ "$(wc -l <forge/comments)" -eq 1 ]
    output=$(python3 -S -X utf8 -c 'import json; print(json.load(open("forge/comments"))["body"])')
}

# The commits that the history in ./origin has notes on.
recorded() { git -C origin notes --ref compiler-stats list | cut -d' ' -f2; }

# GitHub's variables for pull request 7, and a cache that has the tools.
begin_github() {
    begin_ci
    export STORE=$PWD/store TOKEN=workflow-secret RUNNER_TEMP="$PWD/temp" \
        GITHUB_WORKSPACE=$PWD/clone GITHUB_EVENT_PATH=$PWD/event GITHUB_STEP_SUMMARY=$PWD/summary \
        GITHUB_API_URL=$started_url GITHUB_SERVER_URL=https://github.com GITHUB_RUN_ID=100 \
        GITHUB_REPOSITORY=acme/widget GITHUB_EVENT_NAME=pull_request GITHUB_REF=refs/pull/7/merge \
        GITHUB_BASE_REF=main
    echo '{"pull_request": {"number": 7}, "repository": {"default_branch": "main"}}' >event
    mkdir store
    cache_tools "$top" "store/$("$top/scripts/ci/key")"
    check_out 1
}

# github_job STATUS JOB [WORKFLOW]: runs it on a fresh runner.
github_job() {
    rm -rf temp
    mkdir temp
    expect "$1" env PATH="$job_path" "$(command -v "$python")" "$top/tests/support/github_runner.py" \
        "${3:-workflow.yml}" "$2"
}

# with LINE...: a workflow whose job `check` gives the action those inputs.
with() {
    printf '%s\n' 'jobs:' '  check:' '    steps:' '      - uses: OWNER/compiler-stats@COMMIT' \
        '        with:' "${@/#/          }" >workflow.yml
}

# shellcheck disable=SC2034 # The tests use it.
quickly='--no-replay --repeat 1 --collect-option=--jobs-only'
