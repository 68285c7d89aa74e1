/* qmod's work: the states of running jobs and of queues. */
#ifndef SGE_CONTROL_STATES_H
#define SGE_CONTROL_STATES_H

#include "sge/control/targets.h"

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
};

/* Each is false if the name matches nothing. */
bool sge_change_job_states(const struct state_change *change, const struct sge_target *target);
bool sge_change_queue_states(const struct state_change *change, const char *pattern);

/* For one row that holds resources. */
void sge_reschedule(const struct state_change *change, struct job *row);

#endif
