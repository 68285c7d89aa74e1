function slurm_job_submit(job, partitions, uid)
    job.comment = string.format("%s in %s", job.account, job.partition or "any")
    return slurm.SUCCESS
end

function slurm_job_modify(change, job, partitions, uid)
    return slurm.SUCCESS
end
