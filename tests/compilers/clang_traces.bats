#!/usr/bin/env bats
# Reading clang's -ftime-trace.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# include START END HEADER: as clang 19 writes it.
include() {
    printf '{"tid":1,"ts":%s,"ph":"b","id":0,"name":"Source","args":{"detail":"%s"}},' "$1" "$3"
    printf '{"tid":1,"ts":%s,"ph":"e","id":0,"name":"Source"}' "$2"
}

@test "recursion is counted once, and self times add up to the whole" {
    trace t.json "$(event Inst 2000 3000 'B<1>')" "$(event Inst 1000 5000 'A<1>')" \
        "$(event Inst 7000 1000 'B<1>')" "$(event ExecuteCompiler 0 10000)"
    expect 0 stats-merge --by pass t.json
    output_is pass,time,self,calls ,s,s,count ExecuteCompiler,0.01,0.004,1 Inst,0.006,0.006,2
    expect 0 stats-merge --by entity t.json
    output_is entity,pass,time,self,calls ,,s,s,count 'A<1>,Inst,0.005,0.002,1' \
        'B<1>,Inst,0.004,0.004,2'
    expect 0 stats-merge --by file t.json
    output_is file,time ,s t.json,0.01
}

@test "a total includes the events that were too short to be written" {
    trace t.json "$(event Cfg 0 20000)" "$(total Cfg 29000 40)" "$(total Quick 0 3)"
    expect 0 stats-merge --by pass t.json
    output_is pass,time,self,calls ,s,s,count Cfg,0.029,0.02,40 Quick,0,,3
}

@test "backend passes are split out of RunPass, and the rest is RunPass/other" {
    trace t.json "$(event RunPass 0 3000 'X86 DAG->DAG')" "$(event RunPass 3000 1000 'Live/Dead')" \
        "$(event RunPass 5000 2000 'X86 DAG->DAG')" "$(total RunPass 10000 50)"
    expect 0 stats-merge --by pass t.json
    output_is pass,time,self,calls ,s,s,count RunPass,0.01,,50 \
        'RunPass/Live\/Dead,0.001,0.001,1' 'RunPass/X86 DAG->DAG,0.005,0.005,2' \
        RunPass/other,0.004,,47
}

@test "begin and end pairs give what nested events give" {
    trace 19/t.json "$(include 2000 3000 b.h)" "$(include 1000 5000 a.h)" "$(total Source 4000 1)"
    trace 14/t.json "$(event Source 2000 1000 b.h)" "$(event Source 1000 4000 a.h)" "$(total Source 4000 1)"
    for version in 14 19; do
        expect 0 stats-merge --by entity $version
        output_is entity,pass,time,self,calls ,,s,s,count a.h,Source,0.004,0.003,1 \
            b.h,Source,0.001,0.001,1
    done
}

@test "a total that lost its events is replaced, and overlapping events share no time" {
    trace t.json "$(include 1000 21000 a.h)" "$(event Parse 20000 5000)" \
        "$(event ExecuteCompiler 0 30000)" "$(total Source 28 1)"
    expect 0 stats-merge --by pass t.json
    output_is pass,time,self,calls ,s,s,count ExecuteCompiler,0.03,0.006,1 Parse,0.005,0.005,1 \
        Source,0.02,0.019,1
}

@test "records keep each call path with its self time, and keep entities apart" {
    trace t.json "$(event 'In;ner' 1000 2000 f)" "$(event ExecuteCompiler 0 5000)"
    expect 0 stats-collect t.json
    printed '1,.,t.json,In;ner,self,s,0.002,1,clang,,sum,,ExecuteCompiler;In\;ner,'
    printed '1,.,t.json,ExecuteCompiler,self,s,0.003,1,clang,,sum,,ExecuteCompiler,'
    printed '1,.,t.json,In;ner,entity-time,s,0.002,1,clang,,sum,f,,'
    cut -d, -f1-7 <<<"$output" >seven.csv
    expect 0 stats-merge --by pass --select-stat '\.time$' seven.csv
    has_line 'In;ner,0.002'
}

