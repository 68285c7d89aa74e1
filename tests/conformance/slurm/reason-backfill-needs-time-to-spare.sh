# A job as long as the running one would end after the first in line is due, so only a shorter one is backfilled.
occupy -J running -p gpu -n4 -t 20
enqueue -J first -p gpu -n8 -t 20
enqueue -J as-long -p gpu -t 20
occupy -J shorter -p gpu -t 15
settle
t 'squeue -h -S i -o "%j|%T|%r"'
