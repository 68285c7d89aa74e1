# Only what the scheduler reads raises a job's version; a running job keeps its project and its consumables.
submit -a 209501010000 -C '#X' -b y true
t 'qhold $job; details $job version directive'
t 'qalter -o out -p -1 -cwd $job; details $job version cwd'
t 'qalter -N new -h U $job; details $job version'
t 'qstat -j $job -xml | grep -e execution_time -e directive'
t 'qhold all'
t 'qdel all'
t 'qdel -u "*"'
t 'qhold -h s $job 999'
submit -cwd -l h_vmem=2G -b y sleep 600 && await $job r
t 'qalter -P physics $job'
t 'qalter -l h_rt=600 $job'
t 'qalter -l h_vmem=2G,gpu=1 $job'
