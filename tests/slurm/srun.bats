#!/usr/bin/env bats
# srun and salloc, where no recording of the real ones will do: killed processes, the clock, simulation, size.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes

@test "a killed srun takes its tasks and its job with it" {
    use_site default
    srun sh -c 'echo $$ >ready; read x <never' 3>&- &
    task=$(meet)
    kill -KILL $!
    fails 1 "mocksched: job 1 (sh) ended as CANCELLED" mocksched wait
    is_dead "$task"
}

@test "a killed step frees its CPUs for the next" {
    use_site default
    submit --wait <<<'srun sh -c "echo >ready; read x <never" & read <ready; kill -KILL $!; srun -Q true'
    same "$(outcome "$job")" "COMPLETED|0:0 COMPLETED|0:0 CANCELLED|0:9 COMPLETED|0:0"
}

@test "an srun killed while it waited leaves no job running" {
    use_site default
    srun --begin now+1hour true 2>ready 3>&- &
    read -r <ready
    kill -KILL $!
    fails 1 "mocksched: job 1 (true) ended as CANCELLED" mocksched wait --advance
}

@test "tasks keep their grace when their job is cancelled" {
    use_site default
    submit <<<'srun bash -c "trap \"sleep 0.2; touch saved; exit\" TERM; echo >ready; read <>never"'
    meet
    scancel "$job"
    run -1 mocksched wait
    [[ -e saved ]]
}

@test "a step's time limit is on the cluster's clock" {
    use_site default --speed 0 --start 2030-01-01
    submit <<<'srun -t 10 sh -c "echo >ready; read x <never"; echo $?'
    meet
    mocksched advance 10m
    mocksched wait
    same "$(<out)" "srun: Job step aborted: Waiting up to 32 seconds for job step to finish.
slurmstepd-node01: error: *** STEP 1.0 ON node01 CANCELLED AT 2030-01-01T00:10:00 DUE TO TIME LIMIT ***
srun: error: node01: task 0: Terminated
143"
    same "$(outcome "$job")" "COMPLETED|0:0 COMPLETED|0:0 TIMEOUT|0:15"
}

@test "a step's time limit stands still while its job is suspended" {
    use_site default --speed 0 --start 2030-01-01
    submit <<<'srun -Q -t 10 sh -c "echo >ready; read x <never"; true'
    meet
    MOCKSCHED_USER=slurm scontrol suspend "$job"
    mocksched advance 1h
    MOCKSCHED_USER=slurm scontrol resume "$job"
    mocksched advance 10m
    mocksched wait
    same "$(<out)" "slurmstepd-node01: error: *** STEP 1.0 ON node01 CANCELLED AT 2030-01-01T01:10:00 DUE TO TIME LIMIT ***
srun: error: node01: task 0: Terminated"
}

@test "large streams arrive whole, although a task reads nothing" {
    use_site default
    seq 400000 >numbers
    prints "$(cksum <numbers)" srun -n 2 sh -c '[ $SLURM_PROCID = 0 ] || cksum' <numbers
    same "$(srun cat <numbers | cksum)" "$(cksum <numbers)"
    same "$(srun -n 3 -l seq 20000 | grep -cE '^[012]: [0-9]+$')" 60000
    same "$(srun seq 200000 | head -n 1)" 1
}

@test "a simulation runs no task and no command" {
    simulate default
    fails 0 "srun: mocksched simulates job 1, so nothing is run" srun -t 10 -o out touch ran
    MOCKSCHED_SIMULATE=1m,exit=5 fails 5 "" salloc -Q touch ran
    SHELL=/bin/sh prints 3 salloc -Q <<<'srun -Q touch ran; echo $SLURM_JOB_ID'
    same "$(outcome 3)" "COMPLETED|0:0 COMPLETED|0:0"
    same "$(echo *)" "go never ready"
}

@test "salloc tells of a revoked allocation even if its command ends before the order comes" {
    use_site default
    # The command keeps the order from salloc by reading it itself.
    run -0 salloc sh -c 'kill -STOP $PPID; scancel 1
        dd count=1 bs=4096 status=none of=/dev/null <"$MOCKSCHED_HOME/spool/allocation-1/orders"; kill -CONT $PPID'
    same "$output" "salloc: Granted job allocation 1
salloc: Nodes node01 are ready for job
salloc: Job allocation 1 has been revoked."
}

@test "salloc --no-shell holds its job until that is cancelled" {
    use_site default
    salloc -Q --no-shell -N 2 3>&-
    prints node02 srun --jobid 1 -N 1 -w node02 printenv SLURMD_NODENAME
    scancel 1
    run -1 mocksched wait
    same "$(outcome 1)" "CANCELLED|0:0 COMPLETED|0:0"
}

@test "a step of more tasks than a machine can run is refused" {
    use_site default --set MaxTasksPerNode=5000
    fails 1 "srun: error: mocksched really runs at most 4096 tasks in a step, not 5000" srun -O -N 1 -n 5000 true
}

@test "a site chooses the interactive step's options, and WaitTime stands in for --wait" {
    use_site default --set LaunchParameters=use_interactive_step --set WaitTime=1 \
        --set 'InteractiveStepOptions=--interactive -l printenv SLURM_STEP_ID'
    prints "0: 4294967290" salloc -Q
    run -137 srun -n 2 sh -c '[ $SLURM_PROCID = 0 ] || read x <never'
    same "${lines[0]}" "srun: First task exited 1s ago"
}

@test "check finds a step that is over MaxTasksPerNode" {
    use_site default --set MaxTasksPerNode=2
    printf '#!/bin/sh\n#SBATCH -N 1 -n 3\nsrun true\n' >job.sh
    run ! mocksched check job.sh
    [[ $output == *"the site's MaxTasksPerNode is 2; ask for fewer tasks, or more nodes"* ]]
}
