# A suspended job lends its CPUs, but not its memory or its GPUs, even on a node where nothing else runs.
pause() { occupy "$@" && as slurm scontrol suspend "$job" && await "$job" SUSPENDED; }
try() { enqueue "$@" && settle && settle && squeue -h -j "$job" -o %T && scancel "$job" && await "$job" CANCELLED; }
pause -w node01 -n 8 --mem=12000
t 'try -w node01 -n 8 --mem=4000'
t 'try -w node01 --mem=4001'
t 'try -w node01 --exclusive --mem=4000'
pause -p gpu --gres=gpu:3 --mem=1000
t 'try -p gpu --gres=gpu:1 --mem=1000'
t 'try -p gpu --gres=gpu:2 --mem=1000'
t 'try -p gpu --exclusive --gres=gpu:1 --mem=1000'
t 'try -p gpu --exclusive --mem=1000'
