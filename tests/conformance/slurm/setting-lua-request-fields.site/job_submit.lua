local names = [[account acctg_freq admin_comment alloc_node argc array_inx batch_features begin_time bitflags
boards_per_node burst_buffer clusters comment container contiguous cores_per_socket cpu_freq_min cpu_freq_max
cpu_freq_gov cpus_per_task cpus_per_tres cron_job default_account default_qos delay_boot dependency end_time extra
exc_nodes features gres het_job_offset immediate licenses mail_type mail_user max_cpus max_nodes mcs_label mem_per_tres
min_cpus min_mem_per_node min_mem_per_cpu min_nodes name network nice ntasks_per_board ntasks_per_core ntasks_per_gpu
ntasks_per_node ntasks_per_socket ntasks_per_tres num_tasks oversubscribe partition pn_min_cpus pn_min_memory
pn_min_tmp_disk prefer priority qos reboot req_nodes req_switch requeue reservation shared site_factor
sockets_per_board sockets_per_node spank_job_env_size std_err std_in std_out threads_per_core time_limit time_min
tres_bind tres_freq tres_per_job tres_per_node tres_per_socket tres_per_task user_name wait4switch wckey no_such_field]]
local dull = { [0] = true, [slurm.NO_VAL] = true, [slurm.NO_VAL16] = true, [slurm.NO_VAL64] = true, [false] = true,
    alice = true, physics = true, login01 = true, wrap = true, ["/dev/null"] = true, [503316480] = true }

-- Says every field of a job named "all", and of others those that are set.
function slurm_job_submit(job, partitions, uid)
    local said = {}
    for name in names:gmatch("%S+") do
        local value = job[name]
        if value ~= nil and (job.name == "all" or not dull[value]) then said[#said + 1] = name .. "=" .. tostring(value) end
    end
    if job.name == "all" then
        local word = job.argv and job.argv[job.argc - 1]
        slurm.log_user("%s %s %s %s", tostring(word), tostring(job.script), tostring(job.environment.MINE), tostring(uid == job.user_id))
    end
    slurm.log_user("%s", table.concat(said, " "))
    return slurm.ERROR
end

function slurm_job_modify(change, job, partitions, uid)
    return slurm.SUCCESS
end
