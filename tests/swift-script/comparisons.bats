#!/usr/bin/env bats
# process-stats-dir: comparisons and baselines.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# both OLD_MEMBERS NEW_MEMBERS: one job on each side.
both() {
    swift_job old M a.swift "$1"
    swift_job new M a.swift "$2"
}

# compared STATUS OPTION...
compared() {
    expect "$1" process-stats-dir "${@:2}" --compare-stats-dirs old new
}

# rows_are ROW...: the TSV, with "|" for each tab.
rows_are() {
    local rows=('name|old|new|delta|delta_pct' "$@")
    rows=("${rows[@]//|/$'\t'}")
    output_is "${rows[@]/%/$'\r'}"
}

# baseline_is NAME VALUE...
baseline_is() {
    diff <(printf '"%s"\t%s\r\n' "$@") <(cut -f2- b.csv)
}

@test "run_cperf's calls give what the script gives for the recorded builds" {
    common=(--markdown --github-emoji --select-module Geometry --select-module Survey
        --divide-by 2 --delta-pct-thresh 1)
    brief=(--select-stat 'driver.*wall|NumLLVMBytesOutput|NumInstructions' --merge-timers
        --delta-usec-thresh 100000)
    detailed=(--exclude-timers --close-regressions)
    recorded=$data/process-stats-dir
    for side in old new; do
        mkdir $side
        cp "$recorded/$side"/run-*/* $side
    done
    for builds in . "$recorded"; do
        check() {
            expect 1 process-stats-dir "${common[@]}" --output table.md "${@:2}" "$builds/new"
            cmp table.md "$recorded/$1"
        }
        check brief.md "${brief[@]}" --compare-stats-dirs "$builds/old"
        check detailed.md --select-stats-from-csv-baseline "$recorded/baseline.csv" \
            "${detailed[@]}" --compare-stats-dirs "$builds/old"
        check detailed.md "${detailed[@]}" --compare-to-csv-baseline "$recorded/baseline.csv"
    done
}

@test "timers, grouping and sorting give what the script gives for a recorded build" {
    old=$data/process-stats-dir/old/run-1 new=$data/process-stats-dir/new/run-1
    expect 1 process-stats-dir --select-stat '^time.*(wall|user)' --delta-usec-thresh 2000 \
        --sort-by-delta-pct --sort-descending --output t.tsv --compare-stats-dirs "$old" "$new"
    cmp t.tsv "$data/process-stats-dir/timers.tsv"
    expect 1 process-stats-dir --select-stat 'frontend.*wall|NumSourceLines$' --merge-timers \
        --group-by-module --markdown --output g.md --compare-stats-dirs "$old" "$new"
    cmp g.md "$data/process-stats-dir/grouped.md"
}

@test "random builds give the script's bytes" {
    [ -f "${PROCESS_STATS_DIR_PY:-}" ] || skip "PROCESS_STATS_DIR_PY is not set"
    python3 "$top/tests/support/against_script.py"
}

@test "markdown has the script's blocks, commas and units" {
    both '"A.up": 1000, "A.down": 1234567, "time.a.wall": 1.0, "time.b.wall": 0.000249' \
        '"A.up": 2000, "A.down": 1, "time.a.wall": 1.001, "time.b.wall": 0.000249'
    compared 1 --markdown --github-emoji --delta-pct-thresh 1
    header=('' 'name | old | new | delta | delta_pct' '---: | ---: | ---: | ---: | ---:')
    output_is '<details open>' '<summary>Regressed (1)</summary>' "${header[@]}" \
        'A.up | 1,000 | 2,000 | 1,000 | 100.0% :no_entry:' '</details>' \
        '<details>' '<summary>Improved (1)</summary>' "${header[@]}" \
        'A.down | 1,234,567 | 1 | -1,234,566 | -100.0% :white_check_mark:' '</details>' \
        '<details>' '<summary>Unchanged (delta < 1.0% or delta < 100.0ms) (2)</summary>' \
        "${header[@]}" 'time.a.wall | 1000.0ms | 1.0s | 999.0us | 0.1%' \
        'time.b.wall | 248.0us | 248.0us | 0.0us | 0.0%' '</details>'
}

@test "a change must be strictly over each threshold, after rounding" {
    both '"A.x": 100000, "A.y": 100000, "time.a.wall": 1, "time.b.wall": 1' \
        '"A.x": 101004, "A.y": 101006, "time.a.wall": 1.25, "time.b.wall": 1.5'
    compared 1 --delta-pct-thresh=1 --delta-usec=250000
    rows_are 'A.y|100000|101006|1006|1.01' 'time.b.wall|1000000|1500000|500000|50.0'
}

@test "256 regressions give status 1" {
    both "$(printf '"A.x%s": 1,' {1..255}) \"A.y\": 1" "$(printf '"A.x%s": 2,' {1..255}) \"A.y\": 2"
    compared 1
    [ "${#lines[@]}" -eq 257 ]
}

@test "a counter that was an omitted zero has risen, and a percentage has the change's sign" {
    both '"A.zero": 0, "time.a.mem": -100, "A.tiny": 1000000' \
        '"A.zero": 5, "A.new": 7, "A.still": 0, "time.a.mem": -50, "A.tiny": 999999'
    compared 1
    rows_are 'A.new|0|7|7|inf' 'A.zero|0|5|5|inf' 'time.a.mem|-100|-50|50|50.0'
    compared 1 --markdown
    has_line 'A.tiny | 1,000,000 | 999,999 | -1 | 0.0%'
}

@test "a stat or module that vanished is no improvement, and hides no regression" {
    both '"A.x": 100, "A.gone": 5' '"A.x": 100'
    swift_job old N a.swift '"A.x": 100'
    compared 0
    rows_are
    said "not compared: N: the module is missing on the new side"
    compared 0 --markdown --group-by-module
    has_line '<summary>Not compared (2)</summary>'
    has_line 'M.A.gone | not reported on the new side'
    swift_job new M b.swift '"A.x": 10'
    compared 1
    rows_are 'A.x|100|110|10|10.0'
}

@test "a job that vanished is no improvement, and hides no regression in another module" {
    both '"A.x": 100, "A.y": 100, "A.z": 1' '"A.x": 100, "A.y": 100, "A.z": 9'
    swift_job old M b.swift '"A.x": 100, "A.y": 100'
    swift_job old N a.swift '"A.x": 100, "A.y": 100'
    swift_job new N a.swift '"A.x": 150, "A.y": 100'
    compared 1
    rows_are 'A.x|100|150|50|50.0' 'A.z|1|9|8|800.0'
    said "A.y: it fell, but work may be missing"
}

@test "a job that one repetition lacks is no change, on either side" {
    for _ in 1 2; do both '"A.x": 100' '"A.x": 100'; done
    for side in old new new; do swift_job $side N a.swift '"A.x": 100'; done
    compared 0 --divide-by 2
    rows_are
    said "N: the module is incomplete on the old side"
    expect 0 process-stats-dir --divide-by 2 --compare-stats-dirs new old
    rows_are
}

@test "a renamed module or batch is no regression" {
    timed_job old M a.swift 5
    timed_job new N b.swift 5
    compared 0 --merge-timers
    rows_are
    swift_job old L a.swift '"A.x": 1'
    swift_job new L a.swift '"A.x": 1'
    compared 0
    rows_are
    said "--merge-timers compares their sum"
}

@test "a module that newly fails gives status 1, whatever is selected" {
    both '"A.x": 100' '"A.x": 3, "Frontend.NumProcessFailures": 1'
    compared 1 --markdown --select-stat A.x
    has_line '<summary>Improved (0)</summary>'
    has_line 'M | fails to compile on the new side'
    process-stats-dir --set-csv-baseline b.csv old
    expect 1 process-stats-dir --compare-to-csv-baseline b.csv new
    rows_are
    swift_job old N a.swift '"A.x": 1'
    swift_job new N a.swift '"A.x": 1'
    expect 0 process-stats-dir --compare-stats-dirs new old
    said "M: the module is incomplete on the old side"
}

@test "a reused object file is no change, and a dependency scan no failure" {
    expect 0 process-stats-dir --select-stat 'BytesOutput|NumSourceLines$' --compare-stats-dirs \
        "$data/swift/every-key" "$data/swift/up-to-date"
    rows_are
    said "not compared: LLVM.NumLLVMBytesOutput"
    expect 2 process-stats-dir --compare-stats-dirs "$data"/swift/{up-to-date,every-key}
    said "Geometry: the module is incomplete on the old side"
    expect 0 process-stats-dir --compare-stats-dirs "$data"/swift/dependency-scan{,}
    [ -z "$stderr" ]
}

@test "sums are divided once, and minima and maxima never" {
    for value in 100 100; do both "\"A.x\": $value" "\"A.x\": $((value + 10))"; done
    compared 1 --group-by-module --divide-by 2
    rows_are 'M.A.x|100|110|10|10.0'
    swift_job new M a.swift '"A.x": 0'
    swift_job new M a.swift '"A.x": 120'
    compared 1 --merge-by max --divide-by 2
    rows_are 'A.x|100|120|20|20.0'
    compared 1 --merge-by min --divide-by 2
    rows_are 'A.x|100|110|10|10.0'
}

@test "a rise of less than 1 is a regression, and large counts stay exact" {
    both '"A.x": 2' '"A.x": 3'
    compared 1 --divide-by 2
    rows_are 'A.x|1|1|0|50.0'
    swift_job big M a.swift '"A.x": 9007199254740993'
    process-stats-dir --set-csv-baseline b.csv big
    baseline_is A.x 9007199254740993
}

@test "each kind of value has its own unit and way of merging" {
    for _ in 1 2; do
        swift_job d M a.swift '"time.a.instr": 7, "time.a.mem": -8, "Frontend.MaxMallocUsage": 60,
            "A.twice": 1, "A.twice": 2, "AST.NumSourceLinesPerSecond": 9,
            "Frontend.WallClockMicroseconds": 249'
    done
    process-stats-dir --set-csv-baseline b.csv d
    baseline_is A.twice 6 Frontend.MaxMallocUsage 60 Frontend.WallClockMicroseconds 498 \
        time.a.instr 14 time.a.mem -16
}

@test "a higher rate is better, and is left out with the timers" {
    both '"AST.NumSourceLinesPerSecond": 100, "A.x": 1' '"AST.NumSourceLinesPerSecond": 200, "A.x": 1'
    compared 0
    rows_are 'AST.NumSourceLinesPerSecond|100|200|100|100.0'
    expect 1 process-stats-dir --compare-stats-dirs new old
    expect 0 process-stats-dir --compare-stats-dirs new old --exclude-timers
}

@test "instructions that one machine could not count are not compared" {
    both '"Frontend.NumInstructionsExecuted": 0, "A.x": 1' '"Frontend.NumInstructionsExecuted": 9, "A.x": 1'
    compared 0
    said "measured on one side only"
}

@test "a module called time has counters" {
    swift_job old time a.swift '"A.x": 1'
    swift_job new time a.swift '"A.x": 1000'
    compared 1 --group-by-module
    rows_are 'time.A.x|1|1000|999|99900.0'
}

@test "names stay text" {
    both '"=A.<b>|@you": 1' '"=A.<b>|@you": 2'
    compared 1
    printed "'=A.<b>|@you"
    compared 1 --markdown
    # shellcheck disable=SC2016 # Markdown.
    has_line '`=A.<b>\|@you` | 1 | 2 | 1 | 100.0%'
}

@test "run-N directories are averaged, however many each side has" {
    for run in 1 2 3; do swift_job "old/run-$run" M a.swift "\"A.x\": $((run * 10))"; done
    for run in 1 2; do swift_job "new/run-$run" M a.swift '"A.x": 30'; done
    compared 1
    rows_are 'A.x|20|30|10|50.0'
    refuses "new: the input holds 2 repetitions" process-stats-dir --divide-by 3 \
        --compare-stats-dirs old new
}

@test "a wrapped build gives the values of its own stats files" {
    needs swiftc
    echo 'func f() {}' >a.swift
    mkdir plain
    stats-collect -o wrapped -- swiftc -c -module-name M a.swift
    cp wrapped/run-1/stats-jobs/*/stats-[0-9]*.json plain
    for build in plain wrapped; do
        process-stats-dir --set-csv-baseline $build.csv $build
        process-stats-dir --catapult $build | sed 's/"ts": [0-9]*//' >$build.json
    done
    grep -F '"time.swift-frontend.M-a.swift-' wrapped.csv
    diff <(cut -f2- plain.csv) <(cut -f2- wrapped.csv)
    cmp plain.json wrapped.json
    # A repetition that was not asked for stats is not one of zeros.
    stats-collect -o wrapped --append --jobs-only -- swiftc -c -module-name M a.swift
    process-stats-dir --set-csv-baseline appended.csv wrapped
    diff <(cut -f2- plain.csv) <(cut -f2- appended.csv)
}

