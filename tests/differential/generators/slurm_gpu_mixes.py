"""GPU options mixed with counts for each socket or core, and with --overcommit: taken or not."""

from random import Random

from slurm_options import PRELUDE, gpu_mix
from trial import Generator


def trial(random: Random) -> str:
    return " ".join(["verdict --partition=gpu", *gpu_mix(random, 1)])


GENERATOR = Generator("slurm", trial, PRELUDE)
