#!/usr/bin/env bats
# A folder, disk, database, output or job that misbehaves: a clear error or the right state, and no stray process.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes
load abuse/abuse

# A script that leaves a daemon, ignores TERM, and says "SHEPHERD DAEMON" at the pipe.
UNRULY='trap "" TERM HUP; (setsid env -i /bin/sleep 300 & echo $PPID $! >ready); read <>never'

# on_small_disk FUNCTION: runs it with the cluster on a disk of its own, which `fill_disk` fills.
on_small_disk() {
    mkdir disk
    unshare -rm mount -t tmpfs tmpfs disk 2>/dev/null || skip "mounting is not allowed here"
    unshare -rm bash -exc "shopt -s extglob
        $(declare -f "$1" fill_disk complains same submit meet outcome eventually no_process)
        mount -t tmpfs -o size=2m tmpfs disk
        export MOCKSCHED_HOME=\$PWD/disk/cluster
        trap 'mocksched destroy || true' EXIT
        $1" 3>&-
}

fill_disk() { cat /dev/zero >>disk/filling || true; }

# complains MESSAGE COMMAND...: as `fails 1`, where there is no bats.
complains() {
    local said status=0
    said=$("${@:2}" 2>&1 >/dev/null) || status=$?
    same "$status $said" "1 $2: error: $1"
}

@test "deleting the folder ends Slurm's jobs, steps and waiting commands" {
    use_site default
    submit <<<"$UNRULY"
    read -r _ daemon < <(meet)
    for command in 'srun sh -c' 'salloc srun sh -c'; do
        $command 'trap "" TERM; echo >ready; read x <never' 2>>errors 3>&- &
        waiting+=($!)
        meet
    done
    eventually rm -r "$MOCKSCHED_HOME"
    eventually no_process
    for process in "${waiting[@]}"; do
        wait "$process" && false
    done
    eventually is_dead "$daemon"
    [[ ! -e $MOCKSCHED_HOME ]]
}

@test "deleting the folder ends Grid Engine's jobs without a runner, and removes their TMPDIR" {
    use_site default-sge
    qsubmit <<<"echo \$TMPDIR >scratch; $UNRULY"
    read -r shepherd daemon < <(meet)
    kill -KILL "$(runner_of "$shepherd")"
    eventually rm -r "$MOCKSCHED_HOME"
    eventually no_process
    eventually is_dead "$daemon"
    [[ ! -e $(<scratch) ]]
}

@test "a cluster made in the place of a deleted one takes none of its jobs" {
    use_site default
    submit <<<'echo $$ >ready; read <>never'
    script=$(meet)
    mv "$MOCKSCHED_HOME" removed
    use_site default
    submit --wait <<<'exit 0'
    eventually is_dead "$script"
    eventually no_process
    same "$(outcome 1)" "COMPLETED|0:0 COMPLETED|0:0"
}

@test "qdel ends a job that forks without end, daemonises and ignores TERM" {
    use_site default-sge
    qsubmit <<<"(while :; do sleep 300 & sleep 0.01; done) & $UNRULY"
    read -r _ daemon < <(meet)
    qdel 1
    run -1 mocksched wait
    is_dead "$daemon"
    eventually no_process
}

@test "read-only folders that a job leaves are removed with it, or with the cluster" {
    use_site default-sge --set MockFolder=WORK=work
    litter='mkdir -p a/b/c && touch a/b/c/file && chmod 0 a/b/c a/b && chmod 500 a'
    unprivileged qsub -sync y -cwd -o out -j y <<<"echo \$TMPDIR >scratch; cd \$TMPDIR && $litter"
    [[ ! -e $(<scratch) ]]
    (cd "$MOCKSCHED_HOME/storage" && eval "$litter")
    prints "" unprivileged mocksched destroy --remove-storage
    [[ ! -e $MOCKSCHED_HOME ]]
}

