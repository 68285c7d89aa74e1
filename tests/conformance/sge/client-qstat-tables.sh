# The plain qstat calls of Nextflow, Parsl, Toil, Cylc, batchtools and Cromwell.
t 'qstat -u $USER -s p'
t 'qstat -q all.q'
submit -cwd -N nf-align_1 -o /dev/null -j y -notify -q all.q -b y sleep 600 && running=$job && await $job r
submit -N nf-align_2 -q short.q -l h_rt=02:00:00 -b y true && await_reason $job 'cluster queue'
submit -h -N array -t 1-3 -b y true
t 'qstat'
t 'qstat -q all.q'
t 'qstat -u $USER -s p'
t 'qstat -u $USER -s rs'
t 'qstat -j $running >/dev/null'
qdel $running >/dev/null && await_end $running && await_record $running
t 'qstat -j $running'
t 'qacct -j $running | grep -E "^(failed|exit_status)"'
