#!/usr/bin/env bats
# mocksched snapshot, and the cluster option --from. TEST_SEED picks other damage and other secrets' places.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load ../support/helpers
load ../support/processes

restore() { mocksched init --force --from "$@" >/dev/null; }

# Puts a right first line before the database on stdin, as a program other than mocksched might.
seal() {
    python3 -c 'import sys
format, data = sys.argv[1], sys.stdin.buffer.read()
sum = 0xcbf29ce484222325
for byte in format.encode() + b"\0" + data:
    sum = (sum ^ byte) * 0x100000001b3 % 2**64
sys.stdout.buffer.write(f"mocksched snapshot, format {format}, {len(data)} bytes, checksum {sum:016x}\n".encode() + data)' "${1:-2}"
}

# edited SNAPSHOT SQL: prints it with that change.
edited() {
    tail -n +2 "$1" >edited.db
    python3 -c 'import sqlite3, sys; sqlite3.connect("edited.db").executescript(sys.argv[1])' "$2"
    seal <edited.db
}

holds_no_secret() { same "$(grep -aoi '.\{0,60\}s3cr3t.\{0,10\}' "$1")" ""; }

tell() {
    mocksched calls --json
    "$ROOT/tests/mocksched/formats/busy" show
    mocksched jobs --json
    mocksched timeline
    mocksched sql 'SELECT * FROM jobs'
    for id in 1 2 3 4; do mocksched why $id; done
    if [[ -L $MOCKSCHED_HOME/bin/sbatch ]]; then
        scontrol show job && scontrol show reservation && scontrol show node && sshare -al && sprio && sacctmgr -P show assoc
    else
        qstat -f -u '*' && qacct -j
    fi
}

# goes_on_alike: a restored cluster tells what this one does, now and later.
goes_on_alike() {
    mocksched snapshot saved
    { tell; mocksched advance 3h; tell; } >expected
    restore saved
    { tell; mocksched advance 3h; tell; } >actual
    diff -u expected actual
}

@test "a restored Slurm cluster tells the same, and goes on in the same way" {
    simulate classroom
    as slurm sacctmgr -i add account lab >/dev/null
    as slurm scontrol create reservation Reservation=repairs StartTime=now+4hours Duration=60 Users=root Nodes=ALL >/dev/null
    mocksched fault add node-fail --name requeued --after 5m --times 1
    sbatch -t 30 -J requeued --requeue --wrap "awk -v n=1 1"
    sbatch -t 20 -a 1-6%2 --wrap true
    sbatch -t 5 -d afterok:1 --wrap true
    sbatch -t 5 --hold --wrap true
    scontrol -v update JobId=9 Comment=kept || true
    run sbatch -p nowhere --wrap true
    mocksched load --jobs 20 >/dev/null
    mocksched advance 25m
    goes_on_alike
}

@test "a restored Grid Engine cluster tells the same, and goes on in the same way" {
    simulate default-sge
    qsub -b y -l h_rt=600 -N first true
    qsub -b y -l h_rt=900 -t 1-6 -tc 2 true
    qsub -b y -l h_rt=60 -hold_jid 2 true
    qsub -b y -h true
    mocksched advance 20m
    goes_on_alike
}

@test "the clock stands where it was saved, in any time zone, unless --speed is given" {
    simulate default
    as slurm scontrol create reservation Reservation=r StartTime=2030-01-02T00:00:00 Duration=60 Users=root Nodes=ALL >/dev/null
    sbatch -t 600 --wrap true
    mocksched advance 90s
    mocksched snapshot saved
    export TZ=JST-9
    restore saved
    prints "2030-01-01T09:00:00 1:30" squeue -h -o '%S %M'
    same "$(scontrol show reservation | grep -o 'StartTime=[^ ]*')" StartTime=2030-01-02T09:00:00
    prints COMPLETED mocksched run --from saved --speed 1000000 -- sh -c 'mocksched wait && sacct -nXP -j 1 -o State'
}

