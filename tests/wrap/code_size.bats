#!/usr/bin/env bats
# Code size is the loaded bytes of what a build delivers. binutils' size says what those are.
# shellcheck disable=SC2016 # The build's own shell expands these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

begin() {
    needs_library libelf
    needs size
    needs "${1:-cc}"
    echo 'const char used[30000] = {1}; char zeroed[70000];' >used.c
    echo 'const char spare[5000] = {1};' >spare.c
    echo 'extern const char used[]; int main(int count, char **words) { return used[count] + !words; }' >main.c
}

# delivers DIRECTORY FILE...: its code size is the text and data of those files.
delivers() {
    expect 0 stats-merge --by pass --select-stat '^job\.code$' "$1"
    has_line "job,$(size "${@:2}" | awk 'NR > 1 { sum += $1 + $2 } END { print sum }')"
}

@test "an object counts once: in the program that has it, or by itself" {
    begin
    touch all.h
    stats-collect -o out -- sh -c 'cc -g -c used.c spare.c; cc -g -c main.c -o $$.o; cc all.h; cc $$.o used.o -o app; rm $$.o'
    delivers out app spare.o
}

@test "a library's members count where no program took them" {
    begin
    for flags in rcs rcsT; do
        rm -f libl.a
        stats-collect -o $flags -- sh -c "cc -c used.c spare.c main.c; ar $flags libl.a used.o spare.o; cc main.o -L. -ll -o app"
        delivers $flags app spare.o
    done
}

@test "a shared library counts beside its program, and a file that is written twice once" {
    begin
    stats-collect -o out -- sh -c 'cc -shared -fPIC spare.c -o l.so; cc -shared -fPIC used.c -o l.so; cc main.c ./l.so -o new; mv new app'
    delivers out app l.so
}

@test "Rust's libraries count in their program, and build scripts do not" {
    begin cargo
    enter_project rust
    CARGO_TARGET_DIR=target stats-collect -o ../out -- cargo build --offline
    delivers ../out target/debug/app
}

@test "a longer path in debug information is no regression, and more data is" {
    begin
    for tree in a a-much-longer-name-for-a-checkout more; do
        mkdir $tree && cp ./*.c $tree
        [ $tree != more ] || sed -i.bak s/30000/45000/ more/used.c
        (cd $tree && stats-collect -o ../$tree.stats -- sh -c 'cc -g3 -c "$PWD/used.c"')
    done
    expect 0 stats-compare --exclude-timers --exclude-stat 'rss|instructions' --format json a.stats a-much*.stats
    json_is 'row("job", "code")["delta_pct"], row("job", "size")["delta_pct"] > 0' '(0, True)'
    stats-replay --rounds 1 -o paired a.stats more.stats
    expect 1 stats-compare --select-stat 'job\.(code|size)' paired/old paired/new
    printed '### Code size +50.0%'
}

@test "a collection that has only file bytes has no code size to compare" {
    begin
    stats-collect -o new -- cc -c used.c
    cp -R new old
    sed -i.bak '/"code_bytes"/d' old/run-1/stats-jobs/*/stats-job.json
    rm old/run-1/stats-jobs/*/*.bak
    expect 0 stats-compare --format json old new
    json_is 'd["verdict"], row("job", "code")["old"], row("job", "size")["delta_pct"]' "('no-change', None, 0)"
    stats-collect -o old --append -- cc -c used.c
    delivers old used.o
}
