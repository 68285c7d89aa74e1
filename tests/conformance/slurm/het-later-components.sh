# What later components of srun and salloc take over from earlier ones, and what they may not ask.
listed() { "$@" 2>&1 | grep -E '^s[a-z]+: (\S+ +: |defined)' | tr -s ' '; }
t 'listed srun -v --test-only -t5 -p debug -c2 --mem=9 -J n -K -w node01 -x node03 --exact -o out true : -t6 true : true'
t 'SLURM_TIMELIMIT=9 listed srun -v --test-only -t5 true : true'
t 'srun --mem=5 true : --mem-per-cpu=6 true'
t 'srun -n1 true : -L matlab true'
t 'sbatch -n1 : -L matlab --wrap true'
t 'srun -I -n1 : -n1 true'
t 'salloc -I -n1 : -n1 true'
t 'srun -Q squeue -h -S i -o %j : true'
eventually '[[ -z $(squeue -h) ]]'
cat >steps <<'SCRIPT'
srun --het-group=2 true
srun true : true : true
srun --het-group=1 true : true
srun -l --het-group=1 echo second : --het-group=0 echo first | sort
srun -l --het-group=[0-1] printenv SLURM_NTASKS | sort
srun --het-group=1 sh -c 'echo $SLURM_PROCID $SLURM_JOB_PARTITION $SLURM_JOB_NODELIST $SLURM_GPUS' | sort
srun true : false
srun --jobid=$SLURM_JOB_ID_HET_GROUP_1 true
env | grep -E '^SLURM_(NTASKS|GPUS|CPUS_PER_TASK)' | grep -v PACK | sort
SCRIPT
t 'salloc -Q -n1 -c2 : -p gpu -G1 -n2 sh steps'
eventually '[[ -z $(squeue -h) ]]'
t 'salloc -Q --mem-per-cpu=500 : --mem=500 srun true : true'
