#!/usr/bin/env bats
# Causes in the author's words, from real compilers.
# shellcheck disable=SC2016 # Backticks here are markdown.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

# changed CHANGE COMMAND...: collects ./one into old, and a copy with that change into new.
changed() {
    cp -R one two
    (cd two && sh -ec "$1")
    (cd one && stats-collect -o ../old -- "${@:2}")
    (cd two && stats-collect -o ../new -- "${@:2}") || true
}

# compared OLD NEW: leaves the JSON in $output, which must be the same from records.
compared() {
    run stats-compare --format json "$1" "$2"
    diff <(echo "$output") <(stats-compare --format json <(stats-collect "$1") <(stats-collect "$2"))
}

@test "Swift: the slow function is named and its batch is not, and a replay finds the line" {
    needs swiftc
    mkdir one
    for name in Alpha Zeta; do echo "func f$name() -> Int { 1 }" >one/$name.swift; done
    printf '%s\n' 'struct S {}' 'extension S {' '  var score: Int {' '    let one = 1' \
        '    return [1, 2].map { String($0) + "a" + String($0) }.count + one' '  }' '}' >slow
    build=(swiftc -c -parse-as-library -module-name Lib -enable-batch-mode -driver-batch-count 1 -g Alpha.swift Zeta.swift)
    changed 'cat ../slow >>Zeta.swift' "${build[@]}" 2>said
    run -1 grep -v '^stats-collect: ' said
    compared old new
    json_is '[(c["file"], c["line"], c["name"]) for c in d["source_causes"] if c["unit"] == "s"]' \
        "[('Zeta.swift', 4, 'S.score')]"
    expect 0 stats-merge --by file --select-stat '^job\.cpu' new
    printed 'Alpha.swift and others,'
    stats-replay -o pairs --rounds 1 old new
    compared pairs/old pairs/new
    json_is 'd["source_causes"][0]["line"]' 6
    objects=$(cksum two/*.o)
    (cd two && rm ./*.o && "${build[@]}")
    [ "$objects" = "$(cksum two/*.o)" ]
}

@test "Swift: a build that asks for the times of its functions still gets them" {
    needs swiftc
    echo 'func f() {}' >a.swift
    expect 0 stats-collect -o out -- swiftc -typecheck -Xfrontend -debug-time-function-bodies a.swift
    said $'ms\ta.swift:1:6\t'
}

@test "Rust: the generic function that gained copies is named, and the library is as it was" {
    needs rustc
    mkdir one
    printf '%s\n' 'pub fn sorted<T: Ord>(mut all: Vec<T>) -> Vec<T> { all.sort(); all }' \
        'pub fn f1(all: Vec<[u8; 1]>) -> usize { sorted(all).len() }' >one/lib.rs
    changed 'for n in $(seq 2 30); do sed -n "2s/1/$n/gp" ../one/lib.rs >>lib.rs; done' rustc --crate-type lib lib.rs
    compared old new
    json_is '[(c["name"], c["old"], c["new"]) for c in d["source_causes"] if c["kind"] == "copies"]' \
        "[('sorted', 1, 30)]"
    library=$(cksum one/liblib.rlib)
    (cd one && rustc --crate-type lib lib.rs && [ "$(echo ./*)" = './lib.rs ./liblib.rlib' ])
    [ "$library" = "$(cksum one/liblib.rlib)" ]
}

@test "size: a template's instances are told together, with the section that they are in" {
    needs g++
    needs_library libelf
    mkdir one
    printf '%s\n' 'template <int N> const char table[4096] = {N};' \
        'const char *all[] = {table<1>, table<2>,' '};' >one/a.cc
    changed 'sed -i "3s/^/table<3>, table<4>, table<5>/" a.cc' g++ -c a.cc
    expect 1 stats-compare --select-stat '^job\.code' old new
    [[ ${lines[0]} == '### Code size +'*'(12.0 KiB): `table<...>` went from 2 to 5 copies' ]]
    printed $'The sections that grew: `.rodata` by 12.0\302\240KiB.'
}

@test "a change of flags names them, and no path of the checkout" {
    needs gcc
    mkdir one
    echo 'const char a[SIZE] = {1};' >one/a.c
    echo 'gcc -I$PWD/include -D SIZE=9000 -Wall -c a.c -o a.o' >one/build
    changed 'sed -i "s/9000 -Wall/90000/" build' sh build
    compared old new
    json_is '[d["comparisons"][0][side + "_flags"] for side in ("old", "new")]' \
        "[['-D SIZE=9000', '-Wall'], ['-D SIZE=90000']]"
    needs_library libelf
    expect 1 stats-compare --select-stat '^job\.code' old new
    [[ ${lines[0]} == *', with `-D SIZE=90000` in place of `-D SIZE=9000` `-Wall`' ]]
}

@test "a flag that changed is named without its secret" {
    needs gcc
    mkdir one
    echo 'int a;' >one/a.c
    echo 'gcc -c a.c' >one/build
    changed 'printf "gcc -c a.c \"-DAPI_TOKEN=/hunter2\thunter3\"" >build' sh build
    run stats-compare old new
    printed 'The new side is built with `-DAPI_TOKEN={secret}`.'
    run -1 grep -r hunter new
}

@test "a link that fails is said to, once, whether or not the command compiles too" {
    needs gcc
    for build in 'gcc -c a.c && gcc a.o -o prog:prog' 'gcc a.c -o prog:a.c'; do
        rm -rf one two old new
        mkdir one
        echo 'int f(void); int main(void) { return 0; }' >one/a.c
        changed 'sed -i "s/return 0/return f()/" a.c' sh -c "${build%:*}"
        expect 1 stats-compare old new
        has_line "### Regression: \`${build#*:}\` fails to link"
        printed 'new build: failed to link: '
        lacks 'the build failed'
        diff <(echo "$output") <(stats-compare old <(stats-collect new))
    done
}

@test "a crate that fails is named by the file with the error" {
    needs rustc
    mkdir one
    echo 'mod part;' >one/lib.rs
    echo >one/part.rs
    changed 'echo "fn a() { b() }" >part.rs' rustc --crate-type lib lib.rs
    expect 1 stats-compare old new
    has_line '### Regression: `part.rs` fails to compile'
}

@test "C++: the #include line that was added is named, whatever the paths in its assertions" {
    needs g++
    mkdir one
    printf '%s\n' '#include <cassert>' 'inline void check(int n) { assert(n); }' >one/common.h
    echo '#include <common.h>' >one/a.cc
    for compiler in g++ clang++-19; do
        command -v $compiler >/dev/null || continue
        rm -rf two old new
        changed 'sed -i "1a #include <regex>" common.h' sh -c "$compiler -I\$PWD -c a.cc"
        compared old new
        json_is 'd["comparisons"][0]["cause"], d["source_causes"][0]["estimate"]' \
            "('common.h:2 now includes <regex>, in a.cc', False)"
    done
}
