#!/usr/bin/env bats
# What the recorded cases cannot show: lenient sites, bounds on input, interrupts and mail.
# shellcheck disable=SC2016
load ../support/helpers

# shown ID KEY: the value of one line of qstat -j.
shown() { qstat -j "$1" | sed -n "s/^$2: *//p"; }

@test "a lenient site takes what other Grid Engines take" {
    simulate default-sge
    echo '#$ -m b,e -A "a" -j y -h -l slots=2' >job.sh
    id=$(qsub -terse -h - <job.sh)
    same "$(shown "$id" mail_options) $(shown "$id" account) $(shown "$id" merge)" "be a y"
    same "$(shown "$id" 'parallel environment')" "smp range: 2"
    same "$(qstat | awk 'NR == 3 { print $3, $5 }')" "STDIN hqw"
}

@test "option files that include each other are refused" {
    simulate reference-sge
    echo '-@ loop -@ loop' >loop
    fails 2 "qsub: option files include each other more than 8 deep" qsub -@ loop -b y true
}

@test "an endless script and an unsupported option are refused, and leave no job" {
    simulate reference-sge
    fails 4 "Unable to read script file because of error: the script is larger than 67108864 bytes" qsub /dev/zero
    fails 1 "qsub: -jsv is not supported by mocksched" qsub -jsv check -b y true
    prints "" qstat
}

@test "a request file may have blank lines and CRLF" {
    simulate reference-sge
    printf '\r\n \n-A saved\r\n' >.sge_request
    same "$(shown "$(qsub -terse -h -b y true)" account)" saved
}

@test "qalter refuses a cycle and keeps the dependencies" {
    simulate reference-sge
    first=$(qsub -terse -h -b y true)
    second=$(qsub -terse -hold_jid "$first" -b y true)
    third=$(qsub -terse -hold_jid "$second" -b y true)
    run qalter -hold_jid "$third" "$first"
    same "$status $output" "1 job $first dependency change would generate a dependency cycle with job $third"
    same "$(shown "$first" jid_predecessor_list)" ""
}

@test "a new h_rt is the limit of a job that waits" {
    simulate reference-sge
    id=$(MOCKSCHED_SIMULATE=1h qsub -terse -h -l h_rt=60 -b y true)
    qalter -l h_rt=600 -h U "$id"
    mocksched advance 5m
    same "$(qstat | awk 'NR == 3 { print $5 }')" r
    mocksched advance 6m
    prints "" qstat
}

@test "qsub -sync y deletes its job when it is terminated" {
    simulate reference-sge
    mkfifo receipt
    qsub -terse -sync y -h -b y true >receipt 2>errors &
    waiter=$!
    read -r _ <receipt
    kill "$waiter"
    status=0 && wait "$waiter" || status=$?
    same "$status $(<errors)" $'1 \nInterrupted!\nPlease wait while qsub shuts down.'
    prints "" qstat
}

@test "qsub -sync y reports each task as it ends, and a host's failure" {
    simulate reference-sge
    mocksched fault add node-fail --job 100001.2 --after 30s
    mkfifo reports
    MOCKSCHED_SIMULATE=1m qsub -sync y -t 1-2 -tc 1 -b y true >reports 2>errors &
    waiter=$!
    {
        read -r _
        mocksched advance 1m
        read -r -t 20 report
        same "$report" "Job 100001.1 exited with exit code 0."
        mocksched advance 1m
    } <reports
    status=0 && wait "$waiter" || status=$?
    same "$status $(<errors)" "1 No information available on job 100001.2's exit status."
}

@test "qrsh runs nothing in a simulation" {
    simulate reference-sge
    MOCKSCHED_SIMULATE=1m,exit=3 fails 3 "mocksched simulates job 100001, so nothing is run" qrsh -cwd touch ran
    fails 0 "mocksched simulates job 100002, so nothing is run" qrsh <<<"touch $PWD/ran"
    [[ ! -e ran ]]
}

@test "-m leaves mail for the events that it names" {
    simulate reference-sge
    id=$(MOCKSCHED_SIMULATE=1m qsub -terse -m be -M a@example.org -N told -b y true)
    MOCKSCHED_SIMULATE=1m qsub -m a -N untold -b y true
    mocksched advance 2m
    same "$(grep -hE '^(To|Subject):' "$MOCKSCHED_HOME"/mail*)" "To: a@example.org
Subject: Job $id (told) Started
To: a@example.org
Subject: Job $id (told) Complete"
}

@test "a job gets its input file, and -shell n runs the command without a shell" {
    use_site reference-sge
    echo text >in
    qsub -sync y -cwd -i in -o out -j y -b y cat
    qsub -sync y -cwd -o out -j y -b y -shell n echo '$HOME;' 'a  b'
    same "$(<out)" $'text\n$HOME; a  b'
}
