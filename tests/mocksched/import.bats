#!/usr/bin/env bats
# tests/mocksched/listings/reference was saved on the reference cluster. tests/mocksched/listings/centre is made up, with what that lacks.
# shellcheck disable=SC2154
load ../support/helpers

SAVED=$ROOT/tests/mocksched/listings/reference
CENTRE=$ROOT/tests/mocksched/listings/centre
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
import 'sacctmgr -P show assoc user=\$USER' too
- reservations, and the jobs and usage of the day"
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
    same "$output" "$(<"$CENTRE/site.conf")"
    same "$stderr" "Not carried over:
$(sed -n 's/^# - /- /p' "$CENTRE/site.conf")"
    echo "$output" >site.conf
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
    [[ $stderr == *"- QoS and their limits: import 'sacctmgr -P show qos' too"* ]]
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

@test "bad input is refused with its cause, and no site is written" {
    cp "$SAVED"/* .
    refuses "name the files that hold the saved output, or - for standard input"
    refuses "cannot read absent: No such file or directory" absent
    refuses "the output of 'scontrol show config' is missing" nodes partitions
    refuses "the output of 'scontrol show nodes' is missing" config partitions
    refuses "the output of 'scontrol show partitions' is missing" config nodes
    refuses "these listings make no valid site: partition 'batch' is defined twice" config nodes partitions partitions
    echo 'bash: sacctmgr: command not found' >other
    refuses "other holds no output of scontrol show or sacctmgr -P show" config nodes partitions other
    printf '      Name   Priority\n---------- ----------\n' >other
    refuses "other:2: without -P, sacctmgr cuts its values short; save the output of 'sacctmgr -P show qos'" other
    head -c -9 qos >other
    refuses "other:7: this row has 20 columns, and its table has 28" other
    head -n 3 nodes >other
    refuses "other:1: a node needs its NodeName, CPUTot and RealMemory" config other partitions
    head -n 3 partitions >other
    refuses "other:1: a partition needs its PartitionName, Nodes and MaxTime" config nodes other
    iconv -t UTF-16 nodes >other
    refuses "cannot read other: it holds NUL bytes; save it as UTF-8 text" other
}
