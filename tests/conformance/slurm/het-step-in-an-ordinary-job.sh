# The components of srun A : B take separate nodes of an ordinary job, and each has its own record and end.
cat >job.sh <<'SCRIPT'
#!/bin/bash
where='echo $0 $SLURM_PROCID/$SLURM_NTASKS $SLURMD_NODENAME $SLURM_STEP_NODELIST $SLURM_TASKS_PER_NODE'
srun -n3 sh -c "$where" a : -n1 sh -c "$where" b | sort
srun -n1 true : -n1 false
srun -n1 true : true
srun -n1 -w node01 true : -n1 -w node01 true
srun --het-group=0 true
SCRIPT
submit -N3 --ntasks-per-node=2 job.sh
await_record $job
t 'cat slurm-$job.out'
t 'sacct -nP -j $job -o JobID,JobIDRaw,State,ExitCode,NodeList,NTasks | head -n 6'
