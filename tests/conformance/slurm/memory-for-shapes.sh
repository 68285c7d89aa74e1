# A node needs memory for --mincpus, and for the tasks of one socket or core, even if the job takes fewer CPUs.
verdict() { echo "$*: $(sbatch --test-only "$@" --wrap true 2>&1 | sed -E 's/.*(using [0-9]+ processors).*/\1/')"; }
for shape in --ntasks-per-socket={2,3} --ntasks-per-core={2,4} --mincpus={2,6}; do
  for tasks in -n1 -c2; do
    for memory in 2G 3G 5G 9G; do verdict "$shape" "$tasks" --mem-per-cpu=$memory; done
  done
done
t 'sbatch --mem=1G --mem-per-cpu=1G --ntasks-per-gpu=1 --gpus-per-task=1 --wrap true'
t 'sbatch --exclusive --oversubscribe --ntasks-per-gpu=1 --ntasks-per-node=1 --wrap true'
t 'sbatch --mem=1G --mem-per-cpu=1G --exclusive --oversubscribe --wrap true'
# With --mincpus the job is taken all the same, and waits for ever.
submit --mincpus=4 --mem-per-cpu=5G --wrap true
eventually '[[ $(squeue -h -j $job -o %r) != None ]]'
t 'squeue -h -j $job -o "%T %r"'
t 'sbatch --wait -o /dev/null --wrap true'
t 'scancel $job'
