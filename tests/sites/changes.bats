#!/usr/bin/env bats
# A site's rules hold after every change to a job.

load ../support/helpers

# amended SITE LINES...
amended() {
    printf '%s\n' "Include builtin:$1" "${@:2}" >site.conf
    simulate site.conf
}

@test "a rejection that a default made true still judges what the user changes" {
    amended default 'PartitionName=p Nodes=ALL DefaultTime=60 MaxTime=600' \
        'MockRule If="minutes > 20 OR cpus > 4" Reject="too much"'
    sbatch -QH -p p --wrap true
    scontrol update job 1 name=renamed numtasks=2
    fails 1 $'scontrol: error: too much\nUnspecified error for job 1' scontrol update job 1 timelimit=120
    fails 1 $'scontrol: error: too much\nUnspecified error for job 1' scontrol update job 1 numtasks=5
    prints "renamed 1:00:00 2" squeue -h -o '%j %l %C'
}

@test "what a rule sets cannot be undone, and is not set twice" {
    amended default 'MockRule Set="Comment=checked"' 'MockRule If="minutes > 0" Set="Time={minutes * 2}"'
    sbatch -QH -t 5 --wrap true
    scontrol update job 1 comment=mine
    prints "checked 10:00" squeue -h -o '%k %l'
    scontrol update job 1 timelimit=3
    prints "checked 6:00" squeue -h -o '%k %l'
}

@test "a running job is held to the rules too" {
    amended default "MockRule If=\"name = 'bash' OR minutes > 20\" Reject=\"not here\""
    sbatch -Q -t 5 --wrap true
    run -1 scontrol update job 1 name=bash
    run -1 as slurm scontrol update job 1 timelimit=30
    prints "wrap 5:00 RUNNING" squeue -h -o '%j %l %T'
}

@test "qsub, qalter and qresub meet the same rules" {
    amended default-sge 'MockRule Default="Time=10"' "MockRule If=\"minutes > 20 OR name = 'bad'\" Reject=\"not here\""
    run ! qsub -l h_rt=0:30:0 -b y true
    qsub -h -b y true
    qsub -l h_rt=0:20:0 -b y true
    for id in 2 3; do
        run ! qalter -l h_rt=0:30:0 $id
        [[ $output == *"not here"* ]]
        run ! qalter -N bad $id
    done
    qalter -l arch="*" 2
    qresub 2
    same "$(qstat -j 4 | grep -o 'h_rt=[0-9]*')" h_rt=600
}
