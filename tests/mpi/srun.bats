#!/usr/bin/env bats
# Real MPI programs under srun
# shellcheck disable=SC2016,SC2154

load mpi

@test "ranks find each other across nodes, by --mpi, SLURM_MPI_TYPE or MpiDefault" {
    expected=$(ranks_on node01 node01 node02 node02)
    use_site default --set MpiDefault=none
    prints "$expected" srun -Q --mpi="$TYPE" -N2 --ntasks-per-node=2 ./ranks
    SLURM_MPI_TYPE=$TYPE prints "$expected" srun -Q -N2 --ntasks-per-node=2 ./ranks
    use_site default --force --set MpiDefault="$TYPE"
    prints "$expected" srun -Q -N2 --ntasks-per-node=2 ./ranks
}

@test "plain srun gives true ranks on the built-in sites, also through a script" {
    use_site mendieta --execute
    prints "$(ranks_on mendieta01 mendieta01)" in_batch 'srun ./ranks' -p multi -N1 --ntasks-per-node=2 -t 5
    use_site any --force
    prints "$(ranks_on node01 node02 node01 node02)" in_batch 'srun -m cyclic sh -c "exec ./ranks"' -p standard -N2 --ntasks-per-node=2
}

@test "MpiDefault=none starts separate copies, as on Slurm" {
    use_site default --set MpiDefault=none
    run --separate-stderr srun -Q -n2 ./ranks
    if [[ $MPI_LIBRARY == debian-openmpi ]]; then
        [[ $status == 1 && $stderr == *'direct launched using "srun"'* ]]
    else
        same "$output" "$(ranks_on node01 && ranks_on node01)"
    fi
}

@test "the parts of a heterogeneous step are one MPI_COMM_WORLD" {
    use_site default
    prints "$(ranks_on node01 node02 node02)" srun -Q -n1 ./ranks : -n2 ./ranks
    prints "$(ranks_on node01 node02 node02)" srun -Q --mpi="$TYPE" -n1 ./ranks : -n2 ./ranks
}

@test "steps side by side, and in a row, keep apart" {
    use_site default
    prints "$(ranks_on node01 node01 && ranks_on node01 node01 node01 && ranks_on node01)" \
        in_batch 'srun --exact -n2 ./ranks >two & srun --exact -n3 ./ranks >three; wait; cat two three; srun -n1 ./ranks' -n5
}

@test "mpi4py has true ranks" {
    use_site default
    prints "3 node01 node01 node02" srun -Q -N2 -n3 python3 ranks.py
}

@test "MPI_Abort ends the step, and leaves no shared memory" {
    use_site default
    before=$(ls /dev/shm)
    run --separate-stderr timeout 60 srun -Q -N2 -n4 ./ranks abort 1
    [[ $stderr == *"*** STEP 1.0 ON node01 CANCELLED AT "* ]]
    if is_mpich; then
        same "$status $(step_outcome)" "137 CANCELLED|0:9"
    else
        same "$status $(step_outcome)" "7 FAILED|7:0"
    fi
    prints "$before" ls /dev/shm
}

@test "a rank that dies while the others are in a barrier ends the step" {
    use_site default
    run --separate-stderr timeout 60 srun -Q -N2 -n4 ./ranks exit 1
    [[ $status != @(0|124) && $stderr == *"srun: error: node01: task 1: Exited with exit code 3"* ]]
    same "$(step_outcome)" "FAILED|3:0"
    run --separate-stderr timeout 60 srun -Q -N2 -n4 ./ranks kill 3
    [[ $status != @(0|124) && $stderr == *"srun: error: node02: task 3: Killed"* ]]
}

@test "a rank that dies before MPI_Init ends the step" {
    use_site default
    run -137 --separate-stderr timeout 60 srun -Q -n3 sh -c '[ $SLURM_PROCID != 1 ] || exit 3; exec ./ranks'
    [[ $stderr == *"task 1 ended while others wait for it in MPI_Init"* ]]
    same "$(step_outcome)" "FAILED|3:0"
}
