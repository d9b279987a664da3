"""Random projects of guarded headers, cycles included, and what deleting each line saves in them.

    include_graphs.py write SEED    writes the sources and headers here
    include_graphs.py check SEED    checks stats-explain's JSON, on standard input, by brute force
"""
import json
import random
import sys

SOURCES, HEADERS = 8, 7


def project(seed):
    """Each file's includes, from its line 3 on, and its one line of code."""
    rng = random.Random(seed)
    files = {}
    for source in range(SOURCES):
        headers = [f"s{source}h{i}.h" for i in range(HEADERS)]
        for name in [f"s{source}.c"] + headers:
            includes = rng.choices(headers, k=rng.randint(name.endswith(".c"), 3))
            files[name] = includes, f"int {name[:-2]}{'x' * rng.randrange(200)};"
    return files


def bytes_reached(files, source, without):
    seen, waiting = {source}, [source]
    while waiting:
        name = waiting.pop()
        for line, header in enumerate(files[name][0], 3):
            if (name, line) != without and header not in seen:
                seen.add(header)
                waiting.append(header)
    return sum(len(files[name][1]) for name in seen)


def write(files):
    for name, (includes, code) in files.items():
        guard = name[:-2].upper()
        lines = [f"#ifndef {guard}", f"#define {guard}", *(f'#include "{h}"' for h in includes)]
        with open(name, "w") as out:
            print(*lines, code, "#endif", sep="\n", file=out)


def check(files):
    expected = {}
    for name, (includes, _) in files.items():
        source = name.split("h")[0].split(".")[0] + ".c"
        for line in range(3, 3 + len(includes)):
            saved = bytes_reached(files, source, None) - bytes_reached(files, source, (name, line))
            if saved:
                expected[name, line] = saved
    found = {(r["file"], r["line"]): r["bytes"] for r in json.load(sys.stdin)["lines"]["lines"]}
    assert len(expected) > SOURCES and found == expected, (found, expected)


{"write": write, "check": check}[sys.argv[1]](project(int(sys.argv[2])))
