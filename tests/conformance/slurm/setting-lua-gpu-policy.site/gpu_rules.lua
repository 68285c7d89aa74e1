local rules = {}

local function fields(text)
    local found = {}
    for field in text:gmatch("[^:]*") do found[#found + 1] = field end
    return found
end

function rules.check(job)
    job.mem_per_tres = job.mem_per_tres or "gres/gpu:4000"
    if not job.gres then return slurm.SUCCESS end
    local parts = fields(job.gres)
    job.comment = table.concat(parts, "|")
    if (tonumber(parts[#parts - 1]) or 1) > 2 then
        slurm.log_user("At most two GPUs on a node.")
        return slurm.ESLURM_INVALID_GRES
    end
    return slurm.SUCCESS
end

return rules
