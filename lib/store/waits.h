/* Which pending jobs to look at again when something happens. An entry may outlive its need. */
#ifndef STORE_WAITS_H
#define STORE_WAITS_H

#include "store/store.h"

enum topic_kind {
    TOPIC_START,         /* of a job, or of any task of an array */
    TOPIC_END,           /* of a job, or of an array's last task */
    TOPIC_TASK_END,      /* of any task */
    TOPIC_NAMESAKE,      /* the end of a job with the user and name that hash to the subject */
    TOPIC_FIRST_IN_LINE, /* not an event: the jobs that hold a partition's next turn */
    TOPIC_FAULT,         /* a start delay's */
    TOPIC_KINDS = 8,
};

int64_t topic_of(enum topic_kind kind, int64_t subject);
void store_add_wait(struct store *store, int64_t topic, int64_t job_key);
void store_remove_wait(struct store *store, int64_t topic, int64_t job_key);
/* Job keys, ascending. */
struct numbers store_find_waits(struct store *store, int64_t topic);
/* The same, and forgets them. */
struct numbers store_take_waits(struct store *store, int64_t topic);

#endif
