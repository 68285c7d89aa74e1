# Under GANG, a job that is given another's CPUs waits for its turn, and a higher tier suspends them all.
occupy -J a -p turns -c 8 --mem=1G
first=$job
enqueue -J b -p turns -c 8 --mem=1G
await $job SUSPENDED
enqueue -J c -p turns -c 8 --mem=1G
settle
t 'squeue -S i -o "%j %T %R"'
scancel $first
await $job SUSPENDED
settle
t 'squeue -S i -o "%j %T %R"'
occupy -J d -p above --mem=1G
settle
t 'squeue -S i -o "%j %T %R"'
