"""Property tests of the laws, on seeded random builds.

Usage: laws.py LAW, in an empty directory, where LAW is pipe, order, shards, archives, averages or
shares.
"""
import collections
import csv
import io
import json
import pathlib
import random
import shutil
import subprocess
import sys
import tarfile
import zipfile
from fractions import Fraction

SEEDS = range(12)
GROUPINGS = ["module,pass", "run,file,pass", "pass", "module", "entity"]
ODD_NAMES = ["a,b", 'say "x"', "=1+1", "x/y", "semi;colon", "naïve", " padded", "two\nlines"]
COUNTERS = ["AST.NumDecls", "Sema.NumScopes", "regalloc.NumRemats", "Frontend.MaxMallocUsage"]


def swift_job(rng, index, run):
    pairs = [(key, rng.choice([rng.randrange(1000), 2**63 + rng.randrange(99)]))
             for key in rng.choices(COUNTERS, k=rng.randint(1, 6))]
    name = f"M{index % 2}-f{index}.swift-linux-o-O"
    pairs += [(f"time.swift-frontend.{name}.wall", rng.uniform(0, 3)),
              (f"time.swift.{rng.choice(ODD_NAMES)}.wall", rng.uniform(0, 1)),
              ("AST.NumSourceLinesPerSecond", rng.randrange(999))]
    body = ",\n".join(f"\t{json.dumps(key)}: {value!r}" for key, value in pairs)
    path = f"stats-{run}{index}-swift-frontend-{name}-{rng.randrange(10**9)}.json"
    return path, f"{{\n{body}\n}}\n"


def trace_events(rng, start, end, depth):
    for _ in range(rng.randint(0, 3) if depth < 4 else 0):
        begin = rng.randint(start, end)
        finish = rng.randint(begin, end)
        yield from trace_events(rng, begin, finish, depth + 1)
        yield {"ph": "X", "tid": 1, "ts": begin, "dur": finish - begin,
               "name": rng.choice(["Source", "RunPass", "InstantiateClass", *ODD_NAMES[:4]]),
               "args": {"detail": rng.choice(ODD_NAMES)}}
        start = finish


def trace_job(rng, index, run):
    end = rng.randrange(10**6)
    events = [*trace_events(rng, 1, end + 1, 0),
              {"ph": "X", "tid": 1, "ts": 0, "dur": 1, "name": "Source", "args": {"detail": "a.h"}},
              {"ph": "X", "tid": 1, "ts": 0, "dur": end + 1, "name": "ExecuteCompiler"}]
    return f"dir{index % 2}/unit{index}.json", json.dumps({"traceEvents": events})


def oxcaml_job(rng, index, run):
    rows = ["pass name,time,alloc,top-heap,absolute-top-heap,counters"]
    for path in ["", "/typing", "/generate", "/generate/function=f/irc"]:
        sizes = [f"{rng.uniform(1, 9):.2f}{rng.choice(['kB', 'MB', 'GB'])}" for _ in range(3)]
        counters = rng.choice(["", f"[reload = {rng.randrange(9)}; time = 1]"])
        rows.append(f"file=lib/m{index % 3}.ml/{path},{rng.random():.3f}s,"
                    f"{','.join(sizes)},{counters}")
    return f"profile.{rng.randrange(16**6):06x}.csv", "\n".join(rows + ["other,0.010s,,,,\n"])


def gcc_report(rng):
    rows = [f" {name:35}:{rng.random():7.2f}{share} {rng.randrange(9999):5}k{share}\n"
            for name, share in [("phase parsing", " ( 50%)"), ("a/b, c", " (  1%)"),
                                ("`- expand", " (  1%)"), ("TOTAL", "       ")]]
    return f"\nTime variable{'wall':>38}{'GGC':>14}\n" + "".join(rows)


def rustc_report(rng):
    rows = [{"pass": name, "time": round(rng.uniform(0.01, 1), 9),
             "rss_start": rng.randrange(10**9), "rss_end": rng.choice([None, rng.randrange(10**9)])}
            for name in ["parse_crate", "LLVM_passes", "LLVM_passes", "total"]]
    return "".join(f"time: {json.dumps(row, separators=',:')}\n" for row in rows)


def ocaml_report(rng):
    return "".join(f"{indent}{rng.random():.3f}s {rng.uniform(1, 9):.2f}MB ----- 1.50MB {name}\n"
                   for indent, name in [("", "lib/a b,c.ml"), ("  ", "generate"), ("    ", "emit"),
                                        ("  ", "other"), ("", "other")])


def log_job(rng, index, run):
    reports = [gcc_report, gcc_report, rustc_report, ocaml_report]
    rng.shuffle(reports)
    return f"logs/{index}.log", "make: Entering directory\n" + "".join(r(rng) for r in reports)


def statistics_job(rng, index, run):
    lines = [f'{rng.randrange(99)} ccp "{rng.choice(["Max.MaxDepth", "a/b"])}" "f{n}" {n + 1}\n'
             for n in range(rng.randrange(4))]
    return f"dir0/u{index}.c.{rng.randrange(300, 400)}t.statistics", "".join(lines)


