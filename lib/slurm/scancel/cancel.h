/* scancel: choosing jobs, and cancelling or signalling them. */
#ifndef SLURM_SCANCEL_CANCEL_H
#define SLURM_SCANCEL_CANCEL_H

#include "slurm/scontrol/controller.h"

struct cancellation {
    struct controller controller;
    struct strings labels;
    /* Filters; NULL or empty takes any */
    const char *account, *name, *partition, *qos, *reservation, *user, *wckey, *nodes;
    const char *state; /* Slurm's full name */
    int signal;        /* 0 if none is given */
    bool batch, full, interactive, verbose;
};

/* As "job_name=align partition=debug "; empty if there are none. */
const char *cancellation_filters(const struct cancellation *order);
/* Returns the exit status. */
int cancellation_run(struct cancellation *order);

#endif
