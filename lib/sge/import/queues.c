/* Queue lines. An attribute such as "1,[@big=16]" is first resolved for each host. The Queue line gets the
 * commonest value of each key, and hosts that differ alike get a QueueOverride line. */
#include "site/queues.h"

#include <string.h>

#include "base/list_search.h"
#include "sge/import/cell.h"
#include "site/items.h"
#include "site/lines.h"
#include "site/resources.h"
#include "site/slot_keys.h"

/* ---- An attribute on one host ---- */

struct attribute {
    const char *name;
    const char *usual;
    struct settings by_group;
    struct map by_host; /* from its struct cell_host */
};
struct attributes {
    LIST_OF(struct attribute);
};

static struct attribute read_attribute(const struct cell *cell, const struct setting *field)
{
    struct strings pieces = strings_fields(field->value, '[');
    const char *usual = text_trim(pieces.items[0]);
    struct attribute attribute = {field->name, text_slice(usual, strlen(usual) - text_ends_with(usual, ","))};

    for (size_t index = 1; index < pieces.count; index++) {
        const char *piece = pieces.items[index], *equals = strchr(piece, '=');
        if (!equals)
            continue;
        const char *where = text_trim(text_slice(piece, (size_t)(equals - piece)));
        char *value = text_trim(text_slice(equals + 1, strcspn(equals + 1, "]")));
        if (*where == '@')
            list_add(&attribute.by_group, (struct setting){where, value});
        else if (cell_host(cell, where))
            map_set(&attribute.by_host, (intptr_t)cell_host(cell, where), value);
    }
    return attribute;
}

/* The host's own value wins. NULL if two of its groups have one, which Grid Engine takes for a mistake. */
static const char *value_on(struct cell *cell, const struct attribute *attribute,
                            const struct cell_host *host)
{
    const char *value = map_get(&attribute->by_host, (intptr_t)host);

    if (value)
        return value;
    list_each(group, &attribute->by_group) {
        if (!cell_group_has(cell, group->name, host))
            continue;
        if (value)
            return NULL;
        value = group->value;
    }
    return text_or(value, attribute->usual);
}

/* ---- An instance, in a site's keys ---- */

static const struct unkept unkept[] = {
    {"qname"},
    {"hostlist"},
    {"*user_lists"},
    {"nsuspend"},
    {"suspend_interval"},
    {"min_cpu_interval"},
    {"processors"},
    {"owner_list"},
    {"initial_state"},
    {"ckpt_list"},
    {"rerun_limit_action"},
    {"load_thresholds", "load never closes a queue", "np_load_avg=1.75 np_load_avg=1.750000"},
    {"suspend_thresholds", "load never suspends a job"},
    {"prolog", "the program is never run"},
    {"epilog", "the program is never run"},
    {"*_method", "the usual method is used"},
    {"subordinate_list", "no queue suspends another"},
    {"calendar", "the queue is open at all times"},
    {"jc_list", "there are no job classes", "no_jc no_jc[,\\ ]any_jc"},
    {0},
};

static const char *known_names(const char *list, const struct strings *known)
{
    struct strings given = attribute_list(list), kept = {0};

    list_each(name, &given)
        if (strings_contain(known, *name))
            list_add(&kept, *name);
    return strings_join(&kept, ",");
}

static void take_attribute(struct cell *cell, const char *queue, struct setting attribute,
                           struct settings *keys, struct settings *bounds)
{
    struct strings bound_names = strings_from((char *const *)queue_bound_names);
    const struct key_row *row = key_find(queue_line.keys, attribute.name);
    struct strings entries = attribute_list(attribute.value);

