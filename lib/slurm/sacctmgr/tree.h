/* The tree of associations, as sacctmgr and sshare show it. */
#ifndef SLURM_SACCTMGR_TREE_H
#define SLURM_SACCTMGR_TREE_H

#include "engine/engine.h"
#include "slurm/text/tres.h"

struct branch {
    struct association own;       /* under its real names, even if only a pattern covers them */
    struct association effective; /* with what it inherits */
    const struct branch *parent;
    int depth;
    size_t descendants; /* they follow it in the tree */
};

/* Depth first: an account, its users, then its sub-accounts, each by name. */
struct tree {
    LIST_OF(struct branch *);
};

/* A pattern stands for countless names. The tree has those that jobs have used, and the ones given here. */
struct tree tree_build(struct engine *engine, const struct site *site, const struct strings *accounts,
                       const struct strings *users);
/* Whether `branch` is the account, or lies anywhere below it. */
bool branch_is_within(const struct branch *branch, const char *account);
/* "/physics/0-alice/" */
const char *branch_lineage(const struct branch *branch);

/* Of all nodes, each billed as by the dearest of its partitions. */
struct tres cluster_resources(const struct site *site);

/* "cpu=4,mem=2G", "00:30:00" or "2". With a `resource`, its bare number. NULL if there is no such limit. */
const char *limits_text(const struct limits *limits, enum limit_scope scope, enum limit_measure measure,
                        const char *resource);

#endif
