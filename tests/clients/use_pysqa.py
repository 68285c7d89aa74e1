"""use_pysqa.py SCHEDULER work|glance: has pysqa submit, list and delete jobs, and prints what it saw."""

import os
import subprocess
import sys
from pathlib import Path

from pysqa import QueueAdapter


def wait(job: int, *options: str) -> None:
    subprocess.run(["mocksched", "wait", *options, str(job)], check=False, stdout=sys.stderr)


def work(queue: QueueAdapter, running: str, options: dict[str, object]) -> None:
    wait(queue.submit_job(job_name="square", command="expr 7 '*' 7", **options))
    print(Path("time.out").read_text().strip())

    job = queue.submit_job(job_name="hang", command="sleep 600", **options)
    wait(job, "--state", running)
    print([(row.jobname.strip(), row.status) for row in queue.get_queue_status().itertuples()])
    queue.delete_job(job)
    wait(job)

    print("refused:", queue.submit_job(command="true", **options | {"partition": "nowhere"}))


def glance(queue: QueueAdapter, options: dict[str, object]) -> None:
    """Asks for a job's status straight after submitting it and after deleting it, with no wait."""
    job = queue.submit_job(job_name="hang", command="sleep 600", **options)
    first = queue.get_status_of_job(job)
    queue.delete_job(job)
    print(first, queue.get_status_of_job(job))


if __name__ == "__main__":
    queue = QueueAdapter(queue_type=sys.argv[1])
    partition, running = {"SLURM": ("batch", "RUNNING"), "SGE": ("smp", "r")}[sys.argv[1]]
    options = {"working_directory": os.getcwd(), "cores": 2, "run_time_max": 300, "partition": partition}
    if sys.argv[2] == "work":
        work(queue, running, options)
    else:
        glance(queue, options)
