#!/usr/bin/env bats
# Faults that strike commands, and the log of calls.
# shellcheck disable=SC2016,SC2154

load ../support/helpers

TIMED_OUT='Socket timed out on send/recv operation'
NO_CONTACT='Unable to contact slurm controller (connect failure)'
NO_MASTER='unable to send message to qmaster using port 6444 on host "login01": got send'

job_count() { mocksched jobs --json | jq '.jobs | length'; }

@test "Slurm: socket-timeout does nothing, and lost-reply does the work" {
    simulate default
    mocksched fault add socket-timeout --times 1
    mocksched fault add lost-reply --times 3
    fails 1 "sbatch: error: Batch job submission failed: $TIMED_OUT" sbatch --wrap true
    prints 0 job_count
    fails 1 "sbatch: error: Batch job submission failed: $TIMED_OUT" sbatch --wait --wrap true
    same "$output" ""
    fails 1 "slurm_load_jobs error: $TIMED_OUT" squeue
    same "$output" ""
    fails 140 "scancel: error: Kill job error on job id 1: $TIMED_OUT" scancel 1
    prints CANCELLED squeue -h -t all -o %T
}

@test "Slurm: controller-down spares accounting, jobs go on, and it expires" {
    simulate default
    sbatch -Q -t 5 --wrap true
    mocksched fault add controller-down --for 10m
    fails 1 "slurm_load_partitions: $NO_CONTACT" sinfo
    fails 1 "slurm_load_node error: $NO_CONTACT" scontrol show node
    fails 1 "srun: error: Unable to allocate resources: $NO_CONTACT" srun true
    fails 8 "scancel: error: Kill job error on job id 1: $NO_CONTACT" scancel 1
    fails 1 "" scontrol ping
    same "$output" "Slurmctld(primary) at login01 is DOWN"
    mocksched advance 9m59s
    prints COMPLETED sacct -nXP -o State
    fails 1 "slurm_load_jobs error: $NO_CONTACT" squeue
    mocksched advance 1s
    prints "" squeue -h
}

@test "Slurm: database-down and accounting-disabled fail only accounting" {
    simulate default
    mocksched fault add database-down
    fails 1 "sacct: error: _open_persist_conn: failed to open persistent connection to host:localhost:6819: Connection refused
sacct: error: Sending PersistInit msg: Connection refused
sacct: error: Problem talking to the database: Connection refused" sacct
    prints 1 sbatch --parsable --wrap true
    mocksched fault clear database-down
    mocksched fault add accounting-disabled
    fails 1 "Slurm accounting storage is disabled" sacct
    prints RUNNING squeue -h -o %T
}

@test "Grid Engine: each outage has its message" {
    simulate default-sge
    mocksched fault add socket-timeout --times 1
    mocksched fault add lost-reply --times 1
    mocksched fault add controller-down --times 1
    for count in 0 1; do
        fails 1 "Unable to run job: $NO_MASTER timeout"$'\nExiting.' qsub -b y true
        same "$output" ""
        prints "$count" job_count
    done
    fails 11 "error: commlib error: got select error (Connection refused)"$'\n'"$NO_MASTER error" qhold 1
    for kind in database-down accounting-disabled; do
        mocksched fault add "$kind" --times 1
        qstat >/dev/null
        fails 1 "/var/lib/gridengine/default/common/accounting: No such file or directory" qacct -j 1
        same "$output" "no jobs running since startup"
    done
}

@test "noise, error and slow work in both dialects" {
    for pair in 'default sbatch --parsable --wrap' 'default-sge qsub -terse -b y'; do
        read -ra submit <<<"$pair"
        simulate "${submit[0]}" --force
        mocksched fault add noise --stdout 'Welcome: 100% $(up)' --stderr warning --times 1
        mocksched fault add error --stderr 'no way' --exit 9 --skip 1 --times 1
        mocksched fault add slow --delay 1h --skip 2
        fails 0 warning "${submit[@]:1}" true
        same "$output" $'Welcome: 100% $(up)\n1'
        fails 9 'no way' "${submit[@]:1}" true
        fails 124 '' timeout 0.3 "${submit[@]:1}" true
        prints 1 job_count
    done
}

@test "accounting-lag shows the past in both dialects" {
    simulate default
    mocksched fault add accounting-lag --delay 5m
    sbatch -Q -t 2 --wrap true
    mocksched advance 4m
    prints "" sacct -nXP -j 1 -o State
    mocksched advance 2m
    prints RUNNING sacct -nXP -j 1 -o State
    mocksched advance 1m
    prints COMPLETED sacct -nXP -j 1 -o State

    simulate default-sge --force
    mocksched fault add accounting-lag --delay 5m
    MOCKSCHED_SIMULATE=2m qsub -b y true
    mocksched advance 6m59s
    run -1 qacct -j 1
    mocksched advance 1s
    qacct -j 1 | grep -x 'exit_status  0 *'
}

@test "--rate strikes the same calls for the same seed" {
    pattern() {
        simulate default --force
        mocksched fault add error --rate 0.5 --seed "$1" --command squeue
        for _ in {1..12}; do squeue -h && printf . || printf x; done
    }
    first=$(pattern 1)
    [[ $first == *x* && $first == *.* ]]
    same "$(pattern 1)" "$first"
    [[ $(pattern 2) != "$first" ]]
}

