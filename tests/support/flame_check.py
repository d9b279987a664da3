"""Checks of stats-flame's page, each named on the command line. They run in an empty directory."""
import collections
import json
import pathlib
import random
import re
import subprocess
import sys
from xml.etree import ElementTree

from browser import Browser

ROW = 18
HOSTILE = "</script><img src=x onerror=alert(1)><!-- &amp \"' \\ ]]> é"
OLD = {"main": 100, "main;parse": 200, "main;parse;lex": 100, "main;emit": 300,
       "main;emit;lex": 100, "main;dead": 100}
NEW = {"main": 100, "main;parse": 200, "main;parse;lex": 400, "main;emit": 100,
       "main;emit;lex": 100, "main;" + HOSTILE: 200}


def store(name, stacks):
    lines = ["# compiler-stats folded: metric=time unit=ms"]
    pathlib.Path(name).write_text("\n".join(lines + [f"{s} {v}" for s, v in stacks.items()]))
    return name


def flame(*arguments):
    return subprocess.run(["stats-flame", *arguments], check=True, stdout=subprocess.PIPE,
                          encoding="utf-8").stdout


def totals_of(stacks):
    totals = collections.Counter()
    for stack, value in stacks.items():
        names = stack.split(";")
        for depth in range(len(names) + 1):
            totals[";".join(names[:depth])] += value
    return totals


def random_stacks(generator):
    return {";".join(generator.choices("abc", k=generator.randint(1, 4))): generator.randint(1, 9)
            for _ in range(50)}


def svg_frames(svg):
    """Each frame's path, with its title and the classes of its rectangles."""
    frames, names, tops = {}, [], []
    for group in ElementTree.fromstring(svg).findall("{*}g"):
        top = int(group.find("{*}rect").get("y"))
        tops = [above for above in tops if above < top] + [top]
        title = group.find("{*}title").text
        names[len(tops) - 1:] = [re.sub(r"( \[(new|gone)\])? · .*", "", title)]
        frames[";".join(names[1:])] = title, {r.get("class") for r in group.findall("{*}rect")}
    return frames


def check_picture():
    for seed in range(5):
        generator = random.Random(seed)
        old, new = random_stacks(generator), random_stacks(generator)
        before, after = totals_of(old), totals_of(new)
        frames = svg_frames(flame("--format", "svg", store("old", old), store("new", new)))
        assert frames.keys() == before.keys() | after.keys()
        for path, (title, classes) in frames.items():
            changes = [float(figure or 0) for figure in re.findall(r"\((?:no c|(\S+) ms)", title)]
            change = after[path] - before[path]
            assert changes == [change, new.get(path, 0) - old.get(path, 0)], (seed, title)
            wanted = {"plain": True, "worse": change > 0, "better": change < 0,
                      "new": not before[path], "gone": not after[path]}
            assert classes >= {name for name in ("plain", "worse", "better") if wanted[name]}
            assert classes <= {name for name in wanted if wanted[name]}, (seed, path, classes)
            assert ("[new]" in title, "[gone]" in title) == (wanted["new"], wanted["gone"])
    assert "main;" + HOSTILE in svg_frames(flame("--format", "svg", store("new", NEW)))


class Page(Browser):
    def show(self, *inputs, scheme="light"):
        flame("-o", "flame.html", *inputs)
        self.open("flame.html", scheme)

    def place(self, depth, share):
        graph = self.box("#graph")
        return graph["x"] + graph["width"] * share, graph["y"] + ROW * depth + ROW / 2

    def tooltip(self, depth, share):
        self.hover(*self.place(depth, share))
        return re.split(r"\s*[\t\n]\s*", self.text("#tooltip").strip())

    def hue(self, depth, share):
        red, _, blue, _ = self.evaluate(
            f"[...graph.getContext('2d').getImageData(graph.width * {share}, {ROW * depth + 2},"
            " 1, 1).data]")
        return "red" if red > blue + 30 else "blue" if blue > red + 30 else "grey"

    def table(self):
        return self.evaluate("[...rows.rows].map(r => [...r.cells].map(c => c.textContent))")

    def check_quiet(self):
        assert not self.seen("Runtime.exceptionThrown"), self.seen("Runtime.exceptionThrown")
        assert not self.seen("Page.javascriptDialogOpening")
        assert len(self.seen("Network.requestWillBeSent")) == 1


