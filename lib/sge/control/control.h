/* What qalter, qhold, qrls, qresub, qdel and qmod do to jobs and queues. */
#ifndef SGE_CONTROL_CONTROL_H
#define SGE_CONTROL_CONTROL_H

#include "sge/control/targets.h"

/* ---- attributes.c ---- */

/* In place of an option's name: the words after "--". */
#define SGE_ARGUMENTS_OPTION "--"

struct sge_changes {
    struct sge_options options;
    bool has_arguments;
    struct strings arguments;
};

/* Whether any of them changes a whole job, which holds do not. */
bool sge_changes_attributes(const struct sge_changes *asked);
bool sge_changes_holds(const struct sge_changes *asked);
/* Whether the scheduler reads anything that they change. */
bool sge_changes_scheduling(const struct sge_changes *asked);
/* All of them or none: says which. */
bool sge_change_attributes(struct session *session, const struct sge_changes *asked, int64_t id,
                           struct sge_answers *answers);

/* ---- alteration.c ---- */

#define SGE_NOT_FOR_TASKS "denied: the selected option works only on jobs and not on tasks"

struct sge_alteration {
    struct sge_changes changes;
    struct sge_draft draft; /* with those options applied */
    struct sge_targets targets;
};

/* False if the command has nothing more to do, having printed help or a mistake: `status` is then set. */
bool sge_read_alteration(FILE *out, const struct command *command, const struct strings *words,
                         struct sge_alteration *alteration, int *status);
/* Returns the status of the last refusal. */
int sge_alter(FILE *out, const struct command *command, const struct sge_alteration *alteration);
/* qresub's work, in a write transaction. */
void sge_resubmit(struct session *session, const struct sge_alteration *alteration,
                  struct sge_answers *answers);

/* Applies the draft's holds to the job's tasks that the target names. False if there are none, or the
 * user may not. Unless `is_kept`, it only gives the answers. */
bool sge_change_holds(struct session *session, const struct sge_draft *draft, int64_t id,
                      const struct sge_target *target, bool is_kept, struct sge_answers *answers);

/* ---- deletion.c ---- */

struct sge_deletion {
    bool force, help;
    struct strings users;
    struct sge_targets targets; /* none: all of those users' jobs */
};

void sge_delete(struct session *session, const struct sge_deletion *deletion, struct sge_answers *answers);

/* qmod's work: the states of running jobs and of queues. */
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
/* False if the pattern matches nothing. */
bool sge_change_queue_states(const struct state_change *change, const char *pattern);

/* For one row that holds resources. */
void sge_reschedule(const struct state_change *change, struct job *row);

#endif
