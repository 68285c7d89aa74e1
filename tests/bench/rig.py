"""What the benchmarks run on: throwaway clusters, the stopwatch and, if there is one, a real Slurm."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

Command = list[str]
FROZEN = ["--simulate", "--speed", "0", "--start", "2030-01-01T09:00:00"]
WAIT_FOR_TRUE = ["sbatch", "--wait", "-o", "/dev/null", "--wrap", "true"]
LONGEST_COMMAND = 600  # seconds


def output_of(command: Command, statuses: tuple[int, ...] = (0,)) -> str:
    result = subprocess.run(command, capture_output=True, text=True, timeout=LONGEST_COMMAND, check=False)
    if result.returncode not in statuses:
        raise SystemExit(f"bench: {shlex.join(command)[:200]} failed: {result.stderr.strip()}")
    return result.stdout.strip()


@dataclass
class Cost:
    seconds: float  # of CPU
    megabytes: float  # at its peak


@dataclass
class Cluster:
    home: Path

    def command(self, *words: str) -> Command:
        """For the stopwatch."""
        return [f"MOCKSCHED_HOME={self.home}", str(shutil.which(words[0])), *words[1:]]

    def run(self, *words: str, statuses: tuple[int, ...] = (0,)) -> str:
        return output_of(["env", *self.command(*words)], statuses)

    def cost(self, *words: str, statuses: tuple[int, ...] = (0,)) -> Cost:
        command = ["timeout", str(LONGEST_COMMAND), "env", *self.command(*words)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as child:
            errors = child.stderr.read() if child.stderr else ""
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in statuses:
            raise SystemExit(f"bench: {shlex.join(words)[:200]} failed: {errors[:1000].strip()}")
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def finish(self) -> Cost:
        return self.cost("mocksched", "wait", "--advance", statuses=(0, 1))  # some of `load`'s jobs fail

    def processes(self) -> list[Path]:
        """The /proc folders of the runner and of its shepherds."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            try:
                if (folder / "cmdline").read_bytes() == b"mocksched\0runner\0" + bytes(self.home) + b"\0":
                    found.append(folder)
            except OSError:
                continue  # it has just ended
        return found


@dataclass
class Rig:
    build: Path
    folder: Path
    slurm: Command  # runs its arguments on a real Slurm; empty without one
    slurm_start: float | None = None  # seconds to start it and run a first job
    clusters: list[Cluster] = field(default_factory=list)

    def __post_init__(self) -> None:
        os.chdir(self.folder)
        for name in [name for name in os.environ if name.startswith(("MOCKSCHED_", "SLURM_", "SBATCH_"))]:
            del os.environ[name]
        # A copy, as `make install` leaves: the file that the linker wrote is a twentieth slower to start.
        commands = shutil.copytree(self.build / "bin", self.folder / "bin", symlinks=True)
        os.environ["PATH"] = f"{commands}:{os.environ['PATH']}"

    def start_slurm(self, command: str) -> None:
        started = time.monotonic()
        output_of(["sh", "-c", command])
        ready = time.monotonic() - started
        self.slurm_start = ready + self.time(1, [WAIT_FOR_TRUE], self.slurm)[0]

    def vacancy(self) -> Cluster:
        self.clusters.append(Cluster(self.folder / f"cluster{len(self.clusters)}"))
        return self.clusters[-1]

    def cluster(self, site: str, *options: str) -> Cluster:
        cluster = self.vacancy()
        cluster.run("mocksched", "init", "--site", site, *options)
        return cluster

    def loaded(self, site: str, jobs: int, *options: str, users: int = 20) -> Cluster:
        cluster = self.cluster(site, *FROZEN)
        cluster.run("mocksched", "load", "--jobs", str(jobs), "--users", str(users), *options)
        return cluster

    def copy(self, cluster: Cluster) -> Cluster:
        twin = self.vacancy()
        shutil.copytree(cluster.home, twin.home, symlinks=True)
        return twin

    def time(self, rounds: int, commands: list[Command], place: Command | None = None) -> list[float]:
        """Median seconds for each command, over interleaved rounds."""
        words = [word for command in commands for word in ["::", *command]][1:]
        stopwatch = [*(place or []), str(self.build / "bench/stopwatch"), str(rounds), *words]
        return [float(line) for line in output_of(stopwatch).split()]

    def time_on_slurm(self, rounds: int, command: Command) -> float | None:
        return self.time(rounds, [command], self.slurm)[0] if self.slurm else None

    def close(self) -> None:
        for cluster in self.clusters:
            cluster.run("mocksched", "destroy", statuses=(0, 1))
