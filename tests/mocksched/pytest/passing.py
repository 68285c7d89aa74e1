"""Tests that use the fixture as a tool's would. tests/mocksched/pytest.bats and the pip tests run them."""

import inspect
import os
import re
import shutil
import subprocess
import sys
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from mocksched import Call, Cluster, Job, MockschedError

BEFORE = dict(os.environ), os.getcwd()
NEW_YEAR = datetime(2030, 1, 1, tzinfo=timezone.utc)
frozen = pytest.mark.mocksched(simulate=True, speed=0, start=NEW_YEAR)


def sh(line):
    return subprocess.check_output(["bash", "-c", line], text=True).strip()


def states(cluster):
    return [job["state"] for job in cluster.jobs()]


def without_pytest(variables):
    return {name: value for name, value in variables.items() if not name.startswith("PYTEST_")}


@pytest.fixture(autouse=True, scope="module")
def all_is_restored():
    yield
    assert (without_pytest(os.environ), os.getcwd()) == (without_pytest(BEFORE[0]), BEFORE[1])


@pytest.mark.parametrize("word", ["one", "two", "three"])
def test_each_test_has_its_own_cluster_and_folder(mocksched, tmp_path, word):
    assert list(tmp_path.iterdir()) == []
    job = subprocess.check_output(["sbatch", "--parsable", "--wrap", f"echo {word} $(hostname)"])
    assert mocksched.wait(job) is True
    assert (tmp_path / "slurm-1.out").read_text() == f"{word} node01\n"
    assert [job["id"] for job in mocksched.jobs()] == ["1"]


def test_others_are_left_alone(request):
    assert "mocksched" not in request.fixturenames
    assert (without_pytest(os.environ), os.getcwd()) == (without_pytest(BEFORE[0]), BEFORE[1])


@pytest.mark.mocksched(site="default-sge")
def test_the_marker_alone_gives_a_cluster():
    assert sh("qsub -terse -h -b y true") == "1"


@pytest.mark.mocksched(site="jean-zay")
def test_the_environment_is_that_of_mocksched_env(mocksched):
    assert Path(os.environ["WORK"]).is_dir()
    assert sh("type -t module") == "function"
    assert shutil.which("sbatch") == str(mocksched.home / "bin/sbatch")
    listing = "env | grep -v ^PATH= | sort"
    assert sh(f'eval "$(mocksched env)"; {listing}') == sh(listing)


def test_monkeypatch_neither_leaks_nor_loses_the_cluster(monkeypatch, mocksched):
    monkeypatch.undo()
    assert os.environ["MOCKSCHED_HOME"] == str(mocksched.home)
    monkeypatch.setenv("PATH", "/nowhere", prepend=":")
    monkeypatch.chdir("/")
    monkeypatch.setattr(subprocess, "Popen", None)
    assert mocksched.jobs() == []


@pytest.mark.mocksched(chdir=False)
def test_chdir_can_be_turned_off(mocksched):
    assert os.getcwd() == BEFORE[1]


@pytest.fixture
def at_root(monkeypatch):
    monkeypatch.chdir("/")


def test_a_folder_that_another_fixture_chose_is_kept(at_root, mocksched):
    assert os.getcwd() == "/"


def held_job():
    assert shutil.which("sbatch") == os.environ["MOCKSCHED_HOME"] + "/bin/sbatch"
    return sh("sbatch --parsable --hold --wrap true")


@pytest.fixture
def job():
    held = held_job()
    yield held
    sh(f"scontrol release {held}")


def test_the_cluster_comes_before_a_fixture_that_is_named_first(job, mocksched):
    assert [each["id"] for each in mocksched.jobs()] == [job]


@frozen
class TestTheMarkersClusterComesFirst:
    def setup_method(self):
        held_job()

    @pytest.fixture(autouse=True)
    def always(self):
        held_job()

    def test_it(self, job):
        assert job == "3"


@pytest.fixture
def as_bob(monkeypatch, tmp_path):
    monkeypatch.setenv("MOCKSCHED_USER", "bob")
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.mark.mocksched("default-sge")
def test_the_variables_of_a_fixture_win(as_bob, mocksched, tmp_path):
    sh("qsub -sync y -N j -b y 'echo $USER'")
    assert (tmp_path / "j.o1").read_text() == "bob\n"


