#!/usr/bin/env bats
# The sites that stand in for setup-slurm-action and slurm-docker-cluster.

load ../support/helpers
load sites

layout() { scontrol show config | sed -n 's/^ClusterName *= //p' && sinfo -h -o '%P %N %c %m %l %f'; }

@test "setup-slurm-action has its node, partition and account, and a job without --mem has all the memory" {
    simulate setup-slurm-action
    prints $'cluster\ndebug* localhost 2 2000 infinite (null)' layout
    as runner shows runner %a
    refused "Memory specification can not be satisfied" --mem 2001
    occupy
    waits Resources --mem 1
}

@test "slurm-docker-cluster has the partitions cpu and gpu, and its sudo is root" {
    simulate slurm-docker-cluster
    prints $'linux\ncpu* c[1-2] 4 16000 infinite cpu\ngpu  0 0 infinite (null)' layout
    "$MOCKSCHED_HOME/bin/sudo" sbatch -Q -N 2 --wrap true
    prints "root root c[1-2]" squeue -h -o '%u %a %N'
    as root scontrol update PartitionName=cpu MaxTime=5
}

@test "the line in slurm-docker-cluster's remark adds its GPU node" {
    mocksched sites slurm-docker-cluster | sed 's/^# *NodeName/NodeName/' >site.conf
    simulate site.conf
    shows g1 %N -p gpu --gres gpu:nvidia:1
}

@test "its earlier versions have the partition normal" {
    simulate slurm-docker-cluster-1
    prints $'linux\nnormal* c[1-2] 2 1000 infinite (null)' layout
    simulate slurm-docker-cluster-0 --force
    prints $'linux\nnormal* c[1-2] 1 1000 5-00:00:00 (null)' layout
    shows "500M 5-00:00:00" '%m %l'
}
