# A notice goes to the command that made the job, and not to the sruns inside it.
t 'salloc sh -c "scontrol notify \$SLURM_JOB_ID two words; sleep 0.5" 2>&1 | grep words'
t 'salloc srun sh -c "scontrol notify \$SLURM_JOB_ID inner; sleep 0.5" 2>&1 | grep inner'
t 'srun -Q sh -c "scontrol notify \$SLURM_JOB_ID quiet; sleep 0.2"'
