# A task ends with its job, and a task that is killed by a signal ends the job.
source "$suite/tight.bash"
amend_mpi control_slaves=TRUE job_is_first_task=FALSE
cat >leaves.sh <<'SCRIPT'
#!/bin/sh
"$SGE_ROOT/bin/$ARC/qrsh" -inherit login01 'echo $$ >task; exec sleep 600' &
until [ -s task ]; do sleep 0.1; done
SCRIPT
submit -cwd -pe mpi 2 leaves.sh
await_end $job && await_record $job
t 'qacct -m -j $job | grep ^exit_status'
t 'kill -0 $(cat task) 2>/dev/null'
hold_slots -pe mpi 2
t 'qrsh -inherit login01 exit 143'
t 'qrsh -inherit login01 "kill \$\$"'
await_record $job 3
t 'record $job failed exit_status | sort'
