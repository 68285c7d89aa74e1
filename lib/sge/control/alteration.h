/* What qalter, qhold, qrls and qresub share: their command lines, and how the first three go through jobs. */
#ifndef SGE_CONTROL_ALTERATION_H
#define SGE_CONTROL_ALTERATION_H

#include "sge/control/attributes.h"

#define SGE_NOT_FOR_TASKS "denied: the selected option works only on jobs and not on tasks"

struct sge_alteration {
    struct sge_changes changes;
    struct sge_draft draft; /* with those options applied */
    struct sge_targets targets;
};

/* False if the command has nothing more to do, having printed help or a mistake: `status` is then set. */
bool sge_read_alteration(FILE *out, const struct command *command, const struct strings *words,
                         struct sge_alteration *alteration, int *status);
/* Returns the status of the last refusal. */
int sge_alter(FILE *out, const struct command *command, const struct sge_alteration *alteration);

#endif
