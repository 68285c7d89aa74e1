/* The folders that a site's variables name, such as $WORK. What jobs leave there is their users', and
 * outlasts the cluster. */
#ifndef CLUSTER_STORAGE_H
#define CLUSTER_STORAGE_H

#include "site/site.h"

/* Makes it, with a tag that says whose it is, unless something of that name is there. */
void storage_make(const char *home);
/* Whether mocksched made it. */
bool storage_is_ours(const char *home);
/* Leaves it for the next cluster. If it holds files, it says on stderr where it is. */
void storage_keep(const char *home);
/* Removes it if it has nothing but empty folders, or `with_files`; otherwise keeps it. */
void storage_remove(const char *home, bool with_files);

/* Names a folder in the job's scratch folder in the site's MockJobTemp variables. It goes with the job. */
void storage_offer_temporary(const struct site *site, const char *scratch, struct strings *environment);

#endif
