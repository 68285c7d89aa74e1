#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016
load ../support/helpers
load sites

# site LINE...: writes a small site with these lines from the third on.
site() { printf '%s\n' 'NodeName=n[1-2] CPUs=8 RealMemory=8000' 'PartitionName=p Nodes=ALL Default=YES' "$@" >site.conf; }

# mistake MESSAGE LINE...: it is reported for the last line.
mistake() {
    site "${@:2}"
    fails 2 "mocksched: error: site.conf:$(($# + 1)): $1" mocksched init --site site.conf
}

@test "a mistake in a site file is reported with its line, and makes no cluster" {
    mistake "unknown cluster key 'MinJobAeg' (did you mean MinJobAge?)" MinJobAeg=2
    mistake "unknown partition key 'Colour'" '# a comment' '' 'PartitionName=q Colour=red'
    mistake "expected Key=Value, not 'n3'" 'PartitionName=q Nodes=n1, n3'
    mistake "invalid MaxTime 'soon': expected minutes, [DAYS-]HH:MM:SS or UNLIMITED" 'PartitionName=DEFAULT MaxTime=soon'
    mistake "invalid State 'ON': expected UP, DOWN, DRAIN or INACTIVE" 'PartitionName=q State=ON'
    mistake "invalid CPUs '-1': expected a whole number above zero" 'NodeName=m CPUs=-1'
    mistake "the value of Reason must end with its closing quote" 'NodeName=m Reason="open'
    mistake "invalid host list 'm[3-1]'" 'NodeName=m[3-1]'
    mistake "invalid host list 'm CPUs=2'" 'NodeName="m CPUs=2"'
    mistake "a site can have at most 131072 nodes" 'NodeName=m[1-1000]x[1-1000]'
    mistake "node 'n2' is defined twice" 'NodeName=n[2-3]'
    mistake "no node 'n3' is defined" 'PartitionName=q Nodes=n[1-3]'
    mistake "'s' contains itself, or too many other sets" 'NodeSet=s Nodes=s'
    mistake "partition 'p' is defined twice" 'PartitionName=p'
    mistake "no QoS 'fast' is defined" 'Account=a QOS=fast'
    mistake "no account 'b' is defined" 'Account=a' 'User=u Account=a,b'
    mistake "account 'a' is its own ancestor" 'Account=a Parent=a'
    mistake "cannot read gone.conf: No such file or directory" 'Include gone.conf'
    mistake "cannot include site.conf: too many files include one another" 'Include site.conf'
    [[ ! -e $MOCKSCHED_HOME/cluster.db ]]
}

@test "a rule is checked when the site is read" {
    mistake 'bad expression "gpu > 0": unknown variable gpu' 'MockRule If="gpu > 0" Reject=no'
    mistake 'bad expression "random() > 0": not authorized to use function: random' 'MockRule If="random() > 0" Reject=no'
    mistake 'bad expression "SELECT count(*) FROM sqlite_master": it must be one plain expression, without SELECT or VALUES' \
        'MockCharge PerHour="SELECT count(*) FROM sqlite_master"'
    mistake 'bad expression "random()": not authorized to use function: random' 'MockCharge PerHour="random()"'
    mistake 'bad expression "1), (2": it is not one expression' 'MockCharge PerHour="1), (2"'
    mistake 'bad expression "1); SELECT (2": it must be one plain expression, without SELECT or VALUES' 'MockCharge PerHour="1); SELECT (2"'
    mistake 'bad expression "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n + 1 FROM r) SELECT max(n) FROM r": it must be one plain expression, without SELECT or VALUES' \
        'MockCharge PerHour="WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n + 1 FROM r) SELECT max(n) FROM r"'
    mistake "'{cpus' lacks a closing brace" 'MockRule Reject={cpus'
    mistake "unknown job key 'Partiton' (did you mean Partition?)" 'MockRule Set="Partiton=p"'
    mistake "no partition 'q' is defined" 'MockRule Default="Partition=q"'
    mistake "a rule needs Default, Set, Reject or Advise" 'MockRule If=1'
}