@test "file and module come from the path below the root, less run-N" {
    trace out/run-1/src/vm/a.c.json "$(event ExecuteCompiler 0 1000)"
    expect 0 stats-merge --by module,file out
    has_line src/vm,src/vm/a.c.json,0.001
    expect 0 stats-merge --by module,file --root . out/run-1/src
    has_line out/src/vm,out/src/vm/a.c.json,0.001
}

@test "entities are spelled the same in every checkout, on Windows too" {
    trace t.json "$(event Source 0 1000 '/ci/old/src/../inc/a.h')" \
        "$(event Inst 1000 1000 'f<(lambda at /ci/old/a.cc:1:2)>')" "$(event Source 2000 1000 'inc\\a.h')"
    expect 0 stats-merge --by entity --root /ci/old --select-stat '\.time' t.json
    output_is entity,pass,time ,,s 'f<(lambda at a.cc:1:2)>,Inst,0.001' inc/a.h,Source,0.002
}

@test "a name longer than the read buffer is kept whole" {
    python3 -c '
import json
event = dict(ph="X", ts=0, dur=5, name="OptFunction", args=dict(detail="x" * 300000))
print(json.dumps(dict(traceEvents=[event])))' >t.json
    [ "$(stats-collect t.json | stats-merge --by entity | tail -n 1 | cut -d, -f1 | wc -c)" -eq 300001 ]
}

@test "a trace with more events than one batch is swept as a whole" {
    python3 -c '
event = "{\"ph\":\"X\",\"ts\":%d,\"dur\":%d,\"name\":\"%s\"}"
events = []
for start in range(0, 1400000, 10):
    events += [event % (start, 3, "Inner"), event % (start, 3, "Same"), event % (start, 7, "Outer")]
events.append(event % (0, 1400000, "ExecuteCompiler"))
print("{\"traceEvents\":[" + ",".join(events) + "]}")' >t.json
    expect 0 stats-merge --by pass t.json
    output_is pass,time,self,calls ,s,s,count ExecuteCompiler,1.4,0.42,1 Inner,0.42,0.42,140000 \
        Outer,0.98,0.56,140000 Same,0.42,0,140000
    refuses "set TMPDIR" env TMPDIR=absent stats-merge t.json
}

@test "a trace gives the same figures with its keys sorted, indented, and its events reversed" {
    python3 -c '
import json, sys
trace = json.load(open(sys.argv[1]))
trace["traceEvents"].reverse()
json.dump(trace, open("checksum.json", "w"), indent=2, sort_keys=True)' "$data/clang/14/checksum.json"
    diff <(stats-merge --exclude-stat self checksum.json) <(stats-merge --exclude-stat self "$data/clang/14")
}

@test "entities add up over more traces than a thread remembers, damaged ones among them" {
    # Every trace has one header under two spellings, and 500 functions of its own.
    for file in $(seq 10 29); do
        awk -v file="$file" 'function event(name, detail, start, duration) {
                printf "{\"pid\":1,\"tid\":1,\"ph\":\"X\",\"ts\":%d,\"dur\":%d,\"name\":\"%s\",\"args\":{\"detail\":\"%s\"}},",
                    start, duration, name, detail
            }
            BEGIN {
                printf "{\"traceEvents\":["
                event("Source", "/inc/x/../a.h", 10, 30)
                event("Source", "/inc/a.h", 0, 100)
                for (i = 0; i < 500; i++)
                    event("OptFunction", "f" file "_" i, 1000 + 1000 * i, file + i)
                if (file % 10 != 0)
                    print "{\"pid\":1,\"tid\":1,\"ph\":\"X\",\"ts\":0,\"dur\":600000,\"name\":\"ExecuteCompiler\"}]}"
            }' >"$file.json"
    done
    expect 0 stats-merge -j 1 --keep-going --by entity .
    [ "$(grep -c ,OptFunction, <<<"$output")" -eq $((18 * 500)) ]
    # The inner spelling is the same header, so it adds no time and no call.
    printed $'\n/inc/a.h,Source,0.0018,0.0018,18,'
    printed $'\nf29_499,OptFunction,0.000528,0.000528,1,'
}
