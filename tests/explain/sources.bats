#!/usr/bin/env bats
# Causes in the author's words, from made-up figures: what is named, and what must not be.
# shellcheck disable=SC2016 # Backticks here are markdown.
# In tables, a no-break space joins a figure to its unit.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# job SIDE PRODUCER MODULE FILE SECONDS ROW...: three runs of a compile whose source was edited. A
# row is PASS,METRIC,UNIT,VALUE,ENTITY.
job() {
    local out=$1.csv inputs=${1/old/1} run row
    [ -e "$out" ] || echo run,module,file,producer,identity,pass,metric,unit,value,entity >"$out"
    for run in 1 2 3; do
        for row in "job,cpu,s,$5," "${@:6}"; do
            echo "$run,$3,$4,$2,1-1-${inputs/new/2}-${inputs/new/2}-1-whole,$row"
        done
    done >>"$out"
}

checked() { echo "type-check,time,s,$1,$2"; }

# instances own|std COPIES STATEMENTS NAME: two rows.
instances() { echo "$1-instances,count,count,$2,$4" "$1-instances,statements,count,$3,$4"; }

# causes_are EXPRESSION EXPECTED: the Python expression, for each cause `c`.
causes_are() {
    expect 1 stats-compare --format json old.csv new.csv
    json_is "[$1 for c in d['source_causes']]" "$2"
}

@test "a function that is slow to type-check leads the comment, wherever the edit moved it" {
    job old swift Lib A.swift 2 "$(checked 0.1 'Z.swift:3 score()')" "$(checked 0.9 'A.swift:1 first()')"
    job new swift Lib A.swift 3 "$(checked 1 'Z.swift:8 score()')" "$(checked 0.9 'B.swift:40 first()')"
    expect 1 stats-compare old.csv new.csv
    output=$(head -n 7 <<<"$output")
    output_is '### Compile time +50.0% (1.00 s): `Z.swift:8`, in `score()`, is slow to type-check' '' \
        '| cause | adds | of the rise | paid by |' '|---|--:|--:|---|' \
        $'| `Z.swift:8`, in `score()`, is slow to type-check | 900\302\240ms | 90% | `Lib` |' '' \
        'Try splitting the expression, or writing out its types.'
    expect 1 stats-compare --format text old.csv new.csv
    has_line 'Compile time +50.0% (1.00 s): Z.swift:8, in score(), is slow to type-check'
    causes_are '(c["kind"], c["file"], c["line"], c["name"], c["cost"], c["paid_by"])' \
        "[('type-check', 'Z.swift', 8, 'score()', 0.9, [{'name': 'Lib', 'cost': 0.9}])]"
    json_is 'd["comparisons"][0]["cause"]' 'Z.swift:8, in score(), is slow to type-check'
}

@test "of two slow initial values in a file, the one that was slow before is not named" {
    job old swift Lib A.swift 2 "$(checked 0.8 Z.swift:3)"
    job new swift Lib A.swift 2.5 "$(checked 0.8 Z.swift:4)" "$(checked 0.5 Z.swift:3)"
    causes_are '(c["line"], c["name"], c["cost"])' '[(3, None, 0.5)]'
}

@test "no function is named for a small part of the rise, for a new name, or against no report" {
    job old swift Lib A.swift 2 "$(checked 0.1 'Z.swift:3 score()')"
    job new swift Lib A.swift 3 "$(checked 0.15 'Z.swift:3 score()')"
    causes_are c '[]'
    rm old.csv new.csv
    job old swift Lib A.swift 2 "$(checked 0.9 'Z.swift:3 score()')"
    job new swift Lib A.swift 3 "$(checked 0.9 'Z.swift:3 rating()')"
    causes_are c '[]'
    rm old.csv
    job old swift Lib A.swift 2
    causes_are c '[]'
}

@test "a cause of a small part is listed, and the first line says so or leaves it out" {
    job old swift Lib A.swift 2 "$(checked 0.1 'Z.swift:3 score()')"
    job new swift Lib A.swift 3 "$(checked 0.5 'Z.swift:3 score()')"
    expect 1 stats-compare old.csv new.csv
    [[ ${lines[0]} == *'is slow to type-check (40% of the rise)' ]]
    sed -i s/0.5,Z/0.3,Z/ new.csv
    expect 1 stats-compare old.csv new.csv
    [ "${lines[0]}" = '### Regression: CPU time +50.0% (1.00 s)' ]
    printed '| 20% | `Lib` |'
}

