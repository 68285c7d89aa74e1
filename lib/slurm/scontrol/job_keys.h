/* What `scontrol update` can change in a job. */
#ifndef SLURM_SCONTROL_JOB_KEYS_H
#define SLURM_SCONTROL_JOB_KEYS_H

#include "slurm/job/details.h"
#include "slurm/scontrol/controller.h"

/* The job as it is to be. */
struct draft {
    struct request request;
    struct slurm_details details;
    const char *admin_comment;
    unsigned holds;
    const struct job *job;
    const struct site *site;
    int64_t now;
    bool is_operator, is_administrator;
    bool names_tasks; /* rather than the whole array */
};

struct job_change {
    const struct job_key *key;
    struct assignment assignment;
};

/* In the order in which Slurm applies them, whatever the command's. */
struct job_changes {
    LIST_OF(struct job_change);
};

/* Checks what scontrol itself can. False after a complaint. */
bool job_changes_add(struct job_changes *changes, struct assignment assignment, int64_t now);
/* By its key's full name, or NULL. */
const struct assignment *job_changes_find(const struct job_changes *changes, const char *name);
void job_changes_drop(struct job_changes *changes, const char *name);
/* Gives NULL, or the controller's error. */
const char *job_change_apply(const struct job_change *change, struct draft *draft);

#endif
