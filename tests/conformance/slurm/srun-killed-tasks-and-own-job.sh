# What srun says of a task that is terminated, what -Q does not silence, and how an allocation is shown.
t 'srun sh -c "kill -TERM \$\$" 2>&1 | grep -v "job [0-9]"'
t 'srun -Q -N 2 -n 1 true'
t 'srun -Q -n 2 -D /nosuch true 2>&1 | grep -c chdir'
t 'salloc -Q -w node03 sh -c "scontrol show job \$SLURM_JOB_ID" | grep -oE "(Requeue|BatchHost|Command)=\S+"'
t 'salloc -Q -p gpu --gpus=2 srun --gres=none sh -c "echo \${CUDA_VISIBLE_DEVICES-none}"'
