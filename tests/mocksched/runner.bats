#!/usr/bin/env bats
# Real processes: what a job gets, how it is ended, and what happens when mocksched's own processes are killed.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes

@test "a job finds its cluster whatever it exports, even after /etc/profile" {
    use_site default
    MOCKSCHED_USER=bob submit --export=NONE --wait <<<'echo $MOCKSCHED_USER; PATH=/bin; : /etc/profile; srun /bin/sh -c "squeue -ho %u"; squeue -ho %u'
    same "$(<out)" $'bob\nbob\nbob'
}

@test "a script starts with default signals and none of its submitter's descriptors" {
    use_site default
    (trap '' INT TERM PIPE && submit --wait <<<'grep ^SigIgn /proc/self/status; test -e /dev/fd/7; echo $?' 7</dev/null)
    # Signals 32 and 33 are glibc's own: make's children start with them ignored, and no program can undo that.
    same "$(sed 's/180000000$/000000000/' out)" $'SigIgn:\t0000000000000000\n1'
}

@test "queued jobs start unasked, and the runner leaves when it is idle" {
    use_site default
    submit <<<'echo $PPID >ready; read <go'
    runner=$(runner_of "$(meet)")
    submit -d "afterok:$job" <<<'echo second >ready'
    echo >go
    same "$(meet)" second
    eventually is_dead "$runner"
    same "$(cd "$MOCKSCHED_HOME" && find spool waiters -mindepth 1 && cat runner.log)" ""
}

@test "a job that takes over a spool gets nothing of the job before" {
    use_site default
    cat >task.sh <<'END'
#!/bin/sh
echo "$SLURM_ARRAY_TASK_ID" $(ls -A "${0%/*}") "$(stat -c %a "$0")" >>seen
case $SLURM_ARRAY_TASK_ID in
1) chmod 600 "$0" ;;
2) printf 'exit 9   ' 1<>"$0" ;;
3) touch "${0%/*}/litter" ;;
esac
exit "$SLURM_ARRAY_TASK_ID"
END
    run sbatch --wait -a 1-5%1 -o /dev/null task.sh
    same "$(<seen)" "$(seq -f '%g orders report scratch slurm_script 700' 5)"
    same "$(sacct -XnPo ExitCode)" "$(seq -f %g:0 5)"
}

@test "a job's end is the end of all that it started" {
    use_site default
    submit --wait <<<'(setsid env -i /bin/sleep 300 & echo $! >daemon)'
    is_dead "$(<daemon)"
}

@test "a job that ignores TERM is killed after KillWait" {
    use_site default --set KillWait=1
    submit <<<'trap "" TERM; echo $$ >ready; read <>never'
    script=$(meet)
    scancel "$job"
    run -1 mocksched wait
    is_dead "$script"
    same "$(outcome "$job")" "CANCELLED|0:0 CANCELLED|0:9"
}

@test "suspending stops the script and its steps" {
    use_site default
    submit <<<'srun sh -c "echo $$ \$\$ >ready; read x <go"'
    read -r script task < <(meet)
    as slurm scontrol suspend "$job"
    eventually is_stopped "$script"
    eventually is_stopped "$task"
    as slurm scontrol resume "$job"
    echo >go
    mocksched wait
}

@test "a dead shepherd is a node failure, and leaves no process" {
    use_site default
    submit --no-requeue <<<'(setsid env -i /bin/sleep 300 & echo $! >daemon); echo $PPID $$ >ready; read <>never'
    read -r shepherd script < <(meet)
    kill -KILL "$shepherd"
    fails 1 "mocksched: job 1 (sbatch) ended as NODE_FAIL" mocksched wait
    is_dead "$script"
    eventually is_dead "$(<daemon)"
}

@test "with runner and shepherd both dead, the next command sees no running job" {
    use_site default
    submit --no-requeue <<<'echo $PPID $$ >ready; read <>never'
    read -r shepherd script < <(meet)
    runner=$(runner_of "$shepherd")
    kill -KILL "$runner"
    kill -KILL "$shepherd"
    eventually is_dead "$runner"
    eventually is_dead "$shepherd"
    prints NODE_FAIL squeue -t all -ho %T
    is_dead "$script"
}

@test "jobs outlive a killed runner, and the queue goes on unasked" {
    use_site default
    submit <<<'echo $PPID >ready; read <go; exit 3'
    shepherd=$(meet)
    submit -d afternotok:1 <<<'echo rescued >ready'
    kill -KILL "$(runner_of "$shepherd")"
    echo >go
    same "$(meet)" rescued
    same "$(outcome 1)" "FAILED|3:0 FAILED|3:0"
}

