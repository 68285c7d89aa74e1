"""A private cluster of either dialect, and the processes that belong to it."""

import argparse
import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

PATIENCE = 120  # seconds; only a hang gets near it


def parse_arguments(description: str, size: str, default: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("dialect", choices=["slurm", "sge"])
    parser.add_argument("--seed", type=int, default=int(os.environ.get("TEST_SEED", "1")))
    parser.add_argument(size, type=int, default=default)
    return parser.parse_args()


def expect(holds: object, failure: str) -> None:
    if not holds:
        sys.exit(failure)


def expect_none(what: str, found: Iterable[object]) -> None:
    listed = list(found)
    expect(not listed, f"{what} ({len(listed)}): {listed[:10]}")


def repeated(items: Iterable[str]) -> list[str]:
    return [item for item, count in Counter(items).items() if count > 1]


def read_proc(pid: int, name: str) -> bytes:
    try:
        with open(f"/proc/{pid}/{name}", "rb") as file:
            return file.read()
    except OSError:
        return b""


def processes(matches: Callable[[int], bool]) -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit() and matches(int(name))]


def kill_if(pid: int, matches: Callable[[int], bool]) -> bool:
    """The descriptor is taken before the check, so a reused id is never signalled."""
    with contextlib.suppress(ProcessLookupError), open(os.pidfd_open(pid), "rb") as process:
        if matches(pid):
            signal.pidfd_send_signal(process.fileno(), signal.SIGKILL)
            return True
    return False


class Cluster:
    def __init__(self, work: Path) -> None:
        self.work = work
        self.home = work / "cluster"

    def start(self, *argv: str, user: str = "alice", **variables: str) -> "subprocess.Popen[str]":
        environment = {**os.environ, "HOME": str(self.work), "MOCKSCHED_HOME": str(self.home), **variables}
        return subprocess.Popen(
            argv,
            cwd=self.work,
            env={**environment, "MOCKSCHED_USER": user},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *argv: str, user: str = "alice", **variables: str) -> tuple[int, str, str]:
        process = self.start(*argv, user=user, **variables)
        output, errors = process.communicate(timeout=2 * PATIENCE)
        return process.returncode, output, errors

    def output(self, *argv: str, user: str = "alice") -> str:
        status, output, errors = self.run(*argv, user=user)
        expect(not status and not errors, f"{argv} exited with {status}: {errors}")
        return output

    def jobs(self) -> list[dict[str, Any]]:
        jobs: list[dict[str, Any]] = json.loads(self.output("mocksched", "jobs", "--json"))["jobs"]
        return jobs

    def is_keeper(self, pid: int) -> bool:
        """The runner or a shepherd, which is its fork."""
        return read_proc(pid, "cmdline") == b"mocksched\0runner\0%s\0" % bytes(self.home)

    def is_own(self, pid: int) -> bool:
        return b"MOCKSCHED_HOME=%s" % bytes(self.home) in read_proc(pid, "environ").split(b"\0")

    def drain(self) -> None:
        """Waits for every job to end, and checks what must hold of an idle cluster."""
        status, _, errors = self.run("mocksched", "wait", "--advance", "--timeout", f"{PATIENCE}s")
        expect(status in (0, 1) and "error" not in errors, f"jobs are stuck: {errors}")
        deadline = time.monotonic() + PATIENCE
        while (strays := processes(self.is_own)) and time.monotonic() < deadline:
            time.sleep(0.02)
        expect_none("stray processes", (read_proc(pid, "cmdline") for pid in strays))
        expect_none("the runner complained", (self.home / "runner.log").read_text().splitlines())
        with contextlib.closing(sqlite3.connect(self.home / "cluster.db")) as database:
            expect_none("damage", set(database.execute("PRAGMA integrity_check")) - {("ok",)})


@contextlib.contextmanager
def private_cluster() -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory(prefix="abuse.") as work:
        cluster = Cluster(Path(work).resolve())
        try:
            yield cluster
        finally:
            cluster.run("mocksched", "destroy")
