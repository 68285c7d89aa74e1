/* Job ids as people type them: 12, 12_3, 12_[1-3,7], 12_*, 12+1, 12.0, 12_3.batch. */
#ifndef SLURM_TEXT_IDS_H
#define SLURM_TEXT_IDS_H

#include "store/jobs.h"

#define NO_HET_OFFSET (-1)

/* Steps that have no number. */
enum { NO_STEP = -1, STEP_BATCH = -2, STEP_EXTERN = -3, STEP_INTERACTIVE = -4 };

struct job_ref {
    int64_t id;
    struct ranges tasks; /* empty if none is named, and for 12_* */
    int64_t het_offset;
    int64_t step;
};

struct job_refs {
    LIST_OF(struct job_ref);
};

/* The whole of `text`, strictly; each command has its own message for a failure. */
bool job_ref_parse(const char *text, struct job_ref *ref);
/* Splits a list at commas and blanks that are outside brackets. */
struct strings job_refs_split(const char *list);
/* "1-3,7,10-20:2", without brackets. */
bool task_ranges_parse(const char *text, struct ranges *tasks);

/* Whether the row is meant, or holds a task that is. A bare id means a job, all of an array, one task by its
 * own id, or all components of a heterogeneous job. The step is not looked at. */
bool job_ref_matches(const struct job_ref *ref, const struct job *job);
/* For long lists: those that match a row, picked quickly from a sorted copy. */
struct job_refs job_refs_sorted(const struct job_refs *refs);
struct job_refs job_refs_matching(const struct job_refs *sorted, const struct job *job);
/* The rows that any of `refs` matches, each once, in the store's order. `filter` (may be NULL) has no ids. */
struct jobs job_refs_find(struct store *store, const struct job_refs *refs, const struct job_filter *filter);
/* The keys of one ref's rows that are active, or ended at or after `ended_since`, for a command that acts on
 * them one at a time and so needs no memory for a whole array. */
struct numbers job_ref_keys(struct store *store, const struct job_ref *ref, int64_t ended_since);

/* "0", "batch". */
const char *step_id_text(int64_t step);
/* "12" or "12_3", for struct dialect. */
bool slurm_parse_job_label(const char *text, int64_t *id, int64_t *task);
/* "12_[1-3,7%2]", for struct report_hooks. */
bool slurm_parse_tasks_label(const char *text, int64_t *id, struct ranges *tasks);

#endif
