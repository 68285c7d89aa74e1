/* Finds the options in a command line, a script or a request file, and checks their values. Prints nothing.
 */
#ifndef SGE_SUBMIT_SCAN_H
#define SGE_SUBMIT_SCAN_H

#include "sge/submit/draft.h"

/* Something that Grid Engine passes over in silence although it was hardly meant so. */
struct sge_remark {
    int line; /* of the script, or 0 */
    const char *text;
};

struct sge_remarks {
    LIST_OF(struct sge_remark);
};

/* One source of options. Set the first four members. */
struct sge_scan {
    const struct option_row *table;
    int64_t now;
    struct origin origin;
    bool lenient;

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
/* Takes every line that starts with `prefix`. Stray words are added as options without a row. */
bool sge_scan_lines(struct sge_scan *scan, const char *text, const char *prefix);
/* Refuses stray words, other commands' options and unsupported ones. Each message starts with `prefix`. */
bool sge_options_are_known(const struct sge_options *options, const char *prefix, struct sge_error *error);

#endif
