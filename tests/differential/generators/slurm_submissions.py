"""Submissions that cannot start yet: the verdict, the message and the resolved job."""

from random import Random

from slurm_options import PRELUDE, count, geometry, gpus, memory, node_choice, policy
from trial import Generator

PARTITIONS = ("batch", "debug", "debug", "gpu", "private", "maint", "debug,batch", "batch,gpu", "gpu,debug")


def trial(random: Random) -> str:
    if random.random() < 0.25:
        where = ["--partition=gpu", *gpus(random)]
    else:
        where = count(random, 0.4, "--partition", *PARTITIONS)
    wait = "--hold" if random.random() < 0.2 else "--begin=2095-01-01"
    options = [*where, *geometry(random), *memory(random), *node_choice(random), *policy(random)]
    return " ".join(["resolve", wait, *options])


GENERATOR = Generator("slurm", trial, PRELUDE)