def sarif_job(rng, index, run):
    report = {"timevars": [{"name": name, "elapsed": {"wall": rng.random(), "ggc_mem": index}}
                           for name in [*rng.sample(ODD_NAMES, 2), "TOTAL"]]}
    only_run = {"tool": {"driver": {"name": "GNU C23"}},
                "invocations": [{"properties": {"gcc/timeReport": report}}]}
    return f"dir1/u{index}.c.sarif", json.dumps({"$schema": "sarif", "runs": [only_run]})


def generic_json_job(rng, index, run):
    passes = {name: {"time": f"{rng.randrange(999)}us", "nodes": rng.randrange(9)}
              for name in rng.sample(ODD_NAMES, 3)}
    return f"own/{index}.json", json.dumps({"file": "src/a.x", "time_ms": rng.random(), **passes})


def generic_table_job(rng, index, run):
    table = io.StringIO()
    csv.writer(table).writerows(
        [["file", "pass", "time", "rss"], ["", "", "ms", ""]] +
        [[f"src/{file}.x", name, rng.randrange(99), f"{rng.randrange(99)}MB"]
         for name in ["total", *rng.sample(ODD_NAMES, 2)] for file in "ab"])
    return f"own/{index}.csv", table.getvalue()


JOBS = [*[swift_job] * 4, *[trace_job, oxcaml_job] * 4, log_job, log_job, statistics_job, sarif_job,
        generic_json_job, generic_table_job]
MARKER = json.dumps({"format": 1, "state": "complete", "root": "/project"})


def make_build(rng, runs=None, is_whole=False):
    """Gives {path: text}. Unless it is whole, the first job may be missing, failed or damaged."""
    files = {}
    for run in range(1, (runs or rng.randint(1, 3)) + 1):
        for index, make_job in enumerate(JOBS):
            name, text = make_job(rng, index, run)
            if not is_whole and index == 0:
                text = rng.choice([text, text, None, text[:20],
                                   '{"Frontend.NumProcessFailures": 1, "AST.NumDecls": 1}'])
            if text is not None:
                files[f"run-{run}/{name}"] = text
    return files


