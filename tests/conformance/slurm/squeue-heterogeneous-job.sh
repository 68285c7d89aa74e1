# A heterogeneous job in squeue and sacct, waiting and running.
submit -J pair --hold -n 1 : -n 2 --wrap 'exec sleep 300'
await_recorded_as $job PENDING
t 'squeue -j $job -S i -O JobArrayID:10,JobID:8,HetJobId:11,HetJobOffset:15,HetJobIdSet:15,NumCPUs:'
t 'squeue -h -j $((job + 1)) -o %i'
t 'sacct -P -j $job -o JobID,State'
scancel $job
submit -J pair -n 1 : -n 2 --wrap 'exec sleep 300'
eventually 'sacct -nP -j $job -o JobID | grep -q batch && sacct -nP -j $job -o JobID | grep -q +1'
t 'squeue -j $job -S i -o "%i %A %t %C"'
t 'sacct -P -j $job -o JobID,JobIDRaw,State'
t 'sacct -XnP -j $job+1 -o JobID'
t 'sacct -XnP -j $job --whole-hetjob=no -o JobID'
t 'sacct -XnP -j $((job + 1)) --whole-hetjob -o JobID'
