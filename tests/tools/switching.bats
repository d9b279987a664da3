#!/usr/bin/env bats
# The examples in docs/switching.md.
# shellcheck source=tests/tools/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

@test "each example prints what the page shows" {
    ln -s "$data" testdata
    unset OCAMLPARAM
    # shellcheck disable=SC2016 # Markdown.
    sed -n '/^```console$/,/^```$/{/^```/!p}' "$top/docs/switching.md" >page.txt
    sed -n 's/^\$ //p' page.txt >commands.sh
    [ "$(wc -l <commands.sh)" -gt 10 ]
    diff <(grep -v '^\$ ' page.txt) <(sh commands.sh 2>&1 | tr -d '\r')
}
