#include "site/modules.h"

#include <string.h>

#include "base/list_search.h"
#include "base/pool.h"
#include "site/settings.h"

/* NAME=VALUE words. Any other word goes on with the value before it, as in CFLAGS=-O2 -g. */
static bool parse_assignments(const struct key_row *row, const char *value, void *item)
{
    struct strings words = strings_split(value, " \t");
    struct settings assignments = {0};

    list_each(word, &words) {
        size_t length = variable_name_length(*word);
        if (length) {
            list_add(&assignments, (struct setting){text_slice(*word, length), *word + length + 1});
            continue;
        }
        if (assignments.count == 0)
            return false;
        struct setting *last = &assignments.items[assignments.count - 1];
        last->value = text_format("%s %s", last->value, *word);
    }
    *(struct settings *)key_member(row, item) = assignments;
    return true;
}

static const char *print_assignments(const struct key_row *row, const void *item)
{
    return settings_join(key_member(row, item), " ");
}

/* LOADEDMODULES has colons between the names. */
static bool parse_name(const struct key_row *row, const char *value, void *item)
{
    return *value != '-' && !strpbrk(value, ": \t") && key_name.parse(row, value, item);
}

static const struct key_type assignments_type = {"NAME=VALUE words, in quotes", parse_assignments,
                                                 print_assignments};
static const struct key_type name_type = {"a name such as gcc/13.2", parse_name, .base = &key_name};

#define AT(member) offsetof(struct module, member)
static const struct key_row module_keys[] = {
    {"MockModule", &name_type, AT(name)},        {"Default", &key_flag, AT(is_default)},
    {"Description", &key_text, AT(description)}, {"Set", &assignments_type, AT(variables)},
    {"Prepend", &assignments_type, AT(paths)},   {0},
};

const struct line_kind module_line = {
    .noun = "module", .keys = module_keys, KEPT_IN(modules), .unique = true};

bool module_is_named(const char *module, const char *name)
{
    const char *rest = text_after(module, name);
    return rest &&
           (!*rest || *rest == '/' || text_ends_with(name, "/") || (*rest == '.' && strchr(name, '/')));
}

int module_order(const void *left, const void *right)
{
    return strverscmp(((const struct module *)left)->name, ((const struct module *)right)->name);
}

static bool is_preferred(const struct module *one, const struct module *other)
{
    return one->is_default != other->is_default ? one->is_default : module_order(one, other) > 0;
}

const struct module *site_module(const struct site *site, const char *name)
{
    const struct module *best = NULL;

    list_each(module, &site->modules) {
        if (site_is_pattern(module->name) || !module_is_named(module->name, name))
            continue;
        if (text_equal(module->name, name))
            return module;
        if (!best || is_preferred(module, best))
            best = module;
    }
    if (best)
        return best;
    const struct module *pattern = list_find(module, &site->modules, text_matches(name, module->name));
    if (!pattern && site->modules.count)
        return NULL;
    struct module *made = pool_new(struct module);
    if (pattern)
        *made = *pattern;
    made->name = name;
    return made;
}
