"""Checks a summary in JSON on standard input against a second reading of `perf script` text."""
import collections
import json
import os
import re
import sys
from decimal import Decimal


def name_of(frame):
    symbol, program = re.fullmatch(r"\s*\w+ (.*?)(?:\+0x\w+)? \(([^()]*)\)", frame).groups()
    if symbol == "[unknown]":
        program = re.sub(r"^perf-.*", "jit", os.path.basename(program))
        symbol = "[" + program.strip("[]") + "]"
    return symbol.replace("/", "\\/")


def read_samples(path):
    samples = []
    with open(path) as lines:
        for line in map(str.rstrip, lines):
            if line.startswith("\t"):
                samples[-1][2].append(name_of(line))
            elif line:
                period, event, rest = re.search(r": +(\d+) +([\w-]+)\S*:(.*)", line).groups()
                samples.append((event, Decimal(period), [name_of(rest)] if rest else []))
    return samples


def main():
    expected = collections.Counter()
    for event, cost, names in read_samples(sys.argv[1]):
        total, own = ("time", "self") if event == "cpu-clock" else (event, event + "-self")
        names = names or ["[unknown]"]
        for name, metric in [(name, total) for name in {"(all)", *names}] + [(names[0], own)]:
            expected[name, metric] += cost / 10**9 if total == "time" else cost
            expected[name, metric + "-samples"] += 1
    rows = json.load(sys.stdin, parse_float=Decimal)["rows"]
    found = {(row["pass"], row["metric"]): row["value"] for row in rows if row["value"]}
    assert expected and found == expected, set(found.items()) ^ set(expected.items())


main()
