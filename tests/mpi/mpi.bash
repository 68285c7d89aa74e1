# What the MPI suites share. MPI_LIBRARY names the library, which `make test-mpi` has put on PATH.
# shellcheck disable=SC2034,SC2154

load ../support/helpers

setup() {
    common_setup
    cp "$BUILD/mpi/${MPI_LIBRARY:?run this through make test-mpi}/ranks" "$BATS_TEST_DIRNAME/ranks.py" .
    if is_mpich; then TYPE=pmi2; else TYPE=pmix; fi
}

teardown() {
    common_teardown
    same "$(ps -eo stat=,comm= | awk '$1 !~ /Z/ && $2 ~ /ranks|pmix-server|hydra|prted|orted/')" ""
}

is_mpich() { [[ $MPI_LIBRARY == mpich* ]]; }

# ranks_on NODE...: what the program prints when its ranks are on those nodes.
ranks_on() {
    local rank=0 node
    for node; do
        echo "rank $rank of $# on $node with $(printf '%s\n' "$@" | grep -cx "$node"): sum $(($# * ($# - 1) / 2)), from $(((rank + $# - 1) % $#))"
        rank=$((rank + 1))
    done
}

# in_batch SCRIPT [OPTIONS]: prints what the job did.
in_batch() {
    local status=0
    timeout 60 sbatch -Q --wait -o out "${@:2}" --wrap "$1" || status=$?
    cat out && return "$status"
}

step_outcome() { sacct -nP -j 1.0 -o State,ExitCode | sed 's/ by [0-9]*//'; }
