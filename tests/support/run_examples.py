#!/usr/bin/env python3
"""Runs the examples of a page in one shell, and compares what they print with what the page shows.

In a `console` block a line that starts with "$ " is a command. A block that follows `<!-- file: NAME -->` is
written to that file first, and one that follows `<!-- needs: NAME -->` is run only if that variable is set.
With --update the page is rewritten instead.
"""

import difflib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(
    r"(?P<marker><!-- (?:file: (?P<file>\S+)|needs: (?P<needs>\S+)) -->\n)?"
    r"```(?P<language>\w*)\n(?P<body>.*?)```\n",
    re.DOTALL,
)
STARTS_SHELL = re.compile(r"\$ (.*mocksched run .*?) +# a shell.*")
END_OF_BLOCK = "\x1e"
# The pytest plugin, as if pip had installed it.
PLUGIN = {
    "PYTHONPATH": str(Path(__file__).resolve().parents[2] / "lib/python"),
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTEST_PLUGINS": "mocksched.pytest_plugin",
}


def is_run(block: re.Match[str]) -> bool:
    is_possible = not block["needs"] or block["needs"] in os.environ
    return block["language"] == "console" and not block["file"] and is_possible


def script_of_session(typed: list[str]) -> str:
    """After a command that starts a shell, the rest of the block is typed into that."""
    if not typed:
        return ""
    echo, rest = f"printf '%s\\n' {shlex.quote(typed[0])}", script_of_session(typed[1:])
    if shell := STARTS_SHELL.fullmatch(typed[0]):
        return f"{echo}\n{shell[1]} -- bash -c {shlex.quote(rest)}"
    return f"{echo}\n{typed[0][2:]}\n{rest}"


def script_of(page: str) -> str:
    lines = ["trap 'mocksched destroy >/dev/null 2>&1' EXIT"]
    for block in BLOCK.finditer(page):
        if block["file"]:
            lines.append(f"printf %s {shlex.quote(block['body'])} >{shlex.quote(block['file'])}")
        elif is_run(block):
            lines.append(script_of_session([line for line in block["body"].splitlines() if line[:2] == "$ "]))
            lines.append(f"printf {shlex.quote(END_OF_BLOCK)}")
    return "\n".join(lines)


def as_run(page: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        settings = {"HOME": folder, "MOCKSCHED_HOME": f"{folder}/cluster", "TZ": "UTC", "LC_ALL": "C"}
        printed = subprocess.run(
            ["bash", "-c", script_of(page)],
            cwd=folder,
            env=os.environ | PLUGIN | settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        ).stdout.replace(folder, "~")
    transcripts = iter(re.sub(r" +$", "", printed, flags=re.MULTILINE).split(END_OF_BLOCK))

    def replace(block: re.Match[str]) -> str:
        if not is_run(block):
            return block[0]
        return f"{block['marker'] or ''}```console\n{next(transcripts, '')}```\n"

    return BLOCK.sub(replace, page)


def main(path: Path, update: bool) -> int:
    page = path.read_text()
    actual = as_run(page)
    if update:
        path.write_text(actual)
        return 0
    differences = difflib.unified_diff(page.splitlines(True), actual.splitlines(True), str(path), "as run")
    sys.stdout.writelines(differences)
    return int(actual != page or "```console" not in page)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[-1]), "--update" in sys.argv))
