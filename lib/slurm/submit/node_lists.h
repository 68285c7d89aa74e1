/* --nodelist, --exclude and --nodefile, and the host files that they may name. */
#ifndef SLURM_SUBMIT_NODE_LISTS_H
#define SLURM_SUBMIT_NODE_LISTS_H

#include "slurm/submit/submission.h"

/* Reads the files, folds the lists, and takes the counts of nodes and tasks that they imply. */
bool node_lists_check(struct submission *submission);
/* Whether an arbitrary distribution names more nodes than the job can have, for want of tasks. */
bool node_lists_outnumber_tasks(const struct submission *submission);

#endif
