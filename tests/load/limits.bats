#!/usr/bin/env bats
# The limits of compiler-stats(5), and inputs that could take time or memory out of all proportion.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

trace_name=trace-1-swift-frontend-M-a.swift-linux-o-O-1.csv
trace_header=Time,Live,IsEntry,EventName,CounterName,CounterDelta,CounterValue,EntityName,EntityRange
too_many_names='names are too long for so many values'

# capped COMMAND...: with one thread, in 768 MiB and 20 seconds of CPU time. Each case needs a
# fraction of a second, and its fault would need minutes.
capped() (
    # A sanitizer reserves terabytes.
    grep -qa '__[at]san_init' "$(command -v "$1")" || ulimit -v 786432
    ulimit -t 20
    exec timeout 200 "$@" -j 1
)

# repeated COUNT TEXT: in the text, & is a number that counts from 1.
repeated() {
    awk -v count="$1" -v text="$2" 'BEGIN {
        at = index(text, "&")
        for (i = 1; at && i <= count; i++) printf "%s%d%s", substr(text, 1, at - 1), i, substr(text, at + 1)
        for (; !at && count; count = int(count / 2)) { if (count % 2) printf "%s", text; if (count > 1) text = text text }
    }'
}

long() { repeated 300000 "$1"; }

# endless OPENING BYTE
endless() {
    printf '%b' "$1"
    tr '\0' "$2" </dev/zero || true
}

@test "a line, a string, a number or fields that never end are refused" {
    refuses 'input:2: a line is longer than 64 MiB' capped stats-merge < <(endless 'a;b 1\n' a)
    refuses 'input:2: a line is longer than 64 MiB' capped stats-merge < <(endless 'make: a\n' a)
    refuses 'a string is longer than 64 MiB' capped stats-merge < <(endless '{"a.NumB": 1, "' a)
    refuses 'input:1:12: a number is longer than 1024' capped stats-merge < <(endless '{"a.NumB": ' 1)
    refuses 'input:2: a row has more than 100,000 fields' \
        capped stats-merge < <(endless 'pass,calls\na,1' ,)
}

@test "nesting is limited" {
    { printf '{"n": 1, ' && repeated 200 '"a":{' && printf '"n":2' && repeated 201 '}'; } >a.json
    expect 0 capped stats-merge a.json
    has_line ".,$(repeated 200 a/)n,2"
    { printf '{"n": 1, ' && long '"a":{'; } >a.json
    refuses 'a.json:1:1014: "a" is nested deeper than 200 objects' capped stats-merge a.json
    { printf '{"traceEvents": [], "a": ' && long '['; } >a.json
    refuses 'a.json:1:2074: nested deeper than 2048' capped stats-merge a.json
    { printf '{"%s": "sarif", "driver": {"name": "GNU C"}, "a": ' "\$schema" && long '['; } >a.sarif
    refuses 'a.sarif:1:' capped stats-merge a.sarif
    said depth
    swift_job stats M a.swift '"AST.NumDecls": 1'
    refuses 'nested too deeply at character 202' process-stats-dir --evaluate "$(repeated 9000 '(')" stats
}

@test "a huge name is read, but not for each of many values" {
    echo "{\"$(long a)\": {\"time\": 1, \"calls\": 2}}" >a.json
    expect 0 capped stats-merge a.json
    output_is module,pass,time,calls ,,s,count ".,$(long a),1,2"
    echo "{\"$(long a)\": {$(repeated 9000 '"b&":1,')\"c\":1}}" >a.json
    refuses "$too_many_names" capped stats-merge a.json
    said a.json:1:
    printf '%s\n' "pass$(repeated 9000 ',m&')" "$(long a)$(repeated 9000 ,1)" >a.csv
    refuses "a.csv:2: $too_many_names" capped stats-merge a.csv
    printf '%s\n' "pass$(repeated 9000 ',m&')" "$(repeated 9000 ,s)" "$(long a)$(repeated 9000 ,1)" >a.csv
    refuses "a.csv:3: $too_many_names" capped stats-merge a.csv
    printf '%s\n' '0.1s a.ml' "  0.1s $(long a)" "$(repeated 9000 '    0.1s b&\n')" '0.1s other' >a.log
    refuses "$too_many_names" capped stats-merge a.log
    said a.log:
    printf '%s\n' 'pass name,counters' "file=a.ml//$(long a),[$(repeated 9000 'c& = 1; ')d = 1]" >a.csv
    refuses "a.csv:2: $too_many_names" capped stats-merge a.csv
    printf '{"%s": "sarif", "runs": [{"tool": {"driver": {"name": "GNU C"}}, "invocations": [
        {"properties": {"gcc/timeReport": {"timevars": [{"name": "%s", "elapsed": {"wall": 1},
        "children": [%s{}]}]}}}]}]}' "\$schema" "$(long a)" \
        "$(repeated 9000 '{"name": "b&", "elapsed": {"wall": 1}},')" >a.sarif
    refuses "$too_many_names" capped stats-merge a.sarif
}

