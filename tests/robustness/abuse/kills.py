"""Sends SIGKILL at random to commands, the runner and shepherds, and checks that nothing is lost or stuck."""

import random
import re
import subprocess
import time
from collections import Counter
from dataclasses import dataclass

from cluster import (
    PATIENCE,
    Cluster,
    expect,
    expect_none,
    kill_if,
    parse_arguments,
    private_cluster,
    processes,
    read_proc,
    repeated,
)

KILLS_PER_CLUSTER = 250

# All of an attempt's processes hold the lock, so a later attempt that finds it taken has started too early.
SCRIPT = r"""#!/bin/sh
job=${SLURM_ARRAY_JOB_ID:-${SLURM_JOB_ID:-$JOB_ID}}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
case ${SGE_TASK_ID-} in [0-9]*) job=$job.$SGE_TASK_ID ;; esac
echo "$job $MOCKSCHED_ATTEMPT" >>started
exec 9>"lock.$job"
flock -n -E 99 9
[ $? != 99 ] || echo "$job" >>overlapped
"$@" && echo "$job" >>finished
"""


@dataclass
class Dialect:
    site: str
    submit: list[str]
    variants: list[list[str]]
    after: str
    launchers: list[list[str]]  # what a script may put before its work
    controls: list[list[str]]  # each takes an id
    others: list[list[str]]


DIALECTS = {
    "slurm": Dialect(
        site="default",
        submit=["sbatch", "--parsable", "-o", "/dev/null"],
        variants=[["--requeue"], ["--requeue"], ["--no-requeue"], ["--array=1-3%2"], ["--wait"]],
        after="--dependency=afterany:{}",
        launchers=[[], [], ["srun"]],
        controls=[["scancel"], ["scontrol", "requeue"], ["scontrol", "show", "job"], ["sacct", "-j"]],
        others=[["squeue"], ["srun", "sleep", "0.02"], ["salloc", "sleep", "0.02"], ["mocksched", "wait"]],
    ),
    "sge": Dialect(
        site="default-sge",
        submit=["qsub", "-terse", "-cwd", "-S", "/bin/sh", "-j", "y", "-o", "/dev/null"],
        variants=[["-r", "y"], ["-r", "y"], ["-r", "n"], ["-t", "1-3", "-tc", "2"], ["-sync", "y"]],
        after="-hold_jid {}",
        launchers=[[]],
        controls=[["qdel"], ["qmod", "-rj"], ["qstat", "-j"], ["qalter", "-N", "other"]],
        others=[["qstat"], ["qhost", "-j"], ["mocksched", "wait"]],
    ),
}
WAITS = {"--wait", "-sync", "wait", "srun", "salloc"}


