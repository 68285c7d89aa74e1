# GPUs that are tied to tasks leave a node with only those tasks' CPUs, which may be fewer than it must have.
gpus() { sbatch -Q -p gpu --begin=2095-01-01 "$@" --wrap true; }
t 'gpus -G 2 --gpus-per-task=1 -c 2'
t 'gpus -G 3 --gpus-per-task=1 -c 2'
t 'gpus -G 2 -n 2 --ntasks-per-node=3'
t 'gpus -G 2 -n 3 --ntasks-per-node=4'
t 'gpus -G 4 -n 1 --mincpus=2'
t 'gpus -G 4 -n 2 --mincpus=6'
t 'gpus -G 4 -n 2 -c 2 --mincpus=6'
t 'gpus --gpus-per-task=1 -n 2 --mincpus=3'
t 'gpus --gpus-per-task=1 -n 2 --ntasks-per-node=3'
t 'gpus --gpus-per-task=1 -n 1 --ntasks-per-socket=2'
