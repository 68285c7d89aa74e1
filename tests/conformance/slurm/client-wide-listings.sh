# The calls of Open OnDemand and AiiDA that ask for nearly every field.
us=$'\x1f'
fields=$(printf "%s:$us," Account JobID BatchHost MinCpus NumCPUs MinTmpDisk NumNodes EndTime Dependency Feature \
  ArrayJobID GroupName OverSubscribe Sockets JobArrayID Cores Name Threads Comment ArrayTaskID TimeLimit \
  MinMemory ReqNodes NodeList Command Contiguous QOS Partition Reason StartTime StateCompact State UserName \
  Reservation SubmitTime WCKey Licenses ExcNodes CoreSpec Nice SchedNodes SCT WorkDir tres-alloc tres-per-node)
occupy -J notebook -p gpu --gres=gpu:1 -c 2 --mem=2G --comment=jupyter
running=$job
submit -J sweep --hold --array=1-3 -C intel -x node03 -L matlab -d afterok:$running --wrap true
t 'squeue --all --states=all --noconvert -O "$fields" -j $running -M ref | tr $us "|"'
t 'squeue --all --states=all --noconvert -O "$fields" -u alice -j $job -h | tr $us "|"'
t 'squeue -O "GroupID:$us,TimeLeft:$us,TimeUsed:$us,PriorityLong:$us,UserID:$us," -j $job | head -n 1 | tr $us "|"'
t 'SLURM_TIME_FORMAT=standard squeue --noheader -o "%i^^^%t^^^%r^^^%B^^^%u^^^%D^^^%C^^^%R^^^%P^^^%l^^^%S^^^%j^^^%V" -ualice | sort'
submit -J short --wrap 'srun true; exit 3'
await_record $job
t 'sacct --format=$(sacct --helpformat | tr -s " \n" ,) --parsable --jobs=$job | awk -F "|" "{ print NF }"'
t 'sacct -P --delimiter $us -n --units G -o JobID,State,ReqMem,Submit,Start,End --state FAILED -j $job -S $(date -d yesterday +%F) -E $(date -d tomorrow +%F) -M ref | tr $us "|"'
t 'scontrol show job $job | grep -oE "^JobId=\S+|\b(JobState|ExitCode)=\S+"'
t 'scontrol show partition -M ref | grep -oE "\b(PartitionName|MaxTime|MaxNodes|TotalCPUs|TotalNodes|DefMemPer[A-Za-z]+|TRES)=\S+" | paste -sd " "'
