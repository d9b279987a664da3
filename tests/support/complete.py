"""Types lines into a real bash or zsh, and prints each as it stands after completing it.

Usage: complete.py SHELL DATADIR LINE...

DATADIR is where the completions are installed. A line that ends in * gets every candidate.
"""
import os
import pty
import re
import signal
import sys

# Ctrl-T inserts every candidate, and Ctrl-G shows the line and empties it.
SETUP = {
    "bash": """
        XDG_DATA_DIRS=$DATADIR:/usr/share
        source /usr/share/bash-completion/bash_completion
        bind '"\\C-t": insert-completions'
        show() { printf '<<%s>>' "$READLINE_LINE"; READLINE_LINE=; }
        bind -x '"\\C-g": show'
    """,
    "zsh": """
        fpath=($DATADIR/zsh/site-functions $fpath)
        autoload -U compinit && compinit -u -D
        bindkey -e
        everything() { _main_complete; compstate[insert]=all; }
        zle -C everything complete-word everything && bindkey '^T' everything
        show() { print -rn -- "<<$BUFFER>>"; BUFFER=; }
        zle -N show && bindkey '^G' show
    """,
}


def read_until(terminal, pattern):
    shown = b""
    while not (match := re.search(pattern, shown, re.S)):
        shown += os.read(terminal, 65536)
    return match[1].decode()


def main(shell, datadir, *lines):
    signal.alarm(120)
    pid, terminal = pty.fork()
    if not pid:
        os.environ.update(TERM="xterm", DATADIR=datadir, SETUP=SETUP[shell], INPUTRC="/dev/null",
                          HISTFILE="/dev/null")
        os.execvp(shell, [shell, "--norc" if shell == "bash" else "-f", "-i"])
    os.write(terminal, b"eval \"$SETUP\"; PS1=ready\\>\n")
    read_until(terminal, rb"(ready>)")
    for line in lines:
        os.write(terminal, (line[:-1] + "\x14" if line.endswith("*") else line + "\t").encode())
        os.write(terminal, b"\x07")
        print(read_until(terminal, rb"<<(.*)>>"))
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
