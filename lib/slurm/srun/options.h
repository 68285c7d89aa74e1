/* The options that only srun has. */
#ifndef SLURM_SRUN_OPTIONS_H
#define SLURM_SRUN_OPTIONS_H

#include "slurm/srun/invocation.h"

/* With those that it shares with sbatch. */
const struct option_row *srun_option_table(void);
/* Options that exclude each other, and a missing command. Also gives each request its default name. */
bool srun_check_options(struct invocation *invocation);

#endif
