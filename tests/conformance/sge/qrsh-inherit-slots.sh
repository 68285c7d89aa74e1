# A host takes as many tasks as the job has slots there, of which the script may be the first.
source "$suite/tight.bash"
occupy() { qrsh -inherit login01 "touch busy$1; exec sleep 600" </dev/null >/dev/null 2>&1 & eventually "[[ -e busy$1 ]]"; }
amend_mpi control_slaves=TRUE
hold_slots -pe mpi 2
t 'qstat -g t'
occupy 1
t 'qrsh -inherit login01 true'
qdel $job >/dev/null
wait $!
await_end $job
amend_mpi control_slaves=TRUE job_is_first_task=FALSE accounting_summary=TRUE
t 'qconf -sp mpi'
hold_slots -pe mpi 2
t 'qstat -g t | cut -c9-'
occupy 2
t 'qrsh -inherit login01 echo second'
occupy 3
t 'qrsh -inherit login01 true'
qdel $job >/dev/null
wait
await_record $job
t 'record $job failed exit_status'