@test "bad input and usage are refused, and the output is left alone" {
    both '"A.x": 1' '"A.x": 1'
    echo before >out.tsv
    mkdir empty
    compare=(process-stats-dir --output out.tsv --compare-stats-dirs)
    refuses "empty: no data" "${compare[@]}" old empty
    refuses "absent: No such file" "${compare[@]}" old absent
    refuses "no stats found" "${compare[@]}" old "$data/clang/9"
    refuses "matches nothing" "${compare[@]}" old new --select-stat typo
    refuses "matches nothing" "${compare[@]}" old new --select-module typo
    refuses "not a regular expression" "${compare[@]}" old new --select-stat '('
    refuses "sum, min or max" "${compare[@]}" old new --merge-by mean
    refuses "--divide-by takes" "${compare[@]}" old new --divide-by 0
    refuses "--delta-pct-thresh takes" "${compare[@]}" old new --delta-pct-thresh nan
    refuses "--delta-usec-thresh takes" "${compare[@]}" old new --delta-usec-thresh 1ms
    refuses "ambiguous" "${compare[@]}" old new --sort
    refuses "two directories, not 1" "${compare[@]}" old
    refuses "give one mode" "${compare[@]}" --lnt old new
    refuses "give a mode" process-stats-dir old
    refuses "give a stats directory" process-stats-dir --lnt
    : >new/stats-9-swift-frontend-M-b.swift-t-o-O-9.json
    refuses "new/stats-9-swift-frontend-M-b.swift-t-o-O-9.json:1" "${compare[@]}" old new
    [ "$(cat out.tsv)" = before ]
    compared 0 --keep-going
    refuses "cannot write" process-stats-dir --output /dev/full --compare-stats-dirs old old
}

