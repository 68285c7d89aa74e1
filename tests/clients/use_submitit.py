"""use_submitit.py SCENARIO: has submitit do one piece of work, and prints the outcome."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import submitit


def make_executor(**parameters: object) -> submitit.AutoExecutor:
    executor = submitit.AutoExecutor(folder="logs/%j")
    assert executor.cluster == "slurm"
    executor.update_parameters(
        timeout_min=5, mem_gb=1, slurm_account="physics", slurm_partition="batch", **parameters
    )
    return executor


def square(number: int) -> int:
    return number * number


def place() -> str:
    task = submitit.JobEnvironment()
    return f"rank {task.global_rank}/{task.num_tasks} local {task.local_rank} on {task.hostnames[task.node]}"


def divide_by_zero() -> float:
    return 1 / 0


def wait_for_signals() -> None:
    Path("started").touch()
    while True:
        signal.pause()


class Training:
    """Never finishes unless it is resumed from a checkpoint."""

    def __call__(self, resumed: bool = False) -> str:
        if not resumed:
            wait_for_signals()
        return f"resumed, restart {os.environ['SLURM_RESTART_COUNT']}"

    def checkpoint(self, resumed: bool = False) -> submitit.helpers.DelayedSubmission:
        return submitit.helpers.DelayedSubmission(self, resumed=True)


def mocksched(*arguments: str) -> None:
    subprocess.run(["mocksched", *arguments], check=True, stdout=sys.stderr)


def await_start() -> None:
    while not Path("started").exists():
        time.sleep(0.02)


def array() -> None:
    jobs = make_executor(slurm_array_parallelism=2).map_array(square, range(4))
    print([job.result() for job in jobs])


def tasks() -> None:
    print(*make_executor(nodes=2, tasks_per_node=2).submit(place).results(), sep="\n")


def failure() -> None:
    error = make_executor().submit(divide_by_zero).exception()
    print(type(error).__name__, "ZeroDivisionError" in str(error))


def cancel() -> None:
    job = make_executor().submit(wait_for_signals)
    await_start()
    job.cancel()
    print(job.watcher.get_state(job.job_id, mode="force").split()[0])


def requeue() -> None:
    job = make_executor().submit(Training())
    await_start()
    mocksched("advance", "210s")  # the warning comes 90 s before the five minutes are up
    mocksched("wait", "--advance", job.job_id)  # a requeued job is held back for two minutes
    print(job.result())


SCENARIOS = {scenario.__name__: scenario for scenario in (array, tasks, failure, cancel, requeue)}

if __name__ == "__main__":
    SCENARIOS[sys.argv[1]]()
