/* `mocksched check`: what a cluster would make of a script. It runs nothing and stores nothing. */
#ifndef REPORT_CHECK_CHECK_H
#define REPORT_CHECK_CHECK_H

#include "cluster/command.h"
#include "report/hooks.h"

/* From best to worst. */
enum verdict { VERDICT_ACCEPT, VERDICT_NEVER_STARTS, VERDICT_REFUSE };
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
    struct tres asked;   /* with the nodes that it takes */
    struct tres granted; /* on an empty cluster */
    int64_t usable_cpus; /* of those, without threads that it chose to leave idle */
    bool whole_nodes;
    int64_t time_limit;
    double charge_per_hour;
};

struct script_check {
    const char *file;
    struct buf text;
    struct engine *engine; /* inside a read transaction */
    bool is_offline;       /* the cluster is a scratch one, which knows no jobs */
    struct strings submit_options;

    const struct report_hooks *hooks;
    enum verdict verdict;
    struct {
        LIST_OF(struct checked_job);
    } jobs; /* empty if it was refused */
    struct {
        LIST_OF(struct diagnostic);
    } diagnostics; /* by line */
};

struct script_checks {
    LIST_OF(struct script_check);
};

/* Fills in the second half. False if the submit options are not only options of a submission. */
bool check_script(struct script_check *check);
/* The dialect that a script's directives are written for. */
const struct dialect *check_guess_dialect(const char *text);
bool check_has_warnings(const struct script_check *check);

void check_print(const struct script_check *check, bool in_colour);
void check_print_json(const struct script_checks *checks);

struct check_options {
    const char *site;
    struct strings settings;
    bool strict, json;
};

/* Checks each and prints the results. Returns the exit status. */
int check_files(const struct check_options *options, const struct strings *files,
                const struct strings *submit_options);

#endif
