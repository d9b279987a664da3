#!/usr/bin/env bats
# The history under interruption, races, merges, small disks and other ways to build.
# shellcheck disable=SC2016 # The builds' own shells expand these.
# shellcheck source=tests/support/history.bash
source "$BATS_TEST_DIRNAME/../support/history.bash"

stalls=(sh -c 'if [ -e "$HOME/stall" ] && grep -qx 1 number; then touch "$HOME/stalled"; sleep 60; fi; sh build')

@test "a killed search resumes, and the next deletes its checkouts" {
    begin
    commits 1000 1000 2000 2000 2000
    touch ../stall
    stats-history --gate code --rounds 1 c0..c4 -- "${stalls[@]}" 3>&- &
    wait_for ../stalled
    kill -KILL $!
    flock "$TMPDIR"/stats-history.* true
    built 4 0 2
    rm ../stall
    expect 1 search c0..c4 -- "${stalls[@]}"
    built 1 0 2
    has_line "$(short c2) Commit 2"
    left_nothing
}

@test "the time limit ends a build, which is not then called broken" {
    begin
    commits 1000 1000 2000
    expect 0 search --threshold 200 c0..c2 -- "${stalls[@]}"
    touch ../stall
    expect 1 search --time-limit 2s c0..c2 -- "${stalls[@]}"
    said 'out of time'
    printed "Not yet narrowed down: $(short c0)..$(short c2) (2 commits), code size +100.0%"
    output=$(notes)
    lacks failed
    left_nothing
}

@test "a command that builds nothing is trouble, and is not held against the commits" {
    begin
    commits 1 1 1 1 1 1 1 1
    refuses 'none of the 6 commits that were tried builds' search c0..c7 -- sh -c 'echo why; false'
    said why
    refuses 'no two commits of c0..c1 build' search c0..c1 -- false
    [ -z "$(git for-each-ref refs/notes)" ]
}

@test "--every finds steps that cancel" {
    begin
    commits 1000 2000 1000
    expect 0 search c0..c2 -- sh build
    printed '0 steps'
    expect 1 search --every 1 c0..c2 -- sh build
    printed 'code size +100.0%'
    printed 'code size -50.0%'
}

@test "a merge is one commit, and can be searched inside" {
    begin
    commits 1000 2000 2000
    git checkout -q -B main c0
    as_someone commit -q --allow-empty -m Meanwhile
    as_someone merge -q --no-ff -m Merge c2
    expect 1 search c0..main -- sh build
    has_line "$(short main) Merge"
    printed "To look inside, search $(short main)^..$(short main)^2."
    expect 1 search main^..main^2 -- sh build
    said "starting at $(short c0), where they part"
    has_line "$(short c1) Commit 1"
}

@test "jobs that record and push at once lose nothing, in one clone or in several" {
    begin
    commits 1000 1001 1002 1003 1004
    git clone -q --bare . ../remote
    for job in 1 2; do git clone -q ../remote "../clone$job"; done
    # The first push is held back until another has got through.
    program ../remote/hooks/pre-receive 'mkdir "$HOME/first" 2>/dev/null || exit 0' \
        'for _ in $(seq 600); do git rev-parse -q --verify refs/notes/compiler-stats && exit; sleep 0.1; done'
    pids=()
    for job in 1:0 1:1 1:1 2:1 2:2 2:3; do
        (cd "../clone${job%:*}" && record -o "$(mktemp -d ../out.XXXXXX)" --push origin \
            --head "main~${job#*:}" -- sh build) 3>&- &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid"; done
    cd ../remote
    [ "$(notes | grep -c '"cause"')" -eq 6 ]
    [ "$(git notes --ref compiler-stats show main~1 | grep -c '"cause"')" -eq 3 ]
    git fsck --strict
}

@test "a push that is refused is trouble, and the comment and the measurement stay" {
    begin
    commits 1000 1000
    git init -q --bare ../remote
    program ../remote/hooks/pre-receive 'echo no notes here; exit 1'
    refuses 'no notes here' record --push ../remote -- sh build
    said 'stored here only'
    grep -q 'No change' "$PWD.out/comment.md"
    [ "$(notes | wc -l)" -eq 1 ]
    expect 0 stats-pr -o ../out --base c0 --fetch ../absent -- sh build
    said 'warning: git cannot reach the remote'
}

