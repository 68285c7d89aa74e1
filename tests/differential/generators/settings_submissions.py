"""One submission to a site with random settings: its verdict, its messages and the job as it is resolved."""

from random import Random

from slurm_options import PRELUDE, count, policy
from slurm_sites import job_options, site
from trial import Generator


def trial(random: Random) -> str:
    words = [*job_options(random), *policy(random), *count(random, 0.1, "--array", "1-3", "1-4", "0-8:4")]
    return " ".join(["resolve --begin=2095-01-01", *words])


GENERATOR = Generator("slurm", trial, PRELUDE, amend_site=site, batch_size=40)
