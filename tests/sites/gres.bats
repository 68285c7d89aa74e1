#!/usr/bin/env bats
# gres.conf, shards and the keys of node lines. What Slurm does with them is in tests/conformance/slurm/setting-*.
# shellcheck disable=SC2016
load ../support/helpers

# site LINE...: a site with those lines in its gres.conf.
site() {
    printf '%s\n' SelectType=select/cons_tres GresTypes=gpu,shard,tmp DefMemPerCPU=100 \
        'NodeName=g[1-3] Sockets=2 CoresPerSocket=4 RealMemory=8000 Gres=gpu:A100:2,shard:8,tmp:100G' \
        'PartitionName=p Nodes=ALL Default=YES' >site.conf
    printf '%s\n' "$@" >gres.conf
}

# refused MESSAGE LINE...: it is reported for the last line.
refused() {
    site "${@:2}"
    fails 2 "mocksched: error: gres.conf:$(($# - 1)): $1" mocksched init --site site.conf
}

# cause OPTIONS: what check finds wrong with a script that has them.
cause() {
    printf '#!/bin/sh\n#SBATCH %s\ntrue\n' "$1" >job.sh
    mocksched check --site site.conf job.sh 2>&1 | sed -n '1s/^[^)]*): //p'
}

gpu_variables() { srun "$@" --gres=gpu:1 env | grep -E 'VISIBLE|ORDINAL|ZE_AFF' | sort | xargs; }

@test "what would keep slurmd from starting is refused with its file and line" {
    refused "unknown gres.conf key 'Fiel' (did you mean File?)" '# GPUs' 'Name=gpu Fiel=/dev/nvidia0'
    refused "the line needs Name or AutoDetect" 'NodeName=g1 Count=2'
    refused "invalid AutoDetect 'cuda': expected nvml, nvidia, rsmi, oneapi, nrt or off" AutoDetect=cuda
    refused "invalid Count '1.5G': expected a whole number, perhaps with K, M, G, T or P" 'Name=tmp Count=1.5G'
    refused "invalid Cores '7-0': expected numbers of cores, such as 0-15,32-47" 'Name=gpu Cores=7-0'
    refused "invalid host list 'g[1-'" 'NodeName=g[1- Name=gpu'
    refused "Count is 3, but the files are those of 2; leave Count out" 'Name=gpu File=/dev/nvidia[0-1] Count=3'
    refused "File and MultipleFiles exclude each other" 'Name=gpu File=/dev/a MultipleFiles=/dev/b,/dev/c'
    refused "no_gpu_env excludes the other flags for variables" 'Name=gpu Flags=no_gpu_env,amd_gpu_env'
    refused "/dev/n1 is already one of the GPUs of g2" 'Name=gpu File=/dev/n[0-1]' 'NodeName=g2 Name=gpu File=/dev/n1'
    refused "the GPUs of g1 must all have the same flags for variables, and line 1 gives others" \
        'Name=gpu File=/dev/n0 Flags=amd_gpu_env' 'Name=gpu File=/dev/n1 Flags=opencl_env'
    refused "cannot read more.conf: No such file or directory" 'Include more.conf'
}

@test "what Slurm passes over, or drains a node for, is a mistake that still loads" {
    site 'NodeName=g1 Name=gpu Type=A100 File=/dev/n[0-1] Cores=0-15' 'NodeName=g2 Name=gpu Type=A100 File=/dev/n0' \
        'NodeName=g3 Name=tmp Type=ssd' 'Name=fpga'
    run mocksched check --site site.conf
    same "$output" "gres.conf:1: warning: Cores only bounds the CPUs of a job with enforce-binding; a job gets the lowest free GPUs, whatever their sockets [no-effect]
gres.conf:1: error: g1 has only the cores 0-7, so Slurm would drain it; Cores counts cores, not threads [mistake]
gres.conf:2: error: g2 has 2 of gpu:A100 in slurm.conf and files for 1 here, so Slurm would drain it; give each a File, and the same Type [mistake]
gres.conf:3: error: no job can ask for tmp:ssd on g3, since its Gres in slurm.conf lacks that type; add it there [mistake]
gres.conf:4: error: Slurm passes over this line until you add fpga to GresTypes [mistake]
site.conf: the site has mistakes"
    use_site site.conf
}

@test "a cluster keeps what gres.conf said, and AutoDetect chooses the vendor's variable" {
    site AutoDetect=rsmi 'NodeName=g2 AutoDetect=oneapi' \
        'NodeName=g3 AutoDetect=off Name=gpu Type=A100 File=/dev/n[0-1] Cores=4-7'
    use_site site.conf
    rm gres.conf
    as slurm scontrol update NodeName=g[1-3] Weight=5
    prints "ROCR_VISIBLE_DEVICES=0" gpu_variables -w g1
    prints "ZE_AFFINITY_MASK=0" gpu_variables -w g2
    prints "CUDA_VISIBLE_DEVICES=0 GPU_DEVICE_ORDINAL=0 ROCR_VISIBLE_DEVICES=0 ZE_AFFINITY_MASK=0" gpu_variables -w g3
    prints "g[1-2] gpu:A100:2,shard:A100:8,tmp:100G
g3 gpu:A100:2(S:1),shard:A100:8(S:1),tmp:100G" sinfo -h -o '%N %G'
}

