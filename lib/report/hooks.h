/* What `mocksched check`, `why`, `jobs` and `report` need from a dialect. It hangs from struct dialect. */
#ifndef REPORT_HOOKS_H
#define REPORT_HOOKS_H

#include "engine/engine.h"

struct script_check;
struct step;

struct advice {
    enum reason reason;
    const char *text;
};

struct report_hooks {
    /* How it reads a script */
    const char *command;            /* "sbatch" */
    const char *marker;             /* "#SBATCH" */
    bool is_strict;                 /* it needs #! and Unix line ends, and stops at the first command */
    const char *path_variables;     /* that it fills in itself in -o and -e, with blanks between */
    const char *translated_markers; /* other schedulers', which it reads too */
    /* Takes the script through the steps of that command. False if more than options follow --. */
    bool (*check)(struct script_check *check);
    /* How many of the first words are its options and their values. Sets `error` if it cannot tell. */
    size_t (*count_options)(const struct strings *words, const char **error);

    /* Its words */
    const char *partition, *account, *cpus, *time_option, *change_command;
    const char *own_site;        /* how to come by a site file of one's cluster */
    const struct advice *advice; /* for reasons that one of its commands lifts; ends with a zeroed row */

    /* Each may be NULL. What is wrong with a script of the site, with its file and line. */
    const char *(*site_problem)(const struct site *site);
    /* What the scheduler itself says about a waiting job, a line each. */
    struct strings (*own_reasons)(struct engine *engine, const struct job *job);
    /* Why a job would not start even on an idle cluster, with the numbers. */
    const char *(*lasting_cause)(const struct site *site, const struct job *job);
    /* Such as "--qos=long": options with which the request would run. NULL if there are none. */
    const char *(*alternatives)(struct engine *engine, const struct request *submitted);
    /* The label of several tasks of an array, such as "12_[1-3]" or "12.1-3:1". False for any other text. */
    bool (*parse_tasks_label)(const char *text, int64_t *id, struct ranges *tasks);
    /* The files that a step was told to write, or the first of many. */
    void (*name_step_files)(const struct step *step, struct strings *outputs, struct strings *errors);
};

#endif
