#!/usr/bin/env bats
# stats-pr, on small git repositories.
# shellcheck disable=SC2016 # The builds' own shells expand these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

commit() { git add -A && git commit -qm "$1"; }

# A project whose build reports the number in the file `cost`, and logs it with its directory.
# The branch `change` raises it from 100 to 150, and main has since moved on to 999.
begin() {
    needs git
    unset "${!GIT_@}"
    export HOME=$PWD GIT_CONFIG_NOSYSTEM=1 TMPDIR="$PWD/tmp dir" LOG=$PWD/log
    printf '%s\n' '[user]' name=test email=test@example.invalid '[init]' defaultBranch=main \
        '[protocol "file"]' allow=always >.gitconfig
    out="$PWD/it's out"
    mkdir "$TMPDIR" 'my project'
    cd 'my project' || return
    git init -q
    cat >build <<'END'
set -e
mkdir objects
echo "$(cat cost) $PWD" >>"$LOG"
echo "{\"AST.NumSourceLines\": $(cat cost)}" >"$STATS_DIR/stats-1-swift-frontend-M-a.swift-linux-o-O-1.json"
END
    echo 100 >cost && commit base
    git branch change
    echo 999 >cost && commit later
    git checkout -q change
    echo 150 >cost && commit change
}

once() { stats-pr -o "$out" --replace --no-replay --repeat 1 "$@"; }
built() { diff <(echo "$*") <(cut -d' ' -f1 "$LOG" | xargs) && rm "$LOG"; }
heading_has() { contains "$(head -n 1 "$out/comment.md")" "$1"; }
comment_has() { contains "$(<"$out/comment.md")" "$1"; }
left_nothing() { [ -z "$(ls -A "$TMPDIR")" ]; }

# A copy of stats-pr in ~/bin, beside links to the tools, which a test may then replace.
own_tools() {
    tools=$(dirname "$(command -v stats-collect)")
    mkdir ../bin
    cp "$tools/stats-pr" ../bin
    ln -s "$tools"/stats-{collect,replay,compare} ../bin
}

@test "the head is compared with the merge base, in turn, in new checkouts of equal length" {
    begin
    expect 1 stats-pr -o "$out" --no-replay -- sh build
    [ -z "$output" ]
    comment_has '+50.0%'
    [ "$(awk '{ print length }' "$LOG" | sort -u | wc -l)" -eq 1 ]
    built 100 150 150 100 100 150
    left_nothing
}

@test "--steady spares Swift's jobs the work that they race for" {
    begin
    program "$HOME/bin/swift-frontend" 'for last; do :; done' '[ "$1" = -version ] || echo "x$last" >>"$LOG"'
    job=(--collect-option=--jobs-only --gate cpu -- "$HOME/bin/swift-frontend" -frontend -c a.swift -index-system-modules)
    expect 0 once --steady "${job[@]}"
    built x-resolve-imports xa.swift x-resolve-imports xa.swift
    expect 0 once "${job[@]}"
    built x-index-system-modules x-index-system-modules
}

@test "revisions come from options, or from CI's variables" {
    begin
    expect 0 once --base main -- sh build
    built 999 150
    expect 1 once --head=main --target change -- sh build
    built 100 999
    git update-ref refs/remotes/origin/release HEAD
    echo 160 >cost && commit more
    GITHUB_BASE_REF=release expect 1 once -- sh build
    built 150 160
    CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse HEAD^) expect 1 once -- sh build
    built 150 160
    GITHUB_BASE_REF=absent refuses "there is no revision 'origin/absent'" once -- sh build
    refuses "'main' adds no commit to 'main'" once --head main -- sh build
    git checkout -q --orphan apart && commit apart
    refuses "'main' and 'HEAD' have no merge base" once -- sh build
    heading_has 'The comparison failed'
}

@test "the user's repository is left as it is, also from a hook" {
    begin
    git tag -m one v1 HEAD^
    echo 1 >cost && git stash -q
    echo 2 >cost && git add cost && echo 3 >cost && touch untracked build
    before=$(snapshot)
    GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index expect 1 once \
        --prepare 'git describe && git clean -fdx && git checkout -qb mine && git tag new' -- sh build
    said "changes that are not committed are not measured"
    said v1-1-g
    built 100 150
    diff <(echo "$before") <(snapshot)
}

