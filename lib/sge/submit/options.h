/* The options of the commands that submit and alter jobs, and how they are read. Nothing here prints. */
#ifndef SGE_SUBMIT_OPTIONS_H
#define SGE_SUBMIT_OPTIONS_H

#include "base/options.h"
#include "sge/submit/draft.h"

/* A row's tag: what the scanner does besides running its setter. */
enum option_role {
    ROLE_PLAIN,
    ROLE_ONCE,    /* a repeat earns a warning */
    ROLE_FOREIGN, /* another command's: it is parsed, and refused afterwards */
    ROLE_HARD,
    ROLE_SOFT,
    ROLE_INCLUDE,
    ROLE_CLEAR,
    ROLE_QUEUES, /* sets aside the queues that weaker sources asked for */
};

extern const struct option_row sge_qsub_options[];
extern const struct option_row sge_qalter_options[];
extern const struct option_row sge_qhold_options[];
extern const struct option_row sge_qrls_options[];
extern const struct option_row sge_qresub_options[];

/* What is submitted: by qsub; by qrsh with a command, without one, or with -inherit; by qlogin. */
enum sge_form { FORM_BATCH, FORM_COMMAND, FORM_QRSH_LOGIN, FORM_TASK, FORM_QLOGIN };

/* qsub's, with those that the form does not take as ROLE_FOREIGN. */
const struct option_row *sge_options_of(enum sge_form form);

/* ---- setters.c: each takes a struct sge_draft ---- */

option_setter sge_set_answer, sge_set_text, sge_set_name, sge_set_current_folder;
option_setter sge_set_unsigned, sge_set_reservation, sge_set_priority, sge_set_concurrency, sge_set_date;
option_setter sge_set_validation, sge_set_checkpoint, sge_set_binding, sge_set_parallel_env, sge_set_tasks;
option_setter sge_add_paths, sge_add_addresses, sge_add_mail_events, sge_add_resources, sge_add_queues;
option_setter sge_add_predecessors, sge_set_assignments;
option_setter sge_set_held, sge_alter_holds, sge_add_holds, sge_remove_holds;

/* ---- values.c: the grammars of the more involved values ---- */

enum range_use { RANGE_OF_TASKS, RANGE_OF_SLOTS };

/* Several ranges come back sorted and joined. False with an empty `error` if the text names no range. */
bool sge_parse_ranges(const char *text, enum range_use use, struct ranges *ranges, struct sge_error *error);
/* [[CC]YY]MMDDhhmm[.SS] in local time. Gives NULL, or what is wrong. */
const char *sge_parse_date(const char *text, int64_t now, int64_t *time);
/* "[set|env|pe] STRATEGY". Gives NULL, or what is wrong; `flaw` gets what only the cluster refuses. */
const char *sge_parse_binding(const char *text, const char **binding, const char **flaw);
/* NAME[=VALUE],... where quotes protect commas and stay in the value: to the end of the text, unless
 * `closes_quotes`. Without "=" a value is NULL. */
bool sge_parse_assignments(const char *text, bool closes_quotes, struct settings *assignments);
/* A whole text of digits, with units or a fraction, cut to 32 bits. */
bool sge_parse_unsigned(const char *text, int64_t *number);

/* ---- scan.c: finds options in a command line, a script or a request file, and checks their values ---- */

/* Something that Grid Engine passes over in silence although it was hardly meant so. */
struct sge_remark {
    int line; /* of the script, or 0 */
    const char *text;
};

struct sge_remarks {
    LIST_OF(struct sge_remark);
};

/* One source of options. Set the first five members. */
struct sge_scan {
    const struct option_row *table;
    int64_t now;
    struct origin origin;
    bool lenient;
    struct sge_errors *errors; /* if not NULL, a mistake in a line goes there, and the scan goes on */

    /* The scan's own */
    bool abandoned; /* a value made Grid Engine drop the remaining words without complaint */
    bool soft;
    int depth;
    struct strings seen;
    size_t size, entries; /* so far, with those of included files */
    bool is_past_limit;

    struct sge_options options;
    struct strings warnings; /* for stdout, without the command's name */
    struct sge_remarks remarks;
    struct sge_error error;
};

/* The row for a word such as "-cwd", or NULL. */
const struct option_row *sge_find_option(const struct option_row *table, const char *word);
/* Takes options from words[*next] on, until a word that is none. False after a mistake. */
bool sge_scan_options(struct sge_scan *scan, const struct strings *words, size_t *next);
/* Moves past the same words, and neither judges nor keeps their values. */
bool sge_skip_options(struct sge_scan *scan, const struct strings *words, size_t *next);
/* Takes every line that starts with `prefix`. Stray words are added as options without a row. */
bool sge_scan_lines(struct sge_scan *scan, const char *text, const char *prefix);
/* Refuses stray words, other commands' options and unsupported ones. Each message starts with `prefix`. */
bool sge_options_are_known(const struct sge_options *options, const char *prefix, struct sge_error *error);

#endif
