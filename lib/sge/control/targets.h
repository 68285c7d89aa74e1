/* The jobs and tasks that a command line names. Only active jobs exist for these commands. */
#ifndef SGE_CONTROL_TARGETS_H
#define SGE_CONTROL_TARGETS_H

#include "cluster/session.h"
#include "sge/submit/draft.h"

#define SGE_JOB_LIST_NOTES                                                                                  \
    "Jobs are given by id, name or pattern, separated by commas or blanks. An array's tasks are given as\n" \
    "ID.FIRST[-LAST[:STEP]], or by -t FIRST[-LAST[:STEP]] after the job."

struct sge_target {
    const char *text; /* the id, name or pattern, without its tasks */
    int64_t id;       /* 0 for a name */
    bool has_tasks;
    struct range tasks;
};

struct sge_targets {
    LIST_OF(struct sge_target);
};

/* Takes words[*next]: ID[.TASKS] or NAME, several with commas, or "-t TASKS" for the one before. */
bool sge_take_targets(const struct strings *words, size_t *next, struct sge_targets *targets,
                      struct sge_error *error);

/* The ids that it names, ascending, among the jobs of these users (patterns; none means anyone). */
struct numbers sge_find_targets(struct session *session, const struct sge_target *target,
                                const struct strings *users);
struct jobs sge_active_rows(struct session *session, int64_t id);

/* The row's tasks that the target names. A job that is no array is its own task 1. */
struct ranges sge_tasks_named(const struct job *row, const struct sge_target *target);
/* The row that holds just those tasks, split off if need be. */
struct job *sge_isolate(struct session *session, struct job *row, const struct ranges *tasks);

/* "job 12" or "job-array task 12.3" */
const char *sge_job_phrase(const struct job *row);
bool sge_may_control(const struct session *session, const struct job *job);
/* "alice@login01" */
const char *sge_requester(const struct session *session);

/* What a command has to say, kept until its changes are committed. */
struct sge_answers {
    struct buf text;
    enum sge_status status; /* of the first failure */
};

/* Adds a line. Returns whether `status` is SGE_OK. */
bool sge_answer(struct sge_answers *answers, enum sge_status status, const char *format, ...) PRINTF_LIKE(3);
void sge_answers_add(struct sge_answers *answers, struct sge_answers *more);
/* Commits, prints the answers on stdout, refusals included, and returns their status. */
int sge_conclude(FILE *out, struct session *session, const struct sge_answers *answers);

#endif
