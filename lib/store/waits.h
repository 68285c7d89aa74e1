/* What pending jobs wait for, so that an event finds them without a search. An entry may outlive its need. */
#ifndef STORE_WAITS_H
#define STORE_WAITS_H

#include "store/job.h"
#include "store/store.h"

enum topic_kind {
    TOPIC_START,    /* of a job, of one task of an array, or of its last */
    TOPIC_END,      /* likewise */
    TOPIC_TASK_END, /* of any task */
    TOPIC_NAMESAKE, /* the job with that key no longer holds back a singleton */
    TOPIC_FAULT,    /* a start delay's */
    TOPIC_ACCRUAL,  /* a place under a limit on accrual */
    TOPIC_KINDS = 8,
};

enum { NO_POSITION = -1 };

struct wait {
    int64_t job; /* its key */
    int64_t topic;
    int64_t task; /* or NO_TASK */
    /* The dependency that the event decides. With NO_POSITION, the job has to be looked at. */
    int64_t position;
    enum dependency_kind kind;
    bool is_alternative;
};
struct waits {
    LIST_OF(struct wait);
};

int64_t topic_of(enum topic_kind kind, int64_t subject);
void store_add_wait(struct store *store, const struct wait *wait);
bool store_is_awaited(struct store *store, int64_t topic);
/* The lowest key of a job that waits for it with NO_TASK, or 0. */
int64_t store_first_waiting(struct store *store, int64_t topic);
void store_remove_wait(struct store *store, int64_t job_key, int64_t topic);
/* Those for the tasks from `first` to `last`, by job. */
struct waits store_find_waits(struct store *store, int64_t topic, int64_t first, int64_t last);
/* The same, and forgets them. */
struct waits store_take_waits(struct store *store, int64_t topic, int64_t first, int64_t last);
bool store_job_waits(struct store *store, int64_t job_key);
/* Its notes too. */
void store_clear_waits(struct store *store, int64_t job_key);

/* Notes spare a job with thousands of dependencies from being read and written for each. Loading a job
 * applies them, and they last until store_clear_waits(). */
void store_note_dependency(struct store *store, const struct wait *wait, enum dependency_state state);
void store_apply_notes(struct store *store, struct job *job);
/* That a task has ended whose counterpart may be among the job's. False if it is not the job's first. */
bool store_note_task(struct store *store, int64_t job_key, int64_t task);
struct numbers store_noted_tasks(struct store *store, int64_t job_key);

/* The key of another job of that user and name which is older and active, or else runs; 0 if there is none.
 */
int64_t store_namesake_ahead(struct store *store, const struct job *job);

#endif
