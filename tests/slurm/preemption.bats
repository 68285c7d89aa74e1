#!/usr/bin/env bats
# Preemption and limits on accrual, with simulated jobs and a clock that jumps.

load ../support/helpers

# site LINE...: two nodes, under a partition of a low tier and one of a high tier.
site() {
    printf '%s\n' 'NodeName=n[1-2] CPUs=4 RealMemory=4000' DefMemPerCPU=100 'PartitionName=DEFAULT Nodes=ALL DefaultTime=60' \
        'PartitionName=high PriorityTier=2' "$@" >site.conf
    grep -q PartitionName=low site.conf || echo 'PartitionName=low Default=YES' >>site.conf
    simulate site.conf --force
}
by_partition() { site PreemptType=preempt/partition_prio "$@"; }
by_qos() { site PreemptType=preempt/qos MockAcceptAny=yes "$@"; }
job() { as alice sbatch -Q "$@" --wrap true; }
queue() { squeue -h -r -S i -o '%j %T %r'; }
history() { sacct -a -nXPD -S 2030-01-01 -o JobName,State,Start,End | sed 's/2030-01-01T//g'; }

@test "a victim is requeued, and runs again after its preemptor" {
    by_partition PreemptMode=REQUEUE
    job -J victim -N 2 --exclusive
    mocksched advance 10m
    job -J owner -p high -t 30
    prints $'victim PENDING BeginTime\nowner RUNNING None' queue
    mocksched why 1 | grep -Fx 'Its last run was preempted by job 2 (alice, partition high).'
    mocksched advance 3h
    prints 'victim|PREEMPTED|00:00:00|00:10:00
owner|COMPLETED|00:10:00|00:40:00
victim|COMPLETED|00:40:00|01:40:00' history
}

@test "exempt time and then grace time pass before a victim ends, and its nodes are kept meanwhile" {
    by_partition PreemptMode=CANCEL PreemptExemptTime=20 'PartitionName=low Default=YES GraceTime=300'
    job -J victim -w n1 --exclusive
    job -J owner -p high -N 2 -t 10
    mocksched advance 21m
    job -J late -t 5
    prints $'victim RUNNING None\nowner PENDING Resources\nlate PENDING Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions' queue
    prints '2030-01-01T00:25:00' squeue -h -j 2 -o %S
    scontrol show job 1 | grep -Fx '   PreemptEligibleTime=2030-01-01T00:20:00 PreemptTime=2030-01-01T00:20:00'
    mocksched why 1 | grep -Fx 'It has been preempted by job 2 (alice, partition high), and this is its grace time.'
    mocksched why 2 | grep -F 'It has preempted job 1, whose grace time lasts until'
    mocksched advance 1h
    prints 'victim|PREEMPTED|00:00:00|00:25:00
owner|COMPLETED|00:25:00|00:35:00
late|COMPLETED|00:25:00|00:30:00' history
    mocksched why 1 | grep -Fx 'It had to make room for job 2 (alice, partition high).'
}

@test "a suspended victim loses none of its time" {
    by_partition PreemptMode=SUSPEND,GANG
    job -J victim -N 2 --exclusive
    mocksched advance 10m
    job -J owner -p high -t 30
    mocksched why 1 | grep -Fx 'It goes on when job 2 (alice, partition high), which preempted it, gives its CPUs back.'
    mocksched advance 3h
    prints $'victim|COMPLETED|00:00:00|01:30:00\nowner|COMPLETED|00:10:00|00:40:00' history
}

@test "nobody is preempted for a job that would still not fit, nor one that is exempt by its priority" {
    by_partition PreemptMode=CANCEL PreemptParameters=min_exempt_priority=50 PriorityWeightJobSize=100
    job -J small -w n1 --exclusive
    job -J equal -p high -w n2 --exclusive
    job -J wide -p high -N 2
    prints $'small RUNNING None\nequal RUNNING None\nwide PENDING Resources' queue
    as alice scancel 1 2 3
    job -J large -n 8
    job -J owner -p high
    prints $'large RUNNING None\nowner PENDING Resources' queue
}

@test "youngest_first takes the job that has lost least" {
    by_partition PreemptMode=CANCEL PreemptParameters=youngest_first
    job -J old --exclusive
    mocksched advance 1m
    job -J young --exclusive
    job -J owner -p high
    prints $'old RUNNING None\nowner RUNNING None' queue
}

