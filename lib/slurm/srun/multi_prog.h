/* --multi-prog's file: lines of task numbers, a program and its arguments. */
#ifndef SLURM_SRUN_MULTI_PROG_H
#define SLURM_SRUN_MULTI_PROG_H

#include "base/text.h"

/* Fills `commands`, an array with a place for each task. False leaves Slurm's messages in `errors`. */
bool multi_prog_parse(const char *text, const char *file_name, int64_t tasks, struct strings *commands,
                      struct strings *errors);

#endif
