#!/usr/bin/env bats
# Real builds whose sources were renamed, merged, deleted, left out or broken.
# shellcheck disable=SC2016 # The build's own shell expands these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

each='for f in src/*.c; do gcc -fPIC -c $f; done; gcc -shared *.o -o lib.so.1'

# changed CHANGE [BUILD]: builds a project, and then a copy with that change, and compares their
# code sizes.
changed() {
    needs gcc
    needs_library libelf
    rm -rf one two old new
    mkdir -p one/src
    for name in a b; do echo "const char ${name}[100000] = {1};" >one/src/$name.c; done
    cp -R one two
    (cd two && sh -ec "$1")
    (cd one && stats-collect --jobs-only -o ../old -- sh -ec "$each")
    (cd two && stats-collect --jobs-only -o ../new -- sh -ec "${2:-$each}")
    expect 0 stats-compare --format json --select-stat '^job\.code' old new
}

@test "a renamed source and a new version of a library are no change" {
    changed 'mv src/b.c src/c.c'
    json_is 'd["verdict"], sorted(e["file"] for e in d["excluded"])' "('no-change', ['src/b.c', 'src/c.c'])"
    changed true "${each/so.1/so.2}"
    json_is 'd["verdict"]' no-change
}

@test "a source that another compile now reads is accounted for" {
    changed 'echo "#include \"src/a.c\"
#include \"src/b.c\"" >unity.c' 'gcc -fPIC -c unity.c; gcc -shared *.o -o lib.so.1'
    json_is 'd["verdict"]' no-change
}

@test "a deleted source is a gain, also through a pipe, and one that is merely not compiled is not" {
    changed 'rm src/b.c'
    json_is 'd["verdict"], round(row("job", "code")["delta_pct"])' "('improvement', -50)"
    expect 0 stats-compare --select-stat '^job\.code' old <(stats-collect new)
    contains "${lines[0]}" '### Improvement'
    changed true "${each/\*.c/a.c}"
    json_is 'd["verdict"]' inconclusive
    expect 0 stats-compare old new
    contains "${lines[0]}" 'but `src/b.c` is missing from the new build'
}

@test "a directory that the build no longer enters is missing work, also from a build directory" {
    needs gcc git
    git init -q project
    mkdir -p project/{src,tests,build}
    echo 'int a;' >project/src/a.c && echo 'int b;' >project/tests/b.c
    cd project/build
    stats-collect --jobs-only -o ../../old -- sh -c 'gcc -c ../src/a.c; gcc -c ../tests/b.c'
    stats-collect --jobs-only -o ../../together -- gcc -c ../src/a.c ../tests/b.c
    stats-collect --jobs-only -o ../../unbuilt -- gcc -c ../src/a.c
    rm -r ../tests
    stats-collect --jobs-only -o ../../deleted -- gcc -c ../src/a.c
    for old in old together; do
        expect 0 stats-compare ../../$old ../../unbuilt
        printed 'missing from the new build'
        expect 0 stats-compare ../../$old ../../deleted
        lacks 'missing from the new build'
    done
}

@test "a link that is no longer made, of sources that are still compiled, is missing work" {
    changed true "${each%;*}"
    json_is 'd["verdict"], [e["reason"] for e in d["excluded"]]' "('inconclusive', ['missing from the new build'])"
}

# breaks FILE GOOD BAD ERROR COMMAND...
breaks() {
    rm -rf old new
    echo "$2" >"$1"
    stats-collect -o old -- "${@:5}"
    echo "$3" >"$1"
    run stats-collect -o new -- "${@:5}"
    expect 1 stats-compare old new
    has_line "### Regression: \`$1\` fails to compile"
    printed "$4"
    lacks "$PWD"
}

@test "a failed compile of C quotes its first error, without colours or the checkout's path" {
    for compiler in gcc clang; do
        needs $compiler
        breaks a.c 'int a;' $'#warning first\nint a = nothing;\nint b = nil;' 'a.c:2:9: error: ' \
            $compiler -fdiagnostics-color=always -c "$PWD/a.c"
        printed nothing
    done
}

@test "a failed compile of OCaml quotes its place and its error" {
    needs ocamlopt
    breaks a.ml 'let a = 1' 'let a = nothing' 'File "a.ml", line 1, characters 8-15: Error: Unbound value' \
        ocamlopt -c a.ml
    breaks a.ml 'let a = 1' 'let a : int list list = "a long message is broken"' 'expected of type int list list' \
        ocamlopt -c a.ml
}

@test "a failed compile of Rust quotes its error, from text or JSON" {
    needs rustc
    for format in human json; do
        breaks a.rs 'pub fn a() {}' 'pub fn a() { b() }' 'a.rs:1:14: error[E0425]: cannot find function' \
            rustc --error-format $format --crate-type lib a.rs
    done
}

@test "a failed batch of Swift names the file with the error, and not the batch's first" {
    needs swiftc
    echo 'func alpha() {}' >Alpha.swift
    breaks Zeta.swift 'func zeta() {}' 'let z: Int = "x"' 'Zeta.swift:1:14: error: cannot convert' \
        swiftc -c -parse-as-library -module-name Lib -enable-batch-mode -driver-batch-count 1 Alpha.swift Zeta.swift
}
