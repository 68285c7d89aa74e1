# How settings are spelt back, and two commands' own spellings.
t 'scontrol show config | grep ^MaxNodeCount'
t 'scontrol show partition picky | grep -E "Allow|TRES"'
occupy -w node02 --mail-type=ALL,TIME_LIMIT,TIME_LIMIT_90,TIME_LIMIT_80,TIME_LIMIT_50,ARRAY_TASKS
t 'squeue -h -w blade2 -o %N'
t 'scontrol --json show job $job | jq -c ".jobs[].mail_type"'
t 'as slurm sacctmgr -i modify qos short set MaxTRES=gres/gpu:K80=2'
as slurm sacctmgr -i modify qos short set MaxTRESPerUser=gres/disk=3T MaxTRESPerAccount=gres/disk=3G >/dev/null
t 'sacctmgr -nP show qos short format=MaxTRESPU,MaxTRESPA'
