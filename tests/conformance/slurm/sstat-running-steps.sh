# sstat reports a job's first numbered step, or with -a all that run.
submit -n 2 --wrap "srun sh -c 'touch started.\$SLURM_PROCID; $(gate go)'"
running=$job
eventually '[[ -e started.0 && -e started.1 ]]'
submit --hold --wrap true
t 'sstat -j $running -o JobID,Nodelist,NTasks'
t 'sstat -anP $running -o JobID,NTasks,MaxRSSNode'
t 'sstat -nP -j $running.batch -o JobID,MaxRSS | sed -E "s/[0-9.]+[KM]$/SIZE/"'
t 'sstat -j $running.7 -o JobID'
t 'sstat -n -j $job'
t 'sstat -n -j 999999'
t 'sstat -j $job -o Nosuch'
t 'sstat -j $job | head -n 2'
t 'sstat -o JobID'
t 'sstat -e'
