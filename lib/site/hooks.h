/* A site's prologs and epilogs. They are run only with MockRunHooks=yes. */
#ifndef SITE_HOOKS_H
#define SITE_HOOKS_H

#include "base/text.h"

struct key_type;
struct line_kind;

/* A site may have several of each of the first four. */
enum hook_kind {
    HOOK_PROLOG,
    HOOK_EPILOG,
    HOOK_CONTROLLER_PROLOG,
    HOOK_CONTROLLER_EPILOG,
    HOOK_TASK_PROLOG,
    HOOK_TASK_EPILOG,
    HOOK_STEP_PROLOG,
    HOOK_STEP_EPILOG,
};

struct hook {
    enum hook_kind kind;
    const char *written; /* as in the site file */
    const char *path;    /* absolute; a node's prolog or epilog may be a pattern */
};

/* With those that they imply. */
enum prolog_flag {
    PROLOG_ALLOC = 1 << 0,   /* on every node when the job starts, and not at its first step there */
    PROLOG_CONTAIN = 1 << 1, /* every job has an extern step */
    PROLOG_RUN_IN_JOB = 1 << 2,
    PROLOG_DEFER_BATCH = 1 << 3,
    PROLOG_NO_HOLD = 1 << 4,
    PROLOG_FORCE_REQUEUE = 1 << 5,
    PROLOG_SERIAL = 1 << 6,
    PROLOG_X11 = 1 << 7,
};

struct hooks {
    LIST_OF(struct hook);
    bool are_run;   /* MockRunHooks */
    unsigned flags; /* enum prolog_flag */
    /* Seconds, or 0 if not set. The last stands in for the other two. */
    int64_t prolog_timeout, epilog_timeout, timeout;
};

/* How a cluster keeps each hook, with the place where it was found. */
extern const struct line_kind hook_line;
extern const struct key_type key_prolog_flags;

/* Takes note of a setting that names a hook, and ignores any other. `folder` is that of the site file, or
 * NULL for a setting that overrides the file's. */
void hooks_note_setting(struct hooks *hooks, const char *key, const char *value, const char *folder);

/* The setting that names it: "Prolog". */
const char *hook_key(enum hook_kind kind);
/* Whether any of that kind is to be run. */
bool hooks_have(const struct hooks *hooks, enum hook_kind kind);
/* Those to be run, in order, with patterns expanded now. */
struct strings hooks_programs(const struct hooks *hooks, enum hook_kind kind);
/* Seconds, or UNLIMITED. */
int64_t hooks_timeout(const struct hooks *hooks, enum hook_kind kind);

/* For `scontrol show config`: "Prolog[0]" and the like, which have their places before the setting `next`. */
struct settings hooks_shown_before(const struct hooks *hooks, const char *next);
/* NULL if there is none. */
const char *hooks_flags_text(const struct hooks *hooks);

#endif
