"""use_dask.py SCHEDULER SCENARIO: has dask-jobqueue do one piece of work, and prints the outcome."""

import asyncio
import os
import subprocess
import sys

from dask_jobqueue import JobQueueCluster, SGECluster, SLURMCluster
from distributed import Client
from listeners import listening_addresses

SCHEDULER = sys.argv[1]
CLUSTER, QUEUE, JOB_ID, CANCEL = {
    "slurm": (SLURMCluster, "batch", "SLURM_JOB_ID", "scancel"),
    "sge": (SGECluster, "all.q", "JOB_ID", "qdel"),
}[SCHEDULER]


def make_cluster(queue: str = QUEUE, **options: object) -> JobQueueCluster:
    return CLUSTER(
        queue=queue,
        cores=1,
        memory="1GB",
        walltime="00:05:00",
        nanny=False,
        log_directory="logs",
        scheduler_options={"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_extra_args=["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
        **options,
    )


def work() -> None:
    with make_cluster() as cluster, Client(cluster) as client:
        cluster.scale(jobs=2)
        client.wait_for_workers(2)
        jobs = client.run(os.getenv, JOB_ID)
        squares = client.map(pow, range(100), [2] * 100)
        print(client.submit(sum, squares).result(), "from", len(set(jobs.values())), "jobs")
        print("listening on", *listening_addresses())

        lost = next(iter(jobs.values()))
        subprocess.run([CANCEL, lost], check=True, stdout=sys.stderr)
        subprocess.run(["mocksched", "wait", lost], check=False, stdout=sys.stderr)
        print(client.submit(sum, squares[:50]).result(), "after losing one")


async def submit_to_missing_queue() -> None:
    async with make_cluster(queue="nowhere", asynchronous=True) as cluster:
        try:
            await cluster.job_cls(cluster.scheduler_address, **cluster.new_spec["options"])
        except RuntimeError as error:
            print(str(error).partition("stderr:\n")[2].splitlines()[0])


if __name__ == "__main__":
    {"work": work, "refusal": lambda: asyncio.run(submit_to_missing_queue())}[sys.argv[2]]()
