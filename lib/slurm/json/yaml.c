/* Turns the JSON that base/json.h writes, which has one value on each line, into Slurm's tagged YAML. */
#include "slurm/json/yaml.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* `quoted` is in JSON's quotes, which YAML reads too; they are kept only around control characters. */
static void print_string(const char *quoted)
{
    struct buf plain = {0}, doubled = {0};

    for (const char *at = quoted + 1; at[1]; at++) {
        if (*at == '\\' && !strchr("\"\\", *++at)) {
            printf("!!str %s", quoted);
            return;
        }
        buf_add_char(&plain, *at);
        buf_repeat(&doubled, *at, *at == '\'' ? 2 : 1);
    }
    const char *text = buf_text(&plain);
    if (!*text)
        fputs("!!str", stdout);
    else if (strchr(" #,[]{}&*!|>'\"%@`?:-", *text) || strstr(text, ": ") || strstr(text, " #") ||
             strchr(": ", text[plain.length - 1]))
        printf("!!str '%s'", buf_text(&doubled));
    else
        printf("!!str %s", text);
}

static void print_value(const char *value)
{
    if (*value == '"')
        print_string(value);
    else if (strchr("{[", *value))
        printf("%s%s%s", *value == '{' ? "!!map" : "!!seq", value[1] ? " " : "", value[1] ? value : "");
    else if (strchr("tfn", *value))
        printf("!!%s %s", *value == 'n' ? "null" : "bool", value);
    else
        printf("!!%s %s", strchr(value, '.') ? "float" : "int", value);
}

/* An array's items stand under its key, not further in, so only objects indent. */
static void print_line(struct yaml *yaml, const char *line)
{
    const char *key_end = *line == '"' ? line + 1 + strcspn(line + 1, "\"\\") : line;
    const char *value = text_or(text_after(key_end, "\": "), line);
    int indent = 2 * (yaml->open_objects - 1);

    if (strchr("}]", *line)) {
        yaml->open_objects -= *line == '}';
        if (yaml->open_objects == 0)
            puts("...");
        return;
    }
    if (yaml->open_objects == 0)
        fputs("%YAML 1.1\n--- ", stdout);
    else if (value == line)
        printf("%*s- ", indent, "");
    else
        printf("%*s!!str %.*s: ", indent, "", (int)(key_end - line - 1), line + 1);
    print_value(value);
    putchar('\n');
    yaml->open_objects += text_equal(value, "{");
}

void yaml_print_json(struct yaml *yaml, const char *json)
{
    struct strings lines = strings_split(json, "\n");

    list_each(each, &lines) {
        const char *line = *each + strspn(*each, " ");
        size_t length = strlen(line) - text_ends_with(line, ",");
        if (length)
            print_line(yaml, text_slice(line, length));
    }
}
