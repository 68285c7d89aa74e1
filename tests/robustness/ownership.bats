#!/usr/bin/env bats
# mocksched deletes, changes and signals only what it can prove that it made.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes
load abuse/abuse
load machine/machine

# snapshot FOLDER: every name, mode, link and content in it.
snapshot() { (cd "$1" && find . -printf '%p %m %y %l\n' | sort && find . -type f -exec cksum {} + | sort); }

in_the_way() { echo "mocksched: error: cannot make a cluster in $MOCKSCHED_HOME: $MOCKSCHED_HOME/$1 is in the way"; }
kept_storage() { echo "mocksched: kept $1/storage, which holds your files; --remove-storage would remove it too"; }

# The folder as format 1 left it.
as_released() { rm -f "$MOCKSCHED_HOME"/{mocksched.tag,runner.host,storage/.made-by-mocksched}; }

@test "a folder with somebody's cluster.db is no cluster, to any command" {
    mkdir -p "$MOCKSCHED_HOME/storage"
    echo x >"$MOCKSCHED_HOME/storage/mine"
    touch "$MOCKSCHED_HOME/setup.lock"
    for make in 'echo y >"$MOCKSCHED_HOME/cluster.db"' ': >"$MOCKSCHED_HOME/cluster.db"' 'sql "CREATE TABLE job(a)"' \
        'sql "PRAGMA user_version=1; PRAGMA journal_mode=WAL"'; do
        eval "$make"
        before=$(snapshot "$MOCKSCHED_HOME")
        fails 1 "mocksched: error: there is no cluster at $MOCKSCHED_HOME" mocksched destroy
        fails 1 "mocksched: error: there is no cluster at $MOCKSCHED_HOME" mocksched destroy --remove-storage
        fails 1 "$(in_the_way cluster.db)" mocksched init
        fails 1 "$(in_the_way cluster.db)" mocksched init --force
        fails 1 "squeue: error: there is no cluster at $MOCKSCHED_HOME; \`mocksched init\` makes one" squeue
        sbatch --version
        same "$(snapshot "$MOCKSCHED_HOME")" "$before"
    done
}

