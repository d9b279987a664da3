"""Measures stats-compare's error rates on identical builds, real or simulated.

scripts/calibrate runs it on a directory. With --simulate, it makes the builds up from a seed.
"""
import argparse
import collections
import csv
import functools
import io
import json
import pathlib
import random
import subprocess
import tempfile
import zlib

from simulated_builds import SIMULATIONS, SWIFT_NESTING, Key

JOB_COLUMNS = 6
COLUMNS = [name.rstrip("_") for name in Key._fields]
# What a slower pass and a slower build are multiplied by. A replay is also held to finer changes.
COARSE, FINE = (1.2, 1.5), (1.05, 1.02)
SHARES = (0.2, 0.4, 0.6, 0.8, 0.95)
ROOTS = {"job", "ExecuteCompiler", "swift-frontend", "TOTAL", "total"}


def read_builds(directory):
    """Gives {Key: value} for each run. A comparison by pass looks into compiles only for times,
    so all else is merged into a producer's first compile, which halves the records."""
    records = subprocess.run(["stats-collect", directory], check=True, stdout=subprocess.PIPE)
    runs, jobs, firsts, keys = collections.defaultdict(dict), {}, {}, {}
    for row in csv.DictReader(io.StringIO(records.stdout.decode())):
        if not row["run"] or row["status"] == "run-command":
            continue
        names = [row[name] for name in COLUMNS]
        # Only a job's first record describes the job.
        job = jobs.setdefault(row["job"], names[:JOB_COLUMNS])
        if row["value"] and not row["entity"] and row["merge"] != "none":
            names[:JOB_COLUMNS] = job if row["unit"] == "s" else firsts.setdefault(job[-1], job)
            key = keys.setdefault(tuple(names), Key(*names))
            run, value = runs[int(row["run"])], float(row["value"])
            run[key] = (max if key.merge == "max" else sum)([run.get(key, 0), value])
    return [runs[number] for number in sorted(runs)]


@functools.lru_cache(maxsize=None)
def fields_of(key):
    line = io.StringIO()
    csv.writer(line).writerow(key)
    return line.getvalue().removesuffix("\r\n")


def line_of(key, value):
    return f"{fields_of(key)},{value:.9f}\n".encode()


class Run:
    """One build's values, and their records less the run's number, which are made only once."""

    def __init__(self, values):
        self.values = values
        self.lines = {key: line_of(key, value) for key, value in values.items()}
        self.times, self.stacks = collections.defaultdict(list), collections.Counter()
        for key, value in values.items():
            if key.unit == "s":
                self.times[key.pass_].append(key)
            if key.stack:
                self.stacks[key.stack] += value

    def changed(self, values):
        return {**self.lines, **{key: line_of(key, value) for key, value in values.items()}}


def compare(old, new, pairing, has_summary=False):
    """Each side has the lines of each of its runs. The old one may be merged into a summary."""
    with tempfile.TemporaryDirectory() as directory:
        paths = [pathlib.Path(directory, name) for name in ("old.csv", "new.csv")]
        for path, runs in zip(paths, (old, new)):
            with path.open("wb") as file:
                file.write(",".join(["run", "pairing", *COLUMNS, "value\n"]).encode())
                for number, lines in enumerate(runs, 1):
                    file.write(f"{number},{pairing},".encode().join([b"", *lines.values()]))
        if has_summary:
            subprocess.run(["stats-merge", "-j1", "-o", paths[0], paths[0]], check=True)
        result = subprocess.run(["stats-compare", "-j1", "--format", "json", *paths],
                                stdout=subprocess.PIPE)
    assert result.returncode in (0, 1)
    return json.loads(result.stdout)


def is_time(key):
    return key.unit == "s" and not key.stack and key.metric != "self"


