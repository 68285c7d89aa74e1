"""Measures mocksched beside its baselines, and prints each ratio with its target."""

from __future__ import annotations

import argparse
import re
import shlex
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import growth
from rig import WAIT_FOR_TRUE, Cluster, Command, Rig, output_of
from rows import Claim, Row, duration

ROUNDS = 200
FEW, MANY = 1_000, 100_000
WIDTH = 24
TRUE = ["/bin/true"]
CHAIN = str(Path(__file__).resolve().parent / "chain")
LAYOUT = "{:<52} {:>9}  {:<43} {}"


def faster(seconds: float, slurm: float | None, least: float) -> Claim | None:
    return Claim(duration(slurm) + ": {:.1f}x faster", slurm / seconds, least) if slurm else None


@dataclass
class ShortCommand:
    name: str
    site: str
    rest: Command  # {id} stands for a held job
    most: float  # times /bin/true
    least_gain: float = 0  # over Slurm

    def words(self, job: str) -> Command:
        return [word.format(id=job) for word in self.name.split() + self.rest]


HOLD = {
    "default": ["sbatch", "--parsable", "--hold", "-J", "mocksched-bench", "--wrap", "true"],
    "default-sge": ["qsub", "-terse", "-h", "-b", "y", "true"],
}
SHORT_COMMANDS = [
    ShortCommand("sbatch --hold", "default", ["-J", "mocksched-bench", "--wrap", "true"], 4, 2),
    ShortCommand("squeue -j", "default", ["{id}"], 3, 3),
    ShortCommand("sacct -j", "default", ["{id}"], 3, 3),
    ShortCommand("qsub -h", "default-sge", ["-b", "y", "true"], 4),
    ShortCommand("qstat -j", "default-sge", ["{id}"], 3),
]


