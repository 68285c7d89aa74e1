/* Taking a cluster down. Nothing here opens the database, which may be damaged. */
#ifndef CLUSTER_REMOVAL_H
#define CLUSTER_REMOVAL_H

#include "cluster/folder.h"

/* Ends the cluster's processes and removes what mocksched made. False if there was nothing of that kind. */
bool removal_remove_cluster(const char *home, bool with_storage);
/* The same for a cluster that is about to be made again. The folder stays, and so do those of its storage
 * unless `with_storage`: a shell may stand in them. */
void removal_make_way(const char *home, bool with_storage);
/* Says so on stderr if the folder has stayed for the sake of other files. */
void removal_report_rest(const char *home);
/* What a creator or remover that was killed has left, but for its tag and lock. */
void removal_clear_remains(const struct folder *folder);
/* Whether it is what a command leaves that is still at work while its cluster is removed. */
bool removal_is_remnant(const char *home, const char *name);
/* Whether a cluster may come to use that name in its folder, but for bin/ and the storage. */
bool removal_is_reserved(const char *name);
/* Something of another's under a name that a cluster may come to use, but for bin/ and the storage; or NULL.
 */
const char *removal_find_clash(const char *home);

#endif
