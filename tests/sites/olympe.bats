#!/usr/bin/env bats
# shellcheck disable=SC2154
load ../support/helpers
load sites

setup() {
    common_setup
    simulate olympe
}

@test "the size of a request chooses its partition and QoS" {
    local format='%P %q %C'
    shows "shared mono 1" "$format"
    shows "shared mono 18" "$format" -n 9 -c 2
    shows "exclusive normal 36" "$format" -n 19
    shows "exclusive normal 36" "$format" -n 19 -p shared
    shows "exclusive normal 72" "$format" -n 37
    shows "shared mono 1" "$format" --mem=196608
    shows "mesca normal 1" "$format" --mem=196609
    shows "mesca normal 36" "$format" -n 36 --mem-per-cpu=6G
    shows "volta voltam 18" "$format" -n 18 --gres=gpu:2
    shows "volta volta 36" "$format" -n 19 --gres=gpu:2
    shows "volta volta 36" "$format" -n 18 --gres=gpu:3
    refused "Batch job submission failed: Invalid qos specification" --qos=nosuch
    refused "invalid partition specified: nosuch" -p nosuch
}

@test "a whole Volta node brings its 4 GPUs and 380 GB" {
    submit --gres=gpu:3 --mem=1G
    prints "billing=36,cpu=36,gres/gpu=4,mem=380G,node=1" sacct -XnP -j "$job" -o AllocTRES
}

@test "the centre's examples cost what its formulas give" {
    costs 1080.00 15h -N 2 -n 72 --ntasks-per-node=36 --ntasks-per-core=1 --time=20:00:00
    costs 1080.00 15h -N 2 -n 64 --ntasks-per-node=32 --ntasks-per-core=1 --time=20:00:00
    refused "Batch job submission failed: Requested node configuration is not available" \
        -N 2 -n 72 --ntasks-per-node=32 --ntasks-per-core=1 --time=20:00:00
    costs 495.00 15h -N 1 -n 4 --ntasks-per-node=4 --ntasks-per-core=1 --gres=gpu:1 --mem=20000 --time=20:00:00
}

@test "each formula holds at its limit and one past it" {
    costs 18.00 1h -n 18
    costs 36.00 1h -n 19
    costs 30.00 90m -n 20 --mem=500G
    costs 66.00 1h -n 18 --gres=gpu:2
    costs 132.00 1h -n 19 --gres=gpu:1
    costs 132.00 1h --gres=gpu:3
    costs 264.00 1h -N 2 --gres=gpu:2
}

@test "past its quota a project is refused, loses its pending jobs and keeps its running ones" {
    quota p7 cpu=600
    occupy -A p7 -n 18 -t 600
    local running=$job
    MOCKSCHED_SIMULATE=1h occupy -A p7 -n 10
    mocksched advance 1h
    submit -A p7 --hold
    local pending=$job
    MOCKSCHED_SIMULATE=1h occupy -A p7
    mocksched advance 59m
    prints PENDING squeue -h -j "$pending" -o %T
    mocksched advance 1m
    prints "$running RUNNING" squeue -h -o '%i %T'
    refused "The project's quota is used up: p7 has used 11.00 of its 10.00 hours" -A p7
    starts -A p8
    prints "ACCOUNT  USER     JOBS    CPU-HOURS    GPU-HOURS       CHARGE
p7       alice       3        47.00         0.00        47.00

ACCOUNT  QUOTA           HOURS         USED         LEFT     PROMISED
p7       charge          10.00        11.00         0.00         0.00" mocksched usage -A p7
    quota p7 cpu=660
    starts -A p7
}

@test "a list of partitions is routed as one partition is" {
    costs 72.00 1h -t 61 -p shared,exclusive -n 40
    shows "shared mono" "%P %q" -p exclusive,mesca -n 2
    shows "volta volta" "%P %q" -p shared,volta --gres=gpu:3
    refused "invalid partition specified: nope" -p shared,nope
}

@test "a job that is changed is routed again" {
    submit -H -n 40
    scontrol update job "$job" partition=shared qos=mono
    prints "exclusive normal" squeue -h -j "$job" -o "%P %q"
    submit -H -n 2
    scontrol update job "$job" numtasks=40
    prints "exclusive normal" squeue -h -j "$job" -o "%P %q"
    submit -H --gres=gpu:3
    scontrol update job "$job" qos=voltam
    prints "volta volta" squeue -h -j "$job" -o "%P %q"
    submit -H --gres=gpu:1
    scontrol update job "$job" gres=gpu:4
    prints "volta volta NO" squeue -h -j "$job" -o "%P %q %h"
}
