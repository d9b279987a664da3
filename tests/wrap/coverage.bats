#!/usr/bin/env bats
# Seeing all of a build: compilers under interpreters, the time in no job, and temporary names.
# shellcheck disable=SC2016 # The build's own shell expands these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

# bytecode_compiler NAME: OCaml's, as its own build has it before it is installed.
bytecode_compiler() {
    needs ocamlrun
    needs ocamlopt.byte
    mkdir -p "$(dirname "$1")"
    LC_ALL=C sed '1s|^#!/usr|#!/abc|' "$(command -v ocamlopt.byte)" >"$1"
    echo 'let a = List.map succ [1]' >a.ml
    echo 'let b = 2' >b.ml
}

# spinner NAME: a static program that uses as many milliseconds of CPU time as its argument says.
spinner() {
    needs cc
    printf '%s\n' '#include <stdlib.h>' '#include <time.h>' \
        'int main(int c, char **v) { while (clock() < atol(v[c - 1]) * 1000) {} }' >spin.c
    mkdir -p "$(dirname "$1")"
    cc -static spin.c -o "$1" || skip "cc cannot link statically"
}

# command_of DIRECTORY EXPRESSION: that Python, over the account `c` of run-1, into $output.
command_of() {
    output=$(python3 -c '
import json, sys
c = json.load(open(sys.argv[1] + "/run-1/stats-run.json"))["command"]
print(*eval("[" + sys.argv[2] + "]"))' "$1" "$2")
}

# account FILE RUN JOBS UNSEEN: adds a repetition with those seconds, all unseen ones in `gen`.
account() {
    [ -e "$1" ] || echo run,module,file,pass,metric,unit,value,job,status >"$1"
    printf '%s\n' "$2,.,a.c,job,cpu,s,$3,1," "$2,,gen,command,unseen-cpu,s,$4,2,run-command" \
        "$2,,,command,command-cpu,s,$(($3 + $4)),3,run-command" >>"$1"
}

@test "a compiler under ocamlrun has its own jobs and passes, and replays" {
    bytecode_compiler boot/ocamlopt
    for side in old new; do
        mkdir $side && cp a.ml b.ml $side
        (cd $side && stats-collect -o ../$side.stats -- sh -c \
            'ocamlrun ../boot/ocamlopt -c a.ml && "$(command -v ocamlrun)" -b -I . ../boot/ocamlopt -c b.ml')
    done
    has_pass old.stats generate a.ml b.ml
    jobs_of old.stats 'm["program"], [os.path.basename(word) for word in m["interpreter"]]'
    output_is "../boot/ocamlopt ['ocamlrun', '-b', '-I', '.']" "../boot/ocamlopt ['ocamlrun']"
    expect 0 stats-replay --all --rounds 1 -o paired old.stats new.stats
    [ -z "$stderr" ]
    has_pass paired/new generate a.ml b.ml
}

@test "--measure and --compiler reach a compiler under an interpreter" {
    bytecode_compiler boot/ocamlopt
    cp boot/ocamlopt ocamlopt
    build='ocamlrun boot/ocamlopt -c a.ml && ocamlrun ./ocamlopt -c b.ml'
    expect 0 stats-collect -o one --measure ./ocamlopt -- sh -c "$build"
    captured one 'compile b.ml'
    expect 0 stats-collect -o both --measure ocamlrun -- sh -c "$build"
    captured both 'compile a.ml' 'compile b.ml'
    expect 0 stats-collect -o bytecode --compiler ./ocamlopt -- ocamlrun boot/ocamlopt -c a.ml
    jobs_of bytecode 'short(m["program"]), "interpreter" in m'
    output_is 'ocamlopt True'
    expect 0 stats-collect -o native --compiler ocamlopt.opt -- ocamlrun boot/ocamlopt -c a.ml
    jobs_of native 'os.path.basename(m["program"]), "interpreter" in m'
    output_is 'ocamlopt.opt False'
}

@test "a script that is named to its interpreter is a compiler when it is chosen" {
    touch a.x
    echo 'import sys; open(sys.argv[-1], "w").write("made")' >mine.py
    expect 0 stats-collect -o out --measure ./mine.py -- sh -c 'python3 mine.py a.x -o a.y; python3 -c pass'
    captured out 'compile a.x'
    [ "$(cat a.y)" = made ]
}

@test "gcc's own build calls it xgcc, and its cc1 is never a compiler" {
    needs gcc
    echo 'int a;' | tee a.c >b.c
    ln -s "$(command -v gcc)" xgcc
    ln -s "$(command -v gcc)" unknown
    expect 0 stats-collect -o out -- sh -c './xgcc -c a.c && ./unknown -c b.c'
    captured out 'compile a.c'
    has_pass out TOTAL a.c
}

@test "time in no job is put down to its program, static, without our environment or orphaned" {
    spinner tools/spin
    cp tools/spin orphan
    echo 'int a;' >a.c
    expect 0 stats-collect -o out -- sh -c \
        'cc -c a.c; (./orphan 300 && touch ended &); env -i tools/spin 900; until [ -e ended ]; do sleep 0.1; done'
    said "of CPU time; the rest was mostly tools/spin"
    command_of out '1.2e9 <= c["unseen_ns"] < c["cpu_ns"] < 2.5e9, c["wall_ns"] >= 9e8'
    output_is 'True True'
    command_of out '[p["name"] for p in c["unseen_programs"][:2]]'
    output_is "['tools/spin', 'orphan']"
    jobs_of out 'm["cpu_ns"]'
    command_of out "c['cpu_ns'] - c['unseen_ns'] == $output"
    output_is True
}

@test "a build with no compile says where its time went" {
    spinner compile
    refuses "no compile was caught in its" stats-collect -o out -- ./compile 400
    said "mostly in compile."
}

@test "a clear rise in the unseen part is a regression, through a replay and through records" {
    spinner gen
    echo 'int a;' >a.c
    stats-collect -o old -- sh -c 'cc -c a.c; ./gen 200'
    stats-collect -o new -- sh -c 'cc -c a.c; ./gen 1500'
    stats-replay -o paired --rounds 2 old new
    expect 1 stats-compare paired/old paired/new
    [[ ${lines[0]} == '### Regression: CPU time outside the measured compiles rose from '*', mostly in `gen`' ]]
    diff <(stats-compare old new) <(stats-compare <(stats-collect old) <(stats-collect new))
    expect 0 stats-compare --gate 'job\.code' old new
    expect 0 stats-compare --exclude-timers old new
    lacks "measured part"
}

@test "a verdict says that it covers the measured part when the rest could hide a change" {
    account old.csv 1 90 10
    account new.csv 1 90 14
    expect 0 stats-compare old.csv new.csv
    has_line '### No change in the measured part above the thresholds'
    output=${output//&nbsp;/ }
    output=${output//$'\xc2\xa0'/ }
    printed "90.0 s of the new build's 104 s of CPU time. The rest took 14.0 s, mostly in \`gen\`, against 10.0 s"
    expect 0 stats-compare --format json old.csv new.csv
    json_is '[d["comparisons"][0][side + "_command"]["unseen"] for side in ("old", "new")]' '[10, 14]'
    account small.csv 1 91 9
    expect 0 stats-compare small.csv small.csv
    has_line '### No change above the thresholds'
}

@test "one run shows a rise of over half in the unseen part, and three one of over a fifth" {
    account old.csv 1 100 100
    account half.csv 1 100 150
    account more.csv 1 100 151
    account slow.csv 1 140 160
    expect 0 stats-compare old.csv half.csv
    expect 1 stats-compare old.csv more.csv
    expect 0 stats-compare old.csv slow.csv
    for run in 2 3; do
        account old.csv $run 100 100
        account half.csv $run 100 121
    done
    expect 1 stats-compare old.csv half.csv
}

@test "a damaged account is refused" {
    program bin/gcc true
    stats-collect -o out -- bin/gcc -c a.c
    sed -i.bak 's/"unseen_ns": [0-9]*/"unseen_ns": -1/' out/run-1/stats-run.json
    refuses 'stats-run.json: "command": a time is negative' stats-merge out
}

@test "temporary names give way to ones that last" {
    needs cc
    echo 'int main(void) { return 0; }' >a.c
    cat >build.sh <<'END'
cc -c a.c -o a.o.$$ && mv a.o.$$ a.o
cc a.o -o program-$$ && mv program-$$ program
cp a.c gen$$.c && cc -c gen$$.c -o kept.o && rm gen$$.c
file=$(mktemp "$TMPDIR/camlprimXXXXXX.c") && cp a.c "$file" && cc -c "$file" -o "$file.o" && rm "$file" "$file.o"
place=$(mktemp -d) && cp a.c "$place/Left2.c" && cc -c "$place/Left2.c" -o "$place/left.o"
cp a.c parser.c && cc -c parser.c && rm parser.c
END
    mkdir ../temporary
    TMPDIR=$(cd ../temporary && pwd) expect 0 stats-collect -o out --repeat 2 -- sh build.sh
    jobs_of out 'short(m["file"]), short(m["variant"])'
    output_is '(temporary)/*.c (temporary)/*.o' '(temporary)/*/Left2.c (temporary)/*/left.o' '*.c kept.o' \
        'a.c a.o' 'parser.c parser.o' 'program program'
    expect 0 stats-merge out
    [ -z "$stderr" ]
}

@test "a hand-written configure's probes leave no doubt, but a real failure is one" {
    needs cc
    "$top/scripts/benchmarks/make-workload" . gcc 1 30
    cat >build.sh <<'END'
try() { echo "$1" >try$$.c; cc try$$.c -o try$$ 2>/dev/null; rm -f try$$.c try$$; }
try '#include <absent.h>'
try 'int main(void) { return 0; }'
echo wrong >fixed.c; cc -c fixed.c 2>/dev/null; sleep 0.02; echo '#error' >fixed.c
cc -O2 -c part1.c
END
    stats-collect -o old -- sh build.sh
    stats-collect -o new -- sh build.sh
    captured new 'compile *.c' 'compile part1.c'
    expect 0 stats-replay -o paired --rounds 1 old new
    [ -z "$stderr" ]
    expect 0 stats-compare --gate 'job\.code' --format json paired/old paired/new
    json_is 'd["excluded"], [p["name"] for p in d["comparisons"][0]["new_command"]["programs"]].count("(compiles of temporary files)")' '([], 1)'
    stats-collect -o broken -- sh -c 'sh build.sh; cc -c fixed.c 2>/dev/null || true'
    expect 1 stats-compare old broken
    printed '`fixed.c` fails to compile'
}

@test "a backslash in the path of a checkout is no separator" {
    needs cc
    for side in old new; do
        mkdir -p 'x\y'/$side
        (cd 'x\y'/$side && echo 'int a;' >'a\b.c' && stats-collect -o ../../$side -- cc -c 'a\b.c')
    done
    expect 0 stats-compare --gate 'job\.code' old new
    lacks 'only in the new build'
}

@test "dune's copies of sources are named by their originals, and a library has no passes" {
    needs dune
    needs ocamlopt
    mkdir typing
    echo 'let one = 1' >typing/env.ml
    echo '(lang dune 2.0)' >dune-project
    echo '(copy_files# typing/*.ml) (library (name all) (wrapped false) (modes native))' >dune
    expect 0 stats-collect -o ../out -- dune build --root . ./all.cmxa
    jobs_of ../out 'm["kind"], m["file"], "instrumentation" in m'
    [ "$(uniq <<<"$output" | xargs)" = 'compile typing/env.ml True link all.cmxa False' ]
}
