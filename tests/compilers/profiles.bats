#!/usr/bin/env bats
# Reading perf's output, folded stacks and Swift's profiles.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

profiles=$data/profiles

merged() { expect 0 stats-merge --by pass --format json "$@"; }

# values_are EXPECTED PASS METRIC...
values_are() {
    local metrics
    metrics=$(printf '"%s",' "${@:3}")
    json_is "' '.join(str(row(r'''$2''', m)['value']) for m in [$metrics])" "$1"
}

# sample PERIOD EVENT FRAME...: the frames are leaf first.
sample() {
    printf 'my prog 7 1.5: %s %s: \n' "$1" "$2"
    shift 2
    printf '\t  4f0 %s\n' "$@"
    echo
}

@test "recorded profiles have the costs that a second reading finds" {
    files=("$profiles"/{busy,busy-stacks,erlang}.txt)
    [ ! -d "${STATS_SAMPLES:-}/perf" ] || files+=("$STATS_SAMPLES"/perf/script-*)
    for file in "${files[@]}"; do
        stats-merge --by pass --format json "$file" | python3 "$top/tests/support/perf_oracle.py" "$file"
        stats-collect "$file" | stats-merge | cmp - <(stats-merge "$file")
    done
    expect 0 stats-merge --sort self --top 3 "$profiles/busy.txt"
    printed '"Table<unsigned int, char const*>::fill",'
    expect 0 stats-merge "$profiles/erlang.txt"
    # shellcheck disable=SC2016 # The dollar sign is the symbol's.
    printed ',$lists:seq_loop\/3,'
}

@test "samples weigh their period, and recursion counts once" {
    {
        sample 1000000 cpu-clock:ppp 'f+0x1 (/a)' 'g+0x2 (/a)' 'f+0x3 (/a)' 'main+0x4 (/a)'
        sample 3000000 cpu-clock:ppp 'g+0x1 (/a)' 'main+0x4 (/a)'
        sample 70 cycles:u 'g+0x1 (/a)' 'main+0x4 (/a)'
    } >in
    merged in
    values_are "0.001 0.001 1 1" f time self time-samples self-samples
    values_are "0.004 0.003 2 70 70 1" g time self time-samples cycles cycles-self cycles-samples
    values_are "0.004 0 0" main time self cycles-self
    expect 0 stats-merge --by module in --select-stat '\.(time|cycles)$'
    output_is module,time,cycles ,s,count "(profile),0.004,70"
    expect 0 stats-merge --by entity in --select-stat '\.time$'
    has_line "my prog,(all),0.004"
}

@test "symbols stay whole, whatever they and their files hold" {
    sample 5 cycles 'std::function<void (int)>::operator()+0x1f (/my (old) dir/a.so (deleted))' \
        '(anonymous namespace)::f (/a)' 'g<1 + 2>+0x3 (inlined)' '<[u8; 4] as a::B>::c' \
        '[unknown] (/lib/libz.so.1)' '[unknown] (/tmp/perf-12.map)' '[unknown] ([unknown])' \
        'job+0x0 ([kernel.kallsyms])' >in
    expect 0 stats-merge --by pass --format json in
    json_is '"|".join(sorted({r["pass"] for r in d["rows"]}))' \
        '(all)|(anonymous namespace)::f|<[u8; 4] as a::B>::c|[jit]|[libz.so.1]|[unknown]|g<1 + 2>|job()|std::function<void (int)>::operator()'
    expect 0 stats-merge --by module --select-stat 'cycles$' in
    has_line "(profile),5"
}

@test "other fields, headers and editors change nothing" {
    stats-merge "$profiles/busy-stacks.txt" >expected
    for edit in 's/$/\r/' 's/\t/        /' 's/ *$//' '1s/^/\xef\xbb\xbf/' 's/+0x[0-9a-f]* / /' \
        's/^busy  *\([0-9]*\)/a 2 \1\/\1 [001]/' 's/  *[0-9]*\.[0-9]*://' \
        '1i # ========\n# hostname : a\n#' '1i busy 1 0.0: PERF_RECORD_COMM exec: busy:1/1' \
        's/^\t.*/&\n  busy.cpp:12/'; do
        sed "$edit" "$profiles/busy-stacks.txt" | stats-merge | cmp - expected
    done
}

