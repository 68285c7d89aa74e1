# -ext, -urg, -pri and -t add columns, alone and together. Usage is blanked.
show() { qstat "$@" | sed -E 's/[0-9]:00:00:00 [0-9.]{7} [0-9.]{7}/USAGE                     /'; }
submit -N par -P physics -q all.q -pe smp 2 -b y -o /dev/null -j y sleep 600 && await $job r
eventually 'qstat -ext | grep -q 0:00:00:00'
submit -N low -p -512 -l h_rt=999:0:0 -b y true && await_reason $job 'cluster queue'
submit -h -N held -t 2-6:2 -b y true
for options in -ext -urg -pri -t '-ext -urg -pri' '-ext -pri' '-ext -g t' '-t -ext' '-f -ext' '-f -urg' '-f -g t' '-f -r' '-r -ncb -s p' \
  '-g c -ext' '-g d -s h'; do
  t "show $options"
done
