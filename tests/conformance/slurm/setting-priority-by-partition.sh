# A job has a priority in each of its partitions. Within a tier it tries the best first, and squeue shows the last.
occupy -p gpu --exclusive
filler=$job
enqueue -J tiers -p best,fair
enqueue -J factors -p gpu,good
settle
t 'sprio -S i,Y -o "%i %r %Y %P"'
t 'squeue -P -t PD -S i,Q -o "%j %P %Q"'
t 'squeue -t PD -S i -o "%j %Q"'
scancel $filler
await $job RUNNING
t 'squeue -t R -S i -o "%j %P %Q"'
