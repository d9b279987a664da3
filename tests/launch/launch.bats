#!/usr/bin/env bats
# Catching, measuring and leaving alone one run of a compiler.
# shellcheck disable=SC2016 # The build's own shell expands these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

sources() {
    for name; do
        echo "int ${name//[^a-z]/_}(void) { return 1; }" >"$name.c"
    done
}

# fake NAME LINE...: a compiler on the PATH that says that it is gcc.
fake() {
    program "bin/$1" '[ "$1" != --version ] || { printf "gcc (Fake) 1.2.3\nFree Software Foundation\n"; exit; }' "${@:2}"
    PATH=$PWD/bin:$PATH
}

@test "queries, preprocessing, assembly and probes get their own arguments, and no job" {
    fake gcc 'echo "$*" >>log'
    lines_=('-E a.c' '-M a.c' '-c a.s' '-c -x assembler-with-cpp a.c' '-print-search-dirs' '-v' '-c conftest.c'
        '-o conftest conftest.o' '-xc -c /dev/null' '-x c -c -' '-c CMakeFiles/CMakeScratch/T/src.c')
    expect 0 stats-collect -o out --flags -O9 -- sh -c "$(printf 'gcc %s\n' "${lines_[@]}" 'a.o')"
    diff log <(printf '%s\n' "${lines_[@]}" 'a.o -O9')
    captured out 'link a.out'
}

@test "only compilers' names are caught" {
    for name in gcc-12.2 arm-none-eabi-gcc gcc13 gcc-ar gcc-nm-12 clang-format mygcc gccgo ccc; do
        cp "$(type -P true)" $name
    done
    expect 0 stats-collect -o out -- sh -c 'for name in *cc* clang*; do "./$name" -c "$name.c"; done'
    captured out 'compile arm-none-eabi-gcc.c' 'compile gcc-12.2.c' 'compile gcc13.c'
}

@test "a compiler is caught once however it is started, and what it starts is part of it" {
    needs cc
    sources a b c d e
    cat >starter.c <<'END'
#include <unistd.h>
int main(int count, char **arguments) { return execlp("cc", "cc", "-c", arguments[count - 1], (char *)0); }
END
    cc -o starter starter.c
    fake gcc 'exec cc "$@"'
    program bin/run-gcc 'exec cc "$@"'
    expect 0 stats-collect -o out -- sh -c './starter a.c && env cc -c b.c && gcc -c c.c && run-gcc -c d.c &&
        python3 -c "import subprocess; subprocess.run([\"cc\", \"-c\", \"e.c\"], check=True)"'
    captured out compile\ {a,b,c,d,e}.c
}

