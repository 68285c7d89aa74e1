/* --multi-prog's file: lines of task numbers, a program and its arguments. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "slurm/srun/tasks.h"

/* Single quotes and backslashes protect text; %t is the task's number and %o its place in the line's list. */
static struct strings split_command(const char *text, int64_t task, int64_t offset)
{
    struct strings words = {0};
    while (*text) {
        struct buf word = {0};
        bool quoted = false;
        for (; *text && (quoted || !isspace((unsigned char)*text)); text++) {
            if (*text == '\'')
                quoted = !quoted;
            else if (*text == '\\' && text[1] && !quoted)
                buf_add_char(&word, *++text);
            else if (*text == '%' && (text[1] == 't' || text[1] == 'o') && !quoted)
                buf_add_number(&word, *++text == 't' ? task : offset);
            else
                buf_add_char(&word, *text);
        }
        list_add(&words, buf_text(&word));
        while (isspace((unsigned char)*text))
            text++;
    }
    return words;
}

static bool parse_span(const char *text, int64_t *first, int64_t *last)
{
    struct strings ends = strings_fields(text, '-');
    return ends.count <= 2 && text_to_number(ends.items[0], first) &&
           text_to_number(ends.items[ends.count - 1], last) && *first <= *last;
}

/* Gives a message, or NULL. */
static const char *assign(const char *ranks, const char *command, int64_t tasks, struct strings *commands)
{
    if (text_equal(ranks, "*")) {
        for (int64_t task = 0; task < tasks; task++) {
            if (commands[task].count == 0)
                commands[task] = split_command(command, task, task);
        }
        return NULL;
    }
    struct strings spans = strings_split(ranks, ",");
    int64_t offset = 0, first, last;
    list_each(span, &spans) {
        if (!parse_span(*span, &first, &last))
            return text_format("Invalid task range specification (%s)", *span);
        if (last >= tasks)
            return text_format("Invalid task id, %" PRId64 " >= ntasks", last);
        for (int64_t task = first; task <= last; task++) {
            if (commands[task].count > 0)
                return text_format("Duplicate record for task %" PRId64, task);
            commands[task] = split_command(command, task, offset++);
        }
    }
    return NULL;
}

bool multi_prog_parse(const char *text, const char *file_name, int64_t tasks, struct strings *commands,
                      struct strings *errors)
{
    struct strings lines = strings_fields(text, '\n');
    for (size_t index = 0; index < lines.count; index++) {
        const char *line = text_trim(lines.items[index]);
        while (text_ends_with(line, "\\") && index + 1 < lines.count)
            line = text_trim(text_format("%.*s%s", (int)strlen(line) - 1, line, lines.items[++index]));
        if (*line == '\0' || *line == '#')
            continue;
        size_t length = strcspn(line, " \t");
        const char *command = text_trim(line + length);
        const char *error = *command ? assign(text_slice(line, length), command, tasks, commands) : NULL;
        if (error)
            list_add(errors, error);
        if (error || !*command) {
            list_add(errors, text_format("Line %zu of configuration file %s invalid", index + 1, file_name));
            return false;
        }
    }
    for (int64_t task = 0; task < tasks; task++) {
        if (commands[task].count == 0) {
            list_add(errors, text_format("Configuration file %s invalid, no record for task id %" PRId64,
                                         file_name, task));
            return false;
        }
    }
    return true;
}
