# A variable for a flag counts if it is empty, yes or a number but 0; a bad value fails even when it is overridden.
fields() { scontrol show job $job | tr ' ' '\n' | grep -vE '^(JobId|SubmitTime|LastSchedEval|AllocNode|Command|Std...=.*/slurm-|$)'; }
submit --hold --wrap true && fields >plain
# sets OPTIONS...: what the options change in the record of a held job.
sets() { submit --hold "$@" --wrap true && fields | grep -vxFf plain | paste -sd ' '; }
t 'SBATCH_NO_REQUEUE= sets'
t 'SBATCH_NO_REQUEUE=yes sets'
t 'SBATCH_NO_REQUEUE=0 sets'
t 'SBATCH_NO_REQUEUE=true sets'
t 'SBATCH_EXCLUSIVE= sets'
t 'SBATCH_EXCLUSIVE=1 sets'
t 'SBATCH_TIMELIMIT=x sets -t 5'
t 'SBATCH_MEM_PER_CPU=5 SBATCH_MEM_PER_NODE=7 sets'
t 'SBATCH_MEM_PER_CPU=5 sets --mem=7'
t 'SBATCH_CPUS_PER_GPU=2 sets -c 2 -G 1 -p gpu'
t 'SBATCH_REQ_SWITCH=2 SBATCH_WAIT4SWITCH=1 sets'
t 'SBATCH_ARRAY_INX=1-2 SBATCH_CONSTRAINT=ib SBATCH_OUTPUT=o SBATCH_ERROR=e SBATCH_INPUT=i sets'
t 'SBATCH_GRES=gpu:1 SBATCH_PARTITION=gpu sets'
t 'SLURM_CLUSTERS=ref sbatch --hold --wrap true'
t 'SLURM_NTASKS=2 SBATCH_NTASKS=2 SBATCH_COMMENT=c sets'
t 'SLURM_EXIT_ERROR=9 sets -p nosuch'
t 'SLURM_EXIT_ERROR=9 sets -t x'
t 'SLURM_UMASK=077 sbatch -Q --wait -o private --wrap true; stat -c %a private'
t 'sbatch -v --hold -J a -n 2 -t 5 --mem=1G --requeue --gres=gpu:1 --nice --wrap true'
