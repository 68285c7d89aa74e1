/* A cluster in a temporary folder, which goes when this process does, even by SIGKILL. */
#ifndef CLUSTER_THROWAWAY_H
#define CLUSTER_THROWAWAY_H

#include "cluster/creation.h"
#include "cluster/removal.h"

/* Gives its folder. One that is to survive power cuts is removed only if this process exits by itself. */
const char *throwaway_make(const struct cluster_plan *plan, enum storage_choice storage);
/* A place for search_path_make(), which lasts as long. */
const char *throwaway_views(void);
/* It stays after all. */
void throwaway_keep(void);

#endif
