#!/usr/bin/env bats
# Odd file systems, full disks, closed pipes and kills, for every tool that reads stats.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# Each takes a directory as its last argument. The second side of a comparison is `good`.
readers=(stats-collect stats-merge "stats-compare good" stats-flame "stats-export --format trace"
    "process-stats-dir --catapult")

two_builds() {
    timed_job good M a 1
    mkdir clean
    cp -R good clean
    cp -R good clean/d
    cp -R good d
}

# each_refuses MESSAGE [PREFIX...]
each_refuses() {
    for reader in "${readers[@]}"; do
        # shellcheck disable=SC2086
        refuses "$1" "${@:2}" $reader d
    done
}

# each_is_unaffected [PREFIX...]: by what was added to d since two_builds.
each_is_unaffected() {
    for reader in "${readers[@]}"; do
        expect 0 sh -c "cd clean && $reader d"
        local expected=$output
        # shellcheck disable=SC2086
        expect 0 "$@" $reader d
        output_is "$expected"
    done
}

# Root may read anything, unless it gives up the right to.
needs_permissions() {
    unprivileged=(env)
    [ "$(id -u)" -eq 0 ] || return 0
    unprivileged=(setpriv --bounding-set '-dac_override,-dac_read_search')
    "${unprivileged[@]}" true || skip "root cannot give up its rights here"
}

# Some 12 MB of measurements, which is more than stays in memory.
large_build() {
    mkdir -p "$1"
    python3 -S -c '
import sys
keys = ",".join(f"\"G.K{key}\": {2**63}" for key in range(2000))
for job in range(300):
    with open(f"{sys.argv[1]}/stats-1-swift-frontend-M-f{job}-t-o-O-1.json", "w") as out:
        out.write("{" + keys + "}")' "$1"
}

@test "loops of links and FIFOs in a walk are passed over" {
    two_builds
    ln -s loop d/loop
    ln -s one d/other.json
    ln -s other.json d/one
    ln -s . d/self
    ln -s .. d/up
    mkfifo d/a.c.json d/b.json.gz d/Time.Wall.events d/stats-9-swift-frontend-M-b-t-o-O-1.json
    ln -s a.c.json d/link.c.json
    each_is_unaffected timeout 60
    refuses "d/loop: Too many levels" stats-merge d/loop
}

@test "a FIFO or a loop beside a manifest is passed over, and one in its place is refused" {
    cp -R "$data/stored/1/wrapped" d
    chmod -R u+w d
    job=d/run-1/stats-jobs/1-0
    mkfifo $job/fifo.json
    ln -s loop $job/loop
    cmp <(timeout 60 stats-collect d) <(stats-collect "$data/stored/1/wrapped")
    for name in $job/stats-job.json d/run-1/stats-run.json; do
        mv "$name" kept
        mkfifo "$name"
        refuses "$name: not a regular file" timeout 60 stats-merge d
        ln -sf "${name##*/}" "$name"
        refuses "$name: cannot open: Too many levels" stats-merge d
        mv kept "$name"
    done
}

@test "FIFOs that are named are read once, in whatever order they are written" {
    records first 1,M,a,p,time,s,1
    records second 1,M,b,p,time,s,2
    mkfifo a b Time.Wall.events
    (cat second >b && cat first >a) &
    expect 0 timeout 60 stats-merge -j 2 a b
    has_line M,p,3
    echo 'parse 2000000' >Time.Wall.events &
    expect 0 timeout 60 stats-merge --by pass --select-stat 'parse\.wall$' Time.Wall.events
    has_line parse,2
}

