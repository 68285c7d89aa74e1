#include "engine/memory.h"

#include "engine/scheduler/queue.h"
#include "engine/scheduler/running.h"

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
    queue_forget(engine);
    engine->memory->shapes = (struct map){0};
    engine->memory->overlaps = NULL;
    engine->memory->vacancies = NULL;
    engine->memory->slots = NULL;
    engine->memory->plan = NULL;
}