@pytest.fixture(scope="class")
def real_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "software").mkdir()
    files = {".toolrc": "setting\n", "software/tool": "", "j.o1": "old\n", ".sge_request": "-q real\n"}
    for name, text in files.items():
        (home / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        yield home
    left = {str(path.relative_to(home)): path.read_text() for path in home.rglob("*") if path.is_file()}
    assert left == files


@pytest.mark.mocksched(site="default-sge")
class TestHome:
    @pytest.mark.parametrize("word", ["first", "second"])
    def test_on_grid_engine_each_test_has_its_own(self, real_home, mocksched, word):
        sh(f"qsub -sync y -N j -b y 'echo {word}; cat ~/.toolrc; ls ~/software'")
        assert mocksched.jobs()[0]["output_path"] == str(Path.home() / "j.o1")
        assert (Path.home() / "j.o1").read_text() == f"{word}\nsetting\ntool\n"

    @pytest.mark.parametrize("mocksched", ["default", {"keep_home": True}], indirect=True)
    def test_otherwise_it_is_the_real_one(self, real_home, mocksched):
        assert Path.home() == real_home


@pytest.mark.mocksched(site="jean-zay", set="FirstJobId=5")
@pytest.mark.parametrize(
    "mocksched, line, printed",
    [
        ("default-sge", "qsub -terse -h -b y true", "5"),
        ({"site": "default", "set": "ClusterName=a"}, "sbatch --parsable -H -M a --wrap true", "5;a"),
        ("--site default --fault 'noise --stdout hi'", "squeue -h", "hi"),
        (("--site=default", "--simulate", "--set", "FirstJobId=6"), "sbatch --parsable --wrap true", "6"),
    ],
    indirect=["mocksched"],
)
def test_a_parameter_is_the_nearest_marker(mocksched, line, printed):
    assert sh(line) == printed


@frozen
@pytest.mark.parametrize(
    "mocksched, submit, some",
    [
        ("default", "sbatch --parsable -H -t 1 -a 1-5%2 --wrap true", "1_[2-3%2]"),
        ("default-sge", "qsub -terse -h -l h_rt=60 -t 1-5 -b y true", "1.2,3"),
    ],
    indirect=["mocksched"],
)
def test_every_id_that_is_printed_is_taken(mocksched, submit, some):
    printed = sh(submit)
    (array,) = mocksched.jobs()
    assert mocksched.jobs(printed) == mocksched.jobs(array["id"]) == mocksched.jobs([array]) == [array]
    assert [(job["id"], job["tasks"]) for job in mocksched.jobs(some)] == [(some, 2)]
    assert mocksched.jobs([]) == []
    assert mocksched.wait([]) is True
    with pytest.raises(MockschedError, match="there is no job 9"):
        mocksched.wait("9" + some[1:])
    mocksched.fault("exit", "--job", some[:2] + "5", exit=3)
    sh("scontrol release 1" if "_" in some else "qrls 1")
    assert mocksched.wait(some, advance=True) is True
    assert mocksched.wait([printed, array], advance=True) is False
    assert [len(mocksched.jobs(each)) for each in (some, array)] == [2, 5]


def test_the_package_runs_the_command(mocksched):
    assert sh(f"{sys.executable} -m mocksched jobs --json") == mocksched.run("jobs", "--json").strip()


@pytest.mark.mocksched(simulate=True, speed=0, start="2030-01-01T00:00Z")
@pytest.mark.mocksched(set={"FirstJobId": 70, "ClusterName": "outer"})
@pytest.mark.mocksched(faults=["noise --stdout 'a $b' --times 1"])
class TestMarkersMerge:
    @pytest.mark.mocksched(execute=True, set="ClusterName=inner", fault="exit --exit 7")
    def test_the_nearest_has_the_last_word(self, mocksched):
        assert sh("sbatch --parsable -M inner --wrap 'sleep 600'") == "a $b\n70;inner"
        assert mocksched.wait("70;inner") is False
        (job,) = mocksched.jobs(70)
        assert (job["simulated"], job["exit_code"], job["submit_time"]) == (False, 7, NEW_YEAR.timestamp())

    @pytest.mark.mocksched(faults=None, set=None)
    def test_none_takes_an_option_back(self, mocksched):
        assert sh("sbatch --parsable --wrap true") == "1"


@pytest.mark.mocksched(timing="real", speed=0)
def test_real_timing(mocksched):
    sh("sbatch --wrap true")
    assert states(mocksched) == ["PENDING"]


def test_a_cluster_starts_from_a_snapshot(mocksched, tmp_path):
    sh("sbatch --hold -J saved --wrap true")
    mocksched.run("snapshot", tmp_path / "saved")
    with Cluster(from_="saved", cwd=tmp_path) as restored:
        assert [job["name"] for job in restored.jobs()] == ["saved"]


@frozen
def test_faults_and_calls(mocksched):
    mocksched.fault("socket-timeout", command=["sbatch", "squeue"], times=1, for_=timedelta(minutes=1))
    sh("sbatch --wrap true || sbatch --wrap true; sinfo")
    calls = mocksched.calls("sbatch")
    assert [(call["exit"], call["fault"]) for call in calls] == [(1, "socket-timeout"), (0, None)]
    assert len(mocksched.calls()) == 3
    assert calls[0].keys() == Call.__annotations__.keys()
    mocksched.clear_faults()
    assert mocksched.run("fault", "list") == ""
    with pytest.raises(MockschedError, match="^mocksched: error: slow needs --delay$"):
        mocksched.fault("slow")


@frozen
def test_the_clock(mocksched):
    sh("sbatch -t 10 --wrap true; sbatch -t 30 --wrap true")
    for duration in "5m", 299, timedelta(seconds=0.5):
        assert states(mocksched) == ["RUNNING", "RUNNING"]
        mocksched.advance(duration=duration)
    assert states(mocksched) == ["COMPLETED", "RUNNING"]
    assert mocksched.wait(advance=True)
    assert mocksched.sql("SELECT sum(elapsed_seconds) AS sum FROM jobs") == [{"sum": 2400}]
    assert mocksched.jobs()[0].keys() == Job.__annotations__.keys()


@frozen
def test_a_wait_that_cannot_end_is_an_error(mocksched):
    sh("sbatch --hold --wrap true; sbatch -t 9 --wrap true; sbatch --hold --wrap true; scancel 3")
    for job, options, status, text in [
        (1, {}, 3, "is PENDING: JobHeldUser"),
        (2, {"timeout": 0}, 124, "timed out after 0s"),
        (3, {"state": "RUNNING"}, 1, "ended as CANCELLED"),
        (4, {}, 2, "there is no job 4"),
    ]:
        with pytest.raises(MockschedError, match=text) as caught:
            mocksched.wait(job, **options)
        assert caught.value.status == status
    mocksched.run("destroy")
    with pytest.raises(MockschedError, match="there is no cluster"):
        mocksched.wait()


def test_every_option_of_the_commands_is_an_argument(mocksched):
    def options(command):
        return set(re.findall(r"^ +--([a-z-]+)", mocksched.run(command, "--help"), re.MULTILINE)) - {"help"}

    def arguments(function):
        return {name.rstrip("_") for name in inspect.signature(function).parameters}

    assert options("run") - arguments(Cluster) == {"fault", "keep", "remove-storage", "wait"}
    assert arguments(mocksched.fault) - {"kind", "words"} == options("fault")
    assert arguments(mocksched.wait) - {"ids"} == options("wait")
    assert arguments(mocksched.advance) - {"duration"} == options("advance")


def test_a_cluster_ends_with_its_jobs(tmp_path):
    os.mkfifo(tmp_path / "alive")
    with Cluster() as cluster:
        subprocess.run(["sbatch", "--wrap", "sleep 600 >alive"], env=cluster.env, cwd=tmp_path, check=True)
        alive = open(tmp_path / "alive")
    with alive:
        assert alive.read() == ""
    assert not cluster.home.exists()
