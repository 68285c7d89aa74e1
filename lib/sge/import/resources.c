/* Resource lines, from qconf -sc. */
#include "site/resources.h"

#include "base/list_search.h"
#include "sge/import/cell.h"
#include "site/file.h"
#include "site/items.h"
#include "site/slot_keys.h"

static bool is_text(const char *type)
{
    return text_is_among(type, "STRING CSTRING RESTRING");
}

/* The columns under the names of a site's keys, with what other makes have in its nearest form. */
static struct settings keys_of(struct cell *cell, const struct listed *listed)
{
    const char *name = object_name(listed);
    const struct resource *stock = stock_resource(name);
    struct settings keys = {0};

    list_each(field, &listed->fields)
        if (field != listed->fields.items)
            list_add(&keys, *field);
    const char *type = text_or(settings_get(&keys, "type"), "");
    if (text_equal(type, "RSMAP")) {
        settings_set(&keys, "type", "INT");
        import_lose(cell->import, name,
                    "resources of the type RSMAP are counted, but jobs are told of no device");
    }
    /* Makes differ in which kind of text a stock resource has. */
    if (stock && is_text(type) && is_text(resource_type_name(stock->type)))
        settings_unset(&keys, "type");
    if (text_equal(settings_get(&keys, "relop"), "EXCL")) {
        settings_unset(&keys, "relop");
        settings_unset(&keys, "consumable");
        import_lose(cell->import, name, "a job that asks for an exclusive resource still shares its hosts");
    }
    if (text_equal(settings_get(&keys, "consumable"), "HOST")) {
        settings_set(&keys, "consumable", "JOB");
        import_lose(cell->import, name, "what is consumed on each host is consumed once for the job");
    }
    if (text_is_among(text_or(settings_get(&keys, "default"), "0"), "0 0:0:0 NONE FALSE"))
        settings_unset(&keys, "default");
    return keys;
}

static void add_resource(struct cell *cell, const struct listed *listed)
{
    const char *name = object_name(listed);
    struct settings keys = keys_of(cell, listed);
    struct import_line line = import_line_start(cell->import, &resource_line, name);
    struct resource *resource = line.item;

    import_line_add(&line, "Resource", name);
    size_t bare = line.text.length;
    resource->shortcut = text_or(resource->shortcut, name);
    list_each(key, &keys) {
        /* The usual relation follows from the type, which comes before it. */
        if (text_equal(key->name, "relop"))
            resource_line.finish(cell->site, resource);
        import_line_add(&line, key->name, key->value);
    }
    if (!resource->name || (stock_resource(name) && line.text.length == bare))
        return;
    resource_line.finish(cell->site, resource);
    list_add(&cell->site->resources, *resource);
    const char *mistake =
        resource_line.check(cell->site, &cell->site->resources.items[cell->site->resources.count - 1]);
    if (!mistake) {
        import_line_end(&line);
        return;
    }
    cell->site->resources.count--;
    import_lose(cell->import, name, "resources that a site cannot define so: %s", mistake);
}

void cell_add_resources(struct cell *cell)
{
    const struct listing *all = &cell->objects[OBJECT_RESOURCE];

    if (!all->count)
        import_lose(cell->import, NULL,
                    "the cell's own resources, and which are consumed: import 'qconf -sc' too");
    list_each(listed, all)
        if (cell_object(cell, OBJECT_RESOURCE, object_name(listed)) == listed)
            add_resource(cell, listed);
}

struct settings cell_values(struct cell *cell, const char *subject, struct settings given)
{
    struct settings values = {0};

    list_each(value, &given) {
        const struct resource *resource = site_resource(cell->site, value->name);
        double number = 0;
        if (!resource)
            import_lose(cell->import, subject, "the value of %s, which is no resource of the site",
                        value->name);
        else if (!*value->value || !resource_parse(resource->type, value->value, &number) || !(number >= 0))
            import_lose(cell->import, subject, "%s=%s: not understood, so left out", value->name,
                        value->value);
        else
            settings_set(&values, resource->name, value->value);
    }
    return values;
}