job_ends_on_full_disk() {
    full="cannot use $MOCKSCHED_HOME/cluster.db: database or disk is full"
    mocksched init
    submit <<<'echo >>runs; echo >ready; read <go; exit 3'
    meet
    submit -d afternotok:1 <<<true
    fill_disk
    complains "$full" sbatch --wrap true
    echo >go
    complains "$full" mocksched wait
    eventually no_process
    rm disk/filling
    mocksched wait 2
    same "$(outcome 1) $(wc -l <runs)" "FAILED|3:0 FAILED|3:0 1"
    same "$(sbatch --parsable --hold --wrap true)" 3
}

@test "a job that ends while the disk is full keeps its result" { on_small_disk job_ends_on_full_disk; }

init_on_full_disk() {
    fill_disk
    complains "cannot make a cluster in $MOCKSCHED_HOME: No space left on device" mocksched init
    [[ ! -e $MOCKSCHED_HOME ]]
    rm disk/filling
    mocksched init
    fill_disk
    mocksched destroy
    [[ ! -e $MOCKSCHED_HOME ]]
}

@test "init fails cleanly on a full disk, and destroy works there" { on_small_disk init_on_full_disk; }

read_only_disk() {
    mocksched init
    mount -o remount,bind,ro disk
    complains "cannot lock $MOCKSCHED_HOME/write.lock: Read-only file system" sbatch --wrap true
    complains "cannot remove $MOCKSCHED_HOME/cluster.db: Read-only file system" mocksched destroy
}

@test "a read-only file system is named as the cause" { on_small_disk read_only_disk; }

@test "a read-only folder is named as the cause, and loses nothing" {
    use_site default
    sbatch --hold --wrap true
    sql 'SELECT * FROM job' # which removes the write-ahead log
    chmod 500 "$MOCKSCHED_HOME"
    run -1 unprivileged sbatch --hold --wrap true
    chmod 700 "$MOCKSCHED_HOME"
    same "$output" "sbatch: error: cannot use $MOCKSCHED_HOME/cluster.db: attempt to write a readonly database (its folder: Permission denied)"
    prints 1 squeue -ho %i
}

@test "at any limit on file size, a submission is whole or is refused with the cause" {
    use_site default
    { echo '#!/bin/sh' && seq -f '# %g' 10000; } >job.sh
    for kib in 0 8 32 64 96 128 160 1024; do
        run bash -c "ulimit -f $kib; exec sbatch --parsable --hold job.sh"
        if ((status == 0)); then
            echo "$output" >>printed
        else
            [[ "$status $output" == "1 sbatch: error: cannot use $MOCKSCHED_HOME/cluster.db: "*"(File too large)" ]]
            echo "$kib" >>refused
        fi
    done
    [[ -s refused ]]
    prints "$(<printed)" squeue -ho %i -S i
    scontrol write batch_script 1 - | cmp - job.sh
}

@test "a job still dies of its own limit on file size" {
    use_site default
    run srun sh -c 'ulimit -f 0; echo text >file'
    same "$status" $((128 + $(kill -l XFSZ)))
}

@test "a damaged database is an error, never a crash, and can be destroyed" {
    simulate default
    mocksched load --jobs 40
    sql 'PRAGMA wal_checkpoint(TRUNCATE)'
    cp -a "$MOCKSCHED_HOME" sound
    database=$MOCKSCHED_HOME/cluster.db
    pages=$(($(stat -c %s "$database") / 4096))
    RANDOM=${TEST_SEED:-1}
    for ((round = 0; round < 12; round++)); do
        rm -rf "$MOCKSCHED_HOME" && cp -a sound "$MOCKSCHED_HOME"
        case $((round % 3)) in
        0) truncate -s $((RANDOM % pages * 4096 + 100)) "$database" ;;
        1) dd if=/dev/zero of="$database" bs=4096 seek=$((RANDOM % pages)) count=2 conv=notrunc status=none ;;
        2) dd if="$ROOT/lib/make/build.mk" of="$database" bs=1024 seek=$((RANDOM % pages * 4)) count=1 conv=notrunc status=none ;;
        esac
        for command in squeue 'sbatch --wrap true' 'mocksched advance 1d'; do
            # shellcheck disable=SC2086
            run --separate-stderr $command
            ((status == 0)) || [[ "$status $stderr" == "1 ${command%% *}: error: "*'; `mocksched destroy` removes '* ]]
            errors=$((errors + status))
        done
        prints "" mocksched destroy
        [[ ! -e $MOCKSCHED_HOME ]]
    done
    ((errors >= 12))
}

