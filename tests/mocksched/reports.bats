#!/usr/bin/env bats
# mocksched jobs, why, timeline and load. The docs' examples cover their usual output.

load ../support/helpers

why() { mocksched why "$1" | tail -n +2; }

@test "jobs --json has the request, the outcome and the charge" {
    simulate default
    MOCKSCHED_SIMULATE=30m,exit=3 sbatch -Q -J $'"x"\n' -p gpu --gres=gpu:2 -c 4 -t 60 --wrap true
    sbatch -Q --hold --array=1-5 --wrap true
    mocksched advance 1h
    same "$(mocksched jobs --json | jq -c '.jobs[0] | del(.work_dir, .output_path, .error_path)')" '{"id":"1","name":"\"x\"\n","user":"alice",'\
'"account":"default","state":"FAILED","reason":"NonZeroExitCode","exit_code":3,"signal":null,"partition":"gpu",'\
'"qos":"normal","nodes":1,"cpus":4,"gpus":2,"memory_mb":4000,"node_list":"gpu01","time_limit_minutes":60,'\
'"submit_time":1893456000,"start_time":1893456000,"end_time":1893457800,"elapsed_seconds":1800,"restarts":0,"tasks":1,'\
'"simulated":true,"argv":["sbatch","-Q","-J","\"x\"\n","-p","gpu","--gres=gpu:2","-c","4","-t","60","--wrap","true"],'\
'"charge":2,"dependencies":[]}'
    same "$(mocksched jobs --json 2 2_3 | jq -c '[.jobs[] | .id, .tasks]')" '["2_[1-5]",5,"2_3",1]'
    fails 2 "mocksched: error: there is no job '9'" mocksched jobs 9
}

@test "why gives a limit's numbers as they are now, and who is in the way" {
    simulate jean-zay
    for minutes in 30 60; do sbatch -Q -q qos_gpu-dev -N 4 --gres=gpu:4 -t "$minutes" --wrap true; done
    sbatch -Q -q qos_gpu-dev -N 8 --gres=gpu:4 --wrap true
    mocksched advance 40m
    same "$(mocksched why --json 3 | jq -c '.jobs[] | [.reason, .explanation, .blocked_by, .expected_start]')" \
        '["MaxGRESPerAccount","QoS qos_gpu-dev allows 32 GPUs for an account. Taken: 16 GPUs; this job needs 32 GPUs.",["2"],1893459600]'
}

