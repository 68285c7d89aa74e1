"""Jobs that start side by side on a site with random settings: what each gets, and which are left running."""

from random import Random

from slurm_options import PRELUDE, count
from slurm_sites import job_options, site
from trial import Generator


def job(random: Random, number: int) -> str:
    return " ".join([f"place -J job{number}", *job_options(random), *count(random, 0.5, "--time", 10, 25)])


def trial(random: Random) -> str:
    jobs = (job(random, number) for number in range(3))
    return "; ".join([*jobs, "squeue -h -t R -S j -o %j", "clear_queue"])


GENERATOR = Generator("slurm", trial, PRELUDE, cost=10, amend_site=site, batch_size=5)
