# A value of the wrong kind in -l, a request that no queue meets, and several queues for one pattern.
t 'qhost -l num_proc=x'
t 'qhost -l h_vmem=x'
t 'qstat -f -l h_rt=x'
t 'qstat -f -l num_proc=999'
t "qconf -sq '*' | grep -E '^(qname|\$)'"
