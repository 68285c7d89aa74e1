#!/usr/bin/env bats
# A cluster stored in each released format opens whole and goes on. The dumps in formats/ are never remade.

load ../support/helpers
load ../support/processes
load ../robustness/abuse/abuse

# restore DUMP SITE: the site only furnishes the folder, as an earlier executable did.
restore() {
    use_site "$2"
    rm "$MOCKSCHED_HOME"/{cluster.db*,mocksched.tag}
    for link in "$MOCKSCHED_HOME"/bin/*; do ln -sf /bin/false "$link"; done
    python3 -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())' \
        "$MOCKSCHED_HOME/cluster.db" <"$ROOT/tests/mocksched/formats/$1.sql"
}

summary() { mocksched jobs --json | jq -r '[.jobs[] | "\(.id):\(.state)"] | join(" ")'; }

@test "format 1: a Slurm cluster" {
    restore 1-slurm default
    prints "1:FAILED 2:PENDING 3:PENDING 4_1:RUNNING 4_2:RUNNING 4_[3-5%2]:PENDING 7:PENDING" summary
    prints "extra|00:05:00" sacctmgr -nP show qos extra format=name,maxwall
    run -1 mocksched wait --advance
    prints "1:FAILED$(printf ' %s:COMPLETED' 2 3 4_{1..5} 7)" summary
    prints "" "$MOCKSCHED_HOME/bin/squeue" -h
    prints $'NODE_FAIL\nCOMPLETED' sacct -nXPD -j 2 -o State
}

# A day ago bob's first job was cleared by RawUsage=0, his second ran, and so did alice's with UsageFactor=2.
@test "format 1: use, with the typed GPUs that it forgot" {
    restore 1-use default
    use() { sshare -anP -A lab -o User,RawUsage,GrpTRESRaw | sed -E 's/,mem.*(v100=[0-9]+).*/ \1/'; }
    prints $'|3285|cpu=90 v100=70\nalice|2991|cpu=80 v100=60\nbob|294|cpu=10 v100=10' use
    same "$(mocksched usage --json | jq -c '.accounts[0] | [.jobs, .cpu_hours, .charge]')" '[4,1.5,1]'
    mocksched advance 1h
    prints $'|5543|cpu=126 v100=68\nalice|5257|cpu=116 v100=58\nbob|286|cpu=9 v100=9' use
}

@test "format 1: a Grid Engine cluster" {
    restore 1-sge default-sge
    prints "100001:r 100002.1-3:1:qw 100003:hqw" summary
    mocksched wait --advance
    prints "100001:COMPLETED$(printf ' %s:COMPLETED' 100002.{1..3} 100003)" summary
}

@test "a cluster is not upgraded under the jobs of an earlier release" {
    restore 1-slurm default
    sql "UPDATE cluster SET value = value || 'real_running=1;' WHERE key = 1"
    mkfifo "$MOCKSCHED_HOME/runner.pipe"
    fails 1 "squeue: error: the cluster at $MOCKSCHED_HOME has jobs running under an earlier mocksched; try again when they have ended, or run \`mocksched destroy\`" \
        squeue 8<>"$MOCKSCHED_HOME/runner.pipe"
}