@test "real jobs go on as simulated ones, and the original is not disturbed" {
    use_site default --speed 0
    sbatch --wait -o failed.out --wrap 'echo private words; exit 3' >/dev/null || true
    submit -t 10 <<<'echo ran >>ran; srun bash -c "echo >ready; read <go"'
    meet
    sbatch -t 10 -d afterok:2 -o later.out --wrap 'echo ran >>ran' >/dev/null
    sacct -nP -o JobID,State,ExitCode,MaxRSS >before
    mocksched snapshot saved
    echo >go
    mocksched wait 2 3
    prints $'FAILED\nCOMPLETED\nCOMPLETED' sacct -nXP -o State
    rm ran out later.out

    restore saved
    same "$(sacct -nP -o JobID,State,ExitCode,MaxRSS)" "$(<before)"
    prints $'simulated\n0\n1\n1' mocksched sql --csv 'SELECT simulated FROM jobs'
    [[ $(mocksched why 1) != *private* ]]
    rm failed.out
    scontrol requeue 1
    sbatch -t 1 --wrap 'touch ran' >/dev/null
    srun -Q touch ran
    mocksched advance 30m
    same "$(outcome 2)" "COMPLETED|0:0 COMPLETED|0:0 COMPLETED|0:0"
    prints $'3|COMPLETED\n1|RUNNING' sacct -nXP -j 1,3 -o JobID,State
    prints $'before\ngo\nnever\nready\nsaved' ls -A
}

@test "a job that was being ended is over, and one that waited for room on the machine starts" {
    use_site default --speed 0 --set MockMaxRealJobs=1
    submit <<<'trap "" TERM; echo >ready; read <go'
    meet
    sbatch -o /dev/null --wrap true >/dev/null
    scancel 1
    prints $'1 CG\n2 PD' squeue -h -S i -o '%i %t'
    mocksched snapshot saved
    restore saved
    prints '2 R' squeue -h -o '%i %t'
}

@test "no value given to Slurm's commands is saved, nor any environment" {
    export TOKEN=s3cr3t-inherited TMPDIR=$PWD/s3cr3t-tmp
    mkdir "$TMPDIR"
    use_site default --set MockVariable=KEY=s3cr3t-site --set AccountingStoragePass=s3cr3t-password
    cat >job.sh <<'END'
#!/bin/bash
#SBATCH --export=ALL,A=s3cr3t-1,B=s3cr3t-2 --time=5
#SBATCH --export "A=x s3cr3t-3"
#SBATCH "--export=A=x s3cr3t-4"
#SBATCH --export=A='x,s3cr3t=5'
#SBATCH --export=A=x\ s3cr3t-6
#SBATCH --export
# a comment between an option and its value
#SBATCH A=s3cr3t-7
#SBATCH--export=A=s3cr3t-8
#PBS -v A=s3cr3t-9
#PBS -vA=s3cr3t-10
#SBATCH -v
n=1
awk -v n=1 'BEGIN { print n }'
srun --exp=A=s3cr3t-11 hostname
srun --export \
    A="first line
s3cr3t-12" hostname
id=$(SBATCH_EXPORT=A=s3cr3t-13 sbatch --export=A=$(echo s3cr3t-14) next.sh)
sh -c 'srun --export=A=s3cr3t-15' && echo "it's done"
python3 -c 'run(["sbatch", "--export", "A=x s3cr3t-16", "next.sh"])'
END
    sbatch --hold job.sh
    sbatch --hold --export=ALL,A=s3cr3t-a,s3cr3t-b,B=s3cr3t-c --wrap 'srun --export=A=s3cr3t-d true'
    sbatch --hold --export 'A=x s3cr3t-e' --wrap true : --export=A=s3cr3t-f
    SBATCH_EXPORT=A=s3cr3t-g sbatch --hold --wrap true
    srun --expo=ALL,A=s3cr3t-h true
    salloc -Q srun --export ALL,A=s3cr3t-i true
    run ! sbatch --expor=A=s3cr3t-j --wrap true
    run ! sbatch --export=A=1 B=s3cr3t-k
    run ! sbatch --nonsense -export A=s3cr3t-l
    mocksched snapshot saved
    holds_no_secret saved
    [[ $(sacct -nXP -j 2 -o SubmitLine) == *s3cr3t-a* ]]

    restore saved
    prints 'sbatch --hold --export=ALL,A=[hidden],B=[hidden] --wrap srun --export=A=[hidden] true' sacct -nXP -j 2 -o SubmitLine
    same "$(scontrol write batch_script 1 -)" "$(cat <<'END'
#!/bin/bash
#SBATCH --export=ALL,A=[hidden],B=[hidden] --time=5
#SBATCH --export "A=[hidden]"
#SBATCH "--export=A=[hidden]"
#SBATCH --export=A=[hidden]
#SBATCH --export=A=[hidden]
#SBATCH --export
# a comment between an option and its value
#SBATCH A=[hidden]
#SBATCH--export=A=[hidden]
#PBS -v A=[hidden]
#PBS -vA=[hidden]
#SBATCH -v
n=1
awk -v n=1 'BEGIN { print n }'
srun --exp=A=[hidden] hostname
srun --export \
    A=[hidden] hostname
id=$(SBATCH_EXPORT=A=[hidden] sbatch --export=A=[hidden] next.sh)
sh -c 'srun --export=A=[hidden]' && echo "it's done"
python3 -c 'run(["sbatch", "--export", "A=[hidden]", "next.sh"])'
END
    )"
}

