# An interrupt ends qrsh's job, which is no failure of qrsh's own unless the job was still waiting.
set -m # or a command in the background would ignore SIGINT
for signal in INT TERM; do
  qrsh -cwd -N $signal 'touch started; exec sleep 600' </dev/null >log 2>&1 &
  eventually '[[ -e started ]]' && rm started
  { kill -$signal $! && wait $!; } 2>/dev/null
  echo "$signal: $?"
  await_record $signal
  t 'cat log; record $signal failed exit_status'
done
qrsh -now n -pe smp 999 true </dev/null >log 2>&1 &
eventually 'qstat | grep " qw "'
{ kill -INT $! && wait $!; } 2>/dev/null
echo "waiting: $?"
eventually '[[ -z $(qstat) ]]'
t 'cut -d: -f1,2 log' # the cause that follows varies
