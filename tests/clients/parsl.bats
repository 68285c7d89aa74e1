#!/usr/bin/env bats
load clients

parsl() {
    use_tools python
    client python "$CLIENTS/use_parsl.py" "$@"
}

WORK="285
exit code 3
listening on 127.0.0.1"

@test "Parsl runs apps in a Slurm block of two nodes, and cancels it" {
    use_site default
    same "$(parsl slurm work)" "$WORK"
    same "$(slurm_jobs NNodes,State)" "2|CANCELLED"
    same "$(cat where.txt)" "in job $(slurm_jobs JobID)"
}

@test "Parsl reports a Slurm block that fails to start its workers" {
    use_site default
    same "$(parsl slurm broken-worker)" "BadStateException quoting the job"
    same "$(slurm_jobs | head -n 1)" "FAILED|3:0"
}

@test "Parsl runs apps in a Grid Engine block, and deletes it" {
    use_site default-sge
    same "$(parsl sge work)" "$WORK"
    same "$(sge_jobs)" 137
    same "$(cat where.txt)" "in job $(qacct -j | awk '$1 == "jobnumber" { print $2 }')"
}

@test "Parsl reports a Grid Engine block that fails to start its workers" {
    use_site default-sge
    same "$(parsl sge broken-worker)" "BadStateException alone"
    same "$(sge_jobs | head -n 1)" 3
}
