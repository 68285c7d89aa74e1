# A job that nodes out of service keep waiting is told which of them are down.
view() { settle && squeue -h -t PD -S i -o "%j|%r"; }
as slurm scontrol update NodeName=node02,gpu01 State=DOWN Reason=broken
enqueue -J tasks -n24
enqueue -J named -w node02
t 'view'
as slurm scontrol update NodeName=node03 State=DRAIN Reason=repair
enqueue -J drained -w node03
t 'view'
