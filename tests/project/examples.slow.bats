#!/usr/bin/env bats
# The examples in the README, the docs and the manual, taken from those pages and run.
# shellcheck disable=SC2016 # Scripts that are written here expand these.
# shellcheck source=tests/support/servers.bash
source "$BATS_TEST_DIRNAME/../support/servers.bash"

# cannot run: docs/benchmark.md 'shuf old.folded' because it makes a benchmark's 150 MB of input

examples() { python3 -S "$top/tests/support/examples.py" "$@"; }

set_up_git() {
    needs git
    export GIT_CONFIG_GLOBAL=$BATS_TEST_TMPDIR/gitconfig GIT_CONFIG_NOSYSTEM=1
    printf '%s\n' '[user]' name=test email=test@example.invalid >"$GIT_CONFIG_GLOBAL"
}

# A repository, entered, whose branch `change` adds 8,000 bytes to the object of a.c.
enter_repository() {
    set_up_git
    git init -q -b main project
    cd project || return
    echo 'char table[1000] = {1}; int first(void) { return *table; }' >a.c
    printf 'all: a.o\nclean:\n\trm -f a.o\n' >Makefile
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(p C)' 'add_library(a a.c)' >CMakeLists.txt
    git add . && git commit -qm base
    git checkout -qb change
    sed -i s/1000/9000/ a.c
    git commit -qam change
}

# The same as a compiler's: make gives mycc, whose objects are as large as that table.
enter_compiler_repository() {
    enter_repository
    mkdir ../benchmarks
    cp a.c Makefile ../benchmarks
    git checkout -q main
    printf '%s\n' '#!/bin/sh' '[ "$1" != --version ] || exit' \
        'for word; do [ "$last" != -o ] || out=$word; last=$word; done' \
        'echo ".data; .zero $(tr -dc 0-9 <"${0%/*}/a.c" | cut -c 1-4)" | as -o "$out"' >mycc.in
    printf 'all: mycc\nmycc:\n\tinstall mycc.in mycc\n' >>Makefile
    git add . && git commit -qm compiler
    git rebase -q main change
}

two_checkouts() {
    enter_repository
    cd ..
    git clone -qb main project base
    git clone -qb change project head
}

# As in a job of GitHub Actions for pull request 7, but on the mock.
in_ci() {
    needs_library libcurl
    start_forge "$BATS_TEST_TMPDIR/forge"
    export GITHUB_API_URL=$started_url GITHUB_REPOSITORY=acme/widget GITHUB_REF=refs/pull/7/merge \
        GITHUB_TOKEN=workflow-secret
}

posted() { file_has "$BATS_TEST_TMPDIR/forge/comments" "$1"; }
file_has() { contains "$(<"$1")" "$2"; }
shows_growth() { grep -E '^\| [a-z]+ size \|.*\*\*\+[0-9]{3}' "$1"; }
from_swift() { cp -R "$data/swift/old" "$data/swift/new" .; }

# line_of TEXT N: runs one line of a block whose lines are alternatives, after any further words.
line_of() { expect 0 "${@:3}" sh -c "$(sed -n "$2p" <<<"$1")"; }

# spinner PATH BYTES: a compiler that spends its time in the functions that the pages name.
spinner() {
    needs perf
    needs objdump
    needs c++
    perf record -q -o /dev/null -- true || skip "perf may not record here"
    mkdir -p "$(dirname "$1")"
    c++ -x c++ -DBYTES="$2" -o "$1" - <<'END'
#include <stdio.h>
#define SPIN for (volatile int i = 0; i < 20000000; i = i + 1) {}
namespace llvm { struct InstCombinerImpl { static void run() { SPIN } }; }
extern "C" void caml_oldify_one() { SPIN }
int main(int argc, char **) {
    if (argc < 3) return 0;
    llvm::InstCombinerImpl::run();
    caml_oldify_one();
    FILE *assembler = popen("as -o a.o", "w");
    fprintf(assembler, ".data; .zero %d\n", BYTES);
    return pclose(assembler);
}
END
    touch a.c
    printf 'a.o:\n\t$(CC) -c a.c\nclean:\n\trm -f a.o\n' >Makefile
}

