#!/usr/bin/env bats
# A cluster stored in each released format opens whole and goes on. The dumps in formats/ are never remade.
# shellcheck disable=SC2016

load ../support/helpers
load ../support/processes
load ../robustness/abuse/abuse

FORMATS=$ROOT/tests/mocksched/formats

# restore DUMP SITE: the site only furnishes the folder, as an earlier executable did.
restore() {
    use_site "$2"
    rm "$MOCKSCHED_HOME"/{cluster.db*,mocksched.tag,host.names}
    rm -f "$MOCKSCHED_HOME"/bin/{seff,sbcast,qlogin}
    for link in "$MOCKSCHED_HOME"/bin/*; do ln -sf /bin/false "$link"; done
    if [[ -e $FORMATS/$1.db.gz ]]; then
        gzip -dc "$FORMATS/$1.db.gz" >"$MOCKSCHED_HOME/cluster.db"
    else
        sql "$(<"$FORMATS/$1.sql")"
    fi
}

summary() { mocksched jobs --json | jq -r '[.jobs[] | "\(.id):\(.state)"] | join(" ")'; }

@test "format 1: a Slurm cluster" {
    restore 1-slurm default
    prints "1:FAILED 2:PENDING 3:PENDING 4_1:RUNNING 4_2:RUNNING 4_[3-5%2]:PENDING 7:PENDING" summary
    prints "extra|00:05:00" sacctmgr -nP show qos extra format=name,maxwall
    run -1 mocksched wait --advance
    prints "1:FAILED$(printf ' %s:COMPLETED' 2 3 4_{1..5} 7)" summary
    prints "" "$MOCKSCHED_HOME/bin/squeue" -h
    fails 2 "Job not found." "$MOCKSCHED_HOME/bin/seff" 99
    prints "$(sbcast -V)" "$MOCKSCHED_HOME/bin/sbcast" -V
    prints $'NODE_FAIL\nCOMPLETED' sacct -nXPD -j 2 -o State
    prints "127.0.0.1       node2" bash -c 'eval "$(mocksched env)"; RES_OPTIONS=attempts:0 getent hosts node2'
}

# A day ago bob's first job was cleared by RawUsage=0, his second ran, and so did alice's with UsageFactor=2.
@test "format 1: use, with the typed GPUs that it forgot" {
    restore 1-use default
    use() { sshare -anP -A lab -o User,RawUsage,GrpTRESRaw | sed -E 's/,mem.*(v100=[0-9]+).*/ \1/'; }
    prints $'|3285|cpu=90 v100=70\nalice|2991|cpu=80 v100=60\nbob|294|cpu=10 v100=10' use
    same "$(mocksched usage --json | jq -c '.accounts[0] | [.jobs, .cpu_hours, .charge]')" '[4,1.5,1]'
    mocksched advance 1h
    prints $'|5543|cpu=126 v100=68\nalice|5257|cpu=116 v100=58\nbob|285|cpu=9 v100=9' use
}

@test "format 1: a Grid Engine cluster" {
    restore 1-sge default-sge
    prints "100001:r 100002.1-3:1:qw 100003:hqw" summary
    mocksched wait --advance
    prints "100001:COMPLETED$(printf ' %s:COMPLETED' 100002.{1..3} 100003)" summary
}

@test "format 1: a busy cluster of each site shows what it showed, and runs to its end" {
    for site in classroom default default-sge hse jean-zay localhost lumiere mendieta olympe reference-sge; do
        echo "$site"
        restore "1-busy-$site" "$site"
        mocksched jobs >/dev/null
        same "$("$FORMATS/busy" show)" "$(<"$FORMATS/1-busy-$site.shown")"
        if [[ -L $MOCKSCHED_HOME/bin/qrls ]]; then qrls held; else scontrol release name=held; fi
        run -1 mocksched wait --advance
        prints $'name,state,exit_code,restarts,late\ndelayed,COMPLETED,0,0,1\ndoomed,FAILED,7,0,0\nlater,COMPLETED,0,0,1\nrequeued,COMPLETED,0,1,0' \
            mocksched sql --csv "SELECT name, state, exit_code, restarts, name IN ('delayed', 'later') AND start_time - submit_time >= 3600 AS late
                FROM jobs WHERE end_time ISNULL OR user = 'alice' AND (state != 'COMPLETED' OR restarts OR late) ORDER BY name"
        mocksched destroy
    done
}

@test "format 1: real jobs keep their steps and environments" {
    restore 1-busy-real default
    mocksched jobs >/dev/null
    same "$("$FORMATS/busy" show)" "$(<"$FORMATS/1-busy-real.shown")"
    scontrol release 2
    mocksched wait 2
}

@test "an upgrade that is killed leaves format 1 as it was" {
    restore 1-busy-classroom classroom
    python3 -c '
import contextlib, itertools, sqlite3, subprocess, sys
def format_and_rows():
    with contextlib.closing(sqlite3.connect(sys.argv[1])) as database:
        database.text_factory = bytes
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = ?", ["table"]).fetchall()
        return (database.execute("PRAGMA user_version").fetchone()[0],
                {name: database.execute("SELECT * FROM " + name.decode()).fetchall() for name, in tables})
before = format_and_rows()
for turn in itertools.count():
    with contextlib.suppress(subprocess.TimeoutExpired):
        subprocess.run(["mocksched", "jobs"], stdout=subprocess.DEVNULL, check=True, timeout=0.001 * 1.1**turn)
    after = format_and_rows()
    if after[0] == 2:
        break
    assert after == before' "$MOCKSCHED_HOME/cluster.db"
    same "$("$FORMATS/busy" show)" "$(<"$FORMATS/1-busy-classroom.shown")"
    prints "" "$MOCKSCHED_HOME/bin/squeue" -h -u nobody
}

@test "a folder with no tag is known by a database of either format" {
    restore 1-busy-default default
    for _ in 1 2; do
        cp "$MOCKSCHED_HOME/cluster.db" saved.db
        rm -r "${MOCKSCHED_HOME:?}"/*
        mv saved.db "$MOCKSCHED_HOME/cluster.db"
        prints $'id\n3' mocksched sql --csv "SELECT id FROM jobs WHERE name = 'held'"
        sql 'PRAGMA wal_checkpoint(TRUNCATE)'
    done
}

@test "a cluster is not upgraded under the jobs of an earlier release" {
    restore 1-slurm default
    sql "UPDATE cluster SET value = value || 'real_running=1;' WHERE key = 1"
    mkfifo "$MOCKSCHED_HOME/runner.pipe"
    fails 1 "squeue: error: the cluster at $MOCKSCHED_HOME has jobs running under an earlier mocksched; try again when they have ended, or run \`mocksched destroy\`" \
        squeue 8<>"$MOCKSCHED_HOME/runner.pipe"
}

@test "format 1: a site keeps its accounting and its lack of enforcement, and loses only values that mean nothing" {
    restore 1-slurm default
    sql "UPDATE cluster SET value = value || 'AccountingStorageType=accounting_storage/none
AccountingStorageEnforce=none
SelectTypeParameters=CR_Cor
PartitionName=odd Nodes=ALL PreemptMode=sometimes MaxTime=7
' WHERE key = 2"
    prints 'FAILED' sacct -XnP -j 1 -o State
    prints "extra|00:05:00" sacctmgr -nP show qos extra format=name,maxwall
    prints '7:00 OFF' sinfo -h -p odd -o '%l %M'
    scancel -u alice
    prints "RUNNING None" squeue -h -o "%T %r" -j "$(sbatch --parsable -q extra -t 6 -p odd --wrap true)"
}
