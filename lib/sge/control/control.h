/* What qalter, qhold, qrls, qresub, qdel and qmod do to jobs and queues. */
#ifndef SGE_CONTROL_CONTROL_H
#define SGE_CONTROL_CONTROL_H

#include "cluster/session.h"
#include "sge/submit/draft.h"

/* ---- targets.c: the jobs and tasks that a command line names. Only active jobs exist here ---- */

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

/* ---- alteration.c, attributes.c and holds.c: qalter, qhold, qrls and qresub ---- */

struct sge_alteration {
    struct sge_options options;
    struct sge_draft draft; /* with those options applied */
    bool has_arguments;
    struct strings arguments; /* the words after "--" */
    struct sge_targets targets;
};

/* These read the command's words, do its work and return its exit status. The holds are those that it sets
 * and removes without -h. */
int sge_alter(FILE *out, const struct command *command, const struct strings *words, unsigned holds_added,
              unsigned holds_removed);
int sge_resubmit(FILE *out, const struct command *command, const struct strings *words);

/* Whether any of its options changes a whole job, which holds do not. */
bool sge_changes_attributes(const struct sge_alteration *asked);
/* Whether the scheduler reads anything that they change. */
bool sge_changes_scheduling(const struct sge_alteration *asked);
/* All of them or none: says which. */
bool sge_change_attributes(struct session *session, const struct sge_alteration *asked, int64_t id,
                           struct sge_answers *answers);

/* Applies the draft's holds to the job's tasks that the target names. False if there are none, or the
 * user may not. Unless `is_kept`, it only gives the answers. */
bool sge_change_holds(struct session *session, const struct sge_draft *draft, int64_t id,
                      const struct sge_target *target, bool is_kept, struct sge_answers *answers);

/* ---- deletion.c: qdel ---- */

struct sge_deletion {
    bool force, help;
    struct strings users;
    struct sge_targets targets; /* none: all of those users' jobs */
};

int sge_delete(FILE *out, const struct command *command, const struct sge_deletion *deletion);

/* ---- states.c: qmod ---- */

enum state_action {
    ACTION_CLEAR,
    ACTION_SUSPEND,
    ACTION_UNSUSPEND,
    ACTION_RESCHEDULE,
    ACTION_DISABLE,
    ACTION_ENABLE
};

struct state_change {
    struct session *session;
    enum state_action action;
    bool force;
    struct sge_answers *answers;
    bool on_jobs, on_queues; /* what a target may name */
};

void sge_change_states(const struct state_change *change, const struct sge_target *target);

#endif
