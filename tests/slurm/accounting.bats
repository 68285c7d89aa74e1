#!/usr/bin/env bats
# Use over time: limits on minutes, decay, resets and fair share, on a clock that the test moves.

load ../support/helpers

# accounted LINE...: alice is in `team`, and bob in `crew`, which both belong to `lab`.
accounted() {
    printf '%s\n' SelectType=select/cons_tres AccountingStorageEnforce=associations,limits,qos,safe \
        AccountingStorageTRES=gres/gpu,gres/gpu:v100,license/matlab GresTypes=gpu Licenses=matlab:4 \
        'NodeName=n[1-4] CPUs=8 RealMemory=8000 Gres=gpu:v100:2' 'PartitionName=main Nodes=ALL Default=YES' \
        'PartitionName=shut Nodes=ALL State=DOWN' 'QOS=dear UsageFactor=2' 'QOS=lasting Flags=NoDecay' \
        'Account=lab QOS=normal,dear,lasting' 'Account=team Parent=lab' 'Account=crew Parent=lab' \
        'User=alice Account=team DefaultAccount=team' 'User=bob Account=crew DefaultAccount=crew' "$@" >site.conf
    simulate site.conf
}

admin() { as slurm sacctmgr -i "$@" >/dev/null; }
submit() { sbatch -Q "$@" --wrap true; }
queue() { squeue -h -S i -o '%i %T %r'; }
raw() { sshare -nP -A "$1" -o RawUsage | head -n 1; }
qos_use() { scontrol show assoc_mgr flags=qos qos="$1" | grep -oE 'UsageRaw=[0-9]+|GrpTRESMins=cpu=[^,]*' | paste -sd ' '; }
factors() { sshare -anP -U -o User,FairShare "$@" | paste -sd ' '; }
started() { sacct -aXnP -S 2030-01-01 -j "$1" -o Start; }

@test "UsageFactor counts once, in sshare, the limit, the QoS and usage" {
    accounted PriorityDecayHalfLife=0
    admin modify account lab set GrpTRESMins=cpu=100
    submit -q dear -t 30
    mocksched advance 15m
    same "$(mocksched usage --json | jq -c '.accounts[] | select(.account == "team") | [.cpu_hours, .charge]')" '[0.5,0.25]'
    mocksched advance 15m
    prints 3600 raw lab
    prints 'UsageRaw=3600 GrpTRESMins=cpu=N(60)' qos_use dear
    submit -t 41
    submit -t 40
    prints $'2 PENDING AssocGrpCPUMinutesLimit\n3 RUNNING None' queue
}

@test "a new UsageFactor holds from then on, also for running jobs" {
    accounted PriorityDecayHalfLife=0
    submit -q dear -t 30
    mocksched advance 10m
    admin modify qos dear set UsageFactor=0.5
    mocksched advance 1h
    prints 1800 raw team
}

@test "minutes of typed GPUs and licences stay spent, for a limit and for a budget" {
    accounted PriorityDecayHalfLife=0 'MockBudget Account=crew Counts=queued'
    admin modify account team,crew set GrpTRESMins=gres/gpu:v100=10,license/matlab=30
    submit --gres=gpu:1 -L matlab:2 -t 10
    as bob submit --gres=gpu:v100:1 -t 6
    mocksched advance 1h
    submit --gres=gpu:v100:1 -t 1
    submit -L matlab -t 11
    submit -L matlab -t 10
    prints $'3 PENDING AssocGrpGRESMinutes\n4 PENDING AssocGrpLicenseMinutes\n5 RUNNING None' queue
    run -1 as bob submit --gres=gpu:v100:1 -t 6
    [[ $output == *'crew has 0.07 hours of gres/gpu:v100 left'* ]]
}

@test "use decays at each calculation, but not a NoDecay QoS's, nor what usage shows" {
    accounted PriorityDecayHalfLife=60 PriorityCalcPeriod=10
    submit -q lasting -c 8 -t 5
    mocksched advance 599s
    prints 2400 raw lab
    mocksched advance 1s
    prints 2138 raw lab # 2400 * (1 - 0.693/3600)^600
    mocksched advance 1h
    prints 1069 raw lab
    prints 'UsageRaw=2400 GrpTRESMins=cpu=N(40)' qos_use lasting
    same "$(mocksched usage --json | jq '.accounts[0].cpu_hours * 60 | round')" 40
}

@test "a running job's use is posted at each calculation" {
    accounted PriorityDecayHalfLife=0
    mocksched advance 2m
    submit -t 60
    mocksched advance 7m
    same "$(sshare -nP -U -o RawUsage,TRESRunMins | cut -d, -f1)" '180|cpu=57'
    as slurm scontrol suspend 1
    mocksched advance 1h
    as slurm scontrol resume 1
    mocksched advance 1d
    prints 3600 raw team
}

@test "a job starts at the calculation that lifts its limit, and waiting ends if none will" {
    accounted PriorityDecayHalfLife=1-0
    admin modify account team set GrpTRESMins=cpu=1000
    admin modify account crew set GrpTRESRunMins=cpu=100
    submit -c 8 -t 125
    as bob submit -t 90
    as bob submit -t 32
    mocksched advance 125m
    submit -t 500
    submit -t 1001
    run mocksched why 4
    [[ $output == *'Expected start: 2030-01-02T01:00:00'* ]]
    run -3 mocksched wait --advance
    prints 2030-01-01T00:25:00 started 3
    prints 2030-01-02T01:00:00 started 4
    prints '5 PENDING AssocGrpCPUMinutesLimit' queue
}

