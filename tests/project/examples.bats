#!/usr/bin/env bats
# That every example of the docs is tested. Each code block must be named, in any bats file, by
# `example` or `example_text` (see helpers.bash), or by a comment. A ```console block needs none.
# shellcheck disable=SC2016 # Backticks are a page's text.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

examples() { python3 -S "$top/tests/support/examples.py" "$@"; }

@test "every example is tested, or listed with a reason" {
    examples untested
}

@test "an example that no test names is found, in each kind of page" {
    mkdir -p tests/support docs man
    cp "$top/tests/support/examples.py" tests/support
    printf 'Text\n\n    one\n\n    more\n\n- a list\n\n  ```sh\n  two\n  ```\n\n```console\n$ ls\n```\n' >README.md
    printf '.Bd -literal\nthree\n.Ed\n.Dl four\n.Dl five\n' >man/a.1
    printf '%s man/a.1 %s\n' example "'five'" '# cannot run:' "'four'" >tests/a.bats
    expect 1 python3 tests/support/examples.py untested
    [ "$(cut -d: -f4 <<<"$stderr" | xargs)" = "one two three four" ]
}

@test "every option that a page gives to a tool is one of its own" {
    needs_library libcurl
    expect 0 examples options
    [ "${#lines[@]}" -gt 40 ]
    while read -r tool option page; do
        options_of "$tool" | grep -x -e "$option" >/dev/null || echo "$page: $tool has no $option"
    done <<<"$output" | diff /dev/null -
}
