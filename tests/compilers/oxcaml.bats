#!/usr/bin/env bats
# Reading OxCaml's -dump-into-csv, and writing its script's table.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

oxcaml=$data/oxcaml-reconstructed

@test "memory is added across files with different units, and the peak is not" {
    expect 0 stats-merge "$oxcaml/current"
    has_line module,pass,time,alloc,top-heap,absolute-top-heap,comprehensions,include_functor,reload,spill
    has_line ,,s,B,B,B,count,count,count,count
    kB=1024 MB=$((1024 * 1024)) GB=$((1024 * 1024 * 1024))
    has_line "lib,total,11.752,$((4 * GB + 128 * MB + MB / 2)),$((GB + 384 * kB)),$((GB + GB / 4)),,,,"
    has_line "lib,generate/cfg_irc,6,$((2 * GB + MB + MB / 2)),,,,,910,708"
    has_line lib,other,-0.001,,,,,,,
}

@test "merging over passes takes the root row, and no counter" {
    expect 0 stats-merge --by file --exclude-stat 'alloc|heap' "$oxcaml/current"
    output_is file,time ,s lib/lexer.ml,0.25 lib/lexer.mli,0.002 lib/parser.ml,11.5
}

@test "start-up is kept, also where a process compiled nothing" {
    expect 0 stats-merge --select-stat '^startup\.time' "$oxcaml/current"
    output_is module,pass,time ,,s '(no source),startup,0.01' lib,startup,0.022
}

@test "the first dialect has no mark between path and pass" {
    expect 0 stats-merge --by file,pass --select-stat 'regalloc|linker' --exclude-stat '\.alloc' "$oxcaml/2024-07"
    output_is file,pass,time,reload,spill ,,s,count,count bin/main.exe,c-linker,0.2,, \
        lib/queue.pp.ml,generate/regalloc,0.02,7,5
    printf 'pass name,counters\nsrc/a.ml/generate/irc,[spill = 1]\n' >rootless.csv
    expect 0 stats-merge --by file,pass rootless.csv
    has_line src/a.ml,generate/irc,1
}

@test "clock reads are not taken for time" {
    expect 0 stats-merge --select-stat '^total' "$oxcaml/clock-reads"
    output_is module,pass,time,alloc,clock-reads ,,s,B,count "lib,total,0.123,$((40 * 1024 * 1024)),45"
}

@test "functions and blocks are entities, which add up to their pass" {
    expect 0 stats-merge --by pass --select-stat compile_phrases "$oxcaml/functions"
    output_is pass,time,spill ,s,count compile_phrases,0.05, compile_phrases/cfg_irc,0.035,7 \
        compile_phrases/other,0.015,
    expect 0 stats-merge --by entity "$oxcaml/functions"
    has_line camlRing__push,compile_phrases,0.03,
    has_line camlRing__push/block=101,compile_phrases/cfg_irc,,4
}

@test "the leaves' stacks add up to the process" {
    stats-collect "$oxcaml/2024-07" >records.csv
    # shellcheck disable=SC2016 # Fields of awk.
    expect 0 awk -F, '$5 == "time" && $13 { print $13, $7 }' records.csv
    output_is 'total;c-linker 0.2' 'startup 0.009' 'total;typing 0.01' \
        'total;generate;regalloc 0.02' 'total;generate;other 0.01'
}

@test "odd names: a quote, a double slash in the path, and counters named like columns" {
    printf '%s\n' 'pass name,time,counters' 'file=/ci/a//b"c.ml/,0.5s,[pass = 1; time = 2]' \
        'file=/ci/a//b"c.ml//typing,0.25s,' >p.csv
    expect 0 stats-merge --by file,pass --root /ci p.csv
    output_is 'file,pass,time[s],time[count],pass[count]' ,,s,count,count \
        '"a/b""c.ml",total,0.5,2,1' '"a/b""c.ml",typing,0.25,,'
    echo "$output" >summary.csv
    stats-merge summary.csv | cmp - summary.csv
}

@test "--format oxcaml has the script's layout, with functions as the compiler names them" {
    expect 0 stats-merge --format oxcaml "$oxcaml/2024-07" "$oxcaml/functions"
    output_is $'file,pass name,time,reload,spill\r' $',,s,,\r' \
        $'lib/queue.pp.ml,generate/regalloc,0.02,7,5\r' \
        $'ring.ml,compile_phrases/function=camlRing__pop/cfg_irc,0.015,,2\r' \
        $'ring.ml,compile_phrases/function=camlRing__push/cfg_irc/block=101,,,4\r' \
        $'ring.ml,compile_phrases/function=camlRing__push/cfg_irc/block=102,,,1\r'
    refuses "there are none" stats-merge --format oxcaml "$data/clang/19/checksum.json" --exclude-stat calls
}

@test "a summary left among the profiles is not counted" {
    cp -R "$oxcaml/current" d
    stats-merge d >before.csv
    stats-merge --format oxcaml -o d/summary.csv d
    printf 'pass name,time,spill\n,s,\nlib/a.ml/irc,0.5,1\n' >d/older.csv
    stats-collect -o d/records.csv d
    cp before.csv d/
    stats-merge d | cmp - before.csv
}

@test "a live compiler's text has its counters between the figures and the pass" {
    text=$data/oxcaml/profile.txt
    expect 0 stats-merge --by pass --format long "$text"
    has_line "generate/compile_phrases/cfg/regalloc/cfg_irc,spill,count,$(sed -n 's/.* spill = \([0-9]*\).* cfg_irc$/\1/p' "$text")"
    has_line "total,time,s,$(awk '/file=stock.ml$/ { print $1 + 0 }' "$text")"
}
