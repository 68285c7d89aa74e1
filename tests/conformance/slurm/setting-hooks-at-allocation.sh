# With PrologFlags=Alloc, every node's prolog runs when the job starts.
source "${case%/*}/setting-hooks-order.site/run-hooks.bash"
t 'salloc -Q -N 2 sh -c "sort calls; srun true; wc -l <calls"'
# What the real commands say depends on whether they are waiting yet when it fails.
[[ $target == mock ]] || echo 'sleep 1' >do-prolog
echo 'exit 3' >>do-prolog
submit -w node01 --no-requeue --wrap 'echo ran'
over $job
t 'sacct -DnP -j $job -o JobID,State,ExitCode; squeue -h -j $job -o "%T %r"'
t 'srun -w node02 echo ran'
t 'salloc -w node03 echo ran'
over $((job + 2))
t 'sacct -nP -j $((job + 1)),$((job + 2)) -o JobID,State,ExitCode; sinfo -hR -o "%N %u %E"'
