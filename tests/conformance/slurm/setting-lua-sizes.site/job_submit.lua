local function shown(count)
    return (count == slurm.NO_VAL or count == slurm.NO_VAL16) and "-" or count
end

function slurm_job_submit(job, partitions, uid)
    slurm.log_user("nodes %s to %s, tasks %s, CPUs %s and %s on a node", shown(job.min_nodes), shown(job.max_nodes),
        shown(job.num_tasks), shown(job.min_cpus), shown(job.pn_min_cpus))
    if job.name ~= "halved" then return slurm.ESLURM_BAD_TASK_COUNT end
    job.ntasks_per_node = job.ntasks_per_node / 2
    return slurm.SUCCESS
end

function slurm_job_modify(change, job, partitions, uid)
    return slurm.SUCCESS
end
