/* Setting and removing holds. */
#ifndef SGE_CONTROL_HOLDS_H
#define SGE_CONTROL_HOLDS_H

#include "sge/control/targets.h"

/* Applies the draft's holds to the job's tasks that the target names. False if there are none, or the
 * user may not. Unless `is_kept`, it only gives the answers. */
bool sge_change_holds(struct session *session, const struct sge_draft *draft, int64_t id,
                      const struct sge_target *target, bool is_kept, struct sge_answers *answers);

#endif
