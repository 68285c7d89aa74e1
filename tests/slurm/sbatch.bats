#!/usr/bin/env bats
# What the recorded cases cannot show of sbatch: mail, other sites' settings, and mocksched's own words.

load ../support/helpers

subjects() { sed -n 's/^Subject: //p' "$MOCKSCHED_HOME/mailbox"; }

@test "mail tells of the events that were asked for" {
    simulate default
    MOCKSCHED_SIMULATE=90s,exit=3 sbatch -Q -J fails --mail-type=ALL --mail-user=me@example.org --wrap true
    MOCKSCHED_SIMULATE=2m,exit=3 sbatch -Q -J ends --mail-type=END --wrap true
    MOCKSCHED_SIMULATE=1h sbatch -Q -J slow -t 5 --mail-type=TIME_LIMIT --wrap true
    MOCKSCHED_SIMULATE=1m sbatch -Q -J silent --mail-type=FAIL --wrap true
    sbatch -Q -J stuck -d afterok:1 --mail-type=INVALID_DEPEND --wrap true
    mocksched advance 1h
    prints "Slurm Job_id=1 Name=fails Began, Queued time 00:00:00
Slurm Job_id=1 Name=fails Failed, Run time 00:01:30, FAILED, ExitCode 3
Slurm Job_id=5 Name=stuck Invalid dependency
Slurm Job_id=2 Name=ends Ended, Run time 00:02:00, FAILED, ExitCode 3
Slurm Job_id=3 Name=slow Reached time limit, Run time 00:05:00" subjects
    prints 2 grep -c '^To: me@example.org$' "$MOCKSCHED_HOME/mailbox"
}

@test "an array sends one mail for each event, unless ARRAY_TASKS is asked for" {
    simulate default
    sbatch -Q -J all -t 1 -a 1-3 --mail-type=BEGIN,END --wrap true
    mocksched advance 1m
    sbatch -Q -J each -a 1-2 --mail-type=BEGIN,ARRAY_TASKS --wrap true
    prints "Slurm Array Summary Job_id=1_* (1) Name=all Began
Slurm Array Summary Job_id=1_* (1) Name=all Ended, COMPLETED, ExitCode [0-0]
Slurm Array Task Job_id=4_1 (5) Name=each Began, Queued time 00:00:00
Slurm Array Task Job_id=4_2 (4) Name=each Began, Queued time 00:00:00" subjects
}

@test "an array's summary waits for all of its tasks" {
    simulate default
    MOCKSCHED_SIMULATE=1m,exit=4 sbatch -Q -J fails -a 1-3%1 --mail-type=FAIL --wrap true
    mocksched advance 2m
    sbatch -Q --hold -J dropped -a 1-3 --mail-type=ALL --wrap true
    scancel --name=dropped
    mocksched advance 1m
    prints "Slurm Array Summary Job_id=4_* (4) Name=dropped Ended, Mixed, MaxSignal [9]
Slurm Array Summary Job_id=1_* (1) Name=fails Failed, FAILED, ExitCode [4-4]" subjects
}

@test "--begin counts from the cluster's clock" {
    simulate default
    sbatch -Q --begin=now+2hours --wrap true
    prints "BeginTime 2030-01-01T02:00:00" squeue -h -o '%r %S'
}

@test "a refused component leaves no trace of a heterogeneous job" {
    simulate default
    run -1 sbatch -n 1 : -p nosuch --wrap true
    prints "" sacct -nX
    prints 1 sbatch --parsable --wrap true
}

@test "RequeueExit runs the script again" {
    use_site default --set RequeueExit=7,9-11 --set MockRequeueDelay=0
    # shellcheck disable=SC2016
    sbatch -Q --wait -o log --open-mode=append --wrap 'echo "${SLURM_RESTART_COUNT-0}"; [ "$SLURM_RESTART_COUNT" ] || exit 10'
    prints $'0\n1' cat log
}

@test "a job that leaves threads idle is told only of the CPUs that it can use" {
    printf '%s\n' 'NodeName=n1 Sockets=1 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=100' \
        'PartitionName=p Nodes=n1 Default=YES' SelectType=select/cons_tres SelectTypeParameters=CR_Core >site.conf
    use_site ./site.conf
    sbatch -Q --wait -o log -n 3 --hint=nomultithread --wrap 'printenv SLURM_JOB_CPUS_PER_NODE'
    prints 3 cat log
    prints 6 sacct -nXP -o AllocCPUS
}

@test "a script is also looked for on PATH, and variables may come from a descriptor" {
    use_site default
    mkdir tools
    # shellcheck disable=SC2016
    printf '#!/bin/sh\necho "$A"\n' >tools/job.sh
    PATH=$PATH:$PWD/tools sbatch -Q --wait -o log --export-file=7 job.sh 7< <(printf 'A=x y\0')
    prints "x y" cat log
}

@test "help and refusals of mocksched's own need no cluster" {
    run -0 sbatch --help
    [[ $output == *mocksched* && $output == *"-t, --time=TIME"* ]]
    fails 1 "sbatch: error: --autocomplete is not supported by mocksched" sbatch --autocomplete=--me
}
