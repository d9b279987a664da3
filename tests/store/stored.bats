#!/usr/bin/env bats
# Reading records and summaries back: as released, and as people and spreadsheets save them.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

clean=('module,pass,time,alloc' ',,s,B' 'lib,emit,1.234,' 'lib,"parse, lex",0.5,2048')

# reads_as_clean TEXT
reads_as_clean() {
    printf '%b' "$1" >saved.csv
    expect 0 stats-merge saved.csv
    output_is "${clean[@]}"
}

@test "what format 1 stored still opens" {
    for input in collected records.csv summary.csv; do
        expect 0 stats-merge "$data/stored/1/$input"
        output_is module,pass,wall,bytes,count ,,s,B,count App,AST.NumDecls,,,15 \
            App,Frontend.MaxMallocUsage,,300, App,swift-frontend,1.5,,
    done
}

@test "a wrapped and a replayed build in format 1 still open" {
    for input in wrapped replayed; do
        expect 0 stats-merge --by file,pass "$data/stored/1/$input"
        output_is file,pass,cpu,time,rss,size ,,s,s,B,B main.rs,job,1.5,,4096,300 main.rs,total,,1.25,2048,
    done
}

@test "records in format 1 still show that a source was deleted" {
    # Its tables had 6,000 and 2,000 bytes, and the second is gone.
    expect 0 stats-compare --format json "$data"/stored/1/deleted/{old,new}.csv
    json_is 'd["verdict"], row("job", "code")["delta_pct"], d["comparisons"][0]["source_pct"]' \
        "('improvement', -25, -50)"
}

# The getter is not charged the 40 ms of the initial value in B.swift, and a closure is no copy.
@test "the times of type-checking and the copies of functions in format 1 still open" {
    expect 0 stats-merge --by pass,entity "$data/stored/1/sources"
    output_is pass,entity,time,count,statements ,,s,count,count \
        'own-instances,<Point as std::clone::Clone>::clone,,1,4' own-instances,parse,,3,36 \
        'std-instances,<T as std::convert::Into<U>>::into,,2,2' 'type-check,A.swift:20 sum(_:),0.04125,,' \
        'type-check,A.swift:7 S.total,0.31,,' type-check,B.swift:2,0.04,,
}

@test "records in format 1 still show which line was added" {
    expect 1 stats-compare --format json "$data"/stored/1/included/{old,new}.csv
    json_is 'd["comparisons"][0]["cause"]' 'a.cc:3 now includes <regex>'
}

@test "a newer format is refused, not misread" {
    sed '2s/begin,,1/begin,,2/' "$data/stored/1/records.csv" >records.csv
    refuses "records.csv:2: these records are in format '2'" stats-merge records.csv
    cp -R "$data/stored/1/collected" d
    sed -i 's/"format": 1/"format": 2/' d/run-1/stats-run.json
    refuses "format 2 is newer" stats-merge d
}

@test "records go by column name, in any order of columns and rows" {
    reads_as_clean 'value,unit,metric,pass,file,module,run,comment
        2,KiB,alloc,"parse, lex",a,lib,1,
        1000,ms,time,emit,b,lib,1,slow
        0.5,s,time,"parse, lex",a,lib,1,
        0.234,s,time,emit,b,lib,1,\n'
    stats-collect "$data/swift/old" >records.csv
    { head -n 2 records.csv && sed '1,2d;$d' records.csv | sort -t, -k4 && tail -n 1 records.csv; } >sorted.csv
    diff <(stats-merge --spread sorted.csv) <(stats-merge --spread records.csv)
}

@test "a summary reads the same however a spreadsheet saved it" {
    reads_as_clean '\xef\xbb\xbf"module","pass","time","alloc"\r\n,,s,B\r\nlib,emit,1.234,\r\nlib,"parse, lex",0.5,2048'
    reads_as_clean 'sep=;\nmodule;pass;time;alloc\n;;s;B\nlib;emit;1,234;\nlib;parse, lex;0,5;2048\n'
    reads_as_clean 'module\tpass\ttime\talloc\n\t\ts\tB\nlib\temit\t1.234\t\nlib\tparse, lex\t0.5\t2.048E+03\n'
    reads_as_clean 'Nightly build,,,,\n\nMODULE, Pass ,Time,Alloc,\n,,S,b,\n,,,,\nlib,emit, 1.234 ,,\nlib,"parse, lex",.50,2048.0,\n\n'
}

