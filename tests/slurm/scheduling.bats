#!/usr/bin/env bats
# The scheduler's passes and its forecast, on a clock that can be moved.
load ../support/helpers

# two_nodes [LINE...]: n1 and n2 with 4 CPUs each, all in `wide`, and n2 also in `narrow`.
two_nodes() {
    printf '%s\n' 'NodeName=n[1-2] CPUs=4' 'PartitionName=wide Nodes=n[1-2] Default=YES' \
        'PartitionName=same Nodes=n[1-2]' 'PartitionName=narrow Nodes=n2' "$@" >site.conf
    simulate site.conf
}

queue() { sbatch -Q --wrap true "$@"; }

@test "squeue --start promises no node twice, whatever the partitions" {
    two_nodes
    queue -N 2 --exclusive -t 60
    queue -N 2 --exclusive -t 60
    queue -p narrow --exclusive -t 30
    queue -p same --exclusive -t 10
    queue -p same -N 2 --exclusive -t 10
    prints "2 2030-01-01T01:00:00 n[1-2]
3 2030-01-01T02:00:00 n2
4 2030-01-01T02:00:00 n1
5 2030-01-01T02:30:00 n[1-2]" squeue --start -h -S i -o '%i %S %Y'
    mocksched wait --advance
    prints "2|2030-01-01T01:00:00|n[1-2]
3|2030-01-01T02:00:00|n2
4|2030-01-01T02:00:00|n1
5|2030-01-01T02:30:00|n[1-2]" sacct -nXP -j 2,3,4,5 -o JobID,Start,NodeList
}

@test "squeue --start lets a job use a gap before another partition's job only if it will be gone in time" {
    two_nodes
    queue -w n1 --exclusive -t 120
    queue -p narrow --exclusive -t 60
    queue -N 2 --exclusive -t 60
    queue -p narrow --exclusive -t 60
    queue -p narrow --exclusive -t 61
    prints "3 2030-01-01T02:00:00
4 2030-01-01T01:00:00
5 2030-01-01T03:00:00" squeue --start -h -S i -o '%i %S'
}

@test "a job of another partition with the same nodes is backfilled only if it delays nobody" {
    two_nodes
    queue --exclusive -t 60
    queue -N 2 --exclusive -t 60
    queue -p same -t 61
    queue -p same -t 60
    prints "1 R
2 PD
3 PD
4 R" squeue -h -S i -o '%i %t'
}

@test "backfill looks bf_max_job_test jobs past the first in line" {
    two_nodes SchedulerParameters=bf_max_job_test=2
    queue -w n1 --exclusive -t 120
    queue -w n2 --exclusive -t 10
    queue -N 2 --exclusive -t 60
    queue -t 600
    queue -t 5 --exclusive
    queue -t 600
    queue -t 5 --exclusive
    mocksched advance 1h >/dev/null
    prints "5|2030-01-01T00:10:00
7|Unknown" sacct -nXP -j 5,7 -o JobID,Start
}

@test "jobs that can never start hide none from an idle cluster" {
    two_nodes SchedulerParameters=bf_max_job_test=2
    queue -w n1 --exclusive -t 10
    as slurm scontrol update NodeName=n2 State=DRAIN Reason=repair
    for _ in 1 2 3 4; do queue -N 2 -t 10; done
    queue -t 10
    mocksched advance 1h >/dev/null
    prints "6|2030-01-01T00:10:00" sacct -nXP -j 6 -o JobID,Start
}

@test "a limit that eases is felt at once in a partition of other nodes" {
    printf '%s\n' AccountingStorageType=accounting_storage/slurmdbd AccountingStorageEnforce=associations,limits \
        'NodeName=n[1-2] CPUs=4' 'PartitionName=a Nodes=n1 Default=YES' 'PartitionName=b Nodes=n2' \
        Account=lab 'User=alice Account=lab MaxJobs=1' >site.conf
    simulate site.conf
    queue -t 10
    queue -p b -t 10
    mocksched wait --advance
    same "$(sacct -nXP -j 2 -o Start)" "$(sacct -nXP -j 1 -o End)"
}

@test "a job that starts in its second partition keeps no claim on the first" {
    two_nodes SelectTypeParameters=CR_Core 'NodeName=m1 CPUs=8' 'PartitionName=other Nodes=m1'
    queue -w n1 --exclusive -t 60
    queue -w n2 -t 600
    queue -w n2 -t 10 -n 3
    queue -p other --exclusive -t 10
    queue -p narrow,other -n 4 -t 60
    queue -p narrow -n 3 -t 900
    mocksched advance 10m >/dev/null
    prints "5 m1
6 n2" squeue -h -t R -j 5,6 -S i -o '%i %N'
}