    if (text_equal(attribute.name, "ckpt_list") &&
        list_any(env, &cell->objects[OBJECT_CHECKPOINT_ENV], !strings_contain(&entries, object_name(env))))
        import_lose(cell->import, queue, "ckpt_list: every queue has every checkpointing environment");
    if (strings_contain(&bound_names, attribute.name)) {
        if (!text_equal_nocase(attribute.value, "INFINITY"))
            list_add(bounds, attribute);
    } else if (!row || text_is_among(row->name, "Queue Hosts Default")) {
        attribute_lose(cell, unkept, queue, attribute);
    } else if (row->type == &key_pairs) {
        struct settings values = cell_values(cell, queue, attribute_pairs(attribute.value));
        settings_set(keys, row->name, settings_join(&values, ","));
    } else if (text_equal(row->name, "ParallelEnvs")) {
        if (list_any(name, &entries, !cell_object(cell, OBJECT_PARALLEL_ENV, *name)))
            import_lose(cell->import, queue,
                        "parallel environments that are not listed; import 'qconf -sp' for each too");
        settings_set(keys, row->name, known_names(attribute.value, &cell->parallel_envs));
    } else {
        settings_set(keys, row->name, row->type == &key_list ? strings_join(&entries, ",") : attribute.value);
    }
}

struct place_of_queue {
    struct cell_host *host;
    struct settings keys;
};
struct places {
    LIST_OF(struct place_of_queue);
};

/* Why the instance could take no job, or NULL. */
static const char *resolve(struct cell *cell, const char *queue, const struct attributes *attributes,
                           struct place_of_queue *place)
{
    struct settings resolved = {0}, bounds = {0};

    list_each(attribute, attributes) {
        const char *value = value_on(cell, attribute, place->host);
        if (!value)
            return "have values from two host groups";
        list_add(&resolved, (struct setting){attribute->name, value});
    }
    int64_t slots = resource_amount(RESOURCE_INT, text_or(settings_get(&resolved, "slots"), "1"));
    place->host->most_slots = larger_of(place->host->most_slots, slots);
    if (!slots)
        return "have no slots";
    if (place->host->is_closed || !cell_lets_in(cell, queue, settings_get(&resolved, "user_lists"),
                                                settings_get(&resolved, "xuser_lists")))
        return text_format("are closed to %s", cell->user);
    list_each(attribute, &resolved)
        take_attribute(cell, queue, *attribute, &place->keys, &bounds);
    bounds = cell_values(cell, queue, bounds);
    settings_set(&place->keys, "SlotLimits", settings_join(&bounds, ","));
    return NULL;
}

static struct places places_of(struct cell *cell, const struct listed *queue)
{
    const char *name = object_name(queue);
    struct strings hosts = cell_members(cell, settings_get(&queue->fields, "hostlist"));
    struct attributes attributes = {0};
    struct places places = {0};
    struct settings dropped = {0}; /* by host, with the cause */

    list_each(field, &queue->fields)
        list_add(&attributes, read_attribute(cell, field));
    list_each(host, &hosts) {
        struct place_of_queue place = {cell_host(cell, *host)};
        const char *cause = resolve(cell, name, &attributes, &place);
        if (cause)
            list_add(&dropped, (struct setting){*host, cause});
        else
            list_add(&places, place);
    }
    list_each(host, &dropped)
        if (places.count)
            import_lose(cell->import, host->name, "%s is left out on hosts that %s", name, host->value);
        else
            import_lose(cell->import, name, "queues whose hosts %s are left out", host->value);
    if (!hosts.count)
        import_lose(cell->import, name, "queues without hosts are left out");
    return places;
}

/* ---- Lines ---- */

static const char *commonest(const struct places *places, const char *key)
{
    struct strings values = {0};
    const char *best = NULL;
    size_t best_count = 0;

    list_each(place, places)
        list_add(&values, text_or(settings_get(&place->keys, key), ""));
    strings_sort(&values);
    for (size_t first = 0, next = 0; first < values.count; first = next) {
        while (next < values.count && text_equal(values.items[first], values.items[next]))
            next++;
        if (next - first > best_count) {
            best = values.items[first];
            best_count = next - first;
        }
    }
    return best;
}

