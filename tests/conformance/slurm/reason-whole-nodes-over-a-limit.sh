# An exclusive job is held against its limits by whole nodes while they are still busy, and blocks nothing.
occupy -N2 -w 'node0[1-2]'
enqueue -J whole -p debug -q short --exclusive
occupy -J later -p debug -t 30
enqueue -J wide -p debug -n8
settle
eventually 'shown=$(squeue -h -t PD -S i -o "%j|%r") && [[ $shown != *None* ]]'
t 'echo "$shown"'

# Nodes that are out of service are not counted so.
as slurm scontrol update NodeName=node03 State=DRAIN Reason=repair
scancel -t PD -u alice
enqueue -q short -t 10 -n4 -N2 --exclusive -x node01
settle
eventually 'shown=$(squeue -h -j $job -o %r) && [[ $shown != None ]]'
t 'echo "$shown"'
