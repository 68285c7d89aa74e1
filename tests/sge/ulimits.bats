#!/usr/bin/env bats
# What a queue adds to a Grid Engine job's ulimits. The figures are those of a real cell set up the same way.

load ../support/helpers

@test "a job gets the lower of its queue's bound and its own, for each slot, and the queue's priority" {
    printf '%s\n' MockDialect=sge 'NodeName=n1 CPUs=4' 'ParallelEnv=smp' \
        'Queue=all.q Hosts=n1 Slots=4 ParallelEnvs=smp priority=19 SlotLimits=h_vmem=3G,s_vmem=2G,h_cpu=100,s_cpu=50,h_rss=600M' >site.conf
    use_site site.conf
    # shellcheck disable=SC2016
    report='echo $(ulimit -Sv) $(ulimit -Hv) $(ulimit -St) $(ulimit -Ht) $(ulimit -m) $(nice)'
    prints "4194304 6291456 100 200 614400 19" qrsh -pe smp 2 "$report"
    prints "2097152 2560000 30 30 614400 19" qrsh -l h_vmem=2500M,h_cpu=30 "$report"
    same "$(qacct -j 1 | awk '$1 == "priority" { print $2 }')" 19
    same "$(qconf -sq all.q | awk '$1 == "priority" { print $2 }')" 19
}
