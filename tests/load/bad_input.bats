#!/usr/bin/env bats
# Damaged input, input that is not stats, and output that cannot be written.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

swift_name=stats-1-swift-frontend-Bad-b.swift-linux-o-O-1.json

# damaged NAME TEXT MESSAGE: every tool must refuse the file, or skip it whole.
damaged() {
    rm -rf d
    swift_job d Good a '"A.N": 5'
    printf '%b' "$2" >"d/$1"
    refuses "d/$1:$3" stats-collect d
    refuses "d/$1:$3" stats-merge d
    refuses "d/$1:$3" stats-compare d d
    expect 0 stats-merge --keep-going --by pass d
    said "d/$1:$3"
    output_is pass,count,missing-jobs ,count,count A.N,5, job,,1
}

@test "damaged Swift and LLVM stats" {
    damaged $swift_name '' "1:1: cut short: expected '{'"
    damaged $swift_name '{\n\t"A.N": 7,\n\t"A.M": 1' "3:10: cut short"
    damaged $swift_name '{\n\t"A.N": 7\n}\n}\n' "4:1: expected the end of the file, found '}'"
    damaged $swift_name '{\n\t"A.N": 7,\n\t"A.M": "7"\n}' "3:9: expected a number, found '\"7\"'"
    damaged $swift_name '{"A.N": 7, "time.a.wall": nan}' "1:27: expected a number, found 'nan}'"
    damaged $swift_name '{"A.N": 1e999}' "1:9: expected a number of a size"
    damaged a.stats '' "1:1: cut short"
    damaged a.stats '}{\n\t"a.b": 1}' "1:1: expected '{'"
    damaged llvm.json '{\n\t"licm.NumHoisted": NaN\n}' "2:21: expected a number"
    damaged llvm.json '{\n\t"licm.Nu' "2:10: cut short"
    damaged llvm.json '{\n\t"licm.NumHoisted": 7,\n' "3:1: cut short"
}

@test "damaged traces" {
    whole=$(event ExecuteCompiler 0 9)
    damaged a.c.json '' "1:1: cut short"
    damaged a.c.json '\0\0\0' "1:1: expected '{', found the byte 0x00"
    damaged a.c.json '"ph":"X"}]}' "1:1: expected '{'"
    damaged a.json '}{"traceEvents":[]}' "1:1: expected '{'"
    damaged a.json '{"trace' "1:8: cut short"
    damaged a.json "{\"traceEvents\":[$whole" "1:$((${#whole} + 17)): cut short"
    damaged a.json "{\"traceEvents\":[$whole,\n$(event X 0 '"9"')]}" "2:40: expected a number"
    damaged a.json "{\"traceEvents\":[$whole,\n$(event X 0 -1)]}" "2:54: an event has no duration"
    damaged a.json "{\"traceEvents\":[$whole,\n{\"ph\":\"b\",\"ts\":1,\"name\":\"S\"}]}" "2:30: an event begins and never ends"
}

@test "damaged OxCaml profiles" {
    start='pass name,time,alloc,counters\nfile=a.ml/,0.5s,1.00MB,\n'
    damaged profile.abc123.csv '' "1: cut short: it is empty"
    damaged profile.abc123.csv 'pass na' "1: expected OxCaml's header"
    damaged p.csv "${start}file=a.ml//typing,0.1" "3: cut short: expected 4 fields, found 2"
    damaged p.csv "${start}file=a.ml//typing,0.1s,1MB," "3: cut short"
    damaged p.csv "${start}file=a.ml//typing,,,[x = 12" "3: expected counters"
    damaged p.csv "${start}file=a.ml//typing,fast,,\n" "3: expected a time such as 0.012s, found 'fast'"
    damaged p.csv "${start}file=b.ml/,0.1s,12,\n" "3: expected a size"
}

