# A repository with a pull request, and its checkout as a forge makes it.
# shellcheck source=tests/support/servers.bash
source "${BASH_SOURCE[0]%/*}/servers.bash"

# table BYTES MESSAGE: commits an a.c whose object has so many bytes, to ./origin.
table() {
    echo "char table[$1] = {1};" >origin/a.c
    git -C origin add .
    git -C origin commit -q --allow-empty -m "$2"
}

# Makes ./origin, whose branch `change` takes the table from 10,000 bytes to 20,000. An older commit
# of main accepted a cost of its own.
begin_pull_request() {
    needs git
    needs cc
    unset "${!GIT_@}"
    export GIT_CONFIG_GLOBAL=$BATS_TEST_TMPDIR/gitconfig GIT_CONFIG_NOSYSTEM=1
    printf '%s\n' '[user]' name=test email=test@example.invalid >"$GIT_CONFIG_GLOBAL"
    git init -q -b main origin
    table 1000 first
    table 10000 $'base\n\nBuild-Cost: size +1000%'
    git -C origin checkout -qb change
    table 20000 change
}

# check_out DEPTH: leaves in ./clone the merge of `change` into main, with no other ref.
check_out() {
    git -C origin checkout -q --detach main
    git -C origin merge -q --no-ff -m merge change
    git -C origin update-ref refs/pull/7/merge HEAD
    git -C origin checkout -q change
    check_out_ref refs/pull/7/merge "$1"
}

# check_out_ref REF DEPTH
check_out_ref() {
    rm -rf clone
    git init -q clone
    git -C clone remote add origin "file://$PWD/origin"
    git -C clone fetch -q --depth "$2" origin "$1"
    git -C clone checkout -q --detach FETCH_HEAD
}
