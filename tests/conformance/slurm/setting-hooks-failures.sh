# What follows when a prolog or an epilog fails.
source "${case%/*}/setting-hooks-order.site/run-hooks.bash"
fail() { rm -f do-*; echo "${2-exit 3}" >"do-$1"; }
result() {
  over $1
  sacct -DnP -j $1 -o JobID,State,ExitCode
  squeue -h -j $1 -t PD -o %r
  sinfo -hR -o '%N %u %E'
  scancel -Q $1
  as slurm scontrol update NodeName=node[01-03] State=RESUME 2>/dev/null
  true
}
fail prolog
submit -w node01 --wrap 'echo ran'
t 'result $job; ls slurm-$job.out'
submit -w node02 --no-requeue --wrap 'echo ran'
t 'result $job'
fail prolog '[[ $SLURMD_NODENAME != node03 ]]'
cool_down
submit -w node01,node03 --wrap 'srun -N 1 -w node03 true; sleep 300'
t 'result $job; grep "^srun: error" slurm-$job.out'
fail ctld-prolog
submit --wrap 'echo ran'
t 'result $job'
t 'srun -w node02 true'
t 'result $((job + 1))'
fail epilog
submit -w node02 --wrap true
t 'result $job'
fail task-prolog 'echo print said; exit 3'
submit -w node01 --wrap 'echo ran'
t 'result $job; cat slurm-$job.out'
t 'srun -w node02 echo ran'
fail task-prolog 'kill -9 $$'
t 'srun -w node03 echo ran'
fail task-epilog 'echo unseen; echo said >&2; exit 3'
submit -w node01 --wrap 'echo ran'
t 'result $job; cat slurm-$job.out'
t 'srun -w node02 true'
fail srun-epilog
t 'srun -w node03 true'
