# A cli_filter.lua reads the user's variables and the script's directives, and job_submit.lua sees what it has made of them.
printf '#!/bin/sh\n#SBATCH --gres=gpu:1\n#SBATCH -A budget -t 5\n' >gpu.sh
t 'PROJECT=small sbatch -H -J variable --wrap true'
t 'PROJECT=small sbatch -H gpu.sh'
t 'sbatch -H -J whole --exclusive --wrap true'
t 'sbatch -H -J array -a 1-2 -G1 --wrap true'
t 'sbatch -H -J het -n1 : -G1 --wrap true'
t 'srun -t 2:00:00 true'
t 'salloc -t 61 true'
t 'squeue -S j,P -o "%j %P %a %m %k"'