def middle_passes(builds, least, most):
    """The passes whose share of the build lies in a range, by the clock that covers the most."""
    totals = collections.Counter()
    for build in builds:
        for key, value in build.values.items():
            if is_time(key):
                totals[key._replace(module="", file="", variant="", race="", clock="")] += value
    clocks = collections.Counter()
    for key, value in totals.items():
        clocks[key.metric] += 0 if key.pass_ in ROOTS else value
    metric = max(sorted(+clocks), key=lambda name: (name != "wall", clocks[name]))
    whole = max(value for key, value in totals.items() if key.metric in (metric, "cpu"))
    return sorted(key.pass_ for key, value in totals.items()
                  if key.metric == metric and least <= value / whole <= most
                  and key.pass_ not in ROOTS and not key.pass_.endswith("/other"))


def enclosing_parts(build, name):
    """How much of a pass lies in each other one, going by its path and by the stacks."""
    parts, seen = collections.Counter(), 0
    for stack, value in build.stacks.items():
        frames = stack.split(";")
        if name in frames:
            seen += value
            parts.update(dict.fromkeys(frames[:frames.index(name)], value))
    parts = {outer: value / seen for outer, value in parts.items() if seen}
    for outer, part in SWIFT_NESTING.get(name.removeprefix("swift."), {}).items():
        parts["swift." + outer] = part
    return {**parts, **dict.fromkeys(ROOTS | {name, name.rpartition("/")[0]}, 1)}


def scale_pass(build, name, factor):
    """The time that is added to a pass is added to all that contains it in its compile too."""
    added, changed = collections.defaultdict(dict), {}
    for key in build.times[name]:
        if is_time(key):
            added[key[:JOB_COLUMNS]][key.metric] = build.values[key] * (factor - 1)
        elif key.metric == "self":
            changed[key] = build.values[key] * factor
    for job in added.values():
        job["cpu"] = job.get("time", job.get("user", 0) + job.get("sys", 0))
        job.setdefault("wall", job["cpu"])
    for outer, part in enclosing_parts(build, name).items():
        for key in filter(is_time, build.times[outer]):
            changed[key] = build.values[key] + added[key[:JOB_COLUMNS]].get(key.metric, 0) * part
    return build.changed(changed)


def slow_build(build, factor):
    return build.changed({key: value * factor for key, value in build.values.items()
                          if key.unit == "s"})


def speed_up_share(build, share):
    """That share of the passes takes 15% less, going by their names, and the rest stand still."""
    def factor(name):
        if name in ROOTS:
            return 1 - 0.15 * share
        return 0.85 if zlib.crc32(name.encode()) % 100 < 100 * share else 1
    return build.changed({key: value * factor(key.pass_) for key, value in build.values.items()
                          if key.unit == "s"})


def is_named(found, name):
    return any(row["pass"] == name and row["verdict"] in ("regressed", "suspect")
               for row in found["rows"])


def measure(draws, passes, rng, pairing, factors):
    """Gives each outcome's count, from draws of the old and the new side's builds. One of `passes`
    is made slower. The pass that is made faster may be up to half of the build."""
    any_passes = middle_passes(draws[0][0], 0.005, 0.5)
    pass_factor, build_factor = factors
    changes = {"slower pass": lambda build, name: scale_pass(build, name, pass_factor),
               "slower build": functools.cache(lambda build, _: slow_build(build, build_factor)),
               "faster pass": lambda build, name: scale_pass(build, name, 0.8),
               "many faster": functools.cache(speed_up_share)}

    @functools.cache
    def outcomes(old, new, title, detail=None):
        change = changes.get(title, lambda build, _: build.lines)
        count = 1 if title == "one run" else None
        found = compare([build.lines for build in old[:count]],
                        [change(build, detail) for build in new[:count]], pairing,
                        title == "summary")
        named = title == "slower pass" and is_named(found, detail)
        suspects = any(row["verdict"] == "suspect" for row in found["rows"])
        return [f"{title}: {it}" for it, holds in
                [(found["verdict"], True), ("named", named), ("suspect", suspects)] if holds]

    unpaired = [] if pairing else [["one run"], ["summary"]]
    return collections.Counter(
        outcome for old, new in draws
        for case in [["identical"], *unpaired, ["slower pass", rng.choice(passes)],
                     ["slower build"], ["faster pass", rng.choice(any_passes)],
                     ["many faster", rng.choice(SHARES)]]
        for outcome in outcomes(tuple(old), tuple(new), *case))


