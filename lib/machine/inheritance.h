/* Limits, nice value and CPUs pass from a process to its children, and a job must not get those of whoever
 * started the runner. Most can be put back. A hard limit or a nice value cannot, without privilege: so a
 * command that is freer in those than the runner starts another in its place. */
#ifndef MACHINE_INHERITANCE_H
#define MACHINE_INHERITANCE_H

#include "base/os.h"

/* What a node's daemon would give a job, followed by `own`, which override that. */
struct process_limits inheritance_limits(const struct process_limits *own);
/* This process's soft limit, or UNLIMITED. */
int64_t inheritance_soft_limit(int resource);
/* Lifts this process's soft limits, and gives it every CPU and the usual priority, as far as it may. */
void inheritance_shed(void);

/* The bounds that this process cannot lift, as text. */
const char *inheritance_ceilings(void);
/* Whether this process is freer, in some way, than one with those. */
bool inheritance_exceeds(const char *ceilings);

#endif