@test "a profile that is cut short, mixed up or not text is refused" {
    head -n 3 "$profiles/busy.txt" | head -c -9 >cut.txt
    refuses "cut.txt:3: cut short" stats-merge cut.txt
    sed '4i Processed 10 events and lost 2 chunks!' "$profiles/busy.txt" >mixed
    refuses "mixed:4: expected a sample or a frame" stats-merge mixed
    { sample 1 cycles:u 'f (/a)' && sample 1 cycles 'f (/a)'; } >twice
    refuses "twice:4: the events cycles:u and cycles would be added up" stats-merge twice
    tr '\n' '\r' <"$profiles/busy.txt" >returns
    refuses "returns:1: lines end in CR alone" stats-merge returns
    printf 'PERFILE2\0\0' >perf.data
    refuses "perf.data:1: this is perf's own recording" stats-merge perf.data
}

@test "perf stat is read in each form, and what was not counted is absent" {
    for file in stat.csv stat-repeated.csv; do
        merged "$profiles/$file"
        json_is 'round(row("(perf stat)", "task-clock")["value"] * 1e5), row("(perf stat)", "page-faults")["value"]' \
            "$(awk -F, '/task-clock/ { t = $1 } /faults/ { printf "(%.0f, %d)", t * 100, $1 }' "$profiles/$file")"
    done
    merged "$profiles/stat-intervals.csv"
    values_are "$(awk -F';' '/summary.*faults/ { print $2 }' "$profiles/stat-intervals.csv")" \
        "(perf stat)" page-faults
    merged "$profiles/stat.json"
    values_are "$(sed -n '/faults/s/[^0-9]*\([0-9]*\).*/\1/p' "$profiles/stat.json")" \
        "(perf stat)" page-faults

    printf '%s\n' 'CPU0,1.50,msec,task-clock:u,15,100.00,,' 'CPU1,2.00,msec,task-clock:u,20,100.00,,' \
        'CPU0,<not supported>,,cycles,0,100.00,,' 'CPU0,7,,cpu/event=1,umask=2/u,9,50.00,1.5,M/sec' \
        ',,,,,,0.5,stalled cycles per insn' 'CPU0,3,,branches:u,9,100.00,,' \
        'CPU0,4,,branches:k,9,100.00,,' >in
    expect 0 stats-merge --by module in
    output_is 'module,branches:k,branches:u,"cpu/event=1,umask=2/",task-clock' ,count,count,count,s \
        "(profile),4,3,7,0.0035"
}

@test "perf stat's decimal commas are read where they can be" {
    echo '151,71;msec;task-clock;151707945;100,00;0,721;CPUs utilized' >in
    merged in
    values_are 0.15171 "(perf stat)" task-clock
    tr ';' , <in >ambiguous
    refuses "ambiguous:1: commas both separate fields and mark decimals" stats-merge ambiguous
}

@test "folded stacks are counts of samples, unless their first line says otherwise" {
    printf 'main;f a<b, c>;f a<b, c> 3\r\n\n# remark\nmain;x/2  2.5\nmain;x/2 1.5' >in
    merged in
    values_are "3 3" "f a<b, c>" time self
    values_are "7 0" main time self
    json_is 'row(r"x\/2", "self")["value"], row("main", "time")["unit"]' "(4, 'count')"
    sed -i '1i # compiler-stats folded: metric=alloc unit=KiB' in
    merged in
    values_are "7168 0" main alloc alloc-self
}

@test "a walk reads perf's text by its content and folded stacks by their name" {
    mkdir in
    sample 5 cycles 'f (/a)' >in/anything
    echo 'g 2' >in/a.folded
    echo 'notes from week 12' >in/notes.txt
    echo '[  1.5] usb 1-1: 2 things: found' >in/dmesg
    expect 0 stats-merge --by file --select-stat '\.(time|cycles)$' in
    output_is file,time,cycles ,count,count a.folded,2, anything,,5
}

@test "damaged folded stacks are refused" {
    printf 'a;b 1\na;b\n' >a.folded
    refuses "a.folded:2: expected a stack, a space and a number" stats-merge a.folded
    printf 'a;b 1\ra;c 2\r' >a.folded
    refuses "a.folded:1: lines end in CR alone" stats-merge a.folded
    printf 'a 1e40\n' >a.folded
    refuses "a.folded:1: the number '1e40' is too large" stats-merge a.folded
    printf 'a;b 10 12\na 0 3\n' >a.folded
    refuses "a.folded:2: every line ends in two numbers" stats-merge a.folded
    echo 'a 1' >>a.folded
    merged a.folded
    values_are 12 "b 10" self
    stats-export --format folded "$data/clang/19" >whole
    head -n 5 whole >cut.txt
    refuses "cut.txt:5: cut short: it has 4 of its" stats-merge cut.txt
    cat whole whole >twice
    refuses "another profile begins here" stats-merge twice
}

