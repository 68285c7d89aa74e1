# A bad dependency is found before an impossible node request; a held job's dependencies are not looked at.
submit --hold --wrap true && plain=$job
submit --hold --array=1-3 --wrap true && array=$job
depends() { submit --hold -d "$1" --wrap true && squeue -h -j $job -o %E; }
t 'sbatch -d junk -N 9 --wrap true'
t 'sbatch -d afterok:999999 --mem=1T --wrap true'
t 'sbatch -d junk -x node09 --wrap true'
t 'depends "$plain?$array"'
t 'depends "afterok:${plain}_*"'
t 'depends "afterok:${array}_[1-2]"'
t 'depends afterany:999999'
t 'depends afterok:$plain'
t 'scontrol update JobId=$job Dependency=afterok:$job'
t 'scancel $plain; settle; squeue -h -j $job -o "%r %E"'
t 'scontrol release $job; settle; squeue -h -j $job -o "%r %E"'