@test "a heterogeneous job is preempted whole" {
    by_partition PreemptMode=CANCEL
    as alice sbatch -Q -J parts --exclusive : -J parts --exclusive --wrap true
    job -J owner -p high
    prints 'owner RUNNING None' queue
}

@test "QoS that preempt each other come to rest" {
    by_qos PreemptMode=REQUEUE MockRequeueDelay=0 'QOS=a Preempt=b' 'QOS=b Preempt=a'
    job -J a -q a -N 2 --exclusive
    job -J b -q b -N 2 --exclusive
    prints $'a PENDING Resources\nb RUNNING None' queue
}

@test "the fault preempt follows the job's own PreemptMode" {
    by_partition PreemptMode=REQUEUE 'PartitionName=low Default=YES PreemptMode=CANCEL'
    mocksched fault add preempt
    job -J low
    job -J high -p high
    prints 'high PENDING BeginTime' queue
}

@test "settings that Slurm's controller would refuse are mistakes" {
    refused() {
        printf '%s\n' NodeName=n1 'PartitionName=p Nodes=n1' "${@:2}" >site.conf
        run mocksched check --site site.conf
        [[ $status == 1 && $output == *"site.conf:${1%%:*}:"*"${1#*: }"* ]]
    }
    refused '4: PreemptMode=SUSPEND needs GANG, which resumes the jobs: write PreemptMode=SUSPEND,GANG' \
        PreemptType=preempt/qos PreemptMode=SUSPEND
    refused '4: PreemptType needs a PreemptMode of CANCEL, REQUEUE or SUSPEND,GANG' SlurmctldHost=head PreemptType=preempt/qos
    refused '4: PreemptMode needs a PreemptType of preempt/partition_prio or preempt/qos' PreemptType=preempt/none PreemptMode=REQUEUE
    for line in PreemptMode=CANCEL,REQUEUE PreemptType=preempt/qso PreemptExemptTime=soon 'QOS=a PreemptMode=kill' RequeueExit=9-1 \
        PriorityWeightTRES=gpu=1; do
        printf '%s\n' NodeName=n1 "$line" >site.conf
        run mocksched init --site site.conf
        [[ $status == 2 && $output == 'mocksched: error: site.conf:2: '* ]]
    done
}

@test "only jobs with a place under the limits on accrual gain age, and an array's later tasks start afresh" {
    site MockAcceptAny=yes PriorityWeightAge=1000 PriorityMaxAge=100 'QOS=normal MaxJobsAccruePerUser=1'
    as bob sbatch -Q -N 2 --exclusive -t 30 --wrap true
    job -J array -a 1-2 -N 2 --exclusive -t 20
    job -J last -N 2 --exclusive
    ages() { sprio -h -S i -o '%A' | xargs; }
    mocksched advance 25m
    prints '250 0' ages
    mocksched advance 15m
    prints '100 0' ages
    mocksched advance 15m
    prints '50' ages
}

@test "a job of a QoS with NoReserve claims no nodes" {
    site MockAcceptAny=yes 'QOS=standby Flags=NoReserve'
    job -J first --exclusive -t 10
    job -J wide -q standby -N 2
    job -J long --exclusive
    prints $'first RUNNING None\nwide PENDING Resources\nlong RUNNING None' queue
}

@test "under GANG, jobs with the same CPUs take turns, and each gets all of its time" {
    site PreemptMode=GANG SchedulerTimeSlice=60 'PartitionName=low Default=YES Nodes=n1 OverSubscribe=FORCE:3'
    for name in a b c; do job -J "$name" -c 4 -t 2; done
    running() { squeue -h -t R -o %j; }
    for name in a b c a; do
        prints "$name" running
        mocksched advance 1m
    done
    mocksched advance 1h
    prints $'a|COMPLETED|00:00:00|00:04:00\nb|COMPLETED|00:00:00|00:05:00\nc|COMPLETED|00:00:00|00:06:00' history
}

@test "jobs that never end do not keep a jumping clock busy with their turns" {
    site PreemptMode=GANG 'PartitionName=low Default=YES Nodes=n1 OverSubscribe=FORCE:3'
    job -c 4 -t UNLIMITED
    job -c 4 -t UNLIMITED
    job -c 4 -t 5
    run -3 mocksched wait --advance --timeout 10s
    prints COMPLETED sacct -nXP -S 2030-01-01 -a -j 3 -o State
}
