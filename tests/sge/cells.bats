#!/usr/bin/env bats
# Grid Engine cells of one's own: site-file lines, and the placement and quotas that follow from them.
# shellcheck disable=SC2016,SC2154

load ../support/helpers

# cell LINE...: three hosts of four CPUs, and these lines.
cell() {
    printf '%s\n' MockDialect=sge 'NodeName=n[1-3] CPUs=4 RealMemory=8192' "$@" >cell.conf
    simulate cell.conf
}

submit() {
    job=$(qsub -terse -b y "$@" true)
    job=${job%%.*}
}

# The last job's slots, as "all.q@n1=2 all.q@n2=1"; nothing while it waits.
placed() { qstat -u '*' -f | awk -v id="$job" '/@/ { queue = $1 } /PENDING/ { exit } $1 == id { print queue "=" $8 }' | xargs; }
why() { qstat -j "$job" | sed -n '/^scheduling/,$s/^.\{28\}//p'; }

@test "each allocation rule spreads slots its own way" {
    cell 'ParallelEnv=one' 'ParallelEnv=fill allocation_rule=$fill_up Slots=10' 'ParallelEnv=round allocation_rule=$round_robin' \
        'ParallelEnv=two allocation_rule=2' 'Queue=q Hosts=n[1-3] Slots=CPUs ParallelEnvs=one,fill,round,two'
    while read -r name range expected; do
        submit -pe "$name" "$range"
        same "$name $range: $(placed)" "$name $range: $expected"
        qdel "$job"
    done <<'END'
one 2-9 q@n1=4
one 5
fill 6 q@n1=4 q@n2=2
fill 2- q@n1=4 q@n2=4 q@n3=2
fill 11
round 5 q@n1=2 q@n2=2 q@n3=1
two 3-5 q@n1=2 q@n2=2
two 3
two 8
one 1,3,6 q@n1=3
* 9-20 q@n1=4 q@n2=4 q@n3=4
END
}

@test "jobs go to the lowest seq_no, then the least loaded host, unless they wish otherwise" {
    cell 'HostGroup=@pair Hosts=n[2-3]' 'Queue=late Hosts=@allhosts Slots=4 seq_no=2' 'Queue=early Hosts=@pair Slots=2 seq_no=1'
    submit && same "$(placed)" early@n2=1
    submit && same "$(placed)" early@n3=1
    submit -soft -q late && same "$(placed)" late@n1=1
    submit -soft -l hostname=n3 && same "$(placed)" early@n3=1
    submit -q 'late@@pair' && same "$(placed)" late@n2=1
    submit -l 'h=!(n2|n3)' && same "$(placed)" late@n1=1
    prints "n2 n3" qconf -shgrp_resolved @pair
    prints $'@allhosts\n@pair' qconf -shgrpl
}

@test "a global consumable is shared by all hosts, and one counted by the job ignores slots" {
    cell 'Resource=seat Consumable=JOB' 'GlobalResource=seat Value=2' 'ParallelEnv=smp' 'Queue=q Hosts=n[1-3] Slots=4 ParallelEnvs=smp'
    submit -l seat=1 -pe smp 3 && same "$(placed)" q@n1=3
    submit -l seat=1 && same "$(placed)" q@n2=1
    submit -l seat=1
    same "$(why)" '(-l seat=1) cannot run globally because it offers only gc:seat=0.000000'
    qdel 1
    same "$(placed)" q@n1=1
}

@test "in each quota set only the first rule that matches counts" {
    cell Project=p 'Queue=q Hosts=n[1-3] Slots=4' 'Quota=a Users=bob Limit=slots=3' 'Quota=a Name=rest Users={*} Limit=slots=2' \
        'Quota=b Projects=p Hosts={*} Limit=slots=1' 'Quota=c Disabled=yes Limit=slots=0'
    as bob submit -t 1-4
    same "$(why)" 'cannot run because it exceeds limit "/////" in rule "a/1"'
    submit -t 1-3 -P p -l h=n1
    same "$(why | tail -n 1)" 'cannot run because it exceeds limit "////n1/" in rule "b/1"'
    prints 'resource quota rule limit                filter
--------------------------------------------------------------------------------
a/1                slots=3/3            users bob
a/rest             slots=1/2            users alice
b/1                slots=1/1            projects p hosts n1' qquota -u '*'
}

@test "qquota shows a quota on what is not consumed, with no job running" {
    cell 'Queue=all.q Hosts=n1' 'Quota=long Limit=slots=2,h_rt=1:00:00'
    prints 'long/1             h_rt=3600            -' sh -c 'qquota | tail -n +3'
}

@test "a queue keeps to its projects" {
    cell Project=p Project=r 'Queue=only Hosts=n1 Projects=p' 'Queue=but Hosts=n2 XProjects=p,r seq_no=1'
    submit && same "$(placed)" but@n2=1
    submit -P r && same "$(placed)" ""
    submit -P p && same "$(placed)" only@n1=1
}

@test "s_rt warns a real job and lets it go on" {
    use_site default-sge
    mkfifo ready
    printf '%s\n' '#!/bin/bash' 'trap "echo warned; exit" USR1' 'echo >ready' 'sleep 600 & wait' >job.sh
    qsub -cwd -j y -o out -l s_rt=1:00:00 job.sh
    read -r <ready
    mocksched advance 1h
    mocksched wait --timeout 10s || true
    same "$(grep warned out)" warned
}

@test "a mistake in a cell's line names the file, the line and the cause" {
    while IFS='|' read -r line cause; do
        printf '%s\n' MockDialect=sge 'NodeName=n1 CPUs=4' 'Queue=q Hosts=n1' "$line" >cell.conf
        run -2 mocksched init --site cell.conf
        [[ $output == *"cell.conf:4: "*"$cause"* ]] || same "$output" "$cause"
    done <<'END'
Queue=r|it needs Hosts
Queue=r Hosts=n1 Slots=0|a number above zero, or CPUs
Queue=r Hosts=n1 h_rt=soon|a time, such as
Queue=r Hosts=n1 ParallelEnvs=smp|no ParallelEnv line defines 'smp'
Queue=r Hosts=n1 Resources=gpu=1|no resource is called 'gpu'
Queue=r Hosts=n1 Resources=vf=1G|write 'vf' in full, as 'virtual_free'
Queue=r Hosts=n1 SlotLimits=h_vmem=4GB|'4GB' is not a value for h_vmem
Resource=licence Type=STRING Consumable=YES|a consumable needs a numeric Type
Resource=mine Shortcut=mf|its name or shortcut is another resource's
Resource=h_vmem Type=INT|cannot be changed
ParallelEnv=smp allocation_rule=$any|$pe_slots, $fill_up, $round_robin or a number
Quota=a Users={*}|it needs a Limit
Quota=a Limit=slots=few|'slots=few' is not a numeric resource with its limit
Quota=a Queues=r Limit=slots=1|no Queue line defines 'r'
HostGroup=@g Hosts=n2|no NodeName line defines 'n2'
END
}

@test "the manual's example is a valid cell" {
    awk '/^```/ { if (inside) exit; inside = 1; next } inside' "$ROOT/docs/site-files-sge.md" >cell.conf
    simulate cell.conf
    submit -l gpu=2 -pe smp 2 && same "$(placed)" gpu.q@gpu1=2
}

@test "default-sge runs what workflow tools ask of other Grid Engines" {
    simulate default-sge
    submit -P anything -pe smp 16 -l m_mem_free=64G,h_vmem=64G,vf=8G,mem_free=8G,h_rss=8G,h_rt=999:00:00
    same "$(placed)" all.q@node01=16
}
