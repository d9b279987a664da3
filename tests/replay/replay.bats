#!/usr/bin/env bats
# stats-replay: what it runs and leaves out. How well it measures is for scripts/benchmark to show.
# shellcheck disable=SC2016 # The build's own shell expands these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

# Every file below here, with its digest and the time that it was written.
state() {
    snapshot
    find . -printf '%p %T@\n' | LC_ALL=C sort
}

# two_trees PROJECT BUILD...: builds it in ./one and ./two, collected as ./old and ./new.
two_trees() {
    cp -R "$data/projects/$1" one
    cp -R "$data/projects/$1" two
    [ -z "${change:-}" ] || (cd two && eval "$change")
    (cd one && stats-collect -o ../old -- "${@:2}") >/dev/null 2>&1
    (cd two && stats-collect -o ../new -- "${@:2}") >/dev/null 2>&1
}

# replays_whole PASS: every job runs again and gives the same size, and no tree is touched.
replays_whole() {
    before=$(cd one && state && cd ../two && state)
    expect 0 stats-replay -o out --all --rounds "${rounds:-1}" old new
    [ -z "$stderr" ]
    diff <(echo "$before") <(cd one && state && cd ../two && state)
    [ "$(echo out/*)" = "out/new out/old" ]
    for side in old new; do
        jobs_of $side 'm["file"], m["variant"], m["exit_status"]'
        collected=$output
        jobs_of out/$side 'm["file"], m["variant"], m["exit_status"]'
        [ "$output" = "$collected" ]
        jobs_of out/$side 'm["cpu_ns"] > 0 and m["size_bytes"] > 0 and "wall_ns" not in m'
        [ "$(uniq <<<"$output")" = True ]
    done
    expect 0 stats-merge --by pass out/new
    printed $'\n'"$1,"
}

# A compiler that runs the shell code in its source, after it has made its output.
fake_compiler() {
    program mycc '[ "$1" != --version ] || exit' 'while [ $# -gt 0 ]; do
        case $1 in -o) out=$2; shift ;; *.c) source=$1 ;; esac; shift; done' \
        'echo object >"$out"' 'case $out in *scratch*) replayed=yes ;; esac' '. "./$source"'
}

# collect DIRECTORY SOURCE...
collect() {
    stats-collect -o "$1" --measure ./mycc -- sh -c 'for source; do ./mycc -c $source -o $source.o || true; done' sh "${@:2}"
}

@test "gcc under make: the rounds are paired, and a changed source is what grew" {
    needs g++
    change='echo "int more(int x) { return x * x * x; }" >>b/u.c' two_trees c make -f plain.mk CFLAGS='-O2 -MMD -save-temps'
    rounds=2 replays_whole TOTAL
    expect 0 stats-merge --by file --select-stat job.size out/new
    has_line "b/u.c,$(wc -c <two/b/u.o)"
    run stats-compare out/old out/new
    printed "2 paired rounds"
    diff <(echo "$output") <(stats-compare <(stats-collect out/old) <(stats-collect out/new))
}

@test "clang under Ninja: every backend pass is there, timed by the CPU" {
    needs cmake
    needs ninja
    needs clang++
    export CC=clang CXX=clang++ CFLAGS=-O2 LDFLAGS=-Wl,-Map,program.map CMAKE_NINJA_FORCE_RESPONSE_FILE=1
    two_trees c sh -c 'cmake -G Ninja -B build && ninja -C build'
    replays_whole 'RunPass/Live Variable Analysis'
    expect 0 stats-collect out/new
    [ "$(grep -c ',cpu,.-ftime-trace' <<<"$output")" -eq 5 ]
    [ -z "$(find out -name 'trace*')" ]
}

@test "clang's clock stands still while it waits" {
    needs clang
    mkfifo slow.h
    printf '#include "slow.h"\n' >a.c
    (exec 3>&- 4>slow.h) &
    stats-collect -o old -- clang -c a.c
    # The survey and the twins each wait for a writer.
    (exec 3>&-; while sleep 0.7; do : 4<>slow.h; done) &
    writer=$!
    run stats-replay -o out --rounds 1 old old
    kill $writer
    [ "$status" -eq 0 ]
    expect 0 stats-merge --by file --select-stat 'job.cpu|ExecuteCompiler.time' out/new
    awk -F, 'NR == 3 { exit !($3 > 0 && $3 < 0.3) }' <<<"$output"
}

