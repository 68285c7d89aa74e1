/* Signals by the names that Slurm's commands know. */
#ifndef SLURM_SIGNALS_H
#define SLURM_SIGNALS_H

/* "USR1", "sigusr1" or "10". 0 if it is none of these; a number is not checked. */
int slurm_signal_number(const char *text);
/* "USR1", or the number as text. */
const char *slurm_signal_name(int number);

#endif
