#include "slurm/format/columns.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"

enum { MAX_FIELD_WIDTH = 100000, MAX_ROW_WIDTH = 1000000 };

bool columns_set_style(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    *(enum column_style *)option_member(row, target) = (enum column_style)row->tag;
    return true;
}

bool columns_claim_width(int64_t width, int64_t *row_width)
{
    if (width > MAX_FIELD_WIDTH || width < -MAX_FIELD_WIDTH)
        return complain("a field can be at most %d characters wide", MAX_FIELD_WIDTH);
    *row_width += abs((int)width);
    return *row_width <= MAX_ROW_WIDTH ||
           complain("the fields of a row can be at most %d characters wide together", MAX_ROW_WIDTH);
}

const struct column *column_find(const struct column *table, const char *name)
{
    for (const struct column *column = table; column->name; column++)
        if (text_after_nocase(column->name, name) && strlen(name) >= (size_t)column->shortest)
            return column;
    return NULL;
}

bool columns_choose(struct columns *columns, const struct column *table, const char *list,
                    const char **unknown)
{
    struct strings items = strings_split(list, ",");

    list_each(item, &items) {
        const char *start = *item + strspn(*item, " \t\n");
        if (!*start)
            continue;
        const char *percent = strchr(start, '%');
        const char *name = percent ? text_slice(start, (size_t)(percent - start)) : start;
        const struct column *column = column_find(table, name);
        if (!column) {
            *unknown = name;
            return false;
        }
        int64_t width = percent ? strtoll(percent + 1, NULL, 10) : column->width;
        *unknown = NULL;
        if (!columns_claim_width(width, &columns->row_width))
            return false;
        list_add(columns, (struct chosen_column){column, (int)width});
    }
    return true;
}

static void print_repeated(FILE *out, char letter, int width)
{
    while (width-- > 0)
        fputc(letter, out);
    fputc(' ', out);
}

static bool is_date_word(const char *text)
{
    return text_equal(text, "Unknown") || text_equal(text, "None");
}

/* `cut_mark` ends a text that is too long for its cell; NUL leaves it out. */
static void print_cell(FILE *out, const struct columns *columns, const struct chosen_column *cell,
                       const char *text, char cut_mark)
{
    int width = abs(cell->width);

    if (columns->style != COLUMNS_ALIGNED) {
        fputs(text, out);
        if (columns->style == COLUMNS_TERMINATED || cell + 1 < columns->items + columns->count)
            fputs(text_or(columns->delimiter, "|"), out);
    } else if (strlen(text) <= (size_t)width || (cut_mark && cell->column->overflows)) {
        fprintf(out, "%*s ", cell->width, *text || !cell->column->overflows ? text : " ");
    } else if (cut_mark && cell->column->is_date && !is_date_word(text)) {
        print_repeated(out, '#', width);
    } else if (cut_mark && width && !cell->column->is_date) {
        fprintf(out, "%.*s%c ", width - 1, text, cut_mark);
    } else {
        fprintf(out, "%.*s ", width, text);
    }
}

void columns_print_header(FILE *out, const struct columns *columns)
{
    list_each(cell, columns)
        print_cell(out, columns, cell, text_or(cell->column->header, cell->column->name), '\0');
    fputc('\n', out);
    if (columns->style != COLUMNS_ALIGNED)
        return;
    list_each(cell, columns)
        print_repeated(out, '-', abs(cell->width));
    fputc('\n', out);
}

void columns_print_row(FILE *out, const struct columns *columns, const void *row)
{
    list_each(cell, columns) {
        const struct column *column = cell->column;
        const char *text = column->get        ? column->get(row, column->tag)
                           : columns->look_up ? columns->look_up(row, column)
                                              : NULL;
        print_cell(out, columns, cell, text_or(text, ""), '+');
    }
    fputc('\n', out);
}

void print_grid(FILE *out, const struct strings *words, size_t per_line, int width, const char *gap)
{
    for (size_t i = 0; i < words->count; i++)
        fprintf(out, "%-*s%s", width, words->items[i],
                (i + 1) % per_line && i + 1 < words->count ? gap : "\n");
}

void columns_print_names(FILE *out, const struct column *table, int width)
{
    enum { PER_LINE = 4 };
    struct strings names = {0};

    for (; table->name; table++)
        list_add(&names, table->name);
    print_grid(out, &names, PER_LINE, width, " ");
}
