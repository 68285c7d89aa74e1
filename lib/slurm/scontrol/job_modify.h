/* The say that a site's job_submit.lua has in a change to a job. */
#ifndef SLURM_SCONTROL_JOB_MODIFY_H
#define SLURM_SCONTROL_JOB_MODIFY_H

#include "slurm/scontrol/job_keys.h"

/* Replaces `changes` with what the script makes of them, and prints its messages. Gives what a job_action
 * does. */
const char *job_modify_screen(struct controller *controller, const struct job *job,
                              struct job_changes *changes, bool is_hold);

/* update_job.c: a hold or a release is a change of priority, which the script may refuse or add to. */
const char *update_along_with_hold(struct controller *controller, struct job *job, bool releases);

#endif
