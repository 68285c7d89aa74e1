/* A site's command for everyone's quotas. Unlike qquota, it also lists limits of which nothing is used. */
#ifndef SGE_QSTAT_QUOTA_TABLE_H
#define SGE_QSTAT_QUOTA_TABLE_H

#include "cluster/command.h"

extern const struct option_row quota_table_options[];

int quota_table_run(FILE *out, const struct command *command, const struct strings *words);

#endif