@test "a signal stops the build, and leaves a comment that says so and nothing else" {
    begin
    before=$(snapshot)
    # INT goes to the whole group, as from a terminal. TERM goes to stats-pr alone, as from CI.
    for stop in 'killpg 2' 'kill 15'; do
        python3 - "$stop" stats-pr -o "$out" --replace -- sh -c 'echo $$ >"$LOG"; exec sleep 60' <<'END'
import os, pathlib, signal, subprocess, sys, time
how, number = sys.argv[1].split()
log = pathlib.Path(os.environ["LOG"])
log.write_text("")
signal.signal(signal.SIGINT, signal.SIG_DFL)
script = subprocess.Popen(sys.argv[2:], start_new_session=True)
while not log.read_text() and script.poll() is None:
    time.sleep(0.02)
getattr(os, how)(script.pid, int(number))
assert script.wait(30) == -int(number)
END
        expect 1 kill -0 "$(<"$LOG")"
        comment_has 'did not finish'
        left_nothing
    done
    diff <(echo "$before") <(snapshot)
}

@test "a head that fails is a regression, and a base that fails is trouble" {
    begin
    expect 1 once -- sh -c 'sh build && grep -q 100 cost'
    heading_has Regression
    comment_has fail
    expect 1 once -- sh -c 'grep -q 100 cost && sh build'
    heading_has Regression
    comment_has fail
    expect 1 once --prepare 'grep -q 100 cost' -- sh build
    comment_has 'the --prepare command failed in the head'
    expect 1 once --toolchain 'grep -q 100 cost && echo /bin/sh' -- sh build
    comment_has 'the --toolchain command failed in the head'
    refuses 'the build failed in the base' once -- sh -c 'grep -q 150 cost && sh build'
    heading_has 'The comparison failed'
    refuses 'could not measure the head' once -- sh -c 'grep -q 150 cost || sh build'
    heading_has 'The comparison failed'
    left_nothing
}

@test "a shallow clone works if it has the base, and otherwise says what to fetch" {
    begin
    git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow
    cd ../shallow
    refuses 'this clone is shallow; fetch its history' once --target origin/main -- sh build
    comment_has 'fetch-depth: 0'
    expect 0 once --base origin/main --prepare 'git log' -- sh build
    built 999 150
}

@test "a partial clone and a linked worktree work" {
    begin
    git config uploadpack.allowFilter true
    git clone -q --filter=blob:none "file://$PWD" ../partial
    git -C ../partial worktree add -q --detach ../linked
    cd ../linked
    expect 1 once --target origin/main -- sh build
    built 100 150
}

@test "each side has its own submodules, and the build runs in the matching directory" {
    begin
    git clone -q "$PWD" ../outer
    cd ../outer
    git submodule -q add '../my project' 'the lib'
    git -C 'the lib' checkout -q HEAD^ && commit old
    git -C 'the lib' checkout -q change && commit new
    mkdir below && touch below/file && commit below
    expect 1 once --base HEAD~2 -- sh -c 'cd "the lib" && sh build'
    built 100 150
    # Now only from its URL.
    git clone -q "$PWD" ../bare-of-submodules
    cd ../bare-of-submodules
    expect 1 once --base HEAD~2 -- sh -c 'cd "the lib" && sh build'
    built 100 150
    mv '../my project' ../moved
    refuses 'cannot get the submodule the lib' once --base HEAD~2 -- sh build
    expect 0 once --base HEAD~2 --no-submodules -- sh build
    built 150 150
    # Now only from the user's copy.
    cd ../outer/below
    expect 0 once --base HEAD -- sh -c 'cd "../the lib" && sh build'
    built 150 150
    refuses 'has no directory below/' once --base HEAD^ -- true
}

@test "the build gets the user's words and variables as they are" {
    begin
    words=("it's" '' '$HOME `id` "a" \n *' $'two\nlines\n' --help -- $'caf\xe9')
    name=mine side=theirs expect 1 once -- sh -c \
        'printf "[%s]" "$name" "$side" "$@" >"$HOME/words"; sh build' sh "${words[@]}"
    cmp ../words <(printf '[%s]' mine theirs "${words[@]}")
    refuses 'no revision' once --base $'@all\n\n# `x`\xff' -- true
    comment_has $'\n'"    there is no revision '@all??# \`x\`?'"
}

