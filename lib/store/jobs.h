/* Reading the job table. Results are private copies in the current pool; only the engine writes. */
#ifndef STORE_JOBS_H
#define STORE_JOBS_H

#include "store/job.h"
#include "store/store.h"

/* A zeroed filter takes every row but superseded ones. Whatever else a command selects by, it does itself. */
struct job_filter {
    struct numbers ids; /* rows with one of these as id or array_id */
    bool active_only;
    int64_t ended_since;  /* active rows, and those that ended at or after this */
    int64_t submitted_by; /* at or before this */
    unsigned states;      /* bit N for state N */
    bool with_superseded;
    const char *user;
    const char *name;
    struct strings users, accounts; /* one of these, in any case */
};

/* Ordered by family, then task (unsplit tasks last), then attempt. */
struct jobs store_find_jobs(struct store *store, const struct job_filter *filter);
/* The same for a caller that loads one row at a time. `id`, unless it is 0, takes the place of filter.ids. */
struct numbers store_find_keys(struct store *store, const struct job_filter *filter, int64_t id);
/* The rows of one job or array, without superseded ones. */
struct jobs store_find_family(struct store *store, int64_t id);
/* The row that holds an array's task, which may be the one with the unsplit tasks. With NO_TASK, the row
 * with that id. NULL if there is none. */
struct job *store_find_job(struct store *store, int64_t id, int64_t task);
struct job *store_load_job(struct store *store, int64_t key);
/* Running, suspended and completing jobs. */
struct jobs store_allocated_jobs(struct store *store);
bool store_has_active_jobs(struct store *store);
/* Whether another job has had that output or error file since this one started. */
bool store_file_is_shared(struct store *store, const struct job *job, const char *path);
/* Jobs with a dependency on this one that is still open. */
struct jobs store_find_dependents(struct store *store, int64_t family);
/* For a snapshot. `rewrite` may change each row's name, work folder, submit line, details and members that
 * have no column. */
void store_rewrite_jobs(struct store *store, void (*rewrite)(struct job *job, void *context), void *context);
/* The same, for the view's paths of their files. */
void store_rewrite_paths(struct store *store, void (*rewrite)(const char **path, void *context),
                         void *context);

/* What is kept once for a job or a whole array. An environment may hold secrets, so it is kept no longer than
 * needed. */
struct payload {
    const char *script;         /* NULL if there is none */
    struct strings environment; /* empty for a simulated job, and once the job can no longer be requeued */
};
struct payload store_load_payload(struct store *store, int64_t family);
void store_save_payload(struct store *store, int64_t family, const struct payload *payload);
/* Each of them. None expires afterwards. */
void store_rewrite_payloads(struct store *store, void (*rewrite)(struct payload *payload, void *context),
                            void *context);
void store_replace_environment(struct store *store, int64_t family, const struct strings *environment);
/* 0 keeps the environment for as long as the job lasts. */
void store_set_expiry(struct store *store, int64_t family, int64_t time);
/* Overwrites the environments that have expired, and returns when the next one does, or UNLIMITED. */
int64_t store_erase_expired(struct store *store, int64_t now);

#endif
