/* Job steps. The batch script is not one of these: its figures are the job's outcome. */
#ifndef STORE_STEPS_H
#define STORE_STEPS_H

#include "store/job.h"
#include "store/store.h"

struct step {
    int64_t job_id, restarts; /* the attempt that it belongs to */
    int64_t number;
    int64_t component; /* from 1, where several share a number in one job; else 0 */
    const char *name;
    enum job_state state;
    int64_t start_time, end_time, time_limit;
    int64_t tasks;
    bool overlaps; /* it shares its resources with other steps */
    struct allocation allocation;
    struct outcome outcome;
    struct strings submit_argv;
    const char *details; /* the dialect's, as JSON */
};

struct steps {
    LIST_OF(struct step);
};

/* Inserts or replaces. */
void store_save_step(struct store *store, const struct step *step);
bool store_has_step(struct store *store, const struct job *job, int64_t number);
/* Of this row's attempt, by number and component. */
struct steps store_find_steps(struct store *store, const struct job *job);
void store_rewrite_steps(struct store *store, void (*rewrite)(struct step *step, void *context),
                         void *context);

#endif
