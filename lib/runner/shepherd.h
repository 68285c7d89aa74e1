/* The process that looks after one attempt of a batch job. It never opens the database. */
#ifndef RUNNER_SHEPHERD_H
#define RUNNER_SHEPHERD_H

#include "cluster/dialect.h"
#include "machine/spool.h"

/* Starts the script, obeys what comes on `orders`, ends all that the script leaves behind, and writes the
 * report. For a fresh child of the runner, whose standard input is a pipe that the runner closes once it has
 * recorded the report. */
_Noreturn void shepherd_run(const struct dialect *dialect, const struct launch_context *context, int orders);
/* The same work for the holder of an allocation or of a step, which records the report itself. A launch that
 * names no output shares the holder's streams. */
struct report shepherd_attend(const struct dialect *dialect, const struct launch_context *context,
                              int orders);

#endif
