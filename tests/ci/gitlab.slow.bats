#!/usr/bin/env bats
# templates/compile-time.yml, included as docs/ci.md says and run by tests/support/gitlab_runner.py.
# shellcheck disable=SC2016 # Other shells expand these.
# shellcheck disable=SC2030,SC2031 # Each test has its own variables.
# shellcheck source=tests/support/ci.bash
source "$BATS_TEST_DIRNAME/../support/ci.bash"

# begin [INPUT]...: a copy of the source to fetch, and the variables of a pipeline for `change`.
begin() {
    begin_ci
    git init -q source
    mkdir source/src
    cp -R "$top"/{configure.ac,Makefile.am,scripts} source
    touch source/src/absent
    git -C source add .
    git -C source commit -qm tools
    example_text docs/ci.md 'include:' |
        sed "s|https://HOST/OWNER/compiler-stats.git|file://$PWD/source|
             s/COMMIT/'$(git -C source rev-parse HEAD)'/" >ci.yml
    printf '      %s\n' "$@" >>ci.yml
    export CI_PROJECT_DIR=$PWD/clone CI_API_V4_URL=$started_url/api/v4 CI_PROJECT_ID=42 \
        CI_DEFAULT_BRANCH=main CI_COMMIT_BRANCH=change CI_COMMIT_REF_PROTECTED=false \
        CI_PIPELINE_SOURCE=push CI_PIPELINE_ID=100 CI_JOB_URL=https://git.example/jobs/1 \
        CI_OPEN_MERGE_REQUESTS='acme/sub/widget!7'
}

# check_out_branch BRANCH: as a runner does, with the tools in its caches.
check_out_branch() {
    rm -rf clone
    git clone -q --no-checkout origin clone
    git -C clone remote set-head origin --delete
    git -C clone checkout -q --detach "origin/$1"
    for job in compile-time{,-comment,-history}; do
        cache_tools source "clone/.compiler-stats/$job"
    done
}

gitlab() {
    env PATH="$job_path" TMPDIR="$BATS_TEST_TMPDIR" "$(command -v "$python")" \
        "$top/tests/support/gitlab_runner.py" ci.yml "$1"
}

comment() {
    GITLAB_TOKEN=user-secret expect 0 gitlab compile-time-comment
    read_comment
}

@test "the jobs join either kind of pipeline, in the stage that never makes one" {
    begin 'record: true'
    both='compile-time:.post compile-time-comment:.post'
    [ "$(gitlab jobs)" = "$both" ]
    [ "$(CI_COMMIT_REF_PROTECTED=true gitlab jobs)" = "$both" ]
    [ "$(CI_COMMIT_BRANCH=main gitlab jobs)" = compile-time-history:.post ]
    unset CI_OPEN_MERGE_REQUESTS
    [ "$(gitlab jobs)" = compile-time:.post ]
    [ "$(CI_COMMIT_REF_PROTECTED=true gitlab jobs)" = '' ]
    sed -i.bak '/record:/d' ci.yml
    [ "$(CI_COMMIT_BRANCH=main gitlab jobs)" = '' ]
    unset CI_COMMIT_BRANCH
    [ "$(CI_COMMIT_TAG=v1 gitlab jobs)" = '' ]
    export CI_PIPELINE_SOURCE=merge_request_event CI_MERGE_REQUEST_IID=7
    [ "$(CI_MERGE_REQUEST_PROJECT_ID=42 gitlab jobs)" = "$both" ]
    [ "$(CI_MERGE_REQUEST_PROJECT_ID=41 gitlab jobs)" = compile-time:.post ]
}

@test "ci.md: a branch's pipeline comments, and after a timeout never posts an older pipeline's text" {
    begin
    git -C origin branch -m main trunk
    export CI_DEFAULT_BRANCH=trunk
    check_out_branch change
    expect 1 gitlab compile-time
    output_is compile-time-100/{comment.md,flame.html}
    comment
    printed '+100.0%'
    printed '(https://git.example/jobs/1/artifacts/file/compile-time-100/flame.html)'
    CI_PIPELINE_ID=101 comment
    printed 'was not measured'
}

@test "a merge request's pipeline passes an accepted cost, and its inputs are not expanded" {
    begin "prepare: CI_PROJECT_ID=own; echo \$CI_PROJECT_ID >'$PWD/seen'" 'options: --no-replay --repeat 1 --gate code'
    unset CI_COMMIT_BRANCH CI_OPEN_MERGE_REQUESTS
    CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git -C origin rev-parse main)
    export CI_MERGE_REQUEST_DIFF_BASE_SHA CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_PROJECT_ID=42
    table 20000 "$(example_text docs/ci.md 'Build-Cost:' | sed 's/cpu +8/size +100/')"
    check_out_branch change
    expect 0 gitlab compile-time
    [ "$(<seen)" = own ]
    comment
    printed 'accepted code size up to +100%'
}

@test "a new branch passes, and the first push to the main branch is recorded" {
    begin 'record: true' 'options: --rounds 2'
    git -C origin branch -f main change
    check_out_branch change
    expect 0 gitlab compile-time
    said 'adds no commit to main'
    CI_COMMIT_BRANCH=main CI_COMMIT_BEFORE_SHA=$(printf %040d 0) expect 0 gitlab compile-time-history
    contains "$(recorded)" "$(git -C origin rev-parse main)"
}
