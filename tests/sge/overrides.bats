#!/usr/bin/env bats
# QueueOverride lines. Which requests fit is checked against a real cell in tests/mocksched/import_sge.bats.
# shellcheck disable=SC2154
load ../support/helpers

write_site() {
    printf '%s\n' MockDialect=sge 'NodeName=n[1-3] CPUs=8 RealMemory=8000' 'HostGroup=@big Hosts=n[2-3]' ParallelEnv=smp \
        'Queue=all.q Hosts=n[1-3] h_rt=1:00:00 ParallelEnvs=smp' "$@" >site.conf
}

@test "a later line wins, and qconf shows each host's values" {
    write_site 'QueueOverride=all.q Hosts=@big Slots=4 h_rt=2:00:00' 'QueueOverride=all.q Hosts=n3 Slots=CPUs ParallelEnvs=NONE'
    simulate site.conf
    same "$(qconf -sq all.q | grep -F '[')" "pe_list               smp,[n3=NONE]
slots                 1,[n2=4],[n3=8]
h_rt                  01:00:00,[n2=02:00:00],[n3=02:00:00]"
    same "$(qstat -f | awk '/^all.q/ { print $1, $2, $3 }')" $'all.q@n1 BIP 0/0/1\nall.q@n2 BIP 0/0/4\nall.q@n3 BI 0/0/8'
}

@test "jobs go by the host's sequence number and time limit, also after the queue's state has changed" {
    write_site 'QueueOverride=all.q Hosts=n[1-2] seq_no=5' 'QueueOverride=all.q Hosts=n2 h_rt=2:00:00'
    simulate site.conf
    as sgeadmin qmod -d all.q && as sgeadmin qmod -e all.q
    for time in 0:30:00 3:00:00 1:30:00 1:30:00; do MOCKSCHED_SIMULATE=9h qsub -l h_rt=$time -b y true; done
    same "$(qstat -s r | awk 'NR > 2 { print $1, $8 }' | sort)" $'1 all.q@n3\n3 all.q@n2'
    mocksched advance 91m
    same "$(qstat -s r | awk 'NR > 2 { print $1, $8 }')" '4 all.q@n2'
}

@test "a job's ulimit is its host's" {
    write_site 'QueueOverride=all.q Hosts=n2 SlotLimits=h_fsize=1M'
    use_site site.conf
    qsub -sync y -cwd -q all.q@n2 -o out -b y bash -c "'ulimit -f'"
    same "$(<out)" 1024
}

@test "its mistakes are refused with their line" {
    refuses() { write_site "${@:2}" && fails 2 "mocksched: error: site.conf:6: $1" mocksched init --site site.conf; }
    refuses "no Queue line defines 'other'" 'QueueOverride=other Hosts=n1'
    refuses "it needs Hosts" 'QueueOverride=all.q Slots=2'
    refuses "no node 'n9' is defined" 'QueueOverride=all.q Hosts=n9'
    refuses "invalid Slots '0': expected a number above zero, or CPUs" 'QueueOverride=all.q Hosts=n1 Slots=0'
    refuses "no ParallelEnv line defines 'mpi'" 'QueueOverride=all.q Hosts=n1 ParallelEnvs=mpi'
    refuses "a site with MockGrow has no values for single hosts" 'QueueOverride=all.q Hosts=n1' MockGrow=yes
}