@test "a database that is damaged under a running job leaves no process once the job ends" {
    use_site default
    submit <<<'echo $PPID >ready; read <go'
    shepherd=$(meet)
    for file in "$MOCKSCHED_HOME"/cluster.db{,-wal}; do
        dd if="$ROOT/lib/make/build.mk" of="$file" conv=notrunc status=none
    done
    kill -KILL "$(runner_of "$shepherd")"
    echo >go
    eventually no_process
    fails 1 "squeue: error: cannot use $MOCKSCHED_HOME/cluster.db: file is not a database; \`mocksched destroy\` removes the cluster" squeue
    use_site default --force
    srun true
}

@test "a database of a newer format is refused and left as it is" {
    use_site default
    sql 'PRAGMA user_version=9999'
    cp "$MOCKSCHED_HOME/cluster.db" before
    for command in squeue 'sbatch --wrap true' 'mocksched init'; do
        # shellcheck disable=SC2086
        run -1 $command
        [[ $output == *": error: the cluster in $MOCKSCHED_HOME has format 9999, "*"; use a newer mocksched" ]]
    done
    cmp before "$MOCKSCHED_HOME/cluster.db"
    prints "" mocksched destroy
}

@test "output that cannot be written is an error, whatever its length" {
    use_site default
    for command in 'sbatch --wait --wrap true' 'sbatch --help' 'scontrol show node' 'sacct' 'mocksched jobs --json'; do
        fails 1 "${command%% *}: error: cannot write the output: No space left on device" sh -c "$command >/dev/full"
    done
    prints "COMPLETED" sacct -XnP -o State
}

@test "a closed pipe or closed streams lose no job and harm no file" {
    use_site default
    # The pipe's only reader is closed before the command starts.
    run bash -c 'exec 4<>go >go 4<&-; sbatch -o /dev/null --wrap "touch ran"'
    prints "" sh -c 'sbatch --wait -o out --wrap "echo text" <&- >&- 2>&-'
    prints "" sh -c 'srun echo text <&- >&- 2>&-'
    prints "" mocksched wait
    same "$(cat ran out)" text
    eventually no_process
    same "$(cat "$MOCKSCHED_HOME"/{cluster.lock,runner.log})" ""
}

@test "a reader that nobody reads holds up no writer" {
    simulate default
    sbatch --hold --array=1-2000 --wrap true
    squeue -r >ready 3>&- &
    exec 4<ready
    read -r <&4
    prints 2 timeout 20 sbatch --parsable --wrap true
    prints "" timeout 20 scancel 1
    exec 4<&-
    wait $! || true
}

@test "simulated jobs and held ones need no process" {
    use_site default
    MOCKSCHED_SIMULATE=1h sbatch --wrap true
    no_process
    scancel 1
    sbatch --hold --wrap true
    sbatch -d afterok:2 --wrap true
    sbatch --wait -t 60 --wrap true
    eventually no_process
}

wake_ups() { for process; do grep ctxt_switches "/proc/$process/status"; done; }

# The pause is the measurement. Processes that are still settling get another try; one that polls never passes.
stay_asleep() {
    local before
    before=$(wake_ups "$@")
    sleep 1.1
    [[ $(wake_ups "$@") == "$before" ]]
}

@test "nothing wakes up while a job runs undisturbed" {
    use_site default
    sbatch --wait -t 60 -o out --wrap 'srun sh -c "echo $PPID \$PPID >ready; read x <go"' >/dev/null 3>&- &
    read -r shepherd step < <(meet)
    eventually stay_asleep $! "$step" "$shepherd" "$(runner_of "$shepherd")"
    echo >go
    wait $!
}
