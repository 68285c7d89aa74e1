/* What the engine's property tests share: a scratch cluster on one random site after another. */
#ifndef TESTS_RANDOM_SITES_H
#define TESTS_RANDOM_SITES_H

#include "engine/engine.h"
#include "site/file.h"
#include "unit.h"

struct world; /* each test's own */

struct site_trials {
    int sites, steps;
    const char *(*site_text)(struct world *world);
    /* In a write transaction and a pool of its own. */
    void (*take_step)(struct world *world, struct engine *engine, bool is_last);
};

static inline void try_site(const struct site_trials *trials, struct world *world)
{
    const int64_t start = INT64_C(1900000000) * MILLISECONDS;
    const char *text = trials->site_text(world), *error = NULL;
    const struct site *site = site_parse(text, "random", &error);
    CHECK(site, "%s", error);

    struct store *store = store_open_scratch(&(struct cluster){.clock.origin = start, .next_id = 1}, site);
    struct engine *engine = engine_create(store);
    for (int step = 1; step <= trials->steps; step++) {
        struct pool *pool = pool_enter();
        store_begin_write(store);
        engine_begin(engine);
        trials->take_step(world, engine, step == trials->steps);
        store_commit(store);
        pool_leave(pool);
    }
    engine_free(engine);
    store_close(store);
}

static inline void try_sites(const struct site_trials *trials, struct world *world)
{
    for (int site = 0; site < trials->sites; site++) {
        program_set_name(text_format("seed %llu, site %d", (unsigned long long)test_seed(), site));
        try_site(trials, world);
    }
}

#endif
