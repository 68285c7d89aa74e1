/* A cluster's bin/ links to the executable that made it, which may later be moved or removed. */
#ifndef CLUSTER_LINKS_H
#define CLUSTER_LINKS_H

#include "cluster/folder.h"

#define OWN_NAME "mocksched"
#define FOLDER_GUARDS "bin.guards"

/* The names in a cluster's bin/. */
struct strings links_names(const struct site *site);
/* Leaves alone whatever has one of the names already. */
void links_make(const char *home, const struct strings *names);
/* Points them at this executable. */
void links_repoint(const char *home);
/* If the links lead nowhere or have been cleaned away, points them at this executable. */
void links_mend(const char *home, const struct site *site);
void links_remove(const struct folder *folder);

/* A shell passes over a broken link, and could reach a real scheduler later on PATH. This makes a folder of
 * commands that only fail, to follow bin/ there, and returns its path. */
const char *links_make_guards(const char *home, const struct site *site);
bool links_is_guard(const char *path);

#endif
