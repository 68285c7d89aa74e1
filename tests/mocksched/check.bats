#!/usr/bin/env bats
# mocksched check
# The scripts under test hold variables that must stay as they are.
# shellcheck disable=SC2016

load ../support/helpers

# script LINES...: writes job.sh, whose line 2 is the first of them.
script() { printf '%s\n' '#!/bin/bash' "$@" >job.sh; }

# finds STATUS EXPECTED ARGUMENTS...: check exits so, with these diagnostics as "LINE SEVERITY CODE, ...".
finds() {
    run "-$1" mocksched check "${@:3}"
    same "$(sed -nE 's/^job.sh:([0-9]+): ([a-z]+): .* \[([a-z-]+)\]$/\1 \2 \3/p' <<<"$output" | paste -sd , | sed 's/,/, /g')" "$2"
}

says() { [[ $output == *"$1"* ]] || same "$output" "$1"; }

@test "a good script gets no warning, and shows where each value came from" {
    script '#SBATCH --job-name="a – b"  # costs $5' '##SBATCH --time=1' '# SBATCH options follow' \
        '#SBATCH --time=2:00:00' '#SBATCH --gres=gpu:2 --mail-type=END --mail-type=FAIL' '# sbatch --array=1-3 job.sh' \
        "echo \$((1 << n)) # it's shifted" "cat >inner.sh <<'END'" '#SBATCH --time=1' 'END' 'echo "#!/bin/sh' \
        '#SBATCH -n 1' '" | sbatch' '#patch -p1 <fix'
    SBATCH_QOS=qos_gpu-dev prints "job.sh: accepted on jean-zay
  partition   gpu_p13                site rule
  QoS         qos_gpu-dev            environment
  account     abc@v100               site rule
  nodes       1                      site rule
  CPUs        20                     command line
  GPUs        2                      line 6
  memory      40G                    default
  time limit  02:00:00               line 5
  max charge  4.00 hours             2 an hour" mocksched check --strict --site jean-zay job.sh -- -c 20
}

@test "a directive after a command names that command, also past a here-document" {
    script 'module load gcc' '#SBATCH -t 5' 'cat <<-END' '#SBATCH -t 6' $'\tEND' 'cat <<<word' '#SBATCH -t 7'
    finds 0 "3 warning late-directive, 8 warning late-directive" --site default job.sh
    says "job.sh:3: warning: this directive is ignored, because the command on line 2 (module load gcc) comes first; move it above line 2 [late-directive]"
    run -1 mocksched check --strict --site default job.sh
}

@test "near misses, variables, repeats and other schedulers' lines are warned of" {
    script '# SBATCH -t 5' '#sbatch --time=5' '  #SBATCH -t 5' '#SBACTH -t 5' '#SBATCH -J $NAME' '#SBATCH -D ~/run' \
        '#SBATCH --comment=“a”' '#SBATCH --job-name=b' '#$ -cwd' '#$ -V' '#PBS -V'
    finds 0 "2 warning near-miss, 3 warning near-miss, 4 warning near-miss, 5 warning near-miss, \
6 warning unexpanded-variable, 7 warning unexpanded-variable, 8 warning typography, 9 warning repeated-option, \
10 warning other-scheduler, 12 warning other-scheduler" --site default job.sh
    says "--job-name is given twice: 'b' here replaces '\$NAME' from line 6"
}

@test "notes do not fail a strict check, and no folder is made" {
    script '#SBATCH -o logs/%j/out -e logs/%j/err' '#SBATCH -t 3:00' '#SBATCH --mem=16'
    finds 0 "2 note missing-folder, 3 note units, 4 note units" --strict --site default job.sh
    prints job.sh ls
    mkdir logs
    finds 0 "3 note units, 4 note units" --site default job.sh
}