@test "dune: each side reads its own interfaces" {
    needs dune
    change='sed -i s/area/surface/ lib/shapes.ml* bin/main.ml' two_trees ocaml dune build --root .
    replays_whole typing
}

@test "cargo: each side reads its own crates, and no incremental cache" {
    needs cargo
    unset CARGO_TARGET_DIR
    change='sed -i s/area/surface/ ./*/src/*.rs' two_trees rust env CARGO_INCREMENTAL=1 cargo build --offline
    replays_whole total
}

@test "Swift: no object is found up to date, and batches that differ go as one module" {
    needs swiftc
    build='swiftc -c -module-name Shapes -parse-as-library -enable-batch-mode -driver-filelist-threshold=0 Sources/Shapes/*.swift'
    change='echo "func cube() {}" >Sources/Shapes/Added.swift' two_trees swift sh -c "$build"
    replays_whole LLVM.NumLLVMBytesOutput
    lacks reused-jobs
    expect 1 stats-compare --growth off --format json out/old out/new
    json_is '[row("Parse.NumFunctionsParsed", "count")[side] for side in ("old", "new")], d["excluded"]' \
        "$(stats-compare --format json old new | python3 -c '
import json, sys
(r,) = [r for r in json.load(sys.stdin)["rows"] if r["pass"] == "Parse.NumFunctionsParsed"]
print(([r["old"], r["new"]], []))')"
}

@test "twins run at the same time on one core, the longest first" {
    fake_compiler
    meet='[ -z "$replayed" ] || case $out in *survey*) ;; *)
        touch "$out.here"; n=0
        until [ "$(ls "${out%-*}"-old/*.here "${out%-*}"-new/*.here 2>/dev/null | grep -c "$source")" = 2 ]; do
            sleep 0.05; [ $((n += 1)) -lt 200 ] || exit 1
        done
        echo "{\"cores\": $(nproc)}" >"$STATS_DIR/s.json" ;; esac'
    echo "$meet" >a.c
    printf '%s\n' 'n=0; while [ $((n += 1)) -lt 100000 ]; do :; done' "$meet" >z.c
    collect old a.c z.c
    expect 0 stats-replay -o out -j 1 --rounds 1 old old
    [ -z "$stderr" ]
    jobs_of out/new 'm["start"], short(m["file"])'
    [ "$(cut -d ' ' -f 2 <<<"$output" | xargs)" = "z.c a.c" ]
    expect 0 stats-merge --by file,pass --select-stat cores out/new
    has_line a.c,cores,1
}

@test "in one tree, what has changed since it was collected is left out on both sides" {
    needs cc
    echo 'int a;' >a.c
    echo 'int touched;' >touched.c
    echo '#include "my header.h"' >b.c
    echo 'int b;' >"my header.h"
    echo 'int gone;' >gone.c
    build='for source in *.c; do cc -c $source; done'
    stats-collect -o old -- sh -c "$build"
    echo 'int A;' >a.c
    echo 'int B;' >"my header.h"
    echo 'int touched;' >touched.c
    stats-collect -o new -- sh -c "$build"
    rm gone.c
    expect 0 stats-replay -o out --all --rounds 2 old new
    said "a.c: not replayed: on the old side, a.c has changed since it was collected"
    said "b.c: not replayed: on the old side, my header.h has changed"
    said "gone.c: not replayed: on the old side, gone.c is gone"
    expect 0 stats-compare --format json --select-stat job.size out/old out/new
    json_is 'sorted({e["file"] for e in d["excluded"]}), d["verdict"]' "(['a.c', 'b.c', 'gone.c'], 'inconclusive')"
    has_pass out/old TOTAL touched.c
    has_pass out/new TOTAL touched.c
}

# notices FILE CHANGE BUILD [OPTION]: the build replays, but not after that change to FILE.
notices() {
    rm -rf old out
    stats-collect -o old "${@:4}" -- sh -c "$3"
    expect 0 stats-replay -o out --all --rounds 1 --jobs-only old old
    [ -z "$stderr" ]
    sh -c "$2"
    run stats-replay -o out --replace --all --rounds 1 --jobs-only old old
    printed "$1 has changed since it was collected"
}

