/* qdel's work. */
#ifndef SGE_CONTROL_DELETION_H
#define SGE_CONTROL_DELETION_H

#include "sge/control/targets.h"

struct sge_deletion {
    bool force, help;
    struct strings users;
    struct sge_targets targets; /* none: all of those users' jobs */
};

void sge_delete(struct session *session, const struct sge_deletion *deletion, struct sge_answers *answers);

#endif
