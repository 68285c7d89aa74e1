# Options that only srun and salloc have are checked before any job is made.
for options in --mpi=foo --mpi=list --cpu-bind=foo --cpu-bind=map_cpu -Kx -W-1 -Ix -r1 -T0 --jobid=999 --het-group=x \
  --slurmd-debug=info --treewidth=x --send-libs=x '--pty -o f' --pty=x '--exclusive --overlap' '--exact --whole' \
  '-I -H' '-I -p maint' --array=1; do
  t "srun $options true"
done
t 'env -u DISPLAY srun --x11 true'
t 'SLURM_EXIT_ERROR=7 srun -p nosuch true'
t 'salloc -Kfoo true'
t 'salloc -D /proc/no/such true'
t 'salloc -Q nosuch'
t 'salloc -Q sh -c "kill \$\$"'
t 'salloc -Q sh -c "kill -KILL \$\$"'
