#!/usr/bin/env bats
# process-stats-dir: conditions, exports, incrementality and profiles.
# shellcheck source=tests/support/servers.bash
source "$BATS_TEST_DIRNAME/../support/servers.bash"

# driver DIRECTORY RUN SKIPPED
driver() {
    mkdir -p "$1"
    printf '{"Driver.NumDriverJobsRun": %s, "Driver.NumDriverJobsSkipped": %s}' "$2" "$3" \
        >"$1/stats-$2$3-swift-driver-M-all-linux-o-O-1.json"
}

@test "a condition is true exactly when Python says so" {
    swift_job d M a.swift '"A.x": 7, "B.y": 100, "B.zero": 0, "time.a.wall": 1'
    python3 - <<'END'
import random, subprocess
rng = random.Random(1)
def term(depth):
    if not depth:
        return rng.choice(["x", "y", "zero", "2", "3", "0.1", "1.1", "1e1", "1_0", "True"])
    a, b, c = (term(rng.randrange(depth)) for _ in range(3))
    op = rng.choice("+ - * / // % == != < <= > >= and or".split())
    return rng.choice([f"{a} {op} {b}", f"({a} {op} {b})", f"{a} {op} {b}", f"-{a}", f"(not {a})",
                       f"{a} ** 2", f"{a} < {b} <= {c}", f"min({a}, {b}, {c})", f"max({a}, {b})",
                       f"{rng.choice(['abs', 'int', 'float'])}({a})"])
for _ in range(200):
    text = term(3)
    try:
        value = eval(text, {"x": 7.0, "y": 100.0, "zero": 0.0})
        if abs(value) > 2 ** 53:
            continue
        text, wanted = rng.choice([(text, int(not value)), (f"({text}) == {value!r}", 0)])
    except (ZeroDivisionError, OverflowError):
        wanted = 2
    done = subprocess.run(["process-stats-dir", "--evaluate=" + text, "d"], capture_output=True)
    assert done.returncode == wanted, (text, wanted, done)
END
}

@test "a false condition is printed, and --verbose lists the counters" {
    swift_job d M a.swift '"B.y": 1, "A.x": 7, "time.a.wall": 1'
    expect 1 process-stats-dir --ver --divide-by 2 --evaluate 'x < 3' d
    output_is 'y => 0.5' 'x => 3.5' "evaluate condition failed: 'x < 3'"
}

@test "an omitted counter is zero, and a doubtful name is refused" {
    swift_job d M a.swift '"A.x": 1, "B.x": 2, "A.NumDecls": 9007199254740993, "time.a.wall": 1'
    expect 0 process-stats-dir --evaluate 'y == 0' d
    said "no job reported y"
    expect 0 process-stats-dir --evaluate 'B.x == 2 and NumDecls - 9007199254740992 == 1' d
    refuses "x could be A.x or B.x" process-stats-dir --evaluate 'x == 2' d
    refuses "did you mean NumDecls" process-stats-dir --evaluate 'numdecls < 5' d
    refuses "leaves out A.NumDecls" process-stats-dir --select-stat x --evaluate 'NumDecls < 5' d
    refuses "is a timer" process-stats-dir --evaluate 'wall < 5' d
}

@test "what is not a condition is refused" {
    swift_job d M a.swift '"A.x": 1'
    refuses "expected a name or a number at character 1" process-stats-dir --evaluate '' d
    refuses "expected an operator at character 3" process-stats-dir --evaluate 'x = 1' d
    refuses "expected ')'" process-stats-dir --evaluate '(x' d
    refuses "expected a number" process-stats-dir --evaluate '1.2.3' d
    refuses "the functions are" process-stats-dir --evaluate 'open("f", "w")' d
    refuses "nested too deeply" process-stats-dir --evaluate "$(printf '(%.0s' {1..5000})" d
}

