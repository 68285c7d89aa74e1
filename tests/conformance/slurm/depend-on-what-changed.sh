# A task cancelled before it started fails afterok on its array, and renaming a job frees its singleton.
submit --hold --array=1-3 --wrap true && array=$job
submit -d afterok:$array --wrap true
t 'scancel ${array}_2; scontrol release $array'
eventually '[[ $(squeue -h -j $job -o %r) != @(None|Dependency) ]]'
t 'squeue -h -t all -j $job -o "%T %r %E"'
occupy -J same && first=$job
enqueue -J same -d singleton
t 'scontrol update JobId=$first JobName=other'
await $job RUNNING
