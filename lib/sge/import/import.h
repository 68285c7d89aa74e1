/* A site file from what a real cell's qconf shows, as users save it, in any order, in one file or several. */
#ifndef SGE_IMPORT_IMPORT_H
#define SGE_IMPORT_IMPORT_H

#include "site/import.h"

/* Whether the import's files show any of Grid Engine's objects. */
bool sge_import_recognises(const struct import *import);
/* Reads them, and writes the import's text. Returns what is wrong, or NULL. */
const char *sge_import(struct import *import);

#endif
