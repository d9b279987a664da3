#!/usr/bin/env bats
# No secret reaches what is uploaded, and a compile that has one still replays.
# shellcheck disable=SC2016 # The build's own shell expands these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

# leaks_none PATTERN PATH...: in their names or their bytes, or in our state directory.
leaks_none() {
    run -1 grep -rE "$1" "${@:2}" "$XDG_STATE_HOME"
    run -1 grep -E "$1" <(find "${@:2}")
}

# Its compile fails unless every secret has its value.
collect_both() {
    needs "$1"
    mkdir sdk-FROMPATH
    seq -f 'static inline int f%g(int x) { return x; }' 2000 >sdk-FROMPATH/h.h
    echo '-DAPI_KEY=FROMFILE_1' >options
    printf '%s\n' '#include <h.h>' 'enum { FROMFILE_1 = 3, FROMLIST = 4 };' \
        '_Static_assert(sizeof TOKEN == 10 && API_KEY == 3 && db_password == 4 && PIN_SECRET == 7, "");' >a.c
    for side in old new; do
        DEPLOY_TOKEN=FROMPATH stats-collect -o $side --granularity 0 -- sh -c "$2"'
            "$0" -DTOKEN=\"FROMMACRO\" @options -Wp,-Ddb_password=FROMLIST -D PIN_SECRET=7 -I"$PWD/sdk-FROMPATH" -c a.c' "$1"
    done
}

@test "secrets from macros, response files and paths are not stored, and are put back in a replay" {
    collect_both clang ''
    expect 0 stats-replay --all -o paired --rounds 1 old new
    [ -z "$stderr" ]
    expect 0 stats-merge --by entity paired/new
    printed 'sdk-{secret-DEPLOY_TOKEN}/h.h'
    leaks_none 'FROM(PATH|FILE|LIST|MACRO)|SECRET=7' old new paired
}

@test "so is one that the build takes out of its compiler's environment" {
    collect_both gcc 'unset DEPLOY_TOKEN'
    expect 0 stats-replay --all -o paired --rounds 1 old new
    [ -z "$stderr" ]
    has_pass paired/new TOTAL a.c
    leaks_none 'FROM(PATH|FILE|LIST|MACRO)' old new paired
    echo >>sdk-FROMPATH/h.h
    refuses 'sdk-{secret-DEPLOY_TOKEN}/h.h has changed' stats-replay --all -o again old new
}

@test "another machine cannot put them back, and says so" {
    collect_both gcc ''
    [ -z "$(find "$XDG_STATE_HOME" -type f -perm /077)" ]
    XDG_STATE_HOME=$PWD/elsewhere refuses "its command has a secret" stats-replay --all -o paired old new
}

@test "a failed compile, the checkout's path and the build's own stats keep none" {
    needs gcc
    mkdir tree-hunter22 && cd tree-hunter22
    echo wrong >hunter22.c
    MY_PASSWORD=hunter22 expect 1 stats-collect -o ../out -- sh -c \
        'echo "{\"file\": \"hunter22.x\", \"time\": 1}" >"$STATS_DIR/hunter22.json"; gcc -c hunter22.c'
    cd ..
    leaks_none hunter22 out
}

@test "two builds with different secrets match, and ordinary words and figures stay" {
    needs gcc
    for side in old new; do
        mkdir -p $side/lexer-$side-value
        echo 'int a;' >$side/lexer-$side-value/parser.c
        (cd $side && A_TOKEN=$side-value B_TOKEN=000000 KEY_TYPE=parser stats-collect -o ../$side.stats -- \
            gcc -DTOKENIZER=parser -DMAX_TOKEN=1 -c lexer-$side-value/parser.c)
    done
    expect 0 stats-compare --by file --gate 'job\.code' --format json old.stats new.stats
    json_is '{r["file"] for r in d["rows"] if r["file"]}, d["excluded"]' "({'lexer-{secret-A_TOKEN}/parser.c'}, [])"
}
