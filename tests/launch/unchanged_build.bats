#!/usr/bin/env bats
# A wrapped build runs, and builds, just what it would have without us.
# shellcheck disable=SC2016 # The build's own shell expands these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

small_program() {
    needs cc
    echo 'int main(void) { return 0; }' >a.c
}

@test "a sanitized program starts whoever sets its options, and gets them" {
    small_program
    cc -fsanitize=address a.c -o checked 2>/dev/null || skip "cc has no AddressSanitizer"
    echo 'const char *__asan_default_options(void) { return ""; }' >own.c
    cc -fsanitize=address a.c own.c -o with-defaults
    printf '%s\n' '#include <stdlib.h>' '#include <unistd.h>' \
        'int main(void) { setenv("ASAN_OPTIONS", "detect_leaks=0", 1); return execl("checked", "checked", (char *)0); }' >start.c
    cc start.c -o start
    expect 0 stats-collect -o out -- sh -ec 'cc -c a.c; ./start; export ASAN_OPTIONS=help=1; ./checked; ./with-defaults'
    [ "$(grep -c 'Available flags' <<<"$stderr")" -eq 2 ]
}

@test "a musl program runs, and the compiler that it starts is caught" {
    needs musl-gcc
    small_program
    printf '%s\n' '#include <unistd.h>' 'int main(int c, char **v) { return c > 1 ? execvp(v[1], v + 1) : 0; }' >start.c
    musl-gcc start.c -o start
    expect 0 stats-collect -o out -- sh -ec 'for i in $(seq 30); do ./start; done; ./start cc -c a.c'
    build_said ""
    captured out 'compile a.c'
}

@test "neither ldd nor a 32-bit program meets our library" {
    small_program
    cc a.c -o native
    cc -m32 a.c -o narrow 2>/dev/null && ./narrow || cp native narrow
    expect 0 stats-collect -o out -- sh -ec 'cc -c a.c; ./narrow; ldd native'
    build_said ""
    printed libc.so
    lacks stats-catch
}

@test "a compile that cannot be measured runs as it is" {
    program bin/gcc '[ "$1" = --version ] || echo "$*" >>log' 'exit 0'
    expect 0 stats-collect -o out -- sh -ec 'bin/gcc -c a.c; STATS_WRAP_JOBS=/absent bin/gcc -c b.c'
    [ "$(tail -n 1 log)" = '-c b.c' ]
    captured out 'compile a.c'
    unshare -rm true 2>/dev/null || skip "no mount namespaces"
    expect 0 stats-collect -o sandboxed -- sh -ec 'bin/gcc -c a.c; unshare -rm sh -ec "
        mount --bind $STATS_DIR $STATS_DIR; mount -o remount,ro,bind $STATS_DIR; bin/gcc -c c.c"'
    [ "$(tail -n 1 log)" = '-c c.c' ]
    captured sandboxed 'compile a.c'
}

@test "a compile keeps its status when its stats cannot be kept" {
    program bin/gcc '[ "$1" = --version ] || rm -r "${STATS_DIR:?}"'
    expect 0 stats-collect -o out -- sh -c 'bin/gcc -c a.c 2>&1; echo "status $?"; echo {\"n\": 1} >"$STATS_DIR/s.json"'
    output_is 'status 0'
}

@test "a file that the build writes while an old clang runs is not lost" {
    needs clang-14
    mkfifo late.h
    echo '#include "late.h"' >config.c
    expect 0 stats-collect -o out -- sh -c 'clang-14 -c config.c & { echo precious >config.json; echo "int a;"; } >late.h; wait'
    [ "$(cat config.json)" = precious ]
    has_pass out ExecuteCompiler config.c
}

@test "a stable rustc reports, and builds the same bytes" {
    needs rustc
    echo 'fn main() { print!("{:?} {}", option_env!("RUSTC_BOOTSTRAP"), cfg!(target_feature = "x87")); }' >m.rs
    echo '#![feature(never_type)] fn main() {}' >unstable.rs
    rustc m.rs && rustc --crate-type lib -Awarnings m.rs
    expect 1 rustc unstable.rs
    refusal=$stderr
    plain=$(cksum m libm.rlib)
    expect 0 stats-collect -o out -- sh -c 'rustc m.rs && rustc --crate-type lib -Awarnings m.rs && ! rustc unstable.rs'
    build_said "$refusal"
    [ "$(cksum m libm.rlib)" = "$plain" ]
    has_pass out total m.rs
}

@test "--oxcaml leaves stock OCaml as it is" {
    needs ocamlopt
    echo 'let one = 1' >a.ml
    expect 0 stats-collect -o out --oxcaml -- sh -c 'ocamlopt -w +46 -warn-error +46 -c a.ml && ocamlc -i a.ml'
    build_said ""
    has_pass out generate a.ml
}

@test "a Swift file with a long name adds nothing to the build's output" {
    needs swiftc
    name=$(printf 'n%.0s' {1..200}).swift
    echo 'public func f() {}' >"$name"
    expect 0 stats-collect -o out -- swiftc -parse-as-library -module-name M -c "$name" -o x.o
    build_said "stats-collect: warning: $name: the compiler gave no stats: the name of its stats file would be too long"
}

@test "a build does not outlive a collection that is killed" {
    program bin/gcc true
    program inner 'trap "touch stopped; exit" TERM' 'touch ready' 'while :; do sleep 0.05; done'
    stats-collect -o out -- sh -c './inner; true' 3>&- &
    wait_for ready
    kill -s KILL $!
    wait_for stopped
    expect 0 stats-collect -o out --replace -- bin/gcc -c a.c
}

@test "a straggler of one build is not measured in the next at that path" {
    program bin/gcc true
    stats-collect -o out -- sh -c 'bin/gcc -c first.c; export -p >environment'
    stats-collect -o out --replace -- sh -c 'bin/gcc -c second.c; . ./environment; bin/gcc -c late.c'
    captured out 'compile second.c'
}
