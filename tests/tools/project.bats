#!/usr/bin/env bats
# The manual, and setting the project up.
# shellcheck source=tests/tools/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

@test "every option in --help is in the manual" {
    for tool in stats-{collect,merge,compare,replay,flame,export}; do
        expect 0 "$tool" --help
        options=$(grep -oE '^ +(-., )?--[a-z-]+' <<<"$output" | sed 's/.*--//')
        [ "$(wc -l <<<"$options")" -gt 8 ]
        for option in $options; do
            grep -qE "^\.It .*Fl -$option( |$)" "$top/man/$tool.1" "$top/man/stats-collect.1"
        done
        expect 0 "$tool" --version
        printed "$tool (compiler-stats) "
    done
}

@test "configure names the package of each missing library" {
    mkdir headers
    echo '#error absent' | tee headers/csv.h >headers/pcre2.h
    # A copy, because configure refuses a source tree that has been built in.
    mkdir -p source/src/tools
    cp -R "$top"/{configure,build-aux} source
    touch source/src/tools/collect.c
    expect 1 source/configure CPPFLAGS="-I$PWD/headers"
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
