/* From the options of sbatch, salloc or srun to a request. Nothing here prints or exits but
 * submission_report(): messages are kept, with where their cause came from.
 *
 * A command calls submission_init(), submission_read_environment(), submission_apply_all() and
 * submission_check(), and then, in a transaction, submission_submit() or submission_test(). */
#ifndef SLURM_SUBMIT_SUBMISSION_H
#define SLURM_SUBMIT_SUBMISSION_H

#include "base/options.h"
#include "engine/scheduler/scheduler.h"
#include "slurm/cli/console.h"
#include "slurm/job/details.h"

enum submitter { SUBMITTER_SBATCH, SUBMITTER_SALLOC, SUBMITTER_SRUN, SUBMITTER_COUNT };

enum notice_level {
    NOTICE_HELP,    /* the text alone, and as output */
    NOTICE_BARE,    /* the text alone */
    NOTICE_INFO,    /* "sbatch: text" */
    NOTICE_SITE,    /* from job_submit.lua: as NOTICE_INFO, unless the job is then refused */
    NOTICE_WARNING, /* "sbatch: warning: text" */
    NOTICE_ERROR,   /* "sbatch: error: text", which need not end the command */
    NOTICE_FATAL,   /* "sbatch: fatal: text" */
};

/* A line for the user. */
struct notice {
    enum notice_level level;
    const char *text;
    struct origin origin;
};

/* The notices of one failure, after which a thorough submission went on. */
struct failure {
    struct strings words;
    struct origin origin;
    const struct option_row *row; /* whose value was not taken, or NULL */
};

struct given_option {
    const struct option_row *row;
    const char *value;
    struct origin origin;
    bool is_carried; /* from an earlier component of a heterogeneous job */
};

/* Exit statuses */
enum { STATUS_FAILURE = 1, STATUS_BAD_OPTION = 255 };

/* The setters' target. A command with rows of its own makes this the first member of its struct. */
struct submission {
    enum submitter submitter;
    const struct option_row *table;
    struct request request;
    struct slurm_details details;
    bool is_step;                /* srun inside a job */
    const char *variable_suffix; /* "_HET_GROUP_1": a variable with it wins over the plain one */

    /* For the site's Lua scripts */
    struct strings command; /* the script or program, and its arguments */
    const char *script;     /* sbatch's */
    const char *admin_comment;
    bool is_screened;     /* see submission_screen() */
    bool has_site_memory; /* job_submit.lua has asked for memory */

    /* As typed; submission_check() or the submission itself puts them into the request. */
    const char *array, *dependency, *begin, *deadline;
    const char *gres, *gpus, *gpus_per_node, *gpus_per_socket, *gpus_per_task, *tres_per_task;
    const char *gpu_bind, *gpu_frequency, *hint, *node_file, *burst_buffer_file;
    int64_t memory_per_node, memory_per_cpu, memory_per_gpu; /* ask submission_given() first */

    const char *export_file, *wrap; /* these five are only sbatch's */
    bool ignore_foreign, parsable, wait;

    const char *clusters;
    const char *propagate;
    bool quiet, test_only;
    int verbosity;
    enum info_request info;

    struct {
        LIST_OF(struct given_option);
    } given;              /* in the order applied */
    struct origin origin; /* of the option being applied */
    struct {
        LIST_OF(struct notice);
    } notices;
    int status;                          /* to exit with, once a function has returned false */
    const struct option_row *failed_row; /* whose value was not taken */
    bool is_thorough;                    /* for `mocksched check`: see submission_recover() */
    struct {
        LIST_OF(struct failure);
    } failures;
};

/* The shared rows that this command has, with its own variables as `env`, merged with `own_rows`, which are
 * sorted by name. Of several variables, the last one that is set wins. */
const struct option_row *submit_option_table(enum submitter submitter, const struct option_row *own_rows);

const char *submitter_name(enum submitter submitter);
void submission_init(struct submission *submission, enum submitter submitter, const struct option_row *table);

