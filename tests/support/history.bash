# What the tests of the history share.
# shellcheck disable=SC2016,SC2154 # The builds' own shells expand these; bats' run sets output.
# shellcheck source=tests/support/builds.bash
source "${BASH_SOURCE[0]%/*}/builds.bash"

# An empty repository, entered. Git has no identity, as in CI.
begin() {
    needs git
    unset "${!GIT_@}"
    export HOME=$PWD GIT_CONFIG_NOSYSTEM=1 TMPDIR="$PWD/tmp dir" LOG=$PWD/log
    mkdir "$TMPDIR"
    git init -q -b main 'my project'
    cd 'my project' || return
}

as_someone() { git -c user.name=test -c user.email=test@example.invalid "$@"; }

# commits SIZE...: one for each, numbered from 0 in its subject and in refs/cN. Its build logs that
# number, and makes an object of SIZE bytes.
commits() {
    needs cc
    needs_library libelf
    echo 'cat number >>"$LOG"; exec cc -c a.c' >build
    for size; do
        number=$((${number:--1} + 1))
        echo "$number" >number
        echo "char table[$size] = {1};" >a.c
        git add -A && as_someone commit -qm "Commit $number"
        git update-ref "refs/c$number" HEAD
    done
}

# Sizes are exact, so one round will do.
search() { stats-history --gate 'job\.code' --rounds 1 "$@"; }
record() { stats-pr -o "$PWD.out" --replace --record --rounds 1 --replay-option=--jobs-only "$@"; }

# built NUMBER...: these commits were built since the last call, in this order.
built() { touch "$LOG" && diff <(echo "$*") <(xargs <"$LOG") && rm "$LOG"; }
short() { git rev-parse --short "$1"; }
notes() { git grep -h '' refs/notes/compiler-stats --; }
left_nothing() { [ -z "$(ls -A "$TMPDIR")" ]; }

# The history of testdata/stored, whose commits 0 to 8 are main~8 to main.
stored_history() {
    begin
    git fast-import --quiet <"$data/stored/1/history.fast-import"
}
