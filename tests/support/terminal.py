"""Runs a command on a terminal, and types Ctrl-C there once a file named `ready` exists."""
import fcntl
import os
import pty
import select
import signal
import struct
import sys
import termios

pid, terminal = pty.fork()
if pid == 0:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 100, 0, 0))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvp(sys.argv[1], sys.argv[1:])
while True:
    if os.path.exists("ready"):
        os.remove("ready")
        os.write(terminal, b"\x03")
    if select.select([terminal], [], [], 0.05)[0]:
        try:
            shown = os.read(terminal, 4096)
        except OSError:
            break
        if not shown:
            break
        sys.stdout.buffer.write(shown)
sys.stdout.buffer.write(b"\nstatus %d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
