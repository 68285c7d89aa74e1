"""A throwaway cluster. Each method runs one mocksched command on it."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

# By name, because the tests of a workflow tool often replace what the module subprocess holds.
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any, Union, cast

from mocksched.command import Duration, MockschedError, duration_word, durations, executable, options, word
from mocksched.home import make_home
from mocksched.records import Call, Job

# The command under `mocksched run`. It prints the environment that it was given, and lives until its input
# ends. So the cluster and its jobs go with this process, even if that is killed.
HOLDER = ["cat", "/proc/self/environ", "-"]
SOME_JOB_FAILED = 1

#: An id, the whole output of `sbatch --parsable` or `qsub -terse`, or a job that `jobs()` gave.
JobId = Union[str, bytes, int, Job]


def read_environment(stream: IO[bytes]) -> dict[str, str]:
    """Reads NAME=VALUE entries, each ended by a NUL, up to an empty one. Gives none if the stream ends."""
    text = b""
    while not text.endswith(b"\0\0"):
        more = os.read(stream.fileno(), 1 << 16)
        if not more:
            return {}
        text += more
    entries = (os.fsdecode(entry).partition("=") for entry in text.split(b"\0"))
    return {name: value for name, _, value in entries if name}


class Cluster:
    """A cluster that lasts until `close()`, or to the end of a `with` block.

    The arguments are the options of `mocksched run`. Relative paths among them start from `cwd`.
    A Grid Engine cluster has a HOME of its own, for its jobs' files, unless `keep_home` is true.

    Attributes:
        home: The cluster's folder.
        changes: The variables that select the cluster. One whose value is None must be unset.
    """

    def __init__(
        self,
        *,
        site: str | os.PathLike[str] | None = None,
        execute: bool | None = None,
        simulate: bool | None = None,
        speed: float | None = None,
        start: str | date | None = None,
        timing: str | None = None,
        from_: str | os.PathLike[str] | None = None,
        set: str | Sequence[str] | Mapping[str, object] | None = None,
        faults: str | Sequence[str] | None = None,
        keep_home: bool | None = None,
        cwd: str | os.PathLike[str] | None = None,
    ) -> None:
        __tracebackhide__ = True
        words = options(
            site=site, speed=speed, start=start, timing=timing, from_=from_, set=set, fault=faults
        )
        if execute is not None:
            words.append("--execute" if execute else "--simulate")
        if simulate is not None:
            words.append("--simulate" if simulate else "--execute")
        after = self._hold([executable(), "run", "--remove-storage", *words, "--", *HOLDER], cwd)
        before = dict(os.environ)
        self.home = Path(after["MOCKSCHED_HOME"])
        self.changes: dict[str, str | None] = {
            name: after.get(name) for name in {**before, **after} if after.get(name) != before.get(name)
        }
        self._user_home = None
        if self.changes.get("SGE_ROOT") and not keep_home:
            self._user_home = self.changes["HOME"] = make_home()

    def _hold(self, argv: list[str], cwd: str | os.PathLike[str] | None) -> dict[str, str]:
        """Makes the cluster, and gives the environment that selects it."""
        __tracebackhide__ = True
        with tempfile.TemporaryFile() as errors:
            # In a session of its own, so that Ctrl-C leaves the cluster to the tests' teardown.
            self._holder = Popen(
                argv,
                bufsize=0,
                stdin=PIPE,
                stdout=PIPE,
                stderr=errors,
                env=os.environ,
                cwd=cwd,
                start_new_session=True,
            )
            assert self._holder.stdin
            assert self._holder.stdout
            with suppress(BrokenPipeError):
                self._holder.stdin.write(b"\0")
            given = read_environment(self._holder.stdout)
            if not given:
                self._holder.communicate()
                errors.seek(0)
                raise MockschedError(errors.read().decode(errors="replace").strip(), self._holder.returncode)
            return given

    def close(self) -> None:
        """Kills the jobs and removes the cluster. The jobs' files stay, except those in its own HOME."""
        if self._holder.returncode is None:
            # Closing its input would not do: a forked copy of this process may keep that open.
            self._holder.terminate()
            self._holder.communicate()
            if self._user_home:
                shutil.rmtree(self._user_home, ignore_errors=True)

    def __enter__(self) -> Cluster:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<mocksched cluster in {self.home}>"

    @property
    def env(self) -> dict[str, str]:
        """This process's environment with the cluster selected, for `subprocess.run(env=...)`."""
        variables = [*os.environ.items(), *self.changes.items()]
        return {name: value for name, value in dict(variables).items() if value is not None}

    def run(self, *words: object) -> str:
        """Runs `mocksched WORDS...` and returns its output. Raises MockschedError if it fails."""
        __tracebackhide__ = True
        with Popen(
            [executable(), *map(word, words)],
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=PIPE,
            # In no variable, which a traceback would print with its secrets.
            env={**os.environ, "MOCKSCHED_HOME": str(self.home)},
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                output, errors = process.communicate()
            finally:
                process.kill()  # After a test's time-out, a `wait` would go on.
        if process.returncode:
            message = errors.strip() or f"mocksched ended with the status {process.returncode}"
            raise MockschedError(message, process.returncode)
        return output

    def jobs(self, *ids: JobId | Iterable[JobId]) -> list[Job]:
        """Every job that the cluster has had, or those with these ids. No fault affects the list."""
        __tracebackhide__ = True
        labels = [label(each) for each in flatten(ids)]
        if ids and not labels:
            return []
        return cast("list[Job]", json.loads(self.run("jobs", "--json", "--", *labels))["jobs"])

    def calls(self, *commands: str | Iterable[str]) -> list[Call]:
        """The scheduler commands that were run, oldest first: all of them, or those with these names."""
        __tracebackhide__ = True
        names = flatten(commands)
        calls: list[Call] = json.loads(self.run("calls", "--json"))["calls"]
        return [call for call in calls if not commands or call["argv"][0] in names]

    def fault(
        self,
        kind: str,
        *words: object,
        command: str | Sequence[str] | None = None,
        job: JobId | None = None,
        name: str | None = None,
        skip: int | None = None,
        times: int | None = None,
        for_: Duration | None = None,
        rate: float | None = None,
        seed: int | None = None,
        after: Duration | None = None,
        delay: Duration | None = None,
        polls: int | None = None,
        exit: int | None = None,
        stdout: str | Sequence[str] | None = None,
        stderr: str | Sequence[str] | None = None,
    ) -> None:
        """Makes commands or jobs fail. It takes the options of `mocksched fault add`, by name or as words."""
        __tracebackhide__ = True
        job = None if job is None else label(job)
        self.run(
            "fault",
            "add",
            *shlex.split(kind),
            *flatten(words),
            *options(command=command, job=job, name=name, skip=skip, times=times, rate=rate, seed=seed),
            *durations(for_=for_, after=after, delay=delay),
            *options(polls=polls, exit=exit, stdout=stdout, stderr=stderr),
        )

    def clear_faults(self, *kinds: str | Iterable[str]) -> None:
        """Removes all faults, or those of these kinds."""
        __tracebackhide__ = True
        names = flatten(kinds)
        if names or not kinds:
            self.run("fault", "clear", *names)

    def advance(self, duration: Duration, *, pause: Duration | None = None) -> None:
        """Moves the clock on, and returns when all that fell due has happened.

        `pause` is the real time that a job gets after its start, and after a warning signal.
        """
        __tracebackhide__ = True
        self.run("advance", *durations(pause=pause), "--", duration_word(duration))

    def wait(
        self,
        *ids: JobId | Iterable[JobId],
        state: str | None = None,
        advance: bool = False,
        timeout: Duration | None = None,
    ) -> bool:
        """Waits until those jobs, or all, have ended. Returns whether they all succeeded.

        With `state`, it waits for that state instead. With `advance`, the clock jumps over time in which no
        real process runs. Raises MockschedError after `timeout`, and if what it waits for can never happen.
        """
        __tracebackhide__ = True
        labels = [label(each) for each in flatten(ids)]
        if ids and not labels:
            return True
        words = [*options(state=state), *durations(timeout=timeout), *(["--advance"] if advance else [])]
        try:
            self.run("wait", *words, "--", *labels)
        except MockschedError as error:
            # The status is also that of an error, such as a cluster that is gone.
            if state or error.status != SOME_JOB_FAILED or "mocksched: error: " in str(error):
                raise
            return False
        return True

    def sql(self, query: str) -> list[dict[str, Any]]:
        """The rows that a SELECT finds in the table `jobs`."""
        __tracebackhide__ = True
        return cast("list[dict[str, Any]]", json.loads(self.run("sql", "--json", "--", query)))

    def report(self) -> str:
        """The jobs, the calls and the ends of the jobs' files, as a failed test shows them."""
        __tracebackhide__ = True
        return self.run("report")


def flatten(arguments: Iterable[object]) -> list[object]:
    """A list among the arguments stands for its elements."""
    flat: list[object] = []
    for each in arguments:
        flat += each if isinstance(each, Iterable) and not isinstance(each, (str, bytes, Mapping)) else [each]
    return flat


def label(job: object) -> str:
    """`sbatch --parsable` may follow the id with ";CLUSTER"."""
    return word(job["id"] if isinstance(job, Mapping) else job).strip().partition(";")[0]
