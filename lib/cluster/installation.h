/* A stand-in for the folder that a scheduler is installed in, such as $SGE_ROOT, inside the cluster's. */
#ifndef CLUSTER_INSTALLATION_H
#define CLUSTER_INSTALLATION_H

#include "cluster/dialect.h"

/* Sets the variables that lead to it. Makes it first if it is missing, or was made for another place. */
void installation_export(const char *home, const struct dialect *dialect, struct strings *environment);
/* Leaves whatever a user has put there. */
void installation_remove(const char *home, const struct dialect *dialect);

#endif
