/* The limits and the nice value of a job's processes. They come from its request and its queue, and never
 * from its submitter. */
#ifndef SGE_SUBMIT_PROCESS_LIMITS_H
#define SGE_SUBMIT_PROCESS_LIMITS_H

#include "base/os.h"
#include "engine/engine.h"

/* All of these take a job that has, or had, its slots. */
struct process_limits sge_process_limits(const struct site *site, const struct job *job);
int sge_process_nice(const struct site *site, const struct job *job);
/* Whether a finished attempt was killed for reaching its h_cpu. */
bool sge_ran_out_of_cpu(const struct site *site, const struct job *job);

#endif
