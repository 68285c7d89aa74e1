#!/usr/bin/env bats
# `mocksched report`, which a failed test shows.

load ../support/helpers

@test "an idle cluster" {
    use_site default
    prints $'No job was submitted.\n\nNo scheduler command was run.' mocksched report
}

@test "files of any kind and size are safe to show, and only a job that ran has any" {
    use_site default
    echo stale | tee held simulated >/dev/null
    sbatch -Q -o huge --wrap 'truncate -s 1G huge; seq 30 >>huge'
    sbatch -Q -o binary -e empty --wrap 'printf "a\0\377\033[2J\n"'
    sbatch -Q -o missing --wrap 'rm missing'
    sbatch -Q -o pipe --wrap 'rm pipe; mkfifo pipe'
    sbatch -Q -o /dev/null -e /dev/zero --wrap true
    mocksched wait
    sbatch -Q -o held --hold --wrap true
    MOCKSCHED_SIMULATE=1h sbatch -Q -o simulated --wrap true
    run -0 timeout 20 mocksched report
    same "$(sed -n "s|$PWD/||; /^The /,\$p" <<<"$output")" "The output file of job 1 (wrap), huge, ends with:
$(seq -f '  %g' 11 30)
The output file of job 2 (wrap), binary, ends with:
  a?�\\x1b[2J
The error file of job 2 (wrap), empty, is empty.
The output file of job 3 (wrap), missing, is not a file that can be read.
The output file of job 4 (wrap), pipe, is not a file that can be read.
The error file of job 5 (wrap), /dev/zero, is not a file that can be read."
}

@test "of many jobs and calls, the failures and the last calls are kept" {
    simulate default
    sbatch -Q -t 1 --array 1-30 --wrap true
    MOCKSCHED_SIMULATE=1m,exit=2 sbatch -Q --wrap true
    mocksched advance 1h
    for width in {1..40} 40 40; do squeue -h -o "%${width}i"; done
    run -0 mocksched report
    same "$(awk 'NR == 1 || /^Calls/ { print } NR > 20 && NR < 23 { print $1, $5 } END { print NR, $5, $9 }' <<<"$output")" \
        "Jobs (20 of 31, with those that went wrong chosen first):
1_19 COMPLETED
31 FAILED
Calls (the last 42 of 44):
65 3 %40i"
}

# files_in_report: its last part, with short paths.
files_in_report() { mocksched report | sed -n "s|$PWD/||; /^The /,\$p"; }

@test "the files of steps are shown, those that failed first, and a heterogeneous job has only its leader's" {
    use_site default
    run -1 srun -o s.out sh -c 'echo boom; exit 1'
    sbatch -Q --wait -N 2 --wrap 'srun -o %j.%s-%t-%N hostname; srun -o 0 true; srun -N 1 -n 1 -e bad sh -c "echo why >&2; false"; true'
    printf '%s\n' '#!/bin/sh' '#SBATCH -n 1' '#SBATCH hetjob' '#SBATCH -n 1' 'srun -o het%t echo a : -o het%t echo b' >het
    sbatch -Q --wait -o /dev/null het
    prints "The output file of job 2 (wrap), slurm-2.out, ends with:
  srun: error: node01: task 0: Exited with exit code 1
The output file of step 0 of job 1 (sh), s.out, ends with:
  boom
The error file of step 2 of job 2 (wrap), bad, ends with:
  why
The output file of step 0 of job 2 (wrap), 2.0-0-node01, ends with:
  node01
The output file of step 0 of job 2 (wrap), 2.0-1-node02, ends with:
  node02
The output file of step 0 of job 3+0 (het), het0, ends with:
  a
The output file of step 0 of job 3+1 (het), het1, ends with:
  b" files_in_report
    srun -O -n 30 -o many%t true
    same "$(files_in_report | grep -c ' of step ')" 20
}
