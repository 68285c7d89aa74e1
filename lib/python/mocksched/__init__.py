"""A Slurm or Grid Engine cluster for tests. The pytest fixture `mocksched` gives each test a `Cluster`."""

from mocksched.cluster import Cluster
from mocksched.command import MockschedError
from mocksched.records import Call, Job

__all__ = ["Call", "Cluster", "Job", "MockschedError"]