@test "a file in a form that sbatch refuses is refused, and read on for further mistakes" {
    printf '\xef\xbb\xbf#!/bin/bash\n#SBATCH --cpus_per_task=2\r\n' >job.sh
    finds 1 "1 error byte-order-mark, 2 error dos-line-ends, 2 error bad-option" --site default job.sh
    says "did you mean --cpus-per-task?"
    printf '\xff\xfe#\0!\0' >job.sh
    finds 1 "1 error byte-order-mark" --site default job.sh
    printf '\n#!/bin/bash\n' >job.sh
    finds 1 "1 error no-shebang" --site default job.sh
    : >job.sh
    finds 1 "1 error not-a-script" --site default job.sh
    script '#SBATCH -n 1' '#SBATCH –-time=5' $'#SBATCH --mem\xc2\xa05'
    finds 1 "3 warning typography, 3 error bad-option, 4 warning typography, 4 error bad-option" --site default job.sh
}

@test "an exceeded limit comes with its numbers and with what would take the job" {
    script '#SBATCH --gres=gpu:1' '#SBATCH --time=30:00:00'
    finds 1 "3 error limit" --site jean-zay job.sh
    says "QoS qos_gpu-t3 allows at most 20:00:00 for a job, and the job asks for 1-06:00:00; ask for less, or use --qos=qos_gpu-t4 [limit]"
    says "job.sh: never starts on jean-zay"
    finds 0 "" --site jean-zay job.sh -- --qos=qos_gpu-t4

    script '#SBATCH -t 5 -N 1' '#SBATCH --gres=gpu:5'
    finds 1 "3 error limit" --site jean-zay job.sh
    says "partition gpu_p13 allows at most 4 GPUs on a node, and the job asks for 5 on each; ask for less, or use --partition=gpu_p2 or"
    says "job.sh: refused on jean-zay"
    finds 1 "3 error limit" --site jean-zay job.sh -- --hold
    says "job.sh: never starts on jean-zay"

    script '#SBATCH -t 5' '#SBATCH -p long'
    finds 1 "3 error unknown-name" --site mendieta job.sh
    says "partitions: short, multi, mono, gpu, phi"
}

@test "a low default time, idle parts of whole nodes, and the site's advice and rules are told" {
    script '#SBATCH --hint=nomultithread' '#SBATCH -n 41'
    finds 0 "1 warning low-default-time, 3 warning whole-nodes" --site jean-zay job.sh
    says "charged for 2 whole nodes, with 80 CPUs, but asks for only 41"
    finds 0 "" --site jean-zay job.sh -- -n 80 -t 5
    script '#SBATCH -C a100 --gres=gpu:1 -t 5' 'module load pytorch'
    finds 0 "1 warning site-advice" --site jean-zay job.sh
    script '#SBATCH -t 5' '#SBATCH --mem=4G'
    finds 1 "3 error site-rule" --site jean-zay job.sh
}

@test "--json gives every key, and null for what a refused script lacks" {
    script '#SBATCH -n 41 --hint=nomultithread -t 90 -a 1-10'
    printf '#!/bin/sh\n#SBATCH "\xff\n' >bad.sh
    run -1 mocksched check --site jean-zay --json job.sh bad.sh
    same "$(tr -s ' \n' ' ' <<<"$output")" '{ "scripts": [ { "file": "job.sh", "site": "jean-zay", "verdict": "accept", '\
'"partition": "cpu_p1", "qos": "qos_cpu-t3", "account": "abc@cpu", "time_limit_minutes": 90, "nodes": 2, "cpus": 41, '\
'"gpus": 0, "memory_megabytes": 163840, "max_charge": 1200, "diagnostics": [ { "line": 2, "severity": "warning", '\
'"code": "whole-nodes", "message": "the job is charged for 2 whole nodes, with 80 CPUs, but asks for only 41; fill '\
'them, or ask for less" } ], "assumptions": [], "site_mismatch": null }, '\
'{ "file": "bad.sh", "site": "jean-zay", "verdict": "refuse", "partition": null, '\
'"qos": null, "account": null, "time_limit_minutes": null, "nodes": null, "cpus": null, "gpus": null, '\
'"memory_megabytes": null, "max_charge": null, "diagnostics": [ { "line": 2, "severity": "error", "code": '\
'"bad-option", "message": "sbatch refuses this: \"bad.sh: line 2: Unmatched `\"` in [\"�]\"; close the quote" } ], '\
'"assumptions": [], "site_mismatch": null } ] } '
}

