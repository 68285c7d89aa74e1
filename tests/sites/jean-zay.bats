#!/usr/bin/env bats
# shellcheck disable=SC2154
load ../support/helpers
load sites

setup() {
    common_setup
    simulate jean-zay
}

@test "the request chooses the partition, and that the QoS, the account and the time" {
    local format='%P %q %a %l'
    shows "cpu_p1 qos_cpu-t3 abc@cpu 10:00" "$format"
    shows "gpu_p13 qos_gpu-t3 abc@v100 10:00" "$format" --gres=gpu:1
    shows "gpu_p2 qos_gpu-t3 abc@v100 10:00" "$format" --gres=gpu:8 -p gpu_p2
    shows "gpu_p5 qos_gpu_a100-t3 abc@a100 10:00" "$format" --gres=gpu:8 -C a100
    shows "gpu_p6 qos_gpu_h100-t3 xyz@h100 10:00" "$format" --gres=gpu:4 -C h100 -A xyz@h100
    shows "gpu_p13 qos_gpu-t3 xyz@v100 10:00" "$format" --gpus=1 -A XYZ@gpu
    shows v100-16g001 %N --gres=gpu:1 -C v100-16g
    shows v100-32g001 %N --gres=gpu:1 -C v100-32g
    shows jean-zay-ia801 %N --gres=gpu:1 -p gpu_p2s
    shows jean-zay-ia821 %N --gres=gpu:1 -p gpu_p2l
}

