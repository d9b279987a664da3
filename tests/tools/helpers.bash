# What every tool test loads. Each test starts in an empty directory, with the tools on its PATH.
# shellcheck disable=SC2154 # bats' run sets status, output and stderr.
bats_require_minimum_version 1.5.0

top=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
# shellcheck disable=SC2034 # The tests use it.
data=$top/testdata

setup() {
    PATH=${BUILD_DIR:-$top/build}:$PATH
    # A sanitizer's report must not pass for the status of a regression.
    export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    set -o pipefail
}

needs() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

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
