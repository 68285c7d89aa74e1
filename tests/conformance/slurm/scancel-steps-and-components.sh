# scancel on steps, with a question, and on the components of a heterogeneous job.
submit --wrap 'srun -J st sleep 300; sleep 300'
eventually "squeue -hs -j $job | grep -q st"
t 'scontrol show step $job | sed -E "s/(UserId=|Pid=login01:)[0-9]+/\1N/"'
t 'scontrol show step $job.5'
t 'scontrol show step 999'
t 'scancel -v -s CONT $job'
t 'scancel -v -b -s CONT $job'
t 'scancel -v -f -s CONT $job'
t 'as bob scancel -s CONT $job'
t 'echo n | scancel -i $job'
t 'scancel $job.7'
t 'scancel -v $job.0'
eventually "! squeue -hs -j $job -o %j | grep -qx st"
t 'squeue -h -j $job -o %T'
t 'scontrol notify $job hello there'
eventually "grep -q hello slurm-$job.out"
t 'grep hello slurm-$job.out'
t 'scontrol notify 999 x'
t 'echo y | scancel -i $job'
submit --hold --wrap 'sleep 300' -n1 : -n2
t 'scontrol show job $job | grep Het'
t 'scontrol show job $job+1 | grep Het'
t 'scancel $job+1'
t 'scancel $job'
t 'squeue -h -t PD'
