# A job's shards are on one GPU. One that asks for more than any GPU has is taken, and waits for ever.
t 'sbatch -p gpu -n2 --tres-per-task=gres/shard:3 --wrap true'
t 'sbatch -p gpu --gres=shard:1 --gpus=1 --wrap true'
occupy -J typed -p gpu --gres=shard:T4:2
t 'scontrol -d show job $job | grep -oE "AllocTRES=.*|(JOB_)?GRES=.*"'
t 'srun --jobid=$job true'
t 'srun --jobid=$job --gres=shard:3 true'
t 'srun --jobid=$job --gres=gpu:1 true'
t 'srun --jobid=$job --gres=shard:1 env | grep -E "VISIBLE|ORDINAL|ZE_AFF|_GPUS|SHARDS" | sort'
occupy -J whole -p gpu --gres=gpu:1
t 'scontrol -d show node gpu01 | grep -E "Gres(Used)?=|TRES"'
scancel --me
eventually '[[ -z $(squeue -h) ]]'
enqueue -J wide -p gpu --gres=shard:5
settle
t 'squeue -h -o "%j %T %r"'
scancel --me
enqueue -J alone -p gpu --gres=shard:1 --exclusive
settle
t 'squeue -h -o "%j %T %r"'
