#!/usr/bin/env bats
# stats-explain on how long one waits, and on links and size.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# It took 6.5 s. main.c ran from 0 to 4 s, gen.c from 0 to 1, the program gen from 1 to 1.5, table.c
# from 2 to 5, and the link from 5 to 6.
stored=$data/stored/1/scheduled

explained() { expect 0 stats-explain --format json "$@"; }
rows_are() { json_is "[tuple(row.values()) for row in d$1]" "$2"; }

@test "shares add up to the time in which jobs ran, and the path goes through a generator" {
    explained "$stored"
    json_is '[d["waits"][k] for k in ("elapsed", "without_jobs", "cores", "cores_used", "most_jobs", "critical_path")]' \
        '[6.5, 0.5, 2, 1.5, 2, 5.5]'
    rows_are '["waits"]["shares"]' "[(2.5, 4, 0, 'main.c'), (2, 3, 2, 'table.c'), (1, 1, 5, 'app'), (0.5, 1, 0, 'gen.c')]"
    rows_are '["waits"]["path"]' "[(0, 0, 1, 'compile', 'gen.c'), (1, 0, 0.5, 'command', 'gen'), (2, 0.5, 3, 'compile', 'table.c'), (5, 0, 1, 'link', 'app')]"
    expect 0 stats-explain "$stored"
    printed 'is 5.50 s (85%) in 4 commands'
}

@test "links and symbols are listed, and records say the same as their directory" {
    explained "$stored"
    rows_are '["links"]["links"]' "[(1, None, 16384, 3000, 'app')]"
    rows_are '["links"]["symbols"]' "[(1200, 3, 'Box<...>::get', 'app'), (900, 1, 'table', 'app'), (600, 2, 'Box<...>::put', 'app')]"
    rows_are '["links"]["scopes"]' "[(1800, 5, 'Box<...>', 'app'), (900, 1, 'table', 'app')]"
    stats-collect "$stored" | stats-explain --format json - | diff - <(echo "$output")
}

@test "a link's optimisation is its share of what the linker reported" {
    cp -R "$stored" out
    trace out/run-1/stats-jobs/4-0/link-trace.json "$(event LTO 10 1500000)" "$(event ExecuteLinker 0 2000000)" \
        "$(total LTO 1500000 1)"
    sed -i s/generic/clang/ out/run-1/stats-jobs/4-0/stats-job.json
    explained out
    json_is 'd["links"]["links"][0]["lto"]' 0.75
    printed '75% was link-time optimisation'
}

@test "of several runs, the one of median length is shown" {
    mkdir out
    for run in 1,9 2,7 3,8; do
        cp -R "$stored/run-1" "out/run-${run%,*}"
        sed -i.bak "s/6500000000/${run#*,}000000000/" "out/run-${run%,*}/stats-run.json"
    done
    explained out
    json_is 'd["waits"]["run"], d["waits"]["elapsed"]' '(3, 8)'
}

@test "a .ninja_log and bare traces give shares, and no path is guessed" {
    printf '# ninja log v5\n0\t1000\t0\ta.o\t1\n0\t3000\t0\tb.o\t2\n3000\t4000\t0\tapp\t3\n' >.ninja_log
    explained .ninja_log
    rows_are '["waits"]["shares"]' "[(2.5, 3, 0, 'b.o'), (1, 1, 3, 'app'), (0.5, 1, 0, 'a.o')]"
    json_is 'd["waits"]["critical_path"], "path" in d["waits"]' '(None, False)'
    printed 'The critical path is not known'
    mkdir traces
    for start in 1 2; do
        echo "{\"traceEvents\":[$(event ExecuteCompiler 0 2000000)],\"beginningOfTime\":${start}000000}" >traces/$start.json
    done
    explained traces
    json_is 'd["waits"]["elapsed"], [row["share"] for row in d["waits"]["shares"]]' '(3, [1.5, 1.5])'
    printf '0\t500\t0\ta.o\t1\n' >>.ninja_log
    expect 0 stats-explain .ninja_log
    printed 'no common clock'
}

@test "shares and paths of random builds agree with counting every second" {
    python3 - <<'END'
import functools, json, random, subprocess
from fractions import Fraction
for seed in range(8):
    rng = random.Random(seed)
    jobs = [(start, start + rng.randrange(6)) for start in sorted(rng.choices(range(1, 30), k=40))]
    needs = [[k for k in range(i) if jobs[k][1] <= jobs[i][0] and rng.random() < 0.1] for i in range(40)]
    rows = [f"1,m,{i},job,wall,s,{end - start},{start}000000," + " ".join(f"{k:x}" for k in [i, *needs[i]])
            for i, (start, end) in enumerate(jobs)]
    text = "\n".join(["run,module,file,pass,metric,unit,value,start,needs", *rows, ""])
    found = json.loads(subprocess.check_output("stats-explain --format json --top 99 -".split(), input=text, text=True))["waits"]
    longest = functools.cache(lambda i: jobs[i][1] - jobs[i][0] + max(map(longest, needs[i]), default=0))
    assert found["critical_path"] == max(map(longest, range(40))) == sum(step["time"] for step in found["path"])
    assert len(found["shares"]) == 40
    for row in found["shares"]:
        share = sum(Fraction(1, sum(a <= t < b for a, b in jobs)) for t in range(*jobs[int(row["file"])]))
        assert abs(row["share"] - share) < 1e-6, (seed, row)
END
}

@test "the timeline marks the path, and names stay text" {
    cp -R "$stored" out
    sed -i.bak 's|table.c|<img src=x>\&.c|' out/run-1/stats-jobs/*/stats-job.json
    rm out/run-1/stats-jobs/*/*.bak
    expect 0 stats-explain --format html out
    lacks '<img'
    python3 -c 'import re, sys, xml.dom.minidom
picture = xml.dom.minidom.parseString(re.search(r"<svg height.*</svg>(?=</div></div>)", sys.stdin.read(), re.S).group())
bars = {(bar.firstChild.firstChild.data.split("\n")[0], bar.childNodes[1].getAttribute("class"), bar.getAttribute("x"))
        for bar in picture.getElementsByTagName("svg")[1:]}
assert bars == {("gen.c", "critical", "0.0000%"), ("gen", "command", "15.3846%"), ("main.c", "even", "0.0000%"),
                ("<img src=x>&.c", "critical", "30.7692%"), ("app", "critical", "76.9231%")}, bars' <<<"$output"
}

@test "time spent waiting for a core is no part of the critical path" {
    cp -R "$stored" out
    sed -i 's/"cpu_ns": [34]000000000/"cpu_ns": 1000000000/' out/run-1/stats-jobs/*/stats-job.json
    explained out
    json_is 'd["waits"]["critical_path"]' 3.5
    printed 'not running for 56%'
}
