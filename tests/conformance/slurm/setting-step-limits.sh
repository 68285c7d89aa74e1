# MaxTasksPerNode bounds a step's average, and not a submission. KillOnBadExit speaks even with no task left.
t 'sbatch -H --ntasks-per-node 5 --wrap true'
t 'srun --ntasks-per-node 5 true'
t 'srun -O -N 1 -n 5 true'
cat >steps <<'SCRIPT'
srun -n 8 printenv SLURM_STEP_TASKS_PER_NODE | uniq
srun -n 9 true
srun -n 50 true
SCRIPT
t 'salloc -Q -N 2 -n 9 sh steps'
t 'srun -w node03 false'
t 'srun -p gpu -K0 false'
t 'scontrol show config | grep -E "^(KillOnBadExit|WaitTime)"'
