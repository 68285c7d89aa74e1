# What the clients' suites share. They run as the real user, on the stock sites.
# shellcheck disable=SC2034

load ../support/helpers
load ../packaging/action
CLIENTS=$BATS_TEST_DIRNAME

setup() {
    common_setup
    unset MOCKSCHED_USER "${!XDG_@}" PYTHONPATH
    USER=$(id -un)
    export USER TMPDIR=$BATS_TEST_TMPDIR PYTHONDONTWRITEBYTECODE=1 LC_ALL=C.UTF-8
}

teardown() {
    mocksched destroy >/dev/null 2>&1 || true
    [[ -z ${RUN_PID-} ]] || { kill "$RUN_PID" && wait "$RUN_PID"; } || true
    eventually nothing_left || { echo "left behind: $(own_processes | xargs ps -o pid,args -p)" && false; }
}

# use_site SITE [--set KEY=VALUE | --timing real]: gives the test a cluster, in the documented way that CLIENTS_WAY names.
use_site() { "start_by_${CLIENTS_WAY:?run this through make test-clients}" "$@"; }

# The test takes on the environment of a command that `mocksched run` has started.
start_by_run() {
    coproc RUN { exec mocksched run --site "$@" -- sh -c 'env -0; printf "\0"; exec cat' 3>&-; }
    local variable
    while IFS= read -r -d '' -u "${RUN[0]}" variable && [[ -n $variable ]]; do adopt "$variable"; done
}

start_by_env() {
    mocksched init --site "$@" >/dev/null
    eval "$(mocksched env)"
}

start_by_action() {
    local variable
    be_runner "$TMPDIR"
    local -A given=(["${2-none}"]=${3-})
    INPUT_SITE=$1 INPUT_SETTINGS=${given[--set]-} INPUT_TIMING=${given[--timing]-} action_start >/dev/null
    while IFS= read -r -d '' variable; do adopt "$variable"; done < <(later_step env -0)
}

# As the pytest fixture in docs/testing.md. With this way and the next, the tool preloads nothing.
start_by_fixture() {
    mocksched init --site "$@" >/dev/null
    PATH=$MOCKSCHED_HOME/bin:$PATH
}

# The scheduler's first command makes the cluster, unless it needs a setting.
start_by_none() {
    unset MOCKSCHED_HOME
    if (($# > 1)); then
        mocksched init --site "$@"
    elif [[ $1 == *-sge ]]; then
        qstat
    else
        squeue
    fi >/dev/null
}

# adopt NAME=VALUE: but for an exported function, which no tool here calls.
adopt() { [[ $1 == BASH_FUNC_* ]] || export "${1?}"; }

# use_tools FOLDER: puts one of the environments that `install` made on PATH.
use_tools() { PATH=${CLIENTS_CACHE:?run this through make test-clients}/$1/bin:$PATH; }

# client COMMAND...: runs a tool, whose log is shown if the test fails.
client() { STARTED_BY_TEST=$BATS_TEST_TMPDIR timeout --foreground --kill-after 10 300 "$@"; }

need_own_network() { unshare -rn true 2>/dev/null || skip "network namespaces are not allowed here"; }

# client_apart COMMAND...: the same for a tool that listens on every interface, in a network with only loopback.
client_apart() { client unshare -rn sh -c 'ip link set lo up && exec "$@"' sh "$@"; }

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
