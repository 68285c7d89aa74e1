#!/usr/bin/env bats
load clients

submitit() {
    use_tools python
    client python "$CLIENTS/use_submitit.py" "$@"
}

@test "submitit maps a function over an array" {
    use_site default
    same "$(submitit array)" "[0, 1, 4, 9]"
    same "$(slurm_jobs JobID,State | cut -d _ -f 2 | sort | paste -sd ' ')" \
        "0|COMPLETED 1|COMPLETED 2|COMPLETED 3|COMPLETED"
}

@test "submitit runs two tasks on each of two nodes" {
    use_site default
    same "$(submitit tasks)" "rank 0/4 local 0 on node01
rank 1/4 local 1 on node01
rank 2/4 local 0 on node02
rank 3/4 local 1 on node02"
}

@test "submitit reports a function that raises" {
    use_site default
    same "$(submitit failure)" "FailedJobError True"
    same "$(slurm_jobs)" "FAILED|1:0"
}

@test "submitit cancels a job that ignores TERM" {
    use_site default --set KillWait=1
    same "$(submitit cancel)" CANCELLED
    same "$(slurm_jobs State)" CANCELLED
}

@test "submitit checkpoints before the time limit and resumes after a requeue" {
    use_site default
    same "$(submitit requeue)" "resumed, restart 1"
    same "$(sacct -nPX --duplicates -o State | paste -sd ' ')" "REQUEUED COMPLETED"
    same "$(grep -c 'Starting with JobEnvironment' logs/*/*_0_log.out)" 2
}
