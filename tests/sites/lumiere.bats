#!/usr/bin/env bats
# The site lumiere: each of its numbers at the limit, and one past it.
# shellcheck disable=SC2154

load ../support/helpers

# submit [QSUB OPTIONS]: sets job.
submit() {
    job=$(qsub -terse -b y "$@" true)
    job=${job%%.*}
}

state() { qstat -u '*' | awk -v id="$job" '$1 == id { print $5 }' | sort | uniq -c | xargs; }
queue() { qstat -u '*' | awk -v id="$job" '$1 == id { sub(/@.*/, "", $8); print $8 }' | sort -u | xargs; }

# outcome [QSUB OPTIONS]: the states of a job alone on the cluster, such as "92 r" or "1 qw 92 r".
outcome() {
    submit "$@" && state && qdel "$job" >/dev/null
}

@test "the six queues have their slots" {
    simulate lumiere
    prints "$(printf '%s\n' all.q bigmem.q parallel.q tesla.q volta.q xphi.q)" qconf -sql
    same "$(qstat -g c | awk 'NR > 2 { print $1, $6 }' | xargs)" \
        "all.q 892 bigmem.q 8 parallel.q 1088 tesla.q 8 volta.q 48 xphi.q 12"
    same "$(qselect -q volta.q | wc -l)" 2
    same "$(outcome -q tesla.q -t 1-9)" "1 qw 8 r"
    same "$(outcome -q xphi.q -t 1-13)" "1 qw 12 r"
    same "$(outcome -q bigmem.q -t 1-9)" "1 qw 8 r"
}

@test "all.q and parallel.q fill to their last slot, and no further" {
    simulate lumiere
    for user in u{1..9}; do as "$user" submit -t 1-92; done
    as last submit -t 1-65
    same "$(state)" "1 qw 64 r"
    for user in u{1..8}; do as "$user" submit -pe mpi 128; done
    as last submit -pe mpi 64
    same "$(state)" "1 r"
    as other submit -pe mpi 1
    same "$(state)" "1 qw"
}

@test "a job lasts at most 8 days, or 3 in xphi.q" {
    simulate lumiere
    for queue in all.q parallel.q tesla.q volta.q bigmem.q; do
        same "$queue $(outcome -q $queue -l h_rt=192:00:00)" "$queue 1 r"
        same "$queue $(outcome -q $queue -l h_rt=192:00:01)" "$queue 1 qw"
    done
    same "$(outcome -q xphi.q -l h_rt=72:00:00)" "1 r"
    same "$(outcome -q xphi.q -l h_rt=72:00:01)" "1 qw"

    MOCKSCHED_SIMULATE=9d submit
    mocksched advance 7-23:59:59
    same "$(state)" "1 r"
    mocksched advance 1s
    same "$(qacct -j "$job" | grep -E '^(failed|ru_wallclock)')" \
        "failed       37  : qmaster enforced h_rt, h_cpu, or h_vmem limit
ru_wallclock 691200s"
}

@test "a user has 92 slots in all.q and 128 in parallel.q, and qstat -j says so" {
    simulate lumiere
    same "$(outcome -pe openmp 92)" "1 r"
    same "$(outcome -pe openmp 93)" "1 qw"
    same "$(outcome -pe mpi 128)" "1 r"
    submit -pe mpi 129
    same "$(qstat -j "$job" | grep -o -e 'cannot run because.*' -e 'cannot run in PE.*')" \
        'cannot run because it exceeds limit "alice/////" in rule "per_user/2"
cannot run in PE "mpi" because it only offers 128 slots'

    submit -t 1-93
    same "$(state)" "1 qw 92 r"
    same "$(qstat -j "$job" | grep -o 'cannot run.*')" 'cannot run because it exceeds limit "alice/////" in rule "per_user/1"'
    as bob submit
    same "$(state)" "1 r"
}

