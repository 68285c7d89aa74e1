/* Starting a batch job's script, in its shepherd. */
#ifndef RUNNER_LAUNCH_H
#define RUNNER_LAUNCH_H

#include <sys/types.h>

#include "cluster/dialect.h"
#include "machine/spool.h"

struct script {
    pid_t process;
    const char *scratch;               /* once it has been made */
    int errors;                        /* the job's error file, or -1 */
    struct spawn spawn;                /* without a program until its files are open */
    struct strings epilog_environment; /* the spawn's, before a prolog changed it */
};

/* Changes this process's folder and umask. On failure it fills `report` and gives false. `hooks` is NULL if
 * none are run. */
bool launch_script(const struct dialect *dialect, const struct launch_context *context,
                   const struct hook_context *hooks, struct script *script, struct report *report);
/* Adds a line to the job's error file. NULL or "" adds nothing. */
void script_note(const struct script *script, const char *line);

/* Opens a job's output file for appending, emptied first unless `keep`. -1 leaves the cause in errno. */
int launch_open_output(const char *path, bool keep, bool make_folders);

#endif
