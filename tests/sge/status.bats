#!/usr/bin/env bats
# What the conformance cases cannot show of qstat and qacct: exact times, totals, and awkward names.
# shellcheck disable=SC2154

load ../support/helpers

@test "qacct has no file before a job has ended, and then adds up run times" {
    simulate reference-sge
    qsub -b y -l h_rt=100 -N first true
    run --separate-stderr -1 qacct -j 100001
    same "$output" "no jobs running since startup"
    same "$stderr" "$MOCKSCHED_HOME/sge.root/default/common/accounting: No such file or directory"

    mocksched advance 2d
    as bob qsub -b y -l h_rt=20 -t 1-2 -P physics true
    mocksched advance 1m
    totals() { qacct "$@" | awk '$NF == "0.000" { NF -= 6; print }' | xargs; }
    same "$(totals)" 140
    same "$(totals -o)" "alice 100 bob 40"
    same "$(totals -P)" "NONE 100 physics 40"
    same "$(totals -q)" "all.q 140"
    same "$(totals -d 1)" 40
    same "$(totals -b 203001010000 -d 1)" 100
    same "$(totals -b 203001010001)" 40
    same "$(totals -b 203001010001 -E)" 140
    same "$(qacct -j first | grep _time | xargs)" \
        "qsub_time Tue Jan 1 00:00:00 2030 start_time Tue Jan 1 00:00:00 2030 end_time Tue Jan 1 00:01:40 2030 ar_sub_time undefined"
}

@test "qstat shows priorities, finished jobs and wide queue names" {
    simulate reference-sge
    qsub -b y -N short -l h_rt=60 true
    qsub -b y -N low -p -512 -l h_rt=999:0:0 true
    qsub -b y -N held -h true
    mocksched advance 2m
    prints 'job-ID  prior   name       user         state submit/start at     queue        slots ja-task-ID 
-----------------------------------------------------------------------------------------------
 100002 0.25000 low        alice        qw    01/01/2030 00:00:00                  1        
 100003 0.00000 held       alice        hqw   01/01/2030 00:00:00                  1        
 100001 0.00000 short      alice        z     01/01/2030 00:00:00                  1        ' env SGE_LONG_QNAMES=12 qstat -s pz
}

@test "XML stays well-formed whatever a job is called" {
    simulate default-sge
    name=$'a<b>&"c\''
    qsub -b y -N "$name" -ac "$name=$name" -v "V=$name" true "$name" $'\x01\xff]]>'
    for command in 'qstat -xml -r -ext' 'qstat -xml -f' 'qstat -xml -j 1' 'qstat -xml -j <&' 'qhost -xml -j -q -F' 'qquota -xml'; do
        $command | python3 -c 'import sys, xml.dom.minidom; xml.dom.minidom.parse(sys.stdin.buffer)'
    done
    same "$(qstat -xml | grep JB_name)" $'      <JB_name>a%lt;b&gt;&amp;&quot;c&apos;</JB_name>'
}

@test "a manager is told that qconf changes nothing here" {
    simulate reference-sge
    fails 1 "qconf: error: mocksched does not support -dq" as sgeadmin qconf -dq all.q
    prints $'all.q\ngpu.q\nshort.q' qconf -sql
}

@test "qacct knows a job only once lagging accounting has reached its end" {
    simulate reference-sge
    qsub -b y -l h_rt=60 true
    mocksched fault add accounting-lag --delay 30s
    mocksched advance 89s
    fails 1 "error: job id 100001 not found" qacct -j 100001
    mocksched advance 1s
    same "$(qacct -j 100001 | grep ^ru_wallclock)" "ru_wallclock 60s"
}

@test "a host that is down, and slots that differ from host to host" {
    printf '%s\n' MockDialect=sge 'NodeName=n1 CPUs=4 State=DOWN' 'NodeName=n2 CPUs=2' 'Queue=q Hosts=n[1-2] Slots=CPUs' >cell.conf
    simulate cell.conf
    qsub -b y true
    same "$(qstat -f | grep @ | xargs)" "q@n1 BI 0/0/4 -NA- lx-amd64 u q@n2 BI 0/1/2 1.00 lx-amd64"
    same "$(qstat -g c | tail -n 1 | xargs)" "q 0.50 1 0 1 6 0 4"
    same "$(qconf -sq q,q@n2 | grep ^slots | xargs)" "slots 4,[n2=2] slots 2"
}