@test "each console session prints what its page shows" {
    unset OCAMLPARAM
    pages=$(examples sessions)
    contains "$pages" docs/switching.md
    for page in $pages; do
        cd "$(mktemp -d "$BATS_TEST_TMPDIR/XXXXXX")"
        ln -s "$data" testdata
        examples session "$page" >../shown
        diff <(grep -v '^\$ ' ../shown) <(sh <(sed -n 's/^\$ //p' ../shown) 2>&1 | tr -d '\r')
    done
}

@test "README and ci.md: a pull request's comment is written and posted" {
    in_ci
    enter_repository
    example README.md 'stats-post' 1
    shows_growth stats/comment.md
    posted '### Code size +'
    rm -r stats
    example docs/ci.md 'create the comment' 1
    posted '3 paired rounds'
    [ "$(wc -l <"$BATS_TEST_TMPDIR/forge/comments")" -eq 1 ]
}

@test "README: one build's summary" {
    enter_repository
    example README.md 'summary.csv'
    printed a.c
    grep -q '^\.,job,' summary.csv
    [ -d out/run-3 ]
}

@test "tutorial: a project" {
    set_up_git
    needs g++
    example docs/tutorial.md 'Add shapes'
    cd shapes
    example docs/tutorial.md 'Print points' 1
    grep -q 'not edited.*:no_entry:' ../stats/comment.md
    contains "$(head -n 1 ../stats/comment.md)" '`point.h:2` now includes `<iostream>`, in 3 files'
    expect 1 grep 'grew by' ../stats/comment.md
    file_has ../stats/flame.html '<html'
    example docs/tutorial.md 'Accept the cost'
    file_has ../accepted/comment.md 'accepted CPU time up to'
    example docs/tutorial.md 'Include less'
    example docs/tutorial.md 'stats-explain ../slow'
    [[ $(grep -A2 '^What deleting' <<<"$output") =~ point.h:2\ +\<iostream\> ]]
    example docs/tutorial.md 'less.patch'
    printed 'Deleting this line saves'
    git diff --quiet
    example docs/tutorial.md 'git merge -q print' 1
    printed '2 steps'
    printed 'Print points'
    file_has ../history.html 'Print points'
}

@test "tutorial: a compiler" {
    set_up_git
    needs gcc
    example docs/tutorial.md 'Add a compiler'
    cd compiler
    example docs/tutorial.md 'git checkout -qb analyze' 1
    file_has ../stats/comment.md '`analyzer: processing worklist`'
    example docs/tutorial.md '--by file' 1
    printed sums.c
    printed 'analyzer: supergraph'

    # What is left is noise, which may get either verdict.
    run bash -ec "$(example_text docs/tutorial.md 'only with -Wall')"
    [ "$status" -le 1 ]
    output=$(<../stats/comment.md)
    printed 'paired rounds'
    lacks analyzer
}

@test "stats-replay(1)" {
    two_checkouts
    example man/stats-replay.1 '--budget' 1
    shows_growth comment.md
}

@test "verdicts.md: trailers are piped to stats-compare" {
    enter_repository
    records ../old 1,M,a.c,job,code,B,1000
    records ../new 1,M,a.c,job,code,B,1025
    example docs/verdicts.md '--accept-from' 1
    git commit -q --allow-empty -m "$(example_text docs/verdicts.md 'the new parser')"
    example docs/verdicts.md '--accept-from'
}

@test "ci.md: the project is a compiler" {
    enter_compiler_repository
    example docs/ci.md '--toolchain' 1
    file_has stats/comment.md '+800'
}

@test "stats-pr(1)" {
    needs cmake
    needs ninja
    enter_compiler_repository
    example man/stats-pr.1 '--toolchain' 1 1 1
    shows_growth stats/comment.md
    file_has configs/comment.md debug
    file_has configs/comment.md release
    file_has compiler/comment.md '+800'
}

