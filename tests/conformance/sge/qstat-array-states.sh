# An array's waiting tasks share one line for each state.
submit -N gaps -h -t 1-20 -b y true
qdel $job.4 $job.5 $job.7 $job.11-15:2 >/dev/null
t 'qstat'
qdel $job >/dev/null
submit -N holds -t 1-10 -l h_rt=999:0:0 -b y true
qhold $job.2 $job.3 >/dev/null
as sgeadmin qhold -h o $job.4 $job.9 >/dev/null
as sgeadmin qhold -h s $job.5 $job.2 >/dev/null
await_reason $job 'hold state'
t 'qstat'
t 'qstat -s ho'
t 'qstat -j $job | sed -n "/^scheduling/,\$p"'
qdel $job >/dev/null
eventually 'qstat -j | grep -q "no messages"'
t 'qstat -j'
printf '#!/bin/bash\n[ -e again ] && exec sleep 600\nexit 100\n' >job.sh
submit -cwd -t 1-3 job.sh && await $job Eqw
await_record $job 3
t 'qstat'
t 'details $job error'
touch again
qmod -cj $job.2 >/dev/null
await $job r Eqw
t 'qstat'
t 'qstat -r -urg -s r | tail -n +4'
