#!/usr/bin/env bats
# Who is privileged, where recorded cases cannot show it: root, SlurmUser, and Grid Engine's ranks.

load ../support/helpers

# may USER: "yes" or "no" for each of sacctmgr, scontrol on a node, scontrol on another's job, and sbatch.
may() {
    local job verdicts=()
    try() { if as "$@" >/dev/null 2>&1; then verdicts+=(yes); else verdicts+=(no); fi; }
    job=$(as someone sbatch --parsable --hold --wrap true)
    try "$1" sacctmgr -i add qos "by_$1"
    try "$1" scontrol update nodename=ALL comment=seen
    try "$1" scontrol update jobid="$job" comment=seen
    try "$1" sbatch --nice=-5 --hold --wrap true
    echo "${verdicts[*]}"
}

@test "root has no privilege in any command, unless MockAdministrators names it" {
    simulate default --set SlurmUser=root
    same "$(may root)" "no no no no"
    same "$(may slurm)" "yes yes yes yes"
    simulate default --force --set MockAdministrators=root
    same "$(may root)" "yes yes yes yes"
    same "$(may slurm)" "yes yes yes yes"
}

@test "SlurmUser is an administrator in every command" {
    simulate default --set SlurmUser=ops
    same "$(may ops)" "yes yes yes yes"
    same "$(may alice)" "no no no no"
}

@test "the remedy in docs/clients.md for an account that Snakemake doubts works as written" {
    simulate default
    # shellcheck disable=SC2016
    grep 'appears to be invalid' "$ROOT/docs/clients.md" | grep -o '`[^`]*sacctmgr[^`]*`' | tr -d '`' >remedy.sh
    same "$(wc -l <remedy.sh)" 2
    USER=alice bash -e remedy.sh
    prints $'default\nname' sacctmgr -nP -s list user alice format=account
}

@test "a Grid Engine operator controls jobs and queues, and only a manager sets a system hold" {
    printf '%s\n' MockDialect=sge 'NodeName=n1 CPUs=2' 'Queue=all.q Hosts=n1' 'User=olga AdminLevel=Operator' \
        'User=mary AdminLevel=Administrator' >site.conf
    simulate site.conf
    qsub -h -b y true
    prints "olga" qconf -so
    prints $'mary\nroot\nsgeadmin' qconf -sm
    prints "modified hold of job 1" as olga qhold -h o 1
    run -10 as olga qhold -h s 1
    same "$output" 'denied: "olga" must be manager to set manager hold'
    prints "modified hold of job 1" as mary qhold -h s 1
    run -4 as olga qresub 1
    prints 'olga@login01 changed state of "all.q@n1" (disabled)' as olga qmod -d all.q
    prints 2 as olga qsub -terse -p 5 -b y true
    prints "olga has deleted job 1" as olga qdel 1
}