@test "directories may be as deep as a path can be long, and deeper ones are refused" {
    two_builds
    deep=$(printf 'subfolder/%.0s' $(seq 300))
    mkdir -p "d/$deep"
    mv d/*.json "d/$deep"
    each_is_unaffected
    (cd "d/$deep" && mkdir -p "$deep")
    each_refuses "cannot read: File name too long"
}

@test "what may not be read is named, and is never a smaller build" {
    needs_permissions
    two_builds
    touch d/object.o
    mkdir -p private/more
    ln -s ../private/more d/more
    chmod 0 d/object.o private
    each_is_unaffected "${unprivileged[@]}"
    said "warning: d/object.o: cannot open: Permission denied"
    said "warning: d/more: passed over: Permission denied"
    chmod 700 private

    timed_job d/sub M b 1
    chmod 0 d/sub/*
    each_refuses ".json: cannot open: Permission denied" "${unprivileged[@]}"
    chmod 0 d/sub
    each_refuses "d/sub: cannot read: Permission denied" "${unprivileged[@]}"
    chmod 700 d/sub
}

@test "an unreadable file of a job or of a profile is damage" {
    needs_permissions
    cp -R "$data/stored/1/wrapped" "$data/profiles/swift" .
    chmod -R u+w .
    chmod 0 wrapped/run-1/stats-jobs/1-0/time-passes.txt
    refuses "time-passes.txt: cannot open" "${unprivileged[@]}" stats-merge wrapped
    for file in swift/*.dir/{AST.NumASTBytesAllocated,Time.Wall}.events; do
        chmod 0 "$file"
        refuses "$file: cannot open" "${unprivileged[@]}" stats-merge swift
        chmod 600 "$file"
    done
}

@test "with no room for its output or no reader of it, every tool gives 2 and keeps the old file" {
    two_builds
    mkdir out
    for reader in "${readers[@]}"; do
        echo earlier >out/file
        # Standard error is a file too, so it goes through a pipe.
        expect 2 bash -o pipefail -c "(ulimit -f 0; $reader d --output out/file) 2>&1 | cat"
        printed "out/file: cannot write"
        [ "$(cat out/file)" = earlier ]
        [ "$(ls -A out)" = file ]
        [ ! -w /dev/full ] || refuses "No space left" sh -c "$reader d >/dev/full"
        expect 2 python3 -S -c '
import os, subprocess, sys
gone, pipe = os.pipe()
os.close(gone)
sys.exit(subprocess.run(sys.argv[1].split(), stdout=pipe).returncode)' "$reader d"
        [[ $stderr != *"cannot write"* ]]
    done
}

@test "with no room for the temporary file, every tool says where to make some" {
    large_build d
    timed_job good M a 1
    mkdir tmp
    each_refuses "temporary file in tmp: File too large; set TMPDIR" \
        env TMPDIR=tmp bash -c 'ulimit -f 64; exec "$@"' --
    [ -z "$(ls -A tmp)" ]
}

@test "a kill in the middle of a write leaves the old file, and nothing else" {
    mkdir out
    mkfifo input
    for signal in TERM KILL; do
        echo earlier >out/file
        stats-collect -o out/file input &
        # It has written the opening of its records by the time that it opens its input.
        exec 5>input
        kill -$signal $!
        ended=0
        wait $! || ended=$?
        exec 5>&-
        [ "$(kill -l $ended)" = $signal ]
        [ "$(cat out/file)" = earlier ]
        # Nothing can clean up after SIGKILL, where files cannot be made without a name.
        [ $signal = TERM ] || python3 -S -c 'import os; os.open("out", os.O_TMPFILE | os.O_WRONLY)' ||
            continue
        [ "$(ls -A out)" = file ]
    done
}

# slowly FILE: all but its last line, and that once `shown` has the progress of so much.
slowly() {
    sed '$d' "$1"
    for _ in $(seq 600); do
        ! grep -q 'read 0.1 MiB' shown || break
        sleep 0.05
    done
    tail -n 1 "$1"
}

@test "a long read shows progress on a terminal, and erases it" {
    mapfile -t rows < <(yes 1,M,a,p,calls,count,1 | head -n 5000)
    records many.csv "${rows[@]}"
    mkfifo slow
    export TERM=xterm
    : >shown
    slowly many.csv >slow &
    python3 -u "$top/tests/support/terminal.py" stats-merge slow >shown
    contains "$(cat shown)" $'\rread 0.1 MiB\e[K'
    contains "$(cat shown)" $'\r\e[Kmodule,pass,calls\r\n,,count\r\nM,p,5000\r'

    (sed '$d' many.csv && sleep 0.7) >slow &
    expect 0 stats-merge slow
    [ -z "$stderr" ]
}