def write(top, files):
    shutil.rmtree(top, ignore_errors=True)
    for name, text in files:
        path = pathlib.Path(top, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        # Only a wrapped build's own files are found by a walk.
        if "/own/" in name:
            pathlib.Path(top, name.split("/")[0], "stats-run.json").write_text(MARKER)


def tool(name, *arguments, given=None):
    result = subprocess.run([f"stats-{name}", "--keep-going", *arguments], input=given,
                            capture_output=True)
    assert result.returncode in (0, 1) and result.stdout, (arguments, result.stderr)
    return result.stdout


def check_pipe(rng):
    for side in "old", "new":
        write(side, make_build(rng).items())
        pathlib.Path(f"{side}.csv").write_bytes(tool("collect", side))
    records = tool("collect", "old")
    assert tool("collect", "-", given=records) == records
    layouts = [["--by", keys, "--spread"] for keys in GROUPINGS] + [["--format", "oxcaml"]]
    pathlib.Path("rules.csv").write_text("pattern,merge\nself|NumRemats,max\nalloc,none\n")
    layouts.append(["--rules", "rules.csv"])
    for layout in layouts:
        assert tool("merge", *layout, given=records) == tool("merge", *layout, "old"), layout
    for layout in ["--format", "json"], ["--format", "markdown"], ["--by", "module,pass"]:
        piped = tool("compare", *layout, "-", "new.csv", given=records)
        assert piped == tool("compare", *layout, "old", "new"), layout


def check_shares(rng):
    """Shares of a regression add up, whatever the builds hold, and intervals hold their figure."""
    for side in "old", "new":
        write(side, make_build(rng, rng.randint(1, 3), is_whole=True).items())
    for layout in [], ["--thresholds-only"], ["--by", "file"]:
        found = json.loads(tool("compare", "--format", "json", *layout, "old", "new"))
        assert sum(cause["share_pct"] for cause in found["causes"]) < 100.01
        for row in found["rows"] + found["causes"]:
            for shares in (row.get(kind) for kind in ("modules", "files", "entities")):
                assert not shares or abs(sum(part["share_pct"] for part in shares) - 100) < 0.01
            if row["ci_pct"]:
                assert row["ci_pct"][0] - 0.001 <= row["delta_pct"] <= row["ci_pct"][1] + 0.001


def check_order(rng):
    files = list(make_build(rng).items())
    write("old", make_build(rng).items())
    results = set()
    for threads in "1", "2", "7":
        rng.shuffle(files)
        write("new", files)
        named = ["--root", "new", *(f"new/{name}" for name, _ in files)]
        for inputs in ["new"], named:
            results.add((tool("collect", "-j", threads, *inputs),
                         tool("merge", "-j", threads, "--spread", *inputs),
                         tool("compare", "-j", threads, "--format", "json", "old", "new")))
    assert len(results) == 1


def check_shards(rng):
    files = make_build(rng)
    write("whole", files.items())
    names = list(files)
    rng.shuffle(names)
    count = rng.randint(2, 4)
    streams = []
    for shard in range(count):
        write("shard", [(name, files[name]) for name in names[shard::count]])
        streams.append(tool("collect", "shard"))
        pathlib.Path(f"{shard}.csv").write_bytes(streams[-1])
    for keys in GROUPINGS:
        layout = ["--by", keys, "--spread"]
        whole = tool("merge", *layout, "whole")
        assert tool("merge", *layout, given=b"".join(streams)) == whole, keys
        assert tool("merge", *layout, *(f"{shard}.csv" for shard in range(count))) == whole, keys


def wrapped_job(rng, place):
    """A manifest and its parts, with a path that only the run's marker makes relative."""
    manifest = {"format": 1, "kind": "compile", "start": rng.randrange(10**9), "exit_status": 0,
                "producer": "gcc", "file": f"/project/src/{place[-1]}.c", "arguments": [],
                "environment": [], "cpu_ns": rng.randrange(10**9)}
    return {f"{place}/stats-job.json": json.dumps(manifest), f"{place}/a.txt": gcc_report(rng),
            f"{place}/statistics.txt": '1 ccp "Folded" "f" 3\n', f"{place}/x.input": "{"}


def swift_profile(rng, run):
    place = f"{run}/profile-1-swift-frontend-M0-f0.swift-linux-o-O-1.dir"
    return {f"{place}/Time.Wall.events": f"a;b {rng.randrange(99)}\n",
            f"{place}/Time.Wall.entities": f"a x;b y {rng.randrange(99)}\n",
            f"{place}/AST.NumDecls.events": "",
            f"{place}/AST.NumDecls.entities": f"a x {rng.randrange(99)}\n"}


def shuffled_members(rng, files, prefix):
    members = [(prefix + name, text.encode()) for name, text in files.items()]
    for name, _ in rng.sample(members, 9):
        directory, slash, base = name.rpartition("/")
        members += [(f"{directory}{slash}._{base}", b"\0\5\26\7"),
                    (f"__MACOSX/{directory}{slash}._{base}", b"\0\5\26\7")]
    rng.shuffle(members)
    return members


def write_tar(rng, name, files, prefix):
    """Files with the same contents are hard links."""
    members = shuffled_members(rng, files, prefix)
    members.insert(rng.randrange(len(members)), (prefix, None))
    first_names = {}
    style = rng.choice([tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
    with tarfile.open(name, "w:" + rng.choice(["", "gz", "bz2"]), format=style) as archive:
        for path, contents in members:
            member = tarfile.TarInfo(path)
            if contents is None:
                member.type = tarfile.DIRTYPE
            elif first_names.setdefault(contents, path) != path:
                member.type, member.linkname = tarfile.LNKTYPE, first_names[contents]
            else:
                member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents or b""))


def check_archives(rng):
    files = make_build(rng)
    for run in sorted({name.split("/")[0] for name in files}):
        state = rng.choice(["complete", "complete", "unfinished"]) if run != "run-1" else "complete"
        files[f"{run}/stats-run.json"] = MARKER.replace("complete", state)
        files[f"{run}/naïve/{'long' * 30}.json"] = trace_job(rng, 0, 0)[1]
        files.update(swift_profile(rng, run))
        for job in range(4):
            files.update(wrapped_job(rng, f"{run}/stats-jobs/{job}"))
    write("build", files.items())
    write_tar(rng, "inside", files, "./")
    write_tar(rng, "outside", files, "ci/build/")
    with zipfile.ZipFile("zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in shuffled_members(rng, files, ""):
            archive.writestr(name, contents)
    expected = tool("collect", "build")
    for name, top in ("inside", "inside"), ("outside", "outside/ci/build"), ("zip", "zip"):
        found = tool("collect", "-j", rng.choice("127"), name)
        assert found.replace(f"{top}/run-".encode(), b"build/run-") == expected, name
    piped = tool("collect", "-", given=pathlib.Path("zip").read_bytes())
    assert piped.replace(b"standard input/run-", b"build/run-") == expected


def check_averages(rng):
    """The laws would also hold for a tool that is always wrong in the same way."""
    runs = rng.randint(1, 4)
    files = make_build(rng, runs, is_whole=True)
    write("build", files.items())
    values = collections.defaultdict(lambda: collections.defaultdict(list))
    for name, text in files.items():
        if "-swift-" in name:
            for key, value in json.loads(text, object_pairs_hook=list):
                values[name.split("-")[5], key][name.split("/")[0]].append(value)
    expected = {key: Fraction(sum(map(max if "Max" in key[1] else sum, by_run.values())), runs)
                for key, by_run in values.items() if key[1] in COUNTERS}
    rows = csv.DictReader(io.StringIO(tool("merge", "--format", "long", "build").decode()))
    found = {(row["module"], row["pass"]): Fraction(row["value"])
             for row in rows if row["pass"] in COUNTERS}
    assert expected and found.keys() == expected.keys()
    assert all(abs(found[key] - expected[key]) < Fraction(1, 10**9) for key in expected)


for seed in SEEDS:
    print("seed", seed)
    globals()["check_" + sys.argv[1]](random.Random(seed))
