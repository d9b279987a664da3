#!/usr/bin/env bats
# stats-history and stats-pr --record, on real builds whose sizes are known.
# shellcheck disable=SC2016 # The builds' own shells expand these.
# shellcheck source=tests/support/history.bash
source "$BATS_TEST_DIRNAME/../support/history.bash"

@test "a step is found with each commit built once, and nothing is measured twice or touched" {
    begin
    commits 10000 10050 10100 15150 15150
    echo untracked >file
    before=$(git for-each-ref && snapshot | grep -v '\.git/objects/')
    expect 1 search c0..c4 -- sh build
    built 4 0 2 3
    has_line "$(short c3) Commit 3"
    printed 'code size +50.0%'
    printed 'table grew'
    grep -E '^creep .* \+1\.0%$' <<<"$output"
    grep -E '^total.* \+51\.5%$' <<<"$output"
    said "build 3 of about 4: $(short c2) Commit 2"
    said 'no compile differs'
    diff <(echo "$before") <({ git for-each-ref && snapshot; } | grep -v -e '\.git/objects/' -e notes/compiler-stats)
    git fsck --strict
    left_nothing
    first=$output
    expect 1 search c0..c4 -- sh build
    built
    [ "$output" = "$first" ]
    commits 15150
    expect 1 search c0..c5 -- sh build
    built 5 0 4
}

@test "a commit that does not build is stepped over, named and remembered" {
    begin
    commits 10000 -1 8000
    expect 0 search c0..c2 -- sh build
    built 2 0 1
    said 'negative'
    printed 'code size -20.0%'
    grep -E '^    (in a\.c|.*table.*)$' <<<"$output"
    has_line "Does not build: $(short c1) Commit 1"
    expect 0 search c0..c2 -- sh build
    built
    expect 0 search --retry c0..c2 -- sh build
    built 1
}

@test "the notes name the command and the compiler, but no secret, directory or count of cores" {
    begin
    commits 1000 1000
    set -- c0..c1 -- sh build "$HOME/my dir/x" -I/opt/private/include --token plain-word
    API_TOKEN=in-variable CFLAGS=-DFAST expect 0 search --prepare ': https://me:in-url@host.invalid/a' \
        "$@" in-variable PASSWORD=in-word -j8
    built 1 0
    output=$(notes)
    json_is 'd["compiler"][0].isalpha(), d["base"]' "(True, '$(git rev-parse c0)')"
    printed '"build":"sh build '
    printed 'CFLAGS=-DFAST'
    for word in in-variable in-word in-url plain-word private "$HOME" "$TMPDIR"; do lacks "$word"; done
    API_TOKEN=new-value CFLAGS=-DFAST expect 0 search --prepare ': https://me:other@host.invalid/a' \
        "$@" new-value PASSWORD=new-word -j 2
    built
    expect 0 search c0..c1 -- sh build
    built 1 0
}

@test "--record stores a comparison, and a later comment tells the drift since the release" {
    begin
    commits 10000 11000
    git tag 'v1.0-@all' c0
    git init -q --bare ../remote
    git remote add origin ../remote
    expect 0 record -- sh build
    built 0 1
    [ -z "$(git -C ../remote for-each-ref)" ]
    expect 0 stats-history --show --push origin
    printed 'code size +10.0%'
    [ "$(git -C ../remote for-each-ref --format='%(refname)')" = refs/notes/compiler-stats ]
    git update-ref -d refs/notes/compiler-stats
    commits 11000 11000
    expect 0 stats-pr -o ../out --base c2 --rounds 1 --fetch origin -- sh -ec $'sh build -j4\n'
    output=$(grep Drift ../out/comment.md)
    printed 'Drift before this change, over 1 commit since `v1.0-@all`: CPU time '
    printed 'code size +10.0%. The history ends 1 commit before the base.'
    [ "$(notes | wc -l)" -eq 1 ]
}

@test "an end that does not build is trouble, and is tried again" {
    begin
    commits 1000 1000 9000
    set -- --prepare "[ ! -e '$LOG.down' ] || ! grep -q 9000 a.c" c0..c2 -- sh build
    touch "$LOG.down"
    expect 2 search "$@"
    said 'an end of c0..c2 does not build'
    has_line "Does not build: $(short c2) Commit 2"
    rm "$LOG.down"
    expect 1 search "$@"
    printed 'code size +800.0%'
    expect 0 stats-history --show
    lacks 'Does not build'
    # Nothing but the step differs.
    contains "$(tr -s ' ' <<<"$output")" 'creep 0.0% 0.0% 0.0%'

    git tag v2 c2
    commits 9000
    expect 0 stats-pr -o ../out --base c2 --rounds 1 "${@:1:2}" -- sh build
    grep -F 'ends at the release `v2`, so there is no drift' ../out/comment.md
}
