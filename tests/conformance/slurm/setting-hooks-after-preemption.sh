# A task's epilog lacks what its prolog exported, and a node's epilog counts the requeue that it follows.
source "${case%/*}/setting-hooks-order.site/run-hooks.bash"
submit -W -p gpu --wrap 'echo $SCRATCH; srun --export=NONE /usr/bin/printenv SCRATCH'
eventually 'grep slurmd calls'
t 'cat slurm-$job.out calls'
: >calls
submit -p gpu --exclusive --wrap ': >started; exec sleep 300'
eventually '[[ -e started ]]'
occupy -p high
t 'grep slurmd calls'