@test "a baseline is made, then updated with notes, and never loses a row" {
    both '"A.x": 100, "A.y": 1, "A.z": 1, "B.gone": 1' '"A.x": 150, "A.y": 2, "A.z": 1, "A.new": 1'
    expect 0 process-stats-dir --set-csv-baseline b.csv old
    output_is "making new baseline b.csv"
    sed -i 's/^[0-9]*/5/' b.csv
    expect 0 process-stats-dir --select-stat 'x|z|B' --set-csv-baseline b.csv new
    output_is "updating 3 baseline entries in b.csv" \
        "note: changing value 100 -> 150 (50.00%) for A.x" "changed 1 entries in baseline"
    baseline_is A.x 150 A.y 1 A.z 1 B.gone 1
    [ "$(grep -c '^5	' b.csv)" -eq 3 ]
    mkdir empty
    refuses "no data" process-stats-dir --set-csv-baseline b.csv empty
    baseline_is A.x 150 A.y 1 A.z 1 B.gone 1
}

@test "a row from the future stays, and an emptied baseline is made anew" {
    swift_job d M a.swift '"A.x": 2'
    printf '99999999999\t"A.x"\t1\r\n' >b.csv
    expect 0 process-stats-dir --set-csv-baseline b.csv d
    has_line "note: keeping newer value 1 from epoch 99999999999 for A.x"
    : >b.csv
    refuses "the baseline is empty" process-stats-dir --compare-to-csv-baseline b.csv d
    process-stats-dir --set-csv-baseline b.csv d
    baseline_is A.x 2
}

