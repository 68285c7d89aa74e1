/* Finding and starting users' programs. As os_spawn(), each start gives -1 with the cause in errno. */
#ifndef MACHINE_PROGRAMS_H
#define MACHINE_PROGRAMS_H

#include "base/os.h"

/* What a shell searches when PATH is not set. */
#define STANDARD_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

enum { EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

/* The file that a shell would run for `name`, given that PATH (NULL for the standard one); else `name`. */
const char *program_find(const char *name, const char *search_path);
/* The user's shell. */
const char *program_shell(void);
enum tie { OUTLIVES_STARTER, DIES_WITH_STARTER };
/* Starts argv with this process's streams. */
pid_t foreground_start(const struct strings *argv, const struct strings *environment, enum tie tie);
/* As a shell reports what wait() gave. */
int foreground_exit_status(int status);

/* As the kernel reads a #! line: a program, and the rest as one word. Empty if there is none. */
struct strings programs_interpreter(const char *script);
/* For a job. Also runs a script in the attempt's spool when that is mounted noexec. */
pid_t programs_start(const struct spawn *spawn, const char *spool);
/* The same for a step's task, which cannot go back to the queue: it waits a while for a free process. */
pid_t programs_start_task(const struct spawn *spawn, const char *spool);
/* Runs the program as the file that `interpreter`, a command, reads. */
pid_t programs_start_through(struct strings interpreter, struct spawn spawn);

#endif