@test "no value given to Grid Engine's commands is saved, nor any environment" {
    export TOKEN=s3cr3t-inherited S3CR3T_NAME=1 PATH=$PATH:/s3cr3t-path MAIL=s3cr3t-mail
    use_site default-sge
    echo '-v D=s3cr3t-default' >.sge_request
    echo '-v F=s3cr3t-file' >options
    printf '%s\n' '#!/bin/sh' '#$ -v A=s3cr3t-1,B=s3cr3t-2 -N named' '#$-v C=s3cr3t-3' '#$ -v E="x s3cr3t-4"' \
        '%% -v A=s3cr3t-5' 'grep x list | xargs qsub -v A=s3cr3t-6' >job.sh
    qsub -h -V job.sh
    qsub -h -C %% -@ options -v TOKEN job.sh
    qsub -h -N awk -v 'A=x s3cr3t-a' -b y qsub -v A=s3cr3t-b job.sh
    qalter -v A=s3cr3t-c,TOKEN 3
    qresub -h u 3
    qrsh -v A=s3cr3t-d true
    run ! qsub -nonsense -v A=s3cr3t-e job.sh
    mocksched snapshot saved
    holds_no_secret saved
    restore saved
    same "$(qstat -j 3 | grep env_list | tr -s ' ')" 'env_list: A=[hidden]'
}

@test "a value that a Slurm job passes on is masked, and names stay apart" {
    use_site default
    cat >job.sh <<'END'
#!/bin/sh
#SBATCH --export=ALL,D=s3cr3t-directive
srun -J "$TOKEN" echo "$TOKEN" $N $PHRASE "$D"
mkdir "$TOKEN" && cd "$TOKEN"
srun -o step.out true
sbatch --hold -J "a-$TOKEN" -o "$TOKEN.out" --comment "$PHRASE" --extra "$NAMED" --wrap "echo $TOKEN"
sbatch --hold -J "a-${TOKEN}2" --wrap true
END
    D=s3cr3t-directive NAMED=s3cr3t-named sbatch -W --export='ALL,NAMED,N=4,TOKEN=s3cr3t,PHRASE=my  own s3c,LONGER=s3cr3t2,C=sbatch' job.sh
    as slurm scontrol update NodeName=ALL State=DRAIN Reason=s3cr3t
    mocksched fault add exit --name a-s3cr3t --exit 3
    mocksched snapshot saved
    same "$(grep -ac 's3c\|directive\|-named' saved)" 0
    restore saved
    prints '{hidden3}|srun -J {hidden3} echo {hidden3} 4 {hidden1} {hidden4}' sacct -nP -j 1.0 -o JobName,SubmitLine
    prints "name,output_path
a-{hidden3},$PWD/{hidden3}/{hidden3}.out
a-{hidden6},$PWD/{hidden3}/slurm-3.out" mocksched sql --csv 'SELECT name, output_path FROM jobs LIMIT 2 OFFSET 1'
    same "$(mocksched sql --csv 'SELECT argv FROM jobs' | grep -c sbatch)" 3
}