@test "thousands separators are read where they can mean nothing else" {
    records r.csv '1,m,f,a,N,B,"4,613,734"' '1,m,f,b,N,B,"-1,250.5"' '1,m,f,c,N,B,"1.250,5"' \
        $'1,m,f,d,N,B,"1\xc2\xa0250"' 1,m,f,e,N,B,1.250 1,m,f,f,N,B,1.250e3
    expect 0 stats-merge --by pass r.csv
    output_is pass,N ,B a,4613734 b,-1250.5 c,1250.5 d,1250 e,1.25 f,1250
    for number in 1,234,56 1.234.5 12,34,567 '1 23'; do
        records r.csv "1,m,f,a,n,B,\"$number\""
        refuses "expected a plain number" stats-merge r.csv
    done
}

@test "a header in capitals names the same counters" {
    expect 0 stats-merge <<<$'PASS,SPILL\n,count\nirc,3'
    has_line pass,spill
}

@test "a number or unit that could mean two things is refused" {
    printf 'module;pass;time\n;;s\n4,14;emit;1,234\n' >s.csv
    refuses "s.csv:3: '1,234' could have decimals or a thousands separator" stats-merge s.csv
    records r.csv '1,m,f,p,size,B,"1,234"'
    refuses "r.csv:2: '1,234' could have decimals" stats-merge r.csv
    records r.csv 1,m,f,p,size,MB,1
    refuses "r.csv:2: 'MB' is not a unit" stats-merge r.csv
}

@test "broken records and summaries name their line" {
    records r.csv 1,m,f,p,time,s,1 1,m,f,q,time,s,NaN
    refuses "r.csv:3: expected a plain number, found 'NaN'" stats-merge r.csv
    records r.csv 1,m,f,p,time,s,
    refuses "r.csv:2: a record has no value" stats-merge r.csv
    records r.csv ,m,f,p,time,s,1
    refuses "r.csv:2: a record has no run" stats-merge r.csv
    records r.csv 1,m,f,a,b,time,s,1
    refuses "r.csv:2: expected 7 fields, found 8" stats-merge r.csv
    records r.csv '1,m,f,a"b,time,s,1'
    refuses "r.csv:2: a stray double quote" stats-merge r.csv
    printf 'module,pass,time\nlib,emit,1\n' >s.csv
    refuses "s.csv:2: a time in the column 'time' has no unit; expected a summary's units row" stats-merge s.csv
    printf '%s\n' "${clean[@]}" lib,emit,2, >s.csv
    refuses "s.csv:5: the same key as line 3" stats-merge s.csv
}

@test "a summary is never divided, rolled up over passes, or combined" {
    printf '%s\n' "${clean[@]}" >s.csv
    cp s.csv t.csv
    refuses "cannot be merged over its pass column" stats-merge --by module s.csv
    refuses "has no file column" stats-merge --by file,pass s.csv
    refuses "cannot be combined" stats-merge s.csv t.csv
    refuses "cannot be turned back into records" stats-collect s.csv
}

@test "the figures of --spread are not read back as metrics" {
    diff <(stats-merge --spread "$data/swift/old" | stats-merge) <(stats-merge "$data/swift/old")
}

@test "a name that looks like a formula stays text, and reads back unchanged" {
    records r.csv '1,@m,f,=1+1,time,s,-1'
    expect 0 stats-merge r.csv
    has_line "'@m,'=1+1,-1"
    expect 0 stats-merge --format json <(stats-collect r.csv | stats-merge)
    json_is 'row("=1+1", "time")["module"]' @m
}

@test "rows that repeat an earlier job's names read as any others do" {
    for job in 1 2 3 4; do
        printf "1,m,f$job,%s,$job,%s\n" a,time,s,1 sum b,time,s,2 sum c,time,ms,3 sum d,time,s,4 sum \
            e,rss,B,5 max f,rss,B,6 max g,time,s,7 sum
    done | sed '1i run,module,file,pass,metric,unit,value,job,merge' >r.csv
    expect 0 stats-merge r.csv
    output_is module,pass,time,rss ,,s,B m,a,4, m,b,8, m,c,0.012, m,d,16, m,e,,5 m,f,,6 m,g,28,
    sed '24s/,s,2,/,s,2x,/' r.csv >bad.csv
    refuses "bad.csv:24: expected a plain number, found '2x'" stats-merge bad.csv
    sed '1a ,,,,begin,,1,,' r.csv | head -n 25 >cut.csv
    refuses "cut.csv:25: cut short" stats-merge cut.csv
}
