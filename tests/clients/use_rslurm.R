# Has rslurm map a function over an array, then cancel another, and prints the outcome.
say <- function(...) writeLines(paste(c(...), collapse = " "))

job <- rslurm::slurm_map(as.list(1:4), function(x) x^2, jobname = "squares", nodes = 2, cpus_per_node = 1)
say("results:", unlist(rslurm::get_slurm_out(job, wait = TRUE)))
say("completed:", rslurm::get_job_status(job)$completed)

job <- rslurm::slurm_call(Sys.sleep, list(time = 600), jobname = "hang")
say("queued:", rslurm::get_job_status(job)$queue$NAME)
rslurm::cancel_slurm(job)
say(tryCatch(rslurm::get_slurm_out(job, wait = TRUE), warning = conditionMessage))
