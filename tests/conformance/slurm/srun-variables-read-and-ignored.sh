# Which variables srun takes for options.
listed() { env "$@" srun -v --test-only true 2>&1 | grep -E '^srun: \S+ +: ' | grep -vE 'test-only|verbose'; true; }
t 'listed SLURM_NNODES=2 SLURM_JOBID=5 SLURM_IMMEDIATE=1 SLURM_WHOLE=1 SLURM_NTASKS_PER_SOCKET=1 SLURM_OOMKILLSTEP=1'
t 'listed SLURM_NSOCKETS_PER_NODE=1 SLURM_NCORES_PER_SOCKET=2 SLURM_OOM_KILL_STEP=1 SLURM_THREADS=2 SLURMD_DEBUG=2'
t 'listed SLURM_STDINMODE=none SLURM_STDOUTMODE=loses SRUN_OUTPUT=wins SLURM_STDERRMODE=e SLURM_LABELIO=1'
t 'SLURMD_DEBUG=5 srun true'
t 'SLURM_EXIT_ERROR=0 srun -Q true'
t 'SLURM_UMASK=0077 srun -Q -o own%t sh -c umask; stat -c %a own0; cat own0'
t 'SLURM_SRUN_REDUCE_TASK_EXIT_MSG=1 srun -Q -N3 false 2>&1 | wc -l'
t 'srun -Q --cpu-bind=map_cpu:x true'
t 'srun -Q --bcast=/proc/none/x /bin/true'
t 'srun -Q --jobid=1.x true'
t 'srun -Q -l sh -c "head -c 2100 /dev/zero | tr \\\\0 x" | awk "{ print length }"'
