# Tasks are dealt in turn over more nodes than they need, and --contiguous fills the gaps of a list of nodes.
given() {
  salloc -Q "$@" printenv SLURM_JOB_CPUS_PER_NODE SLURM_JOB_NODELIST | xargs
  eventually '[[ -z $(squeue -h) ]]'
}
t 'given -N 1-3 -n 19'
t 'given -n 12 -w node01,node03'
t 'given -w node01,node03 --contiguous'
t 'given -N 1-3 -n 20 -w node02'