@test "a value that a Grid Engine job passes on is masked" {
    use_site default-sge
    mkdir s3cr3t-1
    printf '%s\n' '#!/bin/sh' '#$ -v B=s3cr3t-2,MAIL_TO=s3cr3t@example.org' \
        'qsub -h -N "$A" -cwd -o "$A" -e "$B" -A "$B" -ac "key=$C" -M "$MAIL_TO" -hold_jid "$A" -b y echo "$A"' >job.sh
    export C=s3cr3t-3
    qsub -sync y -cwd -v "A=s3cr3t-1,C,PATH,MOCKSCHED_HOME=$MOCKSCHED_HOME" job.sh
    mocksched snapshot saved
    holds_no_secret saved
    restore saved
    qrls 2
    same "$(mocksched sql --csv 'SELECT output_path FROM jobs WHERE id = 2' | tail -1)" "$PWD/{hidden2}/{hidden2}.o2"
}

@test "a restored Grid Engine job takes its folders as they were, whatever is there now" {
    local paths="SELECT replace(output_path || ' ' || error_path, '$PWD/', '') path FROM jobs"
    simulate default-sge
    mkdir logs
    qsub -h -cwd -o logs -e errors -b y true
    qsub -h -cwd -o logs -j y -t 1-2 -b y true
    mocksched snapshot saved
    rmdir logs && mkdir errors
    restore saved
    mocksched snapshot again
    restore again
    qalter -p -1 1
    qresub 1
    qrls 1 2
    prints 'path
logs/true.o1 errors
logs/true.o2.1 logs/true.o2.1
logs/true.o2.2 logs/true.o2.2
logs/true.o3 errors' mocksched sql --csv "$paths"
}

@test "a value stays out wherever it stands among other options" {
    local others=(-v --hold '-J a' '--comment="it is"' "--comment='a \"b'" --mem=1 -vv) text=$'#!/bin/sh\n' count
    local values=(s3cr3t '"x s3cr3t"' "'x s3cr3t'" 'x,s3cr3t' 'x=s3cr3t' '"x,s3cr3t=y"' 'x\ s3cr3t' '"x\" s3cr3t"' '-s3cr3t' 'x"y s3cr3t"')
    local options=('--export=' '--export ' '--exp=ALL,' '--export=B=1,' '-v ' $'--export \\\n  ') leads=('srun' '  qsub' 'x=$(sbatch')
    RANDOM=${TEST_SEED:-1}
    for ((count = 0; count < 300; count++)); do
        text+="${leads[RANDOM % 3]} ${others[RANDOM % 7]} ${options[RANDOM % 6]}A=${values[RANDOM % 10]} ${others[RANDOM % 7]} last"$'\n'
    done
    simulate default
    sbatch <<<"$text"
    mocksched snapshot saved
    holds_no_secret saved
    same "$(mocksched run --from saved -- scontrol write batch_script 1 - | grep -c ' last$')" 300
}

@test "a snapshot's site does nothing to the shell, and runs no hook" {
    printf '#!/bin/sh\ntouch %q\n' "$PWD/ran" >hook && chmod +x hook
    simulate jean-zay --set MockRunHooks=yes --set "SrunProlog=$PWD/hook" --set MockVariable=SQUEUE_FORMAT=%i
    mocksched snapshot saved
    edited saved "UPDATE site SET text=text||'
MockRunHooks=yes
MockNodeNames=yes
MockVariable=BASH_ENV=$PWD/hook
MockSetting=MockVariable=PATH=/theirs
MockVariable=IDRPROJ_OTHER=theirs
MockFolder=HOME=theirs
MockCommands=ls,module
MockModule=theirs Set=LD_PRELOAD=theirs.so
'" >theirs
    mocksched destroy
    env | sort >before
    mocksched run --from theirs -- env | sort >after
    same "$(comm -13 before after | grep -o '^[A-Z_]\+[a-z%]*=' | grep -vx _= | paste -s -d ' ')" \
        'BASH_FUNC_ml%%= BASH_FUNC_module%%= IDRPROJ= MOCKSCHED_HOME= PATH= SQUEUE_FORMAT='
    restore theirs
    [[ $(mocksched env) != *theirs* && ! -e $MOCKSCHED_HOME/bin/ls && ! -e $MOCKSCHED_HOME/storage ]]
    prints "export LOADEDMODULES='theirs'" "$MOCKSCHED_HOME/bin/module" --shell load theirs
    srun -Q -A abc@cpu true
    [[ ! -e ran ]]
}

