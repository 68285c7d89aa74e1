package.path = debug.getinfo(1, "S").source:match("^@(.*/)") .. "?.lua;" .. package.path
local gpus = require("gpu_rules")

function slurm_job_submit(job, partitions, uid)
    if job.name == "typed" then job.tres_per_job = "gres/gpu:v100:1" end
    if job.partition == "gpu" then return gpus.check(job) end
    return slurm.SUCCESS
end

function slurm_job_modify(change, job, partitions, uid)
    if change.priority == slurm.NO_VAL then return slurm.SUCCESS end
    slurm.log_user("Ask the help desk.")
    return slurm.ESLURM_ACCESS_DENIED
end
