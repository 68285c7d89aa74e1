# Without EnforcePartLimits, a job in a partition that is not for its user's group waits, and says so.
enqueue -p staff
settle
t 'squeue -ah -j $job -o "%T|%r|%R" | sed "s/uid [0-9]*/uid N/g"'
t 'scontrol show job $job | grep -o "Reason=.*" | sed "s/uid_[0-9]*/uid_N/"'
t 'sacct -XnP -j $job -o State,Reason'
