#!/usr/bin/env bats
# Real compilers under real build systems, unedited.
# shellcheck disable=SC2016 # The build's own shell expands these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

c_sources=(a/u.c app/main.c b/twice.cpp b/u.c)
c_compiles=("${c_sources[@]/#/compile }")

# same_under_make CC CXX PASS: the tree and the diagnostics are those of an unwrapped build.
same_under_make() {
    needs "$1"
    needs "$2"
    enter_project c
    build=(make -s -f plain.mk -j4 CC="$1" CXX="$2" CFLAGS='-O2 -g -gno-record-gcc-switches')
    expect 0 "${build[@]}"
    plain_errors=$stderr
    contains "$plain_errors" "a diagnostic for the build to show"
    plain_tree=$(snapshot)
    expect 0 stats-collect -o ../out --prepare 'make -s -f plain.mk clean' -- "${build[@]}"
    build_said "$plain_errors"
    [ -z "$output" ]
    diff <(echo "$plain_tree") <(snapshot)
    captured ../out 'compile a/u.c' "${c_compiles[@]}" 'link program'
    has_pass ../out "$3" "${c_sources[@]}"
    expect 0 stats-merge --by file --select-stat job.size ../out
    has_line "a/u.c,$(cat a/u.o a/u.pic.o | wc -c)"
    has_line "program,$(wc -c <program)"
}

@test "make with gcc" { same_under_make gcc g++ TOTAL; }
@test "make with clang 14" { same_under_make clang-14 clang++-14 ExecuteCompiler; }
@test "make with clang 19" { same_under_make clang-19 clang++-19 ExecuteCompiler; }
@test "make with a cross-prefixed, versioned gcc" {
    needs gcc
    prefix=$(gcc -dumpmachine) version=$(gcc -dumpversion)
    same_under_make "$prefix-gcc-$version" "$prefix-g++-$version" TOTAL
}

