# A job without a time limit takes the default of the partition that it is moved to; deadlines have refusals of their own.
enqueue -p maint
t 'scontrol update JobId=$job Partition=debug'
await $job RUNNING
t 'squeue -h -o "%P %l"'
t 'sbatch --begin=2091-01-01 --deadline=2090-01-01 --wrap true'
t 'sbatch --deadline=now+30minutes -t 60 --time-min=40 --wrap true'
