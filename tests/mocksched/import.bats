#!/usr/bin/env bats
# In listings/, reference was saved on the reference cluster, and tree on one with preemption, a hidden partition and nested
# accounts, by the commands of docs/import.md. centre is made up, with what those lack.
# shellcheck disable=SC2154
load ../support/helpers
load ../support/damage

SAVED=$ROOT/tests/mocksched/listings/reference
CENTRE=$ROOT/tests/mocksched/listings/centre
TREE=$ROOT/tests/mocksched/listings/tree
CASES=$ROOT/tests/conformance/slurm

import_reference() { mocksched import "$SAVED"/{config,nodes,partitions,qos} "$@" >site.conf 2>losses; }
refuses() { fails 2 "mocksched: error: $1" mocksched import "${@:2}" && same "$output" ""; }
verdict() { mocksched check --site site.conf --json job.sh -- "$@" | jq -r '.scripts[0].verdict'; }

@test "a site imported from the reference gives its recorded verdicts on partition and QoS limits" {
    import_reference
    mkdir suite
    cat >suite/suite.sh <<END
source "$CASES/suite.sh"
create_mock_cluster() {
    mocksched init --site "$PWD/site.conf" --execute && grep -v 'add qos' "$CASES/accounts.sh" | as slurm bash -e
}
END
    sed -i -e '/^Account=/d' -e '/^User=/d' site.conf
    for case in "$CASES"/limits-{partition,qos}-*.sh; do
        "$CASES/../run" --transcript mock "$PWD/suite" "$case" "$(mktemp -d "$PWD/case.XXXXXX")" >raw 2>&1 </dev/null 3>&-
        same "$(perl "$CASES/normalize.pl" raw)" "$(<"${case%.sh}.out")"
    done
}

@test "it shows the listings that it was made from" {
    import_reference
    use_site site.conf
    prints "$(<"$SAVED/partitions")" scontrol show partitions
    prints "$(<"$SAVED/qos")" sacctmgr -P show qos
    settings() { sed '/^$/q' | grep -vE '^(Configuration|[A-Z]+_)'; }
    same "$(scontrol show config | settings)" "$(settings <"$SAVED/config")"
    hardware() { grep -oE '\b(NodeName|CPUTot|AvailableFeatures|Gres|RealMemory|Sockets|CfgTRES)=\S*'; }
    same "$(scontrol show nodes | hardware)" "$(hardware <"$SAVED/nodes")"
}

@test "without associations anyone has any account and QoS, within the limits" {
    import_reference
    same "$(<losses)" "Not carried over:
- accounts and their limits: anyone may use any account and QoS, and the default QoS is normal; \
import your associations too
- reservations, and the jobs and usage of the day, so that every budget is unspent"
    printf '#!/bin/sh\ntrue\n' >job.sh
    same "$(verdict -q strict -t 30) $(verdict -q strict -t 31) $(verdict -q short -t 31)" "accept refuse never-starts"
    same "$(verdict -p private -A chem) $(verdict -p private) $(verdict -q absent)" "accept never-starts refuse"
}

@test "one user's associations hold for whoever uses the site" {
    import_reference "$SAVED/assoc"
    printf '#!/bin/sh\ntrue\n' >job.sh
    export MOCKSCHED_USER=someone
    same "$(verdict -A physics -q short -t 5) $(verdict -A physics -q restricted) $(verdict -A chem)" "accept refuse refuse"
    simulate site.conf
    prints 100001 sbatch --parsable -A small -a 1-2 job.sh
    prints AssocMaxJobsLimit squeue -h -t PD -o %r
}

@test "several users keep their names, and other clusters' rows are left out" {
    printf '%s\n' 'Cluster|Account|User|MaxJobs|QOS|Def QOS' 'ref|chem||4|short|short' 'ref|chem|bob|2||' \
        'ref|chem|carol|||' 'other|bio|bob|||' >assoc
    import_reference assoc
    same "$(grep -E '^(Account|User)=' site.conf)" "Account=chem MaxJobs=4 QOS=short DefaultQOS=short
User=bob Account=chem MaxJobs=2
User=carol Account=chem"
}

