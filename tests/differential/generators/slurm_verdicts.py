"""Dense mixes of shape, memory and GPU options: whether sbatch takes each, and `--test-only` too."""

from random import Random

from slurm_options import PRELUDE
from trial import Generator

SHAPES = {
    "--nodes": "1 2 3 1-3 2-3",
    "--ntasks": "1 2 3 4 8 12 24",
    "--cpus-per-task": "1 2 3 4 8",
    "--ntasks-per-node": "1 2 4 8",
    "--ntasks-per-socket": "1 2 4",
    "--ntasks-per-core": "1 2",
    "--mincpus": "2 4 8",
    "--sockets-per-node": "1 2",
    "--cores-per-socket": "2 4",
    "--threads-per-core": "1",
}
MEMORY = ("--mem=0", "--mem=15G", "--mem=20G", *(f"--mem-per-cpu={size}G" for size in (1, 2, 3, 5, 9, 17)))
GPUS = ("--gpus", "--gpus-per-node", "--gpus-per-task", "--gres=gpu")
FOR_EACH_GPU = ("--cpus-per-gpu=2", "--cpus-per-gpu=3", "--ntasks-per-gpu=2", "--mem-per-gpu=10G")


def gpu_options(random: Random) -> list[str]:
    option = random.choice(GPUS)
    gpus = f"{option}{':' if '=' in option else '='}{random.randint(1, 4)}"
    return ["--partition=gpu", gpus, *random.sample(FOR_EACH_GPU, random.randint(0, 1))]


def trial(random: Random) -> str:
    words = gpu_options(random) if random.random() < 0.4 else []
    for option in random.sample(list(SHAPES), random.randint(1, 3)):
        words.append(f"{option}={random.choice(SHAPES[option].split())}")
    words += random.sample(MEMORY, random.randint(0, 1))
    words += ["--exclusive"] * (random.random() < 0.1)
    return " ".join(["verdict", *words])


GENERATOR = Generator("slurm", trial, PRELUDE)
