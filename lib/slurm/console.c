#include "slurm/console.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"

enum { LONGEST_LINE = 1 << 20 };

bool keyword_matches(const char *word, const char *keyword, size_t shortest)
{
    return strlen(word) >= shortest && text_after_nocase(keyword, word);
}

struct strings words_after(const struct strings *words, size_t count)
{
    struct strings rest = {0};

    for (size_t i = count; i < words->count; i++)
        list_add(&rest, words->items[i]);
    return rest;
}

struct strings names_edit(const struct strings *list, char sign, const char *value)
{
    struct strings given = strings_split(value, ",");
    struct strings result = {0};

    list_each(name, list)
        if (sign && !strings_contain_nocase(&given, *name))
            list_add(&result, *name);
    list_each(name, &given)
        if (sign != '-')
            strings_add_once(&result, *name);
    return result;
}

/* Byte by byte, since the answer to a question may follow on the same descriptor. */
static bool read_line(struct buf *line)
{
    char letter = 0;

    while (read(STDIN_FILENO, &letter, 1) == 1) {
        if (letter == '\n')
            return true;
        if (line->length >= LONGEST_LINE)
            die("a command is longer than %d bytes", LONGEST_LINE);
        buf_add_char(line, letter);
    }
    return line->length > 0;
}

/* Quotes keep a word together, and stay in it. */
static struct strings split_line(const char *line)
{
    struct strings words = {0};
    struct buf word = {0};
    char quote = 0;

    for (const char *at = line;; at++) {
        if (!*at || (!quote && isspace((unsigned char)*at))) {
            if (word.length)
                list_add(&words, buf_text(&word));
            word = (struct buf){0};
            if (!*at)
                return words;
            continue;
        }
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        buf_add_char(&word, *at);
    }
}

bool console_read(FILE *out, struct strings *words)
{
    do {
        struct buf line = {0};
        fprintf(out, "%s: ", program_name());
        fflush(out);
        bool has_line = read_line(&line);
        if (!has_line || !isatty(STDIN_FILENO))
            fprintf(out, "%s\n", buf_text(&line));
        if (!has_line)
            return false;
        *words = split_line(buf_text(&line));
    } while (!words->count);
    return true;
}

bool console_fail(const char *format, ...)
{
    struct buf line = {0};
    va_list args;

    va_start(args, format);
    buf_vformat(&line, format, args);
    va_end(args);
    fprintf(diagnostics(), "%s\n", buf_text(&line));
    return false;
}

void options_apply_environment(const struct option_row *table, void *target)
{
    for (const struct option_row *row = table; row->name || row->letter; row++) {
        const char *value = row->env ? getenv(row->env) : NULL;
        if (value && *value && (row->value || !strchr("fF0", *value)))
            option_apply(&(struct option_use){row, row->value ? value : NULL}, target);
    }
}
