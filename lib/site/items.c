#include "site/items.h"

#include <string.h>

#include "base/pool.h"
#include "site/nodes.h"
#include "site/slot_keys.h"

const struct line_kind *line_kind_at(size_t index)
{
    static const struct line_kind *const kinds[] = {
        &node_set_line,    &partition_line, &qos_line,    &user_line,   &association_line,
        &reservation_line, &rule_line,      &charge_line, &budget_line,
    };
    return index < COUNT_OF(kinds) ? kinds[index] : slot_lines[index - COUNT_OF(kinds)];
}

/* Any LIST_OF. It is copied in and out, since C does not let one struct be read as another. */
struct any_list {
    LIST_OF(char);
};

static struct any_list list_of(const struct site *site, const struct line_kind *kind)
{
    struct any_list list;
    memcpy(&list, (const char *)site + kind->list_offset, sizeof list);
    return list;
}

size_t items_count(const struct site *site, const struct line_kind *kind)
{
    return list_of(site, kind).count;
}

void *items_at(const struct site *site, const struct line_kind *kind, size_t index)
{
    return list_of(site, kind).items + index * kind->item_size;
}

static void *make_blank(const struct line_kind *kind, void *item)
{
    return kind->blank ? memcpy(item, kind->blank, kind->item_size) : memset(item, 0, kind->item_size);
}

void *item_blank(const struct line_kind *kind)
{
    return make_blank(kind, pool_alloc(kind->item_size));
}

void *items_insert(struct site *site, const struct line_kind *kind, size_t index)
{
    struct any_list list = list_of(site, kind);

    list.items = list_reserve(list.items, list.count, &list.capacity, kind->item_size);
    char *item = list.items + index * kind->item_size;
    memmove(item + kind->item_size, item, (list.count++ - index) * kind->item_size);
    make_blank(kind, item);
    memcpy((char *)site + kind->list_offset, &list, sizeof list);
    return item;
}

const char *item_set(const struct line_kind *kind, void *item, const char *key, const char *value)
{
    const struct key_row *row = key_find(kind->keys, key);
    return row ? key_set(row, value, item) : key_unknown(kind->keys, kind->noun, key);
}

static const char *find_nodes(const struct site *site, const char **names, struct numbers *indexes,
                              bool refold)
{
    const char *error = nodes_select(site, *names, indexes);

    if (!error && (refold || !*names))
        *names = nodes_fold(site, indexes);
    return error;
}

const char *item_finish(struct site *site, const struct line_kind *kind, void *item, bool refold)
{
    const char *error = NULL;

    if (kind->list_offset == partition_line.list_offset) {
        struct partition *partition = item;
        /* A queue shows its hosts as they were written, groups included. */
        error =
            find_nodes(site, &partition->node_names, &partition->nodes, refold && kind == &partition_line);
    } else if (kind == &reservation_line) {
        struct reservation *reservation = item;
        error = find_nodes(site, &reservation->node_names, &reservation->nodes, refold);
    }
    return error || !kind->finish ? error : kind->finish(site, item);
}

static bool has_association(const struct site *site, const char *account, const char *user)
{
    const struct association *found = site_association(site, account, user);
    return found && text_equal_nocase(found->account, account) && text_equal(found->user, user);
}

static void add_roots(struct site *site)
{
    if (!site_qos(site, "normal")) {
        struct qos *qos = items_insert(site, &qos_line, 0);
        qos->name = "normal";
        qos->description = "Normal QOS default";
    }
    bool has_account = has_association(site, "root", NULL);
    if (!has_account) {
        struct association *account = items_insert(site, &association_line, 0);
        account->account = account->organization = "root";
        account->description = "default root account";
        list_add(&account->qos, "normal");
    }
    if (!has_association(site, "root", "root")) {
        struct association *member = items_insert(site, &association_line, has_account ? 0 : 1);
        member->account = member->user = "root";
    }
    /* Under a pattern, root gets the same default account as others, so that tests behave alike for all. */
    const struct user *found = site_user(site, "root");
    struct user root = {"root", found && found->default_account ? found->default_account : "root",
                        ADMIN_FULL};
    if (!found || site_is_pattern(found->name))
        list_add(&site->users, root);
}

void items_complete(struct site *site)
{
    int64_t last_qos = 0, last_association = 0;

    add_roots(site);
    list_each(qos, &site->qos)
        last_qos = larger_of(last_qos, qos->id);
    list_each(qos, &site->qos)
        if (!qos->id)
            qos->id = ++last_qos;
    list_each(association, &site->associations)
        last_association = larger_of(last_association, association->id);
    list_each(association, &site->associations)
        if (!association->id)
            association->id = ++last_association;
}
