# Shapes that Slurm takes and finds nodes for, but cannot lay out.
try() { enqueue "$@" && settle && squeue -h -j "$job" -o %T && scancel "$job" && eventually '[[ -z $(squeue -h) ]]'; }
t 'try -C "intel*2" -n3'
t 'try -C "intel*2" -n4 --ntasks-per-node=2'
t 'sbatch --test-only -C "intel*2" -n3 --wrap true'
t 'try -N1-3 -c2 --mincpus=3'
t 'try -N2 -c2 --mincpus=3'
t 'try -N3 -c2 --mincpus=3'
t 'try -p gpu -G2 -n2 -c2 --ntasks-per-gpu=2'
t 'try --ntasks-per-socket=2 --mem-per-cpu=3G --exclusive'
