/* Turns the JSON that base/json.h writes, which has one value on each line, into Slurm's tagged YAML. */
#include <stdio.h>
#include <string.h>

#include "slurm/json/documents.h"

/* `quoted` is in JSON's quotes, which YAML reads too; they are kept only around control characters. */
static void print_string(FILE *out, const char *quoted)
{
    struct buf plain = {0}, doubled = {0};

    for (const char *at = quoted + 1; at[1]; at++) {
        if (*at == '\\' && !strchr("\"\\", *++at)) {
            fprintf(out, "!!str %s", quoted);
            return;
        }
        buf_add_char(&plain, *at);
        buf_repeat(&doubled, *at, *at == '\'' ? 2 : 1);
    }
    const char *text = buf_text(&plain);
    if (!*text)
        fputs("!!str", out);
    else if (strchr(" #,[]{}&*!|>'\"%@`?:-", *text) || strstr(text, ": ") || strstr(text, " #") ||
             strchr(": ", text[plain.length - 1]))
        fprintf(out, "!!str '%s'", buf_text(&doubled));
    else
        fprintf(out, "!!str %s", text);
}

static void print_value(FILE *out, const char *value)
{
    if (*value == '"')
        print_string(out, value);
    else if (strchr("{[", *value))
        fprintf(out, "%s%s%s", *value == '{' ? "!!map" : "!!seq", value[1] ? " " : "", value[1] ? value : "");
    else if (strchr("tfn", *value))
        fprintf(out, "!!%s %s", *value == 'n' ? "null" : "bool", value);
    else
        fprintf(out, "!!%s %s", strchr(value, '.') ? "float" : "int", value);
}

/* An array's items stand under its key, not further in, so only objects indent. */
static void print_line(struct document *document, const char *line)
{
    const char *key_end = *line == '"' ? line + 1 + strcspn(line + 1, "\"\\") : line;
    const char *value = text_or(text_after(key_end, "\": "), line);
    int indent = 2 * (document->open_objects - 1);

    if (strchr("}]", *line)) {
        document->open_objects -= *line == '}';
        if (document->open_objects == 0)
            fputs("...\n", document->out);
        return;
    }
    if (document->open_objects == 0)
        fputs("%YAML 1.1\n--- ", document->out);
    else if (value == line)
        fprintf(document->out, "%*s- ", indent, "");
    else
        fprintf(document->out, "%*s!!str %.*s: ", indent, "", (int)(key_end - line - 1), line + 1);
    print_value(document->out, value);
    fputc('\n', document->out);
    document->open_objects += text_equal(value, "{");
}

void yaml_print_json(struct document *document)
{
    struct strings lines = strings_split(buf_text(&document->json.text), "\n");

    list_each(each, &lines) {
        const char *line = *each + strspn(*each, " ");
        size_t length = strlen(line) - text_ends_with(line, ",");
        if (length)
            print_line(document, text_slice(line, length));
    }
}
