#!/usr/bin/env bats
# mocksched sql, and the view that it shares with `jobs` and with other SQLite programs.

load ../support/helpers

csv() { mocksched sql --csv "$1" | tail -n +2; }
refuses() { fails 2 "mocksched: error: $1" mocksched sql "$2"; }

# The view as a SQLite that has nothing of ours reads it, in the terms of `jobs --json`.
stock_view() {
    python3 -c '
import json, sqlite3, sys
database = sqlite3.connect(f"file:{sys.argv[1]}?mode=ro", uri=True)
database.row_factory = sqlite3.Row
jobs = [dict(row) for row in database.execute("SELECT * FROM jobs")]
for job in jobs:
    job.update(argv=json.loads(job["argv"]), dependencies=json.loads(job["dependencies"]),
               simulated=bool(job["simulated"]), charge=float("%.12g" % job["charge"]))
print(json.dumps(jobs))' "$MOCKSCHED_HOME/cluster.db"
}

all_three_agree() {
    local listed
    listed=$(mocksched jobs --json | jq .jobs)
    same "$(mocksched sql --json 'SELECT * FROM jobs' | jq .)" "$listed"
    same "$(stock_view | jq 'sort_by(.id)')" "$(jq 'sort_by(.id)' <<<"$listed")"
}

@test "the view follows a Slurm job through its life" {
    simulate classroom
    export MOCKSCHED_SIMULATE=10m
    sbatch -Q -N 4 --exclusive --wrap true
    sbatch -Q -a 1-3 -d afterany:1 -o 'a-%A_%a.%j.%N' -e /logs/%x.%3a --wrap true
    sbatch -Q -d 'afterok:1?after:2_1+5' -t 90 --wrap true
    sbatch -Q -d singleton,afterany:1 -H -o %N --wrap true
    local query='SELECT id, state, reason, elapsed_seconds, tasks, output_path, error_path FROM jobs'
    mocksched advance 1m
    as slurm scontrol suspend 1
    mocksched advance 2m
    prints "1,SUSPENDED,None,60,1,$PWD/slurm-1.out,$PWD/slurm-1.out
4,PENDING,JobHeldUser,0,1,$PWD/%N,$PWD/%N" csv "$query WHERE id IN (1, 4)"
    prints "2_[1-3],3,," csv "SELECT id, tasks, output_path, error_path FROM jobs WHERE tasks > 1"
    as slurm scontrol resume 1
    mocksched advance 11m
    scontrol update JobId=2_3 JobName=late
    prints "2_3,RUNNING,None,120,1,$PWD/a-2_3.2.node1,/logs/wrap.003" csv "$query WHERE id = '2_3'"
    prints $'2_1,afterany:1\n3,afterok:1?after:2_1+5\n4,singleton\n4,afterany:1' \
        csv "SELECT jobs.id, value FROM jobs, json_each(dependencies) WHERE jobs.id NOT IN ('2_2', '2_3')"
    all_three_agree
    scontrol requeuehold 2_3
    prints "2_3,1,$PWD/a-2_3.2.%N" csv "SELECT id, restarts, output_path FROM jobs WHERE id = '2_3'"
    all_three_agree
}

@test "the paths are the files that Slurm jobs wrote" {
    use_site default
    sbatch -Q --wait -a 1-2 -o '%N-%j-%a.out' -e '%u.%A.%a.err' --wrap true
    sbatch -Q --wait --wrap true
    srun true
    same "$(csv 'SELECT output_path FROM jobs UNION SELECT error_path FROM jobs')" "$(echo && printf '%s\n' "$PWD"/*)"
}

@test "the paths are the files that Grid Engine jobs wrote" {
    use_site default-sge
    mkdir logs
    # shellcheck disable=SC2016
    qsub -sync y -b y -cwd -t 1-2 -o logs -e 'logs/$HOSTNAME.$TASK_ID' true
    qsub -sync y -b y -wd "$PWD/logs" -j y true
    same "$(csv 'SELECT output_path FROM jobs UNION SELECT error_path FROM jobs')" "$(printf '%s\n' "$PWD"/logs/*)"
}

