"""A line of the benchmark's table."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass
class Claim:
    """A figure, and the range that it should be in."""

    wording: str
    figure: float
    least: float = 0
    most: float = float("inf")

    def holds(self) -> bool:
        return self.least <= self.figure <= self.most

    def __str__(self) -> str:
        target = f">= {self.least:g}" if self.least else f"<= {self.most:g}"
        return f"{self.wording.format(self.figure)} ({target}) {'ok' if self.holds() else 'MISSED'}"


@dataclass
class Row:
    work: str
    seconds: float | None
    claim: Claim | None = None
    against_slurm: Claim | None = None


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms" if seconds < 0.1 else f"{seconds:.2f} s"
