# Jobs that tie on every key come latest start first; those with no start time follow, newest first.
submit -J held-1 --hold --wrap true
submit -J held-2 --hold -p batch,debug --wrap true
submit -J held-3 --hold --wrap true
submit -J early --hold -b 2095-01-01 --wrap true
submit -J late --hold -b 2096-01-01 --wrap true
submit -J sweep --hold -a 1-3 --wrap true
t 'squeue -h -o "%j %P"'
t 'squeue -h -P -o "%j %P"'
t 'squeue -h -r -n sweep -o %i'
t 'squeue -h --start -o "%j %S %e"'
t 'squeue -h -S -S -o %j'
t 'squeue -h -S e -o %j'
t 'SLURM_TIME_FORMAT=relative squeue -h -n early -o %S'
t 'SLURM_TIME_FORMAT=bogus squeue -h -n early -o %S'
submit -J sparse --hold -a $(seq -s , 1 2 59),100 --wrap true
t 'squeue -h -j $job -o "%i %K"'
t 'SLURM_BITSTR_LEN=10 squeue -h -j $job -o "%i %K"'
t 'SLURM_BITSTR_LEN=0 squeue -h -j $job -o "%i %K"'
