# Records by name and by other keys, and the shape of the summaries. Their figures are cut off.
keys() { qacct "$@" | sed -E 's/( +[0-9.]+){7}$//'; }
name=named$$
submit_as carol -N $name -A grant -P physics -q short.q -pe smp 2-3 -l h_vmem=2G,h_rt=0:1:0 -soft -l vf=1G -b y -o /dev/null -j y sleep 2
await_record $job
t 'qacct -j $name | grep -E "^(qname|owner|project|account|granted_pe|slots|category)"'
t 'qacct -j "$name*" -o carol -q "s*" -P physics -pe smp -slots 3 -A grant -h login01 -g carol -d 1 | grep -c ^jobnumber'
t 'qacct -j $job -o alice'
t 'qacct -j $job -b 209901010000'
t 'qacct -j nothing'
t 'qacct -j nothing -t 1'
t 'qacct -l none=1'
for options in '-o carol' '-o nobody' '-o carol -q short.q' '-o carol -P -A -pe -slots -D -g -h -q -ar' '-o carol -slots 3' '-b 209901010000'; do
  t "keys $options"
done
submit -o /nonexistent/out -N unstarted -b y true && await_record $job
t 'qacct -j $job'
