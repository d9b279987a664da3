# What every tool test loads. Each test starts in an empty directory, with the tools on its PATH.
# shellcheck disable=SC2154 # bats' run sets status, output and stderr.
bats_require_minimum_version 1.5.0

top=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
# shellcheck disable=SC2034 # The tests use it.
data=${TEST_DATA:-$top/testdata}

setup() {
    PATH=${BUILD_DIR:-$top/build}:$PATH
    # A sanitizer's report must not pass for the status of a regression.
    export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
    # Neither the make nor the CI job that runs the tests may reach the builds and posts in them.
    unset MAKEFLAGS MFLAGS MAKELEVEL GL_HOST "${!GH_@}" "${!GITHUB_@}" "${!GITLAB_@}" "${!CI_@}"
    export XDG_STATE_HOME=$BATS_TEST_TMPDIR/state
    mkdir "$BATS_TEST_TMPDIR/work" "$XDG_STATE_HOME"
    cd "$BATS_TEST_TMPDIR/work" || return
    set -o pipefail
}

needs() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# needs_library NAME: one that configure can do without.
needs_library() {
    [[ $(stats-merge --version) != *"without $1"* ]] || skip "built without $1"
}

# Every tool's name.
tools() { basename -s .1 "$top"/man/*.1; }

# options_of TOOL: the long ones in its --help.
options_of() { "$1" --help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p'; }

# expect STATUS COMMAND...: runs it, leaving $output and $stderr.
expect() {
    local wanted=$1
    shift
    run --separate-stderr "$@"
    [ "$status" -eq "$wanted" ] || {
        printf 'expected status %s, got %s from: %s\n%s\n' "$wanted" "$status" "$*" "$stderr"
        return 1
    }
}

# refuses MESSAGE COMMAND...: it must exit with 2, say so, and write no data.
refuses() {
    local message=$1
    shift
    expect 2 "$@"
    said "$message"
    # Records are begun before anything is read, so that a failure shows downstream.
    [[ -z $output || (${#lines[@]} -eq 2 && ${lines[1]} == ,,,,begin,*) ]]
}

contains() {
    [[ $1 == *"$2"* ]] || {
        printf 'expected to find: %s\nin: %s\n' "$2" "$1"
        return 1
    }
}

said() { contains "$stderr" "$1"; }
printed() { contains "$output" "$1"; }
has_line() { contains $'\n'"$output"$'\n' $'\n'"$1"$'\n'; }

# build_said TEXT: all of $stderr, before the line on what was measured that ends a collection.
build_said() {
    [[ ${stderr##*$'\n'} == "stats-collect: measured "*" of CPU time"* ]]
    diff <(printf '%s' "${1:+$1$'\n'}") <(sed '$d' <<<"$stderr")
}

lacks() {
    [[ $output != *"$1"* ]] || {
        printf 'expected not to find: %s\n' "$1"
        return 1
    }
}

# output_is LINE...
output_is() {
    diff <(printf '%s\n' "$@") <(printf '%s\n' "$output")
}

# example_text PAGE 'WORDS': the one code block of a page of the docs that holds those words.
example_text() { python3 -S "$top/tests/support/examples.py" text "$1" "$2"; }

# example PAGE 'WORDS' [STATUS...]: runs that block, leaving $output and $stderr. Each of its
# commands must give 0, but for those that give these statuses, in this order.
example() {
    local text statuses=$BATS_TEST_TMPDIR/statuses
    text=$(example_text "$1" "$2")
    : >"$statuses"
    # shellcheck disable=SC2016 # That shell expands them.
    run --separate-stderr bash -o pipefail -c 'trap "echo \$? >>\"\$0\"" ERR
'"$text" "$statuses" </dev/null
    [ "$(xargs <"$statuses")" = "${*:3}" ] || {
        printf 'expected the failures (%s), got (%s) from:\n%s\n%s\n' "${*:3}" \
            "$(xargs <"$statuses")" "$text" "$stderr"
        return 1
    }
}

# swift_job DIRECTORY MODULE FILE MEMBERS: a stats file that started after all those before it.
swift_job() {
    started=$((${started:-1000} + 1))
    mkdir -p "$1"
    printf '{\n\t%s\n}\n' "$4" >"$1/stats-$started-swift-frontend-$2-$3-linux-o-O-$started.json"
}

# timed_job DIRECTORY MODULE FILE SECONDS
timed_job() {
    swift_job "$1" "$2" "$3" "\"time.swift-frontend.$2-$3-linux-o-O.wall\": $4"
}

# records FILE ROW...: a plain table of the seven required columns.
records() {
    local file=$1
    shift
    printf '%s\n' run,module,file,pass,metric,unit,value "$@" >"$file"
}

# event NAME START DURATION [DETAIL]
event() {
    printf '{"pid":1,"tid":1,"ph":"X","ts":%s,"dur":%s,"name":"%s"%s}' "$2" "$3" "$1" \
        "${4:+,\"args\":{\"detail\":\"$4\"\}}"
}

# total NAME DURATION COUNT
total() {
    printf '{"pid":1,"tid":2,"ph":"X","ts":0,"dur":%s,"name":"Total %s","args":{"count":%s}}' \
        "$2" "$1" "$3"
}

# trace FILE EVENT...
trace() {
    local file=$1 IFS=,
    shift
    mkdir -p "$(dirname "$file")"
    printf '{"traceEvents":[%s]}' "$*" >"$file"
}

# json_is EXPRESSION EXPECTED: the expression is Python, over the document `d` in $output and
# `row(pass, metric)`.
json_is() {
    local found
    found=$(python3 -c '
import json, sys
d = json.load(sys.stdin)
def row(name, metric):
    (found,) = [r for r in d["rows"] if (r.get("pass"), r["metric"]) == (name, metric)]
    return found
print(eval(sys.argv[1]))' "$1" <<<"$output")
    diff <(echo "$2") <(echo "$found")
}

# causes_named LIST: the passes that the last JSON output gives as causes.
causes_named() { json_is '[c["pass"] for c in d["causes"]]' "$1"; }
