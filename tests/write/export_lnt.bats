#!/usr/bin/env bats
# stats-export --format lnt, and the tool's command line.
# shellcheck source=tests/support/servers.bash
source "$BATS_TEST_DIRNAME/../support/servers.bash"

report() { stats-export --format lnt --machine box --order 42 "$@"; }

two_runs() {
    records in.csv 1,M,a,parse,time,s,1.5 1,M,b,parse,time,s,0.25 2,M,a,parse,time,s,2 \
        2,M,b,parse,time,s,1 {1,2},M,a,job,rss,B,300 {1,2},M,b,job,rss,B,500 \
        {1,2},M,a,job,size,B,64 {1,2},M,a,parse,nodes,count,9
}

@test "each repetition is a sample, in the field for its kind" {
    two_runs
    expect 0 report in.csv
    json_is 'd["tests"]' "[{'name': 'M: job.rss', 'mem_bytes': [500, 500]}, \
{'name': 'M: job.size', 'code_size': [64, 64]}, \
{'name': 'M: parse.time', 'compile_time': [1.75, 3]}]"
    json_is 'd["machine"], d["run"]' "({'name': 'box'}, {'llvm_project_revision': '42'})"
    said "left out 1 count, for want of a field in the suite; name one with --field count=NAME"
}

@test "another suite's fields can be named" {
    two_runs
    expect 0 report in.csv --by file,pass --field count=n --field time= --field order=commit \
        --select-stat parse --machine-info 'os=Linux "6"' --run-info branch=a=b
    json_is 'd["tests"]' "[{'name': 'a: parse.nodes', 'n': [9, 9]}]"
    json_is 'd["machine"]["os"], d["run"]' "('Linux \"6\"', {'commit': '42', 'branch': 'a=b'})"
    refuses "nothing in the input has a field" report in.csv --select-stat nodes
}

@test "the run's times are the jobs' own, in UTC" {
    started=86400000000
    timed_job in M a 3661
    timed_job in M b 2
    TZ=Asia/Tokyo expect 0 report in
    json_is 'd["run"]["start_time"], d["run"]["end_time"]' "('1970-01-02T00:00:00', '1970-01-02T01:01:01')"
    swift_job in M c '"AST.N": 1'
    expect 0 report in
    json_is 'sorted(d["run"])' "['llvm_project_revision', 'start_time']"
}

@test "a test that lacks work is marked as failed, and not as faster" {
    records in.csv {1,2},M,a,parse,time,s,1 1,M,b,parse,time,s,5 {1,2},N,c,parse,time,s,2
    expect 0 report in.csv
    json_is 'd["tests"]' "[{'name': 'M: job.missing-jobs', 'compile_status': [1, 1]}, \
{'name': 'M: parse.time', 'compile_time': [1, 1], 'compile_status': [1, 1]}, \
{'name': 'N: parse.time', 'compile_time': [2, 2]}]"
    expect 0 report in.csv --by pass
    json_is 'd["tests"][1]' "{'name': 'parse.time', 'compile_time': [3, 3], 'compile_status': [1, 1]}"
}

@test "long names fit LNT's column, and stay distinct" {
    long=$(printf '\303\251%.0s' {1..200})
    records in.csv "1,M,a,${long}1,time,s,1" "1,M,a,${long}2,time,s,2"
    expect 0 report in.csv
    json_is 'len({t["name"] for t in d["tests"] if 250 < len(t["name"].encode()) <= 256})' 2
    # Servers keep a test's history under its name, so the hash is fixed.
    printed "$(python3 -c 'import sys
hash = 0xcbf29ce484222325
for byte in sys.stdin.buffer.read():
    hash = (hash ^ byte) * 0x100000001b3 % 2**64
print(f"~{hash:016x}")' < <(printf 'M: %s1.time' "$long"))"
    lacks '\\x'
}

@test "directories and their records give the same report, and a summary one sample" {
    report "$data/swift/old" -j 4 >direct.json
    stats-collect "$data/swift/old" | report -j 1 | cmp - direct.json
    two_runs
    stats-merge in.csv --by pass >summary.csv
    expect 0 report summary.csv --select-stat time
    json_is 'd["tests"]' "[{'name': 'parse.time', 'compile_time': [2.375]}]"
    refuses "leave out --by" report summary.csv --by module
    refuses "leave out --divide-by" report summary.csv --divide-by 2
}

@test "bad usage is refused" {
    two_runs
    refuses "give --machine NAME and --order" stats-export --format lnt --order 1 in.csv
    refuses "give --machine NAME and --order" stats-export --format lnt --machine m --order '' in.csv
    refuses "--order is for --format lnt" stats-export --format trace --order 1 in.csv
    refuses "run cannot be a key" report in.csv --by run,pass
    refuses "no values for those keys" report in.csv --by entity
    refuses "'os' is not KEY=VALUE" report in.csv --machine-info os
    refuses "has a 'name' already" report in.csv --machine-info name=other
    refuses "has a 'llvm_project_revision' already" report in.csv --run-info llvm_project_revision=1
    refuses "'speed' is not one of time, memory" report in.csv --field speed=x
    refuses "cannot be the field for status" report in.csv --field status=
    refuses "for both time and status" report in.csv --field time=compile_status
    refuses "not both" report in.csv --runs --divide-by 2
}

@test "a real LNT server imports a report, and gives the values back" {
    start_lnt
    url=$started_url
    two_runs
    printf '%s\n' {1,2}',"<b>""é",a,p,time,s,7' '1,"<b>""é",b,p,time,s,1' >>in.csv
    report in.csv --machine-info os=Linux -o report.json
    lnt submit "$url/db_default/v4/nts/submitRun" report.json
    expect 0 curl -fsS "$url/api/db_default/v4/nts/runs/1"
    json_is 'd["machine"]["name"], d["machine"]["os"], d["run"]["llvm_project_revision"]' "('box', 'Linux', '42')"
    json_is '[t["compile_time"] for t in d["tests"] if t["name"] == "M: parse.time"]' "[1.75, 3.0]"
    json_is '[t["mem_bytes"] for t in d["tests"] if t["name"] == "M: job.rss"]' "[500.0, 500.0]"
    json_is '[(t["compile_time"], t["compile_status"]) for t in d["tests"] if t["name"] == "<b>\"é: p.time"]' \
        "[(7.0, 1), (7.0, 1)]"
}
