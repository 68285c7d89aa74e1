/* What an import cannot carry over, each said once with the things that it concerns. */
#ifndef SLURM_IMPORT_LOSSES_H
#define SLURM_IMPORT_LOSSES_H

#include "base/text.h"

struct loss {
    const char *text;
    struct strings subjects; /* names of nodes, partitions and so on */
};
struct losses {
    LIST_OF(struct loss);
};

/* `subject` may be NULL. */
void losses_add(struct losses *losses, const char *subject, const char *text);
/* Adds one if the real cluster acts on this value and a site only keeps it to be shown. */
void losses_weigh(struct losses *losses, const char *subject, const char *key, const char *value);
/* A line for each. */
struct strings losses_lines(const struct losses *losses);

#endif
