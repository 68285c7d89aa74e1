function slurm_job_submit(job, partitions)
    if job.name == "list" then
        for _, name in ipairs({"groups", "accounts", "qos", "alone"}) do
            local seen = partitions[name]
            slurm.log_user("%s: %s", name, seen and tostring(seen.allow_groups) or "not listed")
        end
    end
    return slurm.SUCCESS
end

function slurm_job_modify()
    return slurm.SUCCESS
end
