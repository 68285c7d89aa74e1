# The partitions that job_submit.lua is shown, their settings, and an association's default QoS.
says() { sbatch --extra="$1 return -1" "${@:2}" --wrap true 2>&1 | grep -v Unspecified; }
names='allow_alloc_nodes alternate def_mem_per_cpu def_mem_per_node deny_accounts flags max_cpus_per_node max_cpus_per_socket max_mem_per_cpu max_mem_per_node max_share min_nodes priority_tier state_up'
for name in forced whole willing; do t "says \"show(partitions.$name, '\$names')\""; done
t 'says "say(partitions.roots ~= nil, partitions.bobs ~= nil)"'
t 'as bob sbatch --extra="say(partitions.roots ~= nil, partitions.bobs.allow_groups) return -1" --wrap true'
as slurm sacctmgr -i modify account physics set DefaultQOS=short >/dev/null
eventually 'says "say(job.default_qos)" | grep -q short'
t 'says "say(job.default_qos)" -A physics'
t 'says "say(job.default_qos)" -A small'
t 'says "say(job.default_qos)" -A nope'