@test "a pasted terminal session from an older cluster is imported, with all that is lost" {
    cp "$CENTRE/all.txt" .
    run --separate-stderr mocksched import all.txt
    echo "$output" >site.conf
    same "$stderr" "Not carried over:
$(sed -n 's/^# - /- /p' site.conf)"
    # After the import's own losses come the findings of check --site.
    same "$(sed '/^# - reservations/,/^Mock/ { /^# - [^r]/d }' site.conf)" "$(<"$CENTRE/site.conf")"
    mocksched check --site site.conf | sed -En 's/^site.conf:[0-9]+: [a-z ]+: (.*) \[.*/\1/p' >findings
    grep 'job_submit.lua, which is not beside the site file' findings
    while read -r finding; do grep -F "# - $finding" site.conf; done <findings
    printf '#!/bin/sh\ntrue\n' >job.sh
    same "$(verdict -p gpu -G 1 -c 32) $(verdict -p gpu -G 1 -c 33)" "accept refuse"
    same "$(verdict --mem 192000) $(verdict --mem 192001)" "accept refuse"
}

@test "order, line ends, a byte-order mark and the number of files make no difference" {
    import_reference
    { printf '\xEF\xBB\xBF' && cat "$SAVED"/{qos,partitions,config,nodes} | sed 's/$/\r/'; } >dos.txt
    same "$(mocksched import - <dos.txt 2>/dev/null)" "$(<site.conf)"
}

@test "without the QoS table it says so, and takes any QoS" {
    run --separate-stderr mocksched import "$SAVED"/{config,nodes,partitions}
    [[ $stderr == *"- the limits of QoS: import 'sacctmgr -P show qos' too (normal)"* ]]
    echo "$output" >site.conf
    printf '#!/bin/sh\ntrue\n' >job.sh
    same "$(verdict -q anything)" accept
}

@test "a count of zero is left out, and the node keeps its CPUs" {
    sed 's/CoresPerSocket=4/CoresPerSocket=0/; s/Sockets=2/Sockets=0/' "$SAVED/nodes" >nodes
    mocksched import "$SAVED"/{config,partitions} nodes >site.conf 2>losses
    same "$(grep -c 'CoresPerSocket=0: not understood, so left out' losses)" 1
    prints 8 mocksched run --site site.conf --execute -- sinfo -h -p batch -o %c
}

# The second block of commands on the page is Slurm's.
list_as_documented() { awk '/^```sh/ { blocks++; next } /^```/ && blocks == 2 { exit } blocks == 2' "$ROOT/docs/import.md" | USER=alice bash; }

covers_children() {
    printf '#!/bin/sh\ntrue\n' >job.sh
    same "$(verdict -p secret -A lasers -t 5) $(verdict -p secret -A physics -t 5)" "accept never-starts"
    same "$(verdict -p shared -A lasers -t 5) $(verdict -p shared -A physics -t 5)" "never-starts accept"
}

@test "the documented commands carry over hidden partitions, the account tree and preemption, and give the same again" {
    mocksched import "$TREE/listings.txt" >site.conf 2>losses
    covers_children
    same "$(verdict -A lasers -q urgent -t 5) $(verdict -q urgent) $(verdict -A chem)" "accept refuse refuse"
    same "$(grep -E '^(NodeName=gpu|PartitionName=(secret|shared|old)|QOS=urgent|Account=optics|User=\* Def|Pre[a-z]+(Type|Mode))' site.conf)" \
        "$(<"$TREE/expected")"
    use_site site.conf
    list_as_documented
    described() { sed '/^# Settings/q' | grep -v '^#'; }
    same "$(mocksched import listings.txt 2>/dev/null | described)" "$(described <site.conf)"
}

@test "the lineage gives the parents where the accounts' own rows are private" {
    grep -vE '^ref\|[a-z]+\|\|' "$TREE/listings.txt" >private.txt
    mocksched import private.txt >site.conf 2>losses
    covers_children
    grep -Fx -- '- the limits that a whole account shares are not listed (budget,lasers,physics,small)' losses
    grep -v /0-alice/ private.txt | mocksched import - 2>losses >/dev/null
    grep -F -- "- accounts' parents are not listed, so AllowAccounts and DenyAccounts cover no account below them" losses
}

@test "a dump gives every user, with ranks, and the site dumps it again" {
    grep -vE '^(Cluster|User|ref|alice)\|' "$TREE/listings.txt" >listings.txt
    mocksched import listings.txt "$TREE/dump.cfg" >site.conf 2>losses
    covers_children
    same "$(mocksched import "$TREE/dump.cfg" "$TREE/listings.txt" 2>/dev/null)" "$(<site.conf)"
    use_site site.conf --set MockAdministrators=root
    as root sacctmgr dump ref 2>/dev/null
    same "$(grep -v '^#' ref.cfg)" "$(<"$TREE/dump.cfg")"
}

@test "--user keeps one user's part of a dump, for anyone" {
    mocksched import --user carol "$TREE"/{listings.txt,dump.cfg} >site.conf 2>losses
    same "$(grep -E '^(Account|User)=' site.conf | cut -d ' ' -f 1-3 | grep -v '^Account' )" "User=* Account=optics Partition=debug"
    same "$(grep -o '^Account=[a-z]*' site.conf | xargs)" "Account=chem Account=optics Account=root Account=science"
}

