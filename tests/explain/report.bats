#!/usr/bin/env bats
# stats-explain's figures and formats, on a stored build that is small enough to work out by hand.
#
# a.cc and b.cc have the same trace, but b.cc waited for a core half of the time. Both include
# lib/a.h (20 ms by itself), which includes <regex> (300 ms), which includes <string> (100 ms).
# a.cc then includes <string> itself. <regex> instantiates box<char>, whose `grow` (40 ms) is
# instantiated after the last line. Its `size` comes after a member of the source's own box<int>.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

stored=$data/stored/1/includes

# rows_are SECTION TABLE 'COLUMN...' EXPECTED
rows_are() { json_is "[tuple(r[c] for c in '$3'.split()) for r in d['$1']['$2']]" "$4"; }

@test "a line saves what only it reaches, and the members of the classes that go with it" {
    expect 0 stats-explain --format json "$stored"
    # In a.cc: 300 + 40, and 20 more for a.h. In b.cc: half of 300 + 100 + 40, or of 20 more.
    rows_are lines lines 'file line include time bytes compiles' "[('lib/a.h', 7, '<regex>', 0.56, 13000, 2), \
('a.cc', 1, '\"lib/a.h\"', 0.36, 5020, 1), ('b.cc', 4, '\"lib/a.h\"', 0.23, 8020, 1)]"
    json_is 'd["lines"]["lines"][0]["chain"], d["lines"]["lines"][0]["basis"]' "(['a.cc:1'], 'times')"
}

@test "totals, headers, rebuilds and jobs" {
    expect 0 stats-explain --format json "$stored"
    json_is '[d["build"][k] for k in "jobs time front_end back_end headers templates".split()]' \
        '[2, 1.5, 0.9, 0.45, 0.63, 0.165]'
    rows_are rebuilds headers 'header compiles time' "[('lib/a.h', 2, 1.5)]"
    rows_are headers headers 'header time self ways' "[('lib/a.h', 0.63, 0.03, ['2× directly']), \
('/usr/include/string', 0.15, 0.15, ['2× a.h → regex'])]"
    rows_are jobs jobs 'file time front_end back_end' "[('a.cc', 1, 0.6, 0.3), ('b.cc', 0.5, 0.3, 0.15)]"
}

@test "families' self times add up, and say where they were instantiated" {
    expect 0 stats-explain --format json "$stored"
    rows_are templates families 'family self time count sites' "[\
('std::box<...>', 0.075, 0.075, 4, ['/usr/include/regex', 'a.cc', 'b.cc']), \
('std::box<...>::grow', 0.06, 0.075, 4, ['a.cc', 'b.cc']), \
('std::box<...>::fill', 0.015, 0.015, 2, ['a.cc', 'b.cc']), \
('std::box<...>::size', 0.015, 0.015, 2, ['a.cc', 'b.cc'])]"
    rows_are functions functions 'time compiles file time_in_file' "[(0.24, 2, 'a.cc', 0.16), (0.06, 2, 'a.cc', 0.04)]"
}

@test "a family inside itself is counted once" {
    trace t/a.json "$(event InstantiateClass 2000 1000 'fib<1>')" "$(event InstantiateClass 1000 4000 'fib<2>')" \
        "$(event InstantiateClass 0 9000 'fib<3>')" "$(event ExecuteCompiler 0 10000)"
    expect 0 stats-explain --format json t
    rows_are templates families 'family self time count' "[('fib<...>', 0.009, 0.009, 1)]"
    expect 0 stats-explain --format json --top 1 t
    rows_are templates instances 'name time' "[('fib<3>', 0.009)]"
}

@test "runs are averaged, and neither threads nor an archive change a byte" {
    cp -R "$stored" d
    cp -R d/run-1 d/run-2
    rm d/run-2/stats-includes.txt
    expect 0 stats-explain --format json d
    json_is 'd["build"]["time"], d["lines"]["lines"][0]["time"], d["templates"]["families"][0]["count"]' '(1.5, 0.56, 4)'
    diff <(stats-explain -j1 --format html d) <(stats-explain -j4 --format html d)
    needs_library libarchive
    tar czf d.tar.gz d
    diff <(stats-explain --full d) <(stats-explain --full d.tar.gz)
}