@test "a baseline decides the grouping, and the selection applies to it" {
    swift_job d M a.swift '"A.x": 500, "A.untracked": 1, "time.a.wall": 1'
    printf '%s\t"%s"\t%s\r\n' 2 M.A.x 5 1 M.A.x 7 1 M.time.a.wall 9000000 1 N.A.x 1 >b.csv
    expect 1 process-stats-dir --exclude-timers --select-module M --compare-to-csv-baseline b.csv d
    rows_are 'M.A.x|5|500|495|9900.0'
    [ -z "$stderr" ]
    printf '1\t"A.x"\t400\r\n' >b.csv
    expect 1 process-stats-dir --group-by-module --compare-to-csv-baseline b.csv d
    rows_are 'A.x|400|500|100|25.0'
    refuses "none of its rows" process-stats-dir --select-stat wall --compare-to-csv-baseline b.csv d
}

@test "an average is unchanged against its own baseline" {
    swift_job d M a.swift '"A.x": 1'
    swift_job d M a.swift '"A.x": 2'
    process-stats-dir --divide-by 2 --set-csv-baseline b.csv d
    stats-merge --divide-by 2 --update-baseline native.csv d
    for baseline in b.csv native.csv; do
        expect 0 process-stats-dir --divide-by 2 --compare-to-csv-baseline $baseline d
        rows_are
    done
}

@test "instructions that the script multiplied by a million are no improvement" {
    swift_job d M a.swift '"A.x": 1, "time.a.instr": 900'
    printf '1\t"%s"\t%s\r\n' A.x 1 time.a.instr 700000000 >b.csv
    expect 0 process-stats-dir --compare-to-csv-baseline b.csv d
    rows_are
    said "multiplied by a million"
}

@test "a baseline selects exactly its names, and narrows --select-stat" {
    both '"A.x": 1, "A.xx": 1, "A.y": 1' '"A.x": 2, "A.xx": 2, "A.y": 2'
    printf '1\t"%s"\t1\r\n' Other.A.x Other.A.y >b.csv
    compared 1 --select-stats-from-csv-baseline b.csv --select-stat x
    rows_are 'A.x|1|2|1|100.0'
}