/* Each of these gives false when the command must end: call submission_report() then. */
bool submission_apply(struct submission *submission, const struct option_use *use, struct origin origin);
bool submission_read_environment(struct submission *submission);
/* Applies those of an earlier component's options for which `is_carried` holds. */
bool submission_carry(struct submission *submission, const struct submission *earlier,
                      bool (*is_carried)(const struct given_option *given));
/* The options in order, then the syntax error if there is one. */
bool submission_apply_all(struct submission *submission, const struct arguments *arguments,
                          struct origin origin);
/* What the real command checks and works out by itself, such as memory options that exclude each other.
 * Afterwards the request is complete but for what needs the cluster. The name's default is the caller's. */
bool submission_check(struct submission *submission);

/* The last use of the option with this long name, or NULL. */
const struct given_option *submission_given(const struct submission *submission, const char *name);
/* Whether that use was on the command line or in a directive; and whether it was in a variable. */
bool submission_typed(const struct submission *submission, const char *name);
bool submission_inherited(const struct submission *submission, const char *name);
/* Makes it as if the option had not been given; what it set is the caller's to undo. */
void submission_forget(struct submission *submission, const char *name);
/* As getenv(), minding variable_suffix. */
const char *submission_variable(const struct submission *submission, const char *name);
/* Gives later notices the origin of that use. */
void submission_blame(struct submission *submission, const char *name);
/* The row must exist. */
const struct option_row *submission_row(const struct submission *submission, const char *name);

void submission_note(struct submission *submission, enum notice_level level, const char *format, ...)
    PRINTF_LIKE(3);
/* A note that only --verbose shows. */
void submission_remark(struct submission *submission, const char *format, ...) PRINTF_LIKE(2);
/* A note that ends the command: sets the status and gives false. */
bool submission_stop(struct submission *submission, enum notice_level level, int status, const char *format,
                     ...) PRINTF_LIKE(4);
#define submission_fail(submission, status, ...) \
    submission_stop(submission, NOTICE_ERROR, status, __VA_ARGS__)
#define submission_fatal(submission, ...) \
    submission_stop(submission, NOTICE_FATAL, STATUS_FAILURE, __VA_ARGS__)
/* For the value "help": says what the option is for. */
#define submission_explain(submission, row, status) \
    submission_stop(submission, NOTICE_HELP, status, "--%s: %s", (row)->name, (row)->help)
/* After a step has failed. False unless the submission is thorough, which keeps the failure and may go on. */
bool submission_recover(struct submission *submission);
/* Makes errors of what the site has said. */
void submission_mark_refused(struct submission *submission);
/* Prints and forgets the notices. Returns `status`. */
int submission_report(FILE *out, struct submission *submission);

/* ---- With the cluster. Call session_stamp_request() first. ---- */

/* What the real command checks against its configuration: -M, kinds of gres, and so on. */
bool submission_check_site(struct submission *submission, const struct site *site);
/* What comes before the controller looks at a job: the user's privileges, and then the site's job_submit.lua,
 * which may change the submission and `environment` (NULL unless it is sbatch's). The functions below do this
 * with a copy, unless it has been done. `answer` is the script's, and its messages are not yet among the
 * notices. */
struct script_answer;
bool submission_screen(struct submission *submission, struct engine *engine, struct strings *environment,
                       struct script_answer *answer, struct refusal *why);
/* As engine_submit() and engine_dry_run(), after reading times, arrays, dependencies and licences, which
 * may be refused too. `why` is for slurm/text/refusals.h to word. */
struct job *submission_submit(struct submission *submission, struct engine *engine,
                              const struct payload *payload, struct refusal *why);
struct job *submission_dry_run(struct submission *submission, struct engine *engine, const char *script,
                               struct refusal *why);
/* When and where it would start. NULL after noting a failure as --test-only words it. */
const struct forecast *submission_forecast(struct submission *submission, struct engine *engine);
/* --test-only, in a write transaction: notes "Job N to start at..." or the failure. Commit after true. */
bool submission_test(struct submission *submission, struct engine *engine);

/* What Slurm made of the value, as --verbose shows it. */
const char *submission_option_text(struct submission *submission, const struct given_option *given);
/* Adds the list to the notices, if --verbose was given. */
void submission_list_options(struct submission *submission);

#endif
