/* All that sbatch reads: its command line, its variables and the script. `mocksched check` takes the same
 * steps. After one that gives false, the notices say why. */
#ifndef SLURM_SUBMIT_BATCH_H
#define SLURM_SUBMIT_BATCH_H

#include "cluster/session.h"
#include "slurm/submit/submission.h"

struct batch {
    /* The command line alone. It also takes the notices about the script as a whole. */
    struct submission line;
    struct {
        LIST_OF(struct arguments);
    } segments;              /* of the command line, between colons */
    struct strings operands; /* the script's name and its arguments */
    const char *path;        /* where the script was found; NULL for stdin and --wrap */
    struct buf script;
    struct cli_filter *filter; /* the site's, or NULL */
    struct {
        LIST_OF(struct submission *);
    } components; /* one, unless the job is heterogeneous */
};

const struct option_row *batch_option_table(void);

/* Also false when there is an info to run. */
bool batch_read_command_line(struct batch *batch, const struct strings *words);
/* From the file, from stdin, or made for --wrap. */
bool batch_load_script(struct batch *batch);
/* Directives, then variables, then the command line, and submission_check(), for each component. */
bool batch_read_options(struct batch *batch);

/* Adds the variables that echo its components' options. */
void batch_export_options(const struct batch *batch, struct strings *environment);

/* Submits or tests it, in a transaction of its own. Each request needs session_stamp_request() first. */
bool batch_submit(struct batch *batch, struct session *session, int64_t *id);
/* The status for --wait. */
int batch_await(struct session *session, int64_t id);

/* The last component, whose options say how to submit and answer; or the command line, before there is one.
 */
struct submission *batch_last(struct batch *batch);
/* Prints and forgets all notices. Returns the status of the step that failed, or 0. */
int batch_report(FILE *out, struct batch *batch);

#endif
