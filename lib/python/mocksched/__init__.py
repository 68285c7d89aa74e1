"""A Slurm or Grid Engine cluster for tests. The pytest fixture `mocksched` gives each test a `Cluster`."""

from mocksched.cluster import Cluster
from mocksched.command import MockschedError
from mocksched.records import Call, Job

__all__ = ["Call", "Cluster", "Job", "MockschedError"]

# The package is pytest's entry point, so that a conftest.py may name the plugin's module too.
pytest_plugins = ["mocksched.pytest_plugin"]
