# Suspending and rescheduling jobs, and the states of queues.
submit -cwd -b y sleep 60
await $job r
for action in -sj -sj -usj -usj -cj -rj -d; do t "qmod $action \$job; states \$job"; done
t 'qmod -s sleep'
t 'qmod -sj'
t 'qmod -d all.q'
t 'qmod -d nope'
t 'as sgeadmin qmod -d gpu.q'
t 'as sgeadmin qmod -d gpu.q@login01'
t 'as sgeadmin qmod -e "*"'
t 'as sgeadmin qmod -cq gpu.q'
t 'as sgeadmin qmod -sq all.q; states $job'
t 'as sgeadmin qmod -usq all.q; states $job'
