# What each word of PrivateData keeps from a user, and what a coordinator still sees.
as slurm scontrol create reservation=his start=2095-01-01 duration=10 users=bob nodes=node01 >/dev/null
as slurm scontrol create reservation=ours start=2095-01-02 duration=10 accounts=small nodes=node01 >/dev/null
enqueue_as bob -J running
eventually "[[ \$(as bob squeue -h -j $job -o %T -S i) == RUNNING ]]"
running=$job
enqueue_as bob -J held -H -A chem
t 'scontrol show config | grep ^PrivateData'
t 'sinfo'
t 'scontrol show node node01'
t 'scontrol show partition'
t 'sinfo -T'
t 'scontrol show reservation his'
t 'squeue -o %j'
t 'squeue -S i -o %j'
t 'squeue -S i -w node01'
t 'squeue -s'
t 'squeue -S i --only-job-state'
t 'scontrol show job'
t 'scontrol show step $running.0'
t 'sstat -n -j $running -o JobID'
t 'scancel -s USR1 $running'
t 'scancel -u bob'
t 'scontrol hold $job'
t 'sshare -a -P -o Account,User'
t 'scontrol show assoc_mgr flags=users,assoc | grep -oE "^UserName=[a-z]*|Account=\S* UserName=[a-z]*"'
await_recorded_as $running RUNNING
t 'sacct -aXnP -j $running -o JobName,User'
as slurm sacctmgr -i add coordinator account=chem names=alice >/dev/null
eventually 'squeue -h -S i | grep -q .'
t 'squeue -S i -o %j'
t 'sshare -a -P -o Account,User'
as slurm sacctmgr -i remove coordinator account=chem names=alice >/dev/null
as bob scancel $running $job
