/* What --verbose says of the options in force. */
#ifndef SLURM_SUBMIT_LISTING_H
#define SLURM_SUBMIT_LISTING_H

#include "slurm/submit/submission.h"

/* Adds the list to the notices, if --verbose was given. */
void submission_list_options(struct submission *submission);

#endif
