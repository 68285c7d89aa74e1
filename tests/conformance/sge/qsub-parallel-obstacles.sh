# Why a job fits nowhere: the scheduler and -w v word it differently, and none of a resource is still a request.
t 'qsub -w v -l gpu=0 -q short.q -b y true'
t 'qsub -w v -l gpu=3 -pe smp 2 -b y true'
t 'qsub -w w -l h_rt=200:0:0 -masterq all.q -b y true'
t 'qsub -pe smp 2 -masterq @login01 -b y true'
t 'qsub -N "a b" -l bogus=1 -b y true'
submit -h -w w -l s_rt=30,arch=none -b y true
t 'details $job hard'
submit -pe smp 2 -l h_rt=200:0:0 -b y true && parallel=$job
submit -l h_vmem=100G,arch=none -q short.q -b y true
await_reason $parallel 'only offers' && await_reason $job 'offers only'
t 'qstat -j $parallel | sed -n "/^scheduling/,\$p"'
t 'qstat -j $job | grep -o "offers only.*=" '
