/* The command lines of Grid Engine's status commands: whole words with one dash, each value a word of its
 * own. */
#ifndef SGE_CLI_WORDS_H
#define SGE_CLI_WORDS_H

#include "base/list_search.h"
#include "cluster/session.h"

/* Scanning stops at a mistake. `error` is then the word that is no option, or the option that lacks its
 * value. */
struct sge_words {
    struct arguments arguments;
    bool lacks_value;
};

/* With `repeats`, each further word after an option's value is another value of it. */
struct sge_words sge_words_scan(const struct option_row *table, const struct strings *words, bool repeats);
bool sge_words_use(const struct arguments *arguments, const char *name);
/* False after a setter has printed its complaint. */
bool sge_words_apply(const struct arguments *arguments, void *target);
/* Reads the command's options, then those of `defaults` (or NULL) that they leave out, and opens the cluster
 * with a snapshot. NULL if the command ends with `*status` instead. A complaint begins with `prefix`. */
struct session *sge_open_query(FILE *out, const struct command *command, const struct strings *defaults,
                               const struct strings *words, const char *prefix, void *target, int *status);

/* The usage, then this line, as diagnostics. Returns 1. */
int sge_misuse(const struct command *command, const char *message);
/* For an OPTION_REFUSED row. Returns 1. */
int sge_unsupported(const struct option_row *row);
/* Only a line. */
int sge_fail(const char *format, ...) PRINTF_LIKE(1);

/* A line of that letter. */
void sge_print_rule(FILE *out, char letter, int length);

/* Adds the NAME[=VALUE] items of -l to a struct settings. */
option_setter sge_set_resource_filter;
/* The complaint about the first unknown name or bad value, or NULL. */
const char *sge_resource_flaw(const struct site *site, const struct settings *resources);
/* True if `patterns` is empty. */
bool sge_matches_any(const struct strings *patterns, const char *name);

#endif
