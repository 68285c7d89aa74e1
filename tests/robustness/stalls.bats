#!/usr/bin/env bats
# Nothing holds a cluster up without end: not a stopped process, a long simulation, a pager or the machine's clock.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes
load abuse/abuse
load machine/machine

holds_write_lock() {
    grep -qE "^[0-9]+: POSIX +ADVISORY +WRITE +$1 [^ ]*:$(stat -c %i "$MOCKSCHED_HOME/write.lock") " /proc/locks
}

# stop_in_write PROCESS: one that writes most of the time.
stop_in_write() {
    kill -STOP "$1"
    eventually is_stopped "$1"
    holds_write_lock "$1" || { kill -CONT "$1" && false; }
}

# Far more work than any test waits for.
long_simulation() {
    simulate default --set MaxArraySize=100000 --set MaxJobCount=1000000
    for _ in {1..8}; do sbatch -Q -t 1 --array=1-99999%1 --wrap true; done
}

@test "suspending a job that runs steps or commands blocks nobody" {
    use_site default
    submit <<<'echo >ready; while :; do srun true; done'
    meet
    for _ in {1..40}; do
        as slurm timeout 20 scontrol suspend 1
        as slurm timeout 20 scontrol resume 1
    done
    timeout 20 scancel 1
    use_site default-sge --force
    qsubmit <<<'echo >ready; while :; do qalter -p -1 1; done'
    meet
    for _ in {1..20}; do
        timeout 20 qmod -sj 1
        timeout 20 qmod -usj 1
    done
}

@test "a command that is stopped in the middle of a write is continued" {
    long_simulation
    mocksched wait --advance 3>&- &
    eventually stop_in_write $!
    prints "" timeout 20 sbatch -Q --hold --wrap true
    kill $!
}

@test "Ctrl-Z takes effect between writes, and lasts" {
    long_simulation
    set -m # or the kernel may drop the signal
    mocksched wait --advance 3>&- &
    set +m
    eventually holds_write_lock $!
    kill -TSTP $!
    eventually is_stopped $!
    prints "" timeout 20 sbatch -Q --hold --wrap true
    is_stopped $!
    kill -KILL $!
}

@test "another program that is stopped with the lock is named, and left alone" {
    simulate default
    python3 -c 'import fcntl, os, signal, sys
lock = open(sys.argv[1], "a"); fcntl.lockf(lock, fcntl.LOCK_EX); os.kill(os.getpid(), signal.SIGSTOP)' \
        "$MOCKSCHED_HOME/write.lock" 3>&- &
    eventually is_stopped $!
    prints "" squeue -h
    fails 1 "sbatch: error: cannot lock $MOCKSCHED_HOME/write.lock: process $! holds it and is stopped; continue or end it" \
        sbatch --wrap true
    is_stopped $!
    kill -KILL $!
}

@test "a stopped runner is continued by the next command" {
    use_site default
    submit <<<'echo $PPID >ready; read <go'
    runner=$(runner_of "$(meet)")
    kill -STOP "$runner"
    eventually is_stopped "$runner"
    echo >go
    prints "" mocksched wait --timeout 20s
}

@test "a stopped shepherd is continued by the runner" {
    use_site default
    submit <<<'kill -STOP $PPID'
    prints "" mocksched wait --timeout 20s
}

@test "a job ends although its srun or its shepherd is stopped" {
    use_site default
    submit -t 10 <<<'echo $PPID $$ >ready; read <>never'
    read -r shepherd script < <(meet)
    srun -t 10 bash -c 'echo $PPID $$ >ready; read <>never' 2>/dev/null 3>&- &
    read -r srun task <<<"$(meet)"
    kill -STOP "$shepherd" "$srun"
    prints "" timeout 30 mocksched advance 11m
    prints $'TIMEOUT\nTIMEOUT' sacct -XnP -o State
    is_dead "$script"
    is_dead "$task"
    kill -CONT "$srun"
    wait $! && false
    prints $'TIMEOUT\nTIMEOUT' sacct -XnP -o State
    eventually no_process
}

@test "a long simulation heeds its time-out, lets others in, and keeps its progress when killed" {
    long_simulation
    run -124 timeout -s KILL 20 mocksched wait --advance --timeout 1s
    same "${lines[0]}" "mocksched: error: timed out after 1s"
    for command in 'wait --advance' 'advance 300d'; do
        before=$(sacct -XnP -S 2030-01-01 -E now -s CD -o JobID | wc -l)
        # shellcheck disable=SC2086
        mocksched $command 3>&- &
        eventually holds_write_lock $!
        prints "" timeout 20 sbatch -Q --hold --wrap true
        kill -KILL $!
        wait $! || same $? 137
        (($(sacct -XnP -S 2030-01-01 -E now -s CD -o JobID | wc -l) > before))
    done
}

@test "nobody waits for the year 10000" {
    use_site default --simulate --start 9999-12-31T23:59:58
    sbatch -t 5 --wrap true
    fails 3 "mocksched: error: these jobs would go on past the year 9999, and the clock cannot
mocksched: job 1 (wrap) is RUNNING" timeout 20 mocksched wait --advance
    fails 1 "sbatch: error: the clock cannot go past the year 9999" timeout 20 sbatch -Q -t 5 --wait --wrap true
}

# unread COMMAND...: starts it, and reads one line of its long output.
unread() {
    "$@" >ready 2>&1 3>&- &
    exec 4<ready
    read -r <&4
}

read_the_rest() {
    cat <&4 >/dev/null
    exec 4<&-
    wait $! || true
}

@test "output that nobody reads holds up no writer, even with a rollback journal" {
    simulate default
    mocksched load --jobs 1500
    sbatch --hold --array=1-1000 --wrap true
    sql 'PRAGMA journal_mode=DELETE'
    for command in 'squeue -r' 'squeue --json' 'sacct -al' 'scontrol show job' 'sprio -l' 'mocksched jobs --json' \
        "scancel -v $(seq -s ' ' 5000 7000)"; do
        # shellcheck disable=SC2086
        unread $command
        prints "" timeout 20 sbatch -Q --hold --wrap true
        read_the_rest
    done
}

@test "the cluster's clock goes on when the machine's is set back, and rejoins it" {
    imitate_machine
    use_site default --simulate
    machine clock -86400
    MOCKSCHED_SIMULATE=1s sbatch --wrap true
    prints "" mocksched wait --timeout 20s
    machine boot-id two
    MOCKSCHED_SIMULATE=1s sbatch --wrap true
    prints "" mocksched wait --timeout 20s
    machine clock 0
    sbatch --hold --wrap true
    submitted=$(SLURM_TIME_FORMAT=%s squeue -j 3 -ho %V)
    ((submitted - EPOCHSECONDS < 60 && EPOCHSECONDS - submitted < 60))
}

@test "a machine's sleep counts against no real job's time limit" {
    imitate_machine
    use_site default
    submit -t 10 <<<'srun -t 5 sh -c "echo >ready; read x <go"'
    meet
    submit -t 10 --begin now+1hour <<<true
    MOCKSCHED_SIMULATE=5m submit <<<true
    machine clock 28800
    prints RUNNING squeue -j 1 -ho %T
    prints "" mocksched wait 2 3
    echo >go
    prints "" mocksched wait
    [[ $(sacct -XnP -j 1 -o Elapsed,Suspended) == 00:00:??'|08:00:0'? ]]
}