@test "options reach stats-compare, and mistakes in them are found before any build" {
    begin
    refuses "--threshold takes a percentage" once --threshold much -- sh build
    refuses "unknown or ambiguous option --nope" once --compare-option --nope -- sh build
    refuses "unknown or ambiguous option --nope" once --nope -- sh build
    refuses "--granularity takes a whole number" once --collect-option=--granularity=x -- sh build
    refuses "one --baseline for each pair" once --config a= --config b= --compare-option=--baseline=x -- sh build
    refuses "--link takes" once --artifact-url ftp://ci.example -- sh build
    refuses "--prepare needs an argument" once --prepare '' -- sh build
    refuses "--repeat takes a whole number" once --repeat 0 -- sh build
    refuses "--base needs an argument" once --base -- sh build
    refuses "--config takes NAME=FLAGS" once --config -O2 -- sh build
    refuses "two configurations are named 'a'" once --config a=-O1 --config a=-O2 -- sh build
    refuses "--workload needs --toolchain" once --workload . -- sh build
    refuses "must end by printing the compiler's path" once --toolchain 'echo done' -- sh build
    refuses "put -- before the build command" once sh build
    refuses "give the build command" once --
    refuses "give -o DIR" stats-pr -- sh build
    [ ! -e "$LOG" ]
    expect 0 once --threshold 60 -- sh build
    refuses "stats-compare could not compare" once --gate absent -- sh build
    heading_has 'The comparison failed'
    cd "$TMPDIR"
    GIT_CEILING_DIRECTORIES=$HOME refuses "run this in a git work tree" once -- true
}

@test "only a directory of ours is replaced, and only when asked" {
    begin
    mkdir "$out" && echo mine >"$out/comment.md"
    refuses "stats-pr did not make it" once -- sh build
    heading_has mine
    rm "$out/comment.md"
    expect 1 once --keep -- sh build
    [ "$(cat "$TMPDIR"/*/1/{old,new}/cost | xargs)" = '100 150' ]
    refuses "--replace starts again" stats-pr -o "$out" -- sh build
    comment_has '--replace starts again'
}

@test "the tools are found beside stats-pr, and then on PATH" {
    begin
    own_tools
    rm ../bin/stats-{collect,replay,compare}
    expect 1 ../bin/stats-pr -o ../one --no-replay --repeat 1 -- sh build
    PATH=${PATH#"$tools":} expect 1 "$tools/stats-pr" -o ../two --no-replay --repeat 1 -- sh build
    built 100 150 100 150
}

# On top of `begin`: a C file that the head makes bigger if BIG is defined.
add_c_project() {
    needs "$1"
    printf 'int f(int x) { return x * 3; }\nconst char *where = __FILE__;\n' >a.c && commit c
    printf '#ifdef BIG\nchar table[100000] = {1};\n#endif\n' >>a.c && commit big
}

@test "each configuration is built with its flags, and gets its own section" {
    begin
    add_c_project gcc
    expect 1 once --base HEAD^ --config 'plain one=' --config 'big=-O1 -DBIG' \
        --compare-option --format=json --gate 'job\.code' -- sh -c 'gcc -c "$PWD/a.c"'
    output=$(<"$out/comment.md")
    # The first is equal to the byte, though the object holds its checkout's path.
    json_is '[(r["label"], round(r["new"] - r["old"], -3), r["new"] == r["old"]) for r in d["rows"]
        if (r["pass"], r["metric"]) == ("job", "code")]' "[('plain one', 0, True), ('big', 100000, False)]"
}

