/* A cluster in one file. Saving takes the secrets out. Restoring trusts nothing in the file, and takes out
 * all that could reach beyond the new cluster. */
#ifndef CLUSTER_SNAPSHOT_H
#define CLUSTER_SNAPSHOT_H

#include "cluster/call_log.h"
#include "cluster/session.h"

/* In one step. It replaces only another snapshot or an empty file, and dies of any failure. */
void snapshot_save(struct session *session, const char *file);

/* What a new cluster is filled from. */
struct restored {
    struct store *store; /* a scratch one */
    const struct site *site;
    struct logged_calls calls;
};

/* Dies if it cannot be read. */
struct buf snapshot_read(const char *file);
/* Changes nothing outside memory, and dies if the bytes are damaged. `timing` is NULL, or MockTiming's value.
 */
struct restored *snapshot_restore(const struct buf *bytes, const char *file, double speed,
                                  const char *timing);

#endif
