# What is typed wins over a variable for the same thing; two variables that disagree end srun.
cat >shape <<'SCRIPT'
#!/bin/bash
echo "cpus=$SLURM_CPUS_ON_NODE gpus=$CUDA_VISIBLE_DEVICES c=$SLURM_CPUS_PER_TASK tres=$SLURM_TRES_PER_TASK"
SCRIPT
chmod +x shape
salloc -Q --no-shell -p gpu --gres=gpu:4 -n8
export SLURM_JOB_ID=$(squeue -h -o %i)
t 'SLURM_TRES_PER_TASK=cpu=2 srun -n1 ./shape'
t 'SLURM_TRES_PER_TASK=cpu=2 srun -n1 -c3 ./shape'
t 'SLURM_TRES_PER_TASK=cpu=2 srun -n1 --gpus-per-task=2 ./shape'
t 'SLURM_TRES_PER_TASK=cpu=2 srun -n1 --cpus-per-gpu=1 ./shape'
t 'SLURM_CPUS_PER_TASK=1 srun -n1 -Q -c3 ./shape'
t 'SLURM_CPUS_PER_TASK=1 srun -n1 --tres-per-task=cpu=3 ./shape'
t 'SLURM_CPUS_PER_TASK=1 SLURM_TRES_PER_TASK=cpu=2 srun -n1 --cpus-per-gpu=1 ./shape'
t 'SLURM_CPUS_PER_GPU=1 srun -n1 -c3 ./shape'
t 'SLURM_CPUS_PER_GPU=1 SLURM_CPUS_PER_TASK=2 srun -n1 ./shape'
t 'SLURM_CPUS_PER_GPU=1 SLURM_TRES_PER_TASK=cpu=2 srun -n1 -c3 ./shape'
t 'SLURM_TRES_PER_TASK=gres/gpu=3 srun -n1 --gpus-per-task=2 ./shape'
t 'SLURM_GPUS_PER_TASK=1 SLURM_TRES_PER_TASK=gres/gpu=1 srun -n1 ./shape'
t 'SLURM_GPUS_PER_NODE=2 srun -n1 -G1 ./shape'
t 'SLURM_GPUS_PER_NODE=2 SLURM_GPUS=1 srun -n1 ./shape'
t 'SLURM_STEP_GRES=gres/gpu:1 srun -n1 ./shape'
t 'SLURM_STEP_GRES=gpu:1 srun -n1 ./shape'
t 'SLURM_JOB_NUM_NODES=2 srun ./shape'
