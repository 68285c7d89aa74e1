/* Merges lanes into one queue, by priority. */
#ifndef ENGINE_LINEUP_H
#define ENGINE_LINEUP_H

#include "engine/lanes.h"

struct lineup;

/* `pass` differs from that of any earlier lineup over the same lanes. */
struct lineup *lineup_create(struct engine *engine, int64_t pass);
void lineup_add(struct lineup *lineup, struct lane *lane);
/* The next job and its lane, whose cursor is on it, or NULL. The lanes may change between calls. */
struct job *lineup_next(struct lineup *lineup, struct lane **lane);
/* Leaves out the rest of the last job's lane. */
void lineup_drop(struct lineup *lineup);
/* Leaves out every lane that has only this partition. `are_owed` says that a later pass must make up for it.
 */
void lineup_drop_partition(struct lineup *lineup, const struct partition *partition, bool are_owed);

#endif