def report(title, counts, total):
    print(f"{title}, {total} draws", flush=True)
    kinds = {outcome.partition(":")[0] for outcome in counts}
    for outcome in ["identical: regression", "identical: improvement", "identical: suspect",
                    "one run: regression", "summary: regression", "slower pass: named",
                    "slower pass: regression", "slower build: regression",
                    "slower build: no-change", "faster pass: regression",
                    "many faster: regression"]:
        if outcome.partition(":")[0] in kinds:
            print(f"  {outcome:28}{100 * counts[outcome] / total:6.1f}%")


def draws_from(builds, runs, count, rng):
    """Neighbours are taken both ways round, since a machine may as well speed up as slow down."""
    windows = [builds[start:start + 2 * runs] for start in range(len(builds) - 2 * runs + 1)]
    windows += [window[::-1] for window in windows]
    windows *= max(1, count // len(windows))
    picks = [rng.sample(builds, 2 * runs) for _ in range(count)]
    return {"random runs": [(pick[:runs], pick[runs:]) for pick in picks],
            "consecutive runs": [(window[:runs], window[runs:]) for window in windows],
            "alternating runs": [(window[::2], window[1::2]) for window in windows]}


def paired_draws(old, new, runs, count, rng):
    """Twins stay together, and either side of the replay may be the one that is changed."""
    picks = [rng.sample(list(zip(old, new)), runs) for _ in range(count)]
    return {"paired rounds": [list(zip(*pick))[::rng.choice([1, -1])] for pick in picks]}


def calibrate_simulation(options, rng):
    pairing = "replay" if options.simulate == "replay" else ""
    simulate = SIMULATIONS[options.simulate]
    draws = [[list(map(Run, side)) for side in simulate(rng, options.runs)]
             for _ in range(options.draws)]
    passes = middle_passes(draws[0][0], *((0.009, 0.012) if pairing else (0.005, 0.1)))
    counts = measure(draws, passes, rng, pairing, FINE if pairing else COARSE)
    report("simulated runs", counts, len(draws))


def calibrate_directory(options, rng, refuse):
    sides = [pathlib.Path(options.directory, name) for name in ("old", "new")]
    pairing = "replay" if all(side.is_dir() for side in sides) else ""
    sides = [list(map(Run, read_builds(side))) for side in (sides if pairing else
                                                            [options.directory])]
    builds = sum(sides, [])
    if len(builds) < 2 * options.runs:
        refuse(f"{options.directory} has {len(builds)} runs; it needs {2 * options.runs}")
    passes = middle_passes(builds, 0.005, 0.1)
    if not passes:
        refuse(f"{options.directory} has no pass of 0.5 to 10% of the build")
    print(f"{len(builds)} builds, {options.runs} against {options.runs}. One of {len(passes)} "
          "passes is made 20% slower, or the whole build 50%; or one pass 20% faster, or many 15%.")
    draw = paired_draws if pairing else draws_from
    for title, draws in draw(*sides, options.runs, options.draws, rng).items():
        report(title, measure(draws, passes, rng, pairing, COARSE), len(draws))


def main():
    parser = argparse.ArgumentParser(prog="calibrate", description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("directory", nargs="?")
    source.add_argument("--simulate", choices=SIMULATIONS)
    parser.add_argument("--draws", type=int, default=300)
    parser.add_argument("--runs", type=int, default=3, help="on each side")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    if options.simulate:
        calibrate_simulation(options, rng)
    else:
        calibrate_directory(options, rng, parser.error)


if __name__ == "__main__":
    main()
