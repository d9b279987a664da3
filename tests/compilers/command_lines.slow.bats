#!/usr/bin/env bats
# Reading the command lines of gcc and clang, and adding to them without changing their outputs.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

new_gcc=${NEW_GCC:-gcc-15}
hint='a replay gives the passes'

one_source() {
    echo 'enum { TWO = 2 };' >h.h
    printf '#include "h.h"\nint twice(int x) { return x * TWO; }\n' >a.c
}

one_module() {
    printf '%s\n' 'export module m;' 'export int one() { return 1; }' >"$1"
}

# unchanged COMMAND...: collects it into ../out, and it writes and says what it does alone.
unchanged() {
    local before plain said_alone
    before=$(find . -type f)
    said_alone=$("$@" 2>&1)
    plain=$(snapshot)
    find . -type f | { grep -vxF "$before" || true; } | xargs rm -f
    # shellcheck disable=SC2016 # That shell expands it.
    expect 0 stats-collect -o ../out --replace -- sh -c '"$@" 2>&1' sh "$@"
    [ "$output" = "$said_alone" ]
    diff <(echo "$plain") <(snapshot)
}

# replays PASS FILE: ../out replays with that pass, and writes nothing here.
replays() {
    local before
    before=$(find . -type f -exec ls -li --full-time {} +)
    rm -rf ../again
    expect 0 stats-replay --all -o ../again --rounds 1 -j1 ../out ../out
    diff <(echo "$before") <(find . -type f -exec ls -li --full-time {} +)
    has_pass ../again/new "$@"
}

# steps DIRECTORY: how many runs of clang's frontend were traced, in $output.
steps() {
    expect 0 stats-merge --by pass --select-stat ExecuteCompiler.calls "$1"
    output=$(awk -F, '$1 == "ExecuteCompiler" { print $2 }' <<<"$output")
}

agrees_with() {
    expect 0 python3 "$top/tests/support/option_tables.py" "$@"
    output_is ''
}

@test "each of gcc's options takes as many words as gcc says" {
    needs gcc
    agrees_with gcc gcc
    ! command -v "$new_gcc" >/dev/null || agrees_with gcc "$new_gcc"
}

@test "each of clang's options takes as many words as clang says" {
    needs clang-19
    agrees_with clang clang-19
    agrees_with cc1 clang-19
}

@test "every suffix that clang compiles is a source" {
    needs clang-19
    touch x.{c,C,i,ii,m,M,mi,mii,mm,h,H,hh,hpp,hxx,cc,CC,cp,cpp,CPP,cxx,CXX,c++,C++,ccm,cppm,cxxm} \
        x.{c++m,iim,iih,cl,clcpp,cli,clii,hlsl,ll,bc,pcm,pch,gch,ast,f,F90,adb,o,a,so,lib,txt}
    mapfile -t theirs < <(clang-19 -ccc-print-phases -c x.* 2>&1 |
        sed -n '/, object$/!s/.*input, "\(.*\)",.*/compile \1/p' | LC_ALL=C sort)
    [ "${#theirs[@]}" -gt 40 ]
    mkdir bin
    cp "$(type -P true)" bin/cc
    # shellcheck disable=SC2016 # That shell expands it.
    expect 0 stats-collect -o out -- sh -c 'for name in x.*; do bin/cc -c "$name"; done'
    captured out "${theirs[@]}"
}

@test "long and shortened spellings mean what the short ones do" {
    needs gcc
    one_source
    expect 0 stats-collect -o out -- sh -c 'gcc --include h.h --compile -x c /dev/null; echo >e.h
        gcc --include e.h --define-macro b.c --assemble a.c; gcc --compile a.c --output=b.o
        gcc --user-dep a.c; gcc --preprocess a.c >a.i; gcc --write-dependencies -c a.c'
    output_is 'a.o: a.c h.h'
    contains "$(cat a.d)" h.h
    jobs_of out 'short(m["file"]), short(m["variant"])'
    output_is 'a.c a.o' 'a.c a.s' 'a.c b.o'
}

@test "the build's own list of headers is kept, and not written again, however it is asked for" {
    needs gcc
    needs clang-19
    one_source
    for command in 'gcc -Wp,-MD,a.dep -Wp,-MT,a.o' 'gcc -Wp,-DA,-MMD,a.dep,-MP,-MQ,a.o' \
        'gcc -Xpreprocessor -MD -Xpreprocessor a.dep' 'gcc --write-user-dependencies -MFa.dep' \
        'clang-19 -Xclang -dependency-file -Xclang a.dep -Xclang -MT -Xclang a.o'; do
        read -ra words <<<"$command"
        rm -f a.dep
        unchanged "${words[@]}" -c a.c
        contains "$(cat a.dep)" h.h
        replays job a.c
    done
}

@test "clang -cc1 is a compile, which replays until its header changes" {
    one_source
    for clang in clang-14 clang-19; do
        needs $clang
        unchanged $clang -cc1 -triple x86_64-linux-gnu -emit-obj -main-file-name b.c -o a.o -x c a.c
        has_pass ../out ExecuteCompiler a.c
        replays ExecuteCompiler a.c
    done
    expect 0 stats-collect -o flags --flags -O2 --compiler gcc -- sh -c 'clang-19 -cc1 -S a.c; clang-19 -cc1 -E a.c'
    has_pass flags InstCombinePass a.c
    echo >>h.h
    run stats-replay --all -o stale --rounds 1 ../out ../out
    printed 'h.h has changed'
}

