#!/usr/bin/env bats
# Naming the passes, files and entities behind a regression.
# shellcheck disable=SC2016 # Backticks here are markdown.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# causes_are EXPECTED ARGUMENT...: each cause's pass and share.
causes_are() {
    expect 1 stats-compare --format json "${@:2}"
    json_is '[(c["pass"], round(c["share_pct"])) for c in d["causes"]]' "$1"
}

shares_are() {
    json_is "[(s['name'], round(s['share_pct'])) for s in d['causes'][0]['$1']]" "$2"
}

# compile FILE F-SECONDS G-SECONDS: Combine works on two functions, three levels down. The other
# passes take 4 s.
compile() {
    local f=$(($2 * 1000000)) both=$((($2 + $3) * 1000000))
    trace "$1" "$(event Combine 2000000 $f _ZN3app1fEi)" "$(event Combine $((2000000 + f)) $((both - f)) g)" \
        "$(event Manager 1000000 $((both + 2000000)))" "$(event Backend 1000000 $((both + 3000000)))" \
        "$(event ExecuteCompiler 0 $((both + 4000000)))"
}

slower_combine() {
    compile old/lib/a.json 1 1 && compile new/lib/a.json 13 4
    compile old/app/b.json 1 1 && compile new/app/b.json 6 1
}

@test "one slow pass is one finding, with its modules, files and demangled functions" {
    slower_combine
    causes_are "[('Combine', 100)]" old new
    shares_are modules "[('lib', 75), ('app', 25)]"
    shares_are files "[('lib/a.json', 75), ('app/b.json', 25)]"
    shares_are entities "[('app::f(int)', 85), ('g', 15)]"
    json_is 'row("Backend", "time")["verdict"], row("Backend", "time")["echo"]' "('regressed', True)"
    expect 1 stats-compare old new
    has_line '### Regression: compile time +166.7% (20.0 s), mostly in the pass `Combine`'
    printed '| 100% | `lib/a.json` 75%, `app/b.json` 25%<br>`app::f(int)` 85%, `g` 15% |'
    output=${output%%<details>*}
    lacks Backend
}

@test "a pipe, records and a directory give the same comment, though only a regression reads entities" {
    slower_combine
    stats-collect new >new.csv
    expect 1 stats-compare old new
    diff <(echo "$output") <(stats-compare <(stats-collect old) - <new.csv)
    diff <(echo "$output") <(stats-compare old new.csv)
}

