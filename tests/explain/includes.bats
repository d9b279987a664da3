#!/usr/bin/env bats
# Which #include lines real compilers are found to obey.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

# file_of NAME LINE...
file_of() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# header NAME LINE...: the lines are the second and later ones.
header() { file_of "$1" '#pragma once' "${@:2}" "extern int ${1//[^a-z]/_};"; }

# savers DIRECTORY 'FILE:LINE HEADER'...: exactly these lines save something.
savers() {
    expect 0 stats-explain --format json --top 999 "$1"
    json_is '"\n".join(sorted("%(file)s:%(line)d %(header)s" % r for r in d.get("lines", {"lines": []})["lines"]))' \
        "$(printf '%s\n' "${@:2}")"
}

with_each_compiler() {
    needs gcc
    needs clang
    for cc in gcc clang; do
        mkdir "$cc"
        cd "$cc" || return
        "$@"
        cd ..
    done
}

hidden_and_false_edges() {
    header shared.h
    header alone.h
    header by_macro.h
    header first.h '#include "shared.h"' '#include "alone.h"'
    header second.h '#include "sub/../shared.h"' '#ifdef NEVER' '#include "alone.h"' '#endif' \
        '/*' '#include "alone.h"' '*/'
    mkdir sub
    file_of a.cc '#include "first.h"' '#include "second.h"' 'const char *s = "ERROR", *raw = R"x(' \
        '#include "alone.h"' ')x";' '#define NAME "by_macro.h"' '#include NAME'
    stats-collect -o out -- "$cc" -g3 -c a.cc
    rm ./*.h a.cc
    savers out 'a.cc:1 first.h' 'a.cc:2 second.h' 'a.cc:7 by_macro.h' 'first.h:3 alone.h'
}

@test "guards hide no edge, dead lines make none, and the tree may go" {
    with_each_compiler hidden_and_false_edges
}

search_paths() {
    header one/x.h '#include_next <x.h>'
    header two/x.h
    header two/y.h
    header one/y.h '#include_next <y.h>'
    header two/z.h
    ln -s two link
    header forced.h
    file_of a.c '#include "two/x.h"' '#include <x.h>' '#include <y.h>' '#include <z.h>' \
        '#include "link/z.h"' '#include "forced.h"'
    stats-collect -o out -- "$cc" -Ione -Itwo -include forced.h -c a.c
    savers out 'a.c:2 one/x.h' 'a.c:3 one/y.h' 'one/y.h:2 two/y.h'
}

@test "#include_next, links and forced headers lead where they did for the compiler" {
    with_each_compiler search_paths
}

precompiled() {
    header big.h
    header small.h
    file_of all.h '#include "big.h"'
    file_of a.c '#include "big.h"' '#include "small.h"'
    "$cc" -x c-header all.h -o all.h.gch
    stats-collect -o out -- "$cc" -include all.h -c a.c
    savers out 'a.c:2 small.h'
    json_is 'sorted(r["header"] for r in d["rebuilds"]["headers"])' "['all.h', 'big.h', 'small.h']"
}

@test "a precompiled header costs no line anything, and editing it still rebuilds" {
    with_each_compiler precompiled
}

leaves_no_trace() {
    header a.h
    file_of a.c '#include "a.h"' '#warning once' '#line 90 "a.y"' '#include <stddef.h>'
    build="$cc -MMD --coverage -fstack-usage -gsplit-dwarf -g -c a.c -o a.o"
    $build 2>../plain
    before=$(find . | sort)
    expect 0 stats-collect --replace -o ../out -- sh -c "$build && rm a.d a.su a.gcno && touch ../built"
    build_said "$(<../plain)"
    diff <(grep -Ev 'a\.(d|su|gcno)$' <<<"$before") <(find . | sort)
    [ -z "$(find . -type f -newer ../built)" ]
    savers ../out 'a.c:1 a.h'
}

@test "finding the lines writes and prints nothing, and a #line names no false place" {
    with_each_compiler leaves_no_trace
}

@test "savings are those of a search without each line" {
    needs gcc
    python3 "$top/tests/support/include_graphs.py" write 1
    # shellcheck disable=SC2016 # The build's shell expands it.
    stats-collect -o out -- sh -c 'for f in *.c; do gcc -c $f; done'
    stats-explain --format json --top 999 out | python3 "$top/tests/support/include_graphs.py" check 1
    expect 0 stats-explain out
    printed 'as estimated from bytes'
}

@test "a header that the build rewrote leaves its compile unknown, and that is said" {
    needs gcc
    header a.h
    header b.h
    file_of a.c '#include "a.h"'
    file_of b.c '#include "b.h"'
    stats-collect -o out -- sh -c 'gcc -c a.c && gcc -c b.c && sleep 0.02 && echo "#include <stdio.h>" >a.h'
    savers out 'b.c:1 b.h'
    expect 0 stats-explain out
    printed 'The #include lines of 1 compile are not known'
}

@test "a header that is a pipe is not opened again" {
    needs gcc
    mkfifo a.h
    file_of a.c '#include "a.h"'
    expect 0 timeout 60 stats-collect -o out -- sh -c 'echo "int a;" >a.h & gcc -c a.c'
    [ ! -e out/run-1/stats-includes.txt ]
}

@test "the stored graph has no secret and no root, and only the first run has one" {
    needs gcc
    header hunter2hunter2xyz/a.h
    file_of a.c '#include "hunter2hunter2xyz/a.h"'
    API_TOKEN=hunter2hunter2xyz stats-collect --repeat 2 -o out -- gcc -c "$PWD/a.c"
    output=$(cat out/run-*/stats-includes.txt)
    printed $'own\t{secret-API_TOKEN}/a.h'
    lacks hunter2
    lacks "$PWD"
    [ ! -e out/run-2/stats-includes.txt ]
}

@test "a replay has the graphs that --jobs-only left out, with clang's times" {
    needs clang
    for side in old new; do
        file_of $side/a.c '#include "a.h"'
        header $side/a.h "$([ $side = old ] || echo '#include <stdio.h>')"
        (cd $side && stats-collect --jobs-only -o ../$side.d -- clang -c a.c)
    done
    [ ! -e new.d/run-1/stats-includes.txt ]
    stats-replay --rounds 1 -o r old.d new.d
    savers r/old 'a.c:1 a.h'
    expect 0 stats-explain --format json r/new
    json_is '[(r["include"], r["basis"], r["time"] > 0) for r in d["lines"]["lines"] if r["file"] == "a.h"]' \
        "[('<stdio.h>', 'times', True)]"
}

@test "gcc: a source's own templates are not charged to its headers" {
    needs g++
    file_of a.cc '#include <cstdio>' 'template <int A, int B> struct T { enum { v = T<A - 1, B>::v | T<A, B - 1>::v }; };' \
        'template <int B> struct T<0, B> { enum { v }; };' 'template <int A> struct T<A, 0> { enum { v }; };' \
        'int x = T<90, 90>::v;'
    stats-collect -o out -- g++ -w -c a.cc
    expect 0 stats-explain --format json out
    json_is 'd["lines"]["lines"][0]["time"] < d["build"]["time"] / 2' True
}