@test "the manifest has the command, the version and the process's figures, and no secret" {
    fake gcc 'python3 -c "
import time
held = bytearray(b\"x\" * 80_000_000)
while time.process_time() < 0.2: pass
time.sleep(0.3)"' 'printf 12345 >"a b.o"'
    echo "-c 'a b.c' @inner" >outer
    echo '-o a\ b.o' >inner
    CPATH=/headers API_TOKEN=hunter2 OTHER=hunter2 expect 0 stats-collect -o out -- gcc -O1 @outer
    jobs_of out 'm["arguments"], m["directory"] == os.getcwd(), m["compiler"], m["size_bytes"]'
    output_is "['gcc', '-O1', '-c', 'a b.c', '-o', 'a b.o'] True gcc 1.2.3 5"
    jobs_of out 'm["cpu_ns"] >= 2e8, m["wall_ns"] >= 5e8, 8e7 < m["rss_bytes"] < 4e8, "CPATH=/headers" in m["environment"]'
    output_is 'True True True True'
    run -1 grep -r hunter2 out
}

@test "a compile without stats is reported, by the collector and by what reads it" {
    fake gcc true
    expect 0 stats-collect -o out -- gcc -c a.c
    said "warning: a.c: the compiler gave no stats"
    expect 0 stats-merge <(stats-collect out)
    said "a.c: gave no stats"
    printed no-stats-jobs
}

@test "gcc's report is taken out, and all else stays, to the last byte" {
    fake gcc 'printf "first\n\n\nTime variable   usr   sys   wall   GGC\n" >&2' \
        'printf " TOTAL   :   0.14   0.04   0.21   5881k\nExtra diagnostic checks enabled; slow.\n" >&2' \
        'printf " TOTAL confusion\n\nno newline" >&2' 'echo out; exit 3'
    run -3 sh -c 'stats-collect -o out -- sh -c "gcc -c a.c 2>errors"'
    printed out
    cmp errors <(printf 'first\n\n TOTAL confusion\n\nno newline')
}

@test "a build that asks for a report still gets it" {
    needs gcc
    needs clang
    sources a b
    expect 0 stats-collect -o out -- sh -c 'gcc -ftime-report -c a.c && clang -ftime-trace -c b.c'
    [ "$(grep -c TOTAL <<<"$stderr")" -eq 1 ]
    [ -s b.json ]
    has_pass out TOTAL a.c
    has_pass out ExecuteCompiler b.c
}

@test "stats that the build puts into STATS_DIR itself are counted once" {
    needs clang
    sources a
    expect 0 stats-collect -o out -- sh -c 'clang -ftime-trace -c a.c && mv a.json "$STATS_DIR"'
    has_pass out ExecuteCompiler a.json
    expect 0 stats-collect -o hidden -- sh -c 'CCC_OVERRIDE_OPTIONS="# ^-ftime-trace" clang -c a.c && mv a.json "$STATS_DIR"'
    has_pass hidden ExecuteCompiler a.json
    expect 0 stats-collect -o other -- sh -c 'clang -ftime-trace -c a.c && echo "{\"lex\": \"5ms\"}" >"$STATS_DIR/s.json"'
    has_pass other ExecuteCompiler a.c
}

@test "an old clang never writes its trace over a file of the user's" {
    needs clang-14
    sources config a b
    echo 'int main(void) { return 0; }' >main.c
    echo '{"precious": 1}' >config.json
    touch a.json
    expect 0 stats-collect -o out -- sh -c 'clang-14 -c config.c a.c; clang-14 -c a.c; clang-14 a.c main.c -o program
        clang-14 -c b.c -o b.o & clang-14 -c b.c -o b.lo; wait'
    build_said ""
    [ -e a.json ]
    [ "$(cat ./*.json)" = '{"precious": 1}' ]
    expect 0 stats-merge --by file,pass --select-stat ExecuteCompiler.calls out
    has_line config.c,ExecuteCompiler,2
    has_line b.c,ExecuteCompiler,2
    has_line program,ExecuteCompiler,2
}

@test "--granularity reaches clang, and --jobs-only turns its trace off" {
    needs clang
    sources a
    stats-collect -o fine --granularity 0 -- clang -O2 -c a.c
    stats-collect -o coarse --granularity 100000000 -- clang -O2 -c a.c
    stats-collect -o none --jobs-only -- clang -O2 -c a.c
    has_pass fine 'RunPass/Greedy Register Allocator' a.c
    has_pass coarse 'RunPass/Greedy Register Allocator' ''
    expect 0 stats-merge none
    [ "$(cut -d, -f2 <<<"$output" | xargs)" = "pass job" ]
}

@test "--flags win over the build's, for the language that they name" {
    needs g++
    printf '#if defined __OPTIMIZE__ || WORDS != 3 || defined CXX_ONLY != defined __cplusplus\n#error\n#endif\n' >a.c
    cp a.c b.cpp
    expect 0 stats-collect -o out --flags "-O0 '-DWORDS=1 + 2'" --flags c++=-DCXX_ONLY --flags rust=-Zwrong -- \
        sh -c 'gcc -O2 -c a.c && g++ -O2 -c b.cpp'
    refuses "a quote is left open" stats-collect -o bad --flags "-D'x" -- true
    refuses "begins with neither an option nor one of swift=, ocaml=, ld=, c=, c++=, rust=, go=" stats-collect -o bad --flags cpp=-O1 -- true
}

@test "--compiler swaps C and C++, and the two builds match" {
    needs g++
    needs clang++-19
    enter_project c
    for compiler in gcc clang-19; do
        stats-collect -o ../$compiler --compiler $compiler --flags '-Werror=unused -mno-red-zone' \
            --prepare 'make -s -f plain.mk clean' -- make -s -f plain.mk 2>/dev/null
    done
    jobs_of ../clang-19 'os.path.basename(m["program"]), m["compiler"].split(".")[0]'
    [ "$(uniq <<<"$output" | xargs)" = "clang++-19 clang 19 clang-19 clang 19" ]
    grep -q 'clang version 19' a/u.o
    run stats-compare ../gcc ../clang-19
    printed "5 files were compared"
    refuses "there is no compiler 'absent-cc'" stats-collect -o ../bad --compiler absent-cc -- true
}

@test "a bootstrap measures the compiler that the build has just made" {
    needs cc
    sources stage1 stage2 other
    program made '[ "$1" != --version ] || exec echo made 0.7' 'echo "{\"parse\": {\"tokens\": 7}}" >"$STATS_DIR/s.json"'
    first='cc -c stage1.c && cp made mine'
    expect 0 stats-collect -o swapped --compiler ./mine -- sh -c "$first && ./mine -c stage2.c && cc -c other.c"
    jobs_of swapped 'short(m["file"]), m["compiler"]'
    output_is 'other.c mine 0.7' 'stage2.c mine 0.7'
    has_pass swapped parse/tokens other.c stage2.c
    rm mine
    expect 0 stats-collect -o only --measure ./mine -- sh -c "$first && ./mine -c stage2.c && cc -c other.c"
    captured only 'compile stage2.c'
    touch input.xyz
    expect 0 stats-collect -o launched -- sh -c 'stats-launch ./mine --fast input.xyz -o input.out'
    captured launched 'compile input.xyz'
    refuses "the build did not make it" stats-collect -o never --compiler ./typo -- cc -c other.c
}

@test "OxCaml is told apart, and writes into the compile's own directory" {
    program bin/ocamlopt.opt 'case $1 in -version) exec echo 5.2.0+ox ;; -help) exec echo "  -dump-into-csv" ;; esac' \
        'printf "pass name,time\nfile=$2/,1.5s\nfile=$2//typing,0.5s\n" >"${OCAMLPARAM##*dump-dir=}/profile.abc123.csv"'
    for option in --keep-going --oxcaml; do
        expect 0 stats-collect -o out --replace $option -- bin/ocamlopt.opt -c lib/a.ml
        expect 0 stats-merge --by file,pass --select-stat 'total|typing' out
        output_is file,pass,time ,,s lib/a.ml,total,1.5 lib/a.ml,typing,0.5
    done
}

@test "outside a collection stats-launch only runs the compiler" {
    expect 5 stats-launch sh -c 'echo "$1"; exit 5' sh word
    output_is word
    run -127 stats-launch absent-compiler -c a.c
    refuses "give a compiler" stats-launch
}

@test "a compiler's signal is the launcher's, and a killed launcher leaves a job that is missing" {
    fake gcc 'case $* in *crash.c*) kill -s SEGV $$ ;; *lost.c*) kill -s KILL $PPID; sleep 5 ;; esac'
    expect 0 stats-collect -o out -- python3 -c '
import subprocess
for name in "crash", "lost", "fine":
    print(subprocess.run(["gcc", "-c", name + ".c"], stdout=subprocess.DEVNULL).returncode)'
    output_is -11 -9 0
    expect 0 stats-merge out
    said "crash.c: failed to compile: exit status 139"
    said "lost.c: skipped: it was killed"
}

@test "a response file that names itself is left to the compiler" {
    fake gcc 'echo "$*" >>log'
    { echo @r && seq -f -D%g 20000; } >r
    echo '@shared @shared' >twice
    echo -O1 >shared
    sources a
    expect 0 stats-collect -o out -- sh -c 'gcc -c a.c @r; gcc -c a.c @twice'
    [ "$(head -n 1 log)" = "-c a.c @r" ]
    jobs_of out 'm["arguments"][1:]'
    output_is "['-c', 'a.c', '-O1', '-O1']"
}

@test "on a terminal: progress, the compiler's colours, and Ctrl-C" {
    fake gcc '[ -t 2 ] && echo coloured >&2' 'case $* in -E*) ;; *second*) [ ! -e again ] || {
        trap "touch stopped; trap - INT; kill -s INT $$" INT; sleep 0.6; touch ready; sleep 30; } ;; esac'
    run on_terminal stats-collect -o out --repeat 3 -- sh -c 'gcc -c first.c && gcc -c second.c && touch again'
    printed coloured
    # The line may first be drawn before or after the first compile.
    [[ $output == *"repetition 1 of 3, "[01]" compile"* ]]
    printed "repetition 2 of 3, 2 of 2 compiles, about 0:0"
    # The whole screen scrolls again.
    [[ ${output##*$'\e[1;23r'} == *$'\e[r'* ]]
    has_line "status -2"
    [ -e stopped ]
    [ ! -e out/run-3 ]
    expect 0 stats-merge out
    said "repetition 2 did not finish"
}

@test "a build that captured nothing says why" {
    needs cc
    sources a
    refuses "The build before this one had compiles, so it was up to date" \
        stats-collect -o stale --repeat 2 -- make -s a.o
    refuses "a build that clears its environment" stats-collect -o hidden -- env -i PATH="$PATH" cc -c a.c
}

@test "the build's own preloads and sanitized programs work" {
    needs cc
    echo 'int main(void) { return 0; }' >a.c
    cc -fsanitize=address a.c -o checked 2>/dev/null || skip "cc has no AddressSanitizer"
    fake gcc 'echo "[$LD_PRELOAD]"'
    expect 0 env -u LD_PRELOAD stats-collect -o out --jobs-only -- sh -c './checked && gcc -c a.c && LD_PRELOAD=libm.so.6:$LD_PRELOAD gcc -c a.c'
    output_is '[]' '[libm.so.6]'
}

@test "installed tools find their library, in a path with a space too" {
    needs cc
    sources a
    make -s -C "$(dirname "$(command -v stats-collect)")" install DESTDIR="$PWD/a place" >/dev/null
    expect 0 "$(find "a place" -name stats-collect -type f -perm -u+x)" -o out -- sh -c 'cc -c a.c'
    captured out 'compile a.c'
}

@test "--compiler and --measure see past caches and proxies, and say when they went unused" {
    needs clang
    needs g++
    sources a
    cp a.c b.cpp
    mkdir front lone
    program front/ccache 'PATH=${PATH#*:} exec "${0##*/}" "$@"'
    ln -s ccache front/gcc
    ln -s ccache front/clang
    PATH=$PWD/front:$PATH expect 0 stats-collect -o swapped --compiler clang -- gcc -c a.c
    grep -q 'clang version' a.o
    ln -s "$(command -v gcc)" lone/gcc
    expect 0 stats-collect -o lacking --compiler lone/gcc --flags rust=-O -- sh -c 'gcc -c a.c; c++ -c b.cpp; clang++ -c b.cpp'
    said "there is no g++ beside the --compiler"
    said "no compile used --flags rust=-O"
    refuses "there is no program /absent/clang++" stats-collect -o typo --compiler c++=/absent/clang++ -- sh -c 'gcc -c a.c; g++ -c b.cpp'
}

@test "a build tool that is one file with its compiler is not taken for it" {
    needs cargo
    enter_project rust
    CARGO_TARGET_DIR=target expect 0 stats-collect -o ../out --measure rustc -- cargo build --offline -p shapes
    captured ../out 'compile shapes/build.rs' 'compile shapes/src/lib.rs'
}

@test "no path of ours gets into an object" {
    needs gcc
    needs clang-19
    sources a b
    expect 0 stats-collect -o private -- sh -c 'gcc -flto -c a.c && clang-19 -g -grecord-command-line -c b.c'
    run -1 grep -c stats-jobs a.o b.o
    has_pass private job a.c b.c
    [ ! -e b.json ]
}

@test "one step's trace never stands for another's, nor does a stale one" {
    needs clang-19
    sources a b c
    echo 'int main(void) { return 0; }' >main.c
    cp "$data/projects/c/b/empty.S" .
    clang-19 -ftime-trace -c c.c
    expect 0 stats-collect -o out -- sh -c 'clang-19 main.c empty.S -o program; clang-19 -save-temps -c a.c
        clang-19 -ftime-trace=one.json -c b.c a.c; clang-19 -ftime-trace -fsyntax-only c.c -o c.o'
    has_pass out Frontend main.c
}

@test "size is of what the compile wrote" {
    needs rustc
    needs ocamlopt
    needs gcc
    sources a
    echo '#![crate_type = "lib"]' >r.rs
    echo 'let one = 1' >m.ml
    echo stale >r
    ocamlopt -c m.ml
    expect 0 stats-collect -o out -- sh -c 'rustc r.rs; ocamlopt -a m.cmx -o l.cmxa; gcc -g -gsplit-dwarf -c a.c'
    jobs_of out 'short(m["file"]), m["size_bytes"]'
    output_is "a.c $(cat a.o a.dwo | wc -c)" "l.cmxa $(cat l.cmxa l.a | wc -c)" "r.rs $(wc -c <libr.rlib)"
}

@test "unusual compiles and links are caught" {
    fake gcc true
    expect 0 stats-collect -o out -- sh -c 'gcc -c m.pcm; gcc -c conftest_util.c; gcc a.o -Xlinker -S -o stripped
        gcc -shared -Wl,--whole-archive,l.a -o l.so; gcc -c CMakeFiles/_CMakeLTOTest-C/src/foo.c; gcc @absent'
    captured out 'compile conftest_util.c' 'compile m.pcm' 'link l.so' 'link stripped'
}

@test "a server that a compiler leaves running does not hold the build up" {
    mkfifo release
    fake gcc 'cat release >/dev/null 3>&- &' 'printf said >&2'
    stats-collect -o out -- gcc -c a.c 2>errors
    echo >release
    contains "$(cat errors)" said
}

@test "gcc's times are finer than its own ticks, and are true seconds" {
    needs gcc
    "$top/scripts/benchmarks/make-workload" . gcc 1 10
    expect 0 stats-collect -o out -- gcc -O2 -c part1.c
    build_said ""
    expect 0 stats-merge --by pass --format json out
    # cc1 is most of the process, and no more than all of it.
    json_is '0.3 < sum(row("TOTAL", m)["value"] for m in ("user", "sys")) / row("job", "cpu")["value"] <= 1' True
    json_is '0 < row("phase setup", "wall")["value"] < row("TOTAL", "wall")["value"] <= row("job", "wall")["value"]' True
    json_is 'sum(0 < r["value"] < 0.005 for r in d["rows"] if r["metric"] == "wall") > 20' True
}

# A frontend that logs its arguments, and takes a while over imports, of which it complains.
fake_swift() {
    program bin/swift-frontend '[ "$1" != -version ] || { echo "Swift version 6.1"; exit; }' \
        'case $* in *-resolve-imports) sleep 0.3; echo "no such module" >&2; echo "$*" >>log; exit 1; esac' \
        'echo "$*" | sed "s/ -stats-output-dir .*//" >>log'
    PATH=$PWD/bin:$PATH
    frontend='swift-frontend -frontend -c a.swift b.swift -I lib -module-name M'
    outputs='-o a.o -emit-dependencies-path a.d -index-store-path index'
}

@test "--steady resolves a Swift module's imports once before its jobs, and indexes no system module" {
    fake_swift
    job="$frontend $outputs -index-system-modules"
    expect 0 stats-collect -o out --steady --jobs-only -- sh -c "$job & $job; wait; ${job/a.swift/c.swift}"
    [ -z "$output" ]
    build_said ""
    arguments=${frontend#* }
    calls=("${arguments/ -c/} -resolve-imports" "$arguments $outputs")
    diff log <(printf '%s\n' "${calls[@]}" "${calls[1]}" "${calls[@]/a.swift/c.swift}")
    jobs_of out 'm["race"]'
    output_is steady steady steady
}

@test "without --steady a Swift job is left to race, and its records say so" {
    fake_swift
    expect 0 stats-collect -o out --jobs-only -- sh -c "$frontend $outputs -index-system-modules; ${frontend/%M/N}"
    diff log <(printf '%s\n' "${frontend#* } $outputs -index-system-modules" "$(sed 's/[^ ]* //; s/M$/N/' <<<"$frontend")")
    expect 0 stats-collect out
    [ "$(grep ,index, <<<"$output" | cut -d, -f2)" = M ]
}

@test "--steady reaches into Swift's response files, and keeps their words whole" {
    needs swiftc
    mkdir 'a "b'
    echo 'public func one() -> Int { 1 }' >'a "b/one.swift'
    expect 0 stats-collect -o out --steady -- swiftc -c -parse-as-library 'a "b/one.swift' -o one.o \
        -module-name M -index-store-path index -module-cache-path cache -driver-force-response-files
    [ -s one.o ]
    [ "$(find index -path '*/units/*' -type f -name 'one.o-*' | wc -l)" -eq 1 ]
    [ -z "$(find index -path '*/units/*' -name '*.swiftinterface-*')" ]
    expect 0 stats-merge --select-stat NumFunctionsParsed out
    has_line M,Parse.NumFunctionsParsed,1
}
