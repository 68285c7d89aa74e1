# Tasks that have GPUs cannot always share CPUs.
gpus() { sbatch -Q -p gpu --begin=2095-01-01 --overcommit "$@" --wrap true; }
t 'gpus --gpus-per-task=1 -n 1'
t 'gpus --gpus-per-task=1 -n 2'
t 'gpus -G 1 -n 12'
t 'gpus -G 1 -N 1 -n 9'
t 'gpus -G 1 -N 1 -n 10'
t 'gpus -G 1 --ntasks-per-gpu=1'
t 'gpus -G 2 --ntasks-per-gpu=1'
t 'gpus --gpus-per-node=3 --ntasks-per-gpu=2'
t 'gpus --gpus-per-node=3 --ntasks-per-gpu=2 -c 2'
t 'gpus --gpus-per-node=1 --ntasks-per-gpu=2 -n 6'
