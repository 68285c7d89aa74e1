#!/usr/bin/env bats
# What the recorded cases cannot show of squeue, sacct, sinfo, sprio and sstat: it needs a clock that can be
# moved, or a site of its own.
load ../support/helpers

# small_site [LINE...]: two nodes, simulated.
small_site() {
    printf '%s\n' ClusterName=small MockAcceptAny=yes MinJobAge=300 'NodeName=n[1-2] CPUs=2 RealMemory=4000' \
        'PartitionName=main Nodes=n[1-2] Default=YES' "$@" >site.conf
    simulate ./site.conf
}

submit() { sbatch --parsable "$@" --wrap true >/dev/null; }

@test "times follow the cluster's clock, and an ended job leaves squeue but not sacct" {
    small_site
    submit -N 2 --exclusive -t 90
    submit -t 10
    mocksched advance 25m
    prints "2|PD|0:00|10:00|2030-01-01T01:30:00|2030-01-01T01:40:00|n1
1|R|25:00|1:05:00|2030-01-01T00:00:00|2030-01-01T01:30:00|(null)" squeue -h -o '%i|%t|%M|%L|%S|%e|%Y'
    prints "1|00:25:00|01:40:00|00:00:00
1.batch|00:25:00|00:50:00|
2|00:00:00|00:00:00|00:25:00" sacct -nP -o JobID,Elapsed,CPUTime,Planned
    mocksched advance 69m
    prints "1 CD" squeue -h -t all -j 1 -o '%i %t'
    mocksched advance 2m
    fails 1 "slurm_load_jobs error: Invalid job id specified" squeue -j 1
    prints "1|COMPLETED|01:30:00|
1.batch|COMPLETED|01:30:00|" sacct -nP -j 1 -o JobID,State,Elapsed,MaxRSS
}

@test "sacct's window starts at midnight, and picks and cuts jobs by their times" {
    small_site
    submit -t 120
    mocksched advance 23h
    submit -t 180
    mocksched advance 5h
    export SACCT_FORMAT=JobID
    prints 2 sacct -XnP
    prints $'1\n2' sacct -XnP -S 2030-01-01
    prints 1 sacct -XnP -s R -S 2030-01-01T01:00
    prints "" sacct -XnP -s R -S 2030-01-01T02:00
    prints 2 sacct -XnP -s CD -S midnight -E now
    prints "2030-01-02T00:00:00|2030-01-02T01:00:00|01:00:00" sacct -XnP -T -E 01:00 -o Start,End,Elapsed
    SLURM_TIME_FORMAT=relative prints "Ystday 23:00|02:00:00" sacct -XnP -o Start,End
}

@test "while accounting lags, sacct shows a job and its script as they were" {
    small_site
    mocksched fault add accounting-lag --delay 10m >/dev/null
    submit -t 15
    prints "" sacct -nP -j 1
    mocksched advance 20m
    prints "" squeue -h
    prints $'1|RUNNING|00:10:00|Unknown\n1.batch|RUNNING|00:10:00|Unknown' sacct -nP -j 1 -o JobID,State,Elapsed,End
    mocksched advance 10m
    prints $'COMPLETED\nCOMPLETED' sacct -nP -j 1 -o State
}

@test "sacct names what a job last waited for" {
    small_site
    submit -t 5
    submit -t 5 -d afterok:1
    submit -t 5 -b now+1minute
    mocksched advance 1h
    prints $'1|None\n2|Dependency\n3|BeginTime' sacct -XnP -o JobID,Reason
    prints 2 sacct -XnP -o JobID --reason=Dependency
}

@test "a site's variables are defaults, under the environment and the options" {
    small_site MockVariable={SQUEUE_FORMAT=%j/%t,SQUEUE_SORT=-j,SACCT_FORMAT=JobName,SINFO_FORMAT=%D}
    submit -J a
    submit -J b
    prints $'b/R\na/R' squeue -h
    SQUEUE_FORMAT=%j prints $'a\nb' squeue -h -S j
    prints $'a\nb' sacct -XnP
    prints 2 sinfo -h
}

@test "a hidden partition and its jobs show only when asked for, and long names widen sinfo" {
    small_site 'PartitionName=rather-secret Nodes=n2 Hidden=YES'
    submit -p rather-secret
    prints "" squeue -h
    prints 1 squeue -ha -o %i
    prints 1 squeue -h -j 1 -o %i
    prints 1 as slurm squeue -h -o %i
    prints main sinfo -h -o %R
    prints "PARTITION     AVAIL  TIMELIMIT  NODES  STATE NODELIST
rather-secret    up   infinite      1    mix n2" sinfo -p rather-secret
}

@test "a partition that bars a job's QoS is named with its list" {
    small_site QOS=short QOS=long 'PartitionName=deny Nodes=n1 DenyQos=short,long' 'PartitionName=only Nodes=n1 AllowQos=long'
    submit -p deny -q short
    submit -p only -q short
    prints "Job's QOS not permitted to use this partition (deny denies short,long including short)
Job's QOS not permitted to use this partition (only allows long not short)" squeue -h -o %r
}

@test "every JSON document is valid, whatever a job is called" {
    small_site
    submit -J $'a "b"\\ \n/\t\xff' --comment='</x>'
    submit --hold -a 2-5
    for command in squeue sacct; do
        $command --json >document
        prints '"a \"b\"\\ \n/\t\ufffd"' jq -a '.jobs[0].name' document
    done
    prints 0x3C jq -r '.jobs[] | select(.job_id == 2).array.task' <(sacct --json -j 2)
    prints 1.batch jq -r '.steps[].id' <(squeue --json -s)
    prints '[[["n1"],["MIXED"]],[["n2"],["IDLE"]]]' jq -c '[.sinfo[] | [.nodes.nodes, .node.state]]' <(sinfo --json)
    fails 1 "squeue: error: --json=v0.0.40 is not supported by mocksched, which writes only v0.0.42" squeue --json=v0.0.40
}

@test "sprio weighs a job's age, and needs the multifactor plugin" {
    small_site PriorityType=priority/multifactor PriorityWeightAge=1000 PriorityMaxAge=10:00:00
    submit -N 2 --exclusive -t 600
    submit
    mocksched advance 5h
    prints "          JOBID PARTITION   PRIORITY       SITE        AGE
              2 main             500          0        500" sprio
    mocksched destroy
    small_site PriorityType=priority/basic
    fails 1 "You are not running a supported priority plugin
(priority/basic).
Only 'priority/multifactor' is supported." sprio
}

@test "squeue --iterate lists again until its reader leaves" {
    small_site
    submit
    same "$(squeue -i 1 -o %i | head -n 4)" $'Tue Jan 01 00:00:00 2030\nJOBID\n1'
}
