/* What the cluster, each host and each queue instance have to offer, beside a set of running jobs. */
#ifndef ENGINE_SCHEDULER_SLOTS_OFFERS_H
#define ENGINE_SCHEDULER_SLOTS_OFFERS_H

#include "site/queues.h"
#include "store/job.h"

enum offer_level { LEVEL_CLUSTER, LEVEL_HOST, LEVEL_QUEUE };
enum offer_source { SOURCE_FIXED, SOURCE_LOAD, SOURCE_CONSUMABLE };

struct offer {
    const struct resource *resource;
    enum offer_level level;
    enum offer_source source;
    double number;
    const char *text; /* of a resource that is not numeric */
};

struct offers {
    LIST_OF(struct offer);
};

struct slot_use {
    int64_t slots;
    struct amounts consumed;
};

struct slot_load {
    const struct site *site;
    bool hides_changing_load; /* such as free memory */
    struct slot_use cluster;
    struct slot_use *hosts;     /* as site.nodes */
    struct slot_use *instances; /* for each queue, as site.nodes */
    struct amounts parallel_envs;
    struct pool *pool;
};

struct slot_load *slot_load_create(const struct site *site, const struct jobs *running);
/* `sign` is 1 or -1. */
void slot_load_count(struct slot_load *load, const struct job *job, int sign);
void slot_load_add(struct slot_load *load, const struct share *share, int sign);
int64_t slot_load_used(const struct slot_load *load, struct instance instance);
/* The load average of a host: one for each slot in use. */
double slot_load_average(const struct slot_load *load, const struct node *host);

/* False if that level has no value for the resource. `place` is read as far as the level needs it. */
bool offer_at(const struct slot_load *load, enum offer_level level, struct instance place,
              const struct resource *resource, struct offer *offer);
/* The tightest of the levels down to `deepest`. */
bool offer_down_to(const struct slot_load *load, enum offer_level deepest, struct instance place,
                   const struct resource *resource, struct offer *offer);
/* That, for every resource that has a value there, from the cluster's to the queue's. */
struct offers offers_down_to(const struct slot_load *load, enum offer_level deepest, struct instance place);
/* What a host reports of itself, in the usual order. */
struct offers offers_reported(const struct slot_load *load, const struct node *host);
/* The `resources` that the site sets at that level. */
const struct settings *offers_configured(const struct site *site, enum offer_level level,
                                         struct instance place);

#endif