@test "a changed header is noticed where the compiler does not list it" {
    needs gcc
    mkdir -p system/deep
    echo '#include "near.h"' >a.c
    echo ' #  include <deep/far.h>' >near.h
    echo 'extern int far;' >system/deep/far.h
    echo 'int main(void) { return 0; }' >main.c
    grow='echo "extern int more;" >>system/deep/far.h'
    notices far.h "$grow" 'gcc -Isystem a.c main.c -o program'
    notices far.h "$grow" 'gcc -I system -frecord-gcc-switches -c a.c'
    notices far.h "$grow" 'gcc -MMD -isystem system -c a.c'
    notices far.h "$grow" 'gcc -Isystem -x c-header -include near.h -o near.h.gch -c main.c'
    gcc -Isystem near.h
    notices near.h.gch "$grow; gcc -Isystem near.h" 'gcc -Isystem -c a.c'
    notices near.h.gch "$grow; gcc -Isystem near.h" 'gcc -Isystem -include near.h -c main.c'
}

@test "a changed library, or a file that an option names, is noticed" {
    needs gcc
    echo 'int main(void) { return 0; }' >main.c
    echo 'int a;' >a.c
    echo '{ global: *; };' >exports
    gcc -c main.c a.c
    ar rc liba.a a.o
    notices liba.a 'ar rc liba.a main.o' 'gcc main.o -L . -la -o program'
    notices exports 'echo >>exports' 'gcc -shared a.o -Wl,-soname,a.so,--version-script=exports -o a.so'
}

@test "a source that is rewritten during the build, or during the replay, is left out" {
    fake_compiler
    touch fine.c generated.c
    echo '[ ! -d "$PWD/out/new/run-2" ] || touch "$out.waits"
        while [ -e "$out.waits" ] && [ ! -e edited ]; do sleep 0.05; done' >edited.c
    stats-collect -o old --measure ./mycc -- sh -c \
        'for source in *.c; do ./mycc -c $source -o $source.o; done; sleep 0.05; echo >generated.c'
    (exec 3>&- && wait_for out/new/run-2 && echo >>edited.c && touch edited) &
    expect 0 stats-replay -o out --rounds 2 old old
    said "generated.c has changed"
    said "edited.c has changed"
    expect 0 stats-merge --by run,file --select-stat job.size out/new
    has_line 1,edited.c,,1
    has_line 2,fine.c,7,
}

@test "a digest is kept from round to round, but not past an edit that keeps the size and date" {
    fake_compiler
    touch fine.c
    echo '[ ! -d "$PWD/out/new/run-2" ] || until [ -e edited ]; do sleep 0.05; done # 1' >edited.c
    collect old fine.c edited.c
    sed s/1$/2/ edited.c >other
    touch -r edited.c other
    # Only that of a file which has been at rest is kept.
    sleep 2.1
    (exec 3>&- && wait_for out/new/run-2 && cp -p other edited.c && touch edited) &
    expect 0 stats-replay -o out --rounds 3 old old
    said "edited.c has changed"
    expect 0 stats-merge --by run,file --select-stat job.size out/new
    has_line 1,edited.c,,1
    has_line 3,edited.c,,1
    has_line 3,fine.c,7,
}

@test "rustc: a changed module is noticed, and env! reads what it read, which is not stored" {
    needs rustc
    mkdir outer
    echo 'pub mod outer;' >lib.rs
    echo 'pub mod inner;' >outer.rs
    touch outer/inner.rs
    notices inner.rs 'echo >>outer/inner.rs' 'rustc --crate-type lib lib.rs'
    build='rustc --crate-type lib --emit=dep-info,link lib.rs'
    notices inner.rs 'echo >>outer/inner.rs' "$build" --jobs-only
    echo 'const _: () = assert!(env!("WORD").len() == 11 && option_env!("NONE").is_none());' >>lib.rs
    export WORD=$'hush\\n\nhush'
    stats-collect -o secret -- sh -c "$build"
    unset WORD
    expect 0 stats-replay -o again --all --rounds 1 secret secret
    [ -z "$stderr" ]
    run grep -r hush secret again
    [ "$status" -eq 1 ]
    WORD=other-value sh -c "$build"
    refuses "lib.d has changed" stats-replay -o changed --all secret secret
}

