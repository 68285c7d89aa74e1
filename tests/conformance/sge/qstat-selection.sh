# Options that select queues also hide the pending jobs that none of those queues would suit.
names() { qstat "$@" | awk 'NR > 2 { print $3, $5 }'; }
submit -N in_all -q all.q -b y -o /dev/null -j y sleep 600 && first=$job && await $job r
submit -N in_short -q short.q -b y -o /dev/null -j y sleep 600 && await $job r
qmod -sj $job >/dev/null && await $job s
submit -h -N anywhere -b y true
submit -h -N long -l h_rt=2:0:0 -b y true
submit -h -N mpi -pe mpi 2 -b y true
submit -h -N gpu -l gpu=1 -b y true
submit -N after -hold_jid $first -b y true
submit -N later -a 209901010000 -b y true
for options in '-q short.q' '-q "*@login01" -s rs' '-l h_rt=2:0:0' '-l gpu=1' '-pe mpi' '-U bob -s r' '-qs d' '-s s' '-s hu' '-s hj' \
  '-s ha' '-s h' '-s r -s s' '-u "a*" -s r' '-u bob alice -s r'; do
  t "names $options"
done
t 'qstat -f -ne -s s'
t 'qstat -F h_vmem,slots,gpu,h_rt,qname -s r'
t 'qstat -F h_vmem,slots -q gpu.q -s r -xml | grep -v -e load_avg -e arch'
t 'qstat -F -q gpu.q -s r | grep -v hl:'
t 'qstat -g c -l gpu=1'
t 'qstat -g c -ext -xml -q gpu.q | grep -v "<load>"'
t 'qselect'
t 'qselect -l gpu=1'
t 'qselect -pe mpi'
t 'qselect -qs d'
t 'qselect -q "s*,g*"'
echo '-s s' >~/.sge_qstat
t 'names'
t 'names -s r'
