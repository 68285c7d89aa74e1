"""Tests that fail or cannot start. tests/mocksched/pytest.bats reads what pytest says of them."""

import subprocess

import pytest

pytestmark = pytest.mark.mocksched(speed=0, start="2030-01-01")


def test_fails(mocksched):
    subprocess.run(["sbatch", "-Q", "--wait", "--wrap", "echo no input; exit 3"])
    pytest.fail("as planned", pytrace=False)


@pytest.fixture
def fails_at_teardown(mocksched):
    yield
    pytest.fail("in teardown", pytrace=False)


def test_teardown_fails(fails_at_teardown):
    subprocess.run(["squeue", "-h"])


def test_fails_without_its_cluster(mocksched):
    mocksched.run("destroy")
    pytest.fail("without a cluster", pytrace=False)


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(1, marks=pytest.mark.mocksched(sight="any")),
        pytest.param(2, marks=pytest.mark.mocksched("any", "--simulate")),
        pytest.param(3, marks=pytest.mark.mocksched(simulate="no")),
        pytest.param(4, marks=pytest.mark.mocksched(execute=True, simulate=True)),
        pytest.param(5, marks=pytest.mark.mocksched(faults="slow")),
    ],
)
def test_mistake(case):
    pytest.fail("it must not run")


@pytest.mark.parametrize("mocksched", ["default"])
def test_not_indirect(mocksched):
    pytest.fail("it must not run")
