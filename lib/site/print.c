/* A site as the text of a site file. */
#include "base/hostlist.h"
#include "site/file.h"
#include "site/items.h"
#include "site/lines.h"
#include "site/node_contacts.h"
#include "site/nodes.h"
#include "site/settings.h"

/* With a NULL `key`, each goes under its own name if that is a key of the cluster. */
static void print_named_values(struct buf *out, const char *key, const struct settings *settings)
{
    list_each(setting, settings) {
        bool has_own_key = !key && key_find(setting_keys, setting->name);
        if (has_own_key)
            line_add(out, setting->name, setting->value);
        else
            line_add(out, text_or(key, "MockSetting"), text_format("%s=%s", setting->name, setting->value));
        buf_add_char(out, '\n');
    }
}

void item_print(struct buf *out, const struct key_row *keys, const void *item, const void *blank)
{
    for (const struct key_row *row = keys; row->name; row++) {
        const char *value = key_get(row, item);
        if (value && !text_equal(value, key_get(row, blank)))
            line_add(out, row->name, value);
    }
}

static bool share_a_line(const struct node *one, const struct node *other)
{
    return one->hardware == other->hardware && one->down == other->down && one->drained == other->drained &&
           one->failing == other->failing && one->future == other->future && one->cloud == other->cloud &&
           one->reason_time == other->reason_time && text_equal(one->reason, other->reason) &&
           text_equal(one->reason_user, other->reason_user) && text_equal(one->comment, other->comment);
}

static void print_nodes(struct buf *out, const struct site *site)
{
    const struct node *nodes = site->nodes.items;
    struct contact_book book = {site};

    for (size_t first = 0, next = 0; first < site->nodes.count; first = next) {
        struct node_draft draft = node_draft_of(&nodes[first]);
        struct strings names = {0};
        while (next < site->nodes.count && share_a_line(&nodes[first], &nodes[next]))
            list_add(&names, nodes[next++].name);
        draft.node.name = hostlist_fold(&names);
        draft.hardware.contacts = contact_lists_of(&book, &nodes[first], next - first);
        item_print(out, node_keys, &draft, &blank_node);
        buf_add_char(out, '\n');
    }
}

/* A name may bring values of its own, as a stock resource's does, so the rest is compared with those. */
static void print_line(struct buf *out, const struct line_kind *kind, const void *item)
{
    void *blank = item_blank(kind);
    const char *first = key_get(kind->keys, item);

    buf_add(out, text_or(kind->keyword, ""));
    if (first) {
        line_add(out, kind->keys->name, first);
        key_set(kind->keys, first, blank);
    }
    item_print(out, kind->keys + 1, item, blank);
    buf_add_char(out, '\n');
}

const char *site_print_configuration(const struct site *site)
{
    struct buf out = {0};

    print_named_values(&out, NULL, &site->settings);
    print_named_values(&out, "MockVariable", &site->variables);
    print_named_values(&out, "MockFolder", &site->folders);
    print_named_values(&out, "MockDefaultFolder", &site->default_folders);
    print_nodes(&out, site);
    for (size_t index = 0; line_kind_at(index); index++) {
        const struct line_kind *kind = line_kind_at(index);
        for (size_t at = 0; at < items_count(site, kind); at++)
            if (!kind->owns || kind->owns(items_at(site, kind, at)))
                print_line(&out, kind, items_at(site, kind, at));
    }
    return buf_text(&out);
}

const char *site_print(const struct site *site)
{
    struct buf out = {0};

    buf_add(&out, site_print_configuration(site));
    for (enum account_table table = 0; table < ACCOUNT_TABLES; table++)
        for (const void *item = site_first_row(site, table); item; item = site_next_row(item))
            print_line(&out, account_lines[table], item);
    return buf_text(&out);
}
