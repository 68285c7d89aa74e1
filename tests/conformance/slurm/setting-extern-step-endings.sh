# The extern step completes however its job ends, unless a node fails; every kind of job has one.
fields=JobID,State,ExitCode,NTasks,AllocTRES,ReqCPUFreq
t 'scontrol show config | grep ^PrologFlags'
submit -N 2 -n 3 --wrap 'srun -n 1 -N 1 sh -c ": >started; exec sleep 300"'
eventually '[[ -e started ]]'
t 'squeue -s -h -j $job -O StepId:20,NumTasks:4,NumCPUs:4,CPUFreq:26,Nodes:12'
t 'scontrol show step $job.extern | sed "s/UserId=[0-9]*/UserId=N/"'
t 'squeue -s --json | jq -c ".steps[] | select(.name == \"extern\") | [.id, .number_cpus, .number_tasks, .srun, .tres.allocation, .task]"'
t 'sstat -nP -j $job.extern -o JobID,NTasks,Nodelist,MaxPages'
t 'scancel $job.extern'
t 'scontrol requeuehold $job'
await $job PENDING
t 'sacct -DP -j $job -o $fields | grep -e extern -e State'
t 'sacct -D --json -j $job | jq -c ".jobs[].steps[] | select(.step.name == \"extern\") | [.state, .nodes, .tasks, .CPU, .task]"'
scancel $job
occupy -w node03 --no-requeue
eventually "squeue -s -h -j $job | grep extern"
as slurm scontrol update NodeName=node03 State=DOWN Reason=broken
await_record $job
t 'sacct -nP -j $job -o $fields'
# A job that ends before its extern step has settled in leaves that step with its own state.
submit -a 1-2 -p gpu --gres gpu:2 --wrap 'sleep 0.4; kill -9 $$'
await_record $job
t 'sacct -nP -j $job -o $fields'
t 'srun -n 2 sh -c "echo \$SLURM_JOB_ID >id; sleep 0.2; exit 2"'
await_record $(<id)
t 'sacct -nP -j $(<id) -o $fields'
