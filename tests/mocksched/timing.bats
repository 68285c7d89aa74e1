#!/usr/bin/env bats
# --timing real, and a fast clock with real jobs.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes

# What squeue and sacct say of a job.
both() { echo "$(squeue -h -j "$1" -o '%T %r')/$(sacct -XnP -j "$1" -o State | sed 's/ by .*//')"; }
states() { qstat | awk 'NR > 2 { print $1, $2, $5 }'; }
after() { mocksched advance "$1" && "${@:2}"; }
is_shown_as() { [[ $(squeue -h -j "$1" -o %T) == "$2" ]]; }

@test "a Slurm job is first pending, then completing, then late in accounting" {
    simulate default --timing real
    MOCKSCHED_SIMULATE=10s,exit=3 sbatch --wrap true
    prints "PENDING None/" both 1
    prints "RUNNING None/" after 1s both 1
    prints "RUNNING None/PENDING" after 1s both 1
    prints "RUNNING None/RUNNING" after 1s both 1
    prints "COMPLETING NonZeroExitCode/RUNNING" after 8s both 1
    prints "/RUNNING" after 1s both 1
    prints $'RUNNING|0:0\nRUNNING|0:0' sacct -nP -j 1 -o State,ExitCode
    prints "/FAILED" after 1s both 1
    prints "2030-01-01T00:00:01|00:00:10|3:0" sacct -XnP -j 1 -o Start,Elapsed,ExitCode
}

@test "a Grid Engine job waits unranked, is transferred, stays listed, and is late in accounting" {
    simulate default-sge --timing real
    MOCKSCHED_SIMULATE=10s qsub -b y true
    prints "1 0.00000 qw" states
    prints "1 0.50000 t" after 1s states
    prints "1 0.50000 r" after 1s states
    prints "1 0.50000 r" after 9s states
    prints "" after 1s states
    run -1 qacct -j 1
    mocksched advance 1s
    same "$(qacct -j 1 | grep ^exit_status)" "exit_status  0                   "
    qsub -b y true
    mocksched advance 5s
    qdel 2
    prints "2 0.50000 dr" states
    prints "" after 1s states
}

@test "instant is the default, and the option outweighs the site's MockTiming" {
    simulate default --set MockTiming=real --timing instant
    sbatch --wrap true
    prints "RUNNING None/RUNNING" both 1
    simulate default --force --set MockTiming=real
    sbatch --wrap true
    prints "PENDING None/" both 1
}

@test "a job with another obstacle shows it at once, and waits again once that is lifted" {
    simulate default --timing real
    sbatch -w node01 --exclusive --wrap true
    mocksched advance 1s
    sbatch -w node01 --wrap true
    sbatch --hold --wrap true
    prints $'1 None\n2 Resources\n3 JobHeldUser' squeue -S i -ho '%i %r'
    scancel 1
    prints $'1 COMPLETING\n2 PENDING\n3 PENDING' squeue -S i -ho '%i %T'
    prints $'2 RUNNING\n3 PENDING' after 1s squeue -S i -ho '%i %T'
    scontrol release 3
    prints "PENDING None/" both 3
    prints "RUNNING None/PENDING" after 1s both 3
}

@test "arrays, dependants and requeued jobs all get through" {
    simulate default --timing real --set MockRequeueDelay=0
    export MOCKSCHED_SIMULATE=10s
    sbatch -a 1-3%2 --wrap true
    sbatch -d afterok:1 --wrap true
    prints "1_[1-3%2] None" squeue -h -j 1 -o '%i %r'
    mocksched advance 5s
    scontrol requeue 1_1
    prints "" mocksched wait --advance
    prints "1_1|COMPLETED|00:00:11
1_2|COMPLETED|00:00:01
1_3|COMPLETED|00:00:05
2|COMPLETED|00:00:23" bash -c 'sacct -XnP -o JobID,State,Start | sed s/2030-01-01T// | sort'
}