@test "a pass whose events are mostly too short to be written is not mistaken for its caller" {
    for side in old:2 new:8; do
        hidden=$((${side#*:} * 1000000))
        trace "${side%:*}/a.json" "$(event Quick 0 1000)" "$(event Manager 0 $((hidden + 1000000)))" \
            "$(event ExecuteCompiler 0 $((hidden + 2000000)))" "$(total Quick $hidden 90000)"
    done
    causes_are "[('Quick', 100)]" old new
}

@test "a new header is named, though its time lies in those that it includes" {
    trace old/a.json "$(event Source 0 1000000 a.h)" "$(event ExecuteCompiler 0 2000000)"
    trace new/a.json "$(event Source 0 1000000 a.h)" "$(event Source 1000000 6000000 bits/x.h)" \
        "$(event Source 7000000 3000000 bits/y.h)" "$(event Source 1000000 10000000 regex)" \
        "$(event ExecuteCompiler 0 12000000)"
    causes_are "[('Source', 100)]" old new
    shares_are entities "[('bits/x.h', 60), ('bits/y.h', 30), ('regex', 10)]"
    expect 1 stats-compare old new
    printed '| through `regex` |'
}

@test "paths give the nesting, for allocation too, and a pass's own part stands beside its child's" {
    records old.csv 1,m,f,{job,gen},alloc,B,1000 1,m,f,gen/{a,a/b},alloc,B,500 1,m,f,gen/c,alloc,B,100
    records new.csv 1,m,f,{job,gen},alloc,B,2000 1,m,f,gen/a,alloc,B,1500 1,m,f,gen/a/b,alloc,B,1200 \
        1,m,f,gen/c,alloc,B,100
    causes_are "[('gen/a/b', 70), ('gen/a', 30)]" old.csv new.csv
}

@test "a phase that encloses others is left out, and so is a second clock" {
    for side in old:1 new:5; do
        expr=${side#*:}
        swift_job "${side%:*}" M a "$(for clock in wall user; do
            printf '"time.swift.%s.'$clock'": %s,' typecheck-expr "$expr" typecheck-stmt "$expr.2" perform-sema "$expr.5" other 1
        done) \"time.swift-frontend.M-a.wall\": $((expr + 2))"
    done
    causes_are "[('swift.typecheck-expr', 100)]" old new
    json_is '[r["pass"] for r in d["rows"] if r["verdict"] == "regressed" and not r["echo"]]' "[None, 'swift.typecheck-expr']"
}

# swift_phases OLD NEW: each has PHASE=SECONDS, between semicolons. The job takes 100 s more than the first.
swift_phases() {
    local side timers timer
    rm -rf old new
    for side in "old;$1" "new;$2"; do
        IFS=';' read -ra timers <<<"${side#*;}"
        swift_job "${side%%;*}" M a "$(for timer in "${timers[@]}"; do
            printf '"time.swift.%s.wall": %s,' "${timer%=*}" "${timer#*=}"
        done) \"time.swift-frontend.M-a.wall\": $((100 + ${timers[0]#*=}))"
    done
}

@test "a Swift phase explains those that it lies in, wholly or partly, and no others" {
    swift_phases 'SIL optimization=5;Serialization, swiftmodule=1' 'SIL optimization=15;Serialization, swiftmodule=11'
    causes_are "[('swift.Serialization, swiftmodule', 100)]" old new
    swift_phases 'perform-sema=20;typecheck-expr=10;typecheck-decl=4;SILGen-function=1' \
        'perform-sema=40;typecheck-expr=30;typecheck-decl=10;SILGen-function=3'
    causes_are "[('swift.typecheck-expr', 100)]" old new
    swift_phases 'perform-sema=10;typecheck-stmt=8;typecheck-decl=2' 'perform-sema=20;typecheck-stmt=18;typecheck-decl=5'
    causes_are "[('swift.typecheck-stmt', 100)]" old new
    swift_phases 'typecheck-expr=4;precheck-target=1' 'typecheck-expr=14;precheck-target=11'
    causes_are "[('swift.precheck-target', 100)]" old new
    swift_phases 'perform-sema=20;typecheck-decl=5;typecheck-expr=10' 'perform-sema=40;typecheck-decl=19;typecheck-expr=20'
    expect 1 stats-compare --format json old new
    causes_named "['swift.typecheck-expr', 'swift.typecheck-decl']"
    swift_phases 'SILGen-function=4;SomeRequest=2' 'SILGen-function=16;SomeRequest=10'
    expect 1 stats-compare --format json old new
    causes_named "['swift.SILGen-function', 'swift.SomeRequest']"
    swift_phases 'SILGen=10;IRGen=2' 'SILGen=22;IRGen=10'
    expect 1 stats-compare --format json old new
    causes_named "['swift.SILGen', 'swift.IRGen']"
}

@test "when only the whole build is shown to regress, its increase is still divided" {
    records old.csv {1,2,3},m,f,job,cpu,s,10.001
    records new.csv {1,2,3},m,f,job,cpu,s,12.001
    printf '%s\n' 1,m,f,a,time,s,2 2,m,f,a,time,s,6 3,m,f,a,time,s,4 1,m,f,b,time,s,6 2,m,f,b,time,s,2 3,m,f,b,time,s,4 >>old.csv
    printf '%s\n' 1,m,f,a,time,s,3 2,m,f,a,time,s,7 3,m,f,a,time,s,5 1,m,f,b,time,s,6.5 2,m,f,b,time,s,2.5 3,m,f,b,time,s,4.5 >>new.csv
    causes_are "[('a', 50), ('b', 25)]" old.csv new.csv
    json_is 'row("a", "time")["verdict"]' inconclusive
    expect 1 stats-compare old.csv new.csv
    has_line '| all else | | | | | 25% |'
}

@test "a file that regressed is explained by its own passes" {
    records old.csv 1,m,big,{job,emit},time,s,100 1,m,small,job,time,s,2 1,m,small,{parse,emit},time,s,1
    records new.csv 1,m,big,{job,emit},time,s,110 1,m,small,job,time,s,5 1,m,small,parse,time,s,4 1,m,small,emit,time,s,1
    causes_are "[('parse', 100)]" --by file old.csv new.csv
    shares_are files "[('small', 100)]"
}

@test "a compiler that reports no passes still has its files named" {
    records old.csv 1,m,{a,b},job,cpu,s,1
    records new.csv 1,m,a,job,cpu,s,4 1,m,b,job,cpu,s,2
    expect 1 stats-compare old.csv new.csv
    has_line '### Regression: CPU time +200.0% (4.00 s), mostly in `a`'
    printed '| :no_entry: | `a` 75%, `b` 25% |'
}

@test "no file is singled out where the change is spread over many" {
    records old.csv 1,m,{a..e},job,cpu,s,1
    records new.csv 1,m,{a..e},job,cpu,s,2
    expect 1 stats-compare old.csv new.csv
    has_line '### Regression: CPU time +100.0% (5.00 s)'
    printed '| :no_entry: | spread out |'
}

@test "rounded shares stay in order, and add up" {
    # Of 10 s, 25.6%, 25.52%, 24.51% and 24.37%; each rounded alone, they add up to 101.
    records old.csv 1,m,{a,b,c,d},{job,parse},time,s,1
    records new.csv 1,m,a,{job,parse},time,s,3.56 1,m,b,{job,parse},time,s,3.552 \
        1,m,c,{job,parse},time,s,3.451 1,m,d,{job,parse},time,s,3.437
    expect 1 stats-compare old.csv new.csv
    has_line '| `parse` | file | `a` 26%, `b` 26%, `c` 24%, `d` 24% |'
}

@test "a pass over a whole file does not give that file again as an entity" {
    for side in old:1 new:5; do
        printf '%s\n' run,module,file,pass,metric,unit,value,entity \
            1,src,src/{a,b}.c,{job,Whole},time,s,"${side#*:}", \
            "1,src,src/"{a.c,b.c}",Whole,time,s,${side#*:},../src/a.c" >"${side%:*}.csv"
    done
    causes_are "[('Whole', 100)]" old.csv new.csv
    shares_are entities '[]'
}

@test "reading the entities repeats no warning" {
    slower_combine
    : >new/empty.json
    expect 1 stats-compare --select-module lib --select-module absent old new
    printed 'app::f(int)'
    [ "$(grep -c 'empty.json' <<<"$stderr"),$(grep -c "'absent'" <<<"$stderr")" = 1,1 ]
}

@test "in a profile the symbol is named, and not its callers" {
    printf 'main;run;hot 1000\nmain;run;cold 1000\nmain;rare 3\n' >old.folded
    printf 'main;run;hot 9000\nmain;run;cold 1000\nmain;other 4\n' >new.folded
    causes_are "[('hot', 100)]" old.folded new.folded
    json_is '{r["verdict"] for r in d["rows"]} & {"added", "removed"}' 'set()'
}

@test "shares add up, and each interval holds its figure, in random builds" {
    expect 0 python3 "$top/tests/support/laws.py" shares
}

@test "the shares of CPU time are of user and system time together" {
    # x gains 3 s of user time and loses 2 s of system time; y gains 3 s of system time.
    records old.csv {1,2,3},{x,y},f,parse,{user,sys},s,4.000001
    records new.csv {1,2,3},x,f,parse,{'user,s,7','sys,s,2'} {1,2,3},y,f,parse,{'user,s,4','sys,s,7'}
    expect 1 stats-compare --format json old.csv new.csv
    json_is 'd["causes"][0]["metric"]' cpu
    shares_are modules "[('y', 75), ('x', 25)]"
}

@test "no warning is given twice, though the inputs are read again for entities" {
    slower_combine
    echo '{"format": 1, "state": "complete", "root": "/project"}' >new/stats-run.json
    stats-merge --spread old >new/merged.csv
    echo '{"parse": "12msec"}' >new/other.json
    stats-merge old >summary.csv
    expect 1 stats-compare --divide-by 2 --baseline summary.csv old new
    said 'is --divide-by right?'
    said 'passed over new/other.json'
    said 'passed over new/merged.csv'
    diff <(sort <<<"$stderr") <(sort -u <<<"$stderr")
}
