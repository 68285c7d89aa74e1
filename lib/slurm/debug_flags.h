/* SLURM_DEBUG_FLAGS. It logs nothing here, but a name that Slurm does not know stops its commands. */
#ifndef SLURM_DEBUG_FLAGS_H
#define SLURM_DEBUG_FLAGS_H

/* Returns only if every name is known. */
void slurm_check_debug_flags(void);

#endif