@test "--set overrides a setting, and is checked" {
    fails 2 "mocksched: error: --set MinJobAge=soon: invalid MinJobAge 'soon': expected a whole number" \
        mocksched init --set MinJobAge=soon
    fails 2 "mocksched: error: --set MinJobAge: expected Key=Value" mocksched init --set MinJobAge
    site 'DefMemPerNode=500 MaxArraySize=50' 'PartitionName=short Nodes=n1 MaxTime=5'
    simulate site.conf --set minjobage=5 --set MaxArraySize=3 --set EnforcePartLimits=ALL --set ClusterName=mine \
        --set FirstJobId=70 --set MockRequeueDelay=10s --set DefMemPerCPU=100
    prints "70;mine" sbatch --parsable -M mine -t 1 --wrap true
    prints 100M squeue -h -o %m
    refused "Batch job submission failed: Invalid job array specification" --array=3
    refused "Batch job submission failed: Requested time limit is invalid (missing or exceeds some limit)" -p short -t 6
    scontrol requeue 70
    mocksched advance 9s
    prints PENDING squeue -h -o %T
    mocksched advance 3s
    prints RUNNING squeue -h -o %T
    mocksched advance 70s
    prints "" squeue -h -t all
}

@test "included files are found beside the one that names them" {
    mkdir etc
    printf 'ClusterName=lab\r\ninclude %%c-nodes.conf\r\nInclude builtin:localhost\r\n' >etc/slurm.conf
    printf '\xEF\xBB\xBFnodename=extra \\\r\n cpus=3' >etc/lab-nodes.conf
    simulate etc/slurm.conf
    prints $'extra 3\nlocalhost 256' sinfo -hN -p batch -o '%N %c'
}

@test "rules run in order, and users' text stays text in them" {
    site 'MockRule If="cpus > 1" Default="Time={cpus * 10} Comment=big" Set="MemPerCPU=7"' \
        'MockRule If="minutes > 30" Reject="{name} wants {minutes / 60} hours"' 'MockCharge PerHour="cpus / 4"'
    simulate site.conf
    shows "30:00 big 7M" '%l %k %m' -c 3 --mem=1G
    shows "5:00 own 7M" '%l %k %m' -c 6 -t 5 --comment=own
    refused "a'); {1} %s wants 1 hours" -c 6 -J "a'); {1} %s"
}

@test "the example in the manual is a site" {
    awk '/^```/ { if (blocks++) exit; next } blocks' "$ROOT/docs/site-files.md" >lab.conf
    simulate lab.conf
    costs 33.00 30m --gpus=2 -t 60
}

@test "sites lists the built-in sites, and prints a file that loads" {
    run -0 mocksched sites
    same "$(grep -e ^NAME -e ^hse <<<"$output")" "NAME                    DIALECT JOBS      NODES  SUMMARY
hse                     slurm   simulated    51  cHARISMa (HSE University): project quotas in core-hours and GPU-hours"
    mocksched sites --json | grep -qx '      "name": "jean-zay",'
    mocksched sites olympe >mine.conf
    simulate mine.conf
    shows shared %P
    fails 2 "mocksched: error: there is no built-in site 'nosuch'" mocksched sites nosuch
}

@test "the default sites take any user, account and QoS" {
    for name in default localhost; do
        simulate $name --force
        MOCKSCHED_USER=someone shows "RUNNING short any fast" '%T %P %a %q' -p short -A any --qos=fast -c 32 --mem=200G -G 4 -t 30-0
        MOCKSCHED_USER=root shows "RUNNING batch default" '%T %P %a'
    done
}

@test "ceil and floor do not depend on how SQLite was built" {
    printf '%s\n' 'NodeName=n CPUs=4' 'PartitionName=p Nodes=n Default=YES' \
        'MockRule If="ceil(cpus / 2.0) = 2 AND floor(-cpus / 2.0) = -2 AND ceil(cpus) = 3" Reject=odd' >site.conf
    simulate site.conf
    prints 1 sbatch --parsable -c 2 --wrap true
    run -1 sbatch -c 3 --wrap true
    same "${lines[0]}" "sbatch: error: odd"
}

@test "the cell of the conformance cases is offered nowhere, but can be named" {
    run -0 mocksched sites
    [[ $output != *reference-* ]]
    run -0 mocksched sites --json
    [[ $output != *reference-* ]]
    run -2 mocksched init --site nosuch
    [[ $output == *"built-in site (any-sge, "* && $output != *reference-* ]]
    prints $'all.q\ngpu.q\nshort.q' mocksched run --site reference-sge -- qconf -sql
}
