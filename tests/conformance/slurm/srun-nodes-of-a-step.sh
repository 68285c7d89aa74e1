# Which nodes a step gets, and which steps Slurm refuses or leaves waiting although they can never fit.
where() { srun -I "$@" printenv SLURMD_NODENAME | sort | uniq -c; }
salloc -Q --no-shell -N2 -n5
export SLURM_JOB_ID=$(squeue -h -o %i) SLURM_JOB_NUM_NODES=2 SLURM_NTASKS=5
t 'where -n4 --ntasks-per-node=2'
t 'where -N1 --ntasks-per-node=2'
t 'where -n2 -N1-2'
t 'where -n2 -c2 --overcommit'
t 'where -m arbitrary -w node02,node02,node01'
t 'where -n2 -c2'
t 'where -n2 -c2 --mem=10'
t 'where -n2 --mem=2000'
t 'where -n1 -N1 --mem=5000'
t 'where -n1 -N1 -c2 -w node02'
t 'where -n1 -N1 -C v100'
t 'where -n1 -N1 -C nosuch'
t 'where -x node01'
t 'where -n1 -N1 -x nosuch'
t 'where -n1 -N1 -w node01 -x node01'
t 'where -n1 -N1 -w node01 -r0'
t 'where -r1'
t 'where -n1 -N1 --whole -c1'
t 'where -n1 -N1 --whole --exclusive'
t 'where -n1 -N1 --threads-per-core=2'
t 'where -n1 -N1 --resv-ports=1'
t 'where --begin=2095-01-01'
t 'srun -n2 -m "cyclic:*,nopack" printenv SLURM_DISTRIBUTION'
scancel $SLURM_JOB_ID
unset SLURM_JOB_ID SLURM_JOB_NUM_NODES SLURM_NTASKS
eventually '[[ -z $(squeue -h) ]]'
t 'where -N2-3 --ntasks-per-node=2'
