# For the cases on qrsh -inherit, which need other parallel environments than the cell's.
# The runner sets target and scratch.
# shellcheck disable=SC2154

# amend_mpi NAME=VALUE...: changes the environment mpi until the case ends. Under the mock it makes a new cell.
amend_mpi() {
  local setting
  if [[ $target == mock ]]; then
    mocksched destroy
    mocksched sites reference-sge | sed "/^ParallelEnv=mpi /s/\$/ $*/" >"$scratch/site.conf"
    mocksched init --site "$scratch/site.conf" --set FirstJobId=$((${job:-100000} + 1))
  else
    [[ -e $scratch/mpi ]] || qconf -sp mpi >"$scratch/mpi"
    trap '{ reset_reference; as sgeadmin qconf -Mp "$scratch/mpi"; } >/dev/null 2>&1' EXIT
    for setting; do as sgeadmin qconf -mattr pe "${setting%=*}" "${setting#*=}" mpi; done
  fi >/dev/null 2>&1
}

# hold_slots ARGS...: starts a job named holder that waits, and sets the variables by which qrsh finds it.
hold_slots() {
  rm -f holding
  submit -N holder -cwd -j y -o /dev/null -b y "$@" 'touch holding; exec sleep 600'
  eventually '[[ -e holding ]]' && await "$job" r
  export JOB_ID=$job SGE_TASK_ID=undefined
}
