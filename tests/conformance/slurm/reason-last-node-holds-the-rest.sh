# With its node count nearly used up, a job passes over a node that is too full to finish it.
occupy -w node01 -c 7
occupy -w node02 -c 7
occupy -N 2 -n 9
t 'squeue -h -j $job -o "%N %C"'