@test "a runner that a job has started outlives the job" {
    use_site default
    MOCKSCHED_HOME=$PWD/inner use_site default
    submit --wait <<<'MOCKSCHED_HOME=$PWD/inner sbatch --wrap "echo >ready; read x <go"; read <ready'
    echo >go
    MOCKSCHED_HOME=$PWD/inner prints "" mocksched wait
}

@test "removing the folder ends its jobs and those who wait for them" {
    use_site default
    sbatch --wait --wrap 'echo $$ >ready; read x <never' >/dev/null 2>errors 3>&- &
    script=$(meet)
    mv "$MOCKSCHED_HOME" removed
    wait $! || status=$?
    same "$status" 1
    eventually is_dead "$script"
}

@test "a job's temporary folder has a short path, and goes even if its shepherd is killed" {
    use_site default-sge
    qsub -cwd -r n <<<'echo $PPID $TMPDIR >ready; read x <never'
    read -r shepherd folder < <(meet)
    [[ -d $folder ]]
    ((${#folder} < 45))
    kill -KILL "$shepherd"
    eventually test ! -e "${folder%/*}"
}

@test "usage is measured on the real processes" {
    use_site default
    submit --wait <<<'x=$(head -c 20000000 /dev/zero | tr "\0" x)'
    rss=$(sacct -nP --noconvert -j "$job.batch" -o MaxRSS)
    ((${rss%K} >= 20000))
}

@test "memory is enforced only where the site says so" {
    greedy='x=$(head -c 20000000 /dev/zero | tr "\0" x)'
    use_site default
    submit --wait --mem=10M <<<"$greedy"
    use_site default --force --set MockEnforceMemory=yes
    submit --mem=10M <<<"$greedy; read <>never"
    fails 1 "mocksched: job 1 (sbatch) ended as OUT_OF_MEMORY" mocksched wait
    same "$(<out)" "slurmstepd-node01: error: Detected 1 oom_kill event in StepId=1.batch. Some of the step tasks have been OOM Killed."
    run -1 srun --mem=10M bash -c "$greedy; read <>never"
    same "${lines[-1]}" "srun: error: node01: task 0: Out Of Memory"
    prints OUT_OF_MEMORY sacct -XnP -j 2 -o State
    submit --wait --mem=100M <<<true
}

@test "mail goes to the mailbox file" {
    simulate default
    sbatch --mail-type=BEGIN --mail-user=$'me@example.org\nBcc: you' --wrap true
    same "$(head -n 4 "$MOCKSCHED_HOME/mailbox")" "From slurm Tue Jan  1 00:00:00 2030
Date: Tue, 01 Jan 2030 00:00:00 +0000
From: slurm
To: me@example.org Bcc: you"
}

# ABUSE_ROUNDS and TEST_SEED make this a longer or another trial.
@test "random SIGKILLs lose no job, run none twice and leave none stuck" {
    use_site default
    cat >job.sh <<'SCRIPT'
#!/bin/bash
echo "$SLURM_JOB_ID" >>ran
read -r _ _ _ runner _ </proc/$PPID/stat
case $1 in
0) kill -KILL $PPID ;;
1 | 2) [[ $(tr '\0' ' ' </proc/"$runner"/cmdline) != "mocksched runner $MOCKSCHED_HOME " ]] || kill -KILL "$runner" || true ;; # another job may be quicker
esac
SCRIPT
    RANDOM=${TEST_SEED:-1}
    for ((round = 0; round < ${ABUSE_ROUNDS:-40}; round++)); do
        timeout -s KILL "0.0$((RANDOM % 4))$((RANDOM % 9 + 1))" sbatch --parsable --no-requeue -o /dev/null job.sh $((RANDOM % 6)) >>printed || true
    done
    sbatch --parsable -o /dev/null job.sh 5 >>printed
    run mocksched wait --timeout 60s
    ((status <= 1))
    same "$(sort ran | uniq -d)$(sort printed | uniq -d)" ""
    sacct -XnP -s COMPLETED,NODE_FAIL -S 2000-01-01 -E now -o JobID | sort >ended
    same "$(sort -u printed ran | comm -23 - ended)" ""
    same "$(sort ran | comm -13 - ended)" ""
}