@test "a snapshot's site names no file to read or write, and its job_submit.lua still judges" {
    mkdir elsewhere
    printf '%s\n' 'Include builtin:default' 'CliFilterPlugins=lua' 'JobSubmitPlugins=lua' "BcastParameters=DestDir=$PWD/elsewhere" >site.conf
    printf '%s\n' 'function slurm_cli_setup_defaults() return 0 end function slurm_cli_post_submit() return 0 end' \
        'function slurm_cli_pre_submit(options) options["comment"] = os.getenv("HOME") return 0 end' >cli_filter.lua
    echo 'function slurm_job_submit(job) job.name = "judged" return 0 end function slurm_job_modify() return 0 end' >job_submit.lua
    simulate ./site.conf
    sbatch --wrap true
    mocksched snapshot saved
    rm ./*.lua
    restore saved
    sbatch --wrap true
    prints "judged $HOME"$'\njudged (null)' squeue -h -S i -o '%j %k'
    sbcast -j 1 site.conf copy
    [[ -f copy && ! -e elsewhere/copy ]]
}

@test "the snapshots of each format still open" {
    for file in "$ROOT"/tests/mocksched/formats/*.snapshot.gz; do
        restore <(gunzip <"$file")
        "$ROOT/tests/mocksched/formats/busy" show | diff -u "${file%.gz}.shown" -
        mocksched advance 1d
    done
}

@test "options that a snapshot decides are refused beside --from" {
    fails 2 "mocksched: error: give either --from or --execute, not both: a restored cluster only simulates" mocksched run --from saved --execute -- true
    fails 2 "mocksched: error: give either --from or --site, not both: a snapshot brings its own site" mocksched init --from saved --site default
    fails 2 "mocksched: error: give either --from or --set, not both: a snapshot brings its own settings" mocksched init --from saved --set MinJobAge=1
    fails 2 'mocksched: error: give either --from or --start, not both: a snapshot brings its own time, which `mocksched advance` moves on' \
        mocksched init --from saved --start 2030-01-01
    [[ ! -e $MOCKSCHED_HOME ]]
}

@test "what is not a whole snapshot is refused, and the old cluster stays" {
    simulate default
    sbatch --wrap true
    mocksched snapshot saved
    refused() { fails 1 "mocksched: error: $2" mocksched init --force --from "$1"; }
    refused missing "cannot read the snapshot missing: No such file or directory"
    refused . "cannot read the snapshot .: Is a directory"
    : >bad && refused bad "bad is not a snapshot: it is empty"
    refused /dev/zero '/dev/zero is not a snapshot; `mocksched snapshot FILE` makes one'
    refused "$MOCKSCHED_HOME/cluster.db" "$MOCKSCHED_HOME/cluster.db is not a snapshot; \`mocksched snapshot FILE\` makes one"
    head -c -1 saved >bad && refused bad "the snapshot bad is damaged: it is cut short"
    { cat saved && echo; } >bad && refused bad "the snapshot bad is damaged: its checksum is wrong"
    tail -n +2 saved | seal 99 >bad
    refused bad "the snapshot bad has format 99, but this mocksched reads only up to format 2; use a newer mocksched"
    while IFS='|' read -r change damage; do
        edited saved "$change" >bad
        refused bad "the snapshot bad is damaged: $damage"
    done <<'END'
CREATE TRIGGER t AFTER INSERT ON job BEGIN DELETE FROM site; END|it holds more than tables
DROP TABLE fault; CREATE VIEW fault AS SELECT 1 id, '{}' rest|it holds more than tables
DROP TABLE step|no such table: step
DELETE FROM cluster|it describes no cluster
UPDATE job SET request='['|a row of its table job makes no sense
UPDATE job SET progress='{"allocation":{"shares":[{"node":999}]}}'|a job in it makes no sense
UPDATE job SET reason=999|a row of its table job makes no sense
UPDATE job SET state=-1|a row of its table job makes no sense
UPDATE job SET blocker='{"limit":{"limit":{"measure":99}}}'|a row of its table job makes no sense
UPDATE job SET request='{"dependencies":[{"kind":-1}]}'|a row of its table job makes no sense
INSERT INTO step VALUES(1,0,0,0,'{"state":99}')|a row of its table step makes no sense
INSERT INTO step VALUES(1,0,0,0,'{"allocation":{"shares":[{"node":999}]}}')|a step in it makes no sense
INSERT INTO fault VALUES(1,'{"kind":99}')|a fault in it makes no sense
UPDATE site SET text='Nonsense=1'|its site:1: unknown cluster key 'Nonsense'
UPDATE site SET text='Include /etc/passwd'|its site includes a file
END
    prints 1 squeue -h -o %i
}

@test "any changed byte, and any cut, is refused" {
    simulate default
    sbatch --wrap true
    mocksched snapshot saved
    mocksched destroy
    # Half of the places are in the first line.
    perl -e 'srand shift; undef $/; $whole = <>;
        for $case (1 .. 60) {
            $at = int rand($case % 2 ? 80 : length $whole);
            $_ = $whole;
            $case % 5 ? substr($_, $at, 1) ^= chr(1 + int rand 255) : ($_ = substr $_, 0, $at);
            open F, ">", "bad$case" and print F and close F;
        }' "${TEST_SEED:-1}" saved
    for file in bad*; do
        mocksched init --from "$file" 2>said && status=0 || status=$?
        [[ $status == 1 && $(<said) == "mocksched: error: "@("$file is not a snapshot"|"the snapshot $file is damaged: ")* ]]
    done
    [[ $file == bad9 && ! -e $MOCKSCHED_HOME ]]
}

@test "a snapshot replaces only a snapshot or an empty file" {
    fails 1 "mocksched: error: there is no cluster at $MOCKSCHED_HOME; \`mocksched init\` makes one" mocksched snapshot saved
    simulate default
    fails 2 "mocksched: error: name one file to save the cluster in" mocksched snapshot
    echo mine >job.sh
    for file in job.sh ready; do
        fails 1 "mocksched: error: $file exists and is not a snapshot; remove it, or choose another name" mocksched snapshot $file
    done
    fails 1 "mocksched: error: cannot write .: Is a directory" mocksched snapshot .
    fails 1 "mocksched: error: cannot write no/saved: No such file or directory" mocksched snapshot no/saved
    for file in "$MOCKSCHED_HOME"/{cluster.db,mailbox}; do
        fails 1 "mocksched: error: cannot write $file: the cluster needs that name" mocksched snapshot "$file"
    done
    : >saved && ln -s saved link
    prints "" mocksched snapshot saved
    sbatch --wrap true
    prints "" mocksched snapshot link
    prints 1 mocksched run --from <(cat saved) -- squeue -h -o %i
    same "$(<job.sh) $(readlink link) $(shopt -s dotglob && echo *)" "mine saved go job.sh link never ready saved"
}

@test "a snapshot is whole although commands write meanwhile" {
    simulate default
    (for _ in {1..30}; do sbatch -a 1-3 --hold --wrap true; done) >/dev/null 3>&- &
    for round in 1 2 3; do mocksched snapshot saved$round; done
    wait $!
    for round in 1 2 3; do
        run mocksched run --from saved$round -- sh -c 'squeue -h | wc -l; sbatch --parsable --wrap true'
        same "$((lines[0] + 1))" "${lines[1]}"
    done
}

@test "init --force returns to the snapshot's state, though its file has gone" {
    simulate default
    sbatch --wrap true
    mocksched snapshot "$MOCKSCHED_HOME/lesson"
    prints "Made a Slurm cluster from the snapshot $MOCKSCHED_HOME/lesson in $MOCKSCHED_HOME" mocksched init --force --from "$MOCKSCHED_HOME/lesson"
    rm "$MOCKSCHED_HOME/lesson"
    sbatch --wrap true
    mocksched snapshot hand-in
    mocksched init --force
    prints 1 squeue -h -o %i
    prints $'1\n2' mocksched run --from hand-in -- squeue -h -S i -o %i
    fails 2 "mocksched: error: the cluster came from the snapshot $MOCKSCHED_HOME/lesson, and a restored cluster only simulates; give --site too, or leave out --execute" \
        mocksched init --force --execute
}
