/* The fields for a job's nodes, tasks, CPUs and memory. A script sees what the command has worked out from
 * its options, which is less than the controller will. */
#ifndef SLURM_LUA_SIZES_H
#define SLURM_LUA_SIZES_H

#include "slurm/lua/description.h"

field_getter sizes_get_min_nodes, sizes_get_max_nodes, sizes_get_tasks, sizes_get_tasks_per_core,
    sizes_get_cpus, sizes_get_node_cpus, sizes_get_memory;
field_setter sizes_set_min_nodes, sizes_set_max_nodes, sizes_set_tasks, sizes_set_tasks_per_node,
    sizes_set_cpus_per_task, sizes_set_cpus, sizes_set_memory, sizes_set_cpus_per_gpu,
    sizes_set_memory_per_gpu;

/* Whether the command tells the controller that the number of tasks was asked for. */
bool sizes_has_task_count(const struct submission *submission);
/* After the setters: what the command had worked out from counts that the script has changed. */
void sizes_follow_changes(const struct description *before, const struct description *after,
                          struct request *request);

#endif
