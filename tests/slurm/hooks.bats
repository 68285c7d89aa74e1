#!/usr/bin/env bats
# Prologs and epilogs, where no recording will do: when they are not run, hung ones, and killed processes.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes

# hook NAME BODY: a script that runs in this test's folder.
hook() {
    printf '#!/bin/bash\ncd %q\n%s\n' "$PWD" "$2" >"$1"
    chmod +x "$1"
}

# hooked SETTING...: a cluster that runs its hooks.
hooked() { use_site default --set MockRunHooks=yes "${@/#/--set=}"; }

drained() { sinfo -hR -o '%N %E'; }
has_left() { [[ -z $(squeue -h -t R,CG -j "$1") ]]; }
is_pending() { [[ $(squeue -h -j "$1" -o %T) == PENDING ]]; }
parent_of() { sed 's/.*) . \([0-9]*\).*/\1/' "/proc/$1/stat"; }

EVERY_HOOK=({,Task,Srun}{Pro,Epi}log=note {Pro,Epi}logSlurmctld=note)

@test "no hook runs by default, for a simulated job, or for check" {
    hook note 'echo ran >>notes'
    printf '#!/bin/sh\nsrun true\n' >job.sh
    use_site default "${EVERY_HOOK[@]/#/--set=}"
    sbatch -Q --wait job.sh
    mocksched destroy
    hooked "${EVERY_HOOK[@]}"
    mocksched check job.sh
    MOCKSCHED_SIMULATE=0s sbatch -Q --wait job.sh
    MOCKSCHED_SIMULATE=0s srun true
    [[ ! -e notes ]]
    sbatch -Q --wait job.sh
    eventually has_left 3
    prints 10 grep -c ran notes
}

@test "hooks are found beside a copied site file, and the cluster keeps their places" {
    mkdir -p copy/prolog.d
    hook copy/prolog.d/10-a 'echo a >>notes'
    hook copy/prolog.d/20-b 'echo b >>notes'
    hook copy/last 'echo last >>notes'
    printf '%s\n' 'Include builtin:default' 'MockRunHooks=yes' 'Prolog=/no/such/slurm/prolog.d/*' 'Prolog=/no/such/none-*' \
        'Prolog=last' >copy/slurm.conf
    use_site copy/slurm.conf
    as slurm scontrol update NodeName=node02 State=DRAIN Reason=stored
    (cd / && srun true)
    prints $'b\na\nlast' cat notes
    prints "Prolog[0]               = /no/such/slurm/prolog.d/*
Prolog[1]               = /no/such/none-*
Prolog[2]               = last" grep '^Prolog\[' <(scontrol show config)
}

@test "a mistyped PrologFlags is refused" {
    for flags in Contian NoHold,Contain; do
        run -2 mocksched init --set PrologFlags=$flags
        [[ $output == *"invalid PrologFlags '$flags'"* ]]
    done
}

@test "a simulated job has an extern step" {
    simulate default --set PrologFlags=X11
    MOCKSCHED_SIMULATE=1h sbatch -Q -t 1 --wrap true
    mocksched advance 1h
    prints $'1|TIMEOUT|00:01:00|\n1.batch|CANCELLED|00:01:00|\n1.extern|COMPLETED|00:01:00|' sacct -nP -j 1 -o JobID,State,Elapsed,MaxRSS
    prints "PrologFlags             = Alloc,Contain,X11" grep ^PrologFlags <(scontrol show config)
}

@test "a job is completing while its epilog runs, with its record made and its dependants waiting" {
    hook epilog '[[ $SLURM_JOB_ID != 1 ]] || { sacct -nP -j 1 -o State,ExitCode | xargs >ready; read <go; }'
    hooked Epilog=epilog
    submit <<<'exit 2'
    sbatch -Q -d afterany:1 --wrap true
    prints "FAILED|2:0 FAILED|2:0" meet
    prints $'1 COMPLETING\n2 PENDING' squeue -h -S i -o '%i %T'
    mocksched why 1 | grep -F "The site's epilogs are still running."
    echo >go
    mocksched wait 2
}