@test "the partitions have their documented sizes and times" {
    prints "archive 4 2:00:00 20:00:00
compil 7 2:00:00 20:00:00
cpu_p1 720 10:00 4-04:00:00
gpu_p13 396 10:00 4-04:00:00
gpu_p2 31 10:00 4-04:00:00
gpu_p2l 11 10:00 4-04:00:00
gpu_p2s 20 10:00 4-04:00:00
gpu_p5 52 10:00 20:00:00
gpu_p6 364 10:00 4-04:00:00
prepost 4 2:00:00 20:00:00
visu 5 10:00 4:00:00" sh -c 'sinfo -h -o "%R %D %L %l" | sort'
    for row in prepost:1200 archive:1200 compil:1200 visu:240; do
        starts -p "${row%:*}" -t "${row#*:}"
        waits PartitionTimeLimit -p "${row%:*}" -t $((${row#*:} + 1))
    done
}

@test "memory options, and a QoS or hours of another family, are refused" {
    local failed="Batch job submission failed"
    for option in --mem=1G --mem=0 --mem-per-cpu=1G --mem-per-gpu=1G; do
        refused "--mem, --mem-per-cpu and --mem-per-gpu cannot be used here: memory follows the cores, so raise --cpus-per-task" \
            --gres=gpu:1 "$option"
    done
    refused "$failed: Invalid qos specification" --qos=qos_gpu-dev
    refused "$failed: Invalid qos specification" --gres=gpu:1 --qos=qos_gpu_h100-t3
    refused "$failed: Invalid qos specification" --gres=gpu:1 -C a100 --qos=qos_gpu-t4
    refused "$failed: Invalid qos specification" --gres=gpu:1 -C a100 --qos=qos_gpu_a100-t4
    refused "$failed: Invalid qos specification" --gres=gpu:1 -C h100 --qos=qos_gpu_a100-dev
    refused "$failed: Invalid qos specification" -p prepost --qos=qos_cpu-t4
    refused "$failed: Invalid account or account/partition combination specified" --gres=gpu:1 -C a100 -A abc@v100
    refused "$failed: Invalid account or account/partition combination specified" -A abc
}

# fill USER PROJECT AMOUNT: starts jobs of the QoS in hand, as large as it allows, that hold so much together.
fill() {
    local left
    for ((left = $3; left > 0; left -= a_job)); do
        occupy_as "$1" "${options[@]}" -A "$2@$hours" "$size=$((left < a_job ? left : a_job))"
    done
}

# has_limits QOS KIND-OF-HOURS MINUTES A-JOB A-USER-OR-PROJECT IN-ALL
has_limits() {
    local hours=$2 a_job=$4 size=--gpus unit=GRES in_all=QOSGrpGRES options=(--qos="$1" -C "$2") number
    local per_job=QOSMaxGRESPerJob per_user=QOSMaxGRESPerUser
    if [[ $hours == cpu ]]; then
        size=--ntasks unit=Cpu options=(--qos="$1" --hint=nomultithread)
        in_all=QOSGrpCpuLimit per_job=QOSMaxCpuPerJobLimit per_user=QOSMaxCpuPerUserLimit
    fi
    starts "${options[@]}" $size=1 -t "$3"
    waits QOSMaxWallDurationPerJobLimit "${options[@]}" $size=1 -t $(($3 + 1))
    waits $per_job "${options[@]}" $size=$((a_job + 1))
    fill alice p0 "$5"
    waits $per_user "${options[@]}" $size=1 -A "other@$hours"
    MOCKSCHED_USER=bob waits Max${unit}PerAccount "${options[@]}" $size=1 -A "p0@$hours"
    for ((number = 1; number * $5 < $6; number++)); do
        fill user$number p$number $(($6 - number * $5 < $5 ? $6 - number * $5 : $5))
    done
    if (($6)); then
        MOCKSCHED_USER=bob waits $in_all "${options[@]}" $size=1 -A "other@$hours"
    else
        MOCKSCHED_USER=bob starts "${options[@]}" $size=1 -A "other@$hours"
    fi
    cancel_all
}

@test "the V100 QoS hold at their limits and one past them" {
    has_limits qos_gpu-t3 v100 1200 512 512 0
    has_limits qos_gpu-t4 v100 6000 16 96 256
    has_limits qos_gpu-dev v100 120 32 32 512
}

@test "the A100 QoS hold at their limits and one past them" {
    has_limits qos_gpu_a100-t3 a100 1200 128 256 0
    has_limits qos_gpu_a100-dev a100 120 32 32 128
}

@test "the H100 QoS hold at their limits and one past them" {
    has_limits qos_gpu_h100-t3 h100 1200 512 512 0
    has_limits qos_gpu_h100-t4 h100 6000 16 64 192
    has_limits qos_gpu_h100-dev h100 120 32 32 384
}

@test "the CPU QoS hold at their limits and one past them" {
    has_limits qos_cpu-t3 cpu 1200 10240 20480 0
    has_limits qos_cpu-t4 cpu 6000 160 640 5120
    has_limits qos_cpu-dev cpu 120 5120 5120 10240
}

@test "the eleventh job of a dev QoS is refused, array tasks included" {
    for choice in "qos_cpu-dev" "qos_gpu-dev -G1" "qos_gpu_a100-dev -G1 -Ca100" "qos_gpu_h100-dev -G1 -Ch100"; do
        read -ra options <<<"--qos $choice"
        refused QOSMaxSubmitJobPerUserLimit "${options[@]}" --array=1-11
        submit "${options[@]}" --array=1-9
        submit "${options[@]}" --hold
        refused QOSMaxSubmitJobPerUserLimit "${options[@]}"
    done
}

@test "more than one node is charged whole, and the service partitions are free" {
    costs 1.00 1h -t 61
    costs 40.00 1h -t 61 -n 40 --hint=nomultithread
    costs 80.00 1h -t 61 -n 41 --hint=nomultithread
    costs 80.00 1h -t 61 -N 1-2
    costs 4.00 1h -t 61 --gpus=4
    costs 8.00 1h -t 61 --gpus=5
    costs 8.00 1h -t 61 -n 5 --gpus-per-task=1
    costs 5.00 1h -t 61 --gpus=5 -C a100
    costs 16.00 1h -t 61 --gpus=9 -C a100
    for partition in prepost visu archive compil; do costs 0.00 1h -t 61 -p "$partition" -n 4; done
    submit -n 41 --hint=nomultithread
    prints "billing=160,cpu=160,mem=320G,node=2" sacct -XnP -j "$job" -o AllocTRES
}

@test "check warns of a module that is loaded before the architecture's" {
    for arch in a100 h100; do
        printf '#!/bin/bash\n#SBATCH -C %s --gres=gpu:1\n' $arch | tee early.sh >late.sh
        printf 'module load old\nmodule purge\nmodule load arch/%s\nmodule load torch\n' $arch >>early.sh
        printf 'module load torch\nmodule load arch/%s\n' $arch >>late.sh
        run mocksched check late.sh
        [[ $output == *"load arch/$arch before any other module"* ]]
        run -0 mocksched check early.sh
        [[ $output != *"before any other module"* ]]
    done
}

@test "jobs have the storage variables, and JOBSCRATCH goes with its job" {
    use_site jean-zay --execute --force
    # shellcheck disable=SC2016
    sbatch --wait -o out --wrap 'for folder in "$WORK" "$SCRATCH" "$STORE" "$DSDIR" "$ALL_CCFRWORK" "$ALL_CCFRSCRATCH"; do
        touch "$folder/file" && echo "${folder#"$MOCKSCHED_HOME"/storage/}"; done
        echo $IDRPROJ; touch "$JOBSCRATCH/file" && echo "$JOBSCRATCH" >own'
    prints $'work/alice\nscratch/alice\nstore/alice\ndataset\nshared/work\nshared/scratch\nabc' cat out
    [[ -s own && ! -e $(<own) ]]
}

@test "no change to a job gets round the rules, in one step or in several" {
    local change
    submit -H -C a100 -N 52 --gres=gpu:8
    for change in 'qos=qos_cpu-t3 account=abc@cpu' qos=qos_cpu-t3 account=abc@cpu qos=qos_gpu_a100-t3,qos_gpu_h100-t3 \
        features= partition=gpu_p5,prepost MinMemoryNode=1000; do
        # shellcheck disable=SC2086
        run -1 scontrol update job "$job" $change
    done
    scontrol update job "$job" name=renamed
    scontrol release "$job"
    prints "renamed gpu_p5 qos_gpu_a100-t3 abc@a100 a100 QOSMaxGRESPerJob" squeue -h -o '%j %P %q %a %f %r'
    scontrol update job "$job" partition=cpu_p1 qos=qos_cpu-t3 account=abc@cpu
    run -1 scontrol update job "$job" partition=gpu_p5
}

@test "memory follows the cores, whether a job uses one thread of each or both" {
    local options expected
    while read -r expected options; do
        # shellcheck disable=SC2086
        submit $options
        same "$options: $(sacct -XnP -j "$job" -o AllocTRES | grep -o 'mem=[0-9.]*G')" "$options: mem=$expected"
    done <<'END'
160G --gres=gpu:4 -n4 -c10 --hint=nomultithread
160G --gres=gpu:4 -n4 -c20
40G --gres=gpu:1 -c10 --threads-per-core=1
160G -n40 --hint=nomultithread
160G -n40 --ntasks-per-core=1
468G -C a100 --gres=gpu:8 -n8 -c8 --hint=nomultithread
468G -C h100 --gres=gpu:4 -n4 -c24 --hint=nomultithread
360G -p gpu_p2s --gres=gpu:8 -n8 -c3 --hint=nomultithread
720G -p gpu_p2l --gres=gpu:8 -n8 -c3 --hint=nomultithread
60G -p prepost --hint=nomultithread
END
}

@test "the A100 and H100 partitions need their constraint, and a list of partitions has the rules of each" {
    refused "partition gpu_p5 needs -C a100" -p gpu_p5 --gres=gpu:1
    refused "partition gpu_p6 needs -C h100" -p gpu_p6 --gres=gpu:1
    refused "partition gpu_p5 needs -C a100" -p prepost,gpu_p5 --gres=gpu:1
    starts -p gpu_p5 -C a100 --gres=gpu:1
    refused "Batch job submission failed: Invalid qos specification" -p cpu_p1,prepost
    refused "Batch job submission failed: Invalid account or account/partition combination specified" \
        -p gpu_p5,gpu_p5 -C a100 -A abc@cpu --gres=gpu:1
    shows "qos_gpu-t3 abc@v100" "%q %a" -p gpu_p2l,gpu_p2s --gres=gpu:1
}
