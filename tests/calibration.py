"""Measures stats-compare's error rates on identical builds, real or simulated.

scripts/calibrate runs it on a directory. With --simulate, it makes the builds up from a seed.
"""
import argparse
import collections
import csv
import functools
import io
import json
import math
import pathlib
import random
import subprocess
import tempfile
import zlib

Key = collections.namedtuple("Key", "module file variant producer pass_ metric unit merge stack")
JOB_COLUMNS = 4
COLUMNS = [name.rstrip("_") for name in Key._fields]
ROOTS = {"job", "ExecuteCompiler", "swift-frontend", "TOTAL", "total"}


def read_builds(directory):
    """Gives {Key: value} for each run. A comparison by pass looks into compiles only for times,
    so all else is merged into a producer's first compile, which halves the records."""
    records = subprocess.run(["stats-collect", directory], check=True, stdout=subprocess.PIPE)
    runs, jobs, firsts, keys = collections.defaultdict(dict), {}, {}, {}
    for row in csv.DictReader(io.StringIO(records.stdout.decode())):
        if not row["run"]:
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


def simulated_key(file, name, metric, unit="s", merge="sum"):
    return Key("m", file, "", "generic", name, metric, unit, merge, "")


def simulate_job(rng, file, times):
    job = {simulated_key(file, f"pass{rank}", "time"): time for rank, time in enumerate(times)}
    for metric, spread in ("cpu", 0), ("wall", 0.02), ("user", 0.01):
        job[simulated_key(file, "job", metric)] = sum(times) * rng.lognormvariate(0, spread)
    job[simulated_key(file, "job", "rss", "B", "max")] = round(2e8 * rng.lognormvariate(0, 0.001))
    job[simulated_key(file, "job", "size", "B")] = 400000
    return job


def unequal_shares(count):
    weights = [1 / (rank + 2) ** 1.2 for rank in range(count)]
    return [weight / sum(weights) for weight in weights]


def simulate_build(rng, speed, noise):
    """One compile with 200 passes. `noise` gives a pass's own factor, from its share."""
    return simulate_job(rng, "f", [8 * share * speed * noise(rank, share)
                                   for rank, share in enumerate(unequal_shares(200))])


def simulate_compiles(rng, runs):
    """16 compiles with 40 passes, of which some run mostly in one compile. Runs differ by 8%, a
    run's compiles by 12%, and a compile's passes by 4%. Passes follow the speed unequally."""
    passes = []
    for share in unequal_shares(40):
        unevenness = rng.uniform(0.3, 2)
        weights = [rng.lognormvariate(0, unevenness) for _ in range(16)]
        passes.append(([8 * share * weight / sum(weights) for weight in weights],
                       rng.gauss(1, 0.12)))

    def build():
        values, run_speed = {}, rng.gauss(0, 0.08)
        for file in range(16):
            speed = rng.gauss(run_speed, 0.12)
            values.update(simulate_job(rng, f"f{file}", [
                sizes[file] * rng.lognormvariate(slope * speed, 0.04) for sizes, slope in passes]))
        return values
    return [[build() for _ in range(runs)] for _ in "ab"]


def simulate_shared_machine(rng, runs):
    """Runs differ by 12%, and passes by 2% more, or by far more if they are tiny."""
    def noise(rank, share):
        return rng.lognormvariate(0, 0.02 * max(1, math.sqrt(0.002 / share)))
    return [[simulate_build(rng, rng.lognormvariate(0, 0.12), noise) for _ in range(runs)]
            for _ in "ab"]


def simulate_replay(rng, runs):
    """Twins share the machine's speed. Each pass has a steady bias too, larger if it is tiny."""
    biases = [rng.gauss(0, 1) for _ in range(200)]
    offset = rng.choice([0.998, 1.002])

    def new_noise(rank, share):
        bias = biases[rank] * 0.002 * max(1, 0.003 / share)
        return rng.lognormvariate(bias, min(0.02, 0.003 * max(1, math.sqrt(0.03 / share))))
    speeds = [rng.lognormvariate(0, 0.12) for _ in range(runs)]
    return ([simulate_build(rng, speed, lambda *_: 1) for speed in speeds],
            [simulate_build(rng, speed * offset * rng.lognormvariate(0, 0.001), new_noise)
             for speed in speeds])


SIMULATIONS = {"shared": simulate_shared_machine, "compiles": simulate_compiles,
               "replay": simulate_replay}


