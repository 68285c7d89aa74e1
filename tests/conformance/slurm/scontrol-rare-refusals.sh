# Rarer refusals of scontrol, scancel and squeue, the node state FAIL, and the order of jobs without nodes.
occupy -J second -w node02
occupy -J first -w node01 --exclusive
running=$job
enqueue -J either --hold -p debug,batch
enqueue -J held --hold -A small
t 'squeue -h -S N,i -o %j'
t 'squeue -h -S -N,i -o %j'
t 'squeue -h -S b,i -o %j'
t 'squeue -h -U small -o %j'
t 'squeue -l -o %j'
t 'scancel $running.batch'
t 'scancel ""'
t 'scancel -s 999 $running'
t 'scancel -v -p debug'
t 'scancel -v -n held $running'
t 'scontrol update job $job Dependency=afterok:$job'
t 'scontrol update job $running NumNodes=2'
t 'scontrol notify $job hello'
t 'scontrol write batch_script $job absent/copy'
t 'as slurm scontrol suspend 999999'
t 'as slurm scontrol update NodeName=node0[1,3] State=FAIL Reason=fan'
t 'sinfo -h -N -p batch -t fail -o "%N %t %T %C %E"'
t 'sinfo -hR -o %N'
t 'scontrol show node node03 | grep -oE "State=\S+"'
t 'as slurm scontrol update NodeName=node0[1,3] State=RESUME'
t 'as slurm scontrol update NodeName=node01 State=IDLE'
