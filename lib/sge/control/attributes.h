/* Changing what a job asks for. */
#ifndef SGE_CONTROL_ATTRIBUTES_H
#define SGE_CONTROL_ATTRIBUTES_H

#include "sge/control/targets.h"

/* In place of an option's name: the words after "--". */
#define SGE_ARGUMENTS_OPTION "--"

struct sge_changes {
    struct sge_options options;
    bool has_arguments;
    struct strings arguments;
};

/* Whether any of them changes a whole job, which holds do not. */
bool sge_changes_attributes(const struct sge_changes *asked);
bool sge_changes_holds(const struct sge_changes *asked);
/* Whether the scheduler reads anything that they change. */
bool sge_changes_scheduling(const struct sge_changes *asked);
/* All of them or none: says which. */
bool sge_change_attributes(struct session *session, const struct sge_changes *asked, int64_t id,
                           struct sge_answers *answers);

#endif
