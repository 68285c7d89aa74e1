/* The requests that become limits on a job's processes. Those on memory do not: see the site's setting. */
#ifndef SGE_SUBMIT_PROCESS_LIMITS_H
#define SGE_SUBMIT_PROCESS_LIMITS_H

#include "base/os.h"
#include "engine/engine.h"

/* For a job that has its slots. */
struct process_limits sge_process_limits(const struct job *job);
/* Whether a finished attempt was killed for reaching its h_cpu. */
bool sge_ran_out_of_cpu(const struct job *job);

#endif
