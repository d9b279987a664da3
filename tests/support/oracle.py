"""Checks stats-merge against a second, plain reading of every stats file below some directories.

Usage: oracle.py DIRECTORY...
It shares no code with the tools, and follows man/compiler-stats.5. It prints how many files of
each kind it checked.
"""
import collections
import csv
import io
import json
import pathlib
import re
import subprocess
import sys
from decimal import ROUND_HALF_UP, Decimal

PEAK = re.compile(r"\.(Max[A-Z]|Largest|NegatorMax|ChildrenMaxRSS)|SpeculationsMax$")
MICRO = Decimal("1e-6")


def add(totals, key, value, is_peak=False):
    if key in totals:
        value = max(totals[key], value) if is_peak else totals[key] + value
    totals[key] = value


def escape(name):
    return name.replace("/", "\\/")


def counter_metric(key):
    for pattern, metric, unit in [
        ("NumInstructionsExecuted$", "instructions", "count"),
        ("WallClockMicroseconds$", "wall", "s"),
        ("PerSecond$", "rate", "1/s"),
        ("Bytes|MaxMallocUsage|MaxRSS", "bytes", "B"),
    ]:
        if re.search(pattern, key):
            return metric, unit
    return "count", "count"


def read_counters(text):
    totals = {}
    for key, value in json.loads(text, object_pairs_hook=list, parse_float=Decimal):
        timer = re.fullmatch(r"time\.(.*)\.(wall|user|sys|instr|mem)", key)
        if timer:
            name = re.sub(r"^(swift-\w+)\..*", r"\1", timer[1])
            kinds = {"instr": ("instructions", "count"), "mem": ("mem", "B")}
            rounded = Decimal(value).quantize(Decimal("1e-9"), ROUND_HALF_UP)
            add(totals, (escape(name), *kinds.get(timer[2], (timer[2], "s"))), rounded)
        else:
            metric, unit = counter_metric(key)
            value = value * MICRO if unit == "s" else value
            add(totals, (escape(key), metric, unit), value, PEAK.search(key))
    return totals


Span = collections.namedtuple("Span", "thread start end order name family")


def spans_of(events):
    begun = []
    for order, event in enumerate(events):
        if event["ph"] == "b":
            begun.append(event)
        elif event["ph"] in "Xe" and not event["name"].startswith("Total "):
            start = begun.pop()["ts"] if event["ph"] == "e" else event["ts"]
            name, family = escape(event["name"]), None
            if name in ("RunPass", "RunLoopPass"):
                name, family = f"{name}/{escape(event['args']['detail'])}", name
            yield Span(event["tid"], start, event["ts"] + event.get("dur", 0), order, name, family)


def union(spans):
    """The time that some spans cover, and how many of them start outside the others."""
    time, calls, reached = 0, 0, {}
    for span in sorted(spans, key=lambda s: (s.start, s.end > s.start, -s.end)):
        before = reached.get(span.thread, 0)
        calls += span.start >= before
        time += max(0, span.end - max(span.start, before))
        reached[span.thread] = max(before, span.end)
    return time, calls


def self_times(spans):
    """Cuts time at every start and end, and gives each slice to the span that began last."""
    times = {span.name: 0 for span in spans}
    for thread in {span.thread for span in spans}:
        own = [span for span in spans if span.thread == thread]
        cuts = sorted({span.start for span in own} | {span.end for span in own})
        for start, end in zip(cuts, cuts[1:]):
            covering = [span for span in own if span.start <= start and end <= span.end]
            if covering:
                times[max(covering, key=lambda s: (s.start, -s.end, -s.order)).name] += end - start
    return times


def read_trace(text):
    events = json.loads(text)["traceEvents"]
    spans = list(spans_of(events))
    stated = {escape(event["name"][6:]): (event["dur"], event["args"]["count"])
              for event in events if event["name"].startswith("Total ")}
    figures = {}
    for name in set(stated) | {span.name for span in spans}:
        seen_time, seen_calls = union([s for s in spans if name in (s.name, s.family)])
        time, calls = stated.get(name, (seen_time, seen_calls))
        if seen_time > time + seen_calls + 1:
            time, calls = seen_time, max(calls, seen_calls)
        figures[name] = time, calls
        if name in ("RunPass", "RunLoopPass") and name in stated:
            figures[name + "/other"] = max(0, time - seen_time), max(0, calls - seen_calls)
    totals = {(name, "self", "s"): time * MICRO for name, time in self_times(spans).items()}
    for name, (time, calls) in figures.items():
        totals[name, "time", "s"] = time * MICRO
        totals[name, "calls", "count"] = calls
    return totals


def oxcaml_pass(name):
    """The pass of a row, and whether the row is a function or block."""
    if name == "other":
        return "startup", False
    below = re.sub(r"^file=.*?(//|/$)|^.*?\.(mli?|exe)(/|$)", "", name)
    levels = [level for level in below.split("/") if not re.match("function=|block=", level)]
    return "/".join(levels) or "total", bool(re.search("(function|block)=[^/]*$", below))


def read_oxcaml(text):
    totals = {}
    header, *rows = (line.split(",") for line in text.splitlines())
    for row in rows:
        name, is_entity = oxcaml_pass(row[0])
        for column, cell in zip(header[1:], row[1:]):
            for counter, value in re.findall(r"(\w+) = (\d+)", cell):
                add(totals, (name, counter, "count"), int(value))
            figure = re.match(r" *(-?[\d.]+)(s|B|kB|MB|GB)(?: \((\d+)\))?", cell)
            if not figure or is_entity:
                continue
            if figure[3]:
                add(totals, (name, "clock-reads", "count"), int(figure[3]))
            if figure[2] == "s":
                add(totals, (name, column, "s"), Decimal(figure[1]))
            else:
                size = Decimal(figure[1]) * 1024 ** ["B", "kB", "MB", "GB"].index(figure[2])
                add(totals, (name, column, "B"), size.quantize(1, ROUND_HALF_UP),
                    column == "absolute-top-heap")
    return totals


