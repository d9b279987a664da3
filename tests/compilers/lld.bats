#!/usr/bin/env bats
# lld's --time-trace: alone, and in wrapped builds.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

lto_objects() {
    needs clang-19
    needs ld.lld-19
    echo 'int g(int); int main(int n, char **v) { return g(n); }' >m.c
    echo 'int g(int n) { int s = 0; while (n--) s += n * s; return s; }' >g.c
    clang-19 -O2 -flto -c m.c g.c
}

@test "a link's trace is in the totals beside the compiles'" {
    trace out/a.c.json "$(event ExecuteCompiler 0 1000)"
    trace out/prog.time-trace "$(event LTO 0 2000)" "$(event ExecuteLinker 0 3000)" "$(total ExecuteLinker 3000 1)"
    expect 0 stats-merge --by file out
    output_is file,time ,s a.c.json,0.001 prog.time-trace,0.003
}

@test "the time in which LTO waits for its threads is not its own" {
    trace prog.time-trace "$(event LTO 0 2000)" "$(event ExecuteLinker 0 3000)" "$(total ExecuteLinker 3000 1)" \
        '{"pid":1,"tid":7,"ph":"X","ts":100,"dur":1500,"name":"InlinerPass"}'
    expect 0 stats-merge --by pass --select-stat 'self' prog.time-trace
    output_is pass,self ,s ExecuteLinker,0.001 InlinerPass,0.0015 LTO,0.0005
    expect 0 stats-export --format folded prog.time-trace
    [ "$(awk '!/^#/ { sum += $NF } END { print sum }' <<<"$output")" = 3000 ]
}

@test "a wrapped link has lld's phases and its LTO passes, and links the same program" {
    lto_objects
    clang-19 -O2 -flto -fuse-ld=lld m.o g.o -o plain
    expect 0 stats-collect -o out -- clang-19 -O2 -flto -fuse-ld=lld m.o g.o -o prog
    cmp plain prog
    [ ! -e prog.time-trace ]
    has_pass out ExecuteLinker prog
    has_pass out InstCombinePass prog
    diff <(stats-merge out) <(stats-collect out | stats-merge)
    expect 0 stats-replay --all --rounds 4 -o replay out out
    has_pass replay/new InstCombinePass prog
}

@test "a build that runs lld itself, or asks for its own trace, is measured too" {
    lto_objects
    expect 0 stats-collect -o direct --flags -march=native -- ld.lld-19 -shared g.o -o g.so
    has_pass direct LTO g.so
    expect 0 stats-replay --all --rounds 4 -o replay direct direct
    has_pass replay/new LTO g.so
    expect 0 stats-collect -o own -- clang-19 -flto -fuse-ld=lld m.o g.o -o prog -Wl,--time-trace
    cmp prog.time-trace own/run-1/stats-jobs/*/link-trace.json
}

@test "gcc's links with lld are traced, and another linker under that name gets no option" {
    lto_objects
    gcc -c m.c g.c
    mkdir real other
    ln -s "$(command -v ld.lld-19)" real/ld.lld
    program other/ld.lld 'exec ld.bfd "$@"'
    expect 0 stats-collect -o out -- gcc -B real -fuse-ld=lld m.o g.o -o prog
    has_pass out ExecuteLinker prog
    diff <(stats-merge out) <(stats-collect out | stats-merge)
    expect 0 stats-collect -o bfd -- gcc -Bother -fuse-ld=lld m.o g.o -o prog
    has_pass bfd job prog
}
