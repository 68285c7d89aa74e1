# What the clients' suites share. They run as the real user, on the stock sites.
# shellcheck disable=SC2034

load ../support/helpers
CLIENTS=$BATS_TEST_DIRNAME

setup() {
    common_setup
    unset MOCKSCHED_USER "${!XDG_@}" PYTHONPATH
    USER=$(id -un)
    export USER TMPDIR=$BATS_TEST_TMPDIR PYTHONDONTWRITEBYTECODE=1 LC_ALL=C.UTF-8
}

teardown() {
    common_teardown
    eventually nothing_left || { echo "left behind: $(own_processes | xargs ps -o pid,args -p)" && false; }
}

# use_tools FOLDER: puts one of the environments that `install` made on PATH.
use_tools() { PATH=${CLIENTS_CACHE:?run this through make test-clients}/$1/bin:$PATH; }

# client COMMAND...: runs a tool, whose log is shown if the test fails.
client() { STARTED_BY_TEST=$BATS_TEST_TMPDIR timeout --foreground --kill-after 10 300 "$@"; }

# eventually COMMAND...: for what only the client decides the time of.
eventually() {
    local deadline=$((SECONDS + ${PATIENCE:-20}))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}

# The processes that descend from a tool of this test, whoever has adopted them.
own_processes() {
    grep -lszxF "STARTED_BY_TEST=$BATS_TEST_TMPDIR" /proc/[0-9]*/environ | cut -d / -f 3
}

nothing_left() { [[ -z $(own_processes) ]]; }

# slurm_jobs [FIELDS]: every job's record, once all have ended.
slurm_jobs() {
    mocksched wait --timeout 60s >/dev/null 2>&1 || true
    sacct -nPX -o "${1:-State,ExitCode}" | sed 's/ by [0-9]*//'
}

# sge_jobs: the exit status of every job that ran, once all have ended.
sge_jobs() {
    mocksched wait --timeout 60s >/dev/null 2>&1 || true
    qacct -j | awk '$1 == "exit_status" { print $2 }'
}