@test "a mistake is refused with the valid choices, and adds nothing" {
    simulate default
    fails 2 "mocksched: error: Slurm has no fault 'error-state'; the kinds are: socket-timeout, lost-reply, controller-down, \
database-down, accounting-disabled, slow, noise, error, accounting-lag, start-delay, out-of-memory, timeout, node-fail, \
preempt, cancel, exit, launch-failed" mocksched fault add error-state
    fails 2 "mocksched: error: --command does not apply to cancel, which takes: --job, --name, --skip, --times, --for, \
--rate, --seed, --after" mocksched fault add cancel --command sbatch
    fails 2 "mocksched: error: database-down does not apply to 'squeue'; the commands are: sacct, sacctmgr, seff" \
        mocksched fault add database-down --command squeue
    fails 2 "mocksched: error: slow needs --delay" mocksched fault add slow
    fails 2 "mocksched: error: --rate takes a number from 0 to 1, not '50'" mocksched fault add error --rate 50
    fails 2 "mocksched: error: 'x' is not a job's id" mocksched fault add cancel --job x
    fails 2 "mocksched: error: there is no fault '4'; \`mocksched fault list\` shows their ids and kinds" mocksched fault clear 4
    prints "" mocksched fault list
}

@test "fault list shows what fired, and run takes faults" {
    simulate default
    mocksched fault add noise --stdout 'two words' --times 1
    mocksched fault add cancel --name 'a*'
    squeue >/dev/null
    prints "ID  KIND    STATE   FIRED  OPTIONS
1   noise   spent   1      --stdout 'two words' --times 1
2   cancel  active  0      --name 'a*'" mocksched fault list
    fails 3 '$HOME *' mocksched run --fault 'slow --delay 0s' --fault "error --stderr '\$HOME *' --exit 3" -- squeue
}

@test "calls lists every scheduler command, refused ones too, and no environment" {
    simulate default
    mocksched fault add socket-timeout --command squeue
    SECRET=hunter2 sbatch -Q -J $'a "b"\n' --wrap true
    mocksched advance 1m
    run -255 sbatch --nosuch
    run -1 as bob squeue
    same "$(mocksched calls --json | jq -c '.calls[] | [.argv, .time, .user, .exit, .fault]')" \
        '[["sbatch","-Q","-J","a \"b\"\n","--wrap","true"],1893456000,"alice",0,null]
[["sbatch","--nosuch"],1893456060,"alice",255,null]
[["squeue"],1893456060,"bob",1,"socket-timeout"]'
    same "$(mocksched calls | tail -n 1)" "2030-01-01T00:01:00  bob    1     socket-timeout  squeue"
    run -1 grep -r hunter2 "$MOCKSCHED_HOME"
    mocksched calls --clear
    prints $'{\n  "calls": []\n}' mocksched calls --json
}

@test "the log of calls is bounded, and keeps the newest" {
    simulate default
    long=$(printf '%0120000d' 0)
    for number in {1..80}; do squeue -h -n "$number,$long"; done
    (($(cat "$MOCKSCHED_HOME"/calls.log* | wc -c) < 8500000))
    same "$(mocksched calls --json | jq -r '.calls[-1].argv[3][:3]')" "80,"
}

@test "each --stdout and --stderr of a fault is a line, and no other option is taken twice" {
    use_site default
    mocksched fault add noise --stderr A --stdout 1 --stderr B --stdout 2
    run -0 --separate-stderr squeue -h
    same "$output|$stderr" $'1\n2|A\nB'
    fails 2 "mocksched: error: --name is given twice; add a fault for each value" mocksched fault add cancel --name a --name b
}

@test "a fault of commands picks a submission by its job's name, wherever that is given" {
    simulate default
    mocksched fault add error --name 'align*' --stderr broken --exit 7 --skip 1 --times 2
    mocksched fault add lost-reply --name merge
    mocksched fault add noise --name merge --stderr hum
    prints 1 sbatch --parsable -J align1 --wrap true
    prints 2 sbatch --parsable -J other --wrap true
    fails 7 broken sbatch <<<$'#!/bin/sh\n#SBATCH -J align2'
    fails 7 broken srun -J align3 true
    prints 3 sbatch --parsable -J align4 --wrap true
    fails 1 $'hum\nsbatch: error: Batch job submission failed: Socket timed out on send/recv operation' sbatch -J merge --wrap true
    prints "align1 other align4 merge" sh -c "squeue -S i -ho %j | paste -sd ' '"
    prints '[[],[],["error"],["error"],[],["lost-reply","noise"],[]]' sh -c "mocksched calls --json | jq -c '[.calls[].faults]'"
    fails 2 "mocksched: error: slow with --name does not apply to 'squeue'; the commands are: salloc, sbatch, srun" \
        mocksched fault add slow --delay 1s --name x --command squeue

    simulate default-sge --force
    mocksched fault add error --name job.sh --stderr broken
    echo true >job.sh
    fails 1 broken qsub job.sh
    prints 1 qsub -terse -N other job.sh
}