def compare(old, new, pairing):
    """Each side has the lines of each of its runs."""
    with tempfile.TemporaryDirectory() as directory:
        paths = [pathlib.Path(directory, name) for name in ("old.csv", "new.csv")]
        for path, runs in zip(paths, (old, new)):
            with path.open("wb") as file:
                file.write(",".join(["run", "pairing", *COLUMNS, "value\n"]).encode())
                for number, lines in enumerate(runs, 1):
                    file.write(f"{number},{pairing},".encode().join([b"", *lines.values()]))
        result = subprocess.run(["stats-compare", "-j1", "--format", "json", *paths],
                                stdout=subprocess.PIPE)
    assert result.returncode in (0, 1)
    return json.loads(result.stdout)


def is_time(key):
    return key.unit == "s" and not key.stack and key.metric != "self"


def middle_passes(builds, least, most):
    """The passes whose share of the build lies in a range, by the clock that most of them have."""
    totals = collections.Counter()
    for build in builds:
        for key, value in build.values.items():
            if is_time(key):
                totals[key._replace(module="", file="", variant="")] += value
    counts = collections.Counter(key.metric for key in totals if key.metric != "sys")
    metric = max(sorted(counts), key=lambda name: (name != "wall", counts[name]))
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
    return {**parts, **dict.fromkeys(ROOTS | {name, name.rpartition("/")[0]}, 1)}


def slow_pass(build, name, factor):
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


def speed_up_most(build):
    """Every fifth pass stands still, going by its name, and the others take 15% less."""
    def factor(name):
        return 0.88 if name in ROOTS else 0.85 if zlib.crc32(name.encode()) % 5 else 1
    return build.changed({key: value * factor(key.pass_) for key, value in build.values.items()
                          if key.unit == "s"})


def measure(draws, passes, rng, pairing=""):
    """Gives each outcome's count, from draws of the old and the new side's builds."""
    pass_factor, build_factor = (1.05, 1.02) if pairing else (1.2, 1.5)
    slower = functools.lru_cache(maxsize=None)(lambda build: slow_build(build, build_factor))
    faster = functools.lru_cache(maxsize=None)(speed_up_most)

    @functools.lru_cache(maxsize=None)
    def outcome(old, new, title, name=None):
        change = {"identical": lambda build: build.lines, "slower build": slower,
                  "most faster": faster,
                  "slower pass": lambda build: slow_pass(build, name, pass_factor)}[title]
        found = compare([build.lines for build in old], map(change, new), pairing)
        is_named = any(cause["pass"] == name for cause in found["causes"])
        return f"{title}: " + ("named" if is_named and name else found["verdict"])

    return collections.Counter(
        outcome(tuple(old), tuple(new), *case) for old, new in draws
        for case in [["identical"], ["slower pass", rng.choice(passes)], ["slower build"],
                     ["most faster"]])


def report(title, counts, total):
    print(f"{title}, {total} draws", flush=True)
    for outcome in ["identical: regression", "identical: improvement", "slower pass: named",
                    "slower build: regression", "slower build: inconclusive",
                    "slower build: no-change", "slower build: improvement",
                    "most faster: regression"]:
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
        pairing = "replay" if options.simulate == "replay" else ""
        simulate = SIMULATIONS[options.simulate]
        draws = [[list(map(Run, side)) for side in simulate(rng, options.runs)]
                 for _ in range(options.draws)]
        passes = middle_passes(draws[0][0], *((0.009, 0.012) if pairing else (0.005, 0.1)))
        report("simulated runs", measure(draws, passes, rng, pairing), len(draws))
        return
    builds = list(map(Run, read_builds(options.directory)))
    if len(builds) < 2 * options.runs:
        parser.error(f"{options.directory} has {len(builds)} runs; it needs {2 * options.runs}")
    passes = middle_passes(builds, 0.005, 0.1)
    if not passes:
        parser.error(f"{options.directory} has no pass of 0.5 to 10% of the build")
    print(f"{len(builds)} builds, {options.runs} against {options.runs}. One of {len(passes)} "
          "passes is made 20% slower, or the whole build 50%, or most passes 15% faster.")
    for title, draws in draws_from(builds, options.runs, options.draws, rng).items():
        report(title, measure(draws, passes, rng), len(draws))


if __name__ == "__main__":
    main()
