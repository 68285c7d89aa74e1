#include "slurm/format/layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hostlist.h"
#include "base/pool.h"
#include "base/units.h"
#include "slurm/format/columns.h"

enum { USUAL_WIDTH = 20 };

static const char null_text[] = "(null)";

const struct field *field_by_letter(const struct field *table, char letter)
{
    for (const struct field *field = table; field->header; field++)
        if (field->letter == letter)
            return field;
    return NULL;
}

static const struct field *field_by_name(const struct field *table, const char *name)
{
    for (const struct field *field = table; field->header; field++)
        if (text_equal_nocase(field->name, name))
            return field;
    return NULL;
}

static int bounded_width(const char *text, const char **rest, struct layout *layout)
{
    char *end = NULL;
    int64_t width = strtoll(text, &end, 10);

    *rest = end;
    layout->is_too_wide = layout->is_too_wide || !columns_claim_width(width, &layout->width);
    return layout->is_too_wide ? 0 : (int)width;
}

struct layout layout_from_letters(const struct field *table, const char *format, enum unknown_letters unknown)
{
    struct layout layout = {0};
    size_t prefix = strcspn(format, "%");
    struct strings specifications = strings_split(format + prefix, "%");

    if (prefix)
        list_add(&layout, (struct cell){.suffix = text_slice(format, prefix)});
    list_each(specification, &specifications) {
        struct cell cell = {.right = **specification == '.'};
        const char *at = *specification + cell.right;
        if (*at >= '0' && *at <= '9')
            cell.width = bounded_width(at, &at, &layout);
        /* As in Slurm, a width with no letter finds the first field that has none. */
        cell.field = field_by_letter(table, *at);
        cell.suffix = *at ? at + 1 : "";
        if (!cell.field) {
            list_add(&layout.unknown, text_slice(at, *at != '\0'));
            cell = (struct cell){.suffix = text_format("%%%s", *specification)};
        }
        if (cell.field || unknown == UNKNOWN_LETTERS_SHOWN)
            list_add(&layout, cell);
    }
    return layout;
}

struct layout layout_from_names(const struct field *table, const char *format)
{
    struct layout layout = {0};
    struct strings items = strings_split(format, ",");

    list_each(item, &items) {
        const char *colon = strchr(*item, ':');
        const char *name = colon ? text_slice(*item, (size_t)(colon - *item)) : *item;
        struct cell cell = {.field = field_by_name(table, name), .width = USUAL_WIDTH, .suffix = ""};
        if (colon) {
            cell.right = colon[1] == '.';
            cell.width = bounded_width(colon + 1 + cell.right, &cell.suffix, &layout);
        }
        if (!cell.field)
            list_add(&layout.unknown, name);
        list_add(&layout, cell);
    }
    return layout;
}

const char *layout_every_letter(const struct field *table, char first, char last, const char *suffix)
{
    struct buf format = {0};

    for (char letter = first; letter <= last; letter++)
        if (field_by_letter(table, letter))
            buf_format(&format, "%%%c%s", letter, suffix);
    return buf_text(&format);
}

const char *field_value(const struct field *field, const void *row)
{
    if (field->text)
        return text_or(field->text(field, row), field->absent);
    if (!field->number)
        return field->absent;
    struct buf digits = {0};
    buf_add_number(&digits, field->number(field, row));
    return buf_text(&digits);
}

static void print_cell(FILE *out, const struct cell *cell, const char *text, bool overflows)
{
    if (cell->width < 0)
        fprintf(out, "%s ", text_or(text, null_text));
    else if (cell->width == 0)
        fputs(text_or(text, null_text), out);
    else if (cell->right)
        fprintf(out, "%*.*s", cell->width, overflows ? -1 : cell->width, text_or(text, null_text));
    else /* printf leaves out a "(null)" that does not fit, and Slurm relies on it */
        fprintf(out, "%-*.*s", cell->width, cell->width,
                text_or(text, (size_t)cell->width < strlen(null_text) ? "" : null_text));
}