@test "PriorityUsageResetPeriod clears use when the period ends" {
    for each in DAILY:01-02 WEEKLY:01-06 MONTHLY:02-01 QUARTERLY:04-01; do
        accounted PriorityDecayHalfLife=0 PriorityUsageResetPeriod="${each%:*}"
        admin modify qos lasting set GrpTRESMins=cpu=100
        submit -q lasting -t 100
        submit -q lasting -t 10
        run mocksched wait --advance
        prints "2030-${each#*:}T00:00:00" started 2
        prints 600 raw lab
        mocksched destroy >/dev/null
    done
}

@test "a deleted user's use stays with the account, and RawUsage clears only what it names" {
    accounted PriorityDecayHalfLife=0
    admin add user carol account=team
    submit -t 10
    as carol submit -t 20
    mocksched advance 1h
    admin delete user carol
    admin add user carol account=team
    prints $'|1800\nalice|600\ncarol|0' sshare -anP -A team -o User,RawUsage
    admin modify qos normal set RawUsage=120
    prints 'UsageRaw=120 GrpTRESMins=cpu=N(30)' qos_use normal
    admin modify account lab set RawUsage=0
    prints 0 raw root
    prints 'UsageRaw=120 GrpTRESMins=cpu=N(30)' qos_use normal
}

@test "factors change only at a calculation, and every command gives the same" {
    accounted PriorityWeightFairshare=1000 'User=carol Account=team DefaultAccount=team'
    submit -t 1
    as carol submit -p shut
    mocksched advance 299s
    prints 'root|1.000000 bob|1.000000 alice|1.000000 carol|1.000000' factors
    mocksched advance 1s
    prints 'root|1.000000 bob|0.750000 alice|0.250000 carol|0.500000' factors
    prints 'alice|0.250000 carol|0.500000' factors -A team
    prints '500 500' sprio -h -o '%Y %F'
    prints 500 squeue -h -o %Q
}

@test "where patterns cover names, users count from their first submission, whoever looks" {
    simulate default --set PriorityWeightFairshare=1000
    submit -A one -t 20
    as bob submit -A one -t 10
    as carol submit -A two -t 5
    mocksched advance 1h
    for looker in alice stranger; do
        same "$(as $looker sshare -anP -U -A one,two -o Account,User,FairShare | grep -E 'one.(alice|bob)|two.carol')" \
            $'one|alice|0.250000\none|bob|0.500000\ntwo|carol|0.750000'
    done
    prints 0.500000 as stranger sshare -nP -U -A one -o FairShare
}

@test "shares and use are the same however the clock is sliced" {
    for slices in '1 37h' '60 37m'; do
        simulate classroom
        mocksched load --users 6 --jobs 100 --seed 3 >/dev/null
        for _ in $(seq "${slices% *}"); do mocksched advance "${slices#* }"; done
        scontrol show assoc_mgr >"${slices% *}.txt"
        mocksched destroy >/dev/null
    done
    grep -q 'UsageRaw=[1-9]' 1.txt
    diff 1.txt 60.txt
}

@test "why names the jobs under a parent account's limit" {
    accounted 'Account=other' 'User=carol Account=other DefaultAccount=other'
    admin modify account lab set GrpTRES=cpu=4
    as bob submit -J theirs -c 3 -t 30
    as carol submit -J elsewhere -t 10
    submit -J mine -c 2 -t 10
    prints 'Job 3 (mine): PENDING (AssocGrpCpuLimit)
Account lab allows 4 CPUs for all its jobs together. Taken: 3 CPUs; this job needs 2 CPUs.
In its way:
  1 (theirs, bob): 3 CPUs on n1, until 2030-01-01T00:30:00 at the latest
Expected start: 2030-01-01T00:30:00, in 30m.
What to do: wait for one of those jobs to end, or cancel one.' mocksched why 3
}

@test "a site with budgets and no fair share does not decay unless it says so" {
    accounted 'MockBudget Account=team Counts=queued'
    submit -t 60
    mocksched advance 30d
    prints 3600 raw team
}

@test "an association for one partition has its own use" {
    accounted PriorityDecayHalfLife=0 'PartitionName=side Nodes=ALL' 'User=alice Account=team Partition=side GrpTRESMins=cpu=30'
    submit -t 60
    submit -p side -t 20
    mocksched advance 1h
    submit -p side -t 11
    submit -p side -t 10
    prints $'3 PENDING AssocGrpCPUMinutesLimit\n4 RUNNING None' queue
    prints $'|3600\nside|1200' sshare -nP -U -o Partition,RawUsage
}

@test "why explains the limit that it names, though another has filled since" {
    accounted PriorityDecayHalfLife=0
    admin modify account lab set GrpJobs=1
    admin modify account team set GrpTRESMins=cpu=10
    submit -t 10
    mocksched advance 20m
    submit -t 5
    as bob submit -t 60
    prints "Job 2 (wrap): PENDING (AssocGrpCPUMinutesLimit)
Account team allows 10 cpu minutes for all its jobs together. Taken: 10 cpu minutes; this job needs 5 cpu minutes.
What to do: ask for less time, or have the budget raised." mocksched why 2
    submit -t 1
    same "$(mocksched why 4 | sed -n 2p)" \
        'Account lab allows 1 running job for all its jobs together. Taken: 1 running job; this job needs 1 running job.'
}
