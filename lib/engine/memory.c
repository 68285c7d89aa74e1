#include "engine/memory.h"

#include "engine/scheduler/running.h"
#include "engine/scheduler/subqueues.h"

void memory_retire(struct engine *engine, struct pool *pool)
{
    memory_add(engine, &engine->memory->retired, pool);
}

void memory_free_retired(struct engine *engine)
{
    list_each(pool, &engine->memory->retired)
        pool_free(*pool);
    engine->memory->retired.count = 0;
}

void memory_forget_jobs(struct engine *engine)
{
    running_forget(engine);
    subqueues_forget(engine);
    engine->memory->standings = NULL;
    engine->memory->forecasts = NULL;
}
