"""Jobs that are held and then released, which skips the checks of submission: why each of them waits."""

from random import Random

from slurm_options import PRELUDE, count, geometry, gpus, memory, policy
from trial import Generator

FUNCTIONS = """
queue_up() {
  submit --hold -o /dev/null -J "$*" "$@" --wrap true 2>/dev/null && scontrol release "$job" 2>/dev/null
}
"""


def job(random: Random) -> str:
    if random.random() < 0.3:
        where = ["--partition=gpu", *gpus(random)]
    else:
        where = count(random, 0.4, "--partition", "debug", "maint")
    return " ".join(["queue_up", *where, *geometry(random), *memory(random), *policy(random)])


def trial(random: Random) -> str:
    jobs = [job(random) for _ in range(12)]
    return "; ".join([*jobs, "settled 'None$' '%j: %r'", "clear_queue"])


GENERATOR = Generator("slurm", trial, PRELUDE + FUNCTIONS, cost=100)
