#include "site/keys.h"

#include <string.h>
#include <strings.h>

enum { CASE_BIT = 'a' - 'A' };

void *key_member(const struct key_row *row, const void *item)
{
    return (char *)item + row->offset;
}

/* Every command looks up every key of its site, so most rows are passed over by their first letter. */
static bool is_same_name(const char *one, const char *other)
{
    return (*one | CASE_BIT) == (*other | CASE_BIT) && strcasecmp(one, other) == 0;
}

const struct key_row *key_find(const struct key_row *table, const char *name)
{
    const struct key_row *row = table;

    for (; row->name; row++)
        if (is_same_name(row->name, name))
            return row;
    for (const char *const *kept = row->choices; kept && *kept; kept++)
        if (is_same_name(*kept, name))
            return memcpy(pool_new(struct key_row), &(struct key_row){*kept, NULL, row->offset}, sizeof *row);
    for (row = table; row->name; row++)
        if (text_is_among(name, row->aliases))
            return row;
    return NULL;
}

static const char *expectation(const struct key_row *row)
{
    struct buf choices = {0};
    const char *const *choice = row->type->choices ? row->type->choices() : row->choices;

    if (!choice)
        return row->type->expected;
    for (; *choice; choice++) {
        buf_separate(&choices, choice[1] ? ", " : " or ");
        buf_add(&choices, *choice);
    }
    return buf_text(&choices);
}

const char *key_set(const struct key_row *row, const char *value, void *item)
{
    const struct key_type *type = row->type;

    if (!type && *value)
        settings_set(key_member(row, item), row->name, value);
    else if (!type)
        settings_unset(key_member(row, item), row->name);
    else if (!(type->parse ? type : type->base)
                  ->parse(row, text_equal_nocase(value, type->synonym.name) ? type->synonym.value : value,
                          item))
        return text_format("invalid %s '%s': %s", row->name, value,
                           type->fault ? type->fault(value) : text_format("expected %s", expectation(row)));
    return NULL;
}

const char *key_get(const struct key_row *row, const void *item)
{
    if (!row->type)
        return settings_get(key_member(row, item), row->name);
    const struct key_type *type = row->type->base ? row->type->base : row->type;
    return type->print ? type->print(row, item) : NULL;
}

bool key_is_near(const char *one, const char *other)
{
    while (*one && (*one | CASE_BIT) == (*other | CASE_BIT))
        one++, other++;
    if (!*one || !*other)
        return strlen(one) + strlen(other) <= 1;
    bool swapped = one[1] && other[1] && strncasecmp(one, other + 1, 1) == 0 &&
                   strncasecmp(one + 1, other, 1) == 0 && text_equal_nocase(one + 2, other + 2);
    return swapped || text_equal_nocase(one + 1, other + 1) || text_equal_nocase(one + 1, other) ||
           text_equal_nocase(one, other + 1);
}

const char *key_unknown(const struct key_row *table, const char *noun, const char *name)
{
    struct strings known = {0};

    for (; table->name; table++)
        list_add(&known, table->name);
    for (const char *const *kept = table->choices; kept && *kept; kept++)
        list_add(&known, *kept);
    list_each(key, &known)
        if (key_is_near(*key, name))
            return text_format("unknown %s key '%s' (did you mean %s?)", noun, name, *key);
    return text_format("unknown %s key '%s'", noun, name);
}
