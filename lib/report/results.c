#include "report/results.h"

#include <stdio.h>
#include <string.h>

#include "report/table.h"

void result_write_json(struct json *json, const struct result *result, size_t first_cell)
{
    const struct cell *cell = &result->cells.items[first_cell];
    list_each(name, &result->columns) {
        if (cell->kind == CELL_INTEGER)
            json_number(json, *name, cell->integer);
        else if (cell->kind == CELL_BOOLEAN)
            json_bool(json, *name, cell->integer);
        else if (cell->kind == CELL_REAL)
            json_real(json, *name, cell->real);
        else if (cell->kind == CELL_LIST)
            json_texts(json, *name, &cell->list);
        else
            json_text(json, *name, cell->text);
        cell++;
    }
}

void result_print_json(const struct result *result)
{
    struct json json = {0};
    json_open_array(&json, NULL);
    for (size_t first = 0; first < result->cells.count; first += result->columns.count) {
        json_open_object(&json, NULL);
        result_write_json(&json, result, first);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_print(&json);
}

/* An apostrophe keeps a spreadsheet from taking a text for a formula. Some split lines at semicolons too. */
static const char *csv_text(const char *text)
{
    char first = text[strspn(text, " ")];
    if (first && strchr("=+-@\t\r\n", first))
        text = text_format("'%s", text);
    return !*text || strpbrk(text, "\",;\t\r\n") ? text_format("\"%s\"", text_replace(text, "\"", "\"\""))
                                                 : text;
}

void result_print_csv(const struct result *result)
{
    size_t width = result->columns.count, printed = 0;
    list_each(name, &result->columns)
        printf("%s%c", csv_text(*name), ++printed % width ? ',' : '\n');
    list_each(cell, &result->cells) {
        bool is_text = cell->kind == CELL_TEXT || cell->kind == CELL_LIST;
        printf("%s%c", is_text ? csv_text(cell->text) : text_or(cell->text, ""),
               ++printed % width ? ',' : '\n');
    }
}

void result_print(const struct result *result)
{
    struct table table = {.columns = result->columns.count};
    list_each(name, &result->columns)
        table_add(&table, *name);
    list_each(cell, &result->cells)
        table_add(&table, cell->text);
    table_print(&table);
}

struct json report_open_list(const char *key)
{
    struct json json = {0};
    json_open_object(&json, NULL);
    json_open_array(&json, key);
    return json;
}

void report_print_list(struct json *json)
{
    json_close_array(json);
    json_close_object(json);
    json_print(json);
}
