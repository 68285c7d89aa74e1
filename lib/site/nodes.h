/* Node lines, and the lists of nodes that other lines name. Functions that return text return what is wrong.
 */
#ifndef SITE_NODES_H
#define SITE_NODES_H

#include "site/keys.h"

enum { MAX_NODES = 1 << 17, MAX_NODE_CPUS = 65533, MAX_NODE_GPUS = MAX_DEVICES };

/* What node_keys describe. `node.name` is a host list. */
struct node_draft {
    struct node node;
    struct hardware hardware;
    int64_t sockets_per_board;
    int64_t processors; /* Procs, which counts only where CPUs is not given */
};

extern const struct key_row node_keys[];
extern const struct line_kind node_line; /* for item_set() on a draft; it has no list */
extern const struct node_draft blank_node;

struct node_draft node_draft_of(const struct node *node);
/* Works out what the line left open, and gives `draft->node` hardware of its own. */
const char *node_draft_finish(struct node_draft *draft);
/* Sets one key of a node of a site_copy(). */
const char *site_set_node(struct node *node, const char *key, const char *value);

/* A node for each NodeName line, named by the line's host list. */
struct node_models {
    LIST_OF(struct node);
};
struct node_totals {
    size_t nodes, name_bytes;
};

const char *nodes_count(const char *names, struct node_totals *totals);
/* `totals` has counted every model. */
void nodes_make(struct site *site, const struct node_models *models, const struct node_totals *totals);
/* Gives the name of a node that is there twice, or NULL. */
const char *nodes_sort(struct site *site);
/* In place of that, where they must keep their order. */
void nodes_index(struct site *site);
/* `names` may hold host lists, ALL, node sets and host groups. */
const char *nodes_select(const struct site *site, const char *names, struct numbers *indexes);
const char *nodes_fold(const struct site *site, const struct numbers *indexes);

#endif