@test "an output that is handed on to another program goes with what hands it on" {
    fake_compiler
    echo '[ -z "$replayed" ] || [ "${words#-o * }" = "-mllvm -optimize-regalloc -Wl,-z,now -c a.c" ]' >a.c
    sed -i '2i words=$*' mycc
    stats-collect -o old --measure ./mycc -- ./mycc -Xclang -ftime-trace=t.json -mllvm -optimize-regalloc \
        -Xclang -dependency-file -Xclang a.d -Wl,-plugin-opt,cache-dir=cache,-z,now -c a.c -o a.o
    expect 0 stats-replay -o out --rounds 1 old old
    [ -z "$stderr" ]
}

@test "a compiler, or a library of it, that was rebuilt in place is not taken for the old one" {
    needs cc
    echo 'int answer(void) { return 0; }' >library.c
    echo 'int answer(void); int main(void) { return answer(); }' >main.c
    cc -shared -fPIC library.c -o libanswer.so
    cc main.c -o mycc -L. -lanswer -Wl,-rpath,"$PWD"
    collect old main.c
    stats-replay -o out --rounds 1 old old
    touch -d '1 minute' libanswer.so
    refuses "libanswer.so has changed since it was collected" stats-replay -o again old old
    echo >>mycc
    refuses "mycc has changed since it was collected" stats-replay -o again old old
    said "no pair of compiles can be replayed"
}

@test "a compile that fails in any round is left out of all; one that newly failed is a regression" {
    fake_compiler
    touch fine.c broken.c
    echo '[ ! -d "$PWD/out/new/run-2" ] || { echo "flaky.c: error: it broke" >&2; exit 4; }' >flaky.c
    collect old fine.c flaky.c broken.c
    cp -R old same
    expect 0 stats-replay -o out --rounds 3 old same
    said "flaky.c: not replayed: on the old side, it failed with exit status 4: flaky.c: error: it broke"
    expect 0 stats-merge --by run,file --select-stat job.size out/new
    has_line 1,flaky.c,,1
    has_line 1,fine.c,7,
    rm -r out
    echo 'exit 1' >broken.c
    collect newer fine.c broken.c
    stats-replay -o out --rounds 1 old newer 2>/dev/null
    expect 1 stats-compare out/old out/new
    printed "fails to compile"
}

@test "a compile cannot write into the tree by a way that we do not know" {
    python3 -c 'import ctypes, sys; sys.exit(ctypes.CDLL(None).syscall(444, 0, 0, 1) < 2)' || skip "the kernel has no Landlock"
    fake_compiler
    sed -i 's/|| exit$/|| exec printf "(Fake) 1\\nFree Software Foundation"/' mycc
    touch fine.c
    echo 'echo "by $replayed" >listing' >messy.c
    collect old fine.c messy.c
    expect 0 stats-replay -o out --rounds 1 old old
    said "messy.c: not replayed"
    said "Permission denied"
    [ "$(cat listing)" = "by " ]
}

@test "work on one side only is run, and shown with its cost" {
    fake_compiler
    touch both.c added.c removed.c
    collect old both.c removed.c
    collect new both.c added.c
    stats-replay -o out --rounds 2 old new
    has_pass out/old job both.c removed.c
    has_pass out/new job added.c both.c
    expect 0 stats-merge --by file --select-stat job.cpu out/new
    cost=$(sed -n 's/^added.c,//p' <<<"$output")
    run --separate-stderr stats-compare --format json out/old out/new
    json_is "[e['cost'] == $cost for e in d['excluded'] if e['file'] == 'added.c']" '[True]'
}

