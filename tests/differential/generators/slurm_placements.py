"""A few jobs that start side by side: which nodes each gets, and how its tasks are spread."""

from random import Random

from slurm_options import PRELUDE, geometry, gpus, memory, node_choice
from trial import Generator


def job(random: Random) -> str:
    where = ["--partition=gpu", *gpus(random)] if random.random() < 0.2 else node_choice(random)
    return " ".join(["place", *where, *geometry(random), *memory(random)])


def trial(random: Random) -> str:
    return "; ".join([*(job(random) for _ in range(3)), "clear_queue"])


GENERATOR = Generator("slurm", trial, PRELUDE, cost=10)