@test "on a cluster it agrees with sbatch, and stores nothing" {
    simulate mendieta
    local options verdict
    for options in '-t 5' '-p short -t 2:00:00' '-p nosuch' '--mem=1T' '-d afterok:99' '-a 5-1' '--gres=x' '-n 1 : -n 2'; do
        script "#SBATCH ${options/:\ /$'\n#SBATCH hetjob '}"
        verdict=$(mocksched check job.sh | grep -c '^job.sh: refused' || true)
        same "$options: $verdict" "$options: $(sbatch job.sh 2>&1 | grep -c 'failed\|gres' || true)"
    done
    script '#SBATCH -t 5'
    local before
    before=$(sbatch --parsable job.sh)
    finds 0 "" job.sh
    prints $((before + 1)) sbatch --parsable job.sh
}

@test "without a cluster it uses the site any, makes none, and does not look for other jobs" {
    unset MOCKSCHED_HOME
    script '#SBATCH -d afterok:99' 'touch ran'
    finds 0 "" job.sh
    says "job.sh: accepted on any"
    prints "" ls -A "$HOME"
    prints job.sh ls
}

@test "colour is for terminals, and a script's bytes never reach one" {
    script $'\e[2Jtrue' '#SBATCH -t 5'
    run -0 mocksched check --site default job.sh
    [[ $output != *$'\e'* ]]
    type -P script >/dev/null || skip "needs script from util-linux"
    NO_COLOR='' TERM=xterm run -0 command script -qec 'mocksched check --site default job.sh' /dev/null
    says $'job.sh:3: \e[1;33mwarning\e[0m: '
}

@test "misuse exits with 2" {
    script true
    fails 2 "mocksched: error: name a script to check" mocksched check
    fails 2 "mocksched: error: cannot read absent.sh: No such file or directory" mocksched check --site default absent.sh
    fails 2 "mocksched: error: there is no cluster at $MOCKSCHED_HOME; name a site with --site" mocksched check job.sh
    fails 2 "mocksched: error: after -- give only options for submitting the scripts" \
        mocksched check --site default job.sh -- other.sh
    run -2 mocksched check --site nosuch job.sh
}

# told KEYS ARGUMENTS...: each script's name, with those of its JSON keys.
told() { mocksched check --json "${@:2}" | jq -r --arg blank ' ' ".scripts[] | [.file, $1] | join(\$blank)"; }

@test "the scripts may follow the submit options, as pre-commit puts them" {
    script true
    cp job.sh gpu
    prints $'job.sh gpu 3\ngpu gpu 3' told '.partition, .cpus' --site any -- -Hn3 --time 5 -p gpu job.sh gpu
    prints $'gpu 1\njob.sh 1' told .nodes --site any -- -t 5 --exclusive gpu job.sh
    prints 'job.sh 5' told .cpus --site any -- -n2 : -n3 job.sh
    prints 'job.sh accept' told .verdict --site any -- job.sh
    prints '/dev/stdin 2' told .cpus --site any -- -n2 /dev/stdin < <(cat job.sh)
    prints 'job.sh refuse' told .verdict --site any -- -t soon job.sh
    prints $'job.sh gpu 4\ngpu gpu 4' told '.partition, .cpus' --site any-sge -- -cwd -pe smp 4 -binding env linear:1 -q gpu job.sh gpu
    prints 'job.sh refuse' told .verdict --site any-sge -- -l h_rt=soon job.sh
    fails 2 "mocksched: error: name a script to check" mocksched check --site any -- -p job.sh
    fails 2 "mocksched: error: sbatch refuses the options after --: unrecognized option '--bogus'" \
        mocksched check --site any -- --bogus 1 job.sh
    fails 2 'mocksched: error: qsub refuses the options after --: invalid option argument "-bogus"' \
        mocksched check --site any-sge -- -bogus 1 job.sh

    unset MOCKSCHED_HOME
    script '#$ -cwd' true
    prints 'job.sh any-sge 4' told '.site, .cpus' -- -pe smp 4 job.sh
}

