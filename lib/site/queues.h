/* Queue instances (a queue on one host), and the patterns that name them. */
#ifndef SITE_QUEUES_H
#define SITE_QUEUES_H

#include "site/site.h"

/* Every site has this group. */
#define ALL_HOSTS "@allhosts"

struct instance {
    const struct partition *queue;
    const struct node *host;
};

struct instances {
    LIST_OF(struct instance);
};

/* By sequence number, then in the site's order. */
struct instances site_instances(const struct site *site);

/* A host's name, @GROUP, or a pattern of either. */
bool host_matches(const struct site *site, const char *pattern, const char *host);
/* QUEUE, QUEUE@HOST or QUEUE@@GROUP, each part a pattern. With a NULL host, only the queue's part counts. */
bool instance_matches(const struct site *site, const char *pattern, struct instance instance);
bool instance_matches_any(const struct site *site, const struct strings *patterns, struct instance instance);

/* The queue with the values that QueueOverride lines give it on this host, which may be NULL. Its name, hosts
 * and states are to be read from the queue itself. */
const struct partition *instance_values(struct instance instance);
void queue_set_values(struct partition *queue, const struct node *host, const struct partition *values);
/* A queue whose slots are UNLIMITED has one for each CPU of the host. */
int64_t instance_slots(struct instance instance);
bool instance_is_disabled(struct instance instance);
bool instance_is_suspended(struct instance instance);
/* Neither of those, and its host is up. */
bool instance_is_open(struct instance instance);

bool queue_takes_project(const struct partition *queue, const char *project);

/* The limits on a job's processes that a queue may set for each slot, in the usual order. Ends with NULL. */
extern const char *const queue_bound_names[];

#endif
