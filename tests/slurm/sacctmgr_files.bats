#!/usr/bin/env bats
# sacctmgr dump and load, beyond the recorded cases. TEST_SEED picks other random accounts.
# shellcheck disable=SC2154
load ../support/helpers
load ../support/damage

fresh_cluster() {
    cat >site.conf <<'SITE'
ClusterName=lab
AccountingStorageEnforce=associations,limits,qos
AccountingStorageTRES=gres/gpu
NodeName=n1 CPUs=4 RealMemory=4000
PartitionName=main Nodes=n1 Default=YES
PartitionName=other Nodes=n1
QOS=fast
QOS=slow
User=alice Account=root AdminLevel=Administrator
SITE
    simulate site.conf
}

# Prints sacctmgr commands that make a random tree.
random_commands() {
    local values=("Fairshare=parent" "Fairshare=N" "GrpJobs=N" "GrpJobsAccrue=N" "GrpSubmitJobs=N" "GrpWall=N" "MaxJobs=N"
        "GrpTRES=cpu=N,mem=NG" "GrpTRESMins=gres/gpu=N" "GrpTRESRunMins=node=N" "MaxTRES=mem=N,node=N" "MaxTRESPerNode=cpu=N"
        "MaxTRESMins=billing=N" "MaxTRESRunMins=cpu=N" "MaxJobsAccrue=N" "MaxSubmitJobs=N" "MaxWall=N-0" "Priority=N"
        "QOS=slow,normal" "QOS+=fast" "QOS-=slow" "DefaultQOS=normal")
    local accounts=(root) levels=(None None Operator Administrator) partitions=("" "" partition=main "partition=main,other")
    pick_values() {
        local key count
        for ((count = RANDOM % 4; count > 0; count--)); do
            key=${values[RANDOM % ${#values[@]}]}
            [[ $line == *" ${key:0:3}"* ]] || line+=" ${key//=N/=$((RANDOM % 99 + 1))}"
        done
    }
    RANDOM=$1
    line="modify cluster lab set GrpJobs=$RANDOM" && pick_values && echo "$line"
    for name in a{1..12}; do
        line="add account $name parent=${accounts[RANDOM % ${#accounts[@]}]} description=\"$name: of $RANDOM\""
        pick_values && echo "$line"
        accounts+=("$name")
    done
    for _ in {1..25}; do
        name=u$((RANDOM % 9))
        line="add user $name account=${accounts[RANDOM % 13]} adminlevel=${levels[RANDOM % 4]} ${partitions[RANDOM % 4]}"
        pick_values && echo "$line"
        ((RANDOM % 4)) || echo "add coordinator account=a$((RANDOM % 12 + 1)) names=$name"
    done
}

@test "a dump that is loaded into a fresh cluster dumps the same again, and then changes nothing" {
    for seed in $(seq "${TEST_SEED:-1}" "$((${TEST_SEED:-1} + 7))"); do
        echo "seed $seed"
        fresh_cluster
        random_commands "$seed" | sacctmgr -i >/dev/null 2>&1 || true
        sacctmgr dump lab file=first.cfg 2>/dev/null
        (($(grep -c '^\(Account\|User\)' first.cfg) > 30))
        listing=$(sacctmgr -P show assoc && sacctmgr -P show account && sacctmgr -P show user withcoord)
        mocksched destroy >/dev/null 2>&1
        fresh_cluster
        sacctmgr -i load first.cfg clean >/dev/null 2>&1
        sacctmgr dump lab file=second.cfg 2>/dev/null
        diff first.cfg second.cfg
        same "$(sacctmgr -P show assoc && sacctmgr -P show account && sacctmgr -P show user withcoord)" "$listing"
        prints $'For cluster lab\n Nothing new added.' sacctmgr load first.cfg
        mocksched destroy >/dev/null 2>&1
    done
}

@test "a damaged dump is loaded or refused, and leaves accounts that can be dumped" {
    fresh_cluster
    random_commands 1 | sacctmgr -i >/dev/null 2>&1 || true
    sacctmgr dump lab 2>/dev/null
    for seed in $(seq "${TEST_SEED:-1}" "$((${TEST_SEED:-1} + 29))"); do
        echo "seed $seed"
        damage "$seed" lab.cfg >damaged.cfg
        words=(damaged.cfg)
        ((seed % 3)) || words+=(clean)
        sacctmgr -i load "${words[@]}" >/dev/null 2>&1 || same "$?" 1
        sacctmgr dump lab file=after.cfg 2>/dev/null
    done
}

@test "a loaded limit holds at once" {
    fresh_cluster
    printf '%s\n' 'Cluster - lab' 'Account - bio:MaxJobs=1' 'Parent - bio' 'User - bob' >in.cfg
    sacctmgr -i load in.cfg >/dev/null 2>&1
    as bob sbatch -Q -a 1-2 --mem 1 --wrap true
    prints AssocMaxJobsLimit squeue -h -t PD -o %r
}

@test "a user keeps a default QoS that an account gives" {
    fresh_cluster
    printf '%s\n' 'Cluster - lab' 'Account - bio:QOS=fast,slow:DefaultQOS=fast' 'Parent - bio' 'User - bob' >in.cfg
    sacctmgr -i load in.cfg >/dev/null 2>&1
    sed -i 's/bob/bob:QOS=slow/' in.cfg
    sacctmgr -i load in.cfg 2>&1 | grep 'DefQOS = fast .* U = bob'
    prints fast,slow sacctmgr -nP show assoc user=bob format=qos
}

@test "while there are jobs, a clean load removes nothing" {
    fresh_cluster
    sbatch -Q --hold --wrap true
    echo 'Cluster - lab' >in.cfg
    prints $'For cluster lab\n Nothing new added.' sacctmgr -i load in.cfg clean
    prints root sacctmgr -nP show assoc user=alice format=account
}

@test "a second cluster is refused, and keys without effect are named" {
    fresh_cluster
    printf '%s\n' "Cluster - 'big':Classification='Capacity'" "Parent - 'root'" "User - 'bob':DefaultWCKey='k':WCKeys='k'" >in.cfg
    fails 1 "mocksched does not support a second cluster, such as 'big'; load it with cluster=lab
 Problem with requests: Unspecified error" sacctmgr -i load in.cfg
    run --separate-stderr sacctmgr -i load in.cfg cluster=lab
    same "$status ${stderr_lines[0]}" "0 mocksched: Classification, WCKeys: no effect here"
}
