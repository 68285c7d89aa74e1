# With --overcommit and --cpus-per-task, several tasks on a shared node are taken and never start.
enqueue -O -n 2 -c 1 -t 5 && stuck=$job
await_reason $stuck
for options in '-n 9' '-n 1 -c 4' '-N 2 -n 2 -c 2' '-n 2 -c 2 --exclusive'; do
  submit -o /dev/null -O $options --wrap true && await $job COMPLETED
done
t 'squeue -h -o "%i %T %r"'
t 'sbatch --test-only -O -n 2 -c 1 --wrap true'
