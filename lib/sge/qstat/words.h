/* The command lines of Grid Engine's status commands: whole words with one dash, each value a word of its
 * own. */
#ifndef SGE_QSTAT_WORDS_H
#define SGE_QSTAT_WORDS_H

#include "cluster/command.h"

/* Scanning stops at a mistake. `error` is then the word that is no option, or the option that lacks its
 * value. */
struct status_words {
    struct arguments arguments;
    bool lacks_value;
};

/* With `repeats`, each further word after an option's value is another value of it. */
struct status_words status_scan(const struct option_row *table, const struct strings *words, bool repeats);
bool status_uses(const struct arguments *arguments, const char *name);
/* False after a setter has printed its complaint. */
bool status_apply(const struct arguments *arguments, void *target);

/* The usage, then this line, on stderr. Returns 1. */
int status_misuse(const struct command *command, const char *format, ...) PRINTF_LIKE(2);
/* For an OPTION_REFUSED row. Returns 1. */
int status_refuse(const struct option_row *row);
/* Only a line. */
int status_fail(const char *format, ...) PRINTF_LIKE(1);

/* Adds the NAME[=VALUE] items of -l to a struct settings. */
option_setter status_add_resources;
/* The complaint about the first unknown name or bad value, or NULL. */
const char *status_resource_flaw(const struct site *site, const struct settings *resources);
/* True if `patterns` is empty. */
bool status_matches(const struct strings *patterns, const char *name);

#endif
