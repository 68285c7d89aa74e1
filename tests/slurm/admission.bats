#!/usr/bin/env bats
# Admission, limits and placement on sites that the conformance cluster is not. Expected values are Slurm's.

load ../support/helpers

FAILED='sbatch: error: Batch job submission failed:'
NO_NODES="$FAILED Requested node configuration is not available"

# varied [CLUSTER OPTIONS]: the differential test's varied site, open to any user.
varied() { simulate "$ROOT/tests/differential/sites/varied/slurm.conf" --set MockAnyUser=yes "$@"; }

# accounted LINE...: a small site that enforces limits, with those lines added.
accounted() {
    printf '%s\n' SelectType=select/cons_tres SelectTypeParameters=CR_Core_Memory DefMemPerCPU=100 \
        AccountingStorageEnforce=associations,limits,qos,safe 'NodeName=n[1-4] CPUs=8 RealMemory=8000' \
        'PartitionName=main Nodes=ALL Default=YES DefaultTime=10' "$@" >site.conf
    simulate site.conf
}

refused() { fails 1 "$1" sbatch "${@:2}" --wrap true; }
submit() { sbatch --parsable "$@" --wrap true >/dev/null; }
queue() { squeue -h -S i -o '%j %T %r'; }

# gets EXPECTED ARGS...: the nodes and resources of a job on the idle cluster.
gets() {
    local id
    id=$(sbatch --parsable "${@:2}" --wrap true)
    same "$(squeue -h -j "$id" -o %N) $(squeue -h -j "$id" -O tres-alloc:)" "$1"
    scancel "$id"
}

@test "EnforcePartLimits=ANY refuses what no listed partition allows" {
    varied
    refused "$FAILED Requested time limit is invalid (missing or exceeds some limit)" -p debug -t 31
    refused "$FAILED Requested time limit is invalid (missing or exceeds some limit)" -p debug -t 31 --time-min=20
    refused "$FAILED Node count specification invalid" -p debug -N 1-2
    refused "$FAILED Node count specification invalid" -p wide
    refused "$FAILED More processors requested than permitted" -n 25
    refused "$FAILED Requested nodes not in this partition" -w gpu01
    refused "$FAILED Invalid account or account/partition combination specified" -p private -A physics
    refused "$FAILED Invalid qos specification" -p even -q short
    refused "$FAILED User's group not permitted to use this partition" -p group
    as bob submit -p group
    submit -p debug -t 30
    submit -p debug,batch -t 31
}

@test "EnforcePartLimits=ALL refuses what any listed partition forbids" {
    varied --set EnforcePartLimits=ALL
    refused "$FAILED Requested time limit is invalid (missing or exceeds some limit)" -p debug,batch -t 31
    submit -p closed,batch
}

@test "closed partitions refuse even when limits are not enforced" {
    varied --set EnforcePartLimits=NO
    refused "$FAILED Required partition not available (inactive or drain)" -p closed
    refused "$FAILED Access/permission denied" -p rootonly
    refused "$FAILED Access/permission denied" -p resv
}

@test "a partition's other limits make a job wait, or widen it, when they are not enforced" {
    varied --set EnforcePartLimits=NO
    gets 'node[01-02] cpu=16,mem=16000M,node=2,billing=16' -p wide
    submit -J greedy -p pernode --mem=8001
    prints "greedy PENDING MaxMemPerLimit" queue
}

@test "a job must fit the reservation that it names" {
    varied
    as slurm scontrol create reservation ReservationName=mine Nodes=smt03 Users=alice StartTime=now Duration=60
    gets 'smt03 cpu=2,mem=2000M,node=1,billing=2' -p smt --reservation=mine
    refused "$NO_NODES" -p smt --reservation=mine -N 2
    refused "$NO_NODES" -p batch --reservation=mine
    MOCKSCHED_USER=bob refused "$FAILED Access denied to requested reservation" -p smt --reservation=mine
}

@test "MaxMemPerCPU adds CPUs and MaxMemPerNode refuses" {
    varied
    gets 'node01 cpu=2,mem=2000M,node=1,billing=2' -p percpu --mem-per-cpu=2000
    gets 'node01 cpu=4,mem=4000M,node=1,billing=4' -p percpu --mem=4000 -n 2
    gets 'node01 cpu=1,mem=8000M,node=1,billing=1' -p pernode --mem=8000
    refused "$FAILED Memory required by task is not available" -p pernode --mem=8001
    refused "$FAILED Memory required by task is not available" -p pernode --mem=0
    refused "$FAILED Memory required by task is not available" -p pernode --mem-per-cpu=3000 -N 1 -n 3
}

