#!/usr/bin/env bats
# Which twins stats-replay runs, how often, and what becomes of those that it cannot.
# shellcheck disable=SC2016 # The build's own shell expands these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

functions() {
    seq -f 'int f%g(int n) { int s = 0; for (int i = 0; i < n; i++) s += i ^ s; return s; }' "$1"
}

# checkouts: ./one and ./two, each with a.c, which includes h.h, and with b.c and main.c.
checkouts() {
    needs "${1:-gcc}"
    needs_library libelf
    mkdir -p one/first one/second
    printf '#include <h.h>\nconst char *a = __FILE__;\n' >one/a.c
    echo 'extern int h;' >one/second/h.h
    echo 'int b;' >one/b.c
    echo 'int main(void) { return 0; }' >one/main.c
    cp -R one two
}

# replay BUILD [OPTION]...: collects that in both checkouts, and replays it into ./out.
replay() {
    rm -rf old new out
    (cd one && stats-collect --jobs-only -o ../old -- sh -ec "$1")
    (cd two && stats-collect --jobs-only -o ../new -- sh -ec "$1")
    expect 0 stats-replay -o out "${@:2}" old new
}

# ran FILE...: exactly these were run again, for the others keep the time that they started at.
ran() {
    jobs_of new 'm["start"]'
    jobs_of out/new "os.path.basename(m['file']) * (str(m['start']) not in '''$output'''.split())"
    [ "$(xargs <<<"$output")" = "$*" ]
}

each='for f in a b main; do gcc -g -Ifirst -I"$PWD/second" $FLAGS -c "$PWD/$f.c"; done; gcc a.o b.o main.o -o app'

@test "identical twins are not run, and differ by exactly nothing" {
    checkouts
    replay "$each"
    ran
    expect 0 stats-compare --format json out/old out/new
    json_is 'd["verdict"], row("job", "cpu")["old"] == row("job", "cpu")["new"] > 0' "('no-change', True)"
    expect 0 stats-compare out/old out/new
    has_line '### No change: none of 4 compiles differs'
    replay "$each" --all
    ran a.c app b.c main.c
}

@test "a changed header runs the files that read it, with one report in three rounds" {
    checkouts
    functions 40 >>two/second/h.h
    replay "$each"
    ran a.c app
    [ "$(echo out/new/run-*/stats-jobs/*/digest.csv* | cut -d / -f 3)" = run-1 ]
    [ "$(find out/new -name 'digest.csv*' | wc -l)" -eq 1 ]
    run stats-compare --format json out/old out/new
    json_is '[s is None for s in row("TOTAL", "ggc")["new_samples"]], len(row("job", "cpu")["new_samples"])' \
        '([False, True, True], 3)'
    run stats-compare out/old out/new
    printed '2 of 4 compiles differ'
}

@test "a changed flag has reports in every round" {
    checkouts
    replay 'case $PWD in */two) FLAGS=-O1 ;; esac; '"$each"
    [ "$(find out/new -name 'digest.csv*' | wc -l)" -eq 9 ]
}

@test "a hiding header, a test for a header and the date do not pass for the same work" {
    checkouts
    cp two/second/h.h two/first
    printf '#if __has_include("new.h")\nint more = 1;\n#endif\n' | tee -a one/b.c >>two/b.c
    touch two/new.h
    echo 'const char *when = __TIMESTAMP__;' | tee -a one/main.c >>two/main.c
    touch -d '2 days ago' one/main.c
    replay "$each" --rounds 1
    ran a.c app b.c main.c
}

