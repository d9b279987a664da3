#!/usr/bin/env bats
# stats-flame.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

drawn() { expect 0 stats-flame --format svg "$@"; }
frame() { printed "<title>$1</title>"; }
colours() { sed -n '/^<g>/p' <<<"$output" | grep -oE 'class="(worse|better)"' | sort -u | xargs; }

# compiled FILE MICROSECONDS: a trace with that much in Parse, and 10 outside it.
compiled() { trace "$1" "$(event Parse 5 "$2")" "$(event ExecuteCompiler 0 $(($2 + 10)))"; }

@test "every frame's change is new less old, by total and by self cost" {
    python3 -B "$top/tests/support/flame_check.py" picture
}

@test "the page zooms, searches and switches, and names stay text" {
    needs chromium
    python3 -B "$top/tests/support/flame_check.py" page
}

@test "values are per run" {
    compiled old/run-1/a.json 100
    compiled old/run-2/a.json 200
    compiled new/a.json 300
    drawn old new
    frame "Parse · total 150 µs → 300 µs (+150 µs, +100.0%) · self 150 µs → 300 µs (+150 µs, +100.0%)"
    frame "ExecuteCompiler · total 160 µs → 310 µs (+150 µs, +93.8%) · self 10.0 µs → 10.0 µs (no change)"
    printed "old (2 runs) → new (1 run)"
    stats-collect old >records
    diff <(grep '^<g>' <<<"$output") <(stats-flame --format svg - new <records | grep '^<g>')
}

@test "OxCaml's passes keep their inclusive costs, for any metric that adds up" {
    file=$data/oxcaml-reconstructed/current/profile.0c0ffe.csv
    drawn --metric alloc "$file"
    frame "total · total 4.00 GiB · self 0 B"
    frame "cfg_irc · total 2.00 GiB · self 2.00 GiB"
    drawn "$file"
    frame "generate · total 10.0 s · self -1.00 ms"
    frame "startup · total 12.0 ms · self 12.0 ms"
    for metric in absolute-top-heap spill nothing; do
        refuses "no tree to draw for $metric: the metrics that add up are time (s), alloc (B)" \
            stats-flame --metric $metric "$file"
    done
}

@test "a selection keeps or drops a pass's own cost, and leaves its relatives' alone" {
    file=$data/oxcaml-reconstructed/current/profile.0c0ffe.csv
    drawn --select-stat cfg_irc "$file"
    frame "all · total 6.00 s · self 0 s"
    frame "generate · total 6.00 s · self 0 s"
    drawn --exclude-stat '^generate$' "$file"
    frame "generate · total 10.0 s · self 0 s"
    frame "total · total 11.5 s · self 0 s"
    drawn --exclude-stat typing "$file"
    frame "total · total 10.0 s · self 0 s"
    stats-export --format folded -o reference "$file"
    refuses "cannot be selected alike" stats-flame --select-stat '^generate|typing' reference "$file"
}

@test "a build equals its own reference, whatever measured it" {
    for input in clang/19 ocaml/5.3 oxcaml-reconstructed/current swift/old profiles/swift \
        profiles/busy-stacks.txt profiles/erlang.txt; do
        stats-export --format folded -o reference "$data/$input"
        drawn reference "$data/$input"
        [ "$(grep -c '^<g>' <<<"$output")" -gt 2 ]
        [ "$(grep '^<g>' <<<"$output" | grep -cv '(no change) · self .*(no change)')" -eq 0 ]
        lacks "[new]"
        lacks "[gone]"
    done
}

@test "a reference is for one repetition, whatever --divide-by says" {
    timed_job in M a.swift 1
    timed_job in M a.swift 3
    stats-export --format folded --divide-by 2 -o reference in
    drawn --divide-by 2 reference in
    frame "a.swift · total 2.00 s → 2.00 s (no change) · self 2.00 s → 2.00 s (no change)"
    lacks "The old side has"
    [ -z "$stderr" ]
}

@test "jobs without call paths are drawn by module and file" {
    timed_job in M a.swift 1
    timed_job in M b.swift 2
    drawn in
    frame "M · total 3.00 s · self 0 s"
    frame "b.swift · total 2.00 s · self 2.00 s"
    printed "drawn by module and file"
}

@test "a profile is drawn in place of the compiler's own figures, not beside them" {
    compiled in/a.json 100
    printf 'cc 1 1.0: 500000 cpu-clock: 4f0 parse (/cc)\n' >in/perf.txt
    drawn in
    frame "all · total 500 µs · self 0 s"
    printed "Only the profile is drawn"
}

@test "work that one side lacks is never an improvement" {
    compiled old/a.json 100
    compiled old/b.json 500
    compiled new/a.json 100
    drawn old new
    frame "all · total 110 µs → 110 µs (no change) · self 0 s → 0 s (no change)"
    printed "b.json: missing from the new build (drawn on neither side)"

    stats-export --format folded -o reference old
    drawn reference new
    printed "The old side has 2 jobs and the new side 1"
    [ -z "$(colours)" ]
    stats-collect reference >records
    drawn records new
    printed "The old side has 2 jobs and the new side 1"
    compiled new/b.json 100
    drawn reference new
    [ "$(colours)" = class=better ]
}

@test "sampling error is not coloured" {
    printf 'main;f 100\n' >old.folded
    printf 'main;f 140\n' >near.folded
    printf 'main;f 150\n' >far.folded
    drawn old.folded near.folded
    [ -z "$(colours)" ]
    drawn old.folded far.folded
    [ "$(colours)" = class=worse ]

    echo 'main;g 10000' | tee -a old.folded >>near.folded
    for selection in --select-stat=^f --exclude-stat=^g; do
        drawn $selection old.folded near.folded
        printed "old.folded (1 run, 100 samples)"
        [ -z "$(colours)" ]
    done
}

