#!/usr/bin/env bats
# Which jobs of a wrapped build waited for which.
# shellcheck disable=SC2016 # The build's own shell expands these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

# needs_are DIRECTORY LINE...: for each job that needed any, those jobs, through any other commands.
# A part of a job has an @. $output gets the commands' names.
needs_are() {
    run --separate-stderr python3 - "$1" <<'END'
import glob, json, os, sys
names, needs = {}, {}
for path in glob.glob(sys.argv[1] + "/run-1/stats-jobs/*/stats-job.json"):
    job = json.load(open(path))
    for index, node in enumerate(job["needs"].split(";")):
        key, *needs[node.split()[0].split(",")[0]] = node.split()
        if index:
            print(key.split(",")[3])
        else:
            names[key] = job.get("module") or os.path.basename(job["file"])
def jobs(key):
    for need in needs[key]:
        other, mark, _ = need.partition("@")
        yield from [names[other] + mark] if other in names else jobs(other)
for line in sorted({" ".join([names[key] + ":", *sorted(set(jobs(key)))]) for key in names}):
    if not line.endswith(":"):
        print(line, file=sys.stderr)
END
    diff <(printf '%s\n' "${@:2}") <(echo "$stderr")
}

begin() {
    needs cc
    needs_library libelf
    echo 'extern int t, u; int main(void) { return t + u; }' >main.c
    echo 'int u;' >u.c
    echo 'int spare;' >spare.c
}

@test "a job waits for a generated source's generator, and a link for its archive's members" {
    begin
    echo 'int puts(const char *); int main(void) { return puts("int t;") < 0; }' >gen.c
    stats-collect --jobs-only -o out -- sh -c 'cc gen.c -o gen; ./gen >t.tmp; mv t.tmp t.c
        cc -c t.c; cc -c u.c; cc -c spare.c; cc -c main.c; ar qc libl.a t.o u.o; ranlib libl.a
        rm t.o; cc main.o -L. -ll -o app' >log
    needs_are out 'app: main.c t.c u.c' 't.c: gen.c'
    has_line gen
    has_line mv
}

@test "links, renames, lists of members and temporary objects are followed" {
    begin
    echo 'int t;' >t.c
    echo spare.o >list
    stats-collect --jobs-only -o out -- sh -c 'cc -fPIC -c t.c -o new.o; mv new.o t.o
        cc -shared t.o -o libt.so.1; ln -s libt.so.1 libt.so; cc -c spare.c; ar rc libs.a @list
        cc -c u.c -o x.o; cc -c main.c; cc main.o x.o libs.a -L. -lt -o app; rm x.o'
    needs_are out 'app: libt.so.1 main.c spare.c u.c' 'libt.so.1: t.c'
}

@test "an OCaml module waits for the modules that it names, and for no other" {
    needs ocamlopt
    echo 'val x : int' >a.mli && echo 'let x = 1' >a.ml
    echo 'let y = 2' >b.ml && echo 'let z = A.x' >c.ml
    stats-collect --jobs-only -o out -- sh -ec 'for f in a.mli a.ml b.ml c.ml; do ocamlopt -c $f; done
        ocamlopt -a a.cmx c.cmx -o l.cmxa'
    needs_are out 'a.ml: a.mli' 'c.ml: a.ml a.mli' 'l.cmxa: a.ml c.ml'
}

@test "a Rust library waits for only the metadata of another" {
    needs rustc
    echo '#![no_std] pub fn f() {}' >a.rs && echo '#![no_std] pub fn g() { a::f() }' | tee b.rs >c.rs
    stats-collect --jobs-only -o out -- sh -ec 'lib="rustc --edition 2021 --crate-type lib --emit metadata,link"
        $lib a.rs; $lib b.rs --extern a=liba.rmeta; $lib c.rs --extern a=liba.rlib'
    needs_are out 'b: a@' 'c: a'
}

@test "a crate waits for its build script" {
    needs cargo
    enter_project rust
    CARGO_TARGET_DIR=target stats-collect --jobs-only -o ../out -- cargo check --offline
    needs_are ../out 'app: shapes' 'shapes: shapes (build script)'
}

@test "a Go package waits for those that it imports" {
    needs go
    export GOCACHE=$BATS_TEST_TMPDIR/cache GOFLAGS='' GOPROXY=off GOTOOLCHAIN=local
    mkdir a b
    echo 'module m' >go.mod
    echo 'package a; func F() int { return 1 }' >a/a.go
    echo 'package b; import "m/a"; func G() int { return a.F() }' >b/b.go
    echo 'package c' >c.go
    stats-collect --jobs-only -o out -- go build ./...
    needs_are out 'm/b: m/a'
}
