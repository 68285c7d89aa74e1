# Why srun --immediate gives up on nodes that are out of service or closed to it, and on a job that it may not see.
as slurm scontrol update NodeName=node03 State=DRAIN Reason=repair
t 'srun -I -w node03 true'
t 'srun -I -N 3 true'
t 'srun -I -p private true'
t 'srun -I -p debug -N 2 true'
t 'srun -I -p picky true'
enqueue_as bob
eventually 'as bob squeue -h -t R | grep .'
t 'srun --jobid=$job true'
as bob scancel $job
