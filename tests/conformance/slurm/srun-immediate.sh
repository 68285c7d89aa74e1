# A job that cannot start immediately is refused, but keeps its id and stays on record as failed.
t 'srun -I -q short -t 900 true'
occupy -N 3 --exclusive
t 'srun -I -J hasty true'
t 'salloc -I -J hasty true 2>&1 | sort'
t 'squeue -h -t all -n hasty -j $((job + 1)),$((job + 2)) -O State,Reason,exit_code'
await_record $((job + 1))
t 'sacct -nP -j $((job + 1)) -o State,ExitCode,Start,NodeList'
enqueue
settle
t 'srun -I true'
t 'as bob srun --jobid=$((job - 3)) true'
