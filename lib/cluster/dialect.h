/* What the runner and the reports need from a scheduler's dialect. tests/unit/tables.c lists the members
 * that every dialect must have. */
#ifndef CLUSTER_DIALECT_H
#define CLUSTER_DIALECT_H

#include "base/os.h"
#include "cluster/exported_values.h"
#include "engine/engine.h"
#include "store/steps.h"

struct launch_context {
    const struct site *site;
    const char *home;  /* the cluster's folder */
    const char *spool; /* a folder for this attempt alone, removed after it */
    const struct job *job;
    const struct payload *payload;
    struct jobs components; /* all of a heterogeneous job's, in order; else empty */
    struct steps steps;     /* for the epilogs: those that it ran */
    const struct step
        *step; /* if that is launched in place of the script, as `job` describes it; else NULL */
    int64_t now;
};

struct spool_file {
    const char *path;
    const char *content;
};

/* What the shepherd could not do. */
struct launch_error {
    enum launch_failure failure;
    const char *path;
    int error_number;
    bool is_input;
};

/* How to start a batch job. The runner adds MOCKSCHED_*, the cluster's bin/ and the site's variables. */
struct launch {
    const char *node;        /* that it runs on */
    const char *script_path; /* in the spool: the runner writes the payload's script there; may be NULL */
    const char *scratch;     /* a folder to make, from spool_choose_scratch(); or NULL */
    struct strings folders;  /* to make in the spool or the scratch folder first */
    struct {
        LIST_OF(struct spool_file);
    } files;
    const char *program;
    struct strings argv;
    const char *fallback_shell; /* for a program with no #! line, or NULL */
    struct strings environment;
    const char *pid_variable; /* set to the script's process id, or NULL */
    const char *work_dir;
    const char *fallback_dir; /* when work_dir cannot be entered; NULL makes that a launch failure */
    const char *input, *output,
        *error;             /* from work_dir; the last two may be equal, or NULL: see shepherd_attend() */
    struct strings touched; /* further files to create empty */
    bool append, make_output_folders;
    int umask;
    struct process_limits limits; /* over a node's own: see inheritance.h */
    int nice;
    struct launch_error bad_stream; /* one that the scheduler would fail on, before it opens any */
};

/* How a job's processes are ended: `first_signal` (0 for none), then SIGKILL after `grace` real seconds. */
struct stop_plan {
    int first_signal;
    int64_t grace;
    const char *message; /* written to its error file first, or NULL */
    bool stays_stopped;  /* a suspended job is not continued to take the first signal */
};

/* A file, or a link, in a scheduler's installation. */
struct installed_file {
    const char *path; /* within it */
    const char *content;
    mode_t mode; /* S_IFLNK for a link, whose target is the content */
};

/* What users' scripts expect of a scheduler's own folder. See cluster/installation.h. */
struct installation {
    const char *folder;        /* in the cluster's */
    struct settings variables; /* that lead to it */
    struct {
        LIST_OF(struct installed_file);
    } files; /* the last is written last, and names the cluster's folder */
};

/* A message for the mailbox file in the cluster's folder. */
struct mail {
    const char *to, *subject, *body;
};

/* The shepherd that runs a prolog or an epilog. */
struct hook_context {
    const struct site *site;
    const char *home, *spool;
    const char *mark; /* of the processes that it looks after */
    int orders;
};

struct report;

/* For a site with MockRunHooks. The first four are asked in a shepherd. */
struct hook_operations {
    /* False if the script must not start; `report` says so if one failed. */
    bool (*run_prologs)(const struct hook_context *context, const struct launch_context *launch,
                        struct report *report);
    /* May change the script's environment. Gives 0, or the exit code that stands in for the script's. */
    int (*run_script_prolog)(const struct hook_context *context, const struct launch_context *launch,
                             struct spawn *script);
    void (*run_script_epilog)(const struct hook_context *context, const struct launch_context *launch,
                              struct spawn *script, bool is_stopping);
    void (*run_epilogs)(const struct hook_context *context, const struct launch_context *launch,
                        struct report *report);
    /* Acts on the failures that a report tells of, before the attempt is ended. */
    void (*settle)(struct engine *engine, struct job *job, const struct report *report);
};

struct dialect {
    const char *name;  /* as in site/dialects.c */
    const char *title; /* "Slurm" */
    const char *default_site;
    const char *any_site;                /* which takes whatever a job names */
    const char *submit_commands;         /* with blanks between them */
    const char *step_command;            /* that starts a job's steps, or NULL */
    const struct outage_words *outages;  /* see fault/kinds.h */
    const struct report_hooks *reports;  /* see report/hooks.h */
    const struct hook_operations *hooks; /* NULL if its sites have no prologs */
    bool single_dash_options;
    /* Patterns for the variables that a job is given, of which the first is its id; and for those that
     * nothing but a job would have. */
    const char *job_variables, *job_signs;
    const char *preferences; /* variables that fit those patterns, but are the user's taste */

    struct installation (*describe_installation)(const char *home); /* may be NULL */
    /* What the site's own submit script makes of a generated request; false if it refuses. May be NULL. */
    bool (*screen_request)(struct engine *engine, struct request *request);
    /* For a snapshot. The first takes whatever came from an environment or from exported variables out of its
     * details, and adds the latter to `values`. The second masks those in the details' other texts. */
    void (*hide_variables)(struct request *request, struct exported_values *values);
    void (*mask_values)(struct request *request, const struct exported_values *values);
    /* The same for a step's details. May be NULL. */
    void (*mask_step_values)(struct step *step, const struct exported_values *values);
    /* Notes in the details what name_files() learns from the disk, which it must not ask once the job has
     * been restored. May be NULL. */
    void (*note_folders)(const struct site *site, struct job *job);
    void (*prepare_launch)(const struct launch_context *context, struct launch *launch);
    /* Sets the outcome's status and message as the scheduler would. Returns a line for the job's error
     * file, or NULL. Also asked when the job goes on in `fallback_dir`; the outcome is then dropped. */
    const char *(*describe_launch_error)(const struct launch_context *context,
                                         const struct launch_error *error, struct outcome *outcome);
    /* For a job that is `completing`. */
    struct stop_plan (*plan_stop)(const struct site *site, const struct job *job, int64_t now);
    /* The warning before a suspension, with its grace. May be NULL, for none. */
    struct stop_plan (*plan_suspension)(const struct site *site, const struct job *job);
    /* For a script that ended by itself, or could not start. */
    enum requeue_mode (*judge)(const struct site *site, const struct job *job, const struct outcome *outcome);
    /* The error text of an attempt that ends in REQUEUE_ERROR_STATE. May be NULL. */
    const char *(*describe_error)(const struct job *job, int64_t now);
    /* False if this event sends no mail. */
    bool (*compose_mail)(const struct engine *engine, const struct job *job, enum job_event event,
                         struct mail *mail);

    /* Asked in its place for an array's row, if set. */
    bool (*compose_array_mail)(const struct engine *engine, const struct job *job, enum job_event event,
                               struct mail *mail);

    /* The absolute paths of a batch job's files. Until it starts, the name of its node stays a pattern. */
    void (*name_files)(const struct site *site, const struct job *job, const char **output,
                       const char **error);
    /* As the scheduler prints them: "12_3" or "12.3"; "RUNNING" or "r"; "QOSMaxJobsPerUserLimit". */
    const char *(*job_label)(const struct job *job);
    const char *(*state_name)(const struct job *job);
    const char *(*reason_name)(const struct job *job);
    /* "12", or a task's label. False if it is neither. */
    bool (*parse_job_label)(const char *text, int64_t *id, int64_t *task);
};

#endif
