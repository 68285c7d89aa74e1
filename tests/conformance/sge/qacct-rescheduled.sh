# A job that is taken off its host leaves a record with no times, and is shown with an R.
submit -r y -b y -o /dev/null -j y sleep 600 && first=$job && await $job r
submit -a 209901010000 -hold_jid $first -b y true && await_reason $job scheduling
t 'details $job scheduling'
t 'qstat -j $first.1 | grep ^job_number'
t 'qstat -j "$first x" >/dev/null'
qhold $first >/dev/null
qmod -rj $first >/dev/null
await $first hRq && await_record $first
t 'qstat'
t 'record $first start_time end_time failed exit_status ru_wallclock'
qrls $first >/dev/null
await $first Rr
t 'states $first'
