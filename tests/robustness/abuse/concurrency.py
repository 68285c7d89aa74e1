"""32 processes make one cluster at once and submit jobs, while others cancel and query."""

import random
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from cluster import Cluster, expect, expect_none, parse_arguments, private_cluster, repeated

SUBMITTERS = 32
USERS = ["ann", "bob", "cat", "dan"]
CAPPED = "dan"  # none of this user's jobs ends, so the limits are met exactly
MOST_RUNNING = 3


@dataclass
class Dialect:
    site: str
    submit: list[str]
    refusal: str | None  # for a job past the limit on submissions
    cancel: str
    too_late: str  # what a cancellation may say of a job that has just ended
    queue: list[str]
    running: str  # matches a running job's line, and captures its user
    active: str
    queries: list[list[str]]


DIALECTS = {
    "slurm": Dialect(
        site=f"""MockAcceptAny=yes
            AccountingStorageEnforce=associations,limits,qos
            NodeName=n[1-4] CPUs=8
            PartitionName=batch Nodes=ALL Default=YES
            QOS=normal MaxJobsPerUser={MOST_RUNNING} MaxSubmitJobsPerUser=ROOM
            Account=default
            User=* Account=default
            """,
        submit=["sbatch", "--parsable", "-o", "/dev/null", "--wrap", "true"],
        refusal="QOSMaxSubmitJobPerUserLimit",
        cancel="scancel",
        too_late="",
        queue=["squeue", "-h", "-t", "PD,R", "-o", "%u %t"],
        running=r"^(\w+) R$",
        active=r"^(\w+) ",
        queries=[["sinfo"], ["sacct", "-j", "1,2,3"], ["scontrol", "show", "node"]],
    ),
    "sge": Dialect(
        site=f"""MockDialect=sge
            MockAcceptAny=yes
            NodeName=n[1-4] CPUs=8
            Queue=all.q Hosts=n[1-4] Slots=8
            Quota=per_user Users={{*}} Limit=slots={MOST_RUNNING}
            """,
        submit=["qsub", "-terse", "-o", "/dev/null", "-j", "y", "-b", "y", "true"],
        refusal=None,
        cancel="qdel",
        too_late=r'(denied: job "\d+" does not exist|job \d+ is already in deletion)\n',
        queue=["qstat", "-u", "*"],
        running=r" true +(\w+) +[rt] ",
        active=r" true +(\w+) ",
        queries=[["qhost"], ["qstat", "-g", "c"], ["qquota", "-u", "*"]],
    ),
}


class Trial:
    def __init__(self, cluster: Cluster, dialect: Dialect, seed: int, room: int) -> None:
        self.room = room  # how many jobs a user may have, where the dialect has such a limit
        self.cluster, self.dialect, self.seed = cluster, dialect, seed
        self.together = threading.Barrier(SUBMITTERS)
        self.exists, self.finished = threading.Event(), threading.Event()
        self.printed: list[tuple[str, str]] = []
        self.doomed: list[tuple[str, str]] = []
        self.calls: list[str] = []

    def make_cluster(self) -> None:
        self.together.wait()
        status, _, errors = self.cluster.run("mocksched", "init", "--site", "./site.conf")
        expect(not status or "there is already a cluster" in errors, f"init failed: {errors}")
        self.calls += [] if status else ["clusters made"]
        self.exists.set()

    def submit(self, number: int, count: int) -> None:
        dice = random.Random(f"{self.seed} submitter {number}")
        user = USERS[number % len(USERS)]
        self.make_cluster()
        for _ in range(count):
            lasts = user == CAPPED or dice.random() < 0.6
            status, output, errors = self.cluster.run(
                *self.dialect.submit, user=user, MOCKSCHED_SIMULATE="1d" if lasts else ""
            )
            if status == 1 and self.dialect.refusal and self.dialect.refusal in errors:
                self.calls.append("refused at the limit")
                continue
            expect(not status and not errors, f"a submission exited with {status}: {errors}")
            self.printed.append((output.strip(), user))
            if user != CAPPED and (lasts or dice.random() < 0.3):
                self.doomed.append((output.strip(), user))

    def cancel(self) -> None:
        while self.doomed or not self.finished.wait(0.01):
            batch, self.doomed[:8] = self.doomed[:8], []
            for user in {user for _, user in batch}:
                ids = [job for job, owner in batch if owner == user]
                status, output, errors = self.cluster.run(self.dialect.cancel, *ids, user=user)
                excused = self.dialect.too_late and re.search(self.dialect.too_late, output)
                expect(not errors and (not status or excused), f"a cancellation failed: {output}{errors}")
                self.calls += ["cancelled"] * len(ids)

    def look(self) -> tuple[Counter[str], Counter[str]]:
        """One call reads one moment, so the limits must hold in what it prints."""
        queue = self.cluster.output(*self.dialect.queue)
        running = Counter(re.findall(self.dialect.running, queue, re.M))
        active = Counter(re.findall(self.dialect.active, queue, re.M))
        expect_none("too many run", (item for item in running.items() if item[1] > MOST_RUNNING))
        if self.dialect.refusal:
            expect_none("too many are queued", (item for item in active.items() if item[1] > self.room))
        return running, active

    def query(self, number: int) -> None:
        dice = random.Random(f"{self.seed} reader {number}")
        while not self.finished.wait(0.02):
            if self.exists.is_set():
                self.look()
                self.cluster.output(*dice.choice(self.dialect.queries))
                self.calls += ["queries"] * 2


def main() -> None:
    options = parse_arguments(__doc__, "--jobs", 4)
    dialect = DIALECTS[options.dialect]
    tried = SUBMITTERS // len(USERS) * options.jobs
    room = tried * 3 // 4
    with private_cluster() as cluster, ThreadPoolExecutor(SUBMITTERS + 3) as threads:
        (cluster.work / "site.conf").write_text(dialect.site.replace("ROOM", str(room)))
        trial = Trial(cluster, dialect, options.seed, room)
        others = [threads.submit(trial.cancel), *(threads.submit(trial.query, number) for number in range(2))]
        try:
            list(threads.map(trial.submit, range(SUBMITTERS), [options.jobs] * SUBMITTERS))
        finally:
            trial.finished.set()
        for other in others:
            other.result()

        expected = (1, MOST_RUNNING, room if dialect.refusal else tried)
        found = (trial.calls.count("clusters made"), *(counts[CAPPED] for counts in trial.look()))
        expect(found == expected, f"clusters, running and queued jobs are {found}, not {expected}")
        cluster.output(dialect.cancel, "-u", CAPPED, user=CAPPED)
        cluster.drain()
        expect_none("ids printed twice", repeated(job for job, _ in trial.printed))
        jobs = cluster.jobs()
        expect_none("jobs lost or invented", set(trial.printed) ^ {(job["id"], job["user"]) for job in jobs})
        expect_none("jobs failed", (job for job in jobs if job["state"] not in ("COMPLETED", "CANCELLED")))
        print(f"concurrency, {options.dialect}: {len(jobs)} jobs,", dict(Counter(trial.calls)))


if __name__ == "__main__":
    main()
