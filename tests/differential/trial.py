"""What a generator is made of.

A generator is a file in generators/ that defines `GENERATOR`. Its trials are shell text, run like a
conformance case of its scheduler's suite: `t`, `as`, `eventually` and all of suite.sh are at hand.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

SiteFiles = dict[str, str]  # by name, as in the folder NAME.site of a conformance case


@dataclass(frozen=True)
class Generator:
    scheduler: str  # "slurm" or "sge"
    trial: Callable[[Random], str]  # must leave the cluster as it found it
    prelude: str = ""  # run once before each batch of trials
    cost: int = 1  # a run makes COUNT / cost of its trials
    site: str | None = None  # a folder of sites/, if the reference is set up from that instead
    amend_site: Callable[[Random], SiteFiles] | None = None  # the reference is booted anew for each batch
    batch_size: int = 250


def sometimes(random: Random, chance: float, *choices: str) -> list[str]:
    """One of the choices with that chance, else nothing."""
    return [random.choice(choices)] if random.random() < chance else []
