/* A job as its options describe it, before the cluster has checked it. */
#ifndef SGE_SUBMIT_DRAFT_H
#define SGE_SUBMIT_DRAFT_H

#include "base/options.h"
#include "sge/details.h"

/* The exit statuses of Grid Engine's commands. */
enum sge_status {
    SGE_OK = 0,
    SGE_FAILED = 1,
    SGE_BAD_SYNTAX = 2,
    SGE_NO_SUCH_JOB = 3,
    SGE_UNKNOWN_FAILURE = 4,
    SGE_UNKNOWN_OPTION = 5,
    SGE_BAD_VALUE = 7,
    SGE_NOT_MANAGER = 10,
    SGE_UNREADABLE = 14,
    SGE_NOT_OWNER = 18,
    SGE_TRY_LATER = 25,
};

struct sge_error {
    enum sge_status status;
    const char *preface; /* lines that come before the message and its prefix, or NULL */
    const char *prefix;  /* such as "qsub: ", or NULL */
    const char *text;
    int line; /* of the script, or 0 */
};

struct sge_errors {
    LIST_OF(struct sge_error);
};

/* One option as it was met. */
struct sge_option {
    const struct option_row *row; /* NULL for a word that is no option */
    const char *value;
    const char *slots; /* -pe's second value */
    bool soft;
    struct origin origin;
};

struct sge_options {
    LIST_OF(struct sge_option);
};

bool sge_option_is(const struct sge_option *option, const char *name);
/* Its first use, or NULL. */
const struct sge_option *sge_options_find(const struct sge_options *options, const char *name);

struct sge_draft {
    struct request request;
    struct sge_details details;
    struct strings inherited; /* the values that -v and -V took from the environment */
    bool terse, sync, verify, verbose, export_all, help;
    enum choice terminal;     /* -pty */
    const char *binding_flaw; /* that only the cluster objects to */
    int64_t reservation;
    bool is_array;

    /* qalter, qhold and qrls */
    unsigned holds_added, holds_removed;
    bool clears_holds;
    struct strings users;

    /* For the setters */
    int64_t now;
    bool lenient;
    const struct sge_option *option;
    struct sge_error error; /* a setter that fails and leaves it empty ends the options in silence */
};

/* Sets the error, and returns false. */
bool sge_reject(struct sge_error *error, enum sge_status status, const char *format, ...) PRINTF_LIKE(3);
/* Prints it on stderr, and returns its status. */
int sge_error_report(const struct sge_error *error);

/* Runs the option's setter. */
bool sge_draft_apply(struct sge_draft *draft, const struct sge_option *option);
/* Adds a variable as -v does. A NULL `value` is looked up in the environment. */
void sge_draft_export(struct sge_draft *draft, const char *name, const char *value);
void sge_draft_export_all(struct sge_draft *draft);
/* Derives the request's paths, slots and mail address from the details, and packs those into it. */
void sge_draft_finish(struct sge_draft *draft);

/* Unlike settings_set(), these tell letter case apart, and a value may be NULL. */
void sge_settings_put(struct settings *settings, const char *name, const char *value);
void sge_settings_drop(struct settings *settings, const char *name);

#endif