@test "a CPU brings its core's other thread, and heavier nodes come last" {
    varied
    gets 'smt01 cpu=4,mem=4000M,node=1,billing=4' -p smt -n 3
    gets 'smt01 cpu=6,mem=3000M,node=1,billing=6' -p smt -n 3 --hint=nomultithread
    gets 'smt01 cpu=8,mem=8000M,node=1,billing=8' -p smt -n 2 -c 3 --ntasks-per-core=1
    gets 'smt[01-02] cpu=18,mem=9000M,node=2,billing=18' -p smt -n 9 --threads-per-core=1
    gets 'smt[01-04] cpu=50,mem=50000M,node=4,billing=50' -p smt -n 50
    refused "$NO_NODES" -p smt -c 9 --hint=nomultithread
}

@test "a partition's defaults for GPUs and its cap on CPUs shape the allocation" {
    varied
    gets 'acc01 cpu=4,mem=6000M,node=1,billing=4,gres/gpu=2' -p acc -G 2
    gets 'acc[01-02] cpu=2,mem=12000M,node=2,billing=2,gres/gpu=4' -p acc --gres=gpu:2 -N 2 -c 1
    gets 'node[01-02] cpu=8,mem=8000M,node=2,billing=8' -p even -n 8
    refused "$NO_NODES" -p even -c 7
    refused "$NO_NODES" -p even -N 2 -n 3 --ntasks-per-socket=3
    gets 'node[01-02] cpu=4,mem=4000M,node=2,billing=4' -p even -N 2 -n 4 --ntasks-per-socket=3
}

@test "a partition's QoS overrides the job's, unless that has OverPartQOS" {
    accounted 'QOS=normal MaxWall=60' 'QOS=over MaxWall=60 Flags=OverPartQOS' 'QOS=part MaxWall=20' \
        'PartitionName=capped Nodes=ALL QOS=part' 'Account=lab QOS=normal,over' 'User=alice Account=lab DefaultAccount=lab'
    submit -J at -p capped -t 20
    submit -J past -p capped -t 21
    submit -J overrides -p capped -q over -t 60
    prints "at RUNNING None
past PENDING QOSMaxWallDurationPerJobLimit
overrides RUNNING None" queue
}

@test "a limit on nodes counts a shared node once and trims a range" {
    accounted 'QOS=normal MaxTRESPerUser=node=2' 'Account=lab' 'User=alice Account=lab DefaultAccount=lab'
    gets 'n[1-2] cpu=2,mem=200M,node=2,billing=2' -N 1-4
    submit -J first -N 2
    submit -J beside -c 7
    submit -J elsewhere -c 8
    prints "first RUNNING None
beside RUNNING None
elsewhere PENDING QOSMaxNodePerUserLimit" queue
}

@test "a change to a waiting job cannot get round the site's rules" {
    accounted 'QOS=normal' 'Account=lab' 'User=alice Account=lab DefaultAccount=lab' \
        'MockRule If="has_memory" Reject="memory goes with the CPUs"' \
        'MockRule If="minutes > 20" Error=time Reject="too long"' 'MockRule If="nodes > 1" Set="Exclusive=yes"'
    id=$(sbatch --parsable --hold -t 15 --wrap true)
    prints '' scontrol update JobId="$id" JobName=renamed
    run scontrol update JobId="$id" MinMemoryNode=500
    same "$status $(squeue -h -j "$id" -o %m)" '1 100M'
    MOCKSCHED_USER=slurm fails 1 "Requested time limit is invalid (missing or exceeds some limit) for job $id" \
        scontrol update JobId="$id" TimeLimit=30
    prints '' scontrol update JobId="$id" NumNodes=2
    scontrol release "$id"
    prints 'renamed 2 16' squeue -h -j "$id" -o '%j %D %C'
}

@test "running minutes come back as jobs run, and a budget's do not" {
    accounted PriorityDecayHalfLife=0 'Account=run GrpTRESRunMins=cpu=100' 'Account=spent GrpTRESMins=cpu=100' \
        'User=alice Account=run DefaultAccount=run' 'User=alice Account=spent'
    submit -A run -t 60
    submit -A spent -t 60
    submit -J run -A run -t 60
    submit -J spent -A spent -t 41
    prints $'run AssocGrpCPURunMinutesLimit\nspent AssocGrpCPUMinutesLimit' squeue -h -t PD -S i -o '%j %r'
    mocksched advance 60m
    submit -J fits -A spent -t 40
    prints "run RUNNING None
spent PENDING AssocGrpCPUMinutesLimit
fits RUNNING None" queue
}