def add_gcc_row(totals, names, figures):
    name = "/".join(["details"] * (len(names) - 1) + [escape(name) for name in names])
    for metric, value in figures.items():
        add(totals, (name, metric, "B" if metric == "ggc" else "s"), value)


def read_gcc_report(text):
    totals, columns, parent = {}, [], None
    for line in text.splitlines():
        if line.startswith("Time variable"):
            columns = line.replace("usr", "user").split()[2:-1]
        elif columns and line.startswith(" "):
            name, cells = (part.strip() for part in line.rsplit(":", 1))
            *times, memory = re.sub(r"\(.*?\)", "", cells).split()
            figures = dict(zip(columns, map(Decimal, times)))
            figures["ggc"] = int(memory.rstrip("kM")) * {"k": 2**10, "M": 2**20}.get(memory[-1], 1)
            is_detail = name.startswith("`- ")
            parent = parent if is_detail else name
            add_gcc_row(totals, [parent, name[3:]] if is_detail else [name], figures)
            columns = [] if name == "TOTAL" else columns
    return totals


def read_sarif(text):
    totals = {}
    invocation = json.loads(text, parse_float=Decimal)["runs"][0]["invocations"][0]
    for variable in invocation["properties"]["gcc/timeReport"]["timevars"]:
        rows = [([variable["name"], row["name"]], row) for row in variable.get("children", [])]
        for names, row in [([variable["name"]], variable), *rows]:
            add_gcc_row(totals, names, {key.removesuffix("_mem"): round(Decimal(value), 9)
                                        for key, value in row["elapsed"].items()})
    return totals


def read_gcc_statistics(text):
    totals = {}
    for line in text.splitlines():
        numbered, counter, *_, value = line.split('"')
        name = numbered.split(" ", 1)[1].strip()
        add(totals, (f"statistics/{escape(name)}/{escape(counter)}", "count", "count"), int(value))
    return totals


def read_rustc(text):
    totals = {}
    for line in re.findall(r"(?m)^time: (.*)", text):
        if line.startswith("{"):
            row = json.loads(line, parse_float=Decimal)
            name, time, peak = row["pass"], row["time"], max(row["rss_start"], row["rss_end"])
        else:
            figures, name = line.split("\t")
            time, before, after, _ = re.findall(r"[\d.]+", figures)
            peak = max(int(before), int(after)) * 10**6
        add(totals, (name, "time", "s"), Decimal(time))
        for measured in name, "total":
            add(totals, (measured, "rss", "B"), peak, True)
    return totals


OCAML_LINE = r"(?m)^( *)((?:\d+\.\d+s|-+)(?:(?: +(?:[\d.]+[kMG]?B|-+)){3})?) (.+)$"


def read_ocaml(text):
    """Rewrites the profile as OxCaml's CSV."""
    rows, path = ["pass name,time,alloc,top-heap,absolute-top-heap"], []
    for indent, cells, name in re.findall(OCAML_LINE, text):
        path[len(indent) // 2:] = [name if indent or name == "other" else "file=a.ml/"]
        rows.append(",".join(["/".join(path), *cells.split()]))
    return read_oxcaml("\n".join(rows))


TEXT_READERS = [
    ("gcc", r"(?m)^Time variable  ", read_gcc_report),
    ("sarif", r'^{"\$schema"(?s:.*)"gcc/timeReport"', read_sarif),
    ("statistics", r'^\d+ \w+ "', read_gcc_statistics),
    ("rustc", r"(?m)^time: .*\btotal\b", read_rustc),
    ("ocaml", r"(?m)^\d+\.\d+s .*other$", read_ocaml),
]


def choose_reader(path, text):
    if re.match(r"stats-\d+-swift-", path.name):
        return "swift", read_counters
    if text.startswith('{"traceEvents"'):
        return "trace", read_trace
    if re.match(r'\{\n\t"[\w-]+\.', text):
        return "llvm", read_counters
    if re.match(r"(pass|stage) name,.*\n[^,]", text):
        return "oxcaml", read_oxcaml
    for kind, pattern, read in TEXT_READERS:
        if re.search(pattern, text):
            return kind, read
    return None, None


def merged(path):
    output = subprocess.run(["stats-merge", "--by", "pass", "--format", "long", path],
                            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=True)
    return {(re.sub("^'(?=-)", "", row["pass"]), row["metric"], row["unit"]): Decimal(row["value"])
            for row in csv.DictReader(io.StringIO(output.stdout.decode()))
            if row["pass"] != "job"}


def main():
    checked = collections.Counter()
    for path in sorted(p for top in sys.argv[1:] for p in pathlib.Path(top).rglob("*")):
        text = path.read_text("latin-1") if path.is_file() else ""
        kind, read = choose_reader(path, text)
        if not kind:
            continue
        expected, found = read(text), merged(path)
        for key in sorted(set(expected) | set(found)):
            if expected.get(key) != found.get(key):
                sys.exit(f"{path}: {key}: expected {expected.get(key)}, found {found.get(key)}")
        checked[kind] += 1
    print(" ".join(f"{kind}={count}" for kind, count in sorted(checked.items())))


main()
