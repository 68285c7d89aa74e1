# The last segment of sbatch's command line holds for every further component of the script.
printf '%s\n' '#!/bin/sh' '#SBATCH -p batch -J a' '#SBATCH hetjob' '#SBATCH -p batch -J b -c1' '#SBATCH hetjob' '#SBATCH -n1' >three
printf '%s\n' '#!/bin/sh' '#SBATCH -p none' '#SBATCH hetjob' '#SBATCH -p none' >lost
parts() { submit -H "$@" && squeue -h -j "$job" -S i -o '%P %j %c' && scancel "$job"; }
t 'parts -p debug -c2 -J z three'
t 'parts -c2 : -c3 -J y three'
t 'parts -c2 : -c3 : -c4 three'
t 'parts -c2 : three'
t 'parts -p batch lost'
