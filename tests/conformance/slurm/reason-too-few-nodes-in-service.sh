# A job that counts more nodes than are in service blocks its partition. One whose tasks need them does not.
view() { settle && squeue -h -t PD -S i -o "%j|%r"; }
as slurm scontrol update NodeName=node03 State=DRAIN Reason=repair
occupy -n16
enqueue -J tasks -n24
enqueue -J small
t 'view'
scancel -t PD -u alice
enqueue -J nodes -N3
enqueue -J small
enqueue -J tasks -n24
t 'view'
scancel -u alice
eventually '[[ -z $(squeue -h) ]]'
# Beside a node that a job has to itself, it seems only to wait for resources.
occupy --exclusive
enqueue -J tasks -n24
t 'view'
