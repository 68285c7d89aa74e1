# How Nextflow, Open OnDemand, AiiDA, clustermq and pysqa submit from stdin, then hold, alter and delete.
printf '#!/bin/bash\ntrue\n' >job.sh
echo Nextflow
t 'qsub -terse - <job.sh'
submit -h -N nf-array -t 1-3 job.sh
array=$job
t 'qdel $array.2'
echo Open OnDemand
t 'qsub -h -r yes -wd $PWD -M a@example.org -m be -N ood -o out -e err -q all.q -p -1 -a 209501010000.00 -l h_rt=01:00:00 -P physics -t 1-3 -v A=1 <job.sh | tee reply'
job=$(grep -oP '\d{6}' reply)
t 'qrls $job'
t 'qhold $job'
t 'qsub -t 1-3 -hold_jid_ad $job -N after <job.sh'
t 'qsub -ar 77 <job.sh'
t 'qhold 999'
t 'qrls 999'
t 'qdel 999'
echo pysqa
t 'qalter -R y $job'
echo AiiDA
printf '#!/bin/bash\n#$ -h True\ntrue\n' >held.sh
t 'qsub -terse held.sh'
echo clustermq
printf '#$ -N cmq7001\n#$ -terse\n#$ -h\n#$ -t 1-2\ntrue\n' >cmq.sh
t 'qsub <cmq.sh'
t 'qdel cmq7001'
t 'qdel cmq7001'
