/* The #PBS and #BSUB lines that sbatch translates. */
#ifndef SLURM_SUBMIT_FOREIGN_H
#define SLURM_SUBMIT_FOREIGN_H

#include "slurm/submit/submission.h"

/* Applies a script's #BSUB lines or, if it has none, its #PBS lines. */
bool foreign_apply(struct submission *submission, const char *file, const char *script);

#endif