@test "--evaluate-delta has the counters of both sides" {
    swift_job old M a.swift '"A.x": 10, "A.fell": 4'
    swift_job new M a.swift '"A.x": 7, "A.rose": 2'
    expect 0 process-stats-dir --verbose --evaluate-delta 'x == -3 and rose == 2' old new
    output_is 'fell => -4' 'rose => 2' 'x => -3'
    swift_job old N a.swift '"A.x": 10'
    expect 1 process-stats-dir --evaluate-delta 'x < -3' old new
    output_is "evaluate-delta condition failed: 'x < -3'"
}

@test "--lnt has the script's layout, names and local times" {
    timed_job d M a.swift 61.5
    swift_job d M b.swift '"LLVM.NumLLVMBytesOutput": 3, "Driver.ChildrenMaxRSS": 4'
    lnt=(process-stats-dir --lnt --lnt-machine m --lnt-order 7 --lnt-tag t --merge-timers)
    TZ=EET-2 expect 0 "${lnt[@]}" --lnt-machine-info os=a=b --lnt-run-info k=v d
    diff - <(python3 -c 'import json
test = lambda name, value: {"Data": [value], "Info": {}, "Name": "t.M." + name}
print(json.dumps({"Machine": {"Name": "m", "Info": {"os": "a=b"}},
    "Run": {"Start Time": "1970-01-01 02:00:00", "End Time": "1970-01-01 02:01:01",
            "Info": {"run_order": "7", "tag": "t", "k": "v"}},
    "Tests": [test("time.swift-frontend.wall.compile", 61500000.0),
              test("LLVM.NumLLVMBytesOutput.code_size", 3.0),
              test("Driver.ChildrenMaxRSS.mem", 4.0)]}, indent=4))') <<<"$output"
    swift_job d N b.swift '"A.x": 1'
    expect 0 "${lnt[@]}" d d
    printed $'}\n{'
    printed '"t.<merged>.A.x.compile"'
    refuses "takes KEY=VALUE" "${lnt[@]}" --lnt-run-info k d
}

@test "a real LNT server with the manual's suite imports the default report" {
    needs_library libcurl
    example_text docs/switching.md 'name: swift-compile' >swift-compile.yaml
    start_lnt
    url=$started_url
    swift_job d M a.swift '"A.x": 2, "LLVM.NumLLVMBytesOutput": 3, "Driver.ChildrenMaxRSS": 4'
    expect 0 process-stats-dir --lnt --lnt-submit "$url/db_default/v4/swift-compile/submitRun" d
    expect 0 curl -fsS "$url/api/db_default/v4/swift-compile/runs/1"
    json_is 'sorted((t["name"], k, t[k]) for t in d["tests"] for k in ("compile", "code_size", "mem") if t.get(k))' \
        "[('M.A.x', 'compile', 2.0), ('M.Driver.ChildrenMaxRSS', 'mem', 4.0), ('M.LLVM.NumLLVMBytesOutput', 'code_size', 3.0)]"
}

@test "--lnt-submit posts the report, and fails if it is not accepted" {
    needs_library libcurl
    swift_job d M a.swift '"A.x & y+z": 1'
    mkfifo started
    python3 "$top/tests/support/mock_lnt.py" >started 2>/dev/null 3>&- &
    servers+=($!)
    read -r port <started
    lnt=(process-stats-dir --lnt --lnt-order 7 d)
    expect 0 "${lnt[@]}" --lnt-submit "http://me:secret@127.0.0.1:$port/submitRun"
    has_line $'server response:\tSuccess'
    lacks secret
    "${lnt[@]}" --output report.json
    output=$(cat received.json)
    json_is '(d["commit"], json.loads(d["input_data"]) == json.load(open("report.json")))' "('1', True)"
    expect 2 "${lnt[@]}" --lnt-submit "http://127.0.0.1:$port/refusing"
    said "duplicate order"
    expect 2 "${lnt[@]}" --lnt-submit "http://127.0.0.1:$port/elsewhere"
    said "status 404: Not Found: no such suite"
    expect 2 "${lnt[@]}" --lnt-submit "http://127.0.0.1:$port/moved"
    said "status 301: it redirects to /submitRun"
}

@test "a job's time that no clock can hold is refused, not wrapped round" {
    timed_job d M a.swift 9e21
    refuses "M: a.swift: time.swift-frontend.M-a.swift-linux-o-O.wall is too large" process-stats-dir --catapult d
    swift_job d M b.swift '"A.x": 1'
    refuses "d: a job's time is too large" process-stats-dir --lnt --exclude-timers d
}

@test "--catapult lists the jobs by start, with their real lengths" {
    timed_job d N a.swift 0.5
    swift_job d M b.swift '"A.x": 1'
    expect 0 process-stats-dir --catapult d --exclude-timers
    output_is '[{"name": "N", "cat": "frontend", "ph": "X", "pid": 0, "tid": 1, "ts": 1001, "dur": 500000, "args": ["a.swift", "linux", "o", "O"]}, {"name": "M", "cat": "frontend", "ph": "i", "pid": 1, "tid": 1, "ts": 1002, "args": ["b.swift", "linux", "o", "O"]}]'
    refuses "no stats found" process-stats-dir --catapult d --select-module typo
}

@test "--incrementality has a row for each run of the driver" {
    driver one 1 2
    driver idle 0 0
    expect 0 process-stats-dir --incrementality one/ idle
    output_is $'incrementality\tname\r' $'33.33\tone\r' $'\tidle\r'
    refuses "only the old driver" process-stats-dir --incrementality "$data/swift/old"
}

@test "--paired compares the subdirectories that both sides have" {
    driver old/a 1 1
    driver old/a 3 3
    driver new/a 1 3
    driver old/only 1 1
    driver old/empty 1 1
    mkdir new/empty
    expect 0 process-stats-dir --paired --incrementality old new
    output_is $'old_pct\told_skip\tnew_pct\tnew_skip\tdelta_pct\tdelta_skip\tname\r' \
        $'50.0\t4.0\t25.0\t3.0\t-25.0\t-1.0\ta\r'
    said "passed over new/empty"
    : >new/empty/stats-1-swift-driver-M-all-linux-o-O-1.json
    refuses "could not be used" process-stats-dir --paired --incrementality old new
}

profiles() {
    job=d/profile-1-swift-frontend-M-a.swift-linux-o-O-1.dir
    mkdir -p $job
    printf 'perform-sema 30\nperform-sema;load stdlib 70\n' >$job/Time.User.events
    printf 'typecheck;f() 5\n' >"$job/A.Num #<1>.entities"
    : >$job/A.Empty.events
}

@test "--render-profiles draws each profile, and links to them" {
    profiles
    expect 0 process-stats-dir --render-profiles d
    expect 0 process-stats-dir --render-profiles d
    [ "${#lines[@]}" -eq 2 ]
    grep -q 'load stdlib' $job/Time.User.events.svg
    python3 - <<'END'
import re, urllib.parse, xml.dom.minidom
page = open("d/profile-index.html").read()
links = re.findall(r'href="([^"#<]*)"', page)
assert len(links) == 2 and "<1>" not in page, page
for link in links:
    xml.dom.minidom.parse("d/" + urllib.parse.unquote(link))
END
    refuses "no selected profile" process-stats-dir --render-profiles --select-module N d
}

@test "--flamegraph-script and --browse-profiles run the user's programs" {
    profiles
    # shellcheck disable=SC2016 # For the mocks.
    printf '#!/bin/sh\n%s\n' 'printf "%s\n" "$@"; cat' >draw
    # shellcheck disable=SC2016
    printf '#!/bin/sh\n%s\n' 'echo "$1" >opened' >browser
    chmod +x draw browser
    BROWSER=./browser expect 0 process-stats-dir --render-profiles --flamegraph-script ./draw \
        --browse-profiles --select-stat Time d
    output=$(cat $job/*.svg)
    output_is --title 'Module: M, File: a.swift, Counter: Time.User, Profile: events' --subtitle \
        'linux, -O' 'perform-sema 30' 'perform-sema;load stdlib 70'
    [ "$(cat opened)" -ef d/profile-index.html ]
    expect 2 process-stats-dir --render-profiles --flamegraph-script false d
    said "false ended with status 1"
}
