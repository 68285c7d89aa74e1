/* Which of the submitter's variables a job gets. */
#ifndef SLURM_SUBMIT_EXPORT_H
#define SLURM_SUBMIT_EXPORT_H

#include "slurm/submit/submission.h"

/* Applies --export, --export-file and --get-user-env to this process's environment. False if the file cannot
 * be read. */
bool export_environment(struct submission *submission, struct strings *environment);

#endif
