"""Finds the mocksched executable, and turns Python's values into its words."""

from __future__ import annotations

import functools
import math
import os
import shutil
from collections.abc import Mapping
from datetime import date, datetime, timedelta, timezone
from pathlib import Path
from typing import Union

#: Seconds, or a text with a unit, such as "90s", "2h" or "1-12:00:00".
Duration = Union[str, float, timedelta]


class MockschedError(Exception):
    """A mocksched command failed. The text is what it said, and `status` is its exit status."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@functools.lru_cache(maxsize=None)
def executable() -> str:
    """The one that pip installed with this package, even in a virtual environment that is not activated.

    A package that is used from a checkout takes PATH's.
    """
    # Imported here because it is slow, and pytest imports this module for every suite.
    from importlib.metadata import distributions

    packages = Path(__file__).parents[1]
    recorded = [
        str(file.locate())
        for installed in distributions(name="mocksched", path=[str(packages)])
        for file in installed.files or []
        if file.match("bin/mocksched")
    ]
    # `pip install --target` puts it among the packages, and records another place.
    for candidate in [*recorded, f"{packages}/bin/mocksched", "mocksched"]:
        found = shutil.which(candidate)
        if found:
            return os.path.realpath(found)
    raise MockschedError("the mocksched executable is neither installed with this package nor on PATH")


def duration_word(value: Duration) -> str:
    """The clock counts whole seconds, so a fraction is rounded up."""
    if isinstance(value, timedelta):
        value = value.total_seconds()
    return value if isinstance(value, str) else f"{math.ceil(value)}s"


def word(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        if value.tzinfo:
            return value.astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        return value.isoformat(timespec="seconds")
    if isinstance(value, date):
        return value.isoformat()
    return os.fsdecode(value) if isinstance(value, (bytes, os.PathLike)) else str(value)


def words(value: object) -> list[str]:
    """None gives no word, a mapping gives KEY=VALUE for each key, and a list one word for each element."""
    if isinstance(value, Mapping):
        return [f"{key}={word(setting)}" for key, setting in value.items()]
    if isinstance(value, (list, tuple, set, frozenset)):
        return [word(each) for each in value]
    return [] if value is None else [word(value)]


def options(**values: object) -> list[str]:
    """`for_="2h", command=["a", "b"]` gives `--for=2h --command=a --command=b`."""
    return [f"--{name.rstrip('_')}={each}" for name, value in values.items() for each in words(value)]


def durations(**values: Duration | None) -> list[str]:
    return options(**{name: duration_word(value) for name, value in values.items() if value is not None})