@test "init refuses a folder that has any name it needs, and changes nothing there" {
    for name in calls.log mailbox spool runner.log write.lock cluster.db-wal mocksched.tag bin bin/sbatch; do
        rm -rf "$MOCKSCHED_HOME" && mkdir -m 755 "$MOCKSCHED_HOME"
        if [[ $name == bin/* ]]; then
            mkdir "$MOCKSCHED_HOME/bin" && ln -s /nowhere "$MOCKSCHED_HOME/$name"
        else
            echo mine >"$MOCKSCHED_HOME/$name"
        fi
        before=$(snapshot "$MOCKSCHED_HOME")
        fails 1 "$(in_the_way "$name")" mocksched init
        same "$(snapshot "$MOCKSCHED_HOME")" "$before"
    done
}

@test "a project's folder is as it was after init, jobs and destroy" {
    mkdir -m 755 "$MOCKSCHED_HOME" "$MOCKSCHED_HOME/bin"
    ln -s "$(command -v mocksched)" "$MOCKSCHED_HOME/bin/qsub"
    use_site default
    same "$(stat -c %a "$MOCKSCHED_HOME")" 755
    mocksched env >/dev/null
    submit --wait <<<'srun true'
    mocksched destroy
    same "$(cd "$MOCKSCHED_HOME" && find . | sort | paste -sd ' ')" ". ./bin ./bin/qsub"
}

@test "files that appear later under the cluster's names stay too" {
    use_site default
    mkdir "$MOCKSCHED_HOME/storage"
    for name in calls.log mailbox runner.log spool/notes waiters/notes; do echo mine >"$MOCKSCHED_HOME/$name"; done
    fails 0 "mocksched: kept $MOCKSCHED_HOME, which holds files that mocksched did not make" mocksched destroy --remove-storage
    same "$(cd "$MOCKSCHED_HOME" && find . -mindepth 1 | sort | paste -sd ' ')" \
        "./calls.log ./mailbox ./runner.log ./spool ./spool/notes ./storage ./waiters ./waiters/notes"
}

@test "a folder of format 1 is recognised, sound or damaged" {
    for damage in : 'echo y >"$MOCKSCHED_HOME/cluster.db"' ': >"$MOCKSCHED_HOME/cluster.db"' 'rm "$MOCKSCHED_HOME/cluster.db"'; do
        use_site jean-zay
        mocksched env >/dev/null
        as_released
        prints "" squeue -h
        eval "$damage"
        prints "" mocksched destroy
        [[ ! -e $MOCKSCHED_HOME ]]
    done
}

@test "storage that holds files outlasts destroy and init --force, until it is asked for" {
    for format in : as_released; do
        use_site default --set MockFolder=WORK=work/%u
        $format
        submit --wait <<<'echo 42 >$WORK/result'
        fails 0 "$(kept_storage "$MOCKSCHED_HOME")" mocksched init --force --set MockFolder=WORK=work/%u
        prints 42 srun sh -c 'cat $WORK/result'
        fails 0 "$(kept_storage "$MOCKSCHED_HOME")" mocksched destroy
        same "$(ls -A "$MOCKSCHED_HOME") $(<"$MOCKSCHED_HOME/storage/work/alice/result")" "storage 42"
        prints "" mocksched destroy --remove-storage
        [[ ! -e $MOCKSCHED_HOME ]]
    done
    use_site default --set MockFolder=WORK=work
    srun sh -c 'touch $WORK/result'
    fails 2 "mocksched: error: --remove-storage needs --force" mocksched init --remove-storage
    fails 0 "" mocksched init --force --remove-storage
    [[ ! -e $MOCKSCHED_HOME/storage ]]
}

@test "run keeps what jobs wrote to storage, and says where" {
    mkdir tmp
    export TMPDIR=$PWD/tmp
    run=(mocksched run --site olympe --execute --set MockFolder=SCRATCH=scratch/%u)
    prints "" "${run[@]}" true
    prints "" "${run[@]}" --remove-storage sh -c 'touch $SCRATCH/result'
    same "$(ls tmp)" ""
    run -0 "${run[@]}" --wait sbatch -Q -N1 -n1 -t1 --mem=1G --wrap 'echo 42 >$SCRATCH/result'
    same "$output" "$(kept_storage "$TMPDIR"/mocksched.*)"
    same "$(cat tmp/*/storage/scratch/alice/result) $(ls -A tmp/*)" "42 storage"
}

@test "a copy of a cluster neither ends the original's jobs nor runs them again" {
    use_site default --set MockRequeueDelay=0
    submit <<<'echo >>runs; srun sh -c "echo >ready; read x <go"'
    meet
    submit -d afterany:1 <<<'echo >>runs'
    cp -a "$MOCKSCHED_HOME" copy && cp -a "$MOCKSCHED_HOME" second
    MOCKSCHED_HOME=copy prints $'1|NODE_FAIL\n2|PENDING' sacct -XnP -j 1,2 -o JobID,State
    MOCKSCHED_HOME=copy prints JobHeldUser squeue -ho %r
    MOCKSCHED_HOME=copy prints "" mocksched destroy
    MOCKSCHED_HOME=second prints "" mocksched destroy
    echo >go
    prints "" mocksched wait
    same "$(wc -l <runs)" 2
}

@test "destroying a copy made of hard links, or damaging the tag, costs the original nothing" {
    use_site default
    submit <<<'echo >ready; read <go'
    meet
    cp -al "$MOCKSCHED_HOME" copy
    MOCKSCHED_HOME=copy prints "" mocksched destroy
    for size in 60 0; do
        truncate -s $size "$MOCKSCHED_HOME/mocksched.tag"
        prints RUNNING squeue -ho %T
    done
    echo >go
    prints "" mocksched wait
}

@test "commands that outlive their cluster say so, and leave nothing in the next one's way" {
    mkdir "$MOCKSCHED_HOME" && touch "$MOCKSCHED_HOME/notes"
    use_site default
    salloc -Q sh -c 'echo >ready; read x <go' 3>&- &
    meet
    mocksched destroy
    echo >go
    wait $!
    same "$(ls -A "$MOCKSCHED_HOME")" notes

    use_site default
    scontrol <go >said 2>&1 3>&- &
    exec 4>go
    echo ping >&4
    eventually grep -q UP said
    use_site default --force
    echo 'show job' >&4
    exec 4>&-
    wait $! && false
    grep -F "scontrol: error: the cluster at $MOCKSCHED_HOME has been removed" said

    mocksched destroy
    (cd "$MOCKSCHED_HOME" && touch {setup,write,runner}.lock cluster.db-{wal,shm} && mkfifo runner.pipe)
    use_site default
    srun true
}

@test "a copy leaves the original's temporary folders alone" {
    use_site default-sge
    qsubmit <<<'echo $TMPDIR >ready; read <go'
    scratch=$(meet)
    cp -a "$MOCKSCHED_HOME" copy
    MOCKSCHED_HOME=copy qsubmit -sync y <<<true
    MOCKSCHED_HOME=copy mocksched destroy
    [[ -d $scratch ]]
    echo >go
    prints "" mocksched wait
}

# As another machine sees a shared folder: the same files and locks, but pipes of its own.
seen_from_afar() {
    cp -al "$MOCKSCHED_HOME" afar
    find afar -type p -exec sh -c 'rm "$1" && mkfifo "$1"' sh {} \;
    mkdir other && echo login2 >other/host && echo two >other/boot-id && echo "$1" >other/machine-id
}
afar() { MACHINE=$PWD/other MOCKSCHED_HOME=$PWD/afar "$@"; }

@test "another machine is refused while jobs run, even a clone with the same id" {
    imitate_machine
    machine machine-id same
    use_site default
    submit <<<'echo >ready; read <go'
    meet
    seen_from_afar same
    for command in squeue 'sbatch --wrap true' 'mocksched destroy' 'mocksched init --force' 'mocksched adopt'; do
        # shellcheck disable=SC2086
        fails 1 "${command%% *}: error: the cluster at $PWD/afar has live jobs on the machine here; use it there, or name another folder in MOCKSCHED_HOME" \
            afar $command
    done
    echo >go
    mocksched wait
    same "$(outcome 1)" "COMPLETED|0:0 COMPLETED|0:0"
}

# The machine stops, with a job running.
crash() {
    imitate_machine
    machine machine-id one
    use_site default
    submit --no-requeue <<<'echo $PPID $$ >ready; read <>never'
    read -r shepherd script < <(meet)
    runner=$(runner_of "$shepherd")
    kill -STOP "$runner" "$shepherd"
    kill -KILL "$runner" "$shepherd" "$script"
    eventually no_process
}

@test "where locks are not shared, another machine is refused until it adopts the cluster" {
    crash
    machine host login2 && machine boot-id two
    for command in squeue 'mocksched destroy' sacct; do
        # First a clone that was up at the same time, and then a machine that was started later.
        [[ $command != sacct ]] || { machine machine-id two && machine clock 864000; }
        # shellcheck disable=SC2086
        fails 1 "${command%% *}: error: the cluster at $MOCKSCHED_HOME has live jobs on the machine here; use it there, or run \`mocksched adopt\` if that machine is gone" \
            $command
    done
    prints "" mocksched adopt
    prints NODE_FAIL sacct -XnP -j 1 -o State
    machine host third && machine machine-id three
    prints "" mocksched destroy
}

@test "after a reboot under a new name, a job that ran is a node failure, not a time-out" {
    crash
    machine host renamed && machine boot-id two && machine clock 864000
    prints NODE_FAIL sacct -XnP -j 1 -o State
}

@test "a renamed machine goes on with its jobs, and any machine with an idle cluster" {
    imitate_machine
    use_site default
    submit <<<'echo >ready; read <go'
    meet
    machine host renamed
    prints RUNNING squeue -ho %T
    submit --hold <<<true
    echo >go
    mocksched wait 1
    eventually no_process
    machine host container && machine machine-id new && machine boot-id new
    scontrol release 2
    prints "" mocksched wait
}

@test "a default cluster whose database is lost is not made anew in silence" {
    unset MOCKSCHED_HOME
    database=$HOME/.local/state/mocksched/slurm/cluster.db
    remedy="MOCKSCHED_HOME='${database%/*}' mocksched destroy"
    sbatch --hold --wrap true
    : >"$database"
    fails 1 "sbatch: error: cannot use $database: the file is empty; \`$remedy\` removes the cluster" sbatch --wrap true
    rm "$database"
    fails 1 "squeue: error: cannot use $database: the file is gone; \`$remedy\` removes the cluster" squeue
    prints "" mocksched destroy
    prints 1 sbatch --parsable --hold --wrap true
}

@test "a power cut costs a lasting cluster at most its last submissions" {
    imitate_machine
    mkdir "$MACHINE/synced"
    simulate default
    for ((count = 1; count <= 24; count++)); do
        sbatch -Q --hold --wrap true
        ((count % 4 == 0)) || continue
        # Of what was not synced, any part may have reached the disk.
        for disk in "$MACHINE/synced" "$MOCKSCHED_HOME"; do
            rm -rf cut && cp -a "$MOCKSCHED_HOME" cut && cp "$MACHINE/synced/cluster.db" "$disk/cluster.db-wal" cut
            truncate -s "<$((count * 20000))" cut/cluster.db-wal
            ids=$(MACHINE='' MOCKSCHED_HOME=cut squeue -ho %i -S i)
            last=$(tail -n 1 <<<"$ids")
            same "$ids" "$(seq "${last:-0}")"
            ((${last:-0} >= count - 12))
        done
    done
}

@test "a throwaway cluster syncs nothing, unless it is kept" {
    imitate_machine
    mkdir "$MACHINE/synced"
    mocksched run sbatch --wait --wrap true
    same "$(ls "$MACHINE/synced")" ""
    TMPDIR=$PWD mocksched run --keep true
    [[ -s $MACHINE/synced/cluster.db ]]
}