@test "a user has 4G of memory for each slot of the quota, and parallel.q 4G a slot" {
    simulate lumiere
    same "$(outcome -l h_vmem=368G)" "1 r"
    same "$(outcome -l h_vmem=$((368 * 1024 + 1))M)" "1 qw"
    same "$(outcome -t 1-47 -l h_vmem=8G)" "1 qw 46 r"
    same "$(outcome -pe mpi 128 -l h_vmem=4G)" "1 r"
    same "$(outcome -pe mpi 2 -l h_vmem=4097M)" "1 qw"
    same "$(outcome -q bigmem.q -l h_vmem=96G)" "1 r"
    same "$(outcome -q bigmem.q -l h_vmem=$((96 * 1024 + 1))M)" "1 qw"
}

@test "tesla.q has 4 GPUs, volta.q 8 and xphi.q 4 cards" {
    simulate lumiere
    same "$(outcome -q tesla.q -l gpu=4)" "1 r"
    same "$(outcome -q tesla.q -l gpu=5)" "1 qw"
    same "$(outcome -q tesla.q -l gpu=1 -t 1-5)" "1 qw 4 r"
    same "$(outcome -q volta.q -l gpu=1 -t 1-9)" "1 qw 8 r"
    same "$(outcome -q xphi.q -l mic=1 -t 1-5)" "1 qw 4 r"
}

@test "a job that names no queue goes to all.q, unless it needs another" {
    simulate lumiere
    submit && same "$(queue)" all.q
    submit -pe openmp 4 && same "$(queue)" all.q
    submit -pe mpi 32 && same "$(queue)" parallel.q
    submit -l gpu=1 && same "$(queue)" tesla.q
    submit -l mic=1 && same "$(queue)" xphi.q
}

@test "of two like jobs, the lighter user's has the higher priority and starts first" {
    simulate lumiere
    submit -q bigmem.q -pe openmp 8 -l h_rt=10:00:00
    mocksched advance 9h
    submit -q bigmem.q -pe openmp 8 -N heavy
    as bob submit -q bigmem.q -pe openmp 8 -N light
    same "$(qstat -u '*' -s p | awk 'NR > 2 { print $3, ($2 < last); last = $2 }' | xargs)" "light 0 heavy 1"
    mocksched advance 1h
    same "$(qstat -u '*' | awk 'NR > 2 { print $3, $5 }' | xargs)" "light r heavy qw"
}

@test "qquotatAll shows each user's quotas, under both names" {
    simulate lumiere
    eval "$(mocksched env)"
    as bob submit -pe mpi 16 -l h_vmem=3G
    expected='user         queue        used/limit
alice        all.q        slots=0/92 h_vmem=0.000/368.000G
alice        parallel.q   slots=0/128 h_vmem=0.000/512.000G
bob          all.q        slots=0/92 h_vmem=0.000/368.000G
bob          parallel.q   slots=16/128 h_vmem=48.000G/512.000G'
    prints "$expected" qquotatAll
    prints "$expected" qquotaAll
    prints "job-ID       name       user         slots   reserved       used  used%
1            true       bob             16    48.000G        N/A    N/A" qmemview -j "$job"
    fails 1 "qmemview: error: job 99 is not running; qacct -j shows what a job that has ended used" qmemview -j 99
    fails 1 "qmemview: error: 'x' is not a job id" qmemview -j x
}

@test "qmemview measures a real job, and only one that leaves its memory unused gets a mail" {
    use_site lumiere --execute
    eval "$(mocksched env)"
    mkfifo ready go
    printf '%s\n' '#!/bin/bash' 'dd if=/dev/zero bs=40M count=1 | { head -c 1; echo >ready; read -r <go; }' >job.sh
    for size in 10G 60M; do
        job=$(qsub -terse -cwd -N "asks_$size" -l h_vmem=$size job.sh)
        read -r <ready
        [[ $(qmemview -j "$job" | awk 'NR == 2 { print $6 }') =~ ^[2-9][0-9]\.[0-9]{3}M$ ]]
        echo >go
        mocksched wait "$job"
    done
    same "$(grep -rh '^Subject' "$MOCKSCHED_HOME"/mail*)" "Subject: Job 1 (asks_10G) left most of its memory unused"
}
