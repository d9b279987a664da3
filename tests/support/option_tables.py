"""Asks a real driver how many words each of its options takes, and checks that we agree.

Usage: option_tables.py gcc|clang|cc1 PROGRAM. Prints the options that we read differently. Each
is followed by marker files, and those that it does not take are left as inputs.
"""
import glob
import os
import re
import shutil
import subprocess
import sys

MOST_VALUES = 4
# These end the run, or change how the rest is read.
APART = re.compile(
    r"--?(E|MM?|###|(user-)?dependencies|preprocess|analyze|(target-)?help.*|version|x|language"
    r"|(ccc-)?print-.*|dump(machine|specs|(full)?version)|config|cc1.*|specs|wrapper|dialect"
    r"|working-directory|fdriver-only|module-file-info|verify-pch|Xclang|Xpreprocessor|)$")


def run(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, env=dict(os.environ, LC_ALL="C"), check=False)
    return done.stdout.decode(errors="replace")


def plain(names):
    return sorted({name for name in names
                   if re.fullmatch(r"-[\w+-]+", name) and not APART.match(name)})


def markers(option, count):
    return [f"m{option}.{index}.o" for index in range(count)]


def response_file(options, count):
    with open("options", "w", encoding="ascii") as file:
        for option in options:
            print(option, *markers(option, count), file=file)
    return "@options"


def taken(options, count, inputs):
    return {option: len(set(markers(option, count)) - inputs) for option in options}


def ask_gcc(program):
    listed = set(run(program, "--completion=-").split())
    separate = re.findall(r"^  (-[\w-]+)", run(program, "--help=separate"), re.M)
    # The thousands of switches, and their long forms, only slow it down.
    options = plain([name for name in listed if "-f" + name[2:] not in listed and
                     not re.match(r"-[fmWg]|--(warn|machine|no)-", name)] + separate)
    # Alone, these are for its compilers proper.
    options = [name for name in options if not re.match(r"-M?MD$|--write-", name)]
    while True:
        said = run(program, "-###", "-c", response_file(options, 1))
        inputs = set(re.findall(r"(m\S+): linker input", said))
        if inputs:
            return taken(options, 1, inputs)
        named = re.findall(r"error: .*?'(-[\w+-]+)", said)
        refused = {*named, *("-" + name for name in named)} & set(options)
        assert refused, said
        options = [name for name in options if name not in refused]


def try_clang(program, options, count):
    said = run(program, "-###", response_file(options, count))
    unknown = re.findall(r"(?:unknown argument:?|unsupported option) '(.*?)'", said)
    inputs = set(re.findall(r"no such file or directory: '(.*?)'", said))
    return taken(set(options) - set(unknown), count, inputs)


def ask_clang(program):
    listed = [line.split("\t")[0] for line in run(program, "--autocomplete=-").splitlines()]
    listed += re.findall(r"^  (-\S+)", run(program, "--help-hidden"), re.M)
    # A bare -R does nothing here, while gcc's takes a directory.
    options = plain(name for name in listed if not name.startswith("-W") and name != "-R")
    # Each missing input takes it a while, so most options get only one.
    found = try_clang(program, options, 1)
    return {**found, **try_clang(program, [name for name in found if found[name]], MOST_VALUES)}


def ask_frontend(program):
    rows = re.findall(r"^  (-\S+)((?: <[^>]*>)*)", run(program, "-cc1", "--help"), re.M)
    options = plain(name for name, values in rows if values)
    return {name: values.count("<") for name, values in rows if name in options}


def ask_us(options, count, opening):
    os.makedirs("bin", exist_ok=True)
    shutil.copy(shutil.which("true"), "bin/cc")
    shutil.rmtree("out", ignore_errors=True)
    said = run("stats-collect", "-o", "out", "--", "bin/cc", *opening, "a.c",
               response_file(options, count))
    lists = glob.glob("out/run-1/stats-jobs/*/*")
    assert lists, said
    return taken(options, count, set(re.findall(r"/(m-\S+\.o)$", run("cat", *lists), re.M)))


def main():
    kind, program = sys.argv[1:]
    theirs = {"gcc": ask_gcc, "clang": ask_clang, "cc1": ask_frontend}[kind](program)
    assert sum(theirs.values()) > 30, theirs
    ours = ask_us(theirs, MOST_VALUES, ["-cc1"] if kind == "cc1" else [])
    for option in sorted(theirs):
        if ours[option] != theirs[option]:
            print(f"{program}: {option} takes {theirs[option]}, not {ours[option]}")


main()