@test "a dump alone names the QoS whose limits it lacks, and a later release's defines them" {
    printf '%s\n' "Cluster - 'ref':QOS='normal'" "Account - 'lab':QOS='+fast'" "Parent - 'lab'" "User - 'ada':Partition='gone'" \
        "User - 'ada':MaxJobs=2" >dump.cfg
    mocksched import "$SAVED"/{config,nodes,partitions} dump.cfg >site.conf 2>losses
    same "$(head -n -1 losses)" "Not carried over:
- associations with a partition that is not listed are left out (gone)
- the limits of QoS: import 'sacctmgr -P show qos' too (fast,normal)"
    echo "QOS - 'fast':Flags='DenyOnLimit':MaxWallDurationPerJob=90:MaxTRESPerJob=gres/gpu:v100=1,cpu=2:GraceTime=30" >>dump.cfg
    mocksched import "$SAVED"/{config,nodes,partitions} dump.cfg >site.conf 2>losses
    same "$(grep ^QOS= site.conf)" "QOS=fast Flags=DenyOnLimit MaxWall=90 MaxTRESPerJob=gres/gpu:v100=1,cpu=2 GraceTime=30"
}

@test "a cluster that enforces nothing, or keeps no accounts, gives a site that does not either" {
    printf '#!/bin/sh\ntrue\n' >job.sh
    sed 's/^\(AccountingStorageEnforce *=\).*/\1 none/' "$SAVED/config" >config
    mocksched import config "$SAVED"/{nodes,partitions,qos} >site.conf 2>losses
    same "$(verdict -q strict -t 31)" accept
    sed -i 's/^\(AccountingStorageType *=\).*/\1 (null)/' config
    : >qos
    mocksched import config "$SAVED"/{nodes,partitions} qos >site.conf 2>losses
    same "$(grep -E '^(AccountingStorage(Type|Enforce)|Account=|QOS=)' site.conf)" "AccountingStorageEnforce=none
AccountingStorageType=accounting_storage/none"
    use_site site.conf
    run -1 sacct
}

@test "nodes keep their host names and addresses" {
    sed 's/NodeAddr=node0\(.\) NodeHostName=node0./NodeAddr=10.0.0.\1 NodeHostName=rack\1/' "$SAVED/nodes" >nodes
    mocksched import "$SAVED"/{config,partitions} nodes >site.conf 2>losses
    use_site site.conf
    prints $'node01 rack1 10.0.0.1\nnode02 rack2 10.0.0.2' sinfo -hN -p debug -o '%N %n %o'
}

@test "damaged listings give a valid site or a clear refusal" {
    survives_damage "$TREE"/{listings.txt,dump.cfg}
}

@test "bad input is refused with its cause, and no site is written" {
    cp "$SAVED"/* .
    refuses "name the files that hold the saved output, or - for standard input"
    refuses "cannot read absent: No such file or directory" absent
    refuses "the output of 'scontrol show config' is missing" nodes partitions
    refuses "the output of 'scontrol -a show nodes' is missing" config partitions
    refuses "the output of 'scontrol -a show partitions' is missing" config nodes
    refuses "these listings make no valid site: partition 'batch' is defined twice" config nodes partitions partitions
    echo 'bash: sacctmgr: command not found' >other
    refuses "other holds no output of scontrol show, sacctmgr -P show, sacctmgr dump or qconf" config nodes partitions other
    printf '      Name   Priority\n---------- ----------\n' >other
    refuses "other:2: without -P, sacctmgr cuts its values short; save the output of 'sacctmgr -P show qos'" other
    head -c -9 qos >other
    refuses "other:7: this row has 20 columns, and its table has 28" other
    head -n 3 nodes >other
    refuses "other:1: a node needs its NodeName, CPUTot and RealMemory" config other partitions
    head -n 3 partitions >other
    refuses "other:1: a partition needs its PartitionName, Nodes and MaxTime" config nodes other
    echo "Cluster - 'atlas'" >other
    refuses "the dump is of the cluster atlas, and the other listings are of ref" config nodes partitions other
    refuses "the listings have no association of the user ada" --user ada config nodes partitions assoc
    { echo "Cluster - 'ref'" && seq -f "User - 'u%g'" 5000; } >other
    refuses "a site can have at most 5000 associations; keep one user's, with --user NAME" config nodes partitions other
    iconv -t UTF-16 nodes >other
    refuses "cannot read other: it holds NUL bytes; save it as UTF-8 text" other
}