@test "allocations and immediate jobs do not wait for the scheduler, and allocations do not linger" {
    use_site default --timing real --speed 0
    prints hello srun echo hello
    prints "" squeue -h
    use_site default-sge --force --timing real --speed 0
    prints hello qrsh echo hello
    run -0 qsub -now y -b y -o /dev/null -j y true
}

@test "why names each delay" {
    simulate default --timing real
    sbatch --wrap true
    run mocksched why 1
    same "${lines[1]}" "There is room for it, but with --timing real the scheduler takes a second or two to come round."
    mocksched advance 1s
    scancel 1
    run mocksched why 1
    same "${lines[2]}" "Its processes are gone, but with --timing real it takes half a second to leave the queue."
}

@test "a real job is completing after its processes, and wait returns when accounting has its end" {
    use_site default --timing real --speed 0 --start 2030-01-01
    submit <<<'echo done; exit 3'
    prints "PENDING None/" both 1
    mocksched advance 1s
    eventually is_shown_as 1 COMPLETING
    same "$(<out)" "done"
    fails 3 "mocksched: error: the clock is frozen, so these jobs would wait for ever; --advance moves it
mocksched: job 1 (sbatch) is COMPLETING" mocksched wait
    fails 1 "mocksched: job 1 (sbatch) ended as FAILED, with exit code 3" mocksched wait --advance
    prints "FAILED|3:0" sacct -XnP -j 1 -o State,ExitCode
}

@test "wait names a completing job that succeeded, and waits for accounting with --state too" {
    simulate default --timing real
    MOCKSCHED_SIMULATE=1s sbatch --wrap true
    mocksched advance 2s
    fails 3 "mocksched: error: the clock is frozen, so these jobs would wait for ever; --advance moves it
mocksched: job 1 (wrap) is COMPLETING" mocksched wait
    prints "" mocksched wait --advance --state COMPLETED 1
    prints "/COMPLETED" both 1
}

@test "on a moving clock the delays pass by themselves, and a submitter that waits finds its job in accounting" {
    MOCKSCHED_HOME=$PWD/cell use_site default-sge --timing real
    MOCKSCHED_HOME=$PWD/cell sh -c 'qsub -cwd -sync y -b y true >/dev/null; qacct -j 1 >record; mocksched destroy' 3>&- &
    use_site default --timing real
    run -3 sbatch --wait --wrap 'exit 3'
    prints "FAILED|3:0" sacct -XnP -o State,ExitCode
    wait $!
    same "$(grep ^exit_status record)" "exit_status  0                   "
}

@test "a fast clock stretches the delays, so that they keep their real length" {
    use_site default --simulate --timing real --speed 60
    MOCKSCHED_SIMULATE=1h sbatch --wrap true
    mocksched wait --advance
    prints '[{"waited":1}]' bash -c "mocksched sql --json 'SELECT start_time - submit_time IN (60, 61) AS waited FROM jobs' | jq -c"
}

@test "a fast clock times real jobs out, and shortens the grace of one that ignores TERM" {
    use_site default --execute --speed 60 --set KillWait=60
    submit -t 10:00:00 <<<'trap "echo spared" TERM; echo >ready; while :; do read -t 0.05 <>never; done'
    meet
    as slurm scontrol update job 1 TimeLimit=1
    fails 1 "mocksched: job 1 (sbatch) ended as TIMEOUT" mocksched wait --timeout 30s
    same "$(tail -n 1 out) $(outcome 1)" "spared TIMEOUT|0:0 CANCELLED|0:9"
}

@test "a fast clock does the same to a step's limit, and to Grid Engine's" {
    use_site default --speed 120 --set KillWait=120
    run timeout 30 salloc -t 600 srun -t 1 bash -c 'trap "" TERM; read <never'
    same "${lines[-1]}" "salloc: Relinquishing job allocation 1"
    prints TIMEOUT sacct -nP -j 1.0 -o State
    use_site default-sge --force --speed 120
    qsub -cwd -l h_rt=60 -b y sleep 600
    fails 1 "mocksched: job 1 (sleep) ended as TIMEOUT" mocksched wait --timeout 30s
}
