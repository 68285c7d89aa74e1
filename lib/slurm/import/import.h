/* A site file from a real Slurm cluster's listings: what scontrol show, sacctmgr -P show and sacctmgr dump
 * print, as users save it, in any order, in one file or several. */
#ifndef SLURM_IMPORT_IMPORT_H
#define SLURM_IMPORT_IMPORT_H

#include "site/import.h"

/* Reads the import's files, and writes its text. Returns what is wrong, or NULL. */
const char *slurm_import(struct import *import);

#endif
