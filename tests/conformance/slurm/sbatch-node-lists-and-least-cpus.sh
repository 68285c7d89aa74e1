# A list longer than the least number of nodes is a choice. --mincpus adds no CPUs to a given number of tasks.
layout() {
  submit -o layout "$@" --wrap 'echo "$SLURM_JOB_NODELIST tasks=$SLURM_TASKS_PER_NODE cpus=$SLURM_JOB_CPUS_PER_NODE"' &&
    await "$job" COMPLETED && cat layout
}
t 'layout -w node01,node03 -N 1-3'
t 'layout -w node01,node03 -N 2-3'
t 'layout -w "node0[1-2]" -x "node0[2-3]" -N 1-3'
t 'layout -w "node0[1-2]" -x "node0[2-3]" -N 2'
t 'layout -N 2 --mincpus=3'
t 'layout -N 2 -n 2 --mincpus=3'
t 'layout -n 1 --mincpus=3'
t 'layout -N 2 -n 2 -c 2 --mincpus=5'
t 'layout -n 2 --mincpus=3'
t 'layout -N 2 -n 4 --mincpus=3'
t 'layout -N 2 -n 5 --mincpus=3'
t 'layout -N 2 -n 7 --mincpus=3'
t 'layout -n 2 -O --mincpus=3'
t 'layout -N 2 -O --mincpus=3'
