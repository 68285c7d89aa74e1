/* The queue instances that have free slots. Few do while there is a backlog, so a look at them turns down
 * most of it without a search. */
#ifndef ENGINE_SCHEDULER_SLOTS_ROOM_H
#define ENGINE_SCHEDULER_SLOTS_ROOM_H

#include "store/job.h"

struct slot_room;

/* In a pool of its own. It holds while the same jobs run. */
struct slot_room *slot_room_create(const struct site *site, const struct jobs *running);
/* Takes NULL too. */
void slot_room_free(struct slot_room *room);
/* If so, no search would place it. Otherwise a search may still fail. */
bool slot_room_rules_out(struct slot_room *room, const struct request *request, bool heeds_quotas);

#endif
