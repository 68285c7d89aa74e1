# The interactive step has no number and takes nothing from the steps that its shell starts.
export SHELL=/bin/bash
cat >commands <<'SCRIPT'
{
echo $SLURM_JOB_ID >id
scontrol show step | sed 's/UserId=[0-9]*/UserId=N/; s/Pid=login01:.*/Pid=login01:N/'
squeue -s -h -O StepId:20,NumTasks:4,NumCPUs:4,CPUFreq:8,Nodes:12
echo "$SLURM_NTASKS $SLURM_NNODES $SLURM_CPUS_ON_NODE $SLURM_STEP_NUM_TASKS ${SLURM_DISTRIBUTION-none}"
srun printenv SLURM_STEP_ID
srun --interactive true
srun true
srun true
} >log 2>&1 </dev/null
exit 3
SCRIPT
t 'salloc -Q -N 2 -n 3 <commands'
t 'cat log'
await_record $(<id)
t 'sacct -P -j $(<id) -o JobID,JobName,State,ExitCode,DerivedExitCode,NTasks,AllocTRES,NodeList,ReqCPUFreq'
echo 'env | grep -E "GPUS|CUDA_VIS" | sort >log' >commands
t 'salloc -Q -p gpu --gres gpu:2 <commands 2>/dev/null; cat log'
submit --wrap 'srun --interactive printenv SLURM_STEP_ID'
await_record $job
t 'cat slurm-$job.out; sacct -nP -j $job -o JobID'
