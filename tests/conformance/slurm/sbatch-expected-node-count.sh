# A pending job shows the nodes of a trial placement, or a guess if it was held before one was made.
nodes() { submit "$@" --wrap true && squeue -h -j "$job" -o %D; }
t 'nodes -b 2095-01-01 -n 5 -c 3'
t 'nodes -b 2095-01-01 -N 2-3'
t 'nodes -b 2095-01-01 -n 6 --mem-per-cpu=8000'
t 'nodes --hold -n 5 -c 3'
t 'nodes --hold -N 2-3'
t 'nodes --hold -n 25'
t 'nodes --hold -n 7 --ntasks-per-node=3'
t 'nodes -q short -t 50 -N 2-3'
