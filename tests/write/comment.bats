#!/usr/bin/env bats
# The comment, and the other formats of a comparison.
# shellcheck disable=SC2016 # Backticks here are markdown.
# In tables, a no-break space joins a figure to its unit and to its ±.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# Inlining takes 1.5 s longer: 1.2 s in vm.c, 0.3 s in parse.c. The build takes 1.8 s longer.
slower_inlining() {
    records old.csv {1,2,3},src,{vm.c,parse.c},job,cpu,s,50 {1,2,3},src,{vm.c,parse.c},Inline,time,s,4 \
        {1,2,3},src,vm.c,Emit,time,s,2.0001
    records new.csv {1,2,3},src,{vm.c,parse.c},job,cpu,s,50.9 {1,2,3},src,vm.c,Inline,time,s,5.2 \
        {1,2,3},src,parse.c,Inline,time,s,4.3 {1,2,3},src,vm.c,Emit,time,s,1.5
}

# Equal readings leave the least error there is, 0.1%, and so intervals of 0.196% of the ratio.
@test "the comment leads with the verdict, then the whole build, then the cause and its files" {
    slower_inlining
    expect 1 stats-compare old.csv new.csv
    output_is '### Regression: CPU time +1.8% (1.80 s), mostly in the pass `Inline`' '' \
        '2 files were compared. Each side was built 3 times. The smallest change in time that this can show is 1.0%.' '' \
        '| whole build | old | new | change | | mostly in |' '|---|--:|--:|--:|---|---|' \
        '| CPU time | 100 s | 102 s | **+1.8%** ± 0.2 | :no_entry: | `parse.c` 50%, `vm.c` 50% |' '' \
        '| cause | metric | old | new | change | of the increase | mostly in |' \
        '|---|---|--:|--:|--:|--:|---|' \
        '| `Inline` | time | 8.00 s | 9.50 s | **+18.8%** ± 0.2 | 83% | `vm.c` 80%, `parse.c` 20% |' \
        '| all else | | | | | 17% | |' '' \
        '**Improved (1)**' '' \
        '| pass | metric | old | new | change | mostly in |' '|---|---|--:|--:|--:|---|' \
        '| `Emit` | time | 2.00 s | 1.50 s | **-25.0%** ± 0.1 | `vm.c` 100% |'
}

