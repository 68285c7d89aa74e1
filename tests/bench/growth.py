"""How the cost of a command grows with jobs, dependencies, users and tasks. Times are CPU time."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rig import FROZEN, Cluster, Cost, Rig, output_of
from rows import Claim, Row

JOBS = 10_000
LEAST_RATE = 10_000  # jobs a second
MOST_GROWTH = 13  # for ten times the work
MOST_MEGABYTES = 100
ADMINISTRATOR = ["env", "MOCKSCHED_USER=slurm"]


def median_seconds(rig: Rig, cluster: Cluster, work: Callable[[Cluster], Cost], rounds: int = 3) -> float:
    """Each round works on a copy."""
    return statistics.median(work(rig.copy(cluster)).seconds for _ in range(rounds))


def grown(work: str, sizes: tuple[int, int], seconds: list[float]) -> Row:
    small, large = sizes
    most = MOST_GROWTH * large / small / 10
    claim = Claim(f"{{:.1f}}x the time of {small:,}", seconds[1] / seconds[0], most=most)
    return Row(work.format(f"{large:,}"), seconds[1], claim)


def simulation(rig: Rig) -> Iterator[Row]:
    few = median_seconds(rig, rig.loaded("jean-zay", JOBS), Cluster.finish)
    cluster = rig.cluster("jean-zay", *FROZEN)
    load = cluster.cost("mocksched", "load", "--jobs", str(JOBS * 10), "--users", "20")
    yield Row(f"submitting {JOBS * 10:,} jobs with `load`", load.seconds)
    many = cluster.finish().seconds
    rate = Claim("{:,.0f} jobs a second", JOBS * 10 / many, LEAST_RATE)
    yield Row(f"simulating {JOBS * 10:,} jobs on jean-zay", many, rate)
    yield Row("the same", many, Claim(f"{{:.1f}}x the time of {JOBS:,}", many / few, most=12))
    sizes = (200, 2_000)
    seconds = [median_seconds(rig, rig.loaded("lumiere", jobs, users=5), Cluster.finish) for jobs in sizes]
    yield grown("simulating {} jobs of 5 users on lumiere", sizes, seconds)


def sites(rig: Rig) -> Iterator[Row]:
    """The same backlog weighs more on a small site, where each end is followed by a look at more of it."""
    for line in output_of(["mocksched", "sites"]).splitlines()[1:]:
        site = line.split()[0]
        seconds = median_seconds(rig, rig.loaded(site, JOBS), Cluster.finish)
        rate = Claim("{:,.0f} jobs a second", JOBS / seconds, LEAST_RATE)
        yield Row(f"simulating {JOBS:,} jobs on {site}", seconds, rate)


@dataclass
class Workload:
    name: str
    sizes: tuple[int, int]
    script: str  # submits $n jobs or tasks
    site: str = "default"

    def submitted(self, rig: Rig, size: int) -> Cluster:
        cluster = rig.cluster(self.site, *FROZEN)
        cluster.run("sh", "-ec", f"n={size}\n{SUBMITTERS}\n{self.script}")
        return cluster


SUBMITTERS = """
s() { sbatch --parsable -t 1 --wrap true "$@"; }
q() { qsub -terse -b y -l h_rt=60 "$@" true | cut -d. -f1; }
"""
EACH = "for i in $(seq $n); do {}; done"
ARRAY = "a=$(s -a 1-$n%10); "
DEPENDENCIES = [
    Workload("a singleton chain of {}", (200, 2_000), EACH.format("s -J x -d singleton")),
    Workload("{} singletons of 10 names", (200, 2_000), EACH.format("s -J x$((i % 10)) -d singleton")),
    Workload("an afterok chain of {}", (200, 2_000), "j=$(s); " + EACH.format("j=$(s -d afterok:$j)")),
    Workload("afterok on each of {} tasks", (200, 1_000), ARRAY + "s -d afterok:$(seq -s: -f ${a}_%g $n)"),
    Workload("a job after each of {} tasks", (200, 1_000), ARRAY + EACH.format("s -d afterok:${a}_$i")),
    Workload("{} jobs after one array", (200, 1_000), ARRAY + EACH.format("s -d afterok:$a")),
    Workload("{} jobs after an array's start", (200, 1_000), ARRAY + EACH.format("s -d after:$a")),
    Workload(
        "afterany on {} jobs",
        (200, 2_000),
        "s -d afterany:$(" + EACH.format("s -N 4 --exclusive") + " | paste -sd:)",
    ),
    Workload("aftercorr on {} throttled tasks", (1_000, 10_000), "s -a 1-$n%5 -d aftercorr:$(s -a 1-$n%10)"),
    Workload(
        "-hold_jid_ad on {} throttled tasks",
        (1_000, 10_000),
        "q -t 1-$n -tc 5 -hold_jid_ad $(q -t 1-$n -tc 10)",
        "default-sge",
    ),
    Workload(
        "-hold_jid on a name of {} jobs",
        (200, 2_000),
        EACH.format("q -N x -pe smp 8") + "; q -hold_jid x",
        "default-sge",
    ),
]


def dependencies(rig: Rig) -> Iterator[Row]:
    for load in DEPENDENCIES:
        seconds = [median_seconds(rig, load.submitted(rig, size), Cluster.finish) for size in load.sizes]
        yield grown(load.name, load.sizes, seconds)


def site_with_users(rig: Rig, users: int) -> str:
    """A hundred users share an account."""
    lines = ["Include builtin:classroom"]
    lines += [f"Account=a{account} MaxJobs=9" for account in range(users // 100 + 1)]
    lines += [f"User=u{user} Account=a{user // 100} MaxSubmitJobs=999" for user in range(users)]
    path = rig.folder / f"users{users}.conf"
    path.write_text("\n".join(lines) + "\n")
    return str(path)


def accounts(rig: Rig) -> Iterator[Row]:
    sizes = (490, 4_900)
    few, some, many = (rig.cluster(site_with_users(rig, users), *FROZEN) for users in (10, *sizes))
    hold = ["sbatch", "--parsable", "--hold", "--wrap", "true"]
    [job] = {cluster.run(*hold) for cluster in (few, many)}
    for name, words in {"squeue": [], "squeue -j": [job], "sacct -j": [job], "sbatch": hold[1:]}.items():
        small, large = rig.time(100, [cluster.command(*name.split(), *words) for cluster in (few, many)])
        claim = Claim("{:.2f}x that with 10", large / small, most=1.2)
        yield Row(f"{name}, {sizes[1]:,} users", large, claim)
    for verb in ["show assoc", "show user withassoc", "add user x account=a0", "modify user set MaxJobs=1"]:
        words = [*ADMINISTRATOR, "sacctmgr", "-i", *verb.split()]
        seconds = [median_seconds(rig, cluster, lambda copy: copy.cost(*words)) for cluster in (some, many)]
        yield grown(f"sacctmgr {verb}, {{}} users", sizes, seconds)


CONTROL = {
    "default": (
        ["sbatch", "--parsable", "-t", "1", "--wrap", "true", "-a", "1-{n}%100"],
        [
            "scontrol update job={id} comment=x",
            "scontrol hold {id}",
            "scontrol release {id}",
            "scontrol show job {id}",
            "scontrol requeue {id}",
            "scontrol uhold {id}_[1-{n}:2]",
            "scancel {id}",
        ],
    ),
    "default-sge": (
        ["qsub", "-terse", "-l", "h_rt=60", "-t", "1-{n}", "-tc", "100", "-b", "y", "true"],
        ["qalter -N x {id}", "qhold {id}", "qrls {id}", "qdel {id}"],
    ),
}


def control(rig: Rig) -> Iterator[Row]:
    """Each command meets an array that is pending, and then one whose tasks have nearly all run."""
    tasks = JOBS * 10
    for site, (submit, commands) in CONTROL.items():
        for state, minutes in [("pending", 0), ("long run", tasks // 100 - 5)]:
            cluster = rig.cluster(site, *FROZEN, "--set", f"MaxArraySize={tasks + 1}")
            job = cluster.run(*(word.format(n=tasks) for word in submit)).split(".")[0]
            cluster.run("mocksched", "advance", f"{minutes}m")
            for command in commands:
                # Slurm fails for the tasks that have ended.
                cost = cluster.cost(*command.format(id=job, n=tasks).split(), statuses=(0, 1))
                name = command.split(" job=")[0].split(" {")[0]
                claim = Claim("{:.0f} MB", cost.megabytes, most=MOST_MEGABYTES)
                yield Row(f"{name}, {tasks:,} tasks, {state}", cost.seconds, claim)
