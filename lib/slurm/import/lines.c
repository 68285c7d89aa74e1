/* Writes a site file's line from listed fields, trying each value on the key that will read it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "site/lines.h"
#include "slurm/import/parts.h"

static bool says_nothing(const char *value)
{
    static const char *const blanks[] = {"", "(null)", "(null type)", "N/A", "Unknown"};

    for (size_t index = 0; index < COUNT_OF(blanks); index++)
        if (text_equal_nocase(value, blanks[index]))
            return true;
    return false;
}

const char *listed_value(const struct settings *fields, const char *name)
{
    const char *value = settings_get(fields, name);
    return value && !says_nothing(value) ? value : NULL;
}

/* Slurm prints memory as in mem=187.50G, and reads only whole numbers. */
static const char *without_fraction(const char *piece)
{
    static const char units[] = "MGTP";
    const char *amount = text_after_nocase(piece, "mem=");
    char *end;

    if (!amount || !strchr(amount, '.'))
        return piece;
    double number = strtod(amount, &end);
    const char *unit = *end && !end[1] ? strchr(units, *text_upper(end)) : NULL;
    return unit ? text_format("mem=%.0fM", ldexp(number, 10 * (int)(unit - units))) : piece;
}

static void lose_value(const struct import_line *line, const struct key_row *row, const char *value)
{
    losses_add(line->losses, line->subject,
               text_format("%s=%s: not understood, so left out", row->name, value));
}

/* Of a list, the entries that the key takes. */
static const char *usable_part(const struct import_line *line, const struct key_row *row, const char *value)
{
    struct strings pieces = strings_split(value, ","), usable = {0};

    if (!key_set(row, value, line->item))
        return value;
    list_each(piece, &pieces) {
        const char *entry = without_fraction(*piece);
        if (key_set(row, entry, line->item))
            lose_value(line, row, *piece);
        else
            list_add(&usable, entry);
    }
    const char *rest = strings_join(&usable, ",");
    if (usable.count && key_set(row, rest, line->item))
        lose_value(line, row, rest);
    else if (usable.count)
        return rest;
    return NULL;
}

void import_line_add(struct import_line *line, const char *key, const char *value)
{
    const struct key_row *row = key_find(line->keys, key);

    if (!value || says_nothing(value))
        return;
    if (!row) {
        losses_add(line->losses, line->subject, text_format("%s=%s: not known, so left out", key, value));
        return;
    }
    bool is_printable = !row->type || row->type->print || row->type->base;
    const char *before = text_or(key_get(row, line->item), "");
    value = usable_part(line, row, value);
    if (!value || (is_printable && text_equal(before, text_or(key_get(row, line->item), ""))))
        return;
    line_add(&line->text, row->name, value);
    losses_weigh(line->losses, line->subject, row->name, value);
}

static void add_job_defaults(struct import_line *line, const char *value)
{
    struct strings pairs = strings_split(value, ",");

    list_each(pair, &pairs) {
        size_t length = strcspn(*pair, "=");
        if ((*pair)[length])
            import_line_add(line, text_slice(*pair, length), *pair + length + 1);
    }
}

void import_line_add_all(struct import_line *line, const struct settings *fields, const char *skipped)
{
    struct strings names = strings_split(skipped, " ");

    list_each(field, fields) {
        if (text_equal_nocase(field->name, "JobDefaults"))
            add_job_defaults(line, field->value);
        else if (!strings_contain_nocase(&names, field->name))
            import_line_add(line, field->name, field->value);
    }
}