def check_zoom(page):
    # Of 1,200 ms of width, main's callees have 200 (hostile), 100 (dead), 200 and 600 in turn.
    assert page.tooltip(2, 0.1)[0] == HOSTILE + " [new]"
    assert page.tooltip(2, 0.2)[0] == "dead [gone]"
    assert page.tooltip(2, 0.6) == ["parse", "old", "new", "change", "total", "300 ms", "600 ms",
                                    "+300 ms", "+100.0%", "self", "200 ms", "200 ms", "none"]
    page.click(*page.place(2, 0.6))
    assert page.tooltip(2, 0.01)[0] == page.tooltip(2, 0.99)[0] == "parse"
    assert page.tooltip(3, 0.6)[5:8] == ["100 ms", "400 ms", "+300 ms"]
    assert [row[0] for row in page.table()] == ["lex"]
    page.press("#reset")
    assert page.tooltip(2, 0.2)[0] == "dead [gone]"
    page.press("#rows button")
    assert page.tooltip(3, 0.99)[0] == "lex"
    page.press("#reset")


def check_switches(page):
    assert [page.hue(2, share) for share in (0.1, 0.2, 0.35, 0.6)] == ["red", "blue", "blue", "red"]
    assert page.table()[0] == ["lex", "parse ← main", "100 ms", "400 ms", "+300 ms", "+300.0%"]
    page.press("[value=self]")
    assert (page.hue(2, 0.6), page.hue(3, 0.6), page.hue(1, 0.5)) == ("grey", "red", "grey")
    assert sorted((row[0], row[4]) for row in page.table()) == [
        (HOSTILE + " [new]", "+200 ms"), ("dead [gone]", "-100 ms"), ("emit", "-200 ms"),
        ("lex", "+300 ms")]
    page.press("[value=old]")
    assert page.tooltip(2, 0.05)[0] == "dead [gone]"
    page.press("[value=total]")


def check_search(page):
    page.press("#search")
    page.type("LEX")
    assert page.text("#matches") == "2 frames, total 200 ms → 500 ms (+300 ms)"
    assert [row[0] for row in page.table()] == ["lex"]
    page.type("(")
    assert page.text("#matches") == "no match"


def check_numbers(page):
    generator = random.Random(1)
    old, new = random_stacks(generator), random_stacks(generator)
    page.show(store("old", old), store("new", new))
    found = json.loads(page.evaluate(
        "JSON.stringify([...tree.name].map((_, f) => [[...callersOf(f).reverse(), f].slice(1)"
        ".map(nameOf).join(';'), ['total', 'self'].map(c => Math.round(changeOf(f, c) * 1e6))]))"))
    before, after = totals_of(old), totals_of(new)
    assert dict(found) == {
        path: [1000 * (after[path] - before[path]), 1000 * (new.get(path, 0) - old.get(path, 0))]
        for path in before.keys() | after.keys()}


def check_page():
    with Page() as page:
        for scheme in "light", "dark":
            page.show(store("old", OLD), store("new", NEW), scheme=scheme)
            assert page.text("h1") == "compile time: 900 ms → 1.10 s (+200 ms, +22.2%)"
            check_zoom(page)
            check_switches(page)
            check_search(page)
            assert page.evaluate("document.images.length") == 0
            page.check_quiet()
        check_numbers(page)
        page.show(store("new", NEW))
        assert page.tooltip(2, 0.6)[3:] == ["total", "600 ms", "54.5%", "self", "200 ms", "18.2%"]
        page.check_quiet()


globals()["check_" + sys.argv[1]]()