@test "damaged manifests and markers" {
    # edited FILE SED-COMMAND MESSAGE
    edited() {
        rm -rf d
        cp -R "$data/stored/1/wrapped" d
        chmod -R u+w d
        sed "$2" "$data/stored/1/wrapped/run-1/$1" >"d/run-1/$1"
        refuses "$3" stats-merge d
        said "d/run-1/$1"
    }
    job=stats-jobs/1-0/stats-job.json
    edited $job 's/"exit_status": 0/"exit_status": 4294967296/' "4294967296 is not an exit status"
    edited $job 's/"exit_status": 0/"exit_status": 1, &/' "duplicate object key"
    edited $job 's/"app"/3/' '"module" is not a string'
    edited stats-run.json 's/"format": 1/"format": 4294967297/' "format 4294967297 is newer"
    edited stats-run.json 's/"format": 1/&, "pairing": true/' '"pairing" is not a string'
}

@test "a real file is refused wherever it is cut" {
    for file in "$data"/swift/failed/* "$data/clang/9/checksum.json" "$data/llvm/checksum.stats"; do
        size=$(wc -c <"$file")
        for length in 3 40 $((size / 3)) $((size / 2)) $((size - 2)); do
            rm -rf d && mkdir d
            head -c $length "$file" >"d/${file##*/}"
            refuses "cut short" stats-merge d
        done
    done
}

@test "every damaged file is named, and a skipped one reaches the report through a pipe" {
    swift_job old Good a '"A.N": 5'
    cp -R old new
    touch new/$swift_name new/x.stats
    refuses "2 files could not be used" stats-merge new
    said new/x.stats:1:1
    stats-collect --keep-going new >new.csv
    expect 0 stats-compare old new.csv
    printed "skipped: \`new/$swift_name:1:1: cut short"
    printed "### Inconclusive"
}

@test "files that are not stats are passed over" {
    swift_job d M a '"A.N": 5'
    echo '[{"directory": "/src", "command": "cc -c a.c"}]' >d/compile_commands.json
    printf '{\n\t"editor.tabSize": 4,\n\t"files.eol": "lf"\n}' >d/settings.json
    echo '{"traceEvents":[{"ph":"e","name":"link","pid":"ninja","tid":"0","ts":"1"}]}' >d/ninja.json
    echo '{"broken' >d/package.json
    echo 'name,seconds' >d/profile.csv
    echo 'hits 3' >d/ccache.stats
    echo '{"hash":"abc","assets":[]}' >d/bundle.stats
    echo '{"System.GC.HeapCount": 4, "System.GC.Server": true}' >d/runtime.json
    echo '{"main.C": 4}' >d/lines.json
    echo '{"Newtonsoft.Json":"13.0.1"}' >d/versions.json
    echo '{ "directory": "/src", "file": "a.c"},' >d/a.c.json
    echo '{"traceEvents":[{"ph":"M","name":null}]}' >d/other.json
    mkdir -p d/tests/run-1
    echo log >d/tests/run-1/log
    cp "$(command -v stats-merge)" d/a.o
    mkfifo d/pipe
    ln -s absent d/dangling
    expect 0 stats-merge d
    output_is module,pass,count ,,count M,A.N,5
    [ -z "$stderr" ]
    refuses "compile_commands.json:1: not in a known format" stats-merge d/compile_commands.json
}

@test "nothing is counted twice through a link or a repeated input" {
    swift_job d/real M a '"A.N": 5'
    swift_job elsewhere M b '"A.N": 2'
    ln -s real d/alias
    ln -s .. d/real/up
    ln -s ../elsewhere d/outside
    ln -s ../elsewhere d/outside-again
    ln -s ../d elsewhere/back
    expect 0 stats-merge d
    has_line M,A.N,7
    expect 0 stats-merge d elsewhere
    has_line M,A.N,7
    refuses "counted twice" stats-merge d ./d/
    refuses "d/real lies inside d" stats-merge d/real d
}

