# A task has its job's variables and folder, qrsh's streams, and an accounting record of its own.
source "$suite/tight.bash"
amend_mpi control_slaves=TRUE job_is_first_task=FALSE
mkdir elsewhere
hold_slots -pe mpi 6 -v OF_JOB=job,BOTH=job
export OF_CALLER=caller BOTH=caller
show='"echo \$OF_JOB \${OF_CALLER-none} \$BOTH \${GIVEN-none} \$NSLOTS; pwd"'
t "cd elsewhere; qrsh -inherit login01 $show; cd .."
t "cd elsewhere; qrsh -inherit -V -cwd login01 $show; cd .."
t "qrsh -inherit -v OF_CALLER,GIVEN=1,NSLOTS=9 -wd /usr login01 $show"
t 'qrsh -inherit login01 "env | grep -E \"^(JOB_[INS]|RE|PE|NHO|NQU|QUEUE|HOSTN|ENVI|ARC|SGE_(STD|CWD|TASK_ID|O_WORK))\" | sort"'
t 'qrsh -inherit login01 "basename \$TMPDIR; test -d \$TMPDIR && umask && ulimit -v"'
t 'echo input | qrsh -inherit -verbose localhost "cat; echo error >&2; exit 3" 2>&1 | sed s/localhost/login01/ | sort'
t 'qrsh -inherit -nostdin -noshell login01 echo "a  \$HOME"'
t 'qrsh -inherit -noshell login01 nope'
t 'qrsh -inherit -wd /nope login01 true'
t 'qrsh -inherit login01 exit 100'
await_record $job 10
t 'record $job exit_status | sort'
t 'record $job qname hostname jobname granted_pe slots failed category | sort | uniq -c'
t 'qacct -m -j $job'
t 'states $job'
