/* A command is one const entry, in one file under bin/. The build lists them by file name:
 * bin/slurm/sbatch.c defines cmd_sbatch, and bin/mocksched/init.c defines cmd_mocksched_init. */
#ifndef CLUSTER_COMMAND_H
#define CLUSTER_COMMAND_H

#include "base/options.h"
#include "cluster/dialect.h"
#include "fault/kinds.h"

struct command {
    const char *name;
    const char *synopsis;             /* what follows the name in a usage line */
    const char *summary;              /* one line */
    const char *notes;                /* paragraphs for help and the manual page, or NULL */
    const char *(*write_notes)(void); /* in their place, for notes made from a table */
    const struct dialect *dialect;    /* NULL for mocksched's own, and for a site's extras */
    enum service service;
    const struct option_row *options;
    const struct option_row *(*list_options)(void); /* in its place, for a table put together at run time */
    bool hidden;                                    /* for mocksched's own processes */
    /* `words` follow the command's name. Returns the exit status. */
    int (*run)(const struct strings *words);
};

/* Each ends with NULL. */
extern const struct command *const scheduler_commands[];
extern const struct command *const site_commands[];
extern const struct command *const mocksched_commands[];
extern const struct dialect *const dialects[];

const struct dialect *dialect_named(const char *name);
const struct command *command_named(const struct command *const *commands, const char *name);
/* As it is typed: "sbatch", or "mocksched init". */
const char *command_title(const struct command *command);
/* NULL if it has none. */
const struct option_row *command_options(const struct command *command);
/* As it is typed: "--name", or "-name" in a dialect with single dashes. The row must have a name. */
const char *command_long_option(const struct command *command, const struct option_row *row);
const char *command_notes(const struct command *command);
/* Says that this is mocksched, then lists the options. */
void command_print_help(FILE *out, const struct command *command);

#endif
