#!/usr/bin/env bats
# The comment says when a change lengthens the critical path.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# job FILE NAME NEEDS SECONDS...: a row for each run, paired if `pairing` is set.
job() {
    local out=$1 name=$2 needs=$3 run=0 time
    shift 3
    [ -e "$out" ] || echo run,module,file,pass,metric,unit,value,pairing,needs >"$out"
    for time; do
        echo "$((++run)),m,$name,job,cpu,s,$time,${pairing:-},\"$needs\""
    done >>"$out"
}

path_is() {
    run stats-compare --format json old.csv new.csv
    json_is 'list(d["comparisons"][0]["critical_path"].values())' "$1"
}

@test "a new dependency lengthens the path, though no job is slower" {
    pairing=p
    for side in old new; do
        job $side.csv '*gen*' a 2 2.01 1.99
        job $side.csv app 'c b' 1 1 1
    done
    job old.csv user.c b 3 3.02 2.98
    job new.csv user.c 'b d;d,5,6,gen a' 3.01 3 2.99
    path_is "[4, 6, True, ['*gen*', 'user.c', 'app']]"
    expect 0 stats-compare old.csv new.csv
    # shellcheck disable=SC2016 # It is markdown.
    printed 'grew from 4.00 s to 6.00 s of CPU time: `*gen*` → `user.c` → `app`.'
}

@test "a slower job off the path does not lengthen it, and nor does noise" {
    pairing=p
    job old.csv short.c a 1 1 1 && job new.csv short.c a 2 2 2
    job old.csv long.c b 3 3 3 && job new.csv long.c b 2.7 4.5 3.3
    path_is "[3, 3.5, False, ['long.c']]"
    run stats-compare old.csv new.csv
    lacks 'critical path'
}

@test "one run a side, or a machine that is a little slower throughout, is no longer path" {
    job old.csv a.c a 3 && job new.csv a.c a 4
    path_is "[3, 4, False, ['a.c']]"
    rm ./*.csv
    job old.csv a.c a 3 3.01 2.99 && job new.csv a.c a 3.24 3.25 3.23
    job old.csv b.c b 1 1.3 0.7 && job new.csv b.c b 1.08 0.76 1.4
    path_is "[3, 3.24, False, ['a.c']]"
    rm ./*.csv
    job old.csv a.c a 3 3.01 2.99 && job new.csv a.c a 3.6 3.61 3.59
    path_is "[3, 3.6, False, ['a.c']]"
    job old.csv b.c b 2 2.01 1.99 && job new.csv b.c b 2 2.01 1.99
    path_is "[3, 3.6, True, ['a.c']]"
}

@test "a job may start on a part of another, and whatever needs it waits for the whole" {
    for side in old new; do
        job $side.csv base a 10
        job $side.csv middle 'b a@200' 3
    done
    job old.csv app 'c b' 1
    job new.csv app 'c b@500' 9
    path_is "[11, 12.5, False, ['base', 'middle', 'app']]"
}

@test "needs that are damaged, or go in a circle, give some path" {
    for side in old new; do
        job $side.csv a.c 'a b ff @ z' 1
        job $side.csv b.c 'b a;c,' 2
    done
    path_is "[3, 3, False, ['b.c', 'a.c']]"
}

@test "with a job that was not timed, the path is not known" {
    pairing=p
    job old.csv a.c a 1 1 1 && job new.csv a.c a 2 2 2
    printf '%s,m,b.c,job,code,B,9,p,b\n' 1 2 3 | tee -a old.csv >>new.csv
    run stats-compare --format json old.csv new.csv
    json_is 'd["comparisons"][0]["critical_path"]' None
}