@test "text has the same content without markup, and TSV has every row" {
    slower_inlining
    expect 1 stats-compare --format text old.csv new.csv
    has_line 'CPU time     100 s  102 s  +1.8% ± 0.2  regressed  parse.c 50%, vm.c 50%'
    has_line 'Inline    time    8.00 s  9.50 s  +18.8% ± 0.2              83%  vm.c 80%, parse.c 20%'
    printf '%s\n' {1,2,3},src,gone.c,job,cpu,s,1 >>old.csv
    sed -i s/2.0001/2/ old.csv
    expect 0 stats-compare --thresholds-only --format tsv --label O2 --by file,pass --select-stat Emit old.csv new.csv
    output=${output//$'\t'/,}
    output_is label,module,file,pass,metric,unit,old,new,delta_pct,verdict,entity,reason,ci_low_pct,ci_high_pct,relative_pct,basis \
        'O2,src,gone.c,,,,,,,excluded,,missing from the new build,,,,' \
        O2,src,vm.c,Emit,time,s,2,1.5,-25,improved,,,,,,thresholds
}

@test "several pairs give one report, with contents that link to each, and the gravest verdict" {
    slower_inlining
    expect 1 stats-compare --label debug old.csv old.csv --label release old.csv new.csv
    [ "${lines[0]}" = '### Regression in 1 of 2 configurations' ]
    has_line '| [`debug`](#stats-1-debug) | No change: CPU time 0% ± 0.2 |'
    has_line '| [`release`](#stats-2-release) | Regression: CPU time +1.8% (1.80 s), mostly in the pass `Inline` |'
    printed '#### <a name="stats-2-release"></a>`release` · Regression'
    [ "$(grep -c '<summary>Tables' <<<"$output")" -eq 1 ]
    expect 1 stats-compare --format json --label debug --label release old.csv old.csv old.csv new.csv
    json_is '[r["label"] for r in d["rows"] if r["verdict"] == "improved"]' "['release']"
}

@test "long tables are folded and cut, and say how much was cut" {
    records old.csv 1,m,f,p{1..170},n,count,1
    records new.csv 1,m,f,p{1..170},n,count,2
    expect 1 stats-compare old.csv new.csv
    has_line '<details><summary>Regressed: 162 more</summary>'
    printed '70 more not shown'
    [ "$(grep -c '^| `p' <<<"$output")" -eq 100 ]
}

odd_names() {
    names=('operator||' 'vector<int>' __init__ '@someone #12' '`a``b`' $'"two\nlines"' 'a\|b' $'\e[31mred' $'caf\xe9')
    records old.csv "$(printf '1,m,f,%s,n,count,1\n' "${names[@]}")"
    records new.csv "$(printf '1,m,f,%s,n,count,2\n' "${names[@]}")"
}

@test "names stay text when the comment is rendered" {
    needs cmark-gfm
    odd_names
    expect 1 stats-compare old.csv new.csv
    output=$(cmark-gfm --unsafe -e table <<<"$output")
    for name in 'operator||' 'vector&lt;int&gt;' __init__ '@someone #12' '`a``b`' 'two\x0alines' 'a\|b'; do
        has_line "<td><code>$name</code></td>"
    done
    [ "$(grep -c '<strong>+100.0%</strong></td>' <<<"$output")" -eq 9 ]
}

@test "control characters and bytes that are not UTF-8 are made visible" {
    odd_names
    expect 1 stats-compare --format text old.csv new.csv
    printed '\x1b[31mred'
    printed 'caf\xe9'
    expect 1 stats-compare --format json old.csv new.csv
    json_is 'row("caf\\xe9", "n")["new"], row("two\nlines", "n")["new"]' '(2, 2)'
}

@test "the recorded Swift change is blamed on type checking in its module" {
    expect 1 stats-compare "$data/swift/old" "$data/swift/new"
    grep -E '^\| `swift.typecheck-stmt` \| cpu .* (9[0-9]|100)% \| `Survey` (9[0-9]|100)%' <<<"$output"
}

@test "a comment keeps within any size that holds its verdict, loses the least first, and counts it" {
    long=$(printf 'é%.0s' {1..150})
    records old.csv 1,m,f,job,cpu,s,1 1,m,f,{worse,better}{1..150}"$long",n,count,100 1,m,gone{1..9},job,cpu,s,1
    records new.csv 1,m,f,job,cpu,s,2 1,m,f,worse{1..150}"$long",n,count,200 1,m,f,better{1..150}"$long",n,count,50
    for pairs in 1 3; do
        operands=()
        for ((i = 0; i < pairs; i++)); do operands+=(old.csv new.csv); done
        verdict=$(stats-compare "${operands[@]}" | sed -n 1p) || true
        refuses "cannot hold the verdict" stats-compare --max-bytes ${#verdict} "${operands[@]}"
        for size in $((${#verdict} + 1)) 200 400 700 1500 4000 20000 65536; do
            expect 1 stats-compare --max-bytes $size -o comment.md "${operands[@]}"
            output=$(<comment.md)
            (($(wc -c <comment.md) <= (size < 400 ? size : size - 256)))
            [ "$(head -n 1 comment.md)" = "$verdict" ]
            [ "$(grep -c '<details>' comment.md)" = "$(grep -c '</details>' comment.md)" ]
            iconv -f UTF-8 -t UTF-8 comment.md >/dev/null
        done
    done
    expect 1 stats-compare "${operands[@]}"
    diff <(echo "$output") comment.md
    expect 1 stats-compare --max-bytes 1500 old.csv new.csv
    printed '| CPU time of the work that both sides did | 1.00 s | 2.00 s |'
    lacks better
    # There are 300 counters, 9 missing files, and the whole build.
    has_line "$((310 - $(grep -cE '^\| (`|CPU)' <<<"$output"))) more rows did not fit; \`--format json\` lists them all."
}

@test "links stand under the verdict, and neither their text nor their URL can break out" {
    needs cmark-gfm
    slower_inlining
    expect 1 stats-compare --link 'Flame graph=https://example.org/a?b=c' \
        --link '@all](x)=<b>=http://example.org/a b)"<' old.csv new.csv
    [ "${lines[1]}" = '[Flame graph](https://example.org/a?b=c) · [`@all](x)=<b>`](http://example.org/a%20b%29%22%3C)' ]
    output=$(cmark-gfm --unsafe <<<"$output")
    printed '<a href="http://example.org/a%20b%29%22%3C"><code>@all](x)=&lt;b&gt;</code></a>'
    for link in 'x=javascript:alert(1)' https://example.org =https://example.org; do
        refuses "--link takes TEXT=URL" stats-compare --link "$link" old.csv new.csv
    done
}

@test "--baseline adds a comparison, which counts, and reads NEW once" {
    slower_inlining
    stats-merge old.csv >baseline.csv
    expect 1 stats-compare --thresholds-only --format json --label O2 --baseline baseline.csv new.csv <(cat new.csv)
    json_is '[(c["label"], c["verdict"], c["method"]) for c in d["comparisons"]]' \
        "[('O2', 'no-change', 'thresholds'), ('O2, baseline', 'regression', 'thresholds')]"
    refuses "one --baseline for each pair" stats-compare --baseline baseline.csv {old,new}.csv {old,new}.csv
    expect 1 stats-compare --thresholds-only --baseline '' --baseline baseline.csv {old,new}.csv {old,new}.csv
    has_line '### Regression in 3 of 3 configurations'
}

@test "no figure is NaN, infinite or minus zero" {
    records old.csv {1,2,3},m,f,{zero,up},time,s,0 {1,2,3},m,f,down,time,s,5 {1,2},m,f,mem,b,B,-7 3,m,f,mem,b,B,14 \
        {1,2,3},m,f,job,cpu,s,1000000
    records new.csv {1,2,3},m,f,{zero,down},time,s,0 {1,2,3},m,f,up,time,s,5000 {1,2,3},m,f,mem,b,B,0 \
        {1,2,3},m,f,job,cpu,s,999999.999999
    for format in markdown text tsv json; do
        expect 1 stats-compare --format $format old.csv new.csv
        run -1 grep -iE '\b(nan|inf)\b|-0(\.0*)?[^.0-9]' <<<"$output"
    done
    expect 1 stats-compare old.csv new.csv
    printed '**from 0**'
}

@test "the method line names the compilers" {
    for side in old:18 new:19; do
        printf '%s\n' run,module,file,pass,metric,unit,value,compiler "1,m,f,job,cpu,s,1,clang ${side#*:}" >"${side%:*}.csv"
    done
    expect 0 stats-compare old.csv new.csv
    printed 'Built with `clang 18`, and then with `clang 19`.'
}

@test "Swift's own count of its code is told from the size of what the build delivers" {
    printf '%s\n' run,module,file,producer,pass,metric,unit,value \
        1,m,f,swift,LLVM.NumLLVMBytesOutput,bytes,B,100 >a.csv
    expect 0 stats-compare a.csv a.csv
    printed '| code size | 100'
    echo 1,m,f,swift,job,code,B,300 >>a.csv
    expect 0 stats-compare a.csv a.csv
    printed '| code size | 300'
    printed "| code size by the compiler's count | 100"
}
