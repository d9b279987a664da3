#!/usr/bin/env bats
# profile-compiler-build, and OxCaml's table.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# checkout PARAMETERS: a tree whose Makefile sets its compilers' OCAMLPARAM, as OxCaml's does.
# shellcheck disable=SC2016 # For make.
checkout() {
    needs make
    unset OCAMLPARAM MAKEFLAGS
    mkdir lib
    seq 3 >lib/a.ml
    seq 5 >lib/b.ml
    cp "$data/sources/fake-oxcaml" ocamlopt
    printf 'built:\n\tOCAMLPARAM="%s" ./ocamlopt lib/b.ml lib/a.ml\n' "${1:-\$(BUILD_OCAMLPARAM)}" >Makefile
    printf '\t%s\n' "${2:-:}" 'touch $@' >>Makefile
}

table_is() {
    diff <(printf '%s\r\n' 'file,pass name,time,reload,spill' ,,s,, "$@") summary.csv
}

@test "it leaves the table, and profiles that the other tools read" {
    checkout
    expect 0 profile-compiler-build make
    [[ $stderr != *warning* ]]
    table_is lib/a.ml,cfg_irc,0.02,1,3 lib/b.ml,cfg_irc,0.02,1,5
    expect 0 stats-merge --by pass --select-stat parsing.time _profile
    has_line parsing,0.02
}

@test "only the main context is profiled, where the Makefile can tell them apart" {
    # shellcheck disable=SC2016 # For make.
    checkout '$(BUILD_OCAMLPARAM),$(MAIN_CONTEXT_OCAMLPARAM)' \
        'OCAMLPARAM="$(BUILD_OCAMLPARAM)" ./ocamlopt lib/a.ml'
    expect 0 profile-compiler-build make
    table_is lib/a.ml,cfg_irc,0.02,1,3 lib/b.ml,cfg_irc,0.02,1,5
}

@test "each run starts afresh, with the user's settings, and repetitions are averaged" {
    checkout
    profile-compiler-build make
    OCAMLPARAM=_,regalloc=ls expect 0 profile-compiler-build --repeat=2 \
        --prepare 'rm built; seq 2 >>lib/a.ml' -- make
    table_is lib/a.ml,cfg_ls,0.02,1,6 lib/b.ml,cfg_ls,0.02,1,5
    expect 0 profile-compiler-build --dump-dir 'my profiles' -o other.csv ./ocamlopt lib/b.ml
    grep lib/b.ml,cfg_irc other.csv
}

@test "a build that fails or compiles nothing leaves the table as it was" {
    checkout
    profile-compiler-build make
    cp summary.csv before.csv
    expect 2 profile-compiler-build make
    said "up to date"
    echo error >lib/a.ml
    expect 3 profile-compiler-build ./ocamlopt lib/a.ml
    cmp summary.csv before.csv
}

@test "mistakes are refused before the build, and nobody's files are deleted" {
    mkdir _profile
    touch _profile/precious.csv
    refuses _profile profile-compiler-build touch built
    refuses "give the build's command" profile-compiler-build
    refuses "unknown option --fast" profile-compiler-build --fast touch built
    refuses "-o needs an argument" profile-compiler-build -o
    refuses "its directory does not exist" profile-compiler-build -o no/s.csv touch built
    refuses "can have none" profile-compiler-build --dump-dir a,b touch built
    [ -e _profile/precious.csv ]
    [ ! -e built ]
}

@test "the table's counters are in alphabetical order, whatever their names" {
    printf '%s\n' 'pass name,time,counters' 'file=a.ml//p,0.5s,[Z = 1; block = 2; size = 3]' >p.csv
    expect 0 stats-merge --format oxcaml p.csv
    output_is $'file,pass name,time,Z,block,size\r' $',,s,,,\r' $'a.ml,p,0.5,1,2,3\r'
}

@test "the table leaves out what the wrapper measured" {
    records r.csv 1,.,a.ml,job,cpu,s,1 1,.,a.ml,job,instructions,count,9 1,.,a.ml,p,spill,count,2
    expect 0 stats-merge --format oxcaml r.csv
    output_is $'file,pass name,spill\r' $',,\r' $'a.ml,p,2\r'
}

@test "the table of a wrapped build leaves out the C compiler's reports" {
    needs clang-19
    seq 4 >a.ml
    echo 'int stub;' >stub.c
    # shellcheck disable=SC2016 # The build's own shell expands it.
    OCAMLPARAM=_,regalloc=irc stats-collect -o d --oxcaml -- \
        sh -c '"$0" a.ml && clang-19 -c stub.c' "$data/sources/fake-oxcaml"
    expect 0 stats-merge --by file,pass d
    printed stub.c,ExecuteCompiler
    expect 0 stats-merge --format oxcaml d
    output_is $'file,pass name,time,reload,spill\r' $',,s,,\r' $'a.ml,cfg_irc,0.02,1,4\r'
}
