# Nodes fill in order, unless a count for each node or spare CPUs even the tasks out.
layout() {
  submit -o layout "$@" --wrap 'echo "$SLURM_JOB_NODELIST tasks=$SLURM_TASKS_PER_NODE cpus=$SLURM_JOB_CPUS_PER_NODE"' &&
    await "$job" COMPLETED && cat layout
}
t 'layout -N 2 -n 5'
t 'layout -N 1-3 -n 5'
t 'layout -N 2-3 --use-min-nodes'
t 'layout -n 7 --ntasks-per-node=3'
t 'layout -n 9 --mincpus=3'
t 'layout -n 6 --ntasks-per-socket=2'
t 'layout -n 5 --mem-per-cpu=8000'
t 'layout -n 9 -w node03'
t 'layout -N 1 -w "node[02-03]"'
t 'layout -n 12 --exclusive'
t 'layout -N 2 -n 21 --overcommit'
t 'layout -C "intel*2"'
t 'layout -p gpu --gpus=2 --cpus-per-gpu=3'
t 'layout --exclusive --mem-per-cpu=4000'
t 'layout --contiguous -N 2 -x node02'