@test "--record pairs the head with the anchor before the chain grows long" {
    begin
    commits 1000 1001 1002 1003 1004 1005
    for head in 1 2 3 4; do expect 0 record --head "c$head" -- sh build; done
    built 0 1 1 2 2 3 3 4
    expect 0 record -- sh build
    built 4 5 5 0
    expect 0 stats-history --show --format json
    json_is 'd["series"][0]["commits"][-1]["links"], d["series"][0]["totals"][0]["total"]["code"]["delta_pct"]' '(1, 0.5)'
}

@test "each compiler is built once for all configurations, which are kept apart" {
    begin
    program tiny '[ "$1" = -c ] || exit 0' \
        'echo ".data; .zero $(tr -dc 0-9 <"${0%/*}/a.c")" | as --noexecstack -o a.o'
    commits 100 100 300
    expect 1 search --format json --toolchain 'cat number >>"$LOG"; echo tiny' --config a=-O1 \
        --config b=-O2 c0..c2 -- cc -c a.c -o a.o
    built 2 0 1
    # The digits of "[100] = {1}" and "[300] = {1}" make 1001 and 3001.
    json_is '[(s["setup"].count("--config"), t["commit"], t["change"]["code"]["delta_pct"]) for s in d["series"] for t in s["steps"]]' \
        "[(1, '$(git rev-parse c2)', 199.8), (1, '$(git rev-parse c2)', 199.8)]"
}

@test "without a replay, whole builds take turns" {
    begin
    commits 1000 1001
    expect 0 stats-history --gate code --no-replay --repeat 2 c0..c1 -- sh build
    built 1 0 0 1 1 0
    grep -E '^total.* \+0\.1%$' <<<"$output"
}

@test "builds are made again if a system header changes during the search" {
    begin
    commits 1000 2000 2000
    touch ../system.h
    expect 1 search c0..c2 -- sh -c 'grep -qx 1 number && mkdir "$HOME/once" &&
        echo "typedef int upgraded;" >"$HOME/system.h"
        cat number >>"$LOG"; cc -include "$HOME/system.h" -c a.c'
    said 'can no longer be replayed'
    built 2 0 1 1 0 2
    has_line "$(short c1) Commit 1"
    output=$(notes)
    lacks unpaired
}

@test "on a small disk, builds make room for one another" {
    begin
    commits 1000 1000 1000 1000 1000 2000 2000 2000 2000
    mkdir ../small
    on_small_disk size=1m true || skip 'cannot mount a file system'
    expect 1 on_small_disk size=8m env TMPDIR="$HOME/small" stats-history --gate code --rounds 1 \
        c0..c8 -- sh -c 'head -c 2000000 /dev/zero >big && sh build'
    has_line "$(short c5) Commit 5"
    lacks 'Does not build'
}

@test "the page draws each step, and keeps its words as text" {
    needs chromium
    stored_history
    stats-history --show --format html -o ../page.html
    PYTHONPATH=$top/tests/support python3 -B - <<'END'
from browser import Browser
with Browser() as browser:
    browser.open("../page.html")
    assert not browser.seen("Runtime.exceptionThrown")
    assert len(browser.seen("Network.requestWillBeSent")) == 1
    assert browser.text("h1") == "1 step in 8 commits"
    row = browser.text("#step-1-1")
    for words in "<b>the</b> parser </script>", "includes <regex>", "+8.0% ± 0.2", "+5.0%":
        assert words in row, row
    assert browser.evaluate("[...document.querySelectorAll('svg')].map("
                            "chart => chart.querySelectorAll('.jump').length)") == [1, 0, 1]
    jump = browser.box(".jump")
    browser.hover(jump["right"], jump["top"] + 5)
    assert "CPU time +8.6% ± 0.4" in browser.text("#tip")
END
}

@test "history.md: a search, a record and a comment share one history" {
    begin
    printf 'all:\n\tsh build\n' >Makefile
    commits 1000 2000 2000
    git tag v1.0 c0
    git clone -q --bare . ../remote
    git remote add origin ../remote
    example docs/history.md 'history.html' 1
    grep -q 'Commit 1' history.html
    git tag v1.1 c2
    commits 2100
    example docs/history.md '--record'
    git update-ref -d refs/notes/compiler-stats
    git checkout -qb change
    as_someone commit -q --allow-empty -m Change
    example docs/history.md '--show --fetch'
    printed "$(short c1) Commit 1"
    grep 'over 1 commit since `v1.1`: .* code size +5.0%.$' stats/comment.md
}
