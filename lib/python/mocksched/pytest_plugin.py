"""The fixture `mocksched`, and the marker of that name. Tests that have neither are left alone."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from mocksched.cluster import Cluster
from mocksched.command import MockschedError
from mocksched.marker import OPTIONS, merge, read_arguments

NAME = "mocksched"

# A test's cluster while that lives, and then its last report, in case the teardown fails.
clusters: dict[pytest.Item, Cluster | str] = {}


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", f"{NAME}({', '.join(OPTIONS)}): give the test a mocksched cluster with these options"
    )


@pytest.fixture(autouse=True)
def _mocksched_first(request: pytest.FixtureRequest) -> None:
    """Makes the cluster before the test's own fixtures, which would otherwise reach a real scheduler."""
    if NAME not in request.fixturenames and not request.node.get_closest_marker(NAME):
        return
    given = request.getfixturevalue(NAME)
    parameters = request.node.callspec.params if hasattr(request.node, "callspec") else {}
    if NAME in parameters and parameters[NAME] is given:
        pytest.fail(f'the test has no cluster, because parametrize("{NAME}") lacks indirect=', pytrace=False)


def options_of(request: pytest.FixtureRequest) -> dict[str, Any]:
    """Those of the module's, the class's and the function's markers, and then the fixture's parameter."""
    markers = reversed(list(request.node.iter_markers(NAME)))
    layers = [read_arguments(marker.args) + read_arguments(marker.kwargs) for marker in markers]
    return merge([*layers, read_arguments(getattr(request, "param", None))])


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
        options = options_of(request)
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
    if not cluster or not report.failed:
        return
    text = cluster if isinstance(cluster, str) else report_of(cluster)
    # Only what is part of the failure's own text reaches --junitxml.
    if hasattr(report.longrepr, "addsection"):
        report.longrepr.addsection(NAME, text.rstrip("\n"))
    else:
        report.sections.append((NAME, text))
