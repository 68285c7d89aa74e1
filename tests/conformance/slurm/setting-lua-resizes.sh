# When a job_submit.lua changes a job's counts, its total of CPUs and most of its variables stay as the command sent them.
for name in wide counted paired; do
  submit -J $name -o $name --wrap 'echo CPUs $SLURM_JOB_CPUS_PER_NODE, tasks $SLURM_NTASKS of $SLURM_CPUS_PER_TASK'
  await "$job" COMPLETED
  t "cat $name"
done
t 'srun printenv SLURM_MEM_PER_CPU'
submit -J wide -n3 --wrap true
await_reason "$job"
settle
t 'squeue -O State,Reason,NumCPUs,NumTasks,cpus-per-task'
t 'scontrol hold $job'
