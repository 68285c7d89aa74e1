#!/usr/bin/env bats
# The cluster's clock: advance, wait and simulation.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes

@test "a frozen simulation runs nothing, and each event has its own instant" {
    simulate default
    sbatch -t 30 --wrap 'touch ran'
    MOCKSCHED_SIMULATE=10m,exit=3 sbatch -t 30 -d afterok:1 --wrap true
    MOCKSCHED_SIMULATE=1h sbatch -t 5 -d afternotok:2 --wrap true
    prints "" mocksched advance 35m
    prints $'2 RUNNING 5:00\n3 PENDING 0:00' squeue -S i -ho '%i %T %M'
    prints "" mocksched advance 1-00:00:00
    prints "COMPLETED|0:0|2030-01-01T00:30:00
FAILED|3:0|2030-01-01T00:40:00
TIMEOUT|0:0|2030-01-01T00:45:00" sacct -XnP -j 1,2,3 -o State,ExitCode,End
    same "$(echo *)" "go never ready"
}

@test "bad durations and simulations are refused" {
    simulate default
    fails 2 "mocksched: error: '90' is not a duration with a unit, such as 90s, 15m, 2h, 3d or 1-12:00:00" mocksched advance 90
    MOCKSCHED_HOME=late use_site default --simulate --start 9999-12-31
    MOCKSCHED_HOME=late fails 1 "mocksched: error: the clock cannot go past the year 9999" mocksched advance 2d
    for value in 90 1h,exit=256 1h,code=1 ,exit=1; do
        MOCKSCHED_SIMULATE=$value fails 1 \
            "sbatch: error: MOCKSCHED_SIMULATE='$value' is not DURATION[,exit=N], as in 90s or 2h,exit=1" sbatch --wrap true
    done
    prints "" squeue -h
}

@test "a fast clock needs no help" {
    use_site default --simulate --speed 100000
    sbatch --wait -t 60 --wrap true
    prints 01:00:00 sacct -XnP -j 1 -o Elapsed
}

@test "advance warns a real job, lets it react, and times it out" {
    use_site default --speed 0 --start 2030-01-01
    submit -t 2:00:00 --signal=B:USR1@300 <<<'trap "squeue -ho %L" USR1; while :; do read -t 0.05 <>never; done'
    prints "" mocksched advance 3h
    same "$(<out)" "5:00
slurmstepd-node01: error: *** JOB 1 ON node01 CANCELLED AT 2030-01-01T02:00:00 DUE TO TIME LIMIT ***"
    prints "TIMEOUT|02:00:00" sacct -XnP -j 1 -o State,Elapsed
}

@test "advance --pause gives a slow job that long to start and to save its work, but no longer than it needs" {
    use_site default --speed 0 --start 2030-01-01
    submit -t 2:00:00 --signal=B:USR1@300 <<<'sleep 0.4; trap "sleep 0.8; echo saved; exit" USR1; while :; do read -t 0.5 <>never; done'
    prints "" mocksched advance --pause 3s 3h
    prints "saved" cat out
    prints "COMPLETED|01:55:00" sacct -XnP -j 1 -o State,Elapsed
    submit -t 1 <<<'sleep 0.4'
    prints "" timeout 20 mocksched advance --pause 1h 2m
    prints "COMPLETED" sacct -XnP -j 2 -o State
    run -2 mocksched advance --pause 3 1h
}

@test "advance lets a short job that starts on the way finish" {
    use_site default --speed 0 --start 2030-01-01
    submit -t 1 --begin now+1hour <<<true
    mocksched advance 2h
    prints "COMPLETED|2030-01-01T01:00:00" sacct -XnP -j 1 -o State,End
}

@test "wait says by its status what became of the jobs" {
    simulate default
    sbatch -t 10 --wrap true
    MOCKSCHED_SIMULATE=1h,exit=2 sbatch -a 1-2 -J pair --wrap true
    sbatch -d afterok:2 -J orphan --wrap true
    fails 2 "mocksched: error: there is no job 9" mocksched wait 9
    fails 2 "mocksched: error: 'x' is not a job's id" mocksched wait x
    fails 124 $'mocksched: error: timed out after 0s\nmocksched: job 1 (wrap) is RUNNING' mocksched wait --timeout 0s 1
    fails 3 "mocksched: error: the clock is frozen, so these jobs would wait for ever; --advance moves it
mocksched: job 1 (wrap) is RUNNING" mocksched wait 1
    prints "" mocksched wait --advance 1
    prints 10:00 squeue -j 2_1 -ho %M
    fails 1 "mocksched: job 2_2 (pair) ended as FAILED, with exit code 2" mocksched wait --advance 2_2
    run -3 mocksched wait --advance
    [[ $output == "mocksched: error: these jobs cannot go on without outside action
mocksched: job "?" (orphan) is PENDING: DependencyNeverSatisfied" ]]
}

@test "wait --advance does not jump while a process runs" {
    use_site default --speed 0 --start 2030-01-01
    submit -t 1 <<<'sleep 0.2'
    submit -d afterok:1 --begin now+2days <<<true
    prints "" mocksched wait --advance
    prints $'2030-01-01T00:00:00\n2030-01-03T00:00:00' sacct -XnP -j 1,2 -o End
}

@test "wait --state takes common names and the dialect's own" {
    simulate default
    sbatch -t 10 --begin now+1hour --wrap true
    prints "" mocksched wait --state pending 1
    prints "" mocksched wait --advance --state RUNNING 1
    prints "RUNNING 0:00" squeue -ho '%T %M'
    fails 1 "mocksched: job 1 (wrap) ended as COMPLETED" mocksched wait --advance --state FAILED 1
    prints "" mocksched wait --state RUNNING 1
    run -2 mocksched wait --state ASLEEP 1
    fails 2 "mocksched: error: --state needs the id of a job" mocksched wait --state RUNNING

    use_site default-sge --force
    qsub <<<'exit 100'
    prints "" mocksched wait --state Eqw 1
}
