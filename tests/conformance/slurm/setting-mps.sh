# Jobs with mps share one GPU of a node at a time.
t 'sbatch -p gpu --gres=mps:201 --wrap true'
t 'sbatch -p gpu --gres=mps:1,gpu:1 --wrap true'
t 'sbatch -p gpu --gres=mps:1 --gpu-freq=high --wrap true'
occupy -J first -p gpu --gres=mps:60
t 'srun --jobid=$job env | grep -E "VISIBLE|ORDINAL|_GPUS|MPS" | sort'
occupy -J second -p gpu --gres=mps:40
enqueue -J third -p gpu --gres=mps:10
settle
t 'squeue -h -S i -o "%j %b %T %r"'
t 'scontrol -d show node gpu01 | grep -E "Gres(Used)?="'
