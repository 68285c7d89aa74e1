# What an owner may change in a pending job, and the errors for each field.
submit --hold --wrap true
for change in nice=-5 nice=10 priority=5 numtasks=3 minmemorynode=2G minmemorycpu=100 features=ib \
  features=foo qos=foo account=foo dependency=foo dependency=afterok:999 gres=foo licenses=matlab:1 licenses=foo \
  excnodelist=foo excnodelist=node02 requeue=0 requeue=x starttime=foo deadline=now+1day timemin=2 timemin=9999 \
  timelimit+=5 stdout=/tmp/x stderr=/tmp/e workdir=/ mailtype=end mailuser=a@b admincomment=x contiguous=yes \
  extra=e reservation=foo arraytaskthrottle=2 endtime=now+1hour name=renamed foo; do
  t "scontrol update job=\$job $change"
done
t 'scontrol update jobname=renamed comment=by-name'
t 'as slurm scontrol update job=$job admincomment=seen'
t 'scontrol show job $job'
t 'scontrol update job=$job numnodes=2'
t 'scontrol show job $job | grep -E "Num|TRES"'
t 'scontrol update job=$job'
t 'scontrol update jobid=abc comment=x'
scancel $job
t 'scontrol update job=$job comment=late'
t 'scontrol update job=$job timelimit=5'
submit --hold -t 10 --wrap true
t 'scontrol update job=$job timelimit=20'
t 'scontrol update job=$job timelimit=3-0'
t 'squeue -h -j $job -o %l'
occupy -t 10
t 'scontrol update job=$job timelimit+=5'
t 'scontrol update job=$job jobname=x comment=y nice=4'
t 'as slurm scontrol update job=$job qos=short'
