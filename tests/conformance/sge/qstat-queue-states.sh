# Disabled and suspended queues.
submit -N card -l gpu=1 -b y -o /dev/null -j y sleep 600 && card=$job && await $job r
as sgeadmin qmod -d short.q >/dev/null
as sgeadmin qmod -sq gpu.q >/dev/null && await $card S
submit -q short.q -b y -o /dev/null -j y true && await_reason $job 'hard queue list' && await_reason $job 'not available'
for command in 'qstat -f' 'qstat -g c -ext' 'qhost -q' 'qselect -qs ds' 'qstat -j $job | sed -n "/^scheduling/,\$p"'; do
  t "$command"
done
as sgeadmin qmod -usq gpu.q >/dev/null
as sgeadmin qmod -e short.q >/dev/null
await_end $job
t 'states $card'
