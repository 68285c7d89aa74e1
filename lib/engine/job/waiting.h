/* What keeps a pending job out of its subqueue. */
#ifndef ENGINE_JOB_WAITING_H
#define ENGINE_JOB_WAITING_H

#include "engine/engine.h"

/* Sets the job's reason, eligible_time and review_time. REASON_NONE if it waits only for its turn. */
enum reason waiting_assess(struct engine *engine, struct job *job);

#endif
