function slurm_job_submit(job, partitions, uid)
    if job.name == "wide" then job.cpus_per_task = 2 end
    if job.name == "counted" then job.num_tasks = 3 end
    if job.name == "paired" then job.ntasks_per_node = 2 end
    if job.pn_min_memory == slurm.NO_VAL64 then job.min_mem_per_cpu = 700 end
    return slurm.SUCCESS
end

function slurm_job_modify(change, job, partitions, uid)
    return change.priority == slurm.NO_VAL and slurm.SUCCESS or slurm.ERROR
end
