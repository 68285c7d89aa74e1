# What is left to see of an array's tasks that were cancelled before they started.
submit --hold --array=0-9 --wrap true
eventually "sacct -nj $job | grep -q ."
t 'scancel ${job}_3'
t 'scancel "${job}_[5-7]"'
t 'squeue -h -t all -j $job -o "%i %T"'
t 'scancel -v ${job}_3'
t 'scancel -s KILL ${job}_1'
t 'scancel $job'
await_record $job
t 'squeue -h -t all -j $job -o "%i %T"'
t 'sacct -nXP -j $job -o JobID%30,State'
