# EnforcePartLimits judges a changed job only if its partition, QoS or account is new.
enqueue -H -p picky
t 'scontrol update job $job NumNodes=2'
t 'as slurm scontrol update job $job TimeLimit=45'
t 'scontrol update job $job Partition=debug'
t 'squeue -h -j $job -o "%P %D %l"'
enqueue -H -p picky
t 'scontrol update job $job QOS=short'
t 'scontrol update job $job MinMemoryNode=3000'
t 'squeue -h -j $job -o "%q %m"'
submit --wrap 'exit 7'
await $job SPECIAL_EXIT
t 'squeue -h -j $job -o "%t %R"'