# The crate takes a millisecond a statement on both sides.
# shellcheck disable=SC2046 # Each word is a row.
@test "a generic function is charged for its copies, and for the library's that came with them" {
    job old rustc app lib.rs 1 $(instances own 2 100 parse) $(instances std 2 60 std::push) \
        $(instances own 1 840 main)
    job new rustc app lib.rs 1.8 $(instances own 12 600 parse) $(instances std 12 360 std::push) \
        $(instances own 1 840 main)
    causes_are '(c["name"], c["old"], c["new"], c["cost"], c["estimate"])' "[('parse', 2, 12, 0.8, True)]"
    json_is 'd["comparisons"][0]["cause"]' 'parse went from 2 to 12 copies, in app'
}

# shellcheck disable=SC2046 # Each word is a row.
@test "a few more copies are not charged for a rise that they are too small to make" {
    job old rustc app lib.rs 1 $(instances own 2 20 parse) $(instances own 1 980 main)
    job new rustc app lib.rs 3 $(instances own 5 50 parse) $(instances own 1 980 main)
    causes_are c '[]'
}

@test "the names in a cause stay text" {
    needs cmark-gfm
    job old swift Lib A.swift 2 "$(checked 0.1 'A.swift:1 f()')"
    job new swift Lib A.swift 3 "$(checked 1.1 '<b>@all.swift:8 ||(`a`:_:)')"
    expect 1 stats-compare old.csv new.csv
    output=$(cmark-gfm --unsafe -e table <<<"$output")
    words='<code>&lt;b&gt;@all.swift:8</code>, in <code>||(`a`:_:)</code>, is slow to type-check'
    printed "$words</h3>"
    has_line "<td>$words</td>"
}

@test "a pass is spelled as its compiler does, and a size is named in words" {
    header=run,module,file,producer,pass,metric,unit,value
    printf '%s\n' $header {1,2,3}',m,f,gcc,'{'TOTAL,wall,s,2','a\/b,wall,s,1','c,rss,B,9000000','TOTAL,ggc,B,9000000'} >old.csv
    printf '%s\n' $header {1,2,3}',m,f,gcc,'{'TOTAL,wall,s,4','a\/b,wall,s,3','c,rss,B,90000000','TOTAL,ggc,B,90000000'} >new.csv
    expect 1 stats-compare old.csv new.csv
    [[ ${lines[0]} == *'mostly in the pass `a/b`' ]]
    printed '| `c` | peak memory |'
    run -1 grep -E 'ggc|rss|[\]' <<<"$output"
}

# graphs SIDE 'TEXT...'...: the include graphs of compiles, as records carry them. A text is
# PATH:BYTES[:LINE=PATH]..., with the source first. Absolute paths are the system's.
graphs() {
    python3 - "$@" >>"$1.csv" <<'END'
import sys, zlib
rows, files, count = ["stats-includes\t1"], {}, 0
for graph in sys.argv[2:]:
    texts = [text.split(":") for text in graph.split()]
    for path in (text[0] for text in texts if text[0] not in files):
        files[path] = len(files) + 1
        rows.append(f"{'other' if path[0] == '/' else 'own'}\t{path}")
    for path, size, *lines in texts:
        for number, to in (line.split("=") for line in lines):
            rows.append(f"include\t{number}\t{files[to]}\t<{to.lstrip('/')}>")
        rows.append(f"text\t{files[path]}\t{size}\t{zlib.crc32(size.encode()):x}")
    numbers = [str(count := count + 1) for _ in texts]
    rows.append("\t".join(["compile", texts[0][0], "", ".", *numbers]))
print("run,module,file,pass,metric,unit,value,job,status,variant,note\n,,,,begin,,1,,,,")
# In any order, as the rows of records may be.
print(*sorted(f"1,,,,,,,{n},run-command,includes,{row}" for n, row in enumerate([*rows, "end"], 1)), sep="\n")
print(",,,,end,,1,,,,")
END
}

two_files() {
    for file in a.cc b.cc; do
        job old gcc . $file "$1"
        job new gcc . $file "$2"
    done
}

@test "an #include line that is the only edit is charged the rise of the files that read it" {
    two_files 1 2
    job old gcc . c.cc 1
    job new gcc . c.cc 1
    graphs old {a,b}'.cc:100:1=x.h x.h:500:4=/string /string:400000' c.cc:100
    graphs new {a,b}'.cc:100:1=x.h x.h:500:3=/regex:5=/string /regex:300000:1=/string:2=/map /string:400000 /map:100000' c.cc:100
    expect 1 stats-compare old.csv new.csv
    [ "${lines[0]}" = '### Compile time +66.7% (2.00 s): `x.h:3` now includes `<regex>`, in 2 files' ]
    has_line $'| `x.h:3` now includes `<regex>` | 2.00\302\240s | 100% | `a.cc`, `b.cc` |'
    diff <(echo "$output") <(stats-compare <(stats-collect old.csv) <(stats-collect new.csv))
    sed -i '/other.\/map/d' new.csv
    causes_are c '[]'
    said 'new.csv, in its includes: some rows are missing'
}

