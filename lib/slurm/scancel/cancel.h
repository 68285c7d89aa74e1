/* scancel: choosing jobs, and cancelling or signalling them. */
#ifndef SLURM_SCANCEL_CANCEL_H
#define SLURM_SCANCEL_CANCEL_H

#include "slurm/scontrol/controller.h"

/* What became of one job, array or step. */
struct cancel_result {
    const char *label;
    bool is_step;
    const char *error; /* in Slurm's words, or NULL */
    int status;        /* 0 also for an error that scancel passes over */
};

struct cancellation {
    struct controller controller;
    struct strings labels;
    /* Filters; NULL or empty takes any */
    const char *account, *name, *partition, *qos, *reservation, *user, *wckey, *nodes;
    const char *state; /* Slurm's full name */
    int signal;        /* 0 if none is given */
    bool batch, full, interactive, verbose;
    struct {
        LIST_OF(struct cancel_result);
    } results;
};

/* As "job_name=align partition=debug "; empty if there are none. */
const char *cancellation_filters(const struct cancellation *order);
/* Commits, and fills in the results. Returns the exit status. */
int cancellation_run(struct cancellation *order);

#endif
