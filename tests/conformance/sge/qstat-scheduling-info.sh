# Why a job waits, for each kind of request, beside a job that holds two of all.q's slots.
why() { qstat -j "$1" | sed -n '/^scheduling/,$p'; }
submit -q all.q -pe smp 2 -b y -o /dev/null -j y sleep 600 && first=$job && await $job r
for request in '-q all.q -pe smp 5' '-pe mpi 5' '-pe mpi 1000' '-pe smp 2 -l h_vmem=63G' '-pe smp 2 -l gpu=3' '-l gpu=3' '-l arch=none' \
  '-l qname=none' '-q short.q -l h_vmem=65G' '-a 209901010000' '-hold_jid $first'; do
  eval "submit $request -b y true" && await_reason $job scheduling
  t "why \$job # $request"
  qdel $job >/dev/null
done
submit -q short.q -pe smp 4 -b y -o /dev/null -j y sleep 600 && await $job r
submit -h -b y true
submit -q short.q -b y true && await_reason $job 'hard queue list'
t 'why $job'
t 'qstat -j'
t 'qstat -j $job -xml | sed -n "/<messages>/,\$p"'