@test "no data is an error" {
    swift_job d M a '"A.N": 5'
    mkdir empty
    refuses "empty: no data" stats-collect empty
    refuses "empty: no data" stats-merge d empty
    refuses "empty: no data" stats-compare d empty
    refuses "absent: No such file" stats-compare absent d
    refuses "standard input:1: no data" stats-merge </dev/null
    echo 'pass name' >empty/profile.abc123.csv
    refuses "no data" stats-merge empty
}

@test "records that were cut short are refused at every byte" {
    swift_job d M a '"A.N": 5'
    stats-collect d >whole.csv
    for length in $(seq 1 $(($(wc -c <whole.csv) - 2))); do
        head -c "$length" whole.csv >cut.csv
        expect 2 stats-merge --keep-going cut.csv
    done
    head -n 3 whole.csv >cut.csv
    refuses "standard input:3: cut short: the records that begin on line 2" stats-merge <cut.csv
    refuses "cut short" stats-merge <(cat cut.csv whole.csv)
    refuses "cut short" stats-merge <(cat whole.csv && head -n 1 whole.csv)
}

@test "a shard whose collector failed, or whose beginning is lost, is never dropped in silence" {
    swift_job good M a '"A.N": 5'
    mkdir bad
    touch bad/$swift_name
    refuses "cut short" sh -c '{ stats-collect good; stats-collect bad; } | stats-merge'
    stats-collect good >whole.csv
    refuses "their beginning is lost" stats-merge <(sed 2d whole.csv)
    refuses "not in a known format" stats-merge <(sed 1d whole.csv && cat whole.csv)
}

@test "a failed write gives status 2, and leaves the earlier file and nothing else" {
    mkdir out
    for command in "stats-collect" "stats-merge" "stats-compare $data/swift/new"; do
        echo earlier >out/file
        refuses "out/file: cannot write" sh -c "ulimit -f 1; $command '$data/swift/old' -o out/file"
        [ "$(cat out/file)" = earlier ]
        [ "$(ls -A out)" = file ]
        refuses "absent/file: cannot write" sh -c "$command '$data/swift/old' -o absent/file"
        [ ! -w /dev/full ] || refuses "No space left" sh -c "$command '$data/swift/old' >/dev/full"
    done
    refuses "no data" stats-merge -o out/file out
    [ "$(cat out/file)" = earlier ]
}

@test "a closed pipe gives status 2 without a message" {
    expect 2 bash -o pipefail -c "stats-collect '$data/clang' | head -n 1"
    [ -z "$stderr" ]
}

@test "-o writes through a link and keeps the file's mode" {
    swift_job d M a '"A.N": 5'
    touch real.csv
    chmod 640 real.csv
    ln -s real.csv link.csv
    stats-merge d -o link.csv
    [ -L link.csv ]
    [ "$(stat -c %a real.csv)" = 640 ]
    grep -q M,A.N,5 real.csv
}

@test "bad usage says what is wrong" {
    refuses "unknown or ambiguous option --nope" stats-merge --nope d
    refuses "--format takes markdown, text, tsv or json, not 'xml'" stats-compare --format xml a b
    refuses "--by needs an argument" stats-merge d --by
    refuses "'colour' is not a key" stats-merge --by module,colour d
    refuses "--divide-by takes a whole number from 1" stats-merge --divide-by 0 d
    refuses "--jobs takes a whole number" stats-merge -j two d
    refuses "--select-stat: '(' is not a regular expression" stats-merge --select-stat '(' d
    refuses "--min-time takes a time with its unit" stats-compare --min-time 100 a b
    refuses "--threshold takes a percentage" stats-compare --threshold -1 a b
    refuses "in pairs" stats-compare a b c
    refuses "one --label for each pair" stats-compare --label x a b c d
    refuses "--repeat needs a build" stats-collect --repeat 2 d
}

@test "control characters in names never reach a message" {
    mkdir d
    touch $'d/\e[31m.stats'
    refuses 'd/\x1b[31m.stats' stats-merge d
}