@test "nor does a header that -MMD leaves out, a plugin's work, a profile or a script" {
    checkouts
    printf '#pragma GCC system_header\n#include "inner.h"\n' | tee one/second/h.h >two/second/h.h
    touch one/second/inner.h
    echo 'struct unused { int member; };' >two/second/inner.h
    replay 'gcc -MMD -Isecond -c a.c; gcc -MMD -c b.c' --rounds 1
    ran a.c
    replay 'gcc -fprofile-use -w -c b.c; gcc -c main.c' --rounds 1
    ran b.c
    program bin/gcc "exec $(command -v gcc) \"\$@\""
    replay '../bin/gcc -c b.c; gcc -c main.c' --rounds 1
    ran b.c
    needs clang-19
    echo 'int nothing;' | gcc -shared -fPIC -xc - -o plugin.so
    replay 'clang-19 -fplugin=../plugin.so -c b.c; clang-19 -c main.c' --rounds 1
    ran b.c
}

@test "the time of a job is that of a compile with no report" {
    checkouts
    program bin/gcc 'case $* in *-ftime-report*) n=0; while [ $((n += 1)) -lt 400000 ]; do :; done ;; esac' \
        "exec $(command -v gcc) \"\$@\""
    replay '../bin/gcc -c b.c' --rounds 1
    has_pass out/new TOTAL b.c
    jobs_of out/new 'm["cpu_ns"] < 1.5e8, m["instrumentation"], m["arguments"]'
    output_is 'True none []'
}

@test "a command with several sources is replayed a source at a time" {
    checkouts
    functions 60 >>two/b.c
    replay 'gcc -O2 -Isecond -c a.c b.c'
    [ -z "$stderr" ]
    has_pass out/new TOTAL a.c b.c
    expect 1 stats-compare --growth off --by file --format json out/old out/new
    json_is '[r["verdict"] for r in d["rows"] if (r["file"], r["metric"]) == ("b.c", "cpu")]' "['regressed']"
}

@test "a compile that cannot be replayed keeps its code size, and a leap in its time" {
    checkouts
    functions 300 >>two/b.c
    replay 'gcc -c main.c; gcc -O2 -c b.c; sleep 0.02; touch b.c'
    said 'b.c: not replayed: on the old side, b.c has changed'
    expect 1 stats-compare --growth off --format json out/old out/new
    json_is 'row("job", "cpu")["verdict"], row("job", "code")["verdict"]' "('regressed', 'regressed')"
    echo 'int b = 1;' >two/b.c
    replay 'gcc -c main.c; gcc -O2 -c b.c; sleep 0.02; touch b.c'
    run stats-compare --format json out/old out/new
    json_is 'row("job", "code")["new"] - row("job", "code")["old"], "when collected, it took" in d["excluded"][0]["reason"]' '(4, True)'
}

@test "a compile that dies once runs again, and one that keeps dying keeps its good rounds" {
    checkouts
    # Only the scratch directory can be written.
    program bin/gcc 'case $* in *-new/*) [ ! -d ../out/new/run-2 ] || ! mkdir "$TMPDIR/../died" 2>/dev/null || kill -9 $$ ;; esac' \
        "exec $(command -v gcc) \"\$@\""
    replay '../bin/gcc -c b.c'
    [ -z "$stderr" ]
    [ -e out/new/run-3 ]
    program bin/gcc '[ ! -d ../out/new/run-3 ] || kill -9 $$' "exec $(command -v gcc) \"\$@\""
    replay '../bin/gcc -c b.c'
    said 'stopped after 2 rounds: b.c would not run again'
    has_pass out/new TOTAL b.c
}

@test "a compile whose report fails keeps its times" {
    checkouts
    program bin/gcc 'case $* in *-ftime-report*b.c*) [ ! -d ../out/new/run-2 ] || exit 1 ;; esac' "exec $(command -v gcc) \"\$@\""
    replay '../bin/gcc -c b.c; ../bin/gcc -c main.c' --rounds 2
    has_pass out/new TOTAL main.c
    has_pass out/new job b.c main.c
    said 'it failed when it was asked for its report'
}

