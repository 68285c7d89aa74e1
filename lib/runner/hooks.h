/* Running prologs and epilogs, in a shepherd that must not go deaf meanwhile. */
#ifndef RUNNER_HOOKS_H
#define RUNNER_HOOKS_H

#include <sys/types.h>

#include "cluster/dialect.h"

enum hook_streams {
    HOOK_SILENT,
    HOOK_KEEPS_OUTPUT,
    HOOK_KEEPS_ERRORS,
    HOOK_IN_FOREGROUND /* with this process's streams and terminal */
};

/* Programs that run in turn, up to the first that fails. */
struct hook_run {
    struct strings programs, arguments, environment;
    const char *work_dir;     /* NULL: this process's */
    const char *pid_variable; /* as in struct spawn */
    enum hook_streams streams;

    /* Of the last that was begun */
    struct outcome outcome;
    int error_number; /* if it could not be started */
    struct buf kept;

    /* hooks_run()'s own */
    pid_t process;
    size_t begun;
    int keeper;
    int64_t kill_at;
};

struct hook_runs {
    LIST_OF(struct hook_run);
};

/* Seconds, or UNLIMITED. */
struct hook_patience {
    int64_t timeout; /* for each program */
    int64_t grace;   /* for them all, once the shepherd is told to stop or is interrupted */
};

/* Runs them side by side, and kills what each leaves in its process group. The orders and signals that come
 * meanwhile are left for the caller to find. False if one of those asked it to stop. */
bool hooks_run(const struct hook_context *context, struct hook_runs *runs, struct hook_patience patience);
bool hook_has_failed(const struct hook_run *run);

#endif
