"""The fixture `mocksched`, and the marker of that name. Tests that have neither are left alone."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from mocksched.cluster import Cluster
from mocksched.command import MockschedError, words

NAME = "mocksched"
OPTIONS = [*(name for name in inspect.signature(Cluster).parameters if name != "cwd"), "chdir"]
# The command line's spellings.
SYNONYMS = {"from": "from_", "fault": "faults"}
REPEATABLE = {"set", "faults"}
MODES = {"execute", "simulate"}

# A test's cluster while that lives, and then its last report, in case the teardown fails.
clusters: dict[pytest.Item, Cluster | str] = {}


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", f"{NAME}({', '.join(OPTIONS)}): give the test a mocksched cluster with these options"
    )


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A marked test that did not ask for the fixture would otherwise reach a real scheduler."""
    for item in items:
        if (
            isinstance(item, pytest.Function)
            and item.get_closest_marker(NAME)
            and NAME not in item.fixturenames
        ):
            item.fixturenames = [*item.fixturenames, NAME]


def marker_options(item: pytest.Item) -> dict[str, Any]:
    """Merges the markers of the module, the class and the function. The nearest has the last word."""
    merged: dict[str, Any] = {}
    for marker in reversed(list(item.iter_markers(NAME))):
        if marker.args:
            raise MockschedError(f"options are given by name, as in site={marker.args[0]!r}")
        if MODES & marker.kwargs.keys():
            merged = {name: value for name, value in merged.items() if name not in MODES}
        for spelling, value in marker.kwargs.items():
            name = SYNONYMS.get(spelling, spelling)
            if name not in OPTIONS:
                guesses = "".join(
                    f" (did you mean {each!r}?)" for each in difflib.get_close_matches(name, OPTIONS, 1)
                )
                raise MockschedError(
                    f"there is no option {name!r}{guesses}; the options are {', '.join(OPTIONS)}"
                )
            if name in MODES | {"chdir"} and not isinstance(value, (bool, type(None))):
                raise MockschedError(f"{name} is True or False, not {value!r}")
            adds = name in REPEATABLE and value is not None
            merged[name] = words(merged.get(name)) + words(value) if adds else value
    return merged


def select(cluster: Cluster, folder: Path | None, monkeypatch: pytest.MonkeyPatch) -> None:
    for name, value in cluster.changes.items():
        if value is None:
            monkeypatch.delenv(name, raising=False)
        else:
            monkeypatch.setenv(name, value)
    if folder:
        monkeypatch.chdir(folder)


def report_of(cluster: Cluster) -> str:
    """Never fails, which would hide the test's own failure."""
    try:
        return cluster.report()
    except (MockschedError, OSError) as error:
        return str(error)


@pytest.fixture
def mocksched(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator[Cluster]:
    """A Slurm or Grid Engine cluster for this test alone, with its commands first on PATH.

    It has jobs(), calls(), fault(), advance() and wait(). @pytest.mark.mocksched(...) gives its options.
    A test that is still in the folder where pytest started moves to tmp_path, unless chdir=False.
    """
    try:
        options = marker_options(request.node)
        # Each cluster has a job 1, so in one folder tests would overwrite each other's slurm-1.out.
        moves = options.pop("chdir", True) is not False and Path.cwd() == request.config.invocation_params.dir
        folder = request.getfixturevalue("tmp_path") if moves else None
        cluster = Cluster(**options, cwd=request.config.rootpath)
    except MockschedError as error:
        raise pytest.fail.Exception(
            f"cannot make the test's mocksched cluster: {error}", pytrace=False
        ) from None

    # Only the test's own monkeypatch can undo our changes and the test's in the right order.
    # A test that calls its undo() keeps the cluster, or its next sbatch might be a real one.
    undo = monkeypatch.undo

    def undo_the_rest() -> None:
        undo()
        select(cluster, folder, monkeypatch)

    with cluster, pytest.MonkeyPatch.context() as guard:
        select(cluster, folder, monkeypatch)
        guard.setattr(monkeypatch, "undo", undo_the_rest)
        clusters[request.node] = cluster
        yield cluster
        clusters[request.node] = report_of(cluster)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    cluster = clusters.pop(item, None) if report.when == "teardown" else clusters.get(item)
    if cluster and report.failed:
        report.sections.append((NAME, cluster if isinstance(cluster, str) else report_of(cluster)))
