# What the tests of stats-explain --try share.
# shellcheck source=tests/support/builds.bash
source "${BASH_SOURCE[0]%/*}/builds.bash"

# heavy FILE [LINE]...: a header that is most of the work of a small compile, or has
# $weight lines.
heavy() {
    local name
    name=$(basename "$1" .h)
    mkdir -p "$(dirname "$1")"
    printf '%s\n' '#pragma once' "${@:2}" >"$1"
    seq "${weight:-5000}" | sed "s/.*/int ${name}_&(int, const char *, double);/" >>"$1"
}

# file NAME LINE...
file() { printf '%s\n' "${@:2}" >"$1"; }

# collect COMMAND...: compiles each .c file here with that command, as ../stats.
collect() {
    # shellcheck disable=SC2016 # That shell expands them.
    stats-collect -o ../stats --replace -- \
        sh -ec 'for source in *.c; do "$@" -c "$source"; done' sh "$@" 2>/dev/null
}

enter_tree() {
    needs "$1"
    mkdir -p tree "$BATS_TEST_TMPDIR/temporary"
    cd tree || return
    export TMPDIR=$BATS_TEST_TMPDIR/temporary
}

# tries N: leaves the JSON in $output, and the patch in ../patch.
tries() { expect 0 stats-explain --try "$1" --patch ../patch --format json ../stats; }

accepted() { json_is 'sorted(l["file"] + ":%d" % l["line"] for l in d["tried"]["deletions"])' "$1"; }
declined() { json_is 'sorted(l["include"][1:-1] + " " + l["reason"] for l in d["tried"]["declined"])' "$1"; }
