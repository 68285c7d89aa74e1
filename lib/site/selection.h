/* SelectTypeParameters: what is given out to jobs, and in what pieces. */
#ifndef SITE_SELECTION_H
#define SITE_SELECTION_H

#include <stdbool.h>

struct key_type;
struct partition;
struct site;

/* What a job gets whole, if it gets any of it. */
enum allocation_unit { UNIT_UNSET, UNIT_CPU, UNIT_CORE, UNIT_SOCKET };

/* What a word such as CR_Core_Memory says. A partition's is all zeroes unless it has its own. */
struct consumables {
    enum allocation_unit unit;
    bool memory;
};

struct resource_selection {
    struct consumables consumables;
    bool one_task_per_core, cores_in_blocks, least_loaded_first, packs_nodes;
    bool least_loaded_shared_gres, multiple_sharing_gres, enforces_gres_binding, one_task_per_sharing_gres;
};

extern const struct key_type key_selection;   /* struct resource_selection */
extern const struct key_type key_consumables; /* struct consumables: a partition's SelectTypeParameters */

/* Once all the settings are read: gives the cluster the default of its SelectType. */
void selection_complete(struct resource_selection *selection, bool allocates_nodes);
/* Those that hold in the partition, which may be NULL. */
struct consumables selection_consumables(const struct resource_selection *selection,
                                         const struct partition *partition);

/* As Slurm shows them: "CR_CORE_MEMORY,CR_LLN", or "NONE". */
const char *selection_text(const struct resource_selection *selection);
const char *consumables_text(struct consumables consumables);

#endif
