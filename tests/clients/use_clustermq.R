# use_clustermq.R SCHEDULER: has clustermq spread calls over an array of workers, and prints the outcome.
options(clustermq.scheduler = commandArgs(trailingOnly = TRUE), clustermq.host = "127.0.0.1")

spread <- function(work, ...) {
  clustermq::Q(work, x = 1:4, n_jobs = 2, rettype = "numeric", verbose = FALSE, ...)
}

cat(spread(function(x) x^2), "\n", sep = ";")
cat(tryCatch(spread(sqrt, template = list(cores = 1000)), error = function(error) "refused\n"))
