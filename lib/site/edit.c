#include "site/edit.h"

#include "site/items.h"
#include "site/nodes.h"

void *site_add(struct site *site, const struct line_kind *kind)
{
    return items_insert(site, kind, items_count(site, kind));
}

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

struct association *site_claim_association(struct site *site, const char *account, const char *user)
{
    const struct association *found = site_association(site, account, user);

    if (!found || (text_equal_nocase(found->account, account) && text_equal(found->user, user)))
        return (struct association *)found;
    /* Key by key, so that the copy shares no list with the pattern. */
    const struct association pattern = *found;
    struct association *copy = site_add(site, &association_line);
    for (const struct key_row *row = association_line.keys; row->name; row++) {
        const char *value = key_get(row, &pattern);
        if (value)
            key_set(row, value, copy);
    }
    copy->account = account;
    copy->user = user;
    copy->id = 0;
    if (text_equal(copy->description, pattern.account))
        copy->description = account;
    if (text_equal(copy->organization, pattern.account))
        copy->organization = account;
    return copy;
}

struct user *site_claim_user(struct site *site, const char *name)
{
    const struct user *found = site_user(site, name);

    if (!found || text_equal(found->name, name))
        return (struct user *)found;
    struct user copy = {name, found->default_account, found->admin_level};
    list_add(&site->users, copy);
    return &site->users.items[site->users.count - 1];
}
