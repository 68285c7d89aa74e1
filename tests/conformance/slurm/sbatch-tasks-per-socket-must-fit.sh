# One socket's tasks must fit on a node, however few the job has; a down partition's nodes are still counted.
t 'sbatch -Q --begin=2095-01-01 --ntasks-per-socket=2 -c 4 --wrap true'
t 'sbatch -Q --begin=2095-01-01 --ntasks-per-socket=2 -c 5 --wrap true'
t 'sbatch -Q --begin=2095-01-01 --ntasks-per-socket=3 -c 3 -n 1 --wrap true'
t 'submit --begin=2095-01-01 -p maint -n 4 --wrap true; scontrol show job $job | grep -o "NumNodes=[^ ]*"'
