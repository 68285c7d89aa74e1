# The submit plugins that need no script.
t 'sbatch --wrap true'
t 'sbatch -p nosuch --wrap true'
t 'srun true'
t 'sbatch -t 0 --wrap true'
t 'sbatch -Q -H -J chosen -t 5 -p debug --wrap true'
submit -H -J anywhere -t 5 --wrap true
t 'squeue -S i -o "%j %P"'
t 'scontrol update job $job timelimit=unlimited'
t 'scontrol update job $job timelimit=4'