@test "--only, --control, --append and --replace" {
    fake_compiler
    touch a.c b.c
    collect old a.c b.c
    stats-replay -o out --rounds 2 --only '^b' --control old old
    has_pass out/new job b.c
    stats-replay -o out --rounds 1 --only '^b' --control --append old old
    run stats-compare out/old out/new
    printed "3 paired rounds"
    printed "control"
    refuses "earlier rounds are of other work" stats-replay -o out --append old old
    refuses "earlier rounds are of other work" stats-replay -o out --only '^b' --jobs-only --append old old
    [ ! -e out/old/run-4 ]
    refuses "--append adds" stats-replay -o out old old
    stats-replay -o out --rounds 1 --replace old old
    [ ! -e out/old/run-2 ]
    refuses "--only matches nothing" stats-replay -o other --only absent old old
    refuses "is a replay already" stats-replay -o other out/old out/new
    refuses "not a directory that" stats-replay -o other . old
    refuses "holds no commands to replay" stats-replay -o other "$data/stored/1/collected" old
    cp -R old new
    refuses "stats-replay did not make it" stats-replay -o . --replace old new
    has_pass old job a.c b.c
}

@test "--budget stops when the verdict is settled, or the time is spent" {
    fake_compiler
    echo 'echo "{\"steps\": $(wc -c <"$source")}" >"$STATS_DIR/s.json"' >a.c
    cp a.c b.c
    echo 'n=0; while [ $((n += 1)) -lt 100000 ]; do :; done' >>b.c
    mkdir two
    cp mycc two
    mv b.c two/a.c
    collect old a.c
    (cd two && collect ../new a.c)
    expect 0 stats-replay -o out --budget 10min old new
    said "rounds: the verdict is settled"
    [ -e out/new/run-3 ]
    [ ! -e out/new/run-20 ]
    echo '[ ! -d "$PWD/cut/new/run-2" ] || sleep 60' >slow.c
    collect slow slow.c
    expect 0 stats-replay -o cut --budget 3s slow slow
    said "stopped after 1 round: the budget"
    [ "$(echo cut/*/run-*)" = "cut/new/run-1 cut/old/run-1" ]
}

@test "Ctrl-C ends every compiler, and keeps the whole rounds and the tree" {
    fake_compiler
    echo '[ ! -d "$PWD/out/new/run-2" ] || { sleep 60 & echo $! >"$out.pid"; wait; }' >a.c
    collect old a.c
    (
        exec 3>&-
        until cat out/*/*-old/*.pid out/*/*-new/*.pid >sleepers 2>/dev/null; do sleep 0.05; done
        sleep 0.5
        touch ready
    ) &
    run on_terminal stats-replay -o out old old
    printed "round 2 of 3, 0 of 1 pairs, about"
    printed "interrupted; 1 whole round is kept"
    has_line "status -2"
    while read -r pid; do [ ! -e "/proc/$pid" ]; done <sleepers
    [ "$(echo out/* out/*/run-*)" = "out/new out/old out/new/run-1 out/old/run-1" ]
    [ "$(cat a.c.o)" = object ]
}

@test "a signal or the budget also ends the trial compile before the first round" {
    fake_compiler
    echo '[ -z "$replayed" ] || { sleep 600 & echo $! >"$out.new"; mv "$out.new" "$out.pid"; wait; }' >a.c
    collect old a.c
    stats-replay -o out old old 2>/dev/null 3>&- &
    wait_for out/stats-scratch/survey/a.c.o.pid
    sleeper=$(cat out/stats-scratch/survey/a.c.o.pid)
    kill $!
    wait $! || [ $? -eq 143 ]
    [ ! -e "/proc/$sleeper" ]
    [ ! -e out/stats-scratch ]
    refuses "the budget was spent" stats-replay -o cut --budget 0.2s old old
}

@test "a pair that a stall spoilt is run again, and a lasting change is not" {
    fake_compiler
    burn='n=0; while [ $((n += 1)) -lt 150000 ]; do :; done; echo "{\"burnt\": 1}" >"$STATS_DIR/s.json"'
    # In round 2 alone, and not when that round is run again elsewhere.
    echo "case \$STATS_DIR in */new/run-2/*) $burn ;; esac" >stalled.c
    echo "case \$STATS_DIR in */new/*) $burn ;; esac" >slower.c
    touch {a,b,c,d}.c
    collect old ./*.c
    stats-replay -o out --rounds 3 old old
    expect 0 stats-merge --by run,file,pass --select-stat burnt out/new
    output_is run,file,pass,count ,,,count {1,2,3},slower.c,burnt,1
}