@test "stats-post(1)" {
    in_ci
    echo text >comment.md
    example man/stats-post.1 '--key'
    for key in default arm64; do
        posted "$(example_text man/stats-post.1 '<!--' | sed s/KEY/$key/)\\ntext"
    done
}

@test "stats-collect(1): make" {
    enter_repository
    line_of "$(example_text man/stats-collect.1 'cargo clean')" 1
    expect 0 stats-merge --by run,file out
    printed $'\n3,a.c,'
}

@test "stats-collect(1) and stats-launch(1): cargo" {
    needs cargo
    mkdir src
    printf '%s\n' '[package]' 'name = "tiny"' 'version = "0.1.0"' >Cargo.toml
    echo 'pub fn f() {}' >src/lib.rs
    line_of "$(example_text man/stats-collect.1 'cargo clean')" 2
    cargo clean
    line_of "$(example_text man/stats-launch.1 'RUSTC_WRAPPER')" 3 stats-collect -o out --append --
    expect 0 stats-merge --by run,module out
    printed $'\n4,tiny,'
}

@test "stats-collect(1): two compilers" {
    needs ninja
    needs clang
    mkdir bin tree
    for version in 18 19; do ln -s "$(command -v clang)" bin/clang-$version; done
    PATH=$PWD/bin:$PATH
    cd tree
    echo 'int f(void) { return 1; }' >a.c
    printf '%s\n' 'rule cc' '  command = cc -c $in' 'rule clean' '  command = rm -f a.o' \
        'build a.o: cc a.c' 'build clean: clean' 'default a.o' >build.ninja
    example man/stats-collect.1 'for cc in'
    for version in 18 19; do
        expect 0 stats-merge ../clang-$version
        printed ,ExecuteCompiler,
    done
}

@test "stats-launch(1)" {
    needs cmake
    enter_repository
    block=$(example_text man/stats-launch.1 'RUSTC_WRAPPER')
    line_of "$block" 1 stats-collect -o ../make --
    line_of "$block" 2
    stats-collect -o ../cmake -- make -C build
    grep -rq stats-launch build/CMakeFiles/a.dir/build.make
    mkdir stage1
    ln -s "$(command -v cc)" stage1/mycc
    printf 'stage2:\n\t$(STAGE1_CC) -c a.c\n' >>Makefile
    line_of "$block" 4 stats-collect -o ../stage --
    for way in make cmake stage; do
        expect 0 stats-merge --by file ../$way
        printed $'\na.c,'
    done
}

@test "stats-merge(1)" {
    from_swift
    mv new main
    cp -R "$data/clang/19" new
    example man/stats-merge.1 '--update-baseline'
    file_has summary.csv $'\nSurvey,AST.NumSourceLines,'
    printed Frontend
    printed /include/
    file_has baseline.csv AST.NumSourceLines
}

@test "stats-compare(1)" {
    two_checkouts
    (cd base && stats-collect -o ../old -- make)
    (cd head && stats-collect -o ../new -- make)
    stats-merge old >summary.csv
    stats-merge old --update-baseline baseline.csv
    for side in old new; do cp -R $side $side-debug && cp -R $side $side-release; done
    example man/stats-compare.1 '--label debug' 1 1 1 1
    shows_growth comment.md
    printed release

    expect 1 stats-compare --format json old new
    for key in $(example_text man/stats-compare.1 '"verdict":' | grep -o '"[a-z_]*"'); do
        [[ $key == '"reason"' ]] || printed "$key"
    done
}

@test "stats-flame(1), and stored references" {
    cp -R "$data/oxcaml-reconstructed/current" old
    cp -R old new
    example man/stats-flame.1 '--metric alloc'
    file_has flame.html cfg_irc
    rm flame.html
    example docs/profiles.md 'main.folded'
    file_has flame.html cfg_irc
    file_has main.folded '# compiler-stats folded: metric=time'
}

