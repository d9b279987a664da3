"""The code blocks of the README, the docs and the manual pages, for tests/project/examples.bats.

Usage: examples.py text PAGE WORDS   print the one block of PAGE that holds WORDS
       examples.py sessions          list the pages that have console blocks
       examples.py session PAGE      print those of one page
       examples.py untested          list the blocks that no test names, and fail if there are any
       examples.py options           list each tool and option in code, within a sentence too
"""
import re
import shlex
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

TOP = Path(__file__).resolve().parents[2]
MARKDOWN = re.compile(r"^ *```(?P<kind>\w*)\n(?P<fenced>.*?)^ *```$"
                      r"|(?<=\n\n)(?P<plain>(?:    [^\n]*\n|\n(?=    ))+)", re.M | re.S)
MDOC = re.compile(r"^\.Bd -(?:literal|unfilled)[^\n]*\n(?P<fenced>.*?)^\.Ed$"
                  r"|^\.Dl (?P<plain>[^\n]*\n)", re.M | re.S)
NAMING = re.compile(r"(?:\bexample(?:_text)?|(?P<excuse># cannot run:)) "
                    r"(?P<page>README\.md|(?:docs|man)/\S+) (?P<words>'[^']*'|\"[^\"]*\")"
                    r"(?(excuse) because \S)")


class Block(NamedTuple):
    page: str
    line: int
    text: str
    is_session: bool


def pages():
    paths = [TOP / "README.md", *TOP.glob("docs/*.md"), *TOP.glob("docs/examples/*"),
             *TOP.glob("man/*.[1-9]")]
    return sorted(str(path.relative_to(TOP)) for path in paths)


def blocks_of(page):
    source = (TOP / page).read_text(encoding="utf-8")
    if page.startswith("docs/examples/"):
        yield Block(page, 1, source, False)
        return
    is_manual = page.startswith("man/")
    for match in (MDOC if is_manual else MARKDOWN).finditer(source):
        text = textwrap.dedent(match["fenced"] or match["plain"])
        if is_manual:
            text = re.sub(r"\\([e&-])", lambda m: {"e": "\\", "&": "", "-": "-"}[m[1]], text)
        yield Block(page, source.count("\n", 0, match.start()) + 1, text,
                    match.groupdict().get("kind") == "console")


def find(page, words):
    found = [block for block in blocks_of(page) if words in block.text]
    if len(found) != 1:
        sys.exit(f"{page}: {len(found)} blocks hold {words!r}, and there must be one")
    return found[0]


def untested():
    named = {find(match["page"], shlex.split(match["words"])[0])
             for test in TOP.glob("tests/**/*.bats")
             for match in NAMING.finditer(test.read_text(errors="replace"))}
    return [f"{block.page}:{block.line}: no test names this: {block.text.splitlines()[0]}"
            for page in pages() for block in blocks_of(page)
            if not block.is_session and block not in named]


def options():
    tools = "|".join(path.stem for path in TOP.glob("man/*.1"))
    for page in pages():
        code = [block.text.replace("\\\n", "") for block in blocks_of(page)]
        if page.endswith(".md"):
            code += re.findall(r"`([^`\n]+)`", (TOP / page).read_text(encoding="utf-8"))
        bare = re.sub(r"'[^'\n]*'|\"[^\"\n]*\"|-option \S+", "", "\n".join(code))
        for tool, rest in re.findall(rf"(?<![\w/-])({tools}) ([^\n|;&)#]*)", bare):
            for option in re.findall(r"(?<!\S)--[a-z][a-z-]*", rest.split(" -- ")[0]):
                yield f"{tool} {option} {page}"


def main(action, *operands):
    if action == "text":
        print(find(*operands).text, end="")
    elif action == "sessions":
        print(*(page for page in pages() if any(b.is_session for b in blocks_of(page))), sep="\n")
    elif action == "session":
        print("".join(b.text for b in blocks_of(*operands) if b.is_session), end="")
    elif action == "options":
        print(*sorted(set(options())), sep="\n")
    else:
        sys.exit("\n".join(untested()) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
