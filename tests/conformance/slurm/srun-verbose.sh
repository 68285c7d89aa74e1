# All that srun -v says of one task, outside a job and inside one.
t 'srun -v -c2 --mem=100 -l false'
eventually '[[ -z $(squeue -h) ]]'
t 'salloc -Q -N2 -n4 -c2 srun -v -n1 -c1 --cpu-bind=cores true'
