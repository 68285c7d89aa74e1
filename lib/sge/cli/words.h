/* The command lines of Grid Engine's status commands: whole words with one dash, each value a word of its
 * own. */
#ifndef SGE_CLI_WORDS_H
#define SGE_CLI_WORDS_H

#include "cluster/session.h"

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
/* Scans the command's options. False after a complaint that begins with `prefix`. */
bool status_read(const struct command *command, const struct strings *words, const char *prefix,
                 struct arguments *arguments);
/* Applies them, and opens the cluster with a snapshot. NULL if the command ends with `*status` instead. */
struct session *status_open(FILE *out, const struct command *command, const struct arguments *arguments,
                            void *target, int *status);

/* The usage, then this line, as diagnostics. Returns 1. */
int status_misuse(const struct command *command, const char *message);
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
