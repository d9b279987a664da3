#!/usr/bin/env bats
# stats-explain --try: the precompiled header.
# shellcheck source=tests/support/trials.bash
source "$BATS_TEST_DIRNAME/../support/trials.bash"

# Eight sources read <system.h>, which is slow to read and leaves little. d.c sets a macro for it first.
project_for_header() {
    weight=200 heavy ../system/system.h '#ifdef WIDE' 'typedef long Number;' '#else' 'typedef int Number;' '#endif' \
        'static const int unused = 1;'
    { echo '#if 0' && seq 500000 && echo '#endif'; } >>../system/system.h
    weight=20 heavy ../system/rare.h 'typedef int Rare;'
    for name in a b c e f g h; do file $name.c '#include <system.h>' "Number $name;"; done
    file d.c '#define WIDE' '#include <system.h>' '#include <rare.h>' 'Number d; Rare e;'
}

@test "gcc and clang: a precompiled header is for the compiles whose code stays, and its commands work" {
    for compiler in gcc clang; do
        mkdir $compiler
        cd $compiler
        enter_tree $compiler
        project_for_header
        collect $compiler -isystem ../system '-DWORDS="a b"' -MD
        tries 1
        json_is '[(h["text"], h["files"], h["cmake"], h["cost"] > 0) for h in d["tried"]["precompiled"]]' \
            "[('#include <system.h>\\n', ['a.c', 'b.c', 'c.c', 'e.c', 'f.c', 'g.c', 'h.c'], None, True)]"
        printed 'the code of d.c would change'
        echo '#include <system.h>' >pch.h
        python3 -c '
import json, sys
(h,) = json.load(sys.stdin)["tried"]["precompiled"]
print(h["command"], "&&", h["command"].split(" -x ")[0].replace(" -fpch-instantiate-templates", ""), h["flags"], "-Werror -c use.c")' <<<"$output" >../adopt
        file use.c 'Number use;'
        sh -e ../adopt
        [ -s pch.h.gch ] || [ -s pch.h.pch ]
        cd ../..
    done
}

@test "CMake takes the lines for a precompiled header, and builds the same code" {
    enter_tree gcc
    needs cmake
    needs ninja
    project_for_header
    file CMakeLists.txt 'cmake_minimum_required(VERSION 3.16)' 'project(p C)' \
        'include_directories(SYSTEM ../system)' 'add_library(parts OBJECT a.c b.c c.c d.c e.c f.c g.c h.c)'
    CC=gcc cmake -G Ninja -B build
    stats-collect -o ../stats -- ninja -C build
    before=$(nm -S build/CMakeFiles/parts.dir/?.c.o)
    expect 0 stats-explain --try 1 ../stats
    has_line '    target_precompile_headers(parts PRIVATE <system.h>)'
    has_line '    set_source_files_properties("d.c" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)'
    grep '^    [a-z_]*(' <<<"$output" >>CMakeLists.txt
    ninja -C build
    [ -s build/CMakeFiles/parts.dir/cmake_pch.h.gch ]
    [ "$(nm -S build/CMakeFiles/parts.dir/?.c.o)" = "$before" ]
}

@test "what the patch deletes is not precompiled" {
    enter_tree gcc
    project_for_header
    weight=2000 heavy ../system/spare.h 'typedef int Spare;'
    file all.h '#include <spare.h>' '#include <system.h>'
    for name in a b c e f g h; do file $name.c '#include "all.h"' "Number $name;"; done
    collect gcc -isystem ../system
    tries 12
    json_is '[r["include"] for r in d["tried"]["deletions"]]' "['<spare.h>']"
    json_is '[h["headers"] for h in d["tried"]["precompiled"]]' "[['<system.h>']]"
}
