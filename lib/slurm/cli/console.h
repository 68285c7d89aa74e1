/* What Slurm's commands share on a command line, and at the prompt of scontrol and sacctmgr. */
#ifndef SLURM_CLI_CONSOLE_H
#define SLURM_CLI_CONSOLE_H

#include "cluster/command.h"

/* Asked for in place of a listing. The first on the command line is done, and nothing else. */
enum info_request {
    INFO_NONE,
    INFO_HELP,
    INFO_USAGE,
    INFO_VERSION,
    INFO_PARSERS,
    /* The command's own: */
    INFO_LETTERS,
    INFO_NAMES,
    INFO_STATES,
    INFO_REASONS,
};

/* False for an info that is the command's own. */
bool console_print_info(FILE *out, const struct command *command, enum info_request info);
/* SLURM_DEBUG_FLAGS logs nothing here, but a name that Slurm does not know stops its commands. */
bool console_check_debug_flags(void);
/* Applies the options' variables, then `words`. False if the command ends there with `*status`: after a
 * mistake, or after --help, --usage or --version, whose rows have no setter, and their info as a tag. */
bool console_parse(FILE *out, const struct command *command, const struct strings *words, void *target,
                   struct strings *operands, int *status);

typedef bool console_verb(void *context, const struct strings *words);
/* Runs `words`; without any, prompts for lines until they end or `*finished` is set. False if one failed. */
bool console_run(FILE *out, const struct strings *words, console_verb *run, void *context,
                 const bool *finished);

/* These print a line among the diagnostics, and give false: as it is, and after "NAME: fatal: ". */
bool console_fail(const char *format, ...) PRINTF_LIKE(1);
bool console_fatal(const char *format, ...) PRINTF_LIKE(1);

/* Whether `word` is at least `shortest` letters of `keyword`, in either case. */
bool keyword_matches(const char *word, const char *keyword, size_t shortest);
/* All but the first `count`. */
struct strings words_after(const struct strings *words, size_t count);
/* What =, += or -= (`sign` is 0, '+' or '-') with the comma-separated `value` makes of `list`. */
struct strings names_edit(const struct strings *list, char sign, const char *value);

/* Whether `list` ("all", or names with commas) takes in this cluster. Appends what Slurm says about the
 * other names to `errors`, without "COMMAND: error: ". */
bool slurm_clusters_match(const struct site *site, const char *list, struct strings *errors);
/* The same, and prints the errors. After false a command exits with status 1. True for a NULL list. */
bool slurm_clusters_check(const struct site *site, const char *list);
/* The name under which it answers that list, which may be NULL. */
const char *slurm_cluster_asked(const struct site *site, const char *list);

#endif
