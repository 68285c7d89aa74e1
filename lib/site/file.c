#include "site/file.h"

#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/hostlist.h"
#include "base/pool.h"
#include "site/items.h"
#include "site/nodes.h"
#include "site/reader.h"
#include "site/settings.h"

enum { MAX_MEMBERSHIPS = 1 << 22 };

static const char *make_nodes(struct reader *reader)
{
    nodes_make(reader->site, &reader->models, &reader->totals);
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
        if (!text_equal_nocase(word->name, "State") && !text_equal_nocase(word->name, "Reason"))
            return text_format("unknown DownNodes key '%s'", word->name);
        error = node_draft_set(&draft, word->name, word->value);
    }
    list_each(index, &indexes) {
        struct node *node = &site->nodes.items[*index];
        node->down = draft.node.down;
        node->drained = draft.node.drained;
        node->failing = draft.node.failing;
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

static void *item_of(const struct reader *reader, const struct entry *entry)
{
    return entry->row ? entry->row : items_at(reader->site, entry->kind, entry->index);
}

static size_t count_members(const struct line_kind *kind, const void *item)
{
    if (kind->list_offset == partition_line.list_offset)
        return ((const struct partition *)item)->nodes.count;
    return kind == &reservation_line ? ((const struct reservation *)item)->nodes.count : 0;
}

static const char *finish_site(struct reader *reader, bool refold)
{
    struct site *site = reader->site;
    const char *error = make_nodes(reader);
    size_t memberships = 0;

    settings_complete(site);
    if (!site->accounts->source.read)
        site_complete_accounts(site);
    for (size_t index = 0; !error && index < reader->down_lines.count; index++) {
        reader->place = reader->down_lines.items[index].place;
        error = take_down(site, &reader->down_lines.items[index].words);
    }
    for (size_t index = 0; !error && index < reader->items.count; index++) {
        const struct entry *entry = &reader->items.items[index];
        reader->place = entry->place;
        void *item = item_of(reader, entry);
        error = item_finish(site, entry->kind, item, refold);
        memberships += count_members(entry->kind, item);
        if (!error && reader->is_bounded && memberships > MAX_MEMBERSHIPS)
            error = text_format("partitions, queues and reservations can list at most %d nodes together",
                                MAX_MEMBERSHIPS);
    }
    return error;
}

static const char *check_site(struct reader *reader, const char *file_name)
{
    list_each(entry, &reader->items) {
        reader->place = entry->place;
        const char *error = check_item(reader->site, entry->kind, item_of(reader, entry));
        if (error)
            return error;
    }
    reader->place = (struct place){file_name, 0};
    return reader->site->nodes.count ? NULL : "the site has no NodeName line";
}

static struct reader start_reader(const char *file_name)
{
    struct reader reader = {.site = pool_new(struct site)};
    const char *base = path_base(file_name);
    const char *dot = strrchr(base, '.');

    *reader.site = blank_site;
    reader.site->accounts = pool_new(struct accounts);
    reader.site->accounts->pool = pool_current();
    reader.site->name = dot && dot > base ? text_slice(base, (size_t)(dot - base)) : base;
    return reader;
}

static struct site *conclude(const struct reader *reader, const char *cause, const char **error)
{
    if (!cause) {
        settings_set(&reader->site->settings, "MockName", reader->site->name);
        return reader->site;
    }
    if (!reader->place.file)
        *error = cause;
    else if (reader->place.line)
        *error = text_format("%s:%d: %s", reader->place.file, reader->place.line, cause);
    else
        *error = text_format("%s: %s", reader->place.file, cause);
    return NULL;
}

static struct site *parse(const char *text, const char *file_name, struct account_source source,
                          const char **error)
{
    struct reader reader = start_reader(file_name);

    reader.site->accounts->source = source;
    const char *cause = reader_take_text(&reader, text, file_name);
    return conclude(&reader, cause ? cause : finish_site(&reader, false), error);
}

struct site *site_parse(const char *text, const char *file_name, const char **error)
{
    return parse(text, file_name, (struct account_source){0}, error);
}

struct site *site_restore(const char *text, struct account_source source)
{
    const char *error = NULL;
    struct site *site = parse(text, "the cluster's site", source, &error);

    if (!site)
        die("%s", error);
    return site;
}

struct site *site_copy(const struct site *site)
{
    struct account_source source = site->accounts->source;

    return site_restore(source.read ? site_print_configuration(site) : site_print(site), source);
}

static const char *take_named_site(struct reader *reader, const char *name)
{
    struct buf names = {0};

    if (builtin_site_text(name))
        return reader_take_text(reader, builtin_site_text(name), name);
    if (strchr(name, '/') || access(name, F_OK) == 0)
        return reader_take_file(reader, name);
    for (const struct builtin_site *builtin = builtin_sites; builtin->name; builtin++) {
        buf_separate(&names, ", ");
        buf_add(&names, builtin->name);
    }
    return text_format("'%s' is neither a file nor a built-in site (%s)", name, buf_text(&names));
}

static const char *take_override(struct reader *reader, const char *override)
{
    const char *equals = strchr(override, '=');

    reader->place = (struct place){text_format("--set %s", override), 0};
    if (!equals)
        return "expected Key=Value";
    return site_set_setting(reader->site, text_trim(text_slice(override, (size_t)(equals - override))),
                            text_trim(equals + 1));
}

struct site *site_read(const char *name_or_path, const struct strings *overrides, const char **error)
{
    struct reader reader =
        start_reader(builtin_site_text(name_or_path) ? text_lower(name_or_path) : name_or_path);
    reader.is_bounded = true;
    const char *cause = take_named_site(&reader, name_or_path);

    for (size_t index = 0; !cause && overrides && index < overrides->count; index++)
        cause = take_override(&reader, overrides->items[index]);
    if (!cause)
        cause = finish_site(&reader, true);
    if (!cause)
        cause = check_site(&reader, name_or_path);
    return conclude(&reader, cause, error);
}

const char *site_mistake(const char *text)
{
    struct reader reader = start_reader("site");
    reader.is_bounded = true;
    const char *cause = reader_take_text(&reader, text, "site");

    cause = cause ? cause : finish_site(&reader, true);
    return cause ? cause : check_site(&reader, "site");
}
