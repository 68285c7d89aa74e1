# qrsh -inherit needs a running parallel job of this user, whose environment lets the cluster start its tasks.
source "$suite/tight.bash"
t 'qrsh -inherit login01 true'
t 'qrsh -inherit -l h_rt=1 login01 true'
t 'JOB_ID=x qrsh -inherit login01 true'
t 'JOB_ID=5 qrsh -inherit login01 true'
t 'JOB_ID=5 SGE_TASK_ID=x qrsh -inherit -verbose login01 true'
export JOB_ID=5 SGE_TASK_ID=undefined
t 'qrsh -inherit'
t 'qrsh -inherit login01'
t 'qrsh -inherit login01 true'
for option in '-l h_rt=1' '-pe mpi 2' '-now n' '-b y' '-N name' -bad; do t "qrsh -inherit $option login01 true"; done
hold_slots -pe mpi 2
t 'qrsh -inherit login01 true'
qdel $job >/dev/null && await_end $job
amend_mpi control_slaves=TRUE
hold_slots
t 'qrsh -inherit login01 true'
hold_slots -pe mpi 2
t 'qrsh -inherit nowhere true'
t 'as bob qrsh -inherit login01 true'
t 'SGE_TASK_ID=2 qrsh -inherit login01 true'
t 'qrsh -inherit LOGIN01 echo taken'
hold_slots -pe mpi 2 -t 3
t 'qrsh -inherit login01 true'
t 'SGE_TASK_ID=3 qrsh -inherit login01 "echo \$SGE_TASK_ID"'
