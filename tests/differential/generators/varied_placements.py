"""Jobs side by side on the varied site: threads, weights, least-loaded order, GPUs on several nodes."""

from random import Random

from slurm_options import PRELUDE, geometry, gpus, memory
from trial import Generator

GPU_PARTITIONS = ("acc", "gpus", "deep")


def job(random: Random, partition: str) -> str:
    wanted_gpus = gpus(random) if partition in GPU_PARTITIONS else []
    return " ".join([f"place --partition={partition}", *wanted_gpus, *geometry(random), *memory(random)])


def trial(random: Random) -> str:
    partition = random.choice(("smt", "smt", "even", *GPU_PARTITIONS))
    return "; ".join([*(job(random, partition) for _ in range(3)), "clear_queue"])


GENERATOR = Generator("slurm", trial, PRELUDE, cost=10, site="varied")
