#!/usr/bin/env python3
"""terminal.py COMMAND... <STEPS: runs a command on a pseudo-terminal of 80 by 24, and acts as its user.

Each line of the input is one step:

    see PATTERN         waits until the screen matches that regular expression
    show                prints the screen, and what is unusual about the terminal
    type TEXT           with Python's escapes, such as \\x03 for Ctrl-C
    run LINE            runs a shell's line elsewhere, as in another terminal
    resize COLUMNS ROWS
    signal NAME

Then it waits for the command's end, shows the screen, and exits with the command's status.
"""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time

PATIENCE = 30  # seconds
LINE_MODES = termios.ECHO | termios.ICANON
TOKEN = re.compile(r"\x1b\[([?\d;]*)([A-Za-z])|[^\x1b]")


class Screen:
    """What a terminal would show. It refuses the control sequences that mocksched has no reason to send."""

    def __init__(self) -> None:
        self.lines, self.row, self.column = [""], 0, 0
        self.saved: tuple[list[str], int, int] | None = None
        self.hides_cursor = False
        self.unread = ""

    def feed(self, text: str) -> None:
        self.unread += text
        end = 0
        while token := TOKEN.match(self.unread, end):
            end = token.end()
            if token[2]:
                self.obey(token[1] + token[2])
            else:
                self.put(token[0])
        self.unread = self.unread[end:]

    def put(self, letter: str) -> None:
        if letter == "\r":
            self.column = 0
        elif letter == "\n":
            self.row += 1
            self.lines += [""] * (self.row + 1 - len(self.lines))
        else:
            line = self.lines[self.row].ljust(self.column)
            self.lines[self.row] = line[: self.column] + letter + line[self.column + 1 :]
            self.column += 1

    def obey(self, sequence: str) -> None:
        if sequence == "?1049h":
            self.saved = self.lines, self.row, self.column
            self.lines, self.row, self.column = [""], 0, 0
        elif sequence == "?1049l" and self.saved:
            self.lines, self.row, self.column = self.saved
            self.saved = None
        elif sequence in ("?25l", "?25h"):
            self.hides_cursor = sequence == "?25l"
        elif sequence == "H":
            self.row = self.column = 0
        elif sequence in ("K", "J"):
            self.lines[self.row] = self.lines[self.row][: self.column]
            if sequence == "J":
                del self.lines[self.row + 1 :]
        else:
            sys.exit(f"the terminal was sent ESC [{sequence}")

    def text(self) -> str:
        return "\n".join(line.rstrip() for line in self.lines).rstrip()


class Terminal:
    def __init__(self, command: list[str]) -> None:
        self.screen = Screen()
        self.process, self.descriptor = pty.fork()
        if self.process == 0:
            set_size(0, 80, 24)
            # Python ignores the first, and a shell the others in what it starts in the background.
            for number in signal.SIGPIPE, signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP:
                signal.signal(number, signal.SIG_DFL)
            os.execvpe(command[0], command, os.environ | {"TERM": "xterm"})

    def read(self, deadline: float, awaited: str) -> bool:
        """False once the command has ended."""
        left = deadline - time.monotonic()
        if left <= 0 or not select.select([self.descriptor], [], [], left)[0]:
            os.killpg(self.process, signal.SIGKILL)
            sys.exit(f"waited in vain for {awaited}, and saw:\n{self.screen.text()}")
        try:
            self.screen.feed(os.read(self.descriptor, 1 << 16).decode("latin-1"))
        except OSError:
            return False
        return True

    def see(self, pattern: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not re.search(pattern, self.screen.text(), re.MULTILINE):
            if not self.read(deadline, pattern):
                sys.exit(f"the command ended without {pattern}, and left:\n{self.screen.text()}")

    def resize(self, columns: int, rows: int) -> None:
        self.screen.lines = [line[:columns] for line in self.screen.lines[:rows]]
        self.screen.row = min(self.screen.row, rows - 1)
        set_size(self.descriptor, columns, rows)

    def show(self) -> None:
        oddities = {
            "other screen": self.screen.saved,
            "no cursor": self.screen.hides_cursor,
            "other modes": termios.tcgetattr(self.descriptor)[3] & LINE_MODES != LINE_MODES,
        }
        print("\n".join([self.screen.text()] + [f"[{name}]" for name, holds in oddities.items() if holds]))

    def finish(self) -> int:
        deadline = time.monotonic() + PATIENCE
        while self.read(deadline, "the end"):
            continue
        self.show()
        status = os.waitstatus_to_exitcode(os.waitpid(self.process, 0)[1])
        return status if status >= 0 else 128 - status


def set_size(descriptor: int, columns: int, rows: int) -> None:
    fcntl.ioctl(descriptor, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))


def main(command: list[str], script: list[str]) -> int:
    terminal = Terminal(command)
    steps = {
        "see": terminal.see,
        "show": lambda _: terminal.show(),
        "type": lambda text: os.write(terminal.descriptor, text.encode().decode("unicode_escape").encode()),
        "run": lambda line: subprocess.run(["bash", "-c", line], stdout=subprocess.DEVNULL, check=True),
        "resize": lambda size: terminal.resize(*map(int, size.split())),
        "signal": lambda name: os.kill(terminal.process, signal.Signals["SIG" + name]),
    }
    for line in filter(None, script):
        verb, _, rest = line.strip().partition(" ")
        steps[verb](rest)
    return terminal.finish()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:], sys.stdin.read().splitlines()))
