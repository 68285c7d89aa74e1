/* A command's options as cli_filter.lua reads them. */
#ifndef SLURM_LUA_CLI_OPTIONS_H
#define SLURM_LUA_CLI_OPTIONS_H

#include "slurm/submit/submission.h"

/* NULL if the command has no such option. */
const struct option_row *cli_option_row(const struct submission *submission, const char *name);
/* NULL for nil. */
const char *cli_option_text(struct submission *submission, const char *name, int64_t now);

#endif
