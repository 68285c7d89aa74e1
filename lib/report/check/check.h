/* `mocksched check`: what a cluster would make of a script. It runs nothing and stores nothing. */
#ifndef REPORT_CHECK_CHECK_H
#define REPORT_CHECK_CHECK_H

#include "cluster/command.h"
#include "engine/admission/growth.h"
#include "report/hooks.h"
#include "report/shell/script.h"
#include "site/source.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* From best to worst. */
enum verdict { VERDICT_ACCEPT, VERDICT_FAILS, VERDICT_NEVER_STARTS, VERDICT_REFUSE };
enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

struct diagnostic {
    int line; /* 1 for what concerns the whole script */
    enum severity severity;
    const char *code;
    const char *message; /* with the fix */
    size_t order;
};

/* A job, or one component of it, as the site resolves it. */
struct checked_job {
    const struct job *job;
    const char *partition;
    struct tres asked;            /* with the nodes that it takes */
    struct tres granted;          /* on an empty cluster */
    int64_t usable_cpus;          /* of those, without threads that it chose to leave idle */
    struct allocation allocation; /* on Slurm's nodes; it has no shares if none would do */
    const struct site *site;      /* that has those nodes */
    bool whole_nodes;
    int64_t time_limit;
    double charge_per_hour;
};

/* What the verdict takes on trust. */
struct checked_assumption {
    struct assumption assumption;
    struct origin origin;
};

struct script_check {
    const char *file;
    struct buf text;
    struct engine *engine; /* inside a read transaction */
    bool is_offline;       /* the cluster is a scratch one, which knows no jobs */
    bool knows_no_limits;  /* the site is its dialect's for any centre */
    struct strings submit_options;

    const char *clean_text;     /* see check_clean_text() */
    struct shell_script script; /* that text, read as if a shell ran it */
    const struct report_hooks *hooks;
    enum verdict verdict;
    struct {
        LIST_OF(struct checked_job);
    } jobs; /* empty if it was refused */
    struct {
        LIST_OF(struct diagnostic);
    } diagnostics; /* by line */
    struct {
        LIST_OF(struct checked_assumption);
    } assumptions;
    struct strings lacked;     /* "partition gpu": what the script names and the site has nothing like */
    const char *site_mismatch; /* why the site rather than the script is the likely cause, or NULL */
};

struct check_options {
    const char *site;
    struct strings settings;
    bool strict, json;
};

/* Checks each and prints the results. With no files, they follow the submit options. Returns the exit status.
 */
int check_files(const struct check_options *options, struct strings files, struct strings submit_options);

/* Checks the site that the options name, likewise. */
int check_site(const struct check_options *options);

/* ---- For the dialects' hooks ---- */

void check_say(struct script_check *check, int line, enum severity severity, const char *code,
               const char *format, ...) PRINTF_LIKE(5);
/* Whether it has said anything that severe. */
bool check_has_said(const struct script_check *check, enum severity least);
/* The verdict only ever gets worse. */
void check_judge(struct script_check *check, enum verdict verdict);
/* The line of a directive, else 1. */
int check_line_of(struct origin origin);
/* Edits needed to turn one short word into the other. */
size_t check_distance(const char *one, const char *other);

/* Notes that the site lacks the name. Gives one of those that it has if that was probably meant, else NULL.
 */
const char *check_lack(struct script_check *check, const char *kind, const char *name,
                       const struct strings *known);

/* ---- lint.c: what the text shows ---- */

void check_lint(struct script_check *check);
/* A typographic one. */
bool check_begins_with_dash(const char *word);
/* The text without a byte-order mark and DOS line ends. */
const char *check_clean_text(const char *text);

/* ---- request.c: what the resolved request shows ---- */

/* Adds the job to the result, and warns of low default limits, idle parts of nodes and what the site advises.
 */
void check_add_job(struct script_check *check, const struct request *submitted, struct checked_job job);
void check_assume(struct script_check *check, enum assumption_kind kind, const char *name,
                  struct origin origin);
/* What the site had to grow by in the last dry run, which gave this job. The dialect's `locate` says where in
 * `submission` each was asked for. */
typedef struct origin check_locator(const void *submission, const struct assumption *assumption);
void check_assume_growth(struct script_check *check, const struct checked_job *job, check_locator *locate,
                         const void *submission);
/* The nearest folder of an output file if it does not exist, else NULL. Folders from the first that holds
 * `placeholder` (0 for none) on are not looked at. */
const char *check_missing_folder(const char *path, char placeholder);
/* "32 GPUs" or "20:00:00": an amount in the unit of that limit. */
const char *check_amount_text(const struct limit *limit, int64_t amount);

/* ---- print.c ---- */

void check_print(const struct script_check *check);
void check_print_json(const struct script_check *checks, size_t count);
void check_print_site(const char *name, const struct findings *findings);
void check_print_site_json(const char *name, const struct findings *findings);

#endif
