/* Options that sbatch or srun does not know. `complaint` is any message of theirs. */
#ifndef SLURM_CHECK_UNKNOWN_OPTIONS_H
#define SLURM_CHECK_UNKNOWN_OPTIONS_H

#include "report/check/check.h"

/* "did you mean --NAME?", or NULL. */
const char *check_option_guess(const struct option_row *table, const char *complaint);
/* On a site that grows, an option of a well-known plugin gets a note and no more. False for any other. */
bool check_excuse_plugin_option(struct script_check *check, int line, const char *command,
                                const char *complaint);

#endif
