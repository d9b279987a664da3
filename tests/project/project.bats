#!/usr/bin/env bats
# The manual, and setting the project up.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

@test "each tool's manual has the options of its --help, and no others" {
    documented() { sed -n '/^\.It .*Fl -/p' "$top/man/$1.1" | grep -oE 'Fl -[a-z-]+' | sed 's/Fl /-/' | sort -u; }
    for tool in $(tools); do
        [ "$tool" != stats-post ] || [[ $(stats-merge --version) != *libcurl* ]] || continue
        # Those that every reading tool has are in one page.
        common=$(options_of "$tool" | grep -qx -e --exclude-stat && documented stats-collect || true)
        diff /dev/null <(comm -23 <(options_of "$tool" | sort) <(sort <(documented "$tool") - <<<"$common"))
        diff /dev/null <(comm -13 <(options_of "$tool" | sort) <(documented "$tool"))
        contains "$(options_of "$tool")" --version
        expect 0 "$tool" --version
        printed "$tool (compiler-stats) "
    done
}

@test "the manual passes mandoc's lint at every level" {
    needs mandoc
    run --separate-stderr mandoc -T lint "$top"/man/*.[1-9]
    [ "$status" -le 1 ]
    # It looks for references only among the system's pages, where these need not be.
    known=$(basename -a "$top"/man/*.[1-9] {cc,curl,objdump,perf-annotate,perf-record,xdg-open}.1)
    expect 1 grep -vF -e 'outdated mandoc.db' -f <(sed 's/^/manual not found: Xr /; y/./ /' <<<"$known") \
        <<<"${output:-outdated mandoc.db}"
}

@test "what starts with every compile loads neither libcurl nor libarchive" {
    needs ldd
    expect 0 ldd "$(command -v stats-launch)"
    printed libc.so
    lacks libcurl
    lacks libarchive
}

# configure_without HEADER...: in a copy, because configure refuses a tree that has been built in.
configure_without() {
    mkdir -p headers/curl source/src/tools
    for header; do echo '#error absent' >"headers/$header"; done
    cp -R "$top"/{configure,build-aux,Makefile.in,config.h.in} source
    chmod -R u+w source
    touch source/src/tools/collect.c
    source/configure --disable-dependency-tracking CPPFLAGS="-I$PWD/headers"
}

@test "configure ends by saying what it leaves out" {
    configure_without curl/curl.h archive.h >log 2>&1
    output=$(tail -n 3 log)
    has_line "Left out, without libcurl: stats-post and --lnt-submit."
    has_line "Left out, without libarchive: reading archives and compressed files."
}

@test "configure names the package of each missing library" {
    expect 1 configure_without csv.h pcre2.h
    said "libcsv: install libcsv-dev"
    said "PCRE2: install libpcre2-dev"
    [[ $stderr != *jansson* ]]
}

@test "without apt, set-up lists what is missing" {
    mkdir bin
    ln -s "$(command -v cat)" "$(command -v env)" bin
    refuses "Please install these, under your system's names for them: gcc" \
        env PATH="$PWD/bin" "$top/scripts/install-packages" build
    said libcsv-dev
    [[ $stderr != *bats* ]]
}

@test "no folder of src uses one above it, or looks into a compiler's" {
    expect 0 "$top/scripts/check-layers"
    mkdir -p src/{read,judge,compilers/gcc}
    echo '#include "wrap/wrap.h"' >src/read/a.c
    echo '#include "compilers/gcc/gcc.h"' >src/judge/b.c
    echo '#include "compilers/rust/rust.h"' >src/compilers/gcc/c.c
    expect 1 "$top/scripts/check-layers" src
    said 'src/read/a.c:1: read may not use wrap'
    said 'src/judge/b.c:1: only its record may tell of compilers/gcc'
    said 'src/compilers/gcc/c.c:1: compilers/gcc may not use compilers/rust'
}
