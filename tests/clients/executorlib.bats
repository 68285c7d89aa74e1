#!/usr/bin/env bats
load clients

# executorlib and MPICH listen on every interface.
start() {
    use_site default "$@"
    use_tools executorlib
    need_own_network
}

@test "executorlib runs a function on four MPI ranks of two nodes, as a step" {
    start
    client_apart sbatch --wait -N 2 --ntasks-per-node 2 -o result -e log \
        --wrap "python '$CLIENTS/use_executorlib.py' steps" || { cat log && false; }
    same "$(cat result)" "0/4 on node01: 70
1/4 on node01: 70
2/4 on node02: 70
3/4 on node02: 70"
}

@test "executorlib submits a job of three MPI ranks, and one that depends on it" {
    start --timing real
    same "$(client_apart python "$CLIENTS/use_executorlib.py" jobs)" 9
    same "$(mocksched jobs --json | jq -c '[.jobs[].cpus]')" "[3,1]"
}

@test "executorlib reports an exception on the ranks, and a refused request" {
    start
    same "$(client_apart python "$CLIENTS/use_executorlib.py" failures)" "ZeroDivisionError
sbatch: error: invalid partition specified: nowhere"
}