@test "a line that only brings a header forward is not charged for what that header added" {
    two_files 1 2
    graphs old {a,b}'.cc:100:2=x.h x.h:500:1=y.h y.h:400000'
    graphs new {a,b}'.cc:100:1=y.h:2=x.h y.h:400000:7=/regex /regex:400000 x.h:500:1=y.h'
    causes_are '(c["file"], c["line"], c["name"])' "[('y.h', 7, '<regex>')]"
}

@test "the same header, included in several files, is one cause" {
    two_files 1 2
    graphs old {a,b}.cc:400000
    graphs new {a,b}'.cc:400000:1=/regex /regex:400000'
    causes_are 'c["share_pct"]' '[100]'
    json_is 'd["comparisons"][0]["cause"]' 'a.cc:1 and 1 other line now include <regex>, in 2 files'
}

@test "a small header is not charged for the code that came with it, nor a new name for an old one" {
    two_files 0.02 2
    graphs old {a,b}.cc:100
    graphs new {a,b}'.cc:300:1=/cstdio /cstdio:20000'
    causes_are c '[]'
    rm old.csv new.csv
    two_files 1 2
    graphs old {a,b}'.cc:100:1=x.h x.h:900000'
    graphs new {a,b}'.cc:100:1=y.h y.h:900000'
    causes_are c '[]'
}

@test "beside other edits, a line is charged only its estimate" {
    two_files 1 3
    graphs old {a,b}.cc:1000000
    graphs new {a,b}'.cc:1200000:1=/regex /regex:600000'
    # A third of the bytes, and so of three seconds.
    causes_are '(c["cost"], c["estimate"])' '[(2, True)]'
}

@test "a template that costs more than the line beside it leads, and is no part of it" {
    job old clang . a.cc 1 'Backend,time,s,0.1,'
    job new clang . a.cc 3 'Backend,time,s,0.1,' 'InstantiateFunction,'{time,self}',s,1.2,sort<int>'
    graphs old a.cc:1000000
    graphs new 'a.cc:1200000:1=/regex /regex:300000'
    causes_are '(c["kind"], c["share_pct"])' "[('include', 30), ('template', 60)]"
    expect 1 stats-compare old.csv new.csv
    [[ ${lines[0]} == *': compiling instances of `sort<...>`, in `a.cc` (60% of the rise)' ]]
    lacks 'of which'
}

@test "a header that grew is charged the rise only where nothing else changed" {
    two_files 1 2
    graphs old {a,b}'.cc:100:1=x.h:2=/vector x.h:500 /vector:900000'
    graphs new 'a.cc:100:1=x.h:2=/vector x.h:1524 /vector:900000' 'b.cc:101:1=x.h:2=/vector x.h:1524 /vector:900000'
    causes_are '(c["file"], c["old"], c["new"], round(c["cost"], 2))' "[('x.h', 500, 1524, 1.0)]"
    json_is 'd["comparisons"][0]["cause"]' 'x.h grew by 1.00 KiB, in 2 files (50% of the rise)'
}

# The back end takes three times what is timed by function.
@test "a template is charged for its instances' code too, also where there were none before" {
    job old clang . a.cc 1 'Backend,time,s,0.3,' 'OptFunction,time,s,0.1,main'
    job new clang . a.cc 2 'Backend,time,s,0.9,' 'OptFunction,time,s,0.1,main' \
        'InstantiateFunction,'{time,self}',s,0.2,sort<int>' 'OptFunction,time,s,0.2,_Z4sortIiEvv'
    causes_are '(c["kind"], c["name"], c["cost"], c["estimate"])' \
        "[('template', 'sort<...>', 0.8, True), ('function', 'sort<...>', 0.6, True)]"
    expect 1 stats-compare old.csv new.csv
    printed '| of which, generating code for `sort<...>` |'
}

@test "a template is named by the outermost family, and a function by its own" {
    job old clang . a.cc 1 'InstantiateFunction,time,s,0.1,keep<int>' 'OptFunction,time,s,0.1,_Z4stepi'
    job new clang . a.cc 2 'InstantiateFunction,time,s,0.1,keep<int>' 'OptFunction,time,s,0.4,_Z4stepi' \
        'InstantiateFunction,'{'time,s,0.3','self,s,0.01'}',sort<'{int,long}'>' \
        'InstantiateFunction,'{time,self}',s,0.2'',swap<'{int,long}'>'
    causes_are '(c["kind"], c["name"], c["cost"])' "[('template', 'sort<...>', 0.6), ('function', 'step', 0.3)]"
}
