/* Sizes and trackable resources (TRES) as Slurm prints them. */
#ifndef SLURM_TEXT_TRES_H
#define SLURM_TEXT_TRES_H

#include "store/job.h"

/* `style` may be NULL in all of these. */
const char *slurm_memory_text(int64_t megabytes, const struct size_style *style);

/* One tracked resource, with the id that accounting gives it. */
struct tres_entry {
    const char *name; /* "cpu", "mem", "gres/gpu" */
    int64_t id, count;
    bool is_unconsumed; /* a no_consume gres that is held, and shown as zero */
};
struct tres_entries {
    LIST_OF(struct tres_entry);
};

/* All that the site tracks, by id, zero counts too. */
struct tres_entries slurm_tres_entries(const struct site *site, const struct tres *tres);
/* The same, with the two measures that accounting adds wherever it tracks GPUs. */
struct tres_entries slurm_accounted_tres(const struct site *site, const struct tres *tres);
/* The controller's order: "cpu=2,mem=2G,node=1,billing=2,gres/gpu=1". Zero and untracked ones are left out.
 */
const char *slurm_tres_text(const struct site *site, const struct tres *tres, const struct size_style *style);
/* Accounting's order: "billing=2,cpu=2,gres/gpu=1,mem=2G,node=1". */
const char *slurm_tres_sorted_text(const struct site *site, const struct tres *tres,
                                   const struct size_style *style);

/* What nodes offer together: a node's CfgTRES, or a partition's TRES, with its billing weights (may be NULL).
 */
struct tres slurm_nodes_tres(const struct site *site, const struct numbers *nodes,
                             const struct partition *partition);
/* That of its nodes, and all the cluster's licences. */
struct tres slurm_partition_tres(const struct site *site, const struct partition *partition);
/* One node's, with the highest billing that any of its partitions gives it. Adds their names. */
struct tres slurm_node_offer(const struct site *site, int64_t index, struct strings *partitions);
struct node_load;
/* Its AllocTRES. */
struct tres slurm_node_use(const struct hardware *hardware, const struct node_load *load);

#endif
