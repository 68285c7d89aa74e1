# A session is a login shell in the home folder. It is told nothing of its job, which ends when it does.
# Input goes to a shell without a terminal, since 8.1.9 loses what comes before a terminal is ready.
t 'echo "echo \$0 \${JOB_ID-none} \${MINE-none}; pwd; umask; echo error >&2; exit 3" | MINE=1 qlogin -pty n'
t 'echo "exit 4" | qrsh -pty n'
t 'echo "kill -9 \$\$" | qrsh -pty n -verbose -now n -N killed'
await_record QLOGIN && await_record QRLOGIN && await_record killed
for name in QLOGIN QRLOGIN killed; do t "record $name failed exit_status category"; done

mkfifo input
session() {
  "$@" -pty n <input >log 2>&1 &
  exec 3>input
  echo "touch $PWD/started" >&3
  eventually '[[ -e started ]]' && rm started
  job=$(qstat | awk 'NR == 3 { print $1 }') && await $job r
}
session qlogin -pe smp 2
t 'qstat'
t 'details $job job_name std script job_type restart parallel; qstat -xml -j $job | grep -E "JB_(type|script_file)"'
t 'qdel $job'
wait $!
echo "deleted: $?"
await_record $job
t 'cat log; record $job failed exit_status'

session qrsh
t 'details $job job_name; qstat -xml -j $job | grep JB_type'
{ kill -9 $! && wait $!; } 2>/dev/null
await_record $job
t 'record $job failed exit_status'

session qrsh -l h_rt=2
wait $!
echo "out of time: $?"
await_record $job
t 'record $job failed exit_status'
