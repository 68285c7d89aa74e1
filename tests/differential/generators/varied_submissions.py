"""Submissions to the varied site: threads, memory bounds, defaults for GPUs and enforced partition limits."""

from random import Random

from slurm_options import PRELUDE, count, geometry, gpus, memory, policy
from trial import Generator

PARTITIONS = "smt smt smt percpu percpu pernode wide even debug debug,batch private".split()


def trial(random: Random) -> str:
    if random.random() < 0.25:
        where = ["--partition=acc", *gpus(random)]
    else:
        where = count(random, 0.9, "--partition", *PARTITIONS)
    options = [*where, *geometry(random), *memory(random), *policy(random)]
    return " ".join(["resolve --begin=2095-01-01", *options])


GENERATOR = Generator("slurm", trial, PRELUDE, site="varied")
