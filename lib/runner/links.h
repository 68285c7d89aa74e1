/* A cluster's bin/ links to the executable that made it, which may later be moved or removed. */
#ifndef RUNNER_LINKS_H
#define RUNNER_LINKS_H

#include "site/site.h"

#define FOLDER_GUARDS "bin.guards"

/* If the links lead nowhere, points them at this executable. */
void links_mend(const char *home);

/* A shell passes over a broken link, and could reach a real scheduler later on PATH. This makes a folder of
 * commands that only fail, to follow bin/ there, and returns its path. */
const char *links_make_guards(const char *home, const struct site *site);

#endif