@test "the view has Grid Engine's words" {
    simulate default-sge
    MOCKSCHED_SIMULATE=1h qsub -b y -N first true
    qsub -b y -hold_jid first -t 1-4 true
    prints "1,r,\"\",$HOME/first.o1,[]
2.1-4:1,hqw,job dependencies,,\"[\"\"afterany:1\"\"]\"" csv 'SELECT id, state, reason, output_path, dependencies FROM jobs'
    all_three_agree
}

@test "a query sees the clock's time, though nothing has been written since" {
    use_site default --simulate --speed 1000000
    MOCKSCHED_SIMULATE=3000d sbatch -Q --wrap true
    prints 1 csv 'SELECT elapsed_seconds > 0 FROM jobs'
}

@test "a query can only read the jobs" {
    use_site default
    TOKEN=hunter2 sbatch -Q --hold --wrap true
    for statement in 'DELETE FROM jobs' 'CREATE TEMP TABLE t(a)' "VACUUM INTO 'copy'" BEGIN \
        'WITH t AS (SELECT 1) UPDATE jobs SET id = 2'; do
        refuses "a query can only read; use SELECT" "$statement"
    done
    refuses "a query cannot attach or detach a database" "ATTACH '$MOCKSCHED_HOME/cluster.db' AS c"
    refuses "a query cannot use any pragma but table_info" 'PRAGMA writable_schema=1'
    refuses "a query cannot use any pragma but table_info" 'SELECT * FROM pragma_database_list'
    refuses "a query must be one statement" 'SELECT 1; DELETE FROM jobs'
    refuses "no such table: payload" 'SELECT environment FROM payload'
    run -2 mocksched sql "SELECT load_extension('x')"
    prints jobs csv 'SELECT name FROM sqlite_master; -- a comment'
    prints id csv "SELECT name FROM pragma_table_info('jobs') LIMIT 1"
    prints "" ls
    prints PENDING squeue -h -o %T
}

@test "sql names a mistake" {
    simulate default
    refuses "no such column: colour" 'SELECT colour FROM jobs'
    refuses "integer overflow" 'SELECT abs(-9223372036854775808)'
    refuses "the query is empty" ' ; '
    refuses "a query cannot have parameters" 'SELECT :a'
    fails 2 "mocksched: error: give one query, in quotes" mocksched sql SELECT 1
    fails 2 "mocksched: error: give --json or --csv, not both" mocksched sql --json --csv 'SELECT 1'
}

@test "users' text stays text, byte for byte" {
    simulate default
    for name in '=1+1' '-2' ' @x' $'a,"b"\n' $'\xff\xfe\x01'; do sbatch -Q -J "$name" --comment "$name" --wrap true; done
    prints $'name,\'=n,r,b\n\'=1+1,-1,-0.5,00FF\n\'-2,-1,-0.5,00FF\n\' @x,-1,-0.5,00FF\n"a,""b""\n",-1,-0.5,00FF\n\xff\xfe\x01,-1,-0.5,00FF' \
        mocksched sql --csv "SELECT name, -1 AS \"=n\", -0.5 AS r, x'00ff' AS b FROM jobs"
    prints $'\xff\xfe\x01 \xff\xfe\x01' squeue -h -j 5 -o '%j %k'
    same "$(mocksched sql --json "SELECT argv FROM jobs WHERE id = 1 UNION ALL SELECT '[' UNION ALL SELECT NULL" | jq -c .)" \
        '[{"argv":["sbatch","-Q","-J","=1+1","--comment","=1+1","--wrap","true"]},{"argv":"["},{"argv":null}]'
    prints $'id  account\n1   default' mocksched sql 'SELECT id, account FROM jobs LIMIT 1'
}
