/* Sending a file to nodes, for sbcast and srun --bcast. The nodes share every file, so one copy serves all.
 */
#ifndef SLURM_SBCAST_BROADCAST_H
#define SLURM_SBCAST_BROADCAST_H

#include "site/site.h"

/* After the destination: the folder that gets a program's libraries. */
#define BROADCAST_LIBRARIES "_libs"
/* Unless the site has a BcastExclude. */
#define BROADCAST_EXCLUDED "/lib,/usr/lib,/lib64,/usr/lib64"

struct broadcast {
    const char *source, *destination;
    bool force, preserve, sends_libraries;
    const char *excluded; /* folders, with commas, whose libraries stay behind */
};

/* As the site's BcastParameters and BcastExclude have it. */
bool broadcast_usually_sends_libraries(const struct site *site);
const char *broadcast_usually_excluded(const struct site *site);
/* Where a relative destination lies: the site's DestDir, or else `usual`. */
const char *broadcast_folder(const struct site *site, const char *usual);

/* 0, or an errno after each node's complaint. Clears sends_libraries if the file is no dynamic program. */
int broadcast_send(struct broadcast *broadcast, const struct strings *nodes);

/* ---- copy.c ---- */

/* With the source's permissions. False leaves the cause in errno. */
bool broadcast_copy(const char *source, const char *destination, bool force, bool preserve);

/* ---- libraries.c ---- */

/* Those that ldd finds outside the excluded folders. False if it cannot read the program. */
bool broadcast_find_libraries(const char *program, const char *excluded, struct strings *libraries);

#endif