@test "why explains holds, dependencies, partitions and ends" {
    simulate classroom
    MOCKSCHED_SIMULATE=1m,exit=127 sbatch -Q --wrap true
    sbatch -Q -d afterok:1 --wrap true
    sbatch -Q --hold --wrap true
    sbatch -Q -t 5:00:00 --wrap true
    mocksched advance 5m
    prints "It failed with exit status 127, which a shell gives when a command is not found.
It waited 0s, and ran 1m on node1." why 1
    prints "It needed job 1 to succeed, and that did not happen, so it will never start.
It depends on:
  1 (wrap, alice): FAILED
What to do: cancel it, or drop the dependency with \`scontrol update JobId=ID Dependency=\`." why 2
    prints $'Its owner has held it.\nWhat to do: release it with `scontrol release`.' why 3
    prints "It will never start as it is: partition batch allows at most 04:00:00, and the job asks for 05:00:00; ask for less." why 4
    fails 2 "mocksched: error: there is no job 'x'" mocksched why x
}

@test "why shows the end of a failed job's error file, or else of its output" {
    use_site default --speed 0
    run -3 sbatch -W -o out -e err --wrap 'seq 100000 >&2; printf "\n1%%\r99%%\r\n\033[2J\tx\0y" >&2; exit 3'
    prints "It failed with exit status 3.
It waited 0s, and ran 0s on node01.
Its error file, $PWD/err, ends with:
$(seq -f '  %.0f' 99993 100000)
  99%
  \\x1b[2J    x?y
What to do: read its error file." why 1
    same "$(mocksched why --json 1 | jq -c '.jobs[0].error_lines[7:]')" '["100000","99%","\u001b[2J\tx?y"]'
    run -1 sbatch -W -o out -e /dev/null --wrap 'echo first; false'
    run -1 sbatch -W -o out -e empty --wrap 'echo second; false'
    same "$(why 2 | tail -n +3)" "Its error file, /dev/null, is not a file that can be read.
Its output file, $PWD/out, which another job has used too, ends with:
  second"
    same "$(why 3 | tail -n +3)" "Its error file, $PWD/empty, is empty.
Its output file, $PWD/out, ends with:
  second"
    use_site default-sge --force
    run -1 qsub -sync y -cwd -N lost -b y 'echo no input >&2; false'
    same "$(why 1 | sed -n 3,4p)" "Its error file, $PWD/lost.e1, ends with:"$'\n  no input'
}

@test "why tells a job that waits for resources in vain" {
    simulate default
    sbatch -Q --mincpus=32 --mem-per-cpu=100G --wrap true
    prints "It would not start even on an idle cluster: its memory, GPU or socket options leave every node with fewer \
CPUs than --mincpus; lower that.
What to do: cancel it, and submit it with other options." why 1
}

@test "why names the cap on real jobs" {
    use_site default --set MockMaxRealJobs=1
    sbatch -Q --wrap 'exec sleep 300'
    sbatch -Q --wrap true
    same "$(mocksched why --json 2 | jq -c '.jobs[] | [.reason, .explanation, .blocked_by]')" \
        '["Resources","The cluster has room for it, but mocksched really runs at most 1 job at once on this machine (MockMaxRealJobs).",["1"]]'
}

@test "why explains a Grid Engine quota" {
    simulate reference-sge
    qsub -q all.q -pe smp 6 -l h_rt=600 -b y true
    qsub -q all.q -b y true
    same "$(mocksched why --json 100002 | jq -c '.jobs[] | [.state, .blocked_by, .expected_start]')" '["qw",["100001"],1893456600]'
    mocksched why 100002 | grep -F 'exceeds limit "alice/////" in rule "per_user/1"'
}

@test "load fits every built-in site, and the same seed gives the same day" {
    day() {
        simulate "$1" --force
        mocksched load --jobs 60 --users 8 --seed "$2" >/dev/null
        mocksched wait --advance 2>/dev/null || (($? == 1))
        mocksched jobs --json
    }
    for site in $(mocksched sites --json | jq -r '.sites[].name'); do
        same "$site $(day "$site" 1 | jq '[.jobs[] | select(.end_time and .user != "alice")] | length')" "$site 60"
    done
    same "$(day classroom 5)" "$(day classroom 5)"
    [[ $(day classroom 5) != "$(day classroom 6)" ]]
}

@test "the timeline stays in its width, and its picture is well-formed whatever a job is called" {
    simulate classroom
    prints "There are no jobs to draw." mocksched timeline
    mocksched timeline --svg | xmllint --noout -
    sbatch -Q -J $'<a href="x">&\x01\xff' --wrap true
    mocksched timeline --svg few.svg
    same "$(xmllint --xpath 'string(//*[local-name()="title"])' few.svg)" '1 <a href="x">&�� (alice): RUNNING, waited 0s, ran 0s'
    mocksched load --jobs 300
    mocksched advance 2d
    mocksched timeline --svg=many.svg
    xmllint --noout many.svg
    same "$(mocksched timeline --width 100 | awk '/\|/ { print length }' | uniq -c | xargs)" "5 100"
    fails 1 "mocksched: error: cannot write few.svg/x: Not a directory" mocksched timeline --svg few.svg/x
}

@test "a dry run sees a limit that only whole nodes exceed" {
    printf '%s\n' '#!/bin/sh' '#SBATCH -q qos_cpu-t4 -N 5 --ntasks-per-node=40 -t 60' true >job.sh
    same "$(mocksched check --site jean-zay --json job.sh | jq -r '.scripts[0].verdict')" never-starts
}

@test "the timeline's queue leaves out jobs whose begin time is still to come" {
    simulate classroom
    mocksched load --jobs 30 --over 300h
    mocksched advance 1m
    same "$(mocksched timeline | tail -n 1)" "Shades run from . to #, which is all CPUs busy, or 0 jobs waiting."
}

@test "wait blames a frozen clock only for a job that the clock would move" {
    simulate classroom
    sbatch --wrap true
    sbatch --hold --wrap true
    fails 3 "mocksched: error: the clock is frozen, so these jobs would wait for ever; --advance moves it
mocksched: job 1 (wrap) is RUNNING" mocksched wait 1
    fails 3 "mocksched: error: these jobs cannot go on without outside action
mocksched: job 2 (wrap) is PENDING: JobHeldUser" mocksched wait 2
}
