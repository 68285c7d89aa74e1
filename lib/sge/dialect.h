/* Grid Engine, as the runner and the commands know it. */
#ifndef SGE_DIALECT_H
#define SGE_DIALECT_H

#include "cluster/command.h"
#include "fault/kinds.h"

/* The first line of every command's help. */
#define SGE_VERSION "SGE 8.1.9"
#define SGE_CELL "default"
#define SGE_ARCH "lx-amd64"
#define SGE_ROOT_FOLDER "sge.root"        /* in the cluster's */
#define SGE_BINARY_FOLDER "bin/" SGE_ARCH /* in that */

/* Exit statuses by which a script asks to be run again, or to be put in the error state. */
enum { SGE_EXIT_RESCHEDULE = 99, SGE_EXIT_ERROR = 100 };

extern const struct dialect dialect_sge;
extern const struct report_hooks sge_reports;

struct installation sge_describe_installation(const char *home);

/* Starts with the two lines that the real command's help starts with. Returns `status`. */
int sge_print_usage(FILE *out, const struct command *command, int status);

/* What Grid Engine's commands print when the master does not answer, or there is no accounting file. */
extern const struct outage_words sge_outages;

#endif
