"""Mixes of GPU options over several nodes: plain, with defaults for each GPU, and with threads."""

from random import Random

from slurm_options import PRELUDE, gpu_mix
from trial import Generator

NODES = {"gpus": 3, "acc": 2, "deep": 3}


def trial(random: Random) -> str:
    partition = random.choice(list(NODES))
    return " ".join([f"verdict --partition={partition}", *gpu_mix(random, NODES[partition])])


GENERATOR = Generator("slurm", trial, PRELUDE, site="varied")
