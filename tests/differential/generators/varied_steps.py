"""Steps on nodes with two threads a core, and in jobs with GPUs on several nodes."""

from random import Random

from generators.slurm_steps_in_jobs import TASK
from slurm_steps import PRELUDE, step_gpus, step_shape
from trial import Generator, sometimes

THREADED = ("-n1", "-n4", "-c4", "-n2 -c3", "-N2 -n4 -c2", "-N2 --ntasks-per-node=3", "-N1 --exclusive")
ONE_THREAD = ("--hint=nomultithread", "--threads-per-core=1")
WITH_GPUS = (
    "--gres=gpu:2 --ntasks-per-node=2", "--gpus-per-node=4 --ntasks-per-node=4", "--gpus=8 -n8",
    "--gpus-per-task=1 --ntasks-per-node=2", "--gres=gpu:1",
)  # fmt: skip


def trial(random: Random) -> str:
    if random.random() < 0.5:
        job = ["-p acc -N2", random.choice(WITH_GPUS)]
        steps = [step_shape(random, 2) + step_gpus(random) for _ in range(3)]
    else:
        job = ["-p smt", random.choice(THREADED), *sometimes(random, 0.5, *ONE_THREAD)]
        threads = (*ONE_THREAD, "--threads-per-core=2")
        steps = [step_shape(random, 2) + sometimes(random, 0.2, *threads) for _ in range(3)]
    script = "; ".join(" ".join(["./step srun", *options, "./task"]) for options in steps)
    return " ".join([random.choice(["allocate", "batch"]), f"'{script}'", *job])


GENERATOR = Generator("slurm", trial, PRELUDE + TASK, cost=10, site="varied")
