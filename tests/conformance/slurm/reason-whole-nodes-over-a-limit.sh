# An exclusive job is held against its limits by whole nodes while they are still busy, and blocks nothing.
occupy -N2 -w 'node0[1-2]'
enqueue -J whole -p debug -q short --exclusive
occupy -J later -p debug -t 30
enqueue -J wide -p debug -n8
settle
eventually 'shown=$(squeue -h -t PD -S i -o "%j|%r") && [[ $shown != *None* ]]'
t 'echo "$shown"'