@test "on Linux each side is built once and replayed, and the flame graph is linked" {
    begin
    add_c_project clang
    [ "$(uname -s)" = Linux ] || skip 'replay needs Linux'
    set -- -o "$out" --replace --base HEAD^ --rounds 2 --gate 'job\.code'
    expect 1 stats-pr "$@" --config a=-DBIG --config b= --artifact-url https://ci.example/files/ -- \
        sh -c 'cat cost >>"$LOG" && clang -c a.c'
    built 150 150 150 150
    [ "$(cd "$out/data/2" && echo {.,replay}/new/run-*)" = './new/run-1 replay/new/run-1 replay/new/run-2' ]
    comment_has 'https://ci.example/files/flame-1.html'
    comment_has 'https://ci.example/files/flame-2.html'
    grep -q '"a.c"' "$out/flame-2.html"
    run -1 grep -F -e "$TMPDIR" -e "$out" "$out/flame-2.html"
    expect 0 stats-pr "$@" --artifact-url 'https://ci.example/run?id=1' -- clang -c a.c
    comment_has 'https://ci.example/run?id=1'
    [ "$(cd "$out" && echo *)" = 'comment.md commits.txt data flame.html stats-pr.txt' ]
    refuses '--budget takes a time' stats-pr "$@" --budget soon -- true
    refuses '--only: ' stats-pr "$@" --replay-option='--only=(' -- true
}

