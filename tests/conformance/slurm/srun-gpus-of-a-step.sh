# A step's GPU options are held against its job, not against each other as a job's are.
cat >shape <<'SCRIPT'
#!/bin/bash
echo "$SLURM_PROCID: cpus=$SLURM_CPUS_ON_NODE gpus=$CUDA_VISIBLE_DEVICES"
((SLURM_PROCID)) || scontrol show step $SLURM_JOB_ID.$SLURM_STEP_ID | grep -E '^ *(TRES|\w+PerTres|Tres)'
SCRIPT
chmod +x shape
inside() { salloc -Q -p gpu "$@" 2>&1 | sort; eventually '[[ -z $(squeue -h) ]]'; }
t 'inside --gres=gpu:1 --cpus-per-gpu=4 srun ./shape'
t 'inside --gres=gpu:2 --exclusive srun --mem-per-gpu=500 ./shape'
t 'inside --gpus=2 --cpus-per-gpu=2 srun -n1 -c1 ./shape'
t 'inside --gpus=4 -n2 -c2 srun --gres=gpu:1 ./shape'
t 'inside --gpus-per-task=1 -n2 srun -G1 ./shape'
t 'inside --gpus-per-task=1 -n2 srun --gres=gpu:1 ./shape'
t 'inside --gpus=2 --ntasks-per-gpu=2 srun -n1 ./shape'
t 'inside --gpus=2 -n2 srun --gres=none ./shape'
t 'inside --gpus=2 -n1 srun --gpus-per-socket=1 ./shape'
t 'inside --gpus=2 -n3 srun --gpu-bind="mask_gpu:2*2,3" ./shape'
t 'inside --gres=gpu:1 srun --cpus-per-gpu=2 true'
t 'inside --gres=gpu:2 -n4 srun --gpus-per-task=1 true'
t 'inside --gres=gpu:2 -n4 srun --gpus-per-task=1 --cpus-per-gpu=1 true'
t 'inside --gres=gpu:2 -n4 srun --mem-per-gpu=3G true'
t 'inside --gres=gpu:2 -n4 srun -n3 --ntasks-per-gpu=2 true'
t 'inside --gpus=2 srun --gres=gpu:v100:1 true'
t 'inside -n2 srun --cpus-per-gpu=1 true'