void layout_print_header(FILE *out, const struct layout *layout)
{
    list_each(cell, layout) {
        if (cell->field)
            print_cell(out, cell, cell->field->header, cell->field->overflows & OVERFLOW_HEADER);
        fputs(cell->suffix, out);
    }
    fputc('\n', out);
}

static const char *keeping_mark(const struct cell *cell, const char *text)
{
    const char *mark = cell->field->mark;

    if (!mark || cell->width <= 0 || strlen(text) <= (size_t)cell->width || !text_ends_with(text, mark))
        return text;
    return text_format("%.*s%s", cell->width - 1, text, mark);
}

static void print_value(FILE *out, const struct cell *cell, const char *text)
{
    unsigned overflows = cell->field->overflows;

    print_cell(out, cell, keeping_mark(cell, text),
               overflows & OVERFLOW_VALUE || (overflows & OVERFLOW_HOSTS && *text != '('));
}

void layout_print_row(FILE *out, const struct layout *layout, const void *row)
{
    list_each(cell, layout) {
        if (cell->field)
            print_value(out, cell, field_value(cell->field, row));
        fputs(cell->suffix, out);
    }
    fputc('\n', out);
}

void layout_print_letters(FILE *out, const struct field *table)
{
    enum { PER_LINE = 8, WIDTH = 6 };
    struct strings letters = {0};

    for (const struct field *field = table; field->header; field++)
        if (field->letter && !field->unlisted)
            list_add(&letters, text_format("%%%c", field->letter));
    print_grid(out, &letters, PER_LINE, WIDTH, "");
}

void layout_print_names(FILE *out, const struct field *table)
{
    enum { PER_LINE = 4 };
    struct strings names = {0};

    for (const struct field *field = table; field->header; field++)
        if (field->name && !field->unlisted)
            list_add(&names, field->name);
    print_grid(out, &names, PER_LINE, USUAL_WIDTH, "");
}

struct sort_entry {
    const void *row;
    size_t place;
    int64_t number;
    const char *text;
    bool descending, as_hosts;
};

static int compare_entries(const void *one, const void *other)
{
    const struct sort_entry *first = one, *second = other;
    int order = (first->number > second->number) - (first->number < second->number);

    if (first->text)
        order =
            first->as_hosts ? hostlist_compare(first->text, second->text) : strcmp(first->text, second->text);
    if (order)
        return first->descending ? -order : order;
    return first->place < second->place ? -1 : 1;
}

static const char *first_host(const char *list)
{
    struct strings names = {0};

    if (!strpbrk(list, "[,") || !hostlist_expand(list, &names, NULL) || names.count == 0)
        return list;
    hostlist_sort(&names);
    return names.items[0];
}

void rows_sort_by(struct rows *rows, const struct field *field, bool descending, bool as_hosts)
{
    if (rows->count < 2)
        return;
    struct pool *pool = pool_enter();
    struct sort_entry *entries = pool_array(rows->count, sizeof *entries);
    for (size_t i = 0; i < rows->count; i++) {
        entries[i] = (struct sort_entry){rows->items[i], i, .descending = descending, .as_hosts = as_hosts};
        if (field->number && !as_hosts)
            entries[i].number = field->number(field, rows->items[i]);
        else
            entries[i].text = text_or(field_value(field, rows->items[i]), "");
        if (as_hosts)
            entries[i].text = first_host(entries[i].text);
    }
    qsort(entries, rows->count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < rows->count; i++)
        rows->items[i] = entries[i].row;
    pool_leave(pool);
}

char rows_sort(struct rows *rows, const char *keys, rows_sorter *sort_by)
{
    for (size_t i = strlen(keys); i-- > 0;)
        if (!strchr(",+-", keys[i]) && !sort_by(rows, keys[i], i > 0 && keys[i - 1] == '-'))
            return keys[i];
    return '\0';
}
