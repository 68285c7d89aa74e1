function slurm_cli_setup_defaults(options, early)
    options["account"] = os.getenv("PROJECT") or "physics"
    return slurm.SUCCESS
end

function slurm_cli_pre_submit(options, offset)
    if options["type"] ~= "sbatch" and slurm.time_str2mins(options["time"] or "1") > 60 then
        slurm.log_error("interactive jobs may last an hour, not %s", options["time"])
        return slurm.ERROR
    end
    if options["gres"] or options["gpus"] then options["partition"] = "gpu" end
    if options["exclusive"] == "exclusive" and not options["mem"] then options["mem"] = "0" end
    return slurm.SUCCESS
end

function slurm_cli_post_submit(offset, job_id, step_id)
    slurm.log_info("component %d is in", offset)
    return slurm.SUCCESS
end
