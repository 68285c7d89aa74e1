#!/usr/bin/env python3
"""Prints each relative link of the given Markdown pages that leads to no file, or to no heading in it."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

FENCED = re.compile(r"^ *```.*?^ *```$", re.DOTALL | re.MULTILINE)
CODE = re.compile(r"`[^`\n]*`")
HEADING = re.compile(r"^#+ +(.*)$", re.MULTILINE)
TARGET = re.compile(r"\]\(([^)\s]+)[^)]*\)")


def prose_of(page: Path) -> str:
    """The page with its code blocks emptied, so that lines keep their numbers."""
    return FENCED.sub(lambda block: "\n" * block[0].count("\n"), page.read_text())


def anchors_of(page: Path) -> Iterator[str]:
    """As GitHub names them: a repeated heading gets -1, -2 and so on."""
    seen: Counter[str] = Counter()
    for heading in HEADING.findall(prose_of(page)):
        anchor = re.sub(r"[^\w -]", "", TARGET.sub("", heading).lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def broken_links(page: Path) -> Iterator[str]:
    for number, line in enumerate(prose_of(page).splitlines(), 1):
        for target in TARGET.findall(CODE.sub("", line)):
            if re.match(r"[a-z]+:", target):
                continue
            name, _, anchor = target.partition("#")
            file = page.parent / name if name else page
            if not file.exists():
                yield f"{page}:{number}: no such file: {target}"
            elif anchor and file.suffix == ".md" and anchor not in anchors_of(file):
                yield f"{page}:{number}: no such heading: {target}"


if __name__ == "__main__":
    faults = [fault for name in sys.argv[1:] for fault in broken_links(Path(name))]
    sys.stdout.writelines(f"{fault}\n" for fault in faults)
    sys.exit(bool(faults))
