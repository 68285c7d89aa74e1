#!/usr/bin/env python3
"""Runs the examples of a page in one shell, and compares what they print with what the page shows.

In a `console` block a line that starts with "$ " is a command. A block that follows `<!-- file: NAME -->` is
written to that file first. With --update the page is rewritten instead.
"""

import difflib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)```\n", re.DOTALL)
END_OF_BLOCK = "\x1e"


def script_of(page: str) -> str:
    lines = ["trap 'mocksched destroy >/dev/null 2>&1' EXIT"]
    for name, language, body in BLOCK.findall(page):
        if name:
            lines.append(f"printf %s {shlex.quote(body)} >{shlex.quote(name)}")
        elif language == "console":
            for line in body.splitlines():
                if line.startswith("$ "):
                    lines += [f"printf '%s\\n' {shlex.quote(line)}", line[2:]]
            lines.append(f"printf {shlex.quote(END_OF_BLOCK)}")
    return "\n".join(lines)


def as_run(page: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        settings = {"HOME": folder, "MOCKSCHED_HOME": f"{folder}/cluster", "TZ": "UTC", "LC_ALL": "C"}
        printed = subprocess.run(
            ["bash", "-c", script_of(page)],
            cwd=folder,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        ).stdout.replace(folder, "~")
    transcripts = iter(re.sub(r" +$", "", printed, flags=re.MULTILINE).split(END_OF_BLOCK))

    def replace(block: re.Match[str]) -> str:
        is_transcript = block[2] == "console" and not block[1]
        return f"```console\n{next(transcripts, '')}```\n" if is_transcript else block[0]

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
