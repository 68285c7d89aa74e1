/* A job that runs in the command that submitted it, on that command's own streams. */
#ifndef SGE_SUBMIT_INTERACTIVE_H
#define SGE_SUBMIT_INTERACTIVE_H

#include "cluster/session.h"

struct sge_interactive {
    struct session *session;
    struct job *job;
    const char *spool;
    int orders; /* -1 for a simulated job */
};

/* For a job just submitted: commits, and waits for its start if `patient`. False if it did not start, and has
 * been deleted. */
bool sge_interactive_start(struct sge_interactive *interactive, bool patient);
/* Runs it to its end, and gives its exit status. */
int sge_interactive_run(struct sge_interactive *interactive);

#endif
