#include "site/edit.h"

#include "site/items.h"
#include "site/nodes.h"

const char *site_set(struct site *site, const struct line_kind *kind, void *item, const char *key,
                     const char *value)
{
    const char *error = item_set(kind, item, key, value);

    if (error)
        return error;
    if (kind == &partition_line && ((struct partition *)item)->is_default)
        list_each(partition, &site->partitions)
            partition->is_default = partition == item;
    return item_finish(site, kind, item, true);
}

const char *site_set_node(struct node *node, const char *key, const char *value)
{
    struct node_draft draft = node_draft_of(node);
    const char *error = node_draft_set(&draft, key, value);

    if (!error)
        error = node_draft_finish(&draft);
    if (!error)
        *node = draft.node;
    return error;
}
