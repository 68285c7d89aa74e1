# An array's tasks are preempted from the first, though the last has the lowest id. A grace time cannot be stretched.
submit -p low -a 1-4 -c 2 --wrap ': >started-$SLURM_ARRAY_TASK_ID; exec sleep 300'
eventually '(($(ls started-* | wc -l) == 4))'
occupy -p high -w node01 -c 4
t 'squeue -h -p low -t R -S i -o %K'
occupy -p patient --exclusive
patient=$job
enqueue -p high -w node02
eventually 'scontrol show job $patient | grep PreemptTime=2'
t 'as slurm scontrol update job $patient TimeLimit=100'
