#include "report/table.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/units.h"

struct table table_create(const char *headings)
{
    struct strings cells = strings_split(headings, " ");
    return (struct table){cells.count, cells};
}

void table_add(struct table *table, const char *text)
{
    list_add(&table->cells, text_empty(text) ? "-" : printable(text));
}

static size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

void table_print(const struct table *table)
{
    size_t *widths = pool_array(table->columns, sizeof *widths);
    for (size_t i = 0; i < table->cells.count; i++)
        if (width_of(table->cells.items[i]) > widths[i % table->columns])
            widths[i % table->columns] = width_of(table->cells.items[i]);
    for (size_t i = 0; i < table->cells.count; i++) {
        const char *cell = table->cells.items[i];
        if ((i + 1) % table->columns)
            printf("%s%*s", cell, (int)(widths[i % table->columns] - width_of(cell) + 2), "");
        else
            puts(cell);
    }
}

const char *printable(const char *text)
{
    struct buf shown = {0};
    for (; *text; text++) {
        if (*text == '\n')
            buf_add(&shown, "\\n");
        else if ((unsigned char)*text < ' ' || *text == '\x7f')
            buf_format(&shown, "\\x%02x", *text);
        else
            buf_add_char(&shown, *text);
    }
    return buf_text(&shown);
}

const char *report_time(int64_t time)
{
    struct tm parts;
    char text[64];
    if (!time || time == UNLIMITED || !localtime_r(&(time_t){time}, &parts))
        return NULL;
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &parts);
    return text_copy(text);
}

const char *report_words(const struct strings *words)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=+.,:/@%";
    struct strings shown = {0};
    list_each(word, words)
        list_add(&shown, **word && !(*word)[strspn(*word, plain)] ? *word : text_shell_quote(*word));
    return strings_join(&shown, " ");
}

const char *counted(int64_t count, const char *noun)
{
    return text_format("%lld %s%s", (long long)count, noun, count == 1 ? "" : "s");
}