def short_commands(rig: Rig) -> Iterator[Row]:
    """On an ordinary cluster, whose clock runs and whose jobs are real."""
    slurm_job = output_of(rig.slurm + HOLD["default"]) if rig.slurm else ""
    for short in SHORT_COMMANDS:
        cluster = rig.cluster(short.site)
        rig.time(FEW - ROUNDS // 2, [cluster.command(*HOLD[short.site])])
        job = cluster.run(*HOLD[short.site])
        baseline, seconds = rig.time(ROUNDS, [TRUE, cluster.command(*short.words(job))])
        slurm = rig.time_on_slurm(ROUNDS, short.words(slurm_job)) if short.least_gain else None
        claim = Claim("{:.2f}x /bin/true, " + duration(baseline), seconds / baseline, most=short.most)
        yield Row(short.name, seconds, claim, faster(seconds, slurm, short.least_gain))
    if rig.slurm:
        output_of(rig.slurm + ["scancel", "--me", "--name", "mocksched-bench"])


def syncing(rig: Rig) -> Iterator[Row]:
    """A median hides the few commands that sync, so whole series are timed."""
    series = ["sh", "-c", f"for i in $(seq {ROUNDS}); do {shlex.join(HOLD['default'])}; done"]
    commands = [["mocksched", "run", "--", *series], rig.cluster("default").command(*series)]
    throwaway, lasting = rig.time(7, commands)
    yield Row("a mean sbatch, throwaway cluster", throwaway / ROUNDS)
    yield Row("a mean sbatch, lasting cluster", lasting / ROUNDS)


def pending_and_ended(rig: Rig, site: str, jobs: int) -> dict[str, Cluster]:
    ended = rig.loaded(site, jobs, "--over", f"{jobs * 10}m")
    ended.finish()
    return {"pending": rig.loaded(site, jobs), "ended": ended}


def scale(rig: Rig) -> Iterator[Row]:
    for site, hold in HOLD.items():
        small, large = pending_and_ended(rig, site, FEW), pending_and_ended(rig, site, MANY)
        for state in small:
            pair = [(cluster, cluster.run(*hold)) for cluster in (small[state], large[state])]
            for short in (short for short in SHORT_COMMANDS if short.site == site):
                few, many = rig.time(ROUNDS, [cluster.command(*short.words(job)) for cluster, job in pair])
                claim = Claim(f"{{:.2f}}x that with {FEW:,}", many / few, most=1.2)
                yield Row(f"{short.name}, {MANY:,} {state}", many, claim)


def latency(rig: Rig) -> Iterator[Row]:
    first = rig.time(20, [["mocksched", "run", "--", *WAIT_FOR_TRUE]])[0]
    yield Row("from nothing to a finished job", first, None, faster(first, rig.slurm_start, 100))
    cluster = rig.cluster("default")
    for work, command, rounds, slurm_rounds in [
        ("sbatch --wait --wrap true", WAIT_FOR_TRUE, 50, 3),
        ("a chain of 20 afterok jobs", [CHAIN], 9, 1),
    ]:
        [seconds] = rig.time(rounds, [cluster.command(*command)])
        yield Row(work, seconds, None, faster(seconds, rig.time_on_slurm(slurm_rounds, command), 50))


def node_names(rig: Rig) -> Iterator[Row]:
    """What the preloaded library adds. Both sides start through env, which preloads nothing."""
    library = output_of(["mocksched", "run", "--", "printenv", "LD_PRELOAD"])
    plain, named = rig.time(10 * ROUNDS, [["env", *TRUE], ["env", f"LD_PRELOAD={library}", *TRUE]])
    yield Row("node names, added to a program's start", named - plain)


def array_of(script: Path) -> Command:
    return ["sbatch", "--wait", f"--array=1-{FEW}%{WIDTH}", "-o", "/dev/null", str(script)]


def trivial_script(rig: Rig) -> Path:
    script = rig.folder / "trivial"
    script.write_text("#!/bin/bash\ntrue\n")
    script.chmod(0o755)
    return script


def array(rig: Rig) -> Iterator[Row]:
    script = trivial_script(rig)
    Path("tasks").write_text("".join(f"{task}\n" for task in range(FEW)))
    xargs = ["xargs", "-a", "tasks", "-P", str(WIDTH), "-n", "1", str(script)]
    sbatch = rig.cluster("default").command(*array_of(script))
    baseline, seconds = rig.time(5, [xargs, sbatch])
    claim = Claim(f"{{:.2f}}x xargs -P {WIDTH}, {duration(baseline)}", seconds / baseline, most=1.5)
    yield Row(f"an array of {FEW:,} scripts", seconds, claim)


def status_number(process: Path, name: str) -> int:
    return int(re.findall(rf"^{name}:\s*(\d+)", (process / "status").read_text(), re.MULTILINE)[0])


def wake_ups(processes: list[Path]) -> int:
    return sum(status_number(process, "voluntary_ctxt_switches") for process in processes)


def memory(rig: Rig) -> Iterator[Row]:
    """A sleeping job keeps one runner alive through a whole array."""
    cluster = rig.cluster("default")
    sleeper = cluster.run("sbatch", "--parsable", "-o", "/dev/null", "--wrap", "sleep 600")
    cluster.run(*array_of(trivial_script(rig)))
    time.sleep(1)
    processes = cluster.processes()
    peak = max(status_number(process, "VmHWM") for process in processes) / 1024
    yield Row("the runner's peak memory", None, Claim("{:.1f} MiB", peak, most=10))
    before = wake_ups(processes)
    time.sleep(3)
    woken = wake_ups(processes) - before
    yield Row("while a job sleeps for 3 s", None, Claim("{:.0f} wake-ups", woken, most=0))
    cluster.run("scancel", sleeper)
    time.sleep(1)
    yield Row("with no job", None, Claim("{:.0f} processes", len(cluster.processes()), most=0))


BENCHMARKS: dict[str, Callable[[Rig], Iterator[Row]]] = {
    "commands": short_commands,
    "syncing": syncing,
    "latency": latency,
    "names": node_names,
    "array": array,
    "memory": memory,
    "simulation": growth.simulation,
    "sites": growth.sites,
    "dependencies": growth.dependencies,
    "accounts": growth.accounts,
    "control": growth.control,
    "scale": scale,
}


def print_line(*cells: object) -> None:
    print(LAYOUT.format(*(str(cell or "") for cell in cells)).rstrip(), flush=True)


def report(rig: Rig, names: list[str]) -> None:
    claims: list[Claim] = []
    print_line("Work", "Time", "Result (target)", rig.slurm and "Real Slurm (target)")
    for name in names:
        for row in BENCHMARKS[name](rig):
            print_line(row.work, row.seconds and duration(row.seconds), row.claim, row.against_slurm)
            claims += filter(None, [row.claim, row.against_slurm])
    print(f"{sum(claim.holds() for claim in claims)} of {len(claims)} targets hold.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--reference", default="", help="a command that runs its arguments on a real Slurm")
    parser.add_argument("--reference-start", default="", help="a shell command that starts that Slurm")
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", help=", ".join(BENCHMARKS))
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {min(unknown)}; there are {', '.join(BENCHMARKS)}")
    if options.reference_start and not options.reference:
        parser.error("--reference-start needs --reference")

    with tempfile.TemporaryDirectory(prefix="mocksched-bench.") as folder:
        slurm = shlex.split(options.reference.replace("{scheduler}", "slurm"))
        rig = Rig(options.build.resolve(), Path(folder).resolve(), slurm)
        try:
            if options.reference_start:
                rig.start_slurm(options.reference_start)
            report(rig, options.names or list(BENCHMARKS))
        finally:
            rig.close()


if __name__ == "__main__":
    main()
