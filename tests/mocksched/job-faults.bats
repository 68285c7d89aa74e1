#!/usr/bin/env bats
# Faults that strike jobs.

load ../support/helpers

ENDINGS=(out-of-memory timeout node-fail preempt cancel exit)

add_endings() {
    for kind in "${ENDINGS[@]}"; do mocksched fault add "$kind" --name "$kind" "$@"; done
}

# Submits a job, and returns once it has written to the pipe on descriptor 4.
start_job() {
    "$@" >/dev/null
    read -r <&4
}

slurm_records() { sacct -nXP --duplicates -o JobName,State,ExitCode | sed 's/ by [0-9]*/ by UID/'; }
SLURM_RECORDS='out-of-memory|OUT_OF_MEMORY|0:125
timeout|TIMEOUT|0:0
node-fail|NODE_FAIL|1:0
preempt|PREEMPTED|0:0
cancel|CANCELLED by UID|0:0
exit|FAILED|1:0'

sge_records() { qacct -j | awk '/^(jobname|failed) / { printf "%s ", $2 } /^exit_status/ { print $2 }' | sort; }
SGE_RECORDS='cancel 100 137
exit 0 1
node-fail 19 0
out-of-memory 37 137
preempt 100 137
timeout 37 137'

states() { mocksched jobs --json | jq -r '[.jobs[].state] | join(" ")'; }

@test "Slurm: each fault ends the real processes, with its state and message" {
    use_site default --speed 0 --start 2030-01-01T00:00:00
    mkfifo started && exec 4<>started
    for kind in "${ENDINGS[@]}"; do
        start_job sbatch --no-requeue -J "$kind" -o %x.out --wrap 'echo $$ >>pids; echo >started; exec sleep 300'
    done
    add_endings
    run -1 mocksched wait
    prints "$SLURM_RECORDS" slurm_records
    while read -r pid; do run ! kill -0 "$pid"; done <pids
    prefix='slurmstepd-node01: error:' when='ON node01 CANCELLED AT 2030-01-01T00:00:00'
    prints "$prefix Detected 1 oom_kill event in StepId=1.batch. Some of the step tasks have been OOM Killed.
$prefix *** JOB 2 $when DUE TO TIME LIMIT ***
$prefix *** JOB 3 $when DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ***
$prefix *** JOB 4 $when DUE TO PREEMPTION ***
$prefix *** JOB 5 $when ***" cat "${ENDINGS[@]/%/.out}"
}

@test "Slurm: simulated jobs meet their faults exactly --after" {
    simulate default
    add_endings --after 10m
    for kind in "${ENDINGS[@]}"; do sbatch -Q --no-requeue -J "$kind" --wrap true; done
    mocksched advance 9m59s
    prints "RUNNING RUNNING RUNNING RUNNING RUNNING RUNNING" states
    mocksched advance 1s
    prints "$SLURM_RECORDS" slurm_records
}

@test "Grid Engine: each fault has its record, really and in simulation" {
    for mode in --execute --simulate; do
        use_site default-sge --force "$mode"
        add_endings
        for kind in "${ENDINGS[@]}"; do qsub -cwd -N "$kind" -b y sleep 300; done
        run -1 mocksched wait
        prints "$SGE_RECORDS" sge_records
    done
}

@test "a fault set beforehand wins even over a script that ends at once" {
    use_site default
    mocksched fault add exit --exit 7
    run -7 sbatch --wait --wrap true
}

@test "a requeued job is struck once, or --times over" {
    simulate default
    mocksched fault add node-fail --name once
    mocksched fault add preempt --name twice --times 2
    sbatch -Q -J once -t 5 --wrap true
    sbatch -Q -J twice -t 5 --wrap true
    prints $'BeginTime\nBeginTime' squeue -h -o %r
    mocksched wait --advance
    prints $'1|NODE_FAIL\n2|PREEMPTED\n1|COMPLETED\n2|PREEMPTED\n2|COMPLETED' sacct -nXPD -o JobID,State

    simulate default --force --set PreemptMode=CANCEL
    mocksched fault add preempt
    sbatch -Q --wrap true
    prints PREEMPTED states

    simulate default-sge --force
    mocksched fault add node-fail
    qsub -r y -b y true
    prints Rr states
}

@test "--job takes one task, --skip spares, and clearing spares the rest" {
    simulate default
    mocksched fault add timeout --job 1_2
    sbatch -Q --array=1-3 --wrap true
    prints "RUNNING TIMEOUT RUNNING" states
    mocksched fault add cancel --skip 1
    prints "RUNNING TIMEOUT CANCELLED" states
    mocksched fault clear
    mocksched fault add exit --after 1h
    mocksched fault clear 3
    mocksched advance 2h
    prints "RUNNING TIMEOUT CANCELLED" states
}

@test "launch-failed and error-state hold a job, without running it, until it is released" {
    use_site default
    mocksched fault add launch-failed
    sbatch -Q --wrap 'echo ran >>log'
    prints "PD (launch failed requeued held)" squeue -h -o '%t %R'
    scontrol release 1
    mocksched wait --advance

    use_site default-sge --force
    mocksched fault add error-state
    qsub -cwd -N job -b y 'echo ran >>log'
    prints Eqw states
    qstat -j 1 | grep -Eq '^error reason +1: +[0-9/]{10} [0-9:]{8} \[[0-9]+:[0-9]+\]: error: the job could not be started'
    run qmod -cj 1
    mocksched wait
    prints $'ran\nran' cat log
}

@test "start-delay counts time, polls, or waits to be cleared" {
    for triple in 'default squeue PENDING RUNNING sbatch --wrap' 'default-sge qstat qw r qsub -b y'; do
        read -r site query pending running submit <<<"$triple"
        simulate "$site" --force
        mocksched fault add start-delay --job 1 --delay 10m
        mocksched fault add start-delay --job 2 --polls 2
        mocksched fault add start-delay --job 3
        for _ in 1 2 3; do $submit true; done
        "$query"
        mocksched advance 9m59s
        prints "$pending $pending $pending" states
        mocksched advance 1s
        prints "$running $pending $pending" states
        "$query"
        prints "$running $running $pending" states
        mocksched fault clear start-delay
        prints "$running $running $running" states
    done
}