@test "a row of a table may be longer than what is first read of the file" {
    printf '%s\n' pass,calls "$(long a),1" pass,calls b,2 >a.csv
    expect 0 capped stats-merge a.csv
    output_is module,pass,calls ,,count ".,$(long a),1" .,b,2
}

@test "a summary or table of many columns is read" {
    printf '%s\n' "pass$(repeated 12000 ',m&.n')" "$(repeated 12000 ,count)" "a$(repeated 12000 ',&')" >a.csv
    expect 0 capped stats-merge a.csv --select-stat '\.m12000\.'
    output_is 'pass,m12000.n[count]' ,count a,12000
    printf '%s\n' "pass$(repeated 16000 ',m&')" "a$(repeated 16000 ',&')" >a.csv
    expect 0 capped stats-merge a.csv --select-stat '\.m16000$'
    output_is module,pass,m16000 ,,count .,a,16000
    printf '%s\n' "pass$(repeated 30000 ',m&')" "a$(repeated 30000 ,1)" >a.csv
    refuses "another table's header may have only 128 KiB" capped stats-merge a.csv
}

@test "a summary cannot count more missing jobs than memory holds" {
    printf '%s\n' module,pass,wall,failed-jobs ,,s,count "$(repeated 100 'm&,job,1,1999999\n')" >a.csv
    refuses 'a.csv:4: more than 2,000,000 jobs' capped stats-merge a.csv
}

@test "long lines around the reports of a log change nothing" {
    {
        echo "gcc -ftime-report $(long a.c) -o $(long .o)x"
        echo 'Time variable   wall  GGC'
        printf '%s\n' "$(long ' a')" " a$(long ' ')b" "$(long '1.00 (')" "a:$(long 1) error: "
        echo ' TOTAL :  1.25  1k'
        printf '%s\n' "rustc -Ztime-passes $(long a)/b.rs" "time: $(long ' ')$(long 1)"
        echo "0.1s$(long ' ')$(long -)$(long ' ')$(long '[')"
    } >a.log
    expect 0 capped stats-merge a.log --by pass
    output_is pass,wall,ggc ,s,B TOTAL,1.25,1024
    long '{' >a.json
    refuses 'a.json:1: not in a known format' capped stats-merge a.json
}

@test "a row with a long name is never dropped from a report" {
    local name
    name=a$(long ' ')b
    printf 'time: 0.001\t%s\ntime: 0.002\ttotal\n' "$name" >a.log
    expect 0 capped stats-merge a.log --by pass
    output_is pass,time ,s "$name,0.001" total,0.002
    printf '%s\n' '0.003s a.ml' "  0.001s $name (2 calls)" '0.002s other' >a.log
    expect 0 capped stats-merge a.log --by pass
    output_is pass,time ,s "$name,0.001" startup,0.002 total,0.003
    printf '%s\n' 'Time variable   wall  GGC' " $(repeated 1024 a) :  1.00 ( 80%)  1k ( 50%)" >a.log
    refuses "a.log:2: expected a whole row of gcc's" capped stats-merge a.log
    echo "{\"$name (ms)\": 4}" >a.json
    expect 0 capped stats-merge a.json --by pass
    output_is pass,time ,s "$name,0.004"
}

@test "a stack may be of any depth" {
    echo "$(repeated 200000 'a;')b 7" >a.folded
    expect 0 capped stats-export --format folded a.folded
    has_line "$(<a.folded)"
    expect 0 capped stats-flame a.folded -o flame.html
}

@test "the call paths of a trace are limited" {
    trace a.json "$(awk 'BEGIN {
        for (i = 0; i < 30000; i++)
            printf "{\"ph\":\"X\",\"ts\":%d,\"dur\":%d,\"name\":\"e%d\"},", 30000 - i, 2 * i + 1, i % 7
    }')$(event ExecuteCompiler 0 90000 | sed 's/"pid":1,"tid":1,//')"
    refuses 'a.json: its call paths come to more than 256 MiB' capped stats-collect a.json
}

