#!/usr/bin/env bats
# The pytest plugin, from the checkout. tests/packaging/clean/pip.bats installs it.

load ../support/helpers
load ../support/processes

# pytest_on FILE [OPTIONS]: clusters are made in ./clusters, and the tests' own folders in ./tmp.
pytest_on() {
    mkdir clusters
    env -u MOCKSCHED_HOME PYTHONPATH="$ROOT/lib/python" PYTHONDONTWRITEBYTECODE=1 PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 \
        TMPDIR="$PWD/clusters" COLUMNS=60 pytest-3 -p mocksched -p no:cacheprovider -q --strict-markers \
        -W error --basetemp=tmp --rootdir=. "$@"
}

@test "the fixture gives each test a cluster, and leaves nothing" {
    pytest_on "$BATS_TEST_DIRNAME/pytest/passing.py"
    prints "" ls -A clusters
}

@test "a failure shows the cluster, and a mistake in a marker is named" {
    cp "$BATS_TEST_DIRNAME/pytest/failing.py" .
    run -1 pytest_on failing.py -rN --junitxml=junit.xml
    grep -q 'slurm-1.out, ends with:' junit.xml
    output=$(sed -E "s|$PWD/tmp/||g; s|$PWD/clusters/[^;]*|CLUSTER|; s/ in [0-9.]+s.*//; /generated xml file/d; s/^[-_=]+ (.*) [-_=]+$/# \1/; s/ +/ /g" <<<"$output")
    local cannot="cannot make the test's mocksched cluster:"
    same "$output" "F.EFEEEEEE [100%]
# ERRORS
# ERROR at teardown of test_teardown_fails
in teardown
# mocksched
No job was submitted.

Calls:
TIME USER EXIT FAULT COUNT COMMAND
2030-01-01T00:00:00 alice 0 - 1 squeue -h
# ERROR at setup of test_mistake[1]
$cannot there is no option 'sight' (did you mean 'site'?); the options are site, execute, simulate, speed, start, timing, from_, set, faults, keep_home, chdir
# ERROR at setup of test_mistake[2]
$cannot 'any' is not an option; only a word that stands alone is the site
# ERROR at setup of test_mistake[3]
$cannot simulate is True or False, not 'no'
# ERROR at setup of test_mistake[4]
$cannot mocksched: error: give either --execute or --simulate, not both
# ERROR at setup of test_mistake[5]
$cannot mocksched: error: slow needs --delay
# ERROR at setup of test_not_indirect[default]
the test has no cluster, because parametrize(\"mocksched\") lacks indirect=
# FAILURES
# test_fails
as planned
# mocksched
Jobs:
ID NAME USER PARTITION STATE EXIT CPUS GPUS ELAPSED CHARGE REASON DEPENDENCIES
1 wrap alice batch FAILED 3 1 0 0s 0.00 - -

Calls:
TIME USER EXIT FAULT COUNT COMMAND
2030-01-01T00:00:00 alice 3 - 1 sbatch -Q --wait --wrap 'echo no input; exit 3'

The output file of job 1 (wrap), test_fails0/slurm-1.out, ends with:
 no input
# test_fails_without_its_cluster
without a cluster
# mocksched
mocksched: error: there is no cluster at CLUSTER; \`mocksched init\` makes one
2 failed, 1 passed, 7 errors"
    prints "" ls -A clusters
}

is_empty() { [[ -z $(ls -A "$1") ]]; }

@test "a pytest that dies takes its cluster and its jobs with it" {
    cat >test_dies.py <<'END'
import os, subprocess, pytest

@pytest.mark.mocksched(chdir=False)
def test_dies():
    subprocess.run(["sbatch", "--wrap", "echo $$ >pid; echo >ready; read x <never"])
    open("ready").read()
    os._exit(9)
END
    run -9 pytest_on test_dies.py
    eventually is_empty clusters
    eventually is_dead "$(<pid)"
}