@test "a good Grid Engine script gets no warning" {
    script '#$ -cwd  # here' '##$ -t 1-3' '#$ -pe mpi 32' 'echo $#' '#$ -l h_rt=2:00:00 -l h_vmem=1G' '#$ -o $JOB_NAME.$JOB_ID'
    prints "job.sh: accepted on lumiere
  queue       parallel.q             default
  nodes       2                      follows from the rest
  slots       32                     line 4
  GPUs        0                      default
  memory      32G                    line 6
  time limit  02:00:00               line 6
  max charge  64.00 hours            32 an hour" mocksched check --strict --site lumiere job.sh
    unset MOCKSCHED_HOME
    finds 0 "" job.sh
    says "job.sh: accepted on any-sge"
}

@test "Grid Engine's near misses, repeats and missing folders are warned of" {
    script '#$ -cwd' '#$ -o logs/$SGE_TASK_ID' '# $ -V' ' #$ -V' '#SBATCH -n 1' '#$ -l h_rt=50' '#$ -l h_vmem=1G,h_rt=60' '#$ -soft'
    finds 0 "3 warning unexpanded-variable, 3 warning missing-folder, 4 warning near-miss, 5 warning near-miss, \
6 warning other-scheduler, 8 warning repeated-option, 9 warning ignored-option" --site lumiere job.sh
    says "the folder $PWD/logs does not exist, so the job would be left in the error state Eqw"
}

@test "overcommitted tasks with a number of CPUs each would wait for good" {
    script '#SBATCH --overcommit -n 4' '#SBATCH -c 1'
    finds 1 "3 error never-starts" --site default job.sh
    says "would wait for good (Resources): Slurm 24.11 cannot place several tasks on a node with both --overcommit and"
    script '#SBATCH --overcommit -n 4'
    finds 0 "" --site default job.sh
}

@test "more --mincpus than there is memory for would wait for good" {
    script '#SBATCH --mincpus=32 --mem-per-cpu=100G'
    finds 1 "2 error never-starts" --site default job.sh
    says "would wait for good (Resources): its memory, GPU or socket options leave every node with fewer CPUs than"
    script '#SBATCH --mincpus=32 --mem-per-cpu=1G'
    finds 0 "" --site default job.sh
}

@test "a request for free memory is judged by what an idle host reports" {
    script '#$ -pe smp 8' '#$ -l mem_free=4G,virtual_free=4G'
    finds 0 "" --site default-sge job.sh
    script '#$ -l mem_free=2T'
    finds 1 "2 error limit" --site default-sge job.sh
}

@test "what qsub refuses, and what it would leave waiting for good, fails the check" {
    script '#$ -q xphi.q' '#$ -l h_rt=100:00:00'
    finds 1 "3 error limit" --site lumiere job.sh
    says "it asks for 1 slot, h_rt=100:00:00, but queue xphi.q offers only h_rt=72:00:00; ask for less, or use -q all.q or"
    says "job.sh: never starts on lumiere"
    finds 0 "" --site lumiere job.sh -- -l h_rt=1:00:00
    script '#$ -q parallel.q' '#$ -pe mpi 144'
    finds 1 "3 error limit" --site lumiere job.sh
    says "quota per_user allows only slots=128"
    script '#$ -cwd' '#$ -pe smp 4'
    finds 1 "3 error refused" --site lumiere job.sh
    says "parallel environments: openmp, mpi"
    script '#$ -cwd' '#$ -bogus'
    finds 1 "3 error bad-option" --site lumiere job.sh
    run -2 mocksched check --site lumiere job.sh -- "$ROOT/tests/run"
}
