# What slurm_job_modify reads and changes, holds and releases included, and the jobs that a script can see.
change() { scontrol update JobId="$job" Comment="$1" "${@:2}"; }
record='account alloc_node array_task_id comment direct_set_prio features gres gres_req gres_used job_state max_cpus max_nodes min_cpus min_mem_per_cpu min_mem_per_node min_nodes name nice nodes partition pn_min_cpus qos restart_cnt std_in time_limit time_min total_cpus total_nodes tres_alloc_str tres_fmt_alloc_str tres_per_node tres_req_str'
occupy -p gpu --gres=gpu:1 -n2 -t5 --mem=1G -C intel
t 'change "show(job, \"$record\") return -1"'
submit -H -t 60 --wrap true
t 'change "show(job, \"$record priority start_time end_time script\") return -1"'
t 'change "show(change, \"account bitflags contiguous default_account group_id mail_type min_cpus min_nodes name pn_min_memory priority time_limit user_name\") return -1"'
t 'change "show(change, \"begin_time cpus_per_task features gres mail_type max_nodes min_cpus min_mem_per_cpu min_nodes name nice num_tasks qos shared time_limit\") return -1" TimeLimit=+5 NumNodes=2 NumCPUs=3 NumTasks=2 Gres=gpu:1 MinMemoryCPU=5 Nice=3 Features=a Name=n QOS=q CPUsPerTask=2 StartTime=2033-01-01 Shared=yes MailType=END'
t 'change "say(1) change.time_limit, change.min_mem_per_node, change.partition, change.comment = 20, 300, \"debug\", \"moved\""'
t 'change "change.time_limit, change.comment = slurm.NO_VAL, \"\"" TimeLimit=10'
t 'squeue -h -j $job -o "%P %l %m %k"'
t 'change "change.partition = \"nope\""'
t 'change "change.admin_comment = \"mine\""'
t 'as bob scontrol update JobId=$job Comment="say(1)"'
t 'sbatch --extra="local n = 0 for id, other in pairs(slurm.jobs) do if other.job_state <= 1 and other.user_id == job.user_id and tonumber(id) == other.job_id then n = n + 1 end end say(n) return -1" --wrap true'
submit -H -J pinned --wrap true
t 'scontrol release $job'
t 'scontrol hold $job'
submit -H -a 1-3 --wrap true
t 'change "say(job.array_task_cnt) return -1"'
t 'change "say(1)"'
t 'change "return -1"'
t 'as slurm scontrol create ReservationName=r1 StartTime=2033-01-01 Duration=60 Nodes=node03 Users=alice Flags=maint'
t 'sbatch --extra="show(slurm.reservations.r1, \"accounts duration end_time flags node_cnt node_list partition start_time users\") return -1" --wrap true'
t 'as slurm scontrol delete ReservationName=r1'
