# scontrol update takes "Key Value" for a job, += only for the time limit, and keeps the changes before a refused one.
name=$(mktemp -u job.XXXXXX)
enqueue --hold -J $name -t 10
shown() { scontrol show job $job | grep -oE "\b($1)=[^ ]*" | xargs -d '\n'; }
t 'scontrol update timelimit 5 job $job comment a=b ni; shown "TimeLimit|Comment|Nice"'
t 'scontrol update jobid=$job timelimit +5; shown TimeLimit'
t 'scontrol update jobid=$job switches=1@5 delayboot=5 resetaccruetime numnodes=all; shown "Switches|DelayBoot"'
for words in comment comment+=x 'timelimit = 5' nice=2147483646 partition= account= qos= numcpus=0 numcpus=x numnodes=0 cpuspertask=0 \
  cpuspertask=70000 mailtype=bad gres=none trespernode=gpu:1 tresbind=x burstbuffer=x clusters=ref mcslabel=x userid=nosuch; do
  t "scontrol update jobid=\$job $words"
done
t 'scontrol update timelimit+=5 jobid=$job'
t 'scontrol update jobid=$job,$job timelimit+=5'
t 'scontrol update jobid=1 timelimit+=5'
t 'scontrol update jobname=nope comment=x'
t 'scontrol update jobid=$job+0 comment=x'
t 'scontrol update jobname $name userid alice comment byname; shown Comment'
t 'scontrol update jobid=$job mailuser=late nice=-5 comment=early timelimit=7; shown "TimeLimit|Comment|MailUser"'
t 'scontrol update jobid=$job partition=gpu tresperjob=gres/gpu:2; shown "Partition|TresPerJob"'
t 'echo "update jobid=$job comment=\"a b\"" | scontrol >/dev/null; squeue -h -j $job -o %k'
enqueue --hold -a 1-5%2 -t 10
t 'scontrol update jobid=${job}_2-3 timelimit=5; squeue -h -r -j $job -S i -o %l'
t 'scontrol update jobid=${job}_\* timelimit=5'
t 'scontrol update jobid=${job}_4 arraytaskthrottle=3'
t 'scontrol update jobid=$job arraytaskthrottle=-1'
occupy
t 'scontrol update jobid=$job partition=batch'
t 'scontrol update jobid=$job licenses=matlab'
