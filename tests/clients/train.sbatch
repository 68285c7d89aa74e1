#!/bin/bash
#SBATCH --nodes=2 --ntasks-per-node=1
# train.sbatch srun|torchrun PROGRAM: the two usual ways to start torch.distributed.
MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
export MASTER_ADDR MASTER_PORT=29500

if [[ $1 == srun ]]; then
    # shellcheck disable=SC2016
    WORLD_SIZE=$SLURM_NTASKS srun bash -c 'RANK=$SLURM_PROCID exec python "$0"' "$2"
else
    srun torchrun --nnodes "$SLURM_NNODES" --nproc-per-node 1 --rdzv-id "$SLURM_JOB_ID" --rdzv-backend c10d \
        --rdzv-endpoint "$MASTER_ADDR:$MASTER_PORT" "$2"
fi