@test "autotools: the probes are untouched, and the tree builds afterwards" {
    needs autoreconf
    needs g++
    enter_project c
    autoreconf --install 2>/dev/null
    expect 0 stats-collect -o ../out -- sh -c './configure && make -j4'
    captured ../out "${c_compiles[@]}" 'link program'
    wrapped=$(cksum a/u.o b/*.o app/main.o)
    rm -r ../out
    make -s clean
    make -s -j4 2>/dev/null
    ./program
    # Only the switches that gcc records in debug information differ.
    [ "$wrapped" != "$(cksum a/u.o b/*.o app/main.o)" ]
    strip -g -o plain.o a/u.o
    stats-collect -o ../out --prepare 'rm a/u.o' -- make -s a/u.o
    strip -g a/u.o
    cmp a/u.o plain.o
}

# same_under_ninja CC CXX PASS: in a tree that was configured without us.
same_under_ninja() {
    needs cmake
    needs ninja
    needs "$2"
    enter_project c
    CC=$1 CXX=$2 CMAKE_NINJA_FORCE_RESPONSE_FILE=1 cmake -G Ninja -B build >/dev/null
    cd build || return
    ninja >/dev/null
    plain=$(snapshot | grep -v '\.ninja_')
    expect 0 stats-collect -o ../../out --repeat 2 --prepare 'ninja clean' -- ninja -j4
    build_said ""
    lacks "Time variable"
    diff <(echo "$plain") <(snapshot | grep -v '\.ninja_')
    captured ../../out 'compile ../a/u.c' "${c_sources[@]/#/compile ../}" 'link libshared.so' 'link program'
    has_pass ../../out "$3" "${c_sources[@]/#/../}"
    expect 0 ninja
    printed "no work to do"
}

@test "a configured CMake tree with gcc, through response files" { same_under_ninja gcc g++ TOTAL; }
@test "a configured CMake tree with clang, through response files" {
    same_under_ninja clang clang++ ExecuteCompiler
}

@test "a CMake tree configured under the wrapper, with a launcher and ccache stacked" {
    needs cmake
    needs ninja
    needs ccache
    needs g++
    enter_project c
    export CCACHE_DIR=$PWD/../cache
    configure='cmake -G Ninja -B build -DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER_LAUNCHER=stats-launch'
    expect 0 stats-collect -o ../first -- sh -c "$configure && ninja -C build"
    captured ../first 'compile a/u.c' "${c_compiles[@]}" 'link build/libshared.so' 'link build/program'
    rm -r ../first
    ninja -C build clean
    ninja -C build
    build/program
    # The cache is full now, and must not answer.
    expect 0 stats-collect -o ../second --prepare 'ninja -C build clean' -- ninja -C build
    has_pass ../second TOTAL "${c_sources[@]}"
}

@test "dune with ocamlc and ocamlopt" {
    needs dune
    needs ocamlopt
    enter_project ocaml
    expect 0 dune build --root . -j4 --verbose ./bin/main.exe
    started=$(grep -cE '^Running.*/ocaml(c|opt)(\.opt)? .* -o ' <<<"$stderr")
    expect 0 stats-collect -o ../out --prepare 'rm -r _build' -- dune build --root . -j4 ./bin/main.exe
    [ -z "$output" ]
    build_said ""
    [ "$(_build/default/bin/main.exe)" = 9 ]
    jobs_of ../out 'm["kind"], m["file"], m["variant"].split(".")[-1]'
    [ "$(wc -l <<<"$output")" -eq "$started" ]
    has_line 'compile lib/shapes.mli cmi'
    has_line 'compile lib/shapes.ml o'
    has_line 'link bin/main.exe exe'
    expect 0 stats-merge --by module,pass ../out
    printed $'\nlib,typing,'
}

@test "ocamlc's own output stays whole, and a failed compile is a failed job" {
    needs ocamlc
    echo 'let one = 1' >good.ml
    echo 'let one : string = 1' >bad.ml
    expect 2 ocamlc -c bad.ml
    plain=$stderr
    expect 0 stats-collect -o out -- sh -c 'ocamlc -i good.ml; ocamlc -c good.ml; ! ocamlc -c bad.ml'
    output_is 'val one : int'
    build_said "$plain"
    jobs_of out 'short(m["file"]), m["exit_status"]'
    output_is 'bad.ml 2' 'good.ml 0'
}

@test "cargo: no timings are shown or replayed, and a build script's probe is untouched" {
    needs cargo
    enter_project rust
    export CARGO_TARGET_DIR=$PWD/target
    expect 0 stats-collect -o ../out -- cargo build --offline -j4
    said 'unused variable'
    [[ $stderr != *'time: '* ]]
    jobs_of ../out 'm["module"], short(m["file"])'
    output_is 'app app/src/main.rs' 'shapes (build script) shapes/build.rs' 'shapes shapes/src/lib.rs'
    has_pass ../out total app/src/main.rs shapes/build.rs shapes/src/lib.rs
    [ "$(target/debug/app)" = 9 ]
    expect 0 cargo build --offline
    [[ $stderr != *'time: '* && $stderr != *Compiling* ]]
    refuses "If it was up to date, clean it" stats-collect -o ../again -- cargo build --offline
}

@test "a stable rustc still refuses unstable features" {
    needs rustc
    [[ $(rustc --version) != *nightly* ]] || skip "rustc is a nightly"
    echo '#![feature(never_type)]' >feature.rs
    expect 1 stats-collect -o out -- rustc --crate-type lib feature.rs
    said never_type
}

@test "SwiftPM: each frontend is one job, and the manifest is not" {
    needs swift
    enter_project swift
    expect 0 stats-collect -o ../out --flags swift=-DEXTRA -- swift build -j 2
    jobs_of ../out '*[short(m["arguments"][i + 1]) for i, word in enumerate(m["arguments"]) if word == "-primary-file"]'
    [ "$(xargs -n 1 <<<"$output" | LC_ALL=C sort | xargs)" = \
        "Sources/App/main.swift Sources/Shapes/Area.swift Sources/Shapes/Square.swift" ]
    jobs_of ../out 'm["kind"], m.get("module"), "EXTRA" in " ".join(m["arguments"])'
    [ "$(uniq <<<"$output" | xargs)" = "compile App True compile Shapes True link None False" ]
    # The process's own wall time stands for the job, and Swift's is not added to it.
    expect 0 stats-merge --by module --select-module Shapes ../out
    whole=$(awk -F, 'NR == 1 { for (i = 1; $i != "wall"; i++); } NR == 3 { printf "%.6f", $i }' <<<"$output")
    jobs_of ../out 'm.get("module"), m["wall_ns"]'
    [ "$whole" = "$(awk '$1 == "Shapes" { sum += $2 } END { printf "%.6f", sum / 1e9 }' <<<"$output")" ]
    expect 0 stats-merge --select-stat NumFunctionsParsed ../out
    printed Shapes,Parse.NumFunctionsParsed,
}

@test "SwiftPM: with --steady, a cold build counts what one with a warm cache and no index does" {
    needs swift
    enter_project swift
    build=(swift build -j 2 --target Shapes)
    expect 0 stats-collect -o ../steady --steady -- "${build[@]}"
    objects=$(cksum .build/debug/Shapes.build/*.swift.o)
    [ -z "$(find .build/debug/index/ -name '*.swiftinterface-*' -o -name '*.pcm-*')" ]
    rm -r .build/debug/Shapes.build .build/debug/Modules .build/debug/index
    expect 0 stats-collect -o ../warm -- "${build[@]}" -Xswiftc -index-ignore-system-modules
    [ "$objects" = "$(cksum .build/debug/Shapes.build/*.swift.o)" ]
    # Filling the cache allocates, and indexing deserializes.
    counts=(stats-merge --by 'file,pass' --select-stat 'Deserialized|NumASTBytes')
    expect 0 "${counts[@]}" ../steady
    printed NumASTBytesAllocated
    diff <(echo "$output") <("${counts[@]}" ../warm)
}
