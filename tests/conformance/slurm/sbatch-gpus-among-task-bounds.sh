# GPUs with counts of tasks for each socket or core, with --overcommit, and with least CPUs.
# verdict ARGS...: what --test-only finds, and whether the job is taken.
verdict() {
  sbatch --test-only "$@" --wrap true 2>&1 | sed "s/.* using /using /"
  submit --begin=2095-01-01 "$@" --wrap true 2>/dev/null && echo taken && scancel "$job"
}
# A count of GPUs that divides the tasks ties the CPUs to them, in whole groups of tasks.
t "verdict -p gpu -G3 -n3 --ntasks-per-socket=2"
t "verdict -p gpu -G3 -n4 --ntasks-per-socket=3"
t "verdict -p gpu -G4 -N1 -n4 --ntasks-per-core=3"
t "verdict -p gpu -G1 -n6 --mincpus=8"
t "verdict -p gpu -G3 -n4 --mincpus=8"
t "verdict -p gpu -G4 -c3 --mincpus=8"
t "verdict -p gpu -G4 -N1 -c2 --ntasks-per-socket=3 --mincpus=8"
t "verdict -p gpu -G2 -n3 --cpus-per-gpu=1 --ntasks-per-socket=3"
# Tasks with GPUs of their own.
t "verdict -p gpu --gpus-per-task=1 -n4 --ntasks-per-core=3"
t "verdict -p gpu --gpus-per-task=1 -n4 --ntasks-per-socket=2 --ntasks-per-core=3"
t "verdict -p gpu --gpus-per-task=1 -n2 --ntasks-per-socket=3 --exclusive"
t "verdict -p gpu --gpus-per-task=1 --gpus-per-node=4 -N1"
t "verdict -p gpu --gpus-per-task=1 --gpus-per-node=2 -n2 -O"
# Overcommitted tasks.
t "verdict -p gpu -G2 -n6 -c2 -O --exclusive"
t "verdict -p gpu -G4 -N1 -n8 --ntasks-per-socket=2 -O"
t "verdict -p gpu -G2 -c3 --ntasks-per-socket=4 -O"
t "verdict -p gpu -G3 --ntasks-per-gpu=1 -O"
t "verdict -p gpu -G3 --ntasks-per-node=8 -O --mem-per-cpu=5G"
t "verdict -p gpu -G3 -N1 --cpus-per-gpu=1 --ntasks-per-gpu=3 -O"
# --ntasks-per-gpu adds tasks, but CPUs only if there is not one for each.
t "verdict -p gpu --gpus-per-node=2 -n1 -c4 --ntasks-per-gpu=1"
t "verdict -p gpu -G2 -n2 -c2 --ntasks-per-gpu=2"
t "verdict -p gpu -G2 -N1 -c2 --ntasks-per-gpu=2"
t "verdict -p gpu -G2 -n4 --ntasks-per-gpu=1 --exclusive"
# GPUs for each socket.
t "verdict -p gpu --gpus-per-socket=1 --sockets-per-node=2 -n1 -O"
t "verdict -p gpu --gpus-per-socket=2 --sockets-per-node=1 --cpus-per-gpu=2 --ntasks-per-socket=3"
t "verdict -p gpu --gpus-per-socket=1 --sockets-per-node=1 -n2 --hint=nomultithread"
