# A step of a heterogeneous job runs on the components that it names, and numbers its tasks through them.
cat >steps.sh <<'SCRIPT'
#!/bin/bash
echo "$SLURM_HET_SIZE components, $SLURM_NTASKS tasks, second on $SLURM_NODELIST_HET_GROUP_1, ${SLURM_JOB_NODELIST-no plain list}"
srun -l printenv SLURMD_NODENAME
srun -l --het-group=1 printenv SLURMD_NODENAME | sort
srun -l --het-group=0,1 printenv SLURM_STEP_ID | sort
srun -l echo a : echo b | sort
srun --het-group=2 true
SCRIPT
t 'salloc -Q -n 1 : -n 2 bash steps.sh'
eventually '[[ -z $(squeue -h) ]]'
t 'srun -Q -l -n 1 echo first : -n 2 printenv SLURM_NODEID | sort'
