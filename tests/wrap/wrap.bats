#!/usr/bin/env bats
# stats-collect -o DIR -- BUILD...
# shellcheck disable=SC2016 # The build's own shell expands these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

# A build whose one counter is 10 the first time that it runs, then 20, and so on.
build='echo build >>log; n=$(grep -c build log)
    echo "{\"A.N\": ${n}0}" >"$STATS_DIR/stats-$n-swift-frontend-M-a-linux-o-O-$n.json"'

# runs_are DIRECTORY RUN,VALUE...
runs_are() {
    expect 0 stats-merge --by run,pass "$1"
    output=$(awk -F, '$2 == "A.N" { print $1 "," $3 }' <<<"$output")
    output_is "${@:2}"
}

@test "every build is prepared, and neither warm-ups nor preparation are kept" {
    expect 0 stats-collect -o deep/out --repeat 2 --warmup 2 \
        --prepare 'echo prepare >>log; touch "$STATS_DIR/probe.stats"' -- sh -c "$build"
    [ "$(xargs <log)" = "prepare build prepare build prepare build prepare build" ]
    runs_are deep/out 1,30 2,40
}

@test "the build keeps its arguments and streams, and STATS_DIR is absolute" {
    expect 0 stats-collect -o out -- sh -c 'cd /; cat; echo "$1 $2 $STATS_DIR" >&2; echo "{\"a\": 1}" >"$STATS_DIR/x"' \
        sh --repeat -- <<<input
    output_is input
    build_said "--repeat -- $(pwd -P)/out/run-1"
}

@test "a directory that is in use needs --append or --replace" {
    stats-collect -o out --repeat 2 -- sh -c "$build"
    refuses "out is not empty; --append" stats-collect -o out -- sh -c "$build"
    stats-collect -o out --append -- sh -c "$build"
    runs_are out 1,10 2,20 3,30
    mkdir out/notes precious
    touch precious/file
    ln -s "$PWD/precious" out/run-2/link
    stats-collect -o out --replace -- sh -c "$build"
    runs_are out 1,40
    [ -d out/notes ]
    [ -e precious/file ]
    cp -R out/run-1 out/notes
    refuses "lies outside the run-N directories" stats-merge out
}

@test "a directory that we did not make is never deleted or added to" {
    mkdir -p mine/run-1
    touch mine/run-1/precious
    for mode in --replace --append --keep-going; do
        refuses "stats-collect did not make it" stats-collect -o mine $mode -- sh -c "$build"
    done
    stats-collect -o out -- sh -c "$build"
    mv mine/run-1 out/run-2
    refuses "out/run-2: stats-collect did not make it" stats-collect -o out --replace -- sh -c "$build"
    [ -e out/run-2/precious ]
    runs_are out 1,10
}

@test "a build that fails gives its status, and its repetition is never counted" {
    expect 7 stats-collect -o new --repeat 3 -- sh -c "$build; [ \$n = 1 ] || exit 7"
    [ ! -e new/run-3 ]
    runs_are new 1,10
    said "the build failed in repetition 2, which is left out: exit status 7"
    expect 1 stats-compare new/run-1 <(stats-merge new)
    run -127 stats-collect -o absent -- ./absent-command
    printed "cannot run ./absent-command"
}

@test "a build that newly fails is a regression, and has no summary" {
    stats-collect -o old -- sh -c "$build"
    expect 1 stats-collect -o new -- false
    expect 1 stats-compare old <(stats-collect new)
    has_line '### Regression: the build fails'
    refuses "no repetition is complete" stats-merge new
    refuses "nothing to compare" stats-compare new old
}

@test "a failed preparation, a deleted directory and a build without stats give status 2" {
    refuses "--prepare command failed with exit status 1" stats-collect -o a --prepare false -- sh -c "$build"
    refuses "--prepare command deleted" stats-collect -o b --prepare 'rm -r b' -- sh -c "$build"
    [ ! -e log ]
    refuses "the build wrote no stats" stats-collect -o c -- true
}

@test "a stopped or killed collector leaves a repetition that is not counted" {
    for signal in TERM KILL; do
        rm -rf out log ready
        stats-collect -o out --repeat 3 -- sh -c "$build; [ \$n = 1 ] || {
            touch \"\$STATS_DIR/cut.stats\"; echo \$\$ >pid; touch ready; exec sleep 30; }" 3>&- &
        collector=$!
        wait_for ready
        refuses "another stats-collect is writing" stats-collect -o out --replace -- true
        kill -s $signal $collector
        wait $collector || ended=$?
        [ "$(kill -l "$ended")" = $signal ]
        # Only a signal that can be caught is passed on to the build.
        if [ $signal = KILL ]; then kill "$(cat pid)"; else run -1 kill -0 "$(cat pid)"; fi
        runs_are out 1,10
        said "repetition 2 did not finish"
    done
}

@test "--oxcaml extends OCAMLPARAM, for the build alone" {
    show='echo "$OCAMLPARAM"; echo "{\"a\": 1}" >"$STATS_DIR/x"'
    ours="profile=1,dump-into-csv=1,timings-precision=6,dump-dir=$(pwd -P)"
    expect 0 env -u OCAMLPARAM stats-collect -o a -- sh -c "$show"
    output_is ''
    expect 0 env -u OCAMLPARAM stats-collect -o b --oxcaml -- sh -c "$show"
    output_is "_,$ours/b/run-1"
    expect 0 env OCAMLPARAM=g=1,_,O3=1 stats-collect -o c --oxcaml --repeat 2 --prepare "$show" -- sh -c "$show"
    output_is g=1,_,O3=1 "g=1,_,O3=1,$ours/c/run-1" g=1,_,O3=1 "g=1,_,O3=1,$ours/c/run-2"
    expect 0 env OCAMLPARAM=_,g=1 stats-collect -o d,e --oxcaml -- sh -c "$show"
    output_is ":_:g=1:${ours//,/:}/d,e/run-1"
}

@test "paths are relative to where the build ran, so two checkouts match" {
    for side in old new; do
        mkdir $side-tree
        (cd $side-tree && stats-collect -o ../$side -- sh -c \
            'printf "pass name,time\nfile=$(pwd -P)/lib/a.ml/,1.0s\n" >"$STATS_DIR/profile.csv"')
    done
    expect 0 stats-merge --by file old
    has_line lib/a.ml,1
    expect 0 stats-compare old new
    lacks 'only in the new build'
}

@test "a real Swift build, before and after a change" {
    needs swiftc
    collect() {
        stats-collect -o "$1" --repeat 2 --prepare 'rm -f ./*.o' -- \
            sh -c 'swiftc -c -parse-as-library -module-name Live -stats-output-dir "$STATS_DIR" a.swift'
    }
    printf 'func f%s() {}\n' 1 2 >a.swift
    collect old
    printf 'func f%s() {}\n' 3 4 5 >>a.swift
    collect new
    expect 0 stats-merge --select-stat NumFunctionsParsed <(stats-collect old)
    has_line Live,Parse.NumFunctionsParsed,2
    expect 1 stats-compare --format json old new
    json_is 'row("Parse.NumFunctionsParsed", "count")["delta_pct"]' 150
}
