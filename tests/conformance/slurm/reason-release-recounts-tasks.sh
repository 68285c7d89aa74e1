# Any change to a waiting job, a hold or release too, makes its tasks its nodes times its count for each node or GPU.
counts() { scontrol -o show job "$job" | grep -oE '(NumCPUs|NumTasks|ReqTRES)=[^ ]*' | xargs; }
later() { submit --hold --begin=2095-01-01 "$@" --wrap true; }
t 'later -N2 -n12 --ntasks-per-node=4; counts; scontrol release $job; counts'
t 'later -n4 --ntasks-per-node=3; scontrol hold $job; counts'
t 'later -N1 -n6 -c2 --ntasks-per-node=4; scontrol update JobId=$job Comment=x; counts'
t 'later -N1-2 -n5 --ntasks-per-node=2; scontrol release $job; counts'
t 'later -p gpu -G4 --ntasks-per-gpu=2; counts; scontrol release $job; counts'

submit --hold -o tasks -N2 -n12 --ntasks-per-node=4 --wrap 'echo $SLURM_NTASKS $SLURM_TASKS_PER_NODE'
scontrol release "$job"
await_record "$job"
t 'cat tasks'

# A job that wants more CPUs than its partition has is changed, but with an error.
submit --hold -n25 --wrap true
t 'scontrol update JobId=$job Comment=wide'
t 'scontrol release $job'
t 'squeue -h -j $job -o "%k %r"'
t 'later -n25 -p maint; scontrol release $job'

# A job that was sized for one task never finds the CPUs for its new ones.
enqueue --hold -n1 -c2 --ntasks-per-node=2
scontrol release "$job"
settle
t 'squeue -h -j $job -o "%T %r"'
