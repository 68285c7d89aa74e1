/* The shell functions `module` and `ml`. Where the user has a real module system's, those stay. */
#ifndef CLUSTER_MODULES_FUNCTIONS_H
#define CLUSTER_MODULES_FUNCTIONS_H

#include "cluster/dialect.h"

/* As bash exports them. Those of another cluster go, if this site has none. */
void module_functions_export(const struct site *site, struct strings *environment);
/* The lines that do as much in any shell of the Bourne family. */
const char *module_functions_script(const struct site *site);
/* A login on a node would have the real module system, whatever the job's export options. This adds what that
 * needs, if `from` has one. */
void module_functions_pass_on(const struct strings *from, struct strings *environment);
/* Only bash imports functions. For another shell's script that mentions them, this changes how it starts. */
void module_functions_adapt(const char *script, struct launch *launch);

#endif