@test "a step drops the variables of GPUs that it does not have" {
    site 'Name=gpu Type=A100 File=/dev/n[0-1] Flags=amd_gpu_env'
    use_site site.conf
    sbatch -QW -o out --gres=shard:2 --wrap 'show="env | grep -E \"VISIBLE|_ON_NODE\" | grep -v CPUS | sort | xargs"
        sh -c "$show"; srun --gres=none sh -c "$show"'
    prints "ROCR_VISIBLE_DEVICES=0 SLURM_GPUS_ON_NODE=1 SLURM_SHARDS_ON_NODE=2" cat out
}

@test "check and why say which gres is lacking" {
    site 'Name=gpu Type=A100 File=/dev/n0 Cores=0-3' 'Name=gpu Type=A100 File=/dev/n1 Cores=4-7'
    prints "partition p has at most 100G of tmp on a node, and the job asks for 1T [no-such-nodes]" cause --gres=tmp:1T
    prints "did you mean gpu:A100? Otherwise no node has gpu:a100; choose among the site's GRES: gpu, gpu:A100, shard, tmp [unknown-name]" \
        cause --gres=gpu:a100:1
    prints "a job gets shard from one GPU only, and in partition p a GPU has at most 4; ask for no more, or for whole GPUs [never-starts]" \
        cause --gres=shard:5
    prints "with enforce-binding it can have only the 4 CPUs on the sockets of its GPUs; ask for fewer, or add --gres-flags=disable-binding [no-such-nodes]" \
        cause '--gres=gpu:1 -c6 --gres-flags=enforce-binding'
    simulate site.conf
    sbatch -Q -w g1 --gres=shard:1 --wrap true
    sbatch -Q -w g1 --gres=gpu:2,tmp:1G --wrap true
    run mocksched why 2
    same "${lines[2]}" "It needs 1G of tmp."
    same "${lines[3]}" "Jobs share GPUs on g1, and those cannot be had whole until the last such job ends."
}

@test "ENFORCE_BINDING_GRES binds every job that does not opt out" {
    site 'Name=gpu Type=A100 File=/dev/n[0-1] Cores=0-3'
    simulate site.conf --set SelectTypeParameters=CR_Core_Memory,ENFORCE_BINDING_GRES
    fails 1 "sbatch: error: Batch job submission failed: Requested node configuration is not available" \
        sbatch --gres=gpu:2 -c5 --wrap true
    sbatch -Q --gres=gpu:2 -c5 --gres-flags=disable-binding --wrap true
    prints RUNNING squeue -h -o %T
}

@test "no_consume GPUs serve any number of jobs" {
    printf '%s\n' SelectType=select/cons_tres GresTypes=gpu AccountingStorageTRES=gres/gpu DefMemPerCPU=1 \
        'NodeName=v CPUs=4 RealMemory=100 Gres=gpu:k80:no_consume:1' 'PartitionName=p Nodes=v Default=YES' >site.conf
    use_site site.conf
    sbatch -Q --gres=gpu:1 --wrap 'exec sleep 300'
    sbatch -QW -o out --gres=gpu:1 --wrap 'printenv CUDA_VISIBLE_DEVICES; srun echo step'
    prints $'0\nstep' cat out
    prints "billing=1,cpu=1,gres/gpu=0,mem=1M,node=1" sacct -nXP -j 2 -o AllocTRES
}

@test "any grows types with their case, sizes, and shards with a GPU" {
    use_site any
    prints 0 srun --gres=shard:4 printenv CUDA_VISIBLE_DEVICES
    srun --gres=gpu:A100:2,tmp:2T true
    srun --gpus=a100:1 true
    prints "billing=1,cpu=1,gres/gpu:a100=2,gres/gpu=2,gres/tmp=2199023255552,mem=1000M,node=1" sacct -nXP -j 2 -o AllocTRES
    prints "(null)
gpu:1,shard:4
gpu:A100:2,tmp:2T
gpu:a100:1" sinfo -h -o %G
}

@test "a job's host name is NodeHostname, which outlasts a change to one node of its line" {
    printf '%s\n' 'NodeName=n[1-3] NodeHostname=blade[07-09] NodeAddr=10.0.0.[1-3] Port=[7001-7003]' \
        'PartitionName=p Nodes=ALL Default=YES' >site.conf
    use_site site.conf
    as slurm scontrol update NodeName=n2 State=DRAIN Reason=fan
    prints "n1 blade07 10.0.0.1
n2 blade08 10.0.0.2
n3 blade09 10.0.0.3" sinfo -hN -o '%N %n %o'
    prints $'blade09\nn3\nn3' srun -w n3 sh -c 'hostname; echo $SLURMD_NODENAME; scontrol show aliases'
}

@test "a job waits for a FUTURE node, and starts once that is resumed; a CLOUD node is up while it has a job" {
    printf '%s\n' 'NodeName=c1 State=CLOUD' 'NodeName=f1 State=FUTURE' 'NodeName=f2' 'DownNodes=f2 State=FUTURE' \
        'PartitionName=p Nodes=ALL Default=YES' >site.conf
    simulate site.conf
    prints "c1 idle~" sinfo -hN -o '%N %t'
    sbatch -Q -N2 --wrap true
    run mocksched why 1
    same "${lines[2]}" "  f1 is yet to be installed: the site gives it State=FUTURE"
    as slurm scontrol update NodeName=f1 State=RESUME
    prints $'c1 alloc\nf1 alloc' sinfo -hN -o '%N %t'
}
