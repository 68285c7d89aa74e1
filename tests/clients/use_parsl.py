"""use_parsl.py SCHEDULER SCENARIO: has Parsl do one piece of work, and prints the outcome."""

import sys

import parsl
from listeners import listening_addresses
from parsl.executors import HighThroughputExecutor
from parsl.launchers import SrunLauncher
from parsl.providers import GridEngineProvider, SlurmProvider


# Parsl polls once a minute, and has no setting for it.
class QuickSlurmProvider(SlurmProvider):
    status_polling_interval = 1


class QuickGridEngineProvider(GridEngineProvider):
    status_polling_interval = 1


def load(worker_init: str = "") -> parsl.DataFlowKernel:
    common = {"walltime": "00:05:00", "init_blocks": 1, "max_blocks": 1, "worker_init": worker_init}
    if sys.argv[1] == "slurm":
        provider = QuickSlurmProvider(
            "batch", account="physics", nodes_per_block=2, mem_per_node=1, launcher=SrunLauncher(), **common
        )
    else:
        provider = QuickGridEngineProvider(queue="all.q", scheduler_options="#$ -V", **common)
    executor = HighThroughputExecutor(address="127.0.0.1", max_workers_per_node=1, provider=provider)
    return parsl.load(parsl.Config(executors=[executor], strategy_period=0.5, usage_tracking=0))


@parsl.python_app
def square(number):
    return number * number


@parsl.python_app
def total(inputs=()):
    return sum(inputs)


@parsl.bash_app
def shell(command, stdout=None):
    return command


def work() -> None:
    with load():
        print(total(inputs=[square(number) for number in range(10)]).result())
        shell('echo "in job ${SLURM_JOB_ID:-$JOB_ID}"', stdout="where.txt").result()
        print("exit code", shell("exit 3").exception().exitcode)
        print("listening on", *listening_addresses())


def broken_worker() -> None:
    with load(worker_init="echo no such module >&2; exit 3"):
        error = square(2).exception()
        print(type(error).__name__, "quoting the job" if "no such module" in str(error) else "alone")


if __name__ == "__main__":
    {"work": work, "broken-worker": broken_worker}[sys.argv[2]]()
