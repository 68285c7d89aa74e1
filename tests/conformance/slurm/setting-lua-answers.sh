# What job_submit.lua may return and say, and the habits of its release of Lua.
rule() { sbatch -H --extra="$1" "${@:2}" --wrap true; }
t 'rule "return 1"'
t 'rule "return 99999"'
t 'rule "return \"-1\""'
t 'rule "return true"'
t 'rule "return slurm.ESLURM_MISSING_TIME_LIMIT"'
t 'rule "return slurm.ESLURM_ACCOUNTING_POLICY"'
t 'rule "slurm.log_user(\"a\\n\\nb\\n\") slurm.user_msg(\"c %d\") slurm.log_info(\"unseen\")"'
t 'rule "say(1) job.partition = \"nope\""'
t 'rule "say(1)" -Q'
t 'rule "say(1) return -1" -Q'
t 'sbatch -H --extra="say(1)" : --extra="say(2)" --wrap true'
t 'sbatch -H --extra="say(1)" : --extra="say(2) return -1" --wrap true'
t 'srun --extra="say(1) job.num_tasks = 2" printenv SLURM_NTASKS'
t 'salloc --extra="say(1)" true'
t 'rule "say(job.time_limit / 2 .. \"m\", 2 ^ 3, 7 / 2, 1e15, 2 ^ 53, slurm.NO_VAL * slurm.NO_VAL, slurm.NO_VAL64) return -1" -t 60'
t 'rule "slurm.log_user(\"%d %s %5.1f %x %%\", 2.9, 4 / 2, 3, 255 / 1) say(table.concat({ 4 / 2, 1 }, 6 / 3), (\"ab\"):rep(4 / 2), string.len(6 / 2)) return -1"'
t 'rule "say(unpack({ 1, 2 })) say(table.getn({ 1 }), math.pow(2, 3), \"a\\.b\\-c\", tonumber(\"1.5\", 10), (pcall(string.format, \"%s\", nil))) return -1"'
t 'rule "say(slurm.time_str2mins(\"1:00:01\"), slurm.time_str2mins(\"x\"), slurm.get_qos_priority(\"short\"), slurm.CLUSTER_NAME) return -1"'
t 'rule "local n, sum = 0, 0 for name, value in pairs(slurm) do if type(value) == \"number\" and value < 2 ^ 50 then n, sum = n + #name, sum + value end end say(n, sum) return -1"'
t 'rule "job.time_limit = \"7.9\" job.comment = \"\" job.shared = 70000 job.user_name = 1 job.min_mem_per_cpu = 5 show(job, \"time_limit comment shared user_name min_mem_per_node pn_min_memory\") return -1"'
t 'rule "say((pcall(function() job.comment = nil end)), (pcall(function() job.time_limit = \"x\" end))) return -1"'
for name in batch gpu private maint; do
  t "rule 'show(partitions.$name, \"name nodes allow_accounts allow_groups allow_qos alternate billing_weights_str def_mem_per_cpu def_mem_per_node default_time flag_default flags max_cpus_per_node max_mem_per_node max_nodes max_share max_time min_nodes priority_tier qos state_up total_cpus total_nodes\") return -1'"
done