@test "clang-cl's options are read, and its compiles replay" {
    one_source
    mkdir objects
    cp a.c a.txt
    for clang in clang-14 clang-19; do
        needs $clang
        unchanged $clang --driver-mode=cl /nologo /WX /Brepro -MD /I . /c /Foobjects/ -- "$PWD/a.c"
        jobs_of ../out 'short(m["file"]), short(m["variant"])'
        output_is 'a.c objects/a.obj'
        has_pass ../out ExecuteCompiler a.c
        replays ExecuteCompiler a.c
    done
    unchanged clang-19 --driver-mode=cl /Brepro /showIncludes:user /Z7 /c /Tp a.txt /Fo: b
    said "a.txt: the compiler gave no stats: /Z7 would copy our options into the build's output; $hint"
    replays ExecuteCompiler a.txt
    ln -s "$(command -v clang-19)" clang-cl
    expect 0 stats-collect -o named --compiler clang-14 -- sh -c 'stats-launch ./clang-cl /c a.c; stats-launch ./clang-cl /P a.c'
    jobs_of named 'short(m["file"]), short(m["variant"])'
    output_is 'a.c a.obj'
}

@test "a module's compile has the traces of both its steps, or of neither" {
    needs clang++-19
    needs clang++-14
    one_module m.cxxm
    cp m.cxxm m.cppm
    for command in 'clang++-19 -c m.cxxm' 'clang++-19 -c m.cxxm -fmodule-output=m.pcm -o m.cxxm.o' 'clang++-14 -c m.cppm'; do
        read -ra words <<<"$command"
        expect 0 stats-collect -o ../out --replace -- "${words[@]}" -std=c++20
        steps ../out
        output_is 2
    done
    unchanged clang++-19 -std=c++20 --precompile m.cxxm
    steps ../out
    output_is 1
    unchanged clang++-19 -std=c++20 -c m.cxxm -fmodule-output
    said "each one's trace would replace the last; $hint"
    has_pass ../out job m.cxxm
    replays ExecuteCompiler m.cxxm
    steps ../again/new
    output_is 2
}

@test "gcc's modules are measured, and not replayed" {
    needs "$new_gcc"
    one_module m.cppm
    SOURCE_DATE_EPOCH=1 unchanged "$new_gcc" -std=c++20 -fmodules -c m.cppm
    has_pass ../out TOTAL m.cppm
    run stats-replay -o again --rounds 1 ../out ../out
    printed "gcc's C++ modules are written into the build tree"
}

@test "CUDA and HIP compiles pass -Werror, and the host's trace never stands for the device's" {
    needs clang-19
    echo '__attribute__((device)) int one() { return 1; }' | tee k.hip >k.cu
    common=(-Werror -nogpuinc -nogpulib -S -o k.s -fuse-cuid=none)
    for source in k.cu k.hip; do
        for side in device host; do
            unchanged clang-19 "${common[@]}" --cuda-$side-only $source
            has_pass ../out ExecuteCompiler $source
        done
    done
    unchanged clang-19 -Werror -nogpuinc -nogpulib -fsyntax-only k.cu
    said 'k.cu: the compiler gave no stats: clang gives no trace of each step that compiles for a device'
    has_pass ../out job k.cu
}

@test "where gcc would record our switch, only a replay has the passes" {
    needs gcc
    one_source
    for options in '-c -flto' '-c -frecord-gcc-switches' '-S -fverbose-asm'; do
        read -ra words <<<"$options"
        unchanged gcc -frandom-seed=1 "${words[@]}" a.c
        said "${words[1]} would copy our options into the build's output; $hint"
        has_pass ../out job a.c
        replays TOTAL a.c
    done
    unchanged gcc -flto -fno-lto -fverbose-asm -c a.c
    has_pass ../out TOTAL a.c
}

@test "where clang would record our options, only a replay has the passes" {
    one_source
    for command in 'clang-14 -MJ a.json' 'clang-19 -MJ a.json' 'clang-19 -frecord-command-line' \
        'clang-19 -g -grecord-gcc-switches' 'clang-19 -fembed-bitcode=marker'; do
        read -ra words <<<"$command"
        needs "${words[0]}"
        unchanged "${words[@]}" -c a.c
        said "would copy our options into the build's output; $hint"
        replays ExecuteCompiler a.c
    done
    unchanged clang-19 -S -fverbose-asm a.c
    has_pass ../out ExecuteCompiler a.c
}

@test "an old clang's trace does not take the place of another output" {
    needs clang-14
    one_source
    for options in '-MD -MF a.json' -foptimization-record-file=a.json '-o a.json'; do
        read -ra words <<<"$options"
        rm -f a.json
        unchanged clang-14 -c a.c "${words[@]}"
        said 'clang would write its trace over a.json'
    done
}

@test "gcc's diagnostics in JSON stay as they are" {
    needs gcc
    gcc -fdiagnostics-format=json -E -xc /dev/null >/dev/null 2>&1 || skip 'gcc has no JSON diagnostics'
    echo 'int f(void) { int unused; return 0; }' >a.c
    unchanged gcc -Wall -fdiagnostics-format=json -c a.c
    printed '"-Wunused-variable"'
    has_pass ../out TOTAL a.c
}

@test "gcc's report stays out of the build's SARIF" {
    needs "$new_gcc"
    one_source
    for option in -fdiagnostics-add-output=sarif -fdiagnostics-format=sarif-file; do
        expect 0 stats-collect -o ../out --replace -- "$new_gcc" $option -c a.c
        said "the report would go into the build's SARIF; $hint"
        run -1 grep -E 'time-?[rR]eport|stats-jobs' a.c.sarif
        replays TOTAL a.c
    done
}
