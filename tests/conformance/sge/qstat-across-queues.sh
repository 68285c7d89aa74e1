# A job on one host may take slots from two queues. Its script runs in the last.
submit -N wide -pe smp 8 -b y -o /dev/null -j y sleep 600 && await $job r
submit -N cards -t 1-2 -l gpu=1 -b y -o /dev/null -j y sleep 600 && await $job r r
for command in qstat 'qstat -q all.q' 'qstat -g t' 'qstat -f' 'qhost -j' 'qhost -q -j' 'qhost -u bob' 'qhost -l h_vmem=60G' 'qhost -l h=login01' \
  'qhost -q -j -F h_vmem -xml | grep -v -e hostvalue -e start_time | tail -n 50' 'qhost -ncb | head -n 3' 'qquota -xml' 'qquota -l h_vmem' \
  'qquota -q short.q' 'qquota -u "*"' 'qquota -u bob'; do
  t "$command"
done
