# use_batchtools.R SCHEDULER: has batchtools run jobs from its own template, and prints the outcome.
options(batchtools.verbose = FALSE, batchtools.progress = FALSE)

slurm <- commandArgs(trailingOnly = TRUE) == "slurm"
registry <- batchtools::makeRegistry("registry", conf.file = NA, seed = 1)
if (slurm) {
  registry$cluster.functions <- batchtools::makeClusterFunctionsSlurm(
    "slurm-simple", array.jobs = TRUE, scheduler.latency = 0, fs.latency = 0
  )
  registry$default.resources <- list(
    walltime = 300, memory = 500, ncpus = 1, partition = "batch", chunks.as.arrayjobs = TRUE
  )
} else {
  registry$cluster.functions <- batchtools::makeClusterFunctionsSGE(
    "sge-simple", scheduler.latency = 0, fs.latency = 0
  )
  registry$default.resources <- list(queue = "all.q")
}

work <- function(task) {
  switch(task,
    error = stop("no such sample"),
    crash = tools::pskill(Sys.getpid(), tools::SIGKILL),
    hang = Sys.sleep(600),
    as.integer(task)^2
  )
}

submit <- function(ids, chunk = ids) {
  batchtools::submitJobs(data.frame(job.id = ids, chunk = chunk), sleep = 0.2)
}
finish <- function(ids) suppressWarnings(batchtools::waitForJobs(ids, sleep = 0.2))
say <- function(...) writeLines(paste(c(...), collapse = " "))

invisible(batchtools::batchMap(work, c("1", "2", "3", "error", "crash", "hang")))
submit(1:3, chunk = 1L)
say("finished:", finish(1:3), unlist(batchtools::reduceResultsList(1:3)))

submit(4:5)
say("finished:", finish(4:5))
say("error:", sub(".*: ", "", batchtools::getErrorMessages(4)$message))
say("expired:", batchtools::findExpired()$job.id)

submit(6L)
say("listed:", batchtools::findOnSystem(6L)$job.id)
say("killed:", batchtools::killJobs(6L)$killed)
