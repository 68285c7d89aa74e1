"""use_executorlib.py CASE: has executorlib run functions on several MPI ranks, and prints what came back."""

import socket
import sys
from subprocess import CalledProcessError

from executorlib import SlurmClusterExecutor, SlurmJobExecutor

# The template of pysqa 0.3 asks for one task, in which Slurm has no room for several ranks.
TEMPLATE = """#!/bin/bash
#SBATCH -D {{working_directory}} -n {{cores}} -p {{partition or "batch"}}
{% if dependency_list %}#SBATCH -d afterok:{{dependency_list | join(":")}}{% endif %}
{{command}}
"""


def cluster() -> SlurmClusterExecutor:
    return SlurmClusterExecutor(cache_directory="cache", resource_dict={"submission_template": TEMPLATE})


def share(value: int) -> str:
    from mpi4py import MPI

    world = MPI.COMM_WORLD
    return f"{world.rank}/{world.size} on {socket.gethostname()}: {world.allreduce(value * (world.rank + 1))}"


def divide(divisor: int) -> int:
    from mpi4py import MPI

    return MPI.COMM_WORLD.allreduce(1) // divisor


def steps() -> None:
    """Inside a job. The workers connect to the batch node by its name."""
    resources = {"cores": 4, "num_nodes": 2}
    with SlurmJobExecutor(max_cores=4, resource_dict=resources, pmi_mode="pmi2") as executor:
        print(*executor.submit(share, 7).result(), sep="\n")


def jobs() -> None:
    with cluster() as executor:
        ranks = executor.submit(divide, 1, resource_dict={"cores": 3})
        print(executor.submit(sum, ranks).result())


def failures() -> None:
    with cluster() as executor:
        raised = executor.submit(divide, 0, resource_dict={"cores": 2}).exception()
        print(type(raised).__name__)
        refused = executor.submit(divide, 1, resource_dict={"cores": 2, "partition": "nowhere"}).exception()
        assert isinstance(refused, CalledProcessError)
        print(refused.output.splitlines()[0])


if __name__ == "__main__":
    {"steps": steps, "jobs": jobs, "failures": failures}[sys.argv[1]]()