@test "a replay keeps its profile, and notices other code or another header" {
    checkouts
    echo 'int main(int c, char **v) { int s = !v; for (int i = 0; i < 99999; i++) s += i % (c + 6); return !s; }' >one/main.c
    cd one
    mkdir objects
    gcc -O2 -fprofile-generate -c main.c -o objects/m.o && gcc -fprofile-generate objects/m.o -o app && ./app
    stats-collect -o ../old -- sh -c 'gcc -O2 -fprofile-use -Werror=missing-profile -c main.c -o objects/m.o
        gcc -Ifirst -Isecond -c a.c; gcc -c b.c'
    expect 0 stats-replay -o ../out --all --rounds 1 ../old ../old
    [ -z "$stderr" ]
    sleep 0.02
    cp second/h.h first
    sed -i.bak 's/"loaded": 0/"loaded": 7/' ../old/run-1/stats-jobs/*/stats-job.json
    expect 0 stats-replay -o ../again --all --rounds 1 ../old ../old
    said 'a.c: not replayed: on the old side, it reads first/h.h, which it did not when it was collected'
    said 'b.c: not replayed: on the old side, it builds 0 bytes of code, and built 7'
}

@test "rustc's outputs stay out of the tree, and its passes are timed by the CPU" {
    needs rustc
    echo 'fn main() {}' >a.rs
    stats-collect -o old -- rustc --emit dep-info=deps.txt --emit=link,asm=a.asm a.rs -o a
    before=$(stat -c %y deps.txt a.asm a)
    expect 0 stats-replay -o out --all --rounds 1 old old
    [ -z "$stderr" ]
    [ "$(stat -c %y deps.txt a.asm a)" = "$before" ]
    expect 0 stats-collect out/new
    printed ",cpu,'-Ztime-passes,"
}

@test "a new gcc's passes are timed by the CPU too" {
    checkouts "${NEW_GCC:-gcc-15}"
    functions 20 >>two/b.c
    replay "${NEW_GCC:-gcc-15} -O2 -c b.c"
    expect 0 stats-merge --by pass --format json out/new
    json_is '0.3 < row("TOTAL", "time")["value"] / row("job", "cpu")["value"] < 1.6' True
}

@test "headers and lambdas have one name on both sides, whatever the path" {
    checkouts clang++
    echo 'template <class F> int call(F f) { return f(); } int x = call([] { return 1; });' >one/second/h.h
    functions 200 >>one/second/h.h
    cp one/second/h.h two/second
    mkdir one/build two/build
    for side in one:old two:new; do
        (cd "${side%:*}/build" && stats-collect -o "../../${side#*:}" -- clang++ -xc++ -I"${PWD%/*}/second" -c "${PWD%/*}/a.c")
    done
    stats-replay -o out --all --rounds 1 old new
    for side in old new; do
        expect 0 stats-merge --by entity out/$side
        printed $'\n../second/h.h,Source,'
        lacks "$PWD"
    done
}

@test "pairs that do not fit in memory together take turns, and one that cannot fit is left out" {
    checkouts
    free=$(awk '/^MemAvailable/ { print $2 * 1024 }' OFMT=%.0f /proc/meminfo)
    program bin/gcc 'sleep 0.2' "exec $(command -v gcc) \"\$@\""
    replay '../bin/gcc -c b.c; ../bin/gcc -c main.c' --rounds 1 --jobs-only
    sed -i "s/\"rss_bytes\": [0-9]*/\"rss_bytes\": $((free / 4))/" {old,new}/run-1/stats-jobs/*/stats-job.json
    run stats-replay -o turns --rounds 1 --jobs-only old new
    [[ $output != *memory* ]] || skip "a cgroup allows less than the machine has"
    jobs_of turns/new 'm["start"]'
    [ $((${output##*$'\n'} - ${output%%$'\n'*})) -ge 200000 ]
    sed -i "s/\"rss_bytes\": [0-9]*/\"rss_bytes\": $free/" new/run-1/stats-jobs/*/stats-job.json
    refuses "it needs more memory than is free" stats-replay -o none old new
}
