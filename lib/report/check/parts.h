/* What the parts of `mocksched check` share. */
#ifndef REPORT_CHECK_PARTS_H
#define REPORT_CHECK_PARTS_H

#include "report/check/check.h"

void check_say(struct script_check *check, int line, enum severity severity, const char *code,
               const char *format, ...) PRINTF_LIKE(5);
/* The verdict only ever gets worse. */
void check_judge(struct script_check *check, enum verdict verdict);
/* The line of a directive, else 1. */
int check_line_of(struct origin origin);
/* Edits needed to turn one short word into the other. */
size_t check_distance(const char *one, const char *other);

/* ---- check_lint.c: what the text shows ---- */

/* How a scheduler reads a script. */
struct directive_style {
    const char *command;            /* "sbatch" */
    const char *marker;             /* "#SBATCH" */
    bool is_strict;                 /* it needs #! and Unix line ends, and stops at the first command */
    const char *path_variables;     /* that it fills in itself in -o and -e, with blanks between */
    const char *translated_markers; /* other schedulers', which it reads too */
};

void check_lint(struct script_check *check, const struct directive_style *style);
/* The text without a byte-order mark and DOS line ends. */
const char *check_clean_text(const struct script_check *check);

/* ---- check_request.c: what the resolved request shows ---- */

/* Adds the job to the result, and warns of low default limits, idle parts of nodes and what the site advises.
 */
void check_add_job(struct script_check *check, const struct request *submitted, struct checked_job job);
/* The nearest folder of an output file if it does not exist, else NULL. Folders from the first that holds
 * `placeholder` (0 for none) on are not looked at. */
const char *check_missing_folder(const char *path, char placeholder);

/* ---- check_causes.c: why a job is refused or would wait for good ---- */

struct cause {
    enum aspect aspect; /* of the request that is to blame; ASPECT_COUNT if none is */
    const char *code;
    const char *text; /* with the numbers; NULL if the scheduler's words say it all */
};

struct cause check_refusal_cause(const struct site *site, const struct request *request,
                                 const struct refusal *why);
struct cause check_waiting_cause(const struct site *site, const struct job *job);
/* "32 GPUs" or "20:00:00": an amount in the unit of that limit. */
const char *check_amount_text(const struct limit *limit, int64_t amount);
/* Such as "--qos=long": changes of partition or QoS with which the request would run. NULL if there is none.
 */
const char *check_alternatives(struct engine *engine, const struct request *submitted);

/* ---- The dialects ---- */

bool check_slurm_script(struct script_check *check);
bool check_sge_script(struct script_check *check);

#endif