@test "a sampled side against one that was timed is pointed out" {
    compiled new/a.json 100
    printf 'cc 1 1.0: 500000 cpu-clock: 4f0 parse (/cc)\n' >perf.txt
    drawn perf.txt new
    printed "they were not measured alike"
}

@test "names that are not text are made so" {
    printf 'a\x01\xff;b\xef\xbf\xbf 1\n' >in.folded
    drawn in.folded
    python3 -c 'import sys, xml.dom.minidom as x; x.parse(sys.stdin.buffer)' <<<"$output"
    printed 'a\x01\xff'
    stats-flame in.folded | iconv -f UTF-8 -t UTF-8 >/dev/null
}

@test "with no tree to draw, it says why and writes nothing" {
    compiled old/a.json 100
    compiled new/b.json 100
    stats-merge old >summary.csv
    records counters.csv 1,m,f,p,count,count,1
    echo 'main 1' >counts.folded
    refuses "no complete module or file in common" stats-flame -o out old new
    refuses "a summary has no call paths" stats-flame -o out summary.csv old
    refuses "no tree to draw: there are no call paths" stats-flame -o out counters.csv
    refuses "the old side has time (count); the new side has time (s)" stats-flame counts.folded old
    refuses "give one input or two" stats-flame old old old
    [ ! -e out ]
}

# sources LINES: a tree whose header has that many declarations, and is read through another.
sources() {
    mkdir -p src/deep
    seq "$1" | sed 's/.*/struct S& { int a, b; };/' >src/inner.h
    printf '#include "inner.h"\n#include <stdio.h>\n' >src/outer.h
    printf '#include "../outer.h"\nint main(void) { return 0; }\n' >src/deep/main.c
}

# depth_of NAME: how far down flame.svg that frame is.
depth_of() { grep -F "<title>$1 " flame.svg | grep -oE ' y="[0-9]+' | head -1 | tr -dc 0-9; }

@test "when the sources changed, frames are directories, files and chains of headers" {
    needs cc
    mkdir old new
    (cd old && sources 10 && stats-collect -o ../old.stats -- cc -c src/deep/main.c)
    (cd new && sources 5000 && echo 'int x;' >'<b>.c' &&
        stats-collect -o ../new.stats -- sh -c 'cc -c src/deep/main.c; cc -c "<b>.c"')
    drawn old.stats new.stats
    stats-flame --format svg -o flame.svg old.stats new.stats
    last=0
    for name in src/ deep/ main.c src/outer.h src/inner.h; do
        [ "$(depth_of $name)" -gt "$last" ]
        last=$(depth_of $name)
    done
    printed '<title>&#60;b&#62;.c [new]'
    lacks "$PWD"
    # The whole is the CPU time of all the jobs.
    cpu=$(stats-merge --by pass --select-stat '^job\.cpu$' new.stats | sed -n 's/^job,//p')
    stats-flame --stack file new.stats | python3 -c 'import re, sys
frames = eval(re.search(r"\"frames\":(\[.*?\])", sys.stdin.read()).group(1))
assert abs(sum(frames[2::3]) - float(sys.argv[1])) < 1e-8' "$cpu"
    drawn --stack pass old.stats new.stats
    lacks inner.h
}

@test "any metric of whole jobs can be stacked by directory and file" {
    printf '%s\n' run,module,file,pass,metric,unit,value 1,a/b,a/b/c.c,job,size,B,100 \
        1,a,a/d.c,job,size,B,20 >sizes.csv
    drawn --stack file --metric size sizes.csv
    frame "a/ · total 120 B · self 0 B"
    frame "c.c · total 100 B · self 100 B"
}

@test "a link with no passes is drawn by its CPU time, and other such jobs are counted" {
    printf '%s\n' run,module,file,pass,metric,unit,value,producer,stack,identity \
        1,.,a.c,Parse,self,s,1,clang,Parse,1-1-1-1-1-whole 1,.,b.c,job,cpu,s,2,gcc,,1-1-1-1-1-whole \
        1,.,app,job,cpu,s,3,clang,,1-1-0-1-1-whole >jobs.csv
    drawn jobs.csv
    frame "app · total 3.00 s · self 3.00 s"
    printed "Left out 1 of 3 jobs"
    echo 1,.,lib.so,LTO,self,s,4,clang,LTO,1-1-0-1-1-whole >>jobs.csv
    drawn jobs.csv
    frame "lib.so · total 4.00 s · self 0 s"
}

@test "by file, the page's table adds a header up over the files that read it" {
    needs chromium
    for name in a b; do
        trace old/$name.json "$(event ExecuteCompiler 0 9000)" "$(event Frontend 0 5000)"
        trace new/$name.json "$(event ExecuteCompiler 0 12000)" "$(event Frontend 0 8000)" \
            "$(event Source 10 3000 big.h)"
    done
    stats-flame --stack file -o flame.html old new
    PYTHONPATH=$top/tests/support python3 -B -c 'from browser import Browser
with Browser() as browser:
    browser.open("flame.html")
    row = browser.text("#rows tr").split()
    assert "big.h [new] 2 places 0 s 6.00 ms +6.00 ms".split() == row, row
    browser.press("#rows button")
    assert browser.text("#matches").startswith("2 frames")'
}
