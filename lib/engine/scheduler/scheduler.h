/* Starts the jobs that can start, in the order of their priority. */
#ifndef ENGINE_SCHEDULER_SCHEDULER_H
#define ENGINE_SCHEDULER_SCHEDULER_H

#include "engine/engine.h"

/* While the clock jumps nobody can see the reasons, so only the transaction's last pass gives them. */
enum pass_kind { WITHOUT_REASONS, WITH_REASONS };

/* Does nothing if nothing has changed. */
void scheduler_run(struct engine *engine, enum pass_kind kind);
/* When the rest of a pass that was cut short is due, or UNLIMITED. */
int64_t scheduler_next_pass(const struct engine *engine);

#endif
