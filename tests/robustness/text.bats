#!/usr/bin/env bats
# Users' text stays text: in output, JSON, XML, SVG, mail, shell lines and the job's environment.
# shellcheck disable=SC2016,SC2154

load ../support/helpers

LINE=$'it\'s "a" $(touch ran) `touch ran` %s%n <b>&amp;]]> é日本\');--'
TEXT=$LINE$'\nFrom \\x\n'$LINE
# What Grid Engine allows in a name.
WORD='a"$(id)`id`%s%n<b>&amp;]]>'

# shows TEXT COMMAND...: it succeeds, and the text is in its output as it was given.
shows() {
    run -0 "${@:2}"
    [[ $output == *"$1"* ]]
}

json() { "${@:2}" | jq -r "$1"; }
xml() { "${@:2}" | xmllint --xpath "string($1)" -; }
nothing_ran() { same "$(find "$BATS_TEST_TMPDIR" -name ran)" ""; }

@test "a Slurm job's name, comment, paths and arguments" {
    use_site default
    mkdir "$LINE" && cd "$LINE"
    printf '%s\n' '#!/bin/bash' 'printf "%s|" "$SLURM_JOB_NAME" "$SLURM_SUBMIT_DIR" "$GIVEN" "$1"' >"$TEXT"
    GIVEN=$TEXT sbatch --wait -J "$TEXT" --comment "$TEXT" --mail-type=END -o "${LINE//%/%%}" "$TEXT" "$TEXT"
    same "$(<"$LINE")" "$TEXT|$PWD|$TEXT|$TEXT|"
    prints "$TEXT|$TEXT|$PWD" squeue -t all -h -o '%j|%k|%Z'
    prints "$TEXT|$TEXT|$PWD" sacct -XnP -o JobName,Comment,WorkDir
    shows "JobName=$TEXT" scontrol show job
    shows "Comment=$TEXT" scontrol show job
    prints "$TEXT$TEXT$PWD" json '.jobs[0] | .name + .comment + .current_working_directory' squeue -t all --json
    prints "$TEXT$TEXT$PWD" json '.jobs[0] | .name + .comment.job + .working_directory' sacct --json
    prints "$TEXT$TEXT$PWD" json '.jobs[0] | .name + .argv[-1] + .work_dir' mocksched jobs --json
    prints "$TEXT" json '.calls[0].argv[-1]' mocksched calls --json
    shows "$LINE" json '.. | strings' mocksched why --json 1
    shows "$LINE" xml / mocksched timeline --svg
    for report in jobs 'why 1'; do
        # shellcheck disable=SC2086
        shows "${TEXT//$'\n'/\\n}" mocksched $report
    done
    prints "$TEXT" srun -J "$TEXT" printenv SLURM_JOB_NAME
    prints 1 squeue -t all -h -n "$TEXT" -j 1 -o %i
    same "$(grep -c '^From ' "$MOCKSCHED_HOME/mailbox")" 1
    shows "Name=${TEXT//$'\n'/ } Ended" grep ^Subject: "$MOCKSCHED_HOME/mailbox"
    nothing_ran
}

@test "a Grid Engine job's name, context, paths and arguments" {
    use_site default-sge
    mkdir "$TEXT" && cd "$TEXT"
    echo 'printf "%s|" "$JOB_NAME" "$SGE_O_WORKDIR" "$GIVEN" "$1"' >job.sh
    GIVEN=$LINE qsub -h -cwd -S /bin/sh -N "$WORD" -v GIVEN -ac "key=$WORD" -m e job.sh "$LINE"
    shows "$WORD" qstat -r
    shows "$PWD" qstat -j 1
    # Grid Engine's own XML has %lt; for <.
    prints "${WORD//</%lt;}" xml //JB_name qstat -xml
    prints "${WORD//</%lt;}" xml //JB_job_name qstat -xml -j 1
    prints "${PWD//</%lt;}" xml //JB_cwd qstat -xml -j 1
    shows "${LINE//</%lt;}" xml //JB_job_args qstat -xml -j 1
    prints "${WORD//</%lt;}" xml //JB_context//VA_value qstat -xml -j 1
    qrls 1
    mocksched wait
    same "$(<"$WORD.o1")" "$WORD|$PWD|$LINE|$LINE|"
    shows "jobname      $WORD" qacct -j 1
    shows "$WORD" xml / mocksched timeline --svg
    same "$(grep -c '^From ' "$MOCKSCHED_HOME/mailbox")" 1
    shows "($WORD)" grep ^Subject: "$MOCKSCHED_HOME/mailbox"
    nothing_ran
}

@test "control characters and broken UTF-8 leave JSON and SVG well-formed" {
    simulate default
    sbatch -J $'a\x01\x1b\xff\xc3z' --wrap true
    mocksched advance 1m
    for command in 'squeue --json' 'sacct --json' 'mocksched jobs --json'; do
        $command | python3 -c 'import json, sys
assert json.loads(sys.stdin.buffer.read())["jobs"][0]["name"] == "a\x01\x1b\ufffd\ufffdz"'
    done
    mocksched timeline --svg | xmllint --noout -
}

@test "a cluster's folder may have any name that PATH can hold" {
    mkdir "$TEXT"
    export TMPDIR=$PWD/$TEXT
    cat >slurm.sh <<'SCRIPT'
lines=$(mocksched env)
env -u MOCKSCHED_HOME PATH=/usr/bin:/bin sh -c "$lines"'
    module list 2>/dev/null && sbatch -Q --wait -o out job.sh && printenv MOCKSCHED_HOME >home'
SCRIPT
    printf '%s\n' '#!/bin/bash -e' 'PATH=/bin; : /etc/profile; module purge; srun printenv MOCKSCHED_HOME' >job.sh
    prints "" mocksched run sh slurm.sh
    same "$(<out)" "$(<home)"
    [[ $(<home) == "$TMPDIR"/* ]]
    mocksched run --site default-sge qsub -sync y -cwd -S /bin/sh -o sge -j y <<<'qstat >/dev/null && echo "$MOCKSCHED_HOME"'
    [[ $(<sge) == "$TMPDIR"/* ]]
    same "$(ls "$TMPDIR")" ""
    nothing_ran

    MOCKSCHED_HOME=$PWD/a:b fails 1 \
        "mocksched: error: cannot make a cluster in $PWD/a:b: a folder with ':' in its path cannot be put on PATH" mocksched init
    [[ ! -e a:b ]]
}
