# What the tests of real builds share.
# shellcheck source=tests/support/helpers.bash
source "${BASH_SOURCE[0]%/*}/helpers.bash"

# enter_project NAME: a copy of one of testdata/projects, as ./tree.
enter_project() {
    cp -R "$data/projects/$1" tree
    cd tree || return
}

# jobs_of DIRECTORY EXPRESSION: that Python, over each manifest `m` of run-1, sorted into $output.
jobs_of() {
    output=$(python3 -c '
import glob, json, os, sys
def short(path):
    return os.path.relpath(path) if path.startswith("/") else path
for path in glob.glob(sys.argv[1] + "/run-1/stats-jobs/*/stats-job.json"):
    m = json.load(open(path))
    print(*eval("[" + sys.argv[2] + "]"))' "$1" "$2" | LC_ALL=C sort)
}

# captured DIRECTORY 'KIND FILE'...: every job of run-1.
captured() {
    jobs_of "$1" 'm["kind"], short(m["file"])'
    output_is "${@:2}"
}

# has_pass DIRECTORY PASS FILE...: exactly these files have that pass.
has_pass() {
    expect 0 stats-merge --by file,pass "$1"
    output=$(awk -F, -v pass="$2" '$2 == pass { print $1 }' <<<"$output")
    output_is "${@:3}"
}

# A list of every file below here, with its digest.
snapshot() {
    find . -type f -exec cksum {} + | LC_ALL=C sort -k 3
}

# program NAME LINE...: a shell script.
program() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' '#!/bin/sh' "${@:2}" >"$1"
    chmod +x "$1"
}

wait_for() {
    for _ in {1..400}; do
        [ ! -e "$1" ] || return 0
        sleep 0.05
    done
    return 1
}

# on_terminal COMMAND...: its output on a terminal of 24 rows, on which Ctrl-C is typed once the
# file `ready` exists; then a line with its status.
on_terminal() {
    TERM=xterm python3 "$top/tests/support/terminal.py" "$@"
}

# on_small_disk MOUNT-OPTIONS COMMAND...: with a file system of its own at ~/small.
on_small_disk() {
    # shellcheck disable=SC2016 # That shell expands them.
    unshare -rm sh -c 'mount -t tmpfs -o "$0" tmpfs "$HOME/small" && "$@"' "$@"
}
