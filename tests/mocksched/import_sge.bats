#!/usr/bin/env bats
# listings/cell was saved on a real cell, by the commands of docs/import.md. Its verdicts are that cell's for `qsub -w v`.
# shellcheck disable=SC2154
load ../support/helpers
load ../support/damage

CELL=$ROOT/tests/mocksched/listings/cell

list_as_documented() { awk '/^## Grid Engine/ { found = 1 } /^```$/ && found { exit } on; found && /^```sh/ { on = 1 }' "$ROOT/docs/import.md" | USER=alice bash 2>/dev/null; }
imports() { mocksched import "$@" >site.conf 2>losses; }
lines() { grep -E "^($1)=" site.conf; }

@test "a site imported from a real cell takes and refuses what that did" {
    imports "$CELL/listings.txt"
    same "$(<site.conf)" "$(<"$CELL/site.conf")"
    simulate site.conf
    while read -r expected request; do
        read -ra words <<<"$request"
        qsub -w v -b y "${words[@]}" true >/dev/null 2>&1 && verdict=fits || verdict=never
        same "$verdict $request" "$expected $request"
    done <"$CELL/verdicts"
}

@test "the site that our own qconf describes shows the same again" {
    shown() {
        local queue
        qconf -sc && qconf -sconf && qconf -ssconf && qhost -F
        qconf -srqs 2>&1 || true
        for queue in $(qconf -sql); do qconf -sq "$queue@*"; done
        qconf -spl | xargs -n 1 qconf -sp
    }
    for site in reference-sge default-sge lumiere "$CELL/site.conf"; do
        simulate "$site"
        before=$(shown)
        list_as_documented
        mocksched destroy >/dev/null
        imports listings.txt
        simulate site.conf
        same "$(shown)" "$before"
        mocksched destroy >/dev/null
    done
}

@test "another user has other queues and quotas, and without a user all is open" {
    grep -v ^uid= "$CELL/listings.txt" >anyone.txt
    imports --user bob "$CELL/listings.txt"
    same "$(lines 'Queue|Project|ParallelEnv' | cut -d ' ' -f 1 | xargs)" \
        "Project=chem Project=physics Project=secret ParallelEnv=hidden ParallelEnv=mpi ParallelEnv=smp Queue=all.q Queue=chem.q Queue=closed.q Queue=gpu.q Queue=short.q"
    same "$(grep Name=chem site.conf)" 'Quota=groups Description="By user set" Name=chem Users={*} Limit=slots=2'
    imports anyone.txt
    same "$(lines Queue | wc -l) $(grep -o ' Users=[^ ]*' site.conf | xargs)" "6 Users={bob} Users={carol} Users={*,!root}"
    grep -Fx -- "- access lists: anyone is let in; import the output of 'id' too (closed.q,hidden,secret,staff.q)" losses
}

@test "qhost stands in for the hosts, and a queue alone for everything" {
    printf '%s\n' 'qname all.q' 'hostlist @allhosts' "slots 1,[a.lab=4], \\" '   [b.lab=8]' 'complex_values own=1' >queue
    printf '%s\n' 'HOSTNAME ARCH NCPU LOAD MEMTOT MEMUSE' '-----' 'global - - - - -' 'a lx24-amd64 4 0.1 7.8G 1.0G' 'b - - - - -' >hosts
    imports queue hosts
    same "$(lines 'NodeName|Queue|QueueOverride')" "NodeName=a CPUs=4 RealMemory=7987 Resources=arch=lx24-amd64
NodeName=b CPUs=8 RealMemory=32768
Queue=all.q Hosts=a,b Slots=8
QueueOverride=all.q Hosts=a Slots=CPUs"
    grep -Fx -- "- the value of own, which is no resource of the site (all.q)" losses
    imports queue
    same "$(lines NodeName)" $'NodeName=a.lab CPUs=4 RealMemory=16384\nNodeName=b.lab CPUs=8 RealMemory=32768'
}

@test "what other makes have is brought to its nearest form, and named" {
    cat >listings.txt <<'END'
gpu gpu RSMAP <= YES HOST 0 0 YES 0.000000
arch a RESTRING == YES NO NONE 0 NO 0.000000
h_rt h_rt INT <= YES NO 0 0 NO 0.000000
disk disk MEMORY <= YES NO 0 0 NO 0.000000
hostname n1
complex_values gpu=2(gpu0 gpu1)
load_values num_proc=8,m_socket=2,m_core=4,mem_total=1000.5M,disk=20G
group_name @a
hostlist n1 n2 @a
group_name @b
hostlist n2
qname all.q
hostlist @a
slots 2,[@a=3],[@b=4]
d_rt 1:00:00
{
name limits
enabled true
limit hosts {n1} to slots=2*$num_proc,arch=x
limit jcs {*} to slots=1
limit users * to gpu=-1
}
END
    imports listings.txt
    same "$(grep -v -e "import '" -e 'import them' -e sge_request losses)" "Not carried over:
- resources of the type RSMAP are counted, but jobs are told of no device (gpu)
- what is consumed on each host is consumed once for the job (gpu)
- resources that a site cannot define so: slots, and the type of a stock resource, cannot be changed (h_rt)
- d_rt 1:00:00: not known, so left out (all.q)
- all.q is left out on hosts that have values from two host groups (n2)
- what load sensors report stays at the listed value (disk)
- hosts that report no CPUs or memory have a CPU for each slot, and 4G for each CPU (n2)
- arch=x: not understood, so left out (limits)
- limit jcs {*} to slots=1: not understood, so left out (limits)"
    same "$(grep -E '^(Resource|NodeName=n1|Queue|Quota)' site.conf)" "Resource=gpu Consumable=JOB
Resource=disk Type=MEMORY
NodeName=n1 Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=1000 Resources=gpu=2,disk=20G
Queue=all.q Hosts=n1 Slots=3
Quota=limits Hosts={n1} Limit=slots=16
Quota=limits Users=* Limit=gpu=INFINITY"
}

@test "a project that is required, or the user's default, holds" {
    sed 's/^enforce_project.*/enforce_project true/' "$CELL/listings.txt" >listings.txt
    imports listings.txt
    simulate site.conf
    fails 1 $'Unable to run job: job rejected: no project assigned to job\nExiting.' qsub -b y true
    mocksched destroy >/dev/null
    sed -i 's/^default_project.*/default_project physics/' listings.txt
    imports listings.txt
    simulate site.conf
    qsub -b y true
    qstat -j 1 | grep -x 'project: *physics'
}

@test "damaged listings give a valid site or a clear refusal" {
    survives_damage "$CELL/listings.txt"
}

@test "listings without a usable queue are refused" {
    printf 'group_name @a\nhostlist n1\n' >groups
    fails 2 "mocksched: error: the output of 'qconf -sq QUEUE' is missing" mocksched import groups
    printf 'qname all.q\nhostlist @b\n' >queue
    fails 2 "mocksched: error: no queue has a host with slots; are 'qconf -shgrp' and 'qconf -se' missing?" mocksched import groups queue
    echo 'bash: qconf: command not found' >other
    fails 2 "mocksched: error: other holds no output of qconf or qhost" mocksched import queue other
}
