#!/usr/bin/env bats
# A job's saved environment may hold secrets: only the owner can read it, and it goes when it is no longer needed.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes
load abuse/abuse

# Long enough to fill database pages of its own.
with_secret() { TOKEN=$(printf 'hunter2-%.0s' {1..1500}) "$@"; }

is_kept() { grep -rqsa -D skip hunter2 "$MOCKSCHED_HOME"; }
is_erased() { ! is_kept; }

# While this job runs, the runner keeps the database open and its write-ahead log in place.
keep_busy() { "$1" <<<'echo >ready; read <>never' && meet; }

@test "the cluster's files are the owner's alone, whatever the umask" {
    umask 0
    mkdir "$MOCKSCHED_HOME"
    use_site default
    with_secret submit --mail-type=BEGIN <<<'srun sh -c "echo >ready; read x <never"'
    meet
    is_kept
    same "$(find "$MOCKSCHED_HOME" ! -type l -perm /077)" ""
}

@test "Slurm keeps an environment for as long as the job can be requeued" {
    use_site default --speed 0
    keep_busy submit
    with_secret submit --wait <<<'echo ${TOKEN::7}; srun true'
    mocksched advance 299s
    rm out
    scontrol requeue "$job"
    scontrol update job "$job" StartTime=now
    mocksched wait "$job"
    same "$(<out)" hunter2
    mocksched advance 299s
    is_kept
    mocksched advance 1s
    eventually is_erased
    run -1 scontrol requeue "$job"
}

@test "Slurm erases at once what cannot run again, and an array's with its last task" {
    use_site default --speed 0
    keep_busy submit
    with_secret submit --wait --no-requeue <<<true
    with_secret srun true
    with_secret salloc srun true
    MOCKSCHED_SIMULATE=1h with_secret submit <<<true
    with_secret submit --hold --no-requeue <<<true
    scancel "$job"
    eventually is_erased

    with_secret submit --hold --no-requeue --array=1-3 <<<'test -n "$TOKEN"'
    for task in 1 2; do
        scontrol release "${job}_$task"
        mocksched wait "${job}_$task"
    done
    is_kept
    scancel "$job"
    eventually is_erased
}

@test "Grid Engine erases what -V, -v, qalter and qresub saved when the job ends" {
    use_site default-sge
    keep_busy qsubmit
    with_secret qsubmit -sync y -r y -V -t 1-3 <<<'test -n "$TOKEN"'
    eventually is_erased

    with_secret qsubmit -h -N original -v TOKEN <<<'echo ${TOKEN::7}'
    qresub original
    qdel 3
    mocksched wait 4
    eventually is_erased

    for option in -V '-v TOKEN'; do
        qsub -h -N altered -cwd -o out -j y -b y 'printenv TOKEN | cut -c 1-7'
        # shellcheck disable=SC2086
        with_secret qalter $option altered
        qalter -p -1 altered
        qrls altered
        qsubmit -sync y -hold_jid altered <<<true
        eventually is_erased
    done
    same "$(<out)" $'hunter2\nhunter2\nhunter2'
}

@test "a reader in the way delays the erasure only until the next command" {
    use_site default
    keep_busy submit
    with_secret submit --hold --no-requeue <<<true
    python3 - "$MOCKSCHED_HOME/cluster.db" "$job" <<'PYTHON'
import sqlite3, subprocess, sys
reader = sqlite3.connect(sys.argv[1])
reader.execute("BEGIN").execute("SELECT * FROM job").fetchall()
subprocess.run(["scancel", sys.argv[2]], check=True)
PYTHON
    squeue
    eventually is_erased
}
