# Under CR_Socket a job pays for whole sockets, mostly gets them, and needs the memory for all their CPUs.
given() {
  salloc -Q "$@" printenv SLURM_JOB_CPUS_PER_NODE SLURM_JOB_NODELIST | xargs
  eventually '[[ -z $(squeue -h) ]]'
}
t 'given -N 1 -n 2'
t 'given -N 1 --ntasks-per-node=5'
t 'given -N 1 --ntasks-per-node=2 -c 3'
t 'given -n 2 -c 5'
t 'sbatch -c 3 --mem-per-cpu=3G --wrap true'
t 'sbatch -p gpu --exclusive -n 5 --wrap true'
enqueue -N 1 -n 2 --mem-per-cpu=3G
settle
t 'squeue -h -t PD -o %T'