@test "named profiles are repetitions, or the two sides, whatever they are called" {
    echo 'main;f 10000' >one.folded
    echo 'main;f 20000' >two.folded
    merged --runs one.folded two.folded
    values_are 15000 f time
    expect 1 stats-compare --format json one.folded two.folded
    json_is 'row("f", "self")["verdict"]' regressed
}

sum_of() { awk '{ sum += $NF } END { print sum }' "$profiles"/swift/*.dir/"$1"; }

@test "Swift's events are passes, counted once though its entities are there too" {
    merged "$profiles"/swift/*.dir
    json_is '[round(row("(all)", m)["value"] * s) for m, s in [("time", 1e6), ("wall", 1e6), ("Sema.NumConstraintScopes", 1)]]' \
        "[$(sum_of Time.Process.events), $(sum_of Time.Wall.events), $(sum_of Sema.NumConstraintScopes.events)]"
    json_is 'round(row("typecheck-stmt", "time")["value"] * 1e6), row("SILGen", "AST.NumASTBytesAllocated")["unit"]' \
        "($(awk '/typecheck-stmt/ { sum += $NF } END { print sum }' "$profiles"/swift/*.dir/Time.Process.events), 'B')"
    merged "$profiles"/swift/*.dir/Time.Process.entities
    json_is 'round(row("(all)", "time")["value"] * 1e6)' "$(sum_of Time.Process.entities)"

    expect 0 stats-merge --by entity --format json "$profiles/swift"
    json_is '[round(r["value"] * 1e6) for r in d["rows"] if (r["pass"], r["entity"], r["metric"]) == ("typecheck-decl", "Point", "time")]' \
        "[$(awk '/typecheck-decl Point(;| [0-9]+$)/ { sum += $NF } END { print sum }' "$profiles"/swift/*.dir/Time.Process.entities)]"
}

@test "Swift's profiles add rows to a build, and change none" {
    mkdir bare
    cp "$profiles"/swift/*.json bare
    for keys in module file run; do
        stats-merge --by $keys "$profiles/swift" | cmp - <(stats-merge --by $keys bare)
    done
    stats-merge --format long "$profiles/swift" | sort >with
    [ -z "$(stats-merge --format long bare | sort | comm -23 - with)" ]
    grep -q '^Geometry,typecheck-expr,time,' with
    stats-collect "$profiles/swift" | stats-merge --format long | sort | cmp - with
}

@test "sampling error is no regression, whatever the event" {
    for event in cpu-clock cycles dTLB-load-misses; do
        for side in old:4 near:8 far:80; do
            for ((i = 0; i < ${side#*:}; i++)); do
                sample 500000000 $event 'f (/a)'
            done >"${side%:*}"
        done
        expect 0 stats-compare old near
        expect 1 stats-compare old far
        for side in old near far; do
            stats-export --format folded -o $side.folded $side
        done
        expect 0 stats-compare old.folded near.folded
        expect 1 stats-compare old.folded far.folded
        stats-collect old.folded >records
        expect 0 stats-compare records near
    done
}

@test "a symbol that one side never sampled is a change from zero" {
    echo 'main;f 3000' >old.folded
    printf 'main;f 3000\nmain;planted 4000\nmain;rare 2\n' >new.folded
    expect 1 stats-compare --format json old.folded new.folded
    json_is '[(row(p, "self")["old"], row(p, "self")["verdict"] == "regressed") for p in ("planted", "rare")]' \
        "[(0, True), (0, False)]"
}

@test "a profile is never added to another measurement of the same work" {
    trace in/a.json "$(event ExecuteCompiler 0 1000)"
    { sample 1100000 cpu-clock 'f (/a)' && sample 90 cycles 'f (/a)'; } >in/profile
    echo 100,,cycles,9,100.00,, >in/counters
    expect 0 stats-merge --by run --select-stat '\.(time|cycles)$' in
    output_is run,time,cycles ,s,count 1,0.001,100
}

@test "a reference is never divided again, and one of fewer jobs is no improvement" {
    for side in old:10:4 fewer:2:1 faster:10:1; do
        IFS=: read -r name jobs seconds <<<"$side"
        printf '# compiler-stats folded: metric=time jobs=%s unit=s\nf %s\n' "$jobs" "$seconds" >"$name"
    done
    merged --divide-by 2 old
    values_are 4 f time
    expect 0 stats-compare --format json old faster
    json_is 'd["verdict"]' improvement
    expect 0 stats-compare --format json old fewer
    json_is 'd["verdict"]' inconclusive
    printed "the new reference has fewer jobs"
}
