#!/usr/bin/env bats
# What recorded cases cannot show: sites that take any name, and usage on a clock that can be moved.

load ../support/helpers

admin() { as slurm sacctmgr -i "$@" >/dev/null; }

pattern_site() {
    cat >site.conf <<'SITE'
ClusterName=lab
DefMemPerCPU=100
AccountingStorageEnforce=associations,limits,qos,safe
NodeName=n1 CPUs=4 RealMemory=4000
PartitionName=main Nodes=n1 Default=YES
Account=proj_* MaxJobs=3
User=* Account=proj_* DefaultAccount=proj_1
SITE
    simulate site.conf
}

@test "the default site lists the caller's default account, and each one that a job has used" {
    simulate default
    prints "default" sacctmgr -nP -s list user alice format=account
    sbatch -Q -A lab --wrap true
    prints $'default\nlab' sacctmgr -nP -s list user alice format=account
    prints $'default\nlab' sshare -U -nP -o account
    prints "alice|other" sacctmgr -nP show assoc user=alice account=other format=user,account
}

@test "an account that only a pattern covers can be given a limit of its own" {
    pattern_site
    admin modify account proj_7 set GrpTRESMins=cpu=10
    prints $'proj_7|cpu=10|3\nproj_8||3' sacctmgr -nP show assoc account=proj_7,proj_8 user= format=account,grptresmins,maxjobs
    sbatch -Q -A proj_7 -t 60 --wrap true
    sbatch -Q -A proj_8 -t 60 --wrap true
    prints $'proj_7 AssocGrpCPUMinutesLimit\nproj_8 None' squeue -h -S i -o '%a %r'
    admin modify account proj_7 set GrpTRESMins=cpu=-1
    prints $'R\nR' squeue -h -o %t
    run as slurm sacctmgr -i modify account other set MaxJobs=1
    same "$status" 1
}

@test "a user whom only a pattern covers can be changed alone" {
    pattern_site
    admin modify user bob where account=proj_2 set MaxJobs=1
    admin modify user bob set DefaultAccount=proj_2
    prints $'alice|3\nbob|1' sacctmgr -nP show assoc account=proj_2 user=alice,bob format=user,maxjobs
    as bob sbatch -Q --wrap true
    prints proj_2 squeue -h -o %a
}

@test "without -i a change needs a yes" {
    pattern_site
    as slurm sacctmgr add qos unanswered </dev/null
    as slurm sacctmgr add qos refused <<<n
    as slurm sacctmgr add qos agreed <<<y
    prints $'normal\nagreed' sacctmgr -nP show qos format=name
}

@test "sshare and assoc_mgr count use, and RawUsage=0 forgets it" {
    pattern_site
    admin modify account proj_1 set GrpTRESMins=cpu=500
    sbatch -Q -n 2 -t 30 --wrap true
    mocksched advance 10m
    run sshare -nP -U -A proj_1 -o GrpTRESRaw,TRESRunMins
    [[ $output == cpu=19,*\|cpu=40,* ]] # a little has decayed
    run scontrol show assoc_mgr flags=assoc accounts=proj_1
    [[ $output == *"GrpTRESMins=cpu=500(19),"* ]]
    mocksched advance 1h
    admin modify account proj_1 set RawUsage=0
    run sshare -nP -U -A proj_1 -o RawUsage,GrpTRESRaw
    [[ $output == "0|cpu=0,"* ]]
}

@test "a value that cannot be stored changes nothing" {
    pattern_site
    run as slurm sacctmgr -i add qos bad MaxTRES=cpu=many
    same "$status" 1
    prints normal sacctmgr -nP show qos format=name
    admin add qos odd 'Description=a # b=c \ d'
    prints 'a # b=c \ d' sacctmgr -nP show qos odd format=descr
}

@test "changes among many users leave the others, the order of patterns and the shares as they were" {
    {
        printf '%s\n' ClusterName=lab AccountingStorageEnforce=associations,limits NodeName=n1 \
            'PartitionName=main Nodes=n1 Default=YES' Account=a 'Account=b Parent=a' \
            'User=v* Account=b MaxJobs=1' 'User=* Account=b MaxJobs=2'
        seq -f 'User=u%g Account=b' 999
    } >site.conf
    simulate site.conf
    admin add user U1 account=a
    admin modify user u2 set newname=w2
    admin delete user u3
    admin add user last account=b fairshare=999
    prints $'a|U1|1006|\nb|U1|6|2\nb|u1|7|' sacctmgr -nP show assoc user=u1 account=a,b format=account,user,id,maxjobs
    prints $'vera|1\nw2|\nzoe|2' sacctmgr -nP show assoc user=zoe,vera,w2 format=user,maxjobs
    prints 997 eval "sacctmgr -nP show assoc account=b format=user | grep -c ^u"
    prints "last|0.500250" eval "sshare -nP -A b -u last -o User,NormShares | grep ^last"
}