@test "a hook's commands have the scheduler's privileges" {
    hook epilog 'scontrol update NodeName=$SLURMD_NODENAME State=DRAIN Reason=unhealthy; exit 1'
    hooked Epilog=epilog
    srun true
    eventually has_left 1
    prints "node01 unhealthy" drained
}

@test "a missing or unexecutable hook fails on a node, and is skipped on the controller" {
    touch plain
    hooked PrologSlurmctld=/no/such/program Prolog=plain Epilog=/no/such/program
    submit <<<true
    eventually is_pending "$job"
    prints "node01 Prolog error" drained
    prints "launch failed requeued held" squeue -h -o %r
    mocksched why "$job" | grep -F "Prolog failed"
}

@test "a missing TaskProlog fails the task, and a missing TaskEpilog is only reported" {
    hooked TaskProlog=/no/such/prolog TaskEpilog=/no/such/epilog SrunProlog=/no/such/own
    fails 1 "srun: Access denied for /no/such/own: No such file or directory
slurmstepd-node01: error: run_command: slurm task_prolog can not be executed (/no/such/prolog) No such file or directory
slurmstepd-node01: error: slurm task_prolog did not exit normally. reason: Run command failed - configuration error
slurmstepd-node01: error: TaskProlog failed status=1
slurmstepd-node01: error: execve(/no/such/epilog): No such file or directory
slurmstepd-node01: error: --task-epilog failed status=127
srun: error: node01: task 0: Exited with exit code 1" srun true
}

@test "a failing SrunProlog aborts the step" {
    hooked SrunProlog=/bin/false
    run -137 srun touch ran
    same "${lines[0]}" "srun: error: srun prolog failed rc = 1. Aborting step."
    same "${lines[4]}" "srun: error: node01: task 0: Killed"
    same "$(outcome 1)" "FAILED|0:9 CANCELLED|0:9"
    [[ ! -e ran ]]
}

@test "a prolog that fails under salloc revokes the allocation" {
    hooked Prolog=/bin/false
    run -182 salloc srun true
    prints "salloc: Job allocation 1 has been revoked.
salloc: Prolog failure on node node01" sort <(grep -e revoked -e 'Prolog failure' <<<"$output")
    same "$(outcome 1)" "CANCELLED|0:0 CANCELLED|0:54"
}

@test "with nohold_on_prolog_fail a job tries other nodes, up to MaxBatchRequeue" {
    hooked Prolog=/bin/false SchedulerParameters=nohold_on_prolog_fail MaxBatchRequeue=2 MockRequeueDelay=0
    submit <<<true
    is_held() { [[ $(squeue -h -o %T) == REQUEUE_HOLD ]]; }
    eventually is_held
    prints "launch failure limit exceeded requeued held" squeue -h -o %r
    prints "node[01-02] Prolog error" drained
    scontrol release "$job"
    is_drained() { [[ $(drained) == "node[01-03] Prolog error" ]]; }
    eventually is_drained
}

@test "a prolog and an epilog that outlast PrologEpilogTimeout are killed, and drain their nodes" {
    hook prolog '[[ $SLURMD_NODENAME != node01 ]] || read <never'
    hook epilog '[[ $SLURMD_NODENAME != node02 ]] || read <never'
    hooked Prolog=prolog Epilog=epilog PrologEpilogTimeout=1
    sbatch -Q -w node01 --wrap true
    sbatch -Q -w node02 --wait --wrap true
    eventually is_pending 1
    eventually has_left 2
    prints $'node01 Prolog error\nnode02 Epilog error' sort <(drained)
}

@test "steps that start together run a node's prolog once" {
    hook prolog 'echo $SLURMD_NODENAME >>notes'
    hooked Prolog=prolog
    salloc -Q -N 2 sh -c 'for i in 1 2 3 4; do srun --overlap true & done; wait'
    prints $'node01\nnode02' sort notes
}

