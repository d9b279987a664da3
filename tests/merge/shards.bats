#!/usr/bin/env bats
# A build on many machines, and artifacts, as docs/shards.md gives them.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# step NAME: runs that step of the matrix workflow as GitHub does.
step() {
    example_text docs/examples/github-actions-shards.yml 'jobs:' |
        sed -n "/- name: $1/,/^      - /s/^          //p" >"$BATS_TEST_TMPDIR/step"
    [ -s "$BATS_TEST_TMPDIR/step" ] || return 99
    bash -e "$BATS_TEST_TMPDIR/step"
}

# A repository with two parts, each of one table of 1,000 bytes, on its branch `change`.
two_part_project() {
    needs git && needs make && needs cc && needs_library libarchive
    export GIT_CONFIG_GLOBAL=$BATS_TEST_TMPDIR/gitconfig GIT_CONFIG_NOSYSTEM=1
    printf '%s\n' '[user]' name=test email=test@example.invalid >"$GIT_CONFIG_GLOBAL"
    git init -q -b main origin
    echo 'char table[1000] = {1};' | tee origin/front.c >origin/back.c
    printf '%s\n' 'frontend: front.o' 'backend: back.o' >origin/Makefile
    git -C origin add .
    git -C origin commit -qm base
    git -C origin checkout -qb change
}

# Leaves the records that the last job downloads.
measure_shards() {
    git -C origin commit -qam change
    mkdir records
    for shard in frontend backend; do
        mkdir $shard
        cp -R origin $shard/project
        (cd $shard && SHARD=$shard step 'Measure this part')
        cp $shard/records/* records
    done
}

@test "its steps give one comment on the whole build" {
    two_part_project
    sed -i.bak s/1000/9000/ origin/back.c
    measure_shards
    expect 1 step 'Compare the whole'
    output=$(cat comment.md)
    printed '### Code size +400.0%'
    printed '1 of 2 compiles differs'
    printed 'paired rounds'
    expect 1 stats-compare --format json --select-stat '^job\.code$' --by file old.csv.gz new.csv.gz
    json_is '[(r["file"], r["new"] - r["old"]) for r in d["rows"] if r["file"]]' \
        "[('back.c', 8000), ('front.c', 0)]"
}

@test "a trailer accepts the cost of the whole" {
    two_part_project
    git -C origin commit -q --allow-empty -m 'Build-Cost: size +400%, cpu +900%'
    sed -i.bak s/1000/9000/ origin/back.c
    measure_shards
    expect 0 step 'Compare the whole'
    contains "$(<comment.md)" 'accepted code size up to +400%'
}

@test "a part that no longer compiles is a regression of the whole" {
    two_part_project
    echo 'broken' >origin/back.c
    measure_shards
    expect 1 step 'Compare the whole'
    contains "$(head -n 1 comment.md)" 'Regression'
}

# In two repetitions, Parse takes 1 and 2 s in front/a and 3 s in front/b, and 0.25 s in back/c.
two_shards() {
    needs_library libarchive
    for run in 1 2; do
        whole=$(event ExecuteCompiler 0 5000000)
        trace frontend/run-$run/front/a.json "$(event Parse 0 ${run}000000)" "$whole"
        trace frontend/run-$run/front/b.json "$(event Parse 0 3000000 'a,b.h')" "$whole"
        trace backend/run-$run/back/c.json "$(event Parse 0 250000)" "$whole"
    done
    mkdir records
    example docs/shards.md 'on one machine'
}

@test "shards.md: the shards' records merge to the whole" {
    two_shards
    printed $'\nfront,Parse,4.5,'
    printed $'\nback,Parse,0.25,'
}

@test "shards.md: DuckDB finds in the records what stats-merge finds" {
    needs duckdb
    two_shards
    stats-collect --runs "$data/clang/9" "$data/clang/9" | gzip >records/real.csv.gz
    example_text docs/shards.md 'read_csv' >query.sql
    duckdb -csv -noheader -init /dev/null <query.sql | tr -d '\r' >found
    grep -qx front,Parse,4.5 found
    stats-merge --select-stat '\.time$' records/*.csv.gz | sed 1,2d >expected
    python3 -S -c '
import csv
found, expected = ({(module, name): round(float(time), 9) for module, name, time in csv.reader(open(path))}
                   for path in ("found", "expected"))
assert len(found) > 20 and found == expected, found.items() ^ expected.items()'
}

@test "shards.md: archives are compared as they are" {
    needs zip && needs_library libarchive
    cp -R "$data/swift/old" "$data/swift/new" .
    chmod -R u+w .
    tar czf old.tar.gz old
    (cd new && zip -qrD ../new.zip .)
    expect 1 stats-compare old new
    expected=$output
    example docs/shards.md 'new.zip' 1
    output_is "$expected"
}
