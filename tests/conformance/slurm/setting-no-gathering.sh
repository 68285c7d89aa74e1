# Without a plugin to gather them, no step has any CPU time or memory.
submit --wrap 'srun sh -c ": >started; until [ -e go ]; do sleep 0.05; done"'
eventually '[[ -e started ]]'
t 'sstat -aP -j $job -o JobID,MaxRSS,MaxVMSize,TRESUsageInTot'
touch go
await_record $job
t 'sacct -P -j $job -o JobID,State,MaxRSS,AveRSS,MaxRSSNode,TotalCPU,UserCPU,AveCPU,MaxDiskRead,TRESUsageInTot'
t 'sacct -j $job --env-vars'
t 'scontrol show config | grep ^JobAcctGatherType'
