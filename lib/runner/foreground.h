/* A user's command, run in this process's place at the terminal. */
#ifndef RUNNER_FOREGROUND_H
#define RUNNER_FOREGROUND_H

#include "base/os.h"

enum { EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

/* The file that a shell would run for `name`, given that PATH (NULL for the standard one); else `name`. */
const char *program_find(const char *name, const char *search_path);
/* The user's shell. */
const char *program_shell(void);
/* Starts argv with this process's streams. -1 leaves the cause in errno. */
pid_t foreground_start(const struct strings *argv, const struct strings *environment);
/* The same, for one that is killed if this process is. */
pid_t foreground_start_tied(const struct strings *argv, const struct strings *environment);
/* As a shell reports what wait() gave. */
int foreground_exit_status(int status);

#endif
