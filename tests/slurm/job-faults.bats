#!/usr/bin/env bats
# How Slurm's commands show a job whose node failed, that was preempted, or that could not be launched.

load ../support/helpers

records() { sacct -nP -j 1,2 --duplicates -o JobID,State,ExitCode | sed 's/ by [0-9]*/ by UID/'; }

@test "a failed launch leaves a cancelled batch step, and cancels a job that may not be requeued" {
    simulate default
    mocksched fault add launch-failed
    sbatch -Q --wrap true
    sbatch -Q --no-requeue --wrap true
    prints '1|REQUEUED|0:0
1.batch|CANCELLED|
2|CANCELLED by UID|0:0
2.batch|CANCELLED|
1|PENDING|0:0' records
    scontrol release 1
    prints "1 BeginTime" squeue -h -o '%i %r'
}

@test "srun reports only the failed node, and scontrol names it and the time of a preemption" {
    use_site default --speed 0 --start 2030-01-01T00:00:00
    mkfifo started && exec 4<>started
    sbatch -Q --no-requeue --wrap 'srun sh -c "echo >started; exec sleep 300"'
    read -r <&4
    mocksched fault add node-fail --job 1
    mocksched fault add preempt --job 2
    sbatch -Q --no-requeue --wrap 'exec sleep 300'
    run -1 mocksched wait
    prints 'srun: error: Node failure on node01' grep -v '\*\*\* JOB' slurm-1.out
    same "$(scontrol show job | grep -E 'FailedNode|PreemptTime')" \
        '   JobState=NODE_FAIL Reason=NodeDown FailedNode=node01 Dependency=(null)
   PreemptEligibleTime=2030-01-01T00:00:00 PreemptTime=2030-01-01T00:00:00'
}
