"""Measures stats-compare's error rates on identical builds, real or simulated.

scripts/calibrate runs it on a directory. With --simulate, it makes the builds up from a seed.
"""
import argparse
import collections
import csv
import io
import json
import math
import pathlib
import random
import subprocess
import tempfile

Key = collections.namedtuple("Key", "producer pass_ metric unit merge stack")
ROOTS = {"job", "ExecuteCompiler", "swift-frontend", "TOTAL", "total"}


def read_builds(directory):
    """Gives {Key: value} for each run, added over files: a comparison by pass does the same."""
    records = subprocess.run(["stats-collect", directory], check=True, stdout=subprocess.PIPE)
    runs = collections.defaultdict(dict)
    for row in csv.DictReader(io.StringIO(records.stdout.decode())):
        if row["run"] and row["value"] and not row["entity"]:
            key = Key(*(row[name.rstrip("_")] for name in Key._fields))
            run, value = runs[int(row["run"])], float(row["value"])
            run[key] = (max if key.merge == "max" else sum)([run.get(key, 0), value])
    return [runs[number] for number in sorted(runs)]


def simulate_build(rng, speed, noise):
    """200 passes of very unequal size. `noise` gives a pass's own factor, from its share."""
    weights = [1 / (rank + 2) ** 1.2 for rank in range(200)]
    shares = [weight / sum(weights) for weight in weights]
    build = {Key("generic", f"pass{rank}", "time", "s", "sum", ""):
             8 * share * speed * noise(rank, share) for rank, share in enumerate(shares)}
    total = sum(build.values())
    for metric, spread in ("cpu", 0), ("wall", 0.02), ("user", 0.01):
        build[Key("generic", "job", metric, "s", "sum", "")] = total * rng.lognormvariate(0, spread)
    build[Key("generic", "job", "rss", "B", "max", "")] = round(2e8 * rng.lognormvariate(0, 0.001))
    build[Key("generic", "job", "size", "B", "sum", "")] = 400000
    return build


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


def compare(old, new, pairing):
    with tempfile.TemporaryDirectory() as directory:
        paths = [pathlib.Path(directory, name) for name in ("old.csv", "new.csv")]
        for path, builds in zip(paths, (old, new)):
            with path.open("w", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(["run", "module", "file", "producer", "pass", "metric", "unit",
                                 "merge", "stack", "value", "pairing"])
                writer.writerows((run, "m", key[0], *key, f"{value:.9f}", pairing)
                                 for run, build in enumerate(builds, 1)
                                 for key, value in build.items() if key.merge != "none")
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
        totals.update({key: value for key, value in build.items() if is_time(key)})
    counts = collections.Counter(key.metric for key in totals if key.metric != "sys")
    metric = max(sorted(counts), key=lambda name: (name != "wall", counts[name]))
    whole = max(value for key, value in totals.items() if key.metric in (metric, "cpu"))
    return sorted(key.pass_ for key, value in totals.items()
                  if key.metric == metric and least <= value / whole <= most
                  and key.pass_ not in ROOTS and not key.pass_.endswith("/other"))


def enclosing_parts(build, name):
    """How much of a pass lies in each other one, going by its path and by the stacks."""
    parts, seen = collections.Counter(), 0
    for key, value in build.items():
        frames = key.stack.split(";")
        if name in frames:
            seen += value
            parts.update(dict.fromkeys(frames[:frames.index(name)], value))
    parts = {outer: value / seen for outer, value in parts.items() if seen}
    return {**parts, **dict.fromkeys(ROOTS | {name, name.rpartition("/")[0]}, 1)}


def slow_pass(build, name, factor):
    """The time that is added to a pass is added to all that contains it too."""
    added = {key.metric: value * (factor - 1) for key, value in build.items()
             if key.pass_ == name and is_time(key)}
    added["cpu"] = added.get("time", added.get("user", 0) + added.get("sys", 0))
    added.setdefault("wall", added["cpu"])
    parts = enclosing_parts(build, name)
    return {key: value + added.get(key.metric, 0) * parts.get(key.pass_, 0) if is_time(key)
            else value * factor if (key.pass_, key.metric) == (name, "self") else value
            for key, value in build.items()}


def slow_build(build, factor):
    return {key: value * factor if key.unit == "s" else value for key, value in build.items()}


def measure(draws, passes, rng, pairing=""):
    """Gives each outcome's count, from draws of the old and the new side's builds."""
    pass_factor, build_factor = (1.05, 1.02) if pairing else (1.2, 1.5)
    counts = collections.Counter()
    for old, new in draws:
        counts["identical: " + compare(old, new, pairing)["verdict"]] += 1
        name = rng.choice(passes)
        found = compare(old, [slow_pass(build, name, pass_factor) for build in new], pairing)
        counts["slower pass: named"] += any(cause["pass"] == name for cause in found["causes"])
        found = compare(old, [slow_build(build, build_factor) for build in new], pairing)
        counts["slower build: " + found["verdict"]] += 1
    return counts


def report(title, counts, total):
    print(f"{title}, {total} draws", flush=True)
    for outcome in ["identical: regression", "identical: improvement", "slower pass: named",
                    "slower build: regression", "slower build: inconclusive",
                    "slower build: no-change", "slower build: improvement"]:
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
    source.add_argument("--simulate", choices=["shared", "replay"])
    parser.add_argument("--draws", type=int, default=300)
    parser.add_argument("--runs", type=int, default=3, help="on each side")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    if options.simulate:
        pairing = "replay" if options.simulate == "replay" else ""
        simulate = simulate_replay if pairing else simulate_shared_machine
        draws = [simulate(rng, options.runs) for _ in range(options.draws)]
        passes = middle_passes(draws[0][0], *((0.009, 0.012) if pairing else (0.005, 0.1)))
        report("simulated runs", measure(draws, passes, rng, pairing), len(draws))
        return
    builds = read_builds(options.directory)
    if len(builds) < 2 * options.runs:
        parser.error(f"{options.directory} has {len(builds)} runs; it needs {2 * options.runs}")
    passes = middle_passes(builds, 0.005, 0.1)
    if not passes:
        parser.error(f"{options.directory} has no pass of 0.5 to 10% of the build")
    print(f"{len(builds)} builds, {options.runs} against {options.runs}. One of {len(passes)} "
          "passes is made 20% slower, or the whole build 50%.")
    for title, draws in draws_from(builds, options.runs, options.draws, rng).items():
        report(title, measure(draws, passes, rng), len(draws))


if __name__ == "__main__":
    main()
