#!/usr/bin/env bats
load clients

aiida() {
    use_tools aiida
    client python "$CLIENTS/use_aiida.py" "$@"
}

@test "AiiDA runs a calculation on Slurm" {
    use_site default
    same "$(aiida slurm 1)" $'sum: 13\naccounting: 0\nexit status: 0'
    same "$(slurm_jobs)" "COMPLETED|0:0"
}

@test "AiiDA recognizes Slurm's time-out" {
    use_site default
    mocksched fault add timeout --after 1s
    same "$(aiida slurm 600 2>log)" $'sum: None\naccounting: 0\nexit status: 320'
    grep 'scheduler parser returned exit code<120>: The job ran out of walltime' log
}

@test "AiiDA runs a calculation on Grid Engine" {
    use_site default-sge
    same "$(aiida sge 1)" $'sum: 13\naccounting: 0\nexit status: 0'
    same "$(sge_jobs)" 0
}

@test "AiiDA fails a calculation that Grid Engine ends" {
    use_site default-sge
    mocksched fault add timeout --after 1s
    same "$(aiida sge 600)" $'sum: None\naccounting: 0\nexit status: 320'
    same "$(sge_jobs)" 137
}