class Trial:
    def __init__(self, cluster: Cluster, dialect: Dialect, dice: random.Random) -> None:
        self.cluster, self.dialect, self.dice = cluster, dialect, dice
        self.printed: list[str] = []
        self.counts: Counter[str] = Counter()
        self.usual_time = 0.01  # follows the machine's load, so that kills fall all through a command

    def choose_command(self) -> list[str]:
        dialect, dice = self.dialect, self.dice
        recent = dice.choice(self.printed[-5:]) if self.printed else None
        if recent and dice.random() < 0.35:
            return dice.choice([*(control + [recent] for control in dialect.controls), *dialect.others])
        after = dialect.after.format(recent).split() if recent and dice.random() < 0.2 else []
        work = [*dice.choice(dialect.launchers), "sleep", dice.choice(["0", "0.02", "0.1"])]
        return [*dialect.submit, *dice.choice(dialect.variants), *after, "job.sh", *work]

    def run_command(self, argv: list[str], spare: bool) -> None:
        process = self.cluster.start(*argv)
        lifetime = PATIENCE if spare else self.dice.random() * self.usual_time
        try:
            output, errors = process.communicate(timeout=lifetime)
        except subprocess.TimeoutExpired:
            process.kill()
            output, errors = process.communicate(timeout=PATIENCE)
            expect(not spare, f"{argv} hung")
        if not spare and not WAITS & set(argv):
            self.usual_time *= 1.05 if process.returncode < 0 else 0.9
        self.counts["commands killed"] += process.returncode == -9
        crashed = process.returncode < 0 and process.returncode != -9
        expect(not crashed and not re.search("cannot|bug in", errors), f"{argv} broke: {errors}")
        if argv[0] == self.dialect.submit[0]:
            expect(output or process.returncode == -9, f"{argv} failed: {errors}")
            self.printed += re.findall(r"\A\d+", output)

    def kill_keepers(self) -> None:
        """The runner, a shepherd, or all of them at once."""
        keepers = processes(self.cluster.is_keeper)
        # Only the runner holds a lock.
        runners = [pid for pid in keepers if b"POSIX" in self.locks_of(pid)]
        shepherds = [pid for pid in keepers if pid not in runners]
        victims = self.dice.choice([runners, shepherds, shepherds[-1:], shepherds[:1], keepers])
        for pid in victims:
            self.counts["runners killed" if pid in runners else "shepherds killed"] += kill_if(
                pid, self.cluster.is_keeper
            )

    @staticmethod
    def locks_of(pid: int) -> bytes:
        return b"".join(read_proc(pid, f"fdinfo/{descriptor}") for descriptor in range(3, 8))

    def lines_of(self, name: str) -> list[str]:
        path = self.cluster.work / name
        return path.read_text().splitlines() if path.exists() else []

    def check(self) -> None:
        self.cluster.drain()
        listed = self.cluster.jobs()
        expect_none("ids printed twice", repeated(self.printed))
        expect_none("jobs listed twice", repeated(job["id"] for job in listed))
        families = {re.split("[_.]", job["id"])[0] for job in listed}
        expect_none("printed ids lost", set(self.printed) - families)
        expect_none("attempts run twice", repeated(self.lines_of("started")))
        expect_none("attempts overlapped", self.lines_of("overlapped"))
        starts = Counter(line.split()[0] for line in self.lines_of("started"))
        allowed = Counter({job["id"]: job["restarts"] + 1 for job in listed})
        expect_none("run more often than requeued", starts - allowed)
        completed = {job["id"] for job in listed if job["state"] == "COMPLETED" and "job.sh" in job["argv"]}
        expect_none("completed without finishing", completed - set(self.lines_of("finished")))
        self.counts.update({"ids printed": len(self.printed), "attempts run": starts.total()})
        self.counts.update(job["state"] for job in listed)

    def run(self, kills: int) -> None:
        (self.cluster.work / "job.sh").write_text(SCRIPT)
        init = ["mocksched", "init", "--site", self.dialect.site]
        self.run_command(init, spare=False)
        self.cluster.run(*init)
        while sum(count for name, count in self.counts.items() if name.endswith("killed")) < kills:
            argv = self.choose_command()
            self.run_command(argv, spare=not WAITS & set(argv) and self.dice.random() < 0.5)
            if self.dice.random() < 0.7:
                time.sleep(self.dice.random() * self.usual_time)
                self.kill_keepers()
        # Whatever was killed, the cluster still runs a job.
        self.run_command([*self.dialect.submit, "job.sh", "true"], spare=True)
        self.check()
        expect_none("the last job did not run", {self.printed[-1]} - set(self.lines_of("finished")))


def main() -> None:
    options = parse_arguments(__doc__, "--kills", 60)
    totals: Counter[str] = Counter()
    for done in range(0, options.kills, KILLS_PER_CLUSTER):
        with private_cluster() as cluster:
            trial = Trial(cluster, DIALECTS[options.dialect], random.Random(f"{options.seed} {done}"))
            trial.run(min(KILLS_PER_CLUSTER, options.kills - done))
            totals += trial.counts
    print(f"kills, {options.dialect}:", dict(sorted(totals.items())))


if __name__ == "__main__":
    main()
