#!/usr/bin/env bats
load clients

# train LAUNCHER: a job of two nodes. PyTorch's store listens on every interface, so it gets a network with only loopback.
train() {
    use_site default
    use_tools torch
    need_own_network
    client_apart sbatch --wait -o log "$CLIENTS/train.sbatch" "$@" "$CLIENTS/use_torch.py" || { cat log && false; }
    same "$(cat result)" "sum 3 from node01 node02"
}

@test "torch.distributed meets at the first node of the job's list" {
    train srun
}

@test "torchrun meets at that node through its c10d back end" {
    train torchrun
}
