/* A site file from a real cluster's listings. */
#ifndef SLURM_IMPORT_IMPORT_H
#define SLURM_IMPORT_IMPORT_H

#include "slurm/import/listings.h"

/* The file's text, with a line in `losses` for each thing that it leaves out or changes. NULL after a
 * mistake, with the cause in `error`. */
const char *import_site(const struct listings *listings, struct strings *losses, const char **error);

#endif
