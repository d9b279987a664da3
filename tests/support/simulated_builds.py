"""Makes up identical builds on a noisy machine, from a seeded generator."""
import collections
import math

Key = collections.namedtuple(
    "Key", "module file variant race clock producer pass_ metric unit merge stack")

# The part of a Swift phase that lies in each other one. Its stats do not say; these are from the
# stacks of -profile-stats-events, for Swift 6.3 on swift-argument-parser.
SEMA = "Type checking and Semantic analysis"
SWIFT_NESTING = {
    "Import resolution": {"parse-and-resolve-imports": 1},
    SEMA: {"perform-sema": 1},
    "typecheck-decl": {"perform-sema": 0.99, SEMA: 0.99},
    "typecheck-stmt": {"perform-sema": 0.92, SEMA: 0.92, "typecheck-decl": 0.28,
                       "SILGen": 0.08, "SILGen-function": 0.08},
    "typecheck-expr": {"perform-sema": 0.92, SEMA: 0.92, "typecheck-decl": 0.41,
                       "typecheck-stmt": 0.94, "SILGen": 0.08, "SILGen-function": 0.08},
    "precheck-target": {"perform-sema": 0.9, SEMA: 0.9, "typecheck-decl": 0.29,
                        "typecheck-stmt": 0.89, "typecheck-expr": 0.78,
                        "SILGen": 0.1, "SILGen-function": 0.1},
    "build-rewrite-system": {"perform-sema": 0.95, SEMA: 0.95, "typecheck-decl": 0.65,
                             "typecheck-stmt": 0.52, "typecheck-expr": 0.46},
    "SILGen-function": {"SILGen": 1},
    "Serialization, swiftmodule": {"SIL optimization": 1},
    "Serialization, swiftdoc": {"SIL optimization": 1},
    "Serialization, swiftsourceinfo": {"SIL optimization": 1},
}

# Each stage's phases, with the seconds that they spend outside the others.
SWIFT_STAGES = [
    {"parse-and-resolve-imports": 0.003, "Import resolution": 0.03, "load-stdlib": 0.004},
    {"perform-sema": 0.002, SEMA: 0.01, "typecheck-decl": 0.2, "typecheck-stmt": 0.03,
     "typecheck-expr": 0.4, "precheck-target": 0.02, "build-rewrite-system": 0.03,
     "typecheck-expr-pattern": 0.004, "typecheck-for-each": 0.006},
    {"SILGen": 0.02, "SILGen-function": 0.08},
    {"SIL verification, pre-optimization": 0.003},
    {"SIL optimization": 0.12},
    {"IRGen": 0.15},
]


def simulated_key(file, name, metric, unit="s", merge="sum"):
    return Key("m", file, "", "", "", "generic", name, metric, unit, merge, "")


def simulate_job(rng, file, times):
    job = {simulated_key(file, f"pass{rank}", "time"): time for rank, time in enumerate(times)}
    for metric, spread in ("cpu", 0), ("wall", 0.02), ("user", 0.01):
        job[simulated_key(file, "job", metric)] = sum(times) * rng.lognormvariate(0, spread)
    job[simulated_key(file, "job", "rss", "B", "max")] = round(2e8 * rng.lognormvariate(0, 0.001))
    job[simulated_key(file, "job", "code", "B")] = 400000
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


def swift_timers(own):
    """Each phase's whole time, from the times that the phases spend outside the others."""
    totals = collections.Counter()
    for name, seconds in own.items():
        for outer, part in [(name, 1), *SWIFT_NESTING.get(name, {}).items()]:
            totals["swift." + outer] += seconds * part
    return totals


def simulate_swift_job(rng, file, size, run_speed, fills_cache):
    speed = rng.gauss(run_speed, 0.1)
    own = {}
    for stage in SWIFT_STAGES:
        speed += rng.gauss(0, 0.04)
        pace = rng.gauss(speed, 0.07)
        own.update({name: size * seconds * rng.lognormvariate(pace, 0.03)
                    for name, seconds in stage.items()})
    own["Import resolution"] *= 20 if fills_cache else 1
    whole = sum(own.values()) + 0.6 * size * rng.lognormvariate(speed, 0.05)
    times = {(name, "time"): seconds for name, seconds in swift_timers(own).items()}
    times["swift-frontend", "time"] = times["job", "cpu"] = whole
    return {simulated_key(file, *names)._replace(producer="swift"): seconds
            for names, seconds in times.items()}


def simulate_swift(rng, runs):
    """Six long compiles. The speed changes from one stage of a compile to the next, and the phases
    of a stage share it to within 3%. Either of the first two fills the cache of modules."""
    def build():
        values, run_speed, first = {}, rng.gauss(0, 0.08), rng.randrange(2)
        for file, size in enumerate([1.6, 1.6, 1.8, 1, 1.9, 0.2]):
            values.update(simulate_swift_job(rng, f"f{file}", size, run_speed, file == first))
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
               "swift": simulate_swift, "replay": simulate_replay}
