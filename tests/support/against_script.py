"""Runs process-stats-dir and Swift's script on seeded random builds, and compares their bytes.

Usage: PROCESS_STATS_DIR_PY=swift/utils/process-stats-dir.py against_script.py [CASES [FIRST_SEED]]

The builds and options steer clear of the differences that the manual lists, which have tests of
their own. The two that cannot be avoided, "-0.0" and the order of LNT's tests, are evened out.
"""
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAMS = [[sys.executable, os.environ["PROCESS_STATS_DIR_PY"]], ["process-stats-dir"]]
COUNTERS = ["AST.NumDecls", "AST.NumSourceLines", "LLVM.NumLLVMBytesOutput", "Sema.NumScopes",
            "Sema.NumSolverBytesAllocated", "sil-combine.NumCombined", "Type checker.Num, odd/ones"]
PHASES = ["swift.perform-sema", "swift.SIL verification, pre-optimization", "swift.Import.x"]


def write_job(directory, start, kind, module, source, values, timer):
    name = f"{module}-{source}-x86_64_linux-o-O"
    values = dict(values, **{f"time.swift-{kind}.{name}.{key}": timer * share
                             for key, share in (("wall", 1), ("user", 0.5))})
    members = [f'\t"{key}": {value:.16e}' if key.startswith("time.") else f'\t"{key}": {value}'
               for key, value in values.items()]
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / f"stats-{start}-swift-{kind}-{name}-{start % 1000}.json"
    path.write_text("{\n" + ",\n".join(members) + "\n}\n")


def write_builds(rng, home, repetitions):
    """Counters are the same in each repetition, so no change is less than 1."""
    start = 1700000000000000
    modules = rng.sample(["App", "App_b", "Core", "util"], rng.randint(1, 3))
    for module, source in [(m, f"f{i}.swift") for m in modules for i in range(rng.randint(1, 3))]:
        base = {key: rng.choice([8, 200, 1000, rng.randint(2, 10 ** rng.randint(1, 13))])
                for key in COUNTERS}
        for side in "old", "new":
            counters = {key: value + rng.choice([0, 0, 1, -1, value // 100, value])
                        for key, value in base.items()}
            counters["AST.NumZero"] = 0
            for _ in range(repetitions):
                times = {f"time.{phase}.wall": rng.choice([rng.randint(50, 3000000) / 1e6, 1.001,
                                                           rng.random() + 0.001, 1.0, 0.001])
                         for phase in PHASES}
                start += rng.randint(1, 900000)
                write_job(home / side / module, start, "frontend", module, source,
                          {**counters, **times}, rng.randint(100, 9000000) / 1e6)
    for side in "old", "new":
        jobs = {"Driver.NumDriverJobsRun": rng.randint(1, 9),
                "Driver.NumDriverJobsSkipped": rng.randint(1, 30)}
        for _ in range(repetitions):
            start += 1
            write_job(home / side / modules[0], start, "driver", modules[0], "all", jobs, 2.5)
    return modules


def some(rng, *choices):
    return [word for choice in choices if rng.random() < 0.35 for word in choice.split()]


def commands(rng, modules, repetitions):
    merging = some(rng, "--merge-timers", f"--select-module {modules[0]}")
    merging += rng.choice([[], [], ["--merge-by=min"], ["--merge-by", "max"]] if repetitions == 1
                          else [["--divide-by", str(repetitions)]])
    grouping = some(rng, "--group") if repetitions == 1 else []
    selecting = rng.choice([[], [], ["--exclude-timers"], ["--select-stat", "Num(Decls|Sc)"],
                            ["--select-stat", "swift.*wall", "--select-stat", "Bytes|NumDecls"]])
    layout = some(rng, "--markdown", "--markdown", "--github-emoji", "--close-reg", "--sort-desc",
                  "--sort-by-delta-pct", "--include-unchanged",
                  "--delta-pct-thresh " + rng.choice(["0", "0.5", "1", "12.5", "1e-5", "100"]),
                  "--delta-usec-thresh " + rng.choice(["0", "1000", "1000001"]))
    options = merging + grouping + selecting
    yield options + layout + ["--compare-stats-dirs", "old", "new"]
    yield options + ["--set-csv-baseline", "BASELINE", "old"]
    if repetitions == 1:
        yield options + layout + ["--compare-to-csv-baseline", "BASELINE", "new"]
        yield options + ["--set-csv-baseline", "BASELINE", "new"]
    yield merging + grouping + ["--lnt", "--lnt-order=7", "--lnt-run-info", "tag=t", "new"]
    yield ["--catapult", "old", "new"]
    yield ["--incrementality", "old"]
    yield merging + ["--paired", "--incrementality", "old", "new"]
    yield merging + ["--evaluate", f"NumDecls / NumScopes > {rng.random() * 2}", "new"]
    yield merging + ["--verbose", "--evaluate-delta", "NumDecls <= NumScopes", "old", "new"]


def outcome(program, arguments, home):
    baseline = home / "BASELINE"
    done = subprocess.run(program + arguments, cwd=home, stdout=subprocess.PIPE, check=False)
    text = re.sub(rb"-(0\.0+(?:%|\r))", rb"\1", done.stdout)
    if "--lnt" in arguments:
        text = json.loads(text)
        text["Tests"].sort(key=lambda test: test["Name"])
    rows = re.sub(rb"(?m)^\d+", b"", baseline.read_bytes()) if baseline.exists() else None
    return min(done.returncode, 1), text, rows


def check(seed):
    rng = random.Random(seed)
    repetitions = rng.choice([1, 1, 1, 2, 4])
    with tempfile.TemporaryDirectory() as place:
        home = Path(place)
        modules = write_builds(rng, home, repetitions)
        outcomes = []
        lines = list(commands(rng, modules, repetitions))
        for program in PROGRAMS:
            (home / "BASELINE").unlink(missing_ok=True)
            outcomes.append([outcome(program, arguments, home) for arguments in lines])
    for arguments, theirs, ours in zip(lines, *outcomes):
        if theirs != ours:
            sys.exit(f"seed {seed}: {' '.join(arguments)}\nscript: {theirs}\nours:   {ours}")
    return len(lines)


def main(cases="10", first="0"):
    print(sum(check(int(first) + case) for case in range(int(cases))), "commands agree")


main(*sys.argv[1:])
