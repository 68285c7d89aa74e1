# A suspended job, a requeued one and a throttled array, in squeue, sacct and sinfo.
occupy -J paused -w node03
ids=$job
as slurm scontrol suspend $job
occupy -J again -w node02
ids+=,$job
again=$job
await_recorded_as $job RUNNING
scontrol requeue $job
await $job PENDING
enqueue -J sweep -p gpu -a 1-4%1
ids+=,$job
await ${job}_1 RUNNING
eventually "sacct -nP -j $job -o JobID | grep -q batch"
settle
t 'squeue -j $ids -S i -o "%i|%j|%t|%R|%Q|%S|%e|%B"'
t 'squeue -j $ids -S i -O Name:\|,RestartCnt:\|,exit_code:\|,NumTasks:\|,tres-alloc:'
t 'squeue -s -j $ids -O StepID:\|,StepState:\|,ArrayJobID:\|,ArrayTaskID:\|,NumTasks:'
t 'sacct -P -j ${ids/,$again/} -o JobID,State,Start,End,Restarts,Priority'
t 'sacct -XnP -j $ids -s s -o JobID'
t 'sacct -XnP -j $again -s rq -o JobID,State,ExitCode'
t 'sacct -XnP -j $job --array -o JobID,State'
t 'sacct -XnP -j ${job}_3'
t 'sinfo -hN -p batch -o "%N %T %C"'
