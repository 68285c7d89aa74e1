/* A stand-in for Environment Modules. Standard output is for the shell function to evaluate, so all that is
 * for people goes to standard error. */
#ifndef CLUSTER_MODULES_ACTIONS_H
#define CLUSTER_MODULES_ACTIONS_H

#include "cluster/command.h"

/* Takes the arguments of `module`, and returns the exit status. The action `ml` takes those of `ml`. */
int modules_run(const struct command *command, const struct strings *words);
/* Such as "load" or "avail". */
bool modules_has_action(const char *name);

#endif
