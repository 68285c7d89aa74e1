#!/usr/bin/env bats
# shellcheck disable=SC2154
load ../support/helpers
load sites

setup() {
    common_setup
    simulate hse
    PATH=$MOCKSCHED_HOME/bin:$PATH
}

OVER="The job cannot finish within the project's quota: proj_7 has"

@test "the partitions' times hold at their limits and one past them" {
    shows "rocky proj_1 1-00:00:00" '%P %a %l'
    shows "normal proj_42 1-00:00:00" '%P %a %l' -p normal -A proj_42
    for row in rocky:43200 normal:43200 test:30 gpu-ef-quick:180 cpu-e-quick:1440; do
        starts -p "${row%:*}" -t "${row#*:}"
        waits PartitionTimeLimit -p "${row%:*}" -t $((${row#*:} + 1))
    done
}

@test "each type of node holds its cores and GPUs, and no more" {
    for row in a:44:4 b:44:4 c:48:4 d:48:0 e:128:8; do
        IFS=: read -r type cores gpus <<<"$row"
        starts -N 1 -C "type_$type" -c "$cores" --gres="gpu:$gpus"
        run ! submit -N 1 -C "type_$type" -c $((cores + 1))
        run ! submit -N 1 -C "type_$type" --gres=gpu:$((gpus + 1))
    done
}

@test "memory, --exclusive and an account that is no project are refused" {
    starts --mem=0
    refused "memory is not allocated here: remove --mem, or give --mem=0" --mem=1
    refused "--exclusive cannot be used here: ask for the cores and GPUs that the job needs" --exclusive
    refused "Batch job submission failed: Invalid account or account/partition combination specified" -A physics
}

@test "a job must fit beside the use so far, and the running and queued jobs of all members" {
    quota proj_7 cpu=6000,gres/gpu=600
    refused "$OVER 100.00 core-hours left after its running and queued jobs, and this job may use 100.02" -A proj_7 -t 6001
    refused "$OVER 10.00 GPU-hours left after its running and queued jobs, and this job may use 11.00" -A proj_7 -t 60 -G 1 -a 1-11
    starts -A proj_7 -t 6000
    MOCKSCHED_SIMULATE=1h occupy -A proj_7 -n 48 -G 8 -t 75
    mocksched advance 1h
    occupy_as bob -A proj_7 -n 2 -t 600
    submit -A proj_7 -n 2 -t 600 --hold
    mocksched advance 1h
    starts -A proj_7 -t 720
    refused "$OVER 12.00 core-hours left after its running and queued jobs, and this job may use 12.02" -A proj_7 -t 721
    starts -A proj_7 -t 120 -G 1
    refused "$OVER 2.00 GPU-hours left after its running and queued jobs, and this job may use 2.02" -A proj_7 -t 121 -G 1
    starts -A proj_8 -t 721

    local projects="Project  Core-hours used  Core-hours left  GPU-hours used  GPU-hours left
proj_1              0.00      10000000.00            0.00      1000000.00
proj_7             50.00            50.00            8.00            2.00"
    prints "$projects" as bob mp
    prints "$projects"$'\n\nDisk allowance of each project: 1T (not enforced)' as bob checkquota
}

@test "jobs that are queued when a quota runs out pend" {
    submit -A proj_7 -t 61 --hold
    local on_cores=$job
    submit -A proj_7 -t 31 -G 1 --hold
    quota proj_7 cpu=60,gres/gpu=30
    scontrol release "$on_cores,$job"
    prints $'AssocGrpCPUMinutesLimit\nAssocGrpGRESMinutes' squeue -h -S i -o %r
}

@test "an idle salloc uses the quota" {
    salloc -A proj_7 -n 48 -t 120 --no-shell
    mocksched advance 1h
    prints '{
  "accounts": [
    {
      "account": "proj_7",
      "jobs": 1,
      "cpu_hours": 48,
      "gpu_hours": 0,
      "charge": 48,
      "users": [
        {
          "user": "alice",
          "jobs": 1,
          "cpu_hours": 48,
          "gpu_hours": 0,
          "charge": 48
        }
      ],
      "quotas": [
        {
          "resource": "cpu",
          "hours": 10000000,
          "used": 48,
          "left": 9999952,
          "promised": 48
        },
        {
          "resource": "gres/gpu",
          "hours": 1000000,
          "used": 0,
          "left": 1000000,
          "promised": 0
        }
      ]
    }
  ]
}' mocksched usage --json -A proj_7
}