@test "the folded stacks in profiles.md are read" {
    example_text docs/profiles.md 'stacks=2' >a.folded
    { example_text docs/profiles.md 'metric=alloc' && echo 'main;parse 12'; } >b.folded
    expect 0 stats-merge --format long a.folded
    printed ExecuteCompiler,time,s,0.00183
    expect 0 stats-merge --format long b.folded
    printed main,alloc,B,12
}

@test "profiles.md: Swift's declarations" {
    mkdir stats
    for file in "$data"/profiles/swift/*Geometry*; do
        name=${file##*/}
        cp -R "$file" "stats/${name/Geometry.swift/Parser.swift}"
    done
    example docs/profiles.md 'Time.Process.entities'
    file_has flame.html '<html'
}

@test "profiles.md: perf" {
    spinner base/bin/clang 1000
    spinner head/bin/clang 9000
    example docs/profiles.md 'InstCombinerImpl::run' 1
    printed '### Regression'
    printed Percent
    file_has flame.html InstCombinerImpl
}

@test "stats-annotate(1)" {
    spinner bin/mycc 1000
    CC=bin/mycc example man/stats-annotate.1 'caml_oldify_one'
    printed ,caml_oldify_one,
    printed Percent
}

@test "stats-export(1)" {
    start_lnt
    enter_repository
    cp -R "$data/clang/19" new
    LNT=$started_url example man/stats-export.1 'lnt submit'
    file_has trace.json traceEvents
    expect 0 curl -fsS "$started_url/api/db_default/v4/nts/runs/1"
    json_is 'd["machine"]["name"], d["run"]["llvm_project_revision"]' "('ci-linux', '2')"
}

@test "process-stats-dir(1)" {
    from_swift
    cp -R old main
    cp -R old stats
    example man/process-stats-dir.1 '--merge-timers' 1
    printed Regressed
    file_has base.csv AST.NumSourceLines

    set -f
    for word in $(example_text man/process-stats-dir.1 'abs()'); do
        case $word in
        min* | max*) condition="${word%)}2, 3)" ;;
        *'()') condition="${word%)}2)" ;;
        not) condition='not 2' ;;
        True | False) condition=$word ;;
        *) condition="7 $word 2" ;;
        esac
        expect 0 process-stats-dir --evaluate "($condition) == $(python3 -Sc "print($condition)")" stats
    done
}

@test "profile-compiler-build(1)" {
    unset OCAMLPARAM
    seq 4 >a.ml
    printf 'install:\n\t"%s" a.ml\nclean:\n' "$data/sources/fake-oxcaml" >Makefile
    example man/profile-compiler-build.1 'make install'
    file_has summary.csv a.ml,cfg_irc,0.02,1,4
    printed parsing
}

@test "the files in compiler-stats(5) are read as it says" {
    example_text man/compiler-stats.5 '"inline_ms": 4}}' >a.json
    expect 0 stats-merge --by file,pass --format long a.json
    has_line src/a.x,opt/inline,time,s,0.004
    example_text man/compiler-stats.5 'opt/inline,4,3.5,1200' >b.csv
    expect 0 stats-merge --by pass --format long b.csv
    has_line opt/inline,time,s,0.004
    example_text man/compiler-stats.5 '1,stdlib,stdlib/list.ml' >records.csv
    expect 0 stats-merge records.csv
    has_line stdlib,generate/flambda2,0.034
    example_text man/compiler-stats.5 'alloc,reload,spill' >summary.csv
    expect 0 stats-merge --format long summary.csv
    has_line stdlib,generate/cfg_irc,spill,count,18

    example_text man/compiler-stats.5 'spill[count]' >baseline.csv
    expect 0 stats-compare --format json baseline.csv baseline.csv
    json_is 'sorted(r["old"] for r in d["rows"])' '[0.184031, 21, 708]'

    example_text man/compiler-stats.5 'pattern,merge,direction' >rules.csv
    records old.csv 1,M,a,Sema.N,count,count,100 1,M,a,p,sys,s,1
    records new.csv 1,M,a,Sema.N,count,count,104 1,M,a,p,sys,s,9
    expect 1 stats-compare old.csv new.csv
    expect 0 stats-compare --rules rules.csv old.csv new.csv
}
