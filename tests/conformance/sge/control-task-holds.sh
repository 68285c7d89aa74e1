# Held tasks are listed at whatever step fits them, and released ones start in the order of their numbers.
submit -cwd -a 209501010000 -t 1-7 -tc 1 -o order -j y -N tasks -b y 'echo $SGE_TASK_ID'
t 'qhold $job.1-7:3 $job.9'
t 'qstat'
t 'qhold -h s $job.2-3'
t 'qrls $job'
qdel $job >/dev/null
submit -cwd -a 209501010000 -t 1-4 -tc 1 -o order -j y -N tasks -b y 'echo $SGE_TASK_ID'
t 'qhold $job.2-3; qhold $job; qrls $job'
qalter -a 202001010000 $job >/dev/null
await_end $job
t 'cat order'
submit -h -t 1-2 -N first -b y true
submit -t 1-2 -hold_jid first -hold_jid_ad first -b y true
await_reason $job 'hold state'
t 'qstat -pri -xml | grep -c JAT_ntix'
