"""A home folder for one Grid Engine cluster. lib/bats/helpers.bash makes the same.

Without -cwd a job appends to ~/NAME.oID, and every cluster has a job 1.
"""

from __future__ import annotations

import os
import tempfile
from contextlib import suppress
from pathlib import Path


def is_shared(entry: Path) -> bool:
    """Settings and software are. Other files may be old jobs' output, and .sge_* are for a real cluster."""
    if entry.name.startswith("."):
        return not entry.name.startswith(".sge_")
    return os.path.isdir(entry)  # noqa: PTH112 (Path.is_dir() raises for a link that leads somewhere closed)


def make_home() -> str:
    """A new folder, with links to what a tool may need from the present home."""
    entries = []
    with suppress(OSError, RuntimeError):  # A container's user may have no home.
        entries = list(Path.home().absolute().iterdir())
    home = tempfile.mkdtemp(prefix="mocksched-home-")
    for entry in filter(is_shared, entries):
        Path(home, entry.name).symlink_to(entry)
    return home