static void name_cpus_as_slots(struct places *places)
{
    const char *usual = commonest(places, "Slots");

    if (!list_any(place, places, !text_equal(settings_get(&place->keys, "Slots"), usual)))
        return;
    list_each(place, places)
        if (text_equal(settings_get(&place->keys, "Slots"), text_of_number(place->host->cpus)))
            settings_set(&place->keys, "Slots", "CPUs");
}

/* The rest of its QueueOverride line. Empty if it needs none. */
static const char *differences(struct cell *cell, const char *queue, const struct place_of_queue *place,
                               const struct settings *usual)
{
    struct buf text = {0};

    list_each(key, &place->keys) {
        if (text_equal(key->value, settings_get(usual, key->name)))
            continue;
        if (!key_find(queue_override_line.keys, key->name))
            import_lose(cell->import, queue, "%s on single hosts: the queue's commonest value holds",
                        key->name);
        else if (item_set(&queue_line, item_blank(&queue_line), key->name, key->value))
            import_lose(cell->import, queue, "%s=%s: not understood, so left out", key->name, key->value);
        else
            line_add(&text, key->name, *key->value ? key->value : "NONE");
    }
    return buf_text(&text);
}

static void add_overrides(struct cell *cell, struct buf *lines, const char *queue,
                          const struct places *places, const struct settings *usual)
{
    struct strings kinds = {0};
    struct map hosts = {0}; /* from the hash of each kind to their names */

    list_each(place, places) {
        const char *kind = differences(cell, queue, place, usual);
        struct strings *names = map_get(&hosts, (int64_t)text_hash(0, kind));
        if (!*kind)
            continue;
        if (!names) {
            map_set(&hosts, (int64_t)text_hash(0, kind), names = pool_new(struct strings));
            list_add(&kinds, kind);
        }
        list_add(names, place->host->name);
    }
    list_each(kind, &kinds) {
        struct buf line = {0};
        line_add(&line, "QueueOverride", queue);
        line_add(&line, "Hosts", cell_hosts_text(cell, map_get(&hosts, (int64_t)text_hash(0, *kind))));
        buf_format(lines, "%s %s\n", buf_text(&line), *kind);
    }
}

static void add_queue(struct cell *cell, struct buf *lines, const char *name, struct places *places)
{
    static const struct setting plain[] = {{"shell", "/bin/bash"},
                                           {"shell_start_mode", "unix_behavior"},
                                           {"tmpdir", "/tmp"},
                                           {"rerun", "FALSE"}};
    struct import_line line = import_line_start(cell->import, &queue_line, name);
    struct settings usual = {0};
    struct strings hosts = {0};

    for (size_t index = 0; index < COUNT_OF(plain); index++)
        item_set(&queue_line, line.item, plain[index].name, plain[index].value);
    name_cpus_as_slots(places);
    list_each(place, places)
        list_add(&hosts, place->host->name);
    import_line_add(&line, "Queue", name);
    import_line_add(&line, "Hosts", cell_hosts_text(cell, &hosts));
    list_each(key, &places->items[0].keys) {
        list_add(&usual, (struct setting){key->name, commonest(places, key->name)});
        import_line_add(&line, key->name, settings_get(&usual, key->name));
    }
    buf_format(lines, "%s\n", buf_text(&line.text));
    add_overrides(cell, lines, name, places, &usual);
    list_add(&cell->queues, name);
}

const char *cell_queue_lines(struct cell *cell)
{
    struct buf lines = {0};

    list_each(queue, &cell->objects[OBJECT_QUEUE]) {
        if (cell_object(cell, OBJECT_QUEUE, object_name(queue)) != queue)
            continue;
        struct places places = places_of(cell, queue);
        if (places.count)
            add_queue(cell, &lines, object_name(queue), &places);
    }
    return buf_text(&lines);
}
