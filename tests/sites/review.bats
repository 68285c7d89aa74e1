#!/usr/bin/env bats
# What a site file means without saying it, and what init, run and `check --site` say of it.
# shellcheck disable=SC2154,SC2016
load ../support/helpers

# site LINE...: writes a small site with these lines from the third on.
site() { printf '%s\n' 'NodeName=n[1-2] CPUs=8 RealMemory=8000' 'PartitionName=p Nodes=ALL Default=YES' "$@" >site.conf; }

# reviewed STATUS EXPECTED [OPTION...]
reviewed() {
    run --separate-stderr mocksched check --site site.conf "${@:3}"
    same "$stderr" "" && same "$output" "$2" && same "$status" "$1"
}

anew() { simulate site.conf --force "$@"; }

# fate OPTION...: the state and reason of a job.
fate() { squeue -h -o '%T %r' -j "$(sbatch --parsable "$@" --wrap true)"; }

WHOLE='site.conf: the site is sound, and all of it is applied'
REFUSED='sbatch: error: Batch job submission failed:'

@test "every built-in site is sound and wholly applied, also as a copy" {
    for copy in "$ROOT"/fixtures/sites/*.conf; do
        cp "$copy" site.conf
        reviewed 0 "$WHOLE" --strict
    done
}

@test "ALL is everyone only when it stands alone" {
    site QOS=short 'PartitionName=q Nodes=n1 AllowQos=all' 'PartitionName=r Nodes=n1 AllowQos=short,ALL'
    reviewed 1 "site.conf:5: error: AllowQos names the QoS 'ALL', which is not defined; add a line QOS=ALL with its limits, or import \`sacctmgr show qos\` [mistake]
site.conf: the site has mistakes"
}

@test "check --site tells every mistake with its line and remedy" {
    site SelectTypeParameters=CR_Cor 'NodeName=g Gres=gpu:2 CPUs=lots' 'PartitionName=q Nodes=g QOS=fast Alternate=r' \
        AccountingStorageEnforce=limits JobSubmitPlugins=lua SchedulerParameters=bf_widow=60 'Include more.conf'
    printf '%s\n' '# more' 'MinJobAeg=2' 'PartitionName=s Nodes=n1 MaxTime=10 DefaultTime=20' >more.conf
    reviewed 1 "more.conf:2: error: unknown cluster key 'MinJobAeg' (did you mean MinJobAge?) [mistake]
more.conf:3: error: DefaultTime is longer than MaxTime; shorten it, or leave it out [mistake]
site.conf:3: error: invalid SelectTypeParameters 'CR_Cor': unknown word CR_Cor (did you mean CR_Core?) [mistake]
site.conf:4: error: Gres names the GRES 'gpu', which is not defined; no job can ask for it until you add gpu to GresTypes [mistake]
site.conf:4: error: invalid CPUs 'lots': expected a whole number above zero [mistake]
site.conf:5: error: Alternate names the partition 'r', which is not defined; add a line PartitionName=r, or correct the name [mistake]
site.conf:5: error: QOS names the QoS 'fast', which is not defined; add a line QOS=fast with its limits, or import \`sacctmgr show qos\` [mistake]
site.conf:6: error: only users with an account may submit, and the site lists none; add lines such as Account=lab and User=* Account=lab, or set MockAnyUser=yes [mistake]
site.conf:7: error: JobSubmitPlugins asks for job_submit.lua, which is not beside the site file, so its rules do not hold; put it there, or write them as MockRule lines [mistake]
site.conf:8: error: SchedulerParameters has no word 'bf_widow'; did you mean bf_window? [mistake]
site.conf: the site has mistakes"
}

@test "a limit on what the cluster lacks is named, and so is a hook that is to run and cannot" {
    site GresTypes=gpu 'NodeName=g Gres=gpu:A100:2' Licenses=matlab:2 \
        'QOS=sound MaxTRES=cpu=2,gres/gpu=1,gres/gpu:a100=1,license/matlab=1 GrpTRES=gres/gpu:A100=1' \
        'QOS=slips MaxTRES=gres/gpus=1,gres/gpu:v100=1 GrpTRES=license/maple=1' \
        AccountingStorageEnforce=limits MockAnyUser=yes MockRunHooks=yes Prolog=/bin/true Epilog=/nowhere/tidy
    local lacking='which the cluster does not have; correct the name, or delete the limit [no-effect]'
    reviewed 1 "site.conf:7: warning: GrpTRES bounds license/maple, $lacking
site.conf:7: warning: MaxTRESPerJob bounds gres/gpu:v100, $lacking
site.conf:7: warning: MaxTRESPerJob bounds gres/gpus, $lacking
site.conf:12: error: Epilog is /nowhere/tidy, which is missing or not executable; put the program beside the site file, and chmod +x it [mistake]
site.conf: the site has mistakes"
}

@test "a partition's list of accounts holds unless the file leaves associations unenforced, as a real one does" {
    site 'PartitionName=q Nodes=ALL AllowAccounts=lab'
    reviewed 0 "$WHOLE"
    anew
    prints 'PENDING PartitionConfig' fate -p q -A other
    for line in AccountingStorageEnforce=none 'SlurmctldHost=head AccountingStorageType=slurmdbd JobAcctGatherType=linux'; do
        site 'PartitionName=q Nodes=ALL AllowAccounts=lab' "$line"
        reviewed 0 'site.conf:3: warning: AllowAccounts=lab: as on Slurm, it holds only with accounting and AccountingStorageEnforce=associations [no-effect]
site.conf: the site is sound, but not all of it is applied'
        anew
        prints 'RUNNING None' fate -p q -A other
    done
}

@test "whole sockets need one that keeps no core for the system" {
    site SelectTypeParameters=CR_Socket 'NodeName=one Sockets=2 CoresPerSocket=4 CoreSpecCount=1' \
        'NodeName=two Sockets=2 CoresPerSocket=4 CoreSpecCount=2'
    reviewed 1 'site.conf:3: error: jobs get whole sockets, and CoreSpecCount takes a core from each of those of two; lower it, or use CR_Core [mistake]
site.conf: the site has mistakes'
}

@test "a list of those denied is a mistake beside one of those allowed" {
    site QOS=fast 'PartitionName=q AllowAccounts=a DenyAccounts=b AllowQos=normal DenyQos=fast' 'PartitionName=r AllowQos=ALL DenyQos=fast'
    reviewed 1 'site.conf:4: error: DenyAccounts is ignored beside AllowAccounts; keep one of them [mistake]
site.conf:4: error: DenyQos is ignored beside AllowQos; keep one of them [mistake]
site.conf: the site has mistakes'
}

@test "check --site fails with 2 only if there is no such site" {
    fails 2 'mocksched: error: cannot read ./gone.conf: No such file or directory' mocksched check --site ./gone.conf
    echo 'PartitionName=p' >site.conf
    reviewed 1 'site.conf: error: the site has no NodeName line [mistake]
site.conf: the site has mistakes'
}

@test "a setting without effect is named, unless it asks for nothing or is overruled" {
    site TopologyPlugin=topology/tree SlurmctldPort=6817 BurstBufferType=burst_buffer/none \
        SchedulerParameters=bf_window=60,defer UsePAM=1 UsePAM=0 Prolog=/bin/true
    reviewed 0 'site.conf:3: warning: TopologyPlugin=topology/tree: jobs are placed without regard to the network [no-effect]
site.conf:6: warning: SchedulerParameters=defer: a job that fits starts at once [no-effect]
site.conf:9: warning: Prolog=/bin/true: the program is run only with MockRunHooks=yes [no-effect]
site.conf: the site is sound, but not all of it is applied'
    run -1 mocksched check --site site.conf --strict
    reviewed 0 "$WHOLE" --set TopologyPlugin=topology/none --set SchedulerParameters= --set MockRunHooks=yes
}

@test "check --site --json" {
    site VSizeFactor=110
    same "$(mocksched check --site site.conf --json | jq -c .)" \
        '{"site":"site.conf","verdict":"partly-applied","diagnostics":[{"file":"site.conf","line":3,"severity":"warning","code":"no-effect","message":"VSizeFactor=110: it is not enforced"}]}'
}

@test "init and run give one short notice, and none for a site that is applied whole" {
    site TopologyPlugin=topology/tree UsePAM=1 CliFilterPlugins=lua
    notice='mocksched: about the site (`mocksched check --site site.conf` says more):
  mistakes: no cli_filter.lua
  no effect here: TopologyPlugin, UsePAM'
    prints "Made a Slurm cluster from the site site in $MOCKSCHED_HOME
$notice" mocksched init --site site.conf
    run --separate-stderr mocksched run --site site.conf -- echo ran
    same "$output" ran
    same "$stderr" "$notice"
    site
    prints ran mocksched run --site site.conf -- echo ran
}

@test "a script that does not load is a mistake, and makes no cluster" {
    site JobSubmitPlugins=lua
    printf '%s\n' 'function slurm_job_submit()' '  return = 1' 'end' >job_submit.lua
    fails 2 "mocksched: error: job_submit.lua:2: unexpected symbol near '='" mocksched init --site site.conf
    reviewed 1 "site.conf: error: job_submit.lua:2: unexpected symbol near '=' [mistake]
site.conf: the site has mistakes"
}

@test "the keys of other releases load, and Key+= replaces" {
    site LaunchType=launch/slurm HttpParserType=http_parser/libhttp_parser 'PowerAction=off Program=/bin/true' \
        Licenses=a:1 Licenses+=b:2 'PartitionName=q Nodes=n1 MaxTime=5 MaxTime+=10'
    reviewed 0 "$WHOLE"
    anew
    same "$(scontrol show config | grep ^Licenses)" 'Licenses                = b:2'
    prints 10:00 sinfo -h -p q -o %l
}

@test "a file that is named by its path on the cluster is found beside the copy" {
    mkdir -p copy/conf.d
    printf '%s\n' 'Include /etc/no-slurm-here/nodes.conf' 'Include /etc/no-slurm-here/conf.d/parts.conf' >copy/slurm.conf
    echo 'NodeName=m CPUs=2' >copy/nodes.conf
    echo 'PartitionName=only Nodes=m' >copy/conf.d/parts.conf
    simulate copy/slurm.conf
    prints 'only m' sinfo -h -o '%P %N'
}

@test "dynamic nodes are supplied for each node set, and that is said" {
    printf '%s\n' MaxNodeCount=100 GresTypes=gpu 'NodeSet=plain Feature=cpu' 'NodeSet=fast Feature=gpu' \
        'PartitionName=cpu Nodes=plain Default=YES' 'PartitionName=gpu Nodes=fast' >site.conf
    run -0 mocksched init --site site.conf
    same "${lines[2]}" '  it has no NodeName line, so the nodes c1,c2,g1,g2 are supplied'
    prints 'cpu* c[1-2] 4 (null)
gpu g[1-2] 4 gpu:1' sinfo -h -o '%P %N %c %G'
    printf '%s\n' MaxNodeCount=1 'PartitionName=all Nodes=ALL' >site.conf
    anew
    prints 'all c1' sinfo -h -o '%P %N'
}

@test "only a real slurm.conf is without accounting by default" {
    site SlurmctldHost=head
    anew --set MockMaxRealJobs=4
    fails 1 'Slurm accounting storage is disabled' sacct
    anew --set AccountingStorageType=accounting_storage/slurmdbd
    prints '' sacct -n
    for own in MockName=mine QOS=fast 'Include builtin:default'; do
        site SlurmctldHost=head "$own"
        [[ $own != Include* ]] || sed -i 1,2d site.conf
        anew
        prints '' sacct -n
    done
    site
    anew
    prints '' sacct -n
    site MockName=mine AccountingStorageType=accounting_storage/none
    anew
    fails 1 'Slurm accounting storage is disabled' sacct
}

@test "a real slurm.conf measures no step unless it names a plugin, and is told so" {
    site SlurmctldHost=head AccountingStorageType=accounting_storage/slurmdbd
    reviewed 0 "site.conf: note: no CPU time or memory is measured, as it would not be on Slurm; to have them, set JobAcctGatherType=jobacct_gather/linux [assumed]
$WHOLE"
    use_site site.conf
    sbatch -QW --wrap true
    prints 'batch|' sacct -nP -j 1.batch -o JobName,MaxRSS --noconvert
    use_site site.conf --force --set JobAcctGatherType=jobacct_gather/cgroup
    sbatch -QW --wrap true
    [[ $(sacct -nP -j 1.batch -o MaxRSS --noconvert) =~ ^[1-9][0-9]*$ ]]
}

@test "a requeued job waits for cred_expire, and governors are named only if they are not the usual ones" {
    site AuthInfo=cred_expire=33 CpuFreqGovernors=UserSpace,OnDemand,Performance
    reviewed 0 "$WHOLE"
    anew
    sbatch -Q -t 5 --wrap true
    scontrol requeue 1
    mocksched advance 33s >/dev/null
    prints BeginTime squeue -h -o %r
    mocksched advance 1s >/dev/null
    prints RUNNING squeue -h -o %T
    site CpuFreqGovernors=Performance
    reviewed 0 'site.conf:3: warning: CpuFreqGovernors=Performance: --cpu-freq takes a frequency, OnDemand, Performance and UserSpace [no-effect]
site.conf: the site is sound, but not all of it is applied'
}

@test "without accounting, mocksched's own reports still know the jobs" {
    site ControlMachine=head
    anew
    sbatch -Q -t 5 --wrap true
    mocksched advance 10m >/dev/null
    same "$(mocksched jobs --json | jq -c '.jobs[] | [.state, .qos]')" '["COMPLETED",null]'
}

@test "a limit in a file that lists no user holds for anyone, and an unknown QoS is still refused" {
    site 'QOS=short MaxWall=20' 'Account=lab MaxTRESPerJob=cpu=2 QOS=normal'
    anew
    prints 'PENDING QOSMaxWallDurationPerJobLimit' fate -q short -t 10:00:00
    prints 'RUNNING None' as stranger fate -q short -t 20
    prints 'PENDING AssocMaxCpuPerJobLimit' fate -A lab -n 3
    fails 1 "$REFUSED Invalid qos specification" sbatch -A lab -q short --wrap true
    fails 1 "$REFUSED Invalid qos specification" sbatch -q nosuch --wrap true
}

@test "a limit on GPUs holds although AccountingStorageTRES does not name them" {
    site GresTypes=gpu 'NodeName=g CPUs=8 RealMemory=8000 Gres=gpu:a100:4' 'QOS=normal MaxTRESPerUser=gres/gpu=2'
    anew
    prints 'RUNNING None' fate -G 2 --mem=1
    prints 'PENDING QOSMaxGRESPerUser' fate -G 1 --mem=1
}

@test "a file that lists users holds them to their limits, and takes no others" {
    site QOS=other Account=lab 'User=alice Account=lab MaxJobs=1'
    anew
    prints 'RUNNING None' fate -q other
    prints 'PENDING AssocMaxJobsLimit' fate
    fails 1 "$REFUSED Invalid account or account/partition combination specified" as bob sbatch --wrap true
}

@test "a file may say that its limits are not enforced, and later limits follow Slurm" {
    site 'QOS=short MaxWall=20' AccountingStorageEnforce=none
    reviewed 0 'site.conf:3: warning: the limits of QoS, accounts and users are not enforced; add limits to AccountingStorageEnforce [no-effect]
site.conf: the site is sound, but not all of it is applied'
    anew
    prints 'RUNNING None' fate -q short -t 600
    site QOS=short
    anew
    as slurm sacctmgr -i modify qos short set MaxWall=20 >/dev/null
    prints 'RUNNING None' fate -q short -t 600
}

@test "jobs come from a host that the default partition takes, and a partition that does not take it is named" {
    printf '%s\n' SlurmctldHost=head NodeName=n 'PartitionName=p Nodes=n Default=YES AllocNodes=login[1-2]' \
        'PartitionName=staff Nodes=n AllocNodes=head' >site.conf
    run -0 mocksched check --site site.conf
    same "${lines[0]}" 'site.conf:4: note: every job comes from login1, so AllocNodes=head refuses it; to submit from another host, set MockLoginHost [assumed]'
    anew
    prints login1 squeue -h -O AllocNodes: -j "$(sbatch --parsable --wrap true)"
}
