"""Checks the traces of stats-export, sharing no code with it.

Usage: trace_check.py list           checks standard input, and prints what it holds
       trace_check.py clang FILE     checks standard input against a trace of clang's own
       trace_check.py random         exports seeded random builds, and checks those
"""
import collections
import json
import pathlib
import random
import subprocess
import sys
from decimal import Decimal

RSS = "memory: peak RSS of running jobs"


def end(event):
    return event["ts"] + event.get("dur", 0)


def depths(events):
    """Fails where two events of one thread overlap without nesting, which Perfetto would drop."""
    ends = []
    for event in sorted(events, key=lambda e: (e["ts"], -e.get("dur", 0))):
        while ends and ends[-1] <= event["ts"]:
            ends.pop()
        assert event.get("dur", 0) >= 0 and (not ends or end(event) <= ends[-1]), event
        yield len(ends), event
        ends.append(end(event))


class Trace:
    def __init__(self, text):
        document = json.loads(text, parse_float=Decimal)
        self.origin = document["beginningOfTime"]
        self.processes, self.names = {}, {}
        self.threads = collections.defaultdict(list)
        self.counters = collections.defaultdict(list)
        for event in document["traceEvents"]:
            thread = event["pid"], event["tid"]
            if event["ph"] == "C":
                self.counters[event["pid"], event["name"]].append(
                    (event["ts"], event["args"]["bytes"]))
            elif event["ph"] != "M":
                assert event["ph"] in "Xi" and event["ts"] >= 0
                self.threads[thread].append(event)
            elif event["name"] == "process_name":
                self.processes[event["pid"]] = event["args"]["name"]
            elif event["name"] == "thread_name":
                self.names[thread] = event["args"]["name"]
        self.nested = {thread: list(depths(events)) for thread, events in self.threads.items()}
        for pid in self.processes:
            self.check_lanes(pid)

    def events(self, category, pid=None):
        return [event for events in self.threads.values() for event in events
                if event["cat"] == category and pid in (None, event["pid"])]

    def lane(self, event):
        return self.names[event["pid"], event["tid"]].split()[1]

    def check_lanes(self, pid):
        jobs = self.events("job", pid)
        if not jobs:
            return
        # A job that took no time needs a lane only where others run through that instant.
        most = max(
            sum(other["ts"] <= job["ts"] < end(other) for other in jobs) if job["dur"]
            else 1 + sum(other["ts"] < job["ts"] < end(other) for other in jobs) for job in jobs)
        assert len({job["tid"] for job in jobs}) == most, "not the fewest lanes"
        for job in jobs:
            assert not any(other is not job and other["tid"] == job["tid"]
                           and other["ts"] < end(job) and job["ts"] < end(other) for other in jobs)
        for event in self.events("pass", pid):
            assert any(self.lane(job) == self.lane(event) and job["ts"] <= event["ts"]
                       and end(event) <= end(job) for job in jobs), event

    def passes(self):
        return collections.Counter(
            (e["pid"], self.origin + e["ts"], e["dur"], e["name"], e["args"].get("detail", ""))
            for e in self.events("pass"))

    def show(self):
        for pid, process in self.processes.items():
            print(process)
            for thread in sorted(thread for thread in self.nested if thread[0] == pid):
                print(self.names[thread])
                for depth, event in self.nested[thread]:
                    words = [event["ts"], f"+{event['dur']}" if "dur" in event else "mark",
                             event["name"], event["args"].get("detail")]
                    print("  " * (depth + 1) + " ".join(str(w) for w in words if w is not None))
            for (owner, name), readings in self.counters.items():
                if owner == pid:
                    print(name, *(f"{time}={value}" for time, value in readings))


def clang_passes(document, run):
    found = collections.Counter()
    begun = []
    for event in document["traceEvents"]:
        if event["ph"] == "b":
            begun.append(event)
        elif event["ph"] in "Xe" and not event["name"].startswith("Total "):
            first = begun.pop() if event["ph"] == "e" else event
            name, detail = first["name"], first.get("args", {}).get("detail", "")
            if name in ("RunPass", "RunLoopPass"):
                name, detail = name + "/" + detail.replace("/", "\\/"), ""
            start = document["beginningOfTime"] + first["ts"]
            found[run, start, end(event) - first["ts"], name, detail] += 1
    return found


def random_events(rng, length):
    """They cross one another freely, on several threads."""
    events = [{"ph": "X", "tid": 5, "ts": 0, "dur": length, "name": "ExecuteCompiler"}]
    for _ in range(rng.randrange(12)):
        start = rng.randint(0, length)
        stop = rng.randint(start, length)
        event = {"tid": rng.choice([5, 5, 5, 2, 9]), "ts": start, "name": rng.choice("ABC"),
                 "args": {"detail": rng.choice(["", "f", 'é"\\\n</script>'])}}
        events += rng.choice([[dict(event, ph="X", dur=stop - start)],
                              [dict(event, ph="b"), dict(event, ph="e", ts=stop)]])
    return events


def random_build(rng, root):
    jobs, passes = [], collections.Counter()
    for index in range(rng.randint(1, 25)):
        run, start, wall = rng.randint(1, 2), 10**15 + rng.randrange(60), rng.randrange(30)
        rss = rng.randint(1, 10**10)
        directory = root / f"run-{run}/stats-jobs/{rng.random()}"
        directory.mkdir(parents=True)
        (directory / "stats-job.json").write_text(json.dumps({
            "format": 1, "kind": "compile", "producer": "clang", "file": f"{index}.c",
            "start": start, "exit_status": 0, "wall_ns": wall * 1000, "rss_bytes": rss,
            "arguments": [], "environment": []}))
        jobs.append((run, f"{index}.c", start, wall, rss))
        for part in range(rng.randrange(3)):
            delay = rng.randint(0, wall)
            document = {"traceEvents": random_events(rng, rng.randint(0, wall - delay)),
                        "beginningOfTime": start + delay}
            (directory / f"{part}.json").write_text(json.dumps(document))
            passes += clang_passes(document, run)
    return jobs, passes


def check_random(seed):
    root = pathlib.Path(f"build-{seed}")
    jobs, passes = random_build(random.Random(seed), root)
    texts = {subprocess.run(["stats-export", "--format", "trace", "-j", threads, root],
                            check=True, capture_output=True).stdout for threads in "14"}
    assert len(texts) == 1, "the threads changed the output"
    trace = Trace(texts.pop())
    assert trace.passes() == passes
    assert sorted((e["pid"], e["name"], trace.origin + e["ts"], e["dur"], e["args"]["job rss (B)"])
                  for e in trace.events("job")) == sorted(jobs)
    for pid in {job[0] for job in jobs}:
        own = [(start - trace.origin, wall, rss) for run, _, start, wall, rss in jobs if run == pid]
        times = sorted({time for start, wall, _ in own for time in (start, start + wall)})
        assert trace.counters[pid, RSS] == [
            (time, sum(rss for start, wall, rss in own if start <= time < start + wall))
            for time in times]


def main(mode, *arguments):
    if mode == "random":
        for seed in range(40):
            print("seed", seed)
            check_random(seed)
    elif mode == "clang":
        expected = clang_passes(json.loads(pathlib.Path(arguments[0]).read_text()), 1)
        assert expected and Trace(sys.stdin.read()).passes() == expected
    else:
        Trace(sys.stdin.read()).show()


if __name__ == "__main__":
    main(*sys.argv[1:])