@test "whole builds are repeated where a replay would miss most of the work, or cannot be had" {
    begin
    add_c_project gcc
    expect 1 stats-pr -o "$out" --repeat 2 -- sh build
    said 'repeating the whole builds instead'
    built 100 150 150 100
    expect 0 stats-pr -o "$out" --replace --repeat 2 --rounds 1 --base HEAD^ --gate 'job\.code' -- \
        sh -c 'cat cost >>"$LOG"; cp a.c b.c; cp a.c c.c; gcc -c a.c; gcc -c b.c; gcc -c c.c; rm b.c c.c'
    said 'repeating the whole builds instead'
    built 150 150 150 150
    own_tools
    rm ../bin/stats-replay
    ! PATH=${PATH#"$tools":} command -v stats-replay || skip 'stats-replay is installed'
    PATH=${PATH#"$tools":} expect 1 ../bin/stats-pr -o "$out" --replace --repeat 2 -- sh build
    said 'paired replay needs Linux'
    built 100 150 150 100
}

@test "a file that the head breaks is named" {
    begin
    add_c_project gcc
    echo 'int g;' >b.c && commit b
    echo 'int g = ;' >b.c && commit broken
    expect 1 stats-pr -o "$out" --base HEAD^ -- sh -c 'gcc -c a.c && gcc -c b.c'
    comment_has b.c
    comment_has fail
}

@test "with --toolchain, each revision is a compiler, and both build the same workload" {
    begin
    needs cc
    # It writes as many kilobytes as its revision's cost, and logs what it was given.
    cat >tiny <<'END'
#!/bin/sh
[ "$1" = -c ] || exit 0
cost=$(cat "$(dirname "$0")/../cost")
echo "$cost:$(cat "$2")" >>"$LOG"
echo ".data; .zero ${cost}000" | as --noexecstack -o "$4"
END
    chmod +x tiny && echo base >a.c && commit tiny
    echo 300 >cost && echo head >a.c && commit slower
    set -- --base HEAD^ --toolchain 'echo noise && mkdir bin && cp tiny bin && echo bin/tiny' \
        --compare-option=--format=json
    expect 1 once "$@" -- cc -c a.c -o a.o
    built 150:base 300:base
    output=$(<"$out/comment.md")
    json_is 'row("job", "code")["old"], row("job", "code")["new"]' '(150000, 300000)'
    mkdir '../work load' && echo other >'../work load/b.c'
    expect 1 once "$@" --workload '../work load' -- sh -c '"$STATS_COMPILER" -c b.c -o b.o'
    built 150:other 300:other
    [ "$(ls -A '../work load')" = b.c ]
}

@test "after a mistake on the command line, the same directory serves without --replace" {
    begin
    refuses "there is no revision 'absent'" stats-pr -o "$out" --base absent -- sh build
    expect 1 stats-pr -o "$out" --no-replay --repeat 1 -- sh build
    comment_has '+50.0%'
}

@test "a refusal takes the earlier verdict away, and leaves its measurements" {
    begin
    expect 1 once -- sh build
    cp "$out/comment.md" ../verdict
    kept() { (cd "$out" && snapshot | grep -v comment.md); }
    before=$(kept)
    refused() {
        cp ../verdict "$out/comment.md"
        refuses "$1" stats-pr "${@:2}"
        heading_has 'The comparison failed'
        comment_has "$1"
        diff <(echo "$before") <(kept)
    }
    refused '--replace starts again' -o "$out" -- sh build
    refused 'option --nope' --nope -o "$out" --replace -- sh build
    refused '--repeat takes' --repeat 0 -o "$out" --replace -- sh build
    refused '--threshold takes' -o "$out" --replace --threshold much -- sh build
    refused 'no revision' -o "$out" --replace --base absent -- sh build
    refused 'give the build command' -o "$out" --replace
    refused 'put -- before' -o "$out" cc -o a.o a.c
    [ ! -e a.o ]
    TMPDIR=$HOME/absent refused 'cannot make a temporary directory' -o "$out" --replace -- sh build
    cp ../verdict "$out/comment.md"
    expect 0 stats-pr -o "$out" --help
    cmp ../verdict "$out/comment.md"
    mkdir ../theirs && echo mine >../theirs/comment.md
    refuses 'option --nope' stats-pr -o ../theirs --nope -- sh build
    [ "$(cat ../theirs/*)" = mine ]
}

# start OPTION...: a run in the background, as $running, that waits in --prepare for the file `go`.
start() {
    stats-pr -o "$out" --replace --no-replay --repeat 1 "$@" --prepare \
        'sh -c '\''echo $$ >"$HOME/pid"; touch "$HOME/ready"
            for _ in $(seq 600); do [ -e "$HOME/go" ] || sleep 0.05; done'\''; true' -- sh build \
        >/dev/null 2>&1 3>&- &
    running=$!
    wait_for ../ready
    rm ../ready
}

has_ended() {
    for _ in {1..200}; do
        kill -0 "$1" 2>/dev/null || return 0
        sleep 0.05
    done
    return 1
}

@test "a second run in the same directory is refused, and changes nothing" {
    begin
    start
    before=$(cd "$out" && snapshot)
    refuses 'another stats-pr is writing there' once -- sh build
    refuses 'option --nope' once --nope -- sh build
    diff <(echo "$before") <(cd "$out" && snapshot)
    touch ../go
    wait "$running" || [ $? -eq 1 ]
    comment_has '+50.0%'
    built 100 150
}

@test "a killed run's commands end, and the next run deletes its checkouts and no others" {
    begin
    [ "$(uname -s)" = Linux ] || skip 'needs Linux'
    expect 1 once -- sh build
    start
    kill -9 "$running"
    has_ended "$(<../pid)"
    comment_has 'did not finish'
    mkdir -p "$TMPDIR"/stats-pr.theirs/1
    left=$(<"$out/checkouts.txt")
    chmod a-w "$left/1/old"
    expect 1 once -- sh build
    [ "$(ls -A "$TMPDIR")" = stats-pr.theirs ]
    printf %s "$TMPDIR/stats-pr.theirs" >"$out/checkouts.txt"
    expect 1 once -- sh build
    [ -d "$TMPDIR"/stats-pr.theirs/1 ]

    start --keep
    kill -9 "$running"
    left=$(<"$out/checkouts.txt")
    expect 1 once -- sh build
    said "$left is left in place"
    [ -f "$left/1/old/cost" ]
}

@test "a command that ignores the request to stop is killed, even as an orphan" {
    begin
    [ "$(uname -s)" = Linux ] || skip 'needs Linux'
    program ../stubborn 'trap "" TERM' 'echo $$ >"$HOME/pid"' 'touch "$HOME/ready"' 'exec sleep 60'
    stats-pr -o "$out" --prepare '("$HOME/stubborn" &); sleep 60' -- sh build >/dev/null 2>&1 3>&- &
    wait_for ../ready
    kill $!
    wait $! || [ $? -eq 143 ]
    expect 1 kill -0 "$(<../pid)"
    left_nothing
}

@test "a head that is killed, or fails only once, or no worse than the base, is not to blame" {
    begin
    refuses 'killed by SIGKILL' once --prepare 'grep -q 100 cost || kill -9 $$' -- sh build
    heading_has 'The comparison failed'
    refuses 'killed by SIGKILL' once --toolchain 'grep -q 100 cost || kill -9 $$; echo /bin/sh' -- sh build
    refuses 'killed by SIGKILL' once -- sh -c 'sh build; grep -q 100 cost || kill -9 $$'
    program ../bin/mycc '[ "$1" != -c ] || grep -q 100 cost || kill -9 $$'
    refuses 'a compile was killed by SIGKILL' once --collect-option="--measure=$HOME/bin/mycc" -- \
        sh -c 'touch a.c; stats-launch "$HOME/bin/mycc" -c a.c || exit 1'
    rm "$LOG"
    refuses 'now fails in the base too' once -- sh -c 'sh build; mkdir "$HOME/only-once"'
    built 100 150 100
    refuses 'worked on a second try' once -- sh -c 'sh build; grep -q 100 cost || ! mkdir "$HOME/hiccup"'
    built 100 150 100 150
    [ "$(ls "$out/data")" = 1 ]
    left_nothing
}

@test "a full disk is trouble, and a broken head on a small one is still a regression" {
    begin
    mkdir ../small
    on_small_disk size=1m true || skip 'cannot mount a file system'
    set -- env TMPDIR="$HOME/small" stats-pr -o "$out" --replace --no-replay --repeat 1
    # As a compiler does, it deletes its partial output.
    refuses 'machine may be at fault' on_small_disk size=2m "$@" -- \
        sh -c 'sh build; head -c 1200000 /dev/zero >big || { rm big; exit 1; }'
    heading_has 'The comparison failed'
    refuses 'machine may be at fault' on_small_disk size=2m "$@" -- \
        sh -c 'sh build; grep -q 100 cost || head -c 3000000 /dev/zero >big || { rm big; exit 1; }'
    [ "$(ls "$out/data")" = 1 ]
    refuses 'TMPDIR ran out of space' on_small_disk size=2m "$@" -- \
        sh -c 'sh build; grep -q 100 cost || { cat /dev/zero >big; sleep 0.5; rm big; exit 1; }'
    refuses 'TMPDIR ran out of space or inodes' on_small_disk nr_inodes=200 "$@" -- \
        sh -c 'sh build; grep -q 100 cost || seq 200 | xargs touch'
    expect 1 on_small_disk size=2m "$@" -- sh -c 'sh build; grep -q 100 cost'
    heading_has Regression
    # Here the output is on it, and holds an earlier verdict.
    program ../twice 'set -- stats-pr -o "$HOME/small/out" --replace --no-replay --repeat 1 -- sh build' \
        '"$@"; cat /dev/zero >"$HOME/small/filler"; "$@"; status=$?' 'cat "$3/comment.md"; exit $status'
    expect 2 on_small_disk size=1m ../twice
    lacks Regression
}

@test "no temporary path reaches the comment" {
    begin
    own_tools
    rm ../bin/stats-compare
    program ../bin/stats-compare '[ "$1" != --only-check-options ] || exit 0' \
        'tree=$(tail -n 1 "$LOG" | cut -d" " -f2-)' \
        'echo "[$tree/a.h] [$tree] [$(echo "$tree/b.h" | sed "s/ /\\\\ /g")]"'
    expect 0 ../bin/stats-pr -o "$out" --no-replay --repeat 1 -- sh build
    [ "$(<"$out/comment.md")" = '[a.h] [.] [b.h]' ]
    refuses 'must end by printing' once --toolchain 'echo "$PWD/bin/absent"' -- sh build
    comment_has "it printed 'bin/absent'"
}

@test "the build before a replay has no reports, and those that are repeated have them" {
    begin
    [ "$(uname -s)" = Linux ] || skip 'replay needs Linux'
    own_tools
    rm ../bin/stats-{collect,replay,compare}
    program ../bin/stats-collect '[ "$1" = --only-check-options ] || echo "$4" >>"$HOME/fourth"' \
        "exec '$tools/stats-collect' \"\$@\""
    program ../bin/stats-replay 'echo "$*" >"$HOME/replayed"' '[ "$1" = --only-check-options ]'
    program ../bin/stats-compare 'echo "$*"'
    expect 0 ../bin/stats-pr -o "$out" --repeat 2 --all --growth off -- sh build
    [ "$(xargs <../fourth)" = '--jobs-only --jobs-only -- --' ]
    contains "$(<../replayed)" ' --all'
    comment_has ' --growth=off'
    rm ../fourth
    expect 0 ../bin/stats-pr -o "$out" --replace --no-replay --repeat 1 -- sh build
    [ "$(xargs <../fourth)" = '-- --' ]
}
