#!/usr/bin/env bats
# stats-collect --perf and stats-annotate, with the real perf.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# Also gives the test a home of its own, to see that nothing is written there.
needs_perf() {
    needs perf
    mkdir home
    export HOME=$PWD/home
    local reason
    reason=$(perf record -N -o - -- true 2>&1 >/dev/null) || skip "perf cannot record: $reason"
    rm -rf home/.debug
}

build_busy() {
    needs c++
    c++ -O0 -g -fno-omit-frame-pointer -o busy "$data/profiles/busy.cpp"
}

# on_clock DIR ARGUMENT...: the metric is then time, whatever counters the machine has.
on_clock() { expect 0 stats-collect --perf-flags '-e cpu-clock' -o "$@"; }

# fake_jit END: a build that writes a perf map, as a JIT does, and then runs END.
fake_jit() { echo "echo \$\$ >pid; echo '1 1 f' >/tmp/perf-\$\$.map; $1"; }

@test "a real compiler is profiled without its reports, and with our flags" {
    needs_perf
    needs clang
    echo 'int f(void) { return WANTED; }' >a.c
    expect 0 stats-collect --perf -o out --repeat 2 --flags -DWANTED=1 -- clang -O2 -c a.c
    [ -z "$(ls -A home)" ]
    [ "$(find out -name '*.json' ! -name 'stats-*' | wc -l)" -eq 0 ]
    [ "$(find out -name perf.data)" = out/run-1/perf/perf.data ]
    expect 0 stats-merge --by file out
    printed $'\na.c,'
    printed $'\nperf/perf-script.txt,'
    expect 0 stats-merge --by entity out
    printed $'\nclang'
    lacks stats-launch
    expect 0 stats-flame --format svg out
    printed "2 runs"
}

@test "a planted slow function is named, and its instructions are shown" {
    needs_perf
    needs objdump
    build_busy
    on_clock old -- ./busy 5
    on_clock new -- ./busy 400
    expect 1 stats-compare --format json old new
    json_is 'row("planted", "self")["verdict"], row("main", "time")["verdict"]' \
        "('regressed', 'regressed')"

    rm busy
    expect 0 stats-annotate new planted
    printed "Disassembly of busy"
    awk '/^ *[0-9]+\.[0-9]+ / { sum += $1 } END { exit sum < 99 || sum > 101 }' <<<"$output"
    [ "$(stats-annotate --all new/run-1 planted | wc -l)" -gt "${#lines[@]}" ]
    expect 0 stats-annotate new 'Table<unsigned int, char const*>::fill'
    refuses "no sample fell in 'plant' itself" stats-annotate new plant
    refuses "home: holds no recording" stats-annotate home planted
    [ -z "$(ls -A home)" ]
}

@test "the build keeps its streams, environment and exit status, and the recording has none of them" {
    needs_perf
    build_busy
    export SECRET=plain-to-see
    # shellcheck disable=SC2016 # The build expands them.
    expect 0 stats-collect --perf -o out -- sh -c './busy 0; cat; echo "$SECRET $PATH"' <<<input
    output_is input "$SECRET $PATH"
    expect 1 grep -r "$SECRET" out

    expect 7 stats-collect --perf -o failed -- sh -c "$(fake_jit 'exit 7')"
    [ ! -e "/tmp/perf-$(cat pid).map" ]
    run -127 stats-collect --perf -o absent -- ./no-such-build
}

@test "Ctrl-C reaches the build, and leaves nothing behind" {
    needs_perf
    expect 0 python3 - "$(fake_jit 'trap "echo tidied >said; exit 1" INT; : >ready; sleep 60')" <<'END'
import os, signal, subprocess, sys, time
signal.signal(signal.SIGINT, signal.default_int_handler)
tool = subprocess.Popen(["stats-collect", "--perf", "-o", "out", "--", "sh", "-c", sys.argv[1]],
                        start_new_session=True)
while not os.path.exists("ready") and tool.poll() is None:
    time.sleep(0.05)
time.sleep(0.2)
os.killpg(tool.pid, signal.SIGINT)
print(tool.wait())
END
    output_is -2
    [ "$(cat said)" = tidied ]
    [ ! -e "/tmp/perf-$(cat pid).map" ]
    refuses "no data" stats-merge out
}

@test "Erlang's JIT code gets its names, and its files are cleared away" {
    needs_perf
    needs erl
    needs objdump
    erl -noshell -eval 'jit = erlang:system_info(emu_flavor), halt().' || skip "erl has no JIT"
    on_clock out -- erl +JPperf true +S 1 -noshell -eval 'file:write_file("pid", os:getpid()),
        [lists:sum(lists:seq(1, 5000)) || _ <- lists:seq(1, 8000)], halt().'
    pid=$(cat pid)
    [ -z "$(find /tmp -maxdepth 1 -name "perf-$pid.map" -o -name "jit-$pid.dump" -o -name "jitted-$pid-*")" ]
    [ -z "$(ls -A home)" ]
    expect 0 stats-merge --select-stat '\.self$' out
    printed 'lists:seq_loop\/3,'
    # shellcheck disable=SC2016 # The dollar sign is the symbol's.
    expect 0 stats-annotate out '$lists:seq_loop\/3'
    printed "Disassembly of jitted-$pid-"
}

@test "where perf is missing or not permitted, it says which, and makes no directory" {
    mkdir bin
    refuses "perf is not installed; install linux-perf" \
        env PATH="$PWD/bin" "$(command -v stats-collect)" --perf -o out -- /bin/true
    printf '#!/bin/sh\necho "No permission to enable cycles event." >&2; exit 255\n' >bin/perf
    chmod +x bin/perf
    PATH=$PWD/bin:$PATH refuses "perf is not permitted to record" stats-collect --perf -o out -- true
    said "sysctl kernel.perf_event_paranoid=2"
    [ ! -e out ]
}
