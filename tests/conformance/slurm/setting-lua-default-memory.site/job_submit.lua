function slurm_job_submit(job)
  if not job.min_mem_per_node and not job.min_mem_per_cpu then job.min_mem_per_cpu = 700 end
  return slurm.SUCCESS
end
function slurm_job_modify() return slurm.SUCCESS end
