/* Starting a job's programs on a machine that is less obliging than a cluster's node. As os_spawn(), each
 * gives -1 with the cause in errno. */
#ifndef RUNNER_PROGRAMS_H
#define RUNNER_PROGRAMS_H

#include "base/os.h"

/* Also runs a script in the attempt's spool when that is mounted noexec. */
pid_t programs_start(const struct spawn *spawn, const char *spool);
/* The same for a step's task, which cannot go back to the queue: it waits a while for a free process. */
pid_t programs_start_task(const struct spawn *spawn, const char *spool);
/* Runs the program as the file that `interpreter`, a command, reads. */
pid_t programs_start_through(struct strings interpreter, struct spawn spawn);

#endif