@test "the default is one screen, and leads with the line to change" {
    expect 0 stats-explain "$stored"
    has_line '2 jobs took 1.50 s of CPU time: the front end 900 ms (60%) and the back end 450 ms (30%).'
    [[ ${lines[4]} =~ ^560\ ms\ +lib/a.h:7\ +\<regex\>\ +2\ +a.cc$ ]]
    [ "$(wc -l <<<"$output")" -le 50 ]
}

@test "unwrapped traces give headers and no lines, and say what wrapping would add" {
    mkdir t
    cp "$stored"/run-1/stats-jobs/*/[ab].json t
    expect 0 stats-explain --format json t
    json_is '"lines" in d, "rebuilds" in d' '(False, False)'
    rows_are headers headers 'header time compiles' "[('../lib/a.h', 0.84, 2)]"
    expect 0 stats-explain t
    printed 'Wrapping the build'
    lacks 'of CPU time'
}

@test "another compiler gets its slowest jobs and passes" {
    records r.csv 1,m,a.x,total,time,s,3 1,m,a.x,emit,time,s,2 1,m,b.x,total,time,s,5 1,m,b.x,emit,time,s,1 \
        1,m,b.x,parse,time,s,4
    sed -i '1s/$/,producer/; 2,$s/$/,generic/' r.csv
    expect 0 stats-explain --format json r.csv
    rows_are jobs jobs 'file time front_end' "[('b.x', 5, None), ('a.x', 3, None)]"
    rows_are passes passes 'pass time' "[('parse', 4), ('emit', 3)]"
}

@test "a .ninja_log's times are not called CPU time" {
    printf '# ninja log v5\n0\t3000\t1\ta.o\t1\n0\t4000\t1\tb.o\t2\n' >.ninja_log
    expect 0 stats-explain .ninja_log
    has_line '2 jobs took 7.00 s.'
    printed 'Wrapping the build'
}

@test "--root renames the headers with the sources" {
    expect 0 stats-explain --format json --root /p/lib "$stored"
    json_is '[(r["file"], r["time"]) for r in d["lines"]["lines"]][:2]' "[('a.h', 0.56), ('../a.cc', 0.36)]"
}

@test "names stay text in every format" {
    cp -R "$stored" d
    sed -i 's/<regex>/<script>alert(1)<\/script>|`@x\x1b[31m/' d/run-1/stats-includes.txt
    expect 0 stats-explain --format html d
    printed '&#60;script&#62;alert(1)&#60;'
    lacks '<script'
    printed 'class="tree"'
    expect 0 stats-explain --format markdown d
    # shellcheck disable=SC2016 # The backquotes are markdown's.
    printed '| `` <script>alert(1)</script>\|`@x\x1b[31m `` |'
    expect 0 stats-explain d
    lacks $'\x1b'
}

@test "a damaged graph is refused with its line, and only where it is needed" {
    cp -R "$stored" d
    graphs=d/run-1/stats-includes.txt
    sed '$d' "$stored/run-1/stats-includes.txt" >$graphs
    refuses "stats-includes.txt:18: cut short" stats-explain d
    expect 0 stats-merge d
    sed '6s/\t2\t/\t9\t/' "$stored/run-1/stats-includes.txt" >$graphs
    refuses "stats-includes.txt:6: expected a number from 1 to 4, not '9'" stats-explain d
    sed '1s/1/2/' "$stored/run-1/stats-includes.txt" >$graphs
    refuses "a later release wrote this" stats-explain d
    sed 's/$/\r/' "$stored/run-1/stats-includes.txt" >$graphs
    diff <(stats-explain d) <(stats-explain "$stored")
    refuses "name a build's directory" stats-explain
    mkdir both && touch both/stats-pr.txt
    refuses 'both/data/1/new' stats-explain both
}
