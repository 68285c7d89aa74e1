/* Choosing queue instances, as qstat and qselect do, and describing them. */
#ifndef SGE_QSTAT_QUEUES_H
#define SGE_QSTAT_QUEUES_H

#include "base/options.h"
#include "engine/scheduler/slots/slots.h"

struct queue_filter {
    struct strings queues, parallel_envs, users;
    struct settings resources;
    const char *states;
};

/* For a target that begins with a struct queue_filter. */
#define QUEUE_FILTER_OPTIONS                                                                                \
    {"l", .value = "RESOURCES", .set = sge_set_resource_filter,                                             \
     .offset = offsetof(struct queue_filter, resources),                                                    \
     .help = "only queues that have these resources when idle"},                                            \
        {"pe", .value = "NAMES", .set = option_add_list,                                                    \
         .offset = offsetof(struct queue_filter, parallel_envs),                                            \
         .help = "only queues with one of these parallel environments"},                                    \
        {"q", .value = "QUEUES", .set = option_add_list, .offset = offsetof(struct queue_filter, queues),   \
         .help = "only these queues: names, QUEUE@HOST or patterns"},                                       \
        {"qs", .value = "STATES", .set = queue_set_states, .offset = offsetof(struct queue_filter, states), \
         .help = "only queues in one of these states, such as d, s or u"},                                  \
    {                                                                                                       \
        "U", .value = "USERS", .set = option_add_list, .offset = offsetof(struct queue_filter, users),      \
             .help = "only queues open to these users, which all are"                                       \
    }

option_setter queue_set_states;

/* Whether it asks for anything but states. */
bool queue_filter_is_set(const struct queue_filter *filter);
/* False, after any message, if nothing is left before states are looked at. */
bool queues_select(const struct site *site, const struct queue_filter *filter, struct instances *chosen);

const char *instance_name(struct instance instance);
/* "BIP" */
const char *instance_type(struct instance instance);
/* "", or letters such as "ds". */
const char *instance_state(struct instance instance);
/* Whether a list of names or shortcuts, such as -F's, takes the resource. An empty one takes all. */
bool resource_is_named(const struct site *site, const struct strings *names, const struct resource *resource);
/* As qstat -F shows it. */
const char *offer_text(const struct offer *offer);

#endif
