/* Once all lines are in: makes the nodes, and completes and checks what refers to other lines. */
#include "base/hostlist.h"
#include "site/items.h"
#include "site/reader.h"
#include "site/settings.h"

enum { MAX_MEMBERSHIPS = 1 << 22 };

static const char *make_nodes(struct reader *reader)
{
    nodes_make(reader->site, &reader->models, &reader->totals);
    /* A cluster's jobs hold nodes by their places. */
    if (reader->site->accounts->source.read) {
        nodes_index(reader->site);
        return NULL;
    }
    const char *repeated = nodes_sort(reader->site);
    if (!repeated)
        return NULL;
    for (size_t index = 0; index < reader->models.count; index++) {
        struct strings names = {0};
        if (hostlist_expand(reader->models.items[index].name, &names, NULL) &&
            strings_contain(&names, repeated))
            reader->place = reader->node_lines.items[index].place;
    }
    return text_format("node '%s' is defined twice", repeated);
}

static const char *take_down(struct site *site, const struct settings *words)
{
    struct node_draft draft = {.node.down = true};
    struct numbers indexes = {0};
    const char *error = nodes_select(site, words->items[0].value, &indexes);

    for (const struct setting *word = words->items + 1; !error && word < words->items + words->count;
         word++) {
        if (!text_is_among(word->name, "State Reason"))
            return text_format("unknown DownNodes key '%s'", word->name);
        error = item_set(&node_line, &draft, word->name, word->value);
    }
    list_each(index, &indexes) {
        struct node *node = &site->nodes.items[*index];
        node->down = draft.node.down;
        node->drained = draft.node.drained;
        node->failing = draft.node.failing;
        node->future = draft.node.future;
        node->reason = text_or(draft.node.reason, "Set in slurm.conf");
    }
    return error;
}

static const char *check_item(const struct site *site, const struct line_kind *kind, const void *item)
{
    const char *name = kind->unique ? key_get(kind->keys, item) : NULL;

    for (size_t index = 0; name && items_at(site, kind, index) != item; index++)
        if (text_equal(name, key_get(kind->keys, items_at(site, kind, index))))
            return text_format("%s '%s' is defined twice", kind->noun, name);
    return kind->check ? kind->check(site, item) : NULL;
}

static const char *check_site(struct reader *reader, const char *file_name)
{
    list_each(entry, &reader->items) {
        reader->place = entry->place;
        const char *error = reader_tolerate(reader, check_item(reader->site, entry->kind, entry->item));
        if (error)
            return error;
    }
    reader->place = (struct place){file_name, 0};
    return reader->site->nodes.count ? NULL : "the site has no NodeName line";
}

const char *reader_finish(struct reader *reader, const char *file_name)
{
    struct site *site = reader->site;
    const char *error = make_nodes(reader);
    size_t memberships = 0;

    settings_complete(site);
    if (!site->accounts->source.read)
        site_complete_accounts(site);
    for (size_t index = 0; !error && index < reader->down_lines.count; index++) {
        reader->place = reader->down_lines.items[index].place;
        error = reader_tolerate(reader, take_down(site, &reader->down_lines.items[index].words));
    }
    for (size_t index = 0; !error && index < reader->items.count; index++) {
        struct entry *entry = &reader->items.items[index];
        reader->place = entry->place;
        if (!entry->item)
            entry->item = items_at(site, entry->kind, entry->index);
        error = reader_tolerate(reader, item_finish(site, entry->kind, entry->item, reader->source != NULL));
        if (entry->kind->list_offset == partition_line.list_offset)
            memberships += ((const struct partition *)entry->item)->nodes.count;
        else if (entry->kind == &reservation_line)
            memberships += ((const struct reservation *)entry->item)->nodes.count;
        if (!error && reader->source && memberships > MAX_MEMBERSHIPS)
            error = text_format("partitions, queues and reservations can list at most %d nodes together",
                                MAX_MEMBERSHIPS);
    }
    return error || !reader->source ? error : check_site(reader, file_name);
}
