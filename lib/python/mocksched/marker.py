"""Reads the arguments of the marker `mocksched`, and a parameter of the fixture."""

from __future__ import annotations

import difflib
import inspect
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from mocksched.cluster import Cluster
from mocksched.command import MockschedError, words

OPTIONS = [*(name for name in inspect.signature(Cluster).parameters if name != "cwd"), "chdir"]
# The command line's spellings.
SYNONYMS = {"from": "from_", "fault": "faults"}
REPEATABLE = {"set", "faults"}
MODES = {"execute", "simulate"}
FLAGS = {*MODES, "keep_home", "chdir"}


def option_named(spelling: str) -> str:
    name = SYNONYMS.get(spelling, spelling)
    if name in OPTIONS:
        return name
    guesses = "".join(f" (did you mean {each!r}?)" for each in difflib.get_close_matches(name, OPTIONS, 1))
    raise MockschedError(f"there is no option {name!r}{guesses}; the options are {', '.join(OPTIONS)}")


def read_command_line(line: Sequence[str]) -> Iterator[tuple[str, Any]]:
    rest = iter(line)
    for each in rest:
        if not each.startswith("--"):
            raise MockschedError(f"{each!r} is not an option; only a word that stands alone is the site")
        spelling, equals, value = each[2:].partition("=")
        name = option_named("chdir" if spelling == "no-chdir" else spelling.replace("-", "_"))
        if name in FLAGS and not equals:
            yield name, spelling != "no-chdir"
            continue
        value = value if equals else next(rest, "")
        if not value:
            raise MockschedError(f"--{spelling} needs a value")
        yield name, value


def read_arguments(arguments: object) -> list[tuple[str, Any]]:
    """They are a dictionary of options, a site, or options as the command line has them."""
    if isinstance(arguments, (list, tuple)) and len(arguments) == 1:
        arguments = arguments[0]
    if isinstance(arguments, Mapping):
        return [(option_named(str(spelling)), value) for spelling, value in arguments.items()]
    line = words(arguments)
    if len(line) == 1 and not line[0].startswith("-"):
        return [("site", line[0])]
    try:
        return list(read_command_line(shlex.split(line[0]) if len(line) == 1 else line))
    except ValueError as error:
        raise MockschedError(f"cannot read {line[0]!r}: {error}") from None


def merge(layers: Iterable[list[tuple[str, Any]]]) -> dict[str, Any]:
    """Settings and faults add up. For the rest, the last layer has the last word."""
    merged: dict[str, Any] = {}
    for layer in layers:
        if any(name in MODES for name, _ in layer):
            merged = {name: value for name, value in merged.items() if name not in MODES}
        for name, value in layer:
            if name in FLAGS and not isinstance(value, (bool, type(None))):
                raise MockschedError(f"{name} is True or False, not {value!r}")
            adds = name in REPEATABLE and value is not None
            merged[name] = words(merged.get(name)) + words(value) if adds else value
    return merged