@test "the tasks' prologs run side by side, and may print more than a pipe holds" {
    hook prolog 'if ((SLURM_PROCID)); then echo >go; else read <go; seq -f "print %g" 30000; fi'
    hooked TaskProlog=prolog
    prints 30000 wc -l < <(srun -n 2 true)
}

@test "a hook that hangs ends with its job, and drains nothing" {
    hook hang 'echo $$ >ready; read <never'
    for key in Prolog PrologSlurmctld TaskProlog SrunProlog; do
        hooked $key=hang
        for command in "sbatch -o out --wrap" "srun sh -c" "salloc srun sh -c"; do
            $command 'srun touch ran' >/dev/null 2>&1 3>&- &
            process=$(meet)
            id=$(squeue -h -o %i)
            scancel "$id"
            wait $! || true
            eventually has_left "$id"
            is_dead "$process"
        done
        prints "" drained
        [[ ! -e ran ]]
        mocksched destroy
    done
}

@test "hooks leave no process behind" {
    hook note 'sleep 300 >/dev/null 2>&1 & echo $! >>left; setsid sleep 300 >/dev/null 2>&1 & echo $! >>left'
    hooked "${EVERY_HOOK[@]}" PrologFlags=Alloc
    sbatch -Q --wait --wrap 'srun true'
    salloc -Q srun true
    eventually has_left 1,2
    prints 36 wc -l <left
    while read -r process; do is_dead "$process"; done <left
}

@test "a shepherd that is killed in a prolog is a node failure, and in an epilog changes nothing" {
    hook hang '[[ $SLURM_SCRIPT_CONTEXT != $SLURM_JOB_COMMENT* ]] || { echo $$ >>notes; echo $$ >ready; read <never; }'
    hooked Prolog=hang Epilog=hang
    for stage in prolog epilog; do
        submit --no-requeue --comment $stage <<<true
        process=$(meet)
        kill -KILL "$(parent_of "$process")"
        eventually has_left "$job"
        is_dead "$process"
    done
    prints $'NODE_FAIL\nCOMPLETED' sacct -XnP -o State
    prints 2 wc -l <notes
}

@test "an epilog outlives a killed runner, runs once, and is heard" {
    hook epilog 'echo $$ >>notes; echo $$ >ready; read <go; exit 1'
    hooked Epilog=epilog
    submit <<<true
    kill -KILL "$(runner_of "$(parent_of "$(meet)")")"
    prints COMPLETING squeue -h -o %T
    echo >go
    eventually has_left "$job"
    prints "node01 Epilog error" drained
    prints 1 wc -l <notes
}

@test "the epilogs run for a killed salloc, and for each component of a heterogeneous job" {
    hook epilog 'echo $SLURM_JOB_ID $SLURMD_NODENAME >>notes'
    hooked Epilog=epilog
    salloc -Q -w node01 sh -c 'echo $$ >ready; read x <go' 3>&- &
    meet
    kill -KILL $!
    echo >go
    eventually has_left 1
    sbatch -Q --wait -w node02 : -w node03 --wrap true
    eventually has_left 2
    prints $'1 node01\n2 node02\n3 node03' sort notes
}

@test "mocksched run waits for the epilog of its command's job" {
    hook epilog 'echo $SLURM_JOB_EXIT_CODE2 >notes'
    run -3 mocksched run --set MockRunHooks=yes --set Epilog=epilog -- srun sh -c 'exit 3'
    prints 3:0 cat notes
}

@test "destroy ends an epilog that hangs" {
    hook hang 'echo $$ >ready; read <never'
    hooked EpilogSlurmctld=hang
    srun true
    process=$(meet)
    mocksched destroy
    is_dead "$process"
}

@test "a step that comes before its job's script shares the job's TMPDIR, and does not fail the launch" {
    unset TMPDIR
    hook slow 'echo >ready; read -r <go'
    hooked PrologSlurmctld=slow
    submit <<<'cat "$TMPDIR/file"'
    meet
    srun --jobid "$job" --overlap sh -c 'echo early >"$TMPDIR/file"'
    echo >go
    prints "" mocksched wait
    same "$(<out)" early
}
