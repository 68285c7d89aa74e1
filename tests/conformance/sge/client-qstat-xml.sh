# The XML calls of AiiDA, ReFrame, pysqa and Open OnDemand.
t 'qstat -ext -urg -xml -u $USER'
submit -cwd -N aiida-12 -o out.txt -e err.txt -P physics -q all.q -pe smp 2 -l h_rt=01:00:00 -r no -m ae -b y sleep 600
running=$job && await $job r
eventually 'qstat -ext -xml | grep -q cpu_usage'
submit -h -N later -t 1-4 -b y true
t 'qstat -ext -urg -xml -u "*" | sed -E "s/(_usage>)[0-9.]+/\1N/"'
t 'qstat -xml -u $USER'
t 'qstat -r -xml -u $USER'
t 'qstat -r -xml -j $running | sed -E "s/(UA_value>)[0-9.]+/\1N/"'
t 'qstat -r -xml -j 999'
