#!/usr/bin/env bats
# A queue's qtype. The verdicts and messages are those of Grid Engine 8.1.9.
# shellcheck disable=SC2154
load ../support/helpers

use_type() {
    printf '%s\n' MockDialect=sge 'NodeName=n1 CPUs=8 RealMemory=8000' ParallelEnv=smp \
        "Queue=a.q Hosts=n1 Slots=4 ParallelEnvs=smp qtype=$1" >site.conf
    simulate site.conf
}

verdicts() {
    for options in '' '-pe smp 2' '-now y' '-now y -pe smp 2'; do
        # shellcheck disable=SC2086
        qsub -w v $options -b y true >/dev/null 2>&1 && echo fits || echo never
    done | xargs
}

@test "an interactive queue takes immediate and parallel jobs, and others wait" {
    use_type INTERACTIVE
    same "$(verdicts)" "never fits fits fits"
    same "$(qstat -f | awk '/^a.q/ { print $2 }') $(qconf -sq a.q | grep qtype)" "IP qtype                 INTERACTIVE"
    id=$(qsub -terse -b y true)
    qstat -j "$id" | grep -x 'scheduling info: *cannot run in queue instance "a.q@n1" because it is not of type batch'
}

@test "a batch queue takes no immediate job" {
    use_type BATCH
    fails 1 'Unable to run job: Job 1 cannot run in queue "a.q" because it is not of type interactive
verification: no suitable queues
Exiting.' qsub -w v -now y -b y true
    same "$(verdicts)" "fits fits never never"
    run -1 qsub -now y -b y true
}

@test "a queue of no type takes only parallel jobs" {
    use_type NONE
    same "$(verdicts)" "never fits never never"
}
