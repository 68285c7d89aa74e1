/* The parts of an imported site file. Each appends its lines, and returns what is wrong, or NULL. */
#ifndef SLURM_IMPORT_PARTS_H
#define SLURM_IMPORT_PARTS_H

#include "slurm/import/lines.h"

struct import {
    const struct listings *listings;
    struct losses losses;
    struct buf text;
};

/* Ends the line, unless it is empty. */
void import_write(struct import *import, const struct import_line *line);

const char *import_nodes(struct import *import);
const char *import_partitions(struct import *import);
const char *import_qos(struct import *import);
const char *import_accounts(struct import *import);

#endif
