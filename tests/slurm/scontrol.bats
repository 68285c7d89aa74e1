#!/usr/bin/env bats
# What recorded cases cannot show: scontrol's effects as the clock moves on.

load ../support/helpers

setup() {
    common_setup
    cat >site.conf <<'SITE'
FirstJobId=1
NodeName=n[1-2] CPUs=1 RealMemory=4000
PartitionName=main Nodes=n[1-2] Default=YES
SITE
    simulate site.conf
}

admin() { as slurm scontrol "$@" >/dev/null; }

@test "a reservation lets its own job in when it begins, and others when it ends" {
    admin create reservation ReservationName=class StartTime=now+1hour Duration=60 Nodes=ALL Users=alice
    sbatch -Q -t 10 --reservation=class --wrap true
    as bob sbatch -Q -t 90 --wrap true
    as bob sbatch -Q -t 60 --wrap true
    mocksched advance 3h
    prints $'2030-01-01T01:00:00\n2030-01-01T02:00:00\n2030-01-01T00:00:00' sacct -a -nXP -j 1,2,3 -o Start
    prints "No reservations in the system" scontrol show reservation
    admin create reservation ReservationName=class StartTime=now+2hours Duration=5 Nodes=n1 Users=bob
}

@test "time spent suspended does not count" {
    sbatch -Q -t 30 --wrap true
    mocksched advance 10m
    admin suspend 1
    mocksched advance 1h
    admin resume 1
    same "$(scontrol show job 1 | grep -oE '(RunTime|EndTime|SecsPreSuspend)=\S+')" \
        $'RunTime=00:10:00\nEndTime=2030-01-01T01:30:00\nSecsPreSuspend=600'
}

@test "top puts a job ahead of its owner's others" {
    for _ in 1 2 3; do sbatch -Q -N 2 -t 10 --wrap true; done
    admin top 3
    mocksched advance 10m
    prints 3 squeue -h -t R -o %i
}

@test "a node set down fails its job, and takes jobs again once it is resumed" {
    sbatch -Q --no-requeue -w n1 --wrap true
    admin update NodeName=n1 State=DOWN Reason='power # cut'
    prints NODE_FAIL sacct -nXP -j 1 -o State
    same "$(scontrol show node n1 | grep Reason)" "   Reason=power # cut [slurm@2030-01-01T00:00:00]"
    sbatch -Q -N 2 --wrap true
    prints PD squeue -h -o %t
    admin update NodeName=n1 State=RESUME
    prints R squeue -h -o %t
}

@test "a partition in use cannot be deleted" {
    admin create PartitionName=extra Nodes=n2
    sbatch -Q -p extra --wrap true
    fails 1 "delete_partition PartitionName=extra: Partition is in use" admin delete PartitionName=extra
    SCANCEL_PARTITION=extra scancel
    admin delete PartitionName=extra
    prints 'main*' sinfo -h -o %P
    prints CANCELLED squeue -h -t all -o %T
}

@test "a heterogeneous job is held, released, requeued and cancelled as one" {
    sbatch -Q --hold --wrap true -n 1 : -n 1
    scontrol release 1
    prints $'1+0 R\n1+1 R' squeue -h -S i -o '%i %t'
    scontrol requeuehold 1
    prints $'1+0 PD\n1+1 PD' squeue -h -S i -o '%i %t'
    scancel 1
    prints "" squeue -h
}

@test "--json gives the jobs, nodes, partitions, reservations and licences" {
    sbatch -Q -J named --wrap true
    admin create reservation StartTime=now Duration=5 NodeCnt=1 Users=alice
    [[ $(scontrol --json show job 1) == *'"name": "named"'* ]]
    [[ $(scontrol --json show node n2) == *'"name": "n2"'* ]]
    [[ $(scontrol --json show partition) == *'"name": "main"'* ]]
    [[ $(scontrol --json show reservation alice_1) == *'"node_list": "n2"'* ]]
    [[ $(scontrol --json show licenses) == *'"licenses": ['* ]]
}

@test "every other task of an array can be held, and the rest then run" {
    sbatch -Q -a 1-200 -t 1 --begin now+60 --wrap true
    id=$(squeue -h -o %F)
    scontrol hold "${id}_[1-199:2]"
    mocksched advance 1h
    prints "$(seq 1 2 199)" eval "squeue -h -r -o %K | sort -n"
    prints "$(seq 2 2 200)" eval "sacct -XnP -s CD -S 2030-01-01 -E now -o JobID | cut -d_ -f2 | sort -n"
}