@test "perf's events and lines are limited" {
    repeated 20001 'a 1 1.1: 1 e&: 1 f (/a)\n' >a.txt
    refuses 'a.txt:20001: there are more than 20,000 events' capped stats-merge a.txt
    repeated 20001 '1,,e&,1,100.00,,\n' >a.txt
    refuses 'a.txt:20001: there are more than 20,000 events' capped stats-merge a.txt
    printf '%s\n' '1,,e,1,100.00,,' "$(long 1,)" >a.txt
    refuses "a.txt:2: a line of \`perf stat\` is longer than 8192" capped stats-merge a.txt
    echo "a 1 1.1: 1 $(repeated 1025 e): 1 f (/a)" >a.txt
    refuses "a.txt:1: an event's name is longer than 1024" capped stats-merge a.txt
    echo "# compiler-stats folded: metric=a$(long ' ')b" >a.folded
    refuses 'a.folded:1: the header is longer than 4096' capped stats-merge a.folded
}

@test "Swift's trace and profiles are read in time" {
    printf '%s\n' "$trace_header" "1,0,\"entry\",\"$(repeated 50000 'a","b",1,1,"')x" >"$trace_name"
    refuses '.csv:2: not a row as Swift writes it' capped stats-export --format trace "$trace_name"
    { echo "$trace_header" && repeated 10001 '1,0,"entry","a&","b",1,1,"",""\n'; } >"$trace_name"
    refuses '.csv:10002: more than 10,000 passes' capped stats-export --format trace "$trace_name"
    mkdir profile
    echo 'solve 5' >profile/Time.Wall.events
    echo "solve$(long ' a') 5" >profile/Time.Wall.entities
    expect 0 capped stats-merge profile --by entity --select-stat 'wall$'
    has_line "$(long 'a ' | sed 's/ $//'),solve,0.000005"
}

@test "a search that would take too much is an error, and no mismatch" {
    records a.csv "1,m,f,$(long ab),time,s,1"
    refuses "cannot search for '^(a|b)*c?\$': heap limit" \
        capped stats-merge a.csv --exclude-stat '^(a|b)*c?$'
    records a.csv "1,m,f,$(repeated 40 a)!,time,s,1"
    refuses 'match limit' capped stats-merge a.csv --exclude-stat '^(\w+\.?)+$'
}

# no_tool_takes INPUT
no_tool_takes() {
    refuses 'is too large: 10^22 or more' stats-merge "$1" --by pass
    refuses 'is too large: 10^22 or more' stats-compare "$1" "$1"
    refuses 'is too large: 10^22 or more' stats-flame "$1"
    refuses 'is too large: 10^22 or more' stats-export --format folded "$1"
    refuses 'is too large: 10^22 or more' stats-export --format lnt --machine m --order 1 --by pass "$1"
}

@test "a sum out of range is refused, in a file, across files and in records" {
    local sign
    for sign in '' -; do
        printf 'a;b %s9e21\n' "$sign" "$sign" >one.folded
        no_tool_takes one.folded
        refuses 'is too large: 10^22 or more' stats-collect one.folded -o records.csv
        timed_job "two$sign" A a.swift "${sign}9e21"
        timed_job "two$sign" B b.swift "${sign}9e21"
        no_tool_takes "two$sign"
        stats-collect "two$sign" -o records.csv
        no_tool_takes records.csv
    done
    refuses 'is too large' process-stats-dir --compare-stats-dirs two two
}

@test "a sum out of range in one job is no value for a rule or a trace" {
    local timer='"time.swift-frontend.M-a.swift-linux-o-O.wall": -9e21'
    swift_job stats M a.swift "$timer, $timer"
    timed_job stats M b.swift 5
    printf '%s\n' pattern,merge .,min >rules.csv
    refuses 'a.swift: the sum of swift-frontend.wall is too large' stats-merge stats --rules rules.csv
    refuses 'is too large' stats-export --format trace stats -o trace.json
    [ ! -e trace.json ]
}

@test "a time that microseconds cannot hold is refused where they are written" {
    timed_job stats M a.swift 1e16
    refuses 'is too large for a baseline' stats-merge stats --update-baseline baseline.tsv
    [ ! -e baseline.tsv ]
    refuses 'is too large' process-stats-dir --catapult stats
    refuses 'is too large' process-stats-dir --set-csv-baseline baseline.tsv stats
}

@test "values at the end of the range are exact, in any unit" {
    records a.csv 1,m,f,p,time,s,9999999999999999999999.999999998 1,m,g,p,time,ns,1
    expect 0 stats-merge a.csv
    has_line m,p,9999999999999999999999.999999999
    records a.csv 1,m,f,p,size,KiB,9765624999999999999.5 1,m,f,q,time,ms,-9000000000000000000001
    expect 0 stats-merge a.csv --format long
    has_line m,p,size,B,9999999999999999999488
    has_line m,q,time,s,-9000000000000000000.001
    records a.csv 1,m,f,p,size,KiB,9765625000000000000
    refuses "a.csv:2: '9765625000000000000' is too large" stats-merge a.csv
}
