# qmod -f words its answer by whether the job was suspended.
submit -N sleeper -b y 'exec sleep 300'
await $job r
t 'qmod -f -usj $job'
t 'qmod -f -sj $job; qmod -f -sj $job'
t 'qmod -f -usj $job'
