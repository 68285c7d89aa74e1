/* The order in which a job tries queue instances. */
#ifndef ENGINE_SCHEDULER_SLOTS_ORDER_H
#define ENGINE_SCHEDULER_SLOTS_ORDER_H

#include "engine/scheduler/slots/slots.h"

/* A job that names no queue keeps to the default ones, unless none of them has what it asks for. */
struct instances slots_to_try(const struct slot_load *idle, const struct request *request);
/* The job's wishes count first, then the sequence number, then the host's load. */
void slots_sort(const struct slot_load *load, const struct request *request, struct instances *instances);
/* Whether the job's list of queues, if it has one, takes the instance. */
bool slots_may_use(const struct site *site, const struct request *request, struct instance instance);
/* Whether a parallel job's script may run there. */
bool slots_may_lead(const struct site *site, const struct request *request, struct instance instance);

struct host_instances {
    LIST_OF(struct instances);
};

/* One list for each host, in the order of their first instances. */
struct host_instances slots_by_host(const struct site *site, const struct instances *instances);

#endif
