-- Each job brings the rule for itself, in --extra; and each update in its comment.
function say(...)
    local words = {}
    for i = 1, select("#", ...) do words[i] = tostring((select(i, ...))) end
    slurm.log_user("%s", table.concat(words, " "))
end

function show(record, names)
    local said = {}
    for name in names:gmatch("%S+") do said[#said + 1] = name .. "=" .. tostring(record[name]) end
    slurm.log_user("%s", table.concat(said, " "))
end

function slurm_job_submit(job, partitions, uid)
    return loadstring("local job, partitions = ... " .. (job.extra or ""))(job, partitions) or slurm.SUCCESS
end

function slurm_job_modify(change, job, partitions, uid)
    if job.name == "pinned" and change.priority ~= slurm.NO_VAL then
        say("priority", change.priority)
        return slurm.ESLURM_ACCESS_DENIED
    end
    return loadstring("local change, job = ... " .. (change.comment or ""))(change, job) or slurm.SUCCESS
end
