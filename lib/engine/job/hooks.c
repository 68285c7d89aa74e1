/* What a site's prologs and epilogs ask of the engine. */
#include "engine/job/change.h"
#include "engine/job/lifecycle.h"
#include "site/file.h"

void engine_begin_epilog(struct engine *engine, struct job *job, const struct outcome *outcome,
                         enum requeue_mode requeue_mode)
{
    struct outcome result = *outcome;

    change_reload(engine, job);
    lifecycle_begin_epilog(engine, job, &result, requeue_mode);
}

void engine_drain(struct engine *engine, const struct numbers *nodes, const char *reason)
{
    struct site *site = site_copy(engine->site);

    list_each(index, nodes) {
        struct node *node = &site->nodes.items[*index];
        node->drained = true;
        if (node->reason)
            continue;
        node->reason = reason;
        node->reason_user = site->administrators.items[0];
        node->reason_time = engine->now;
    }
    engine_replace_site(engine, site);
}
