#include "site/lines.h"

#include <string.h>

static const char blanks[] = " \t\f\v";
static const char no_break_space[] = "\xC2\xA0";

struct scanner scanner_start(const char *text)
{
    return (struct scanner){.rest = text_copy(text_without_mark(text))};
}

/* The length of a line without its comment and final blanks. `quoted` carries over to a continuation.
 * No-break spaces, which come with text pasted from a web page, become blanks. */
static size_t content_length(char *line, size_t length, bool *quoted)
{
    size_t end = 0;

    for (; end < length && (*quoted || line[end] != '#'); end++) {
        if (line[end] == '"')
            *quoted = !*quoted;
        else if (line[end] == '\\' && end + 1 < length)
            end++;
        else if (!*quoted && line[end] == no_break_space[0] && line[end + 1] == no_break_space[1])
            line[end] = line[end + 1] = ' ';
    }
    while (end > 0 && strchr(blanks, line[end - 1]))
        end--;
    return end;
}

static bool is_continued(const char *line, size_t length)
{
    size_t backslashes = 0;

    while (backslashes < length && line[length - 1 - backslashes] == '\\')
        backslashes++;
    return backslashes % 2 == 1;
}

static char *join_lines(struct scanner *scanner)
{
    char *start = scanner->rest, *end = start;
    bool quoted = false;

    for (bool more = true; more && *scanner->rest;) {
        char *line = scanner->rest;
        size_t length = strcspn(line, "\r\n");
        scanner->rest += length + (text_after(line + length, "\r\n") ? 2 : line[length] != '\0');
        scanner->lines_read++;
        length = content_length(line, length, &quoted);
        more = is_continued(line, length);
        memmove(end, line, length - more);
        end += length - more;
    }
    *end = '\0';
    return start + strspn(start, blanks);
}

char *scanner_next(struct scanner *scanner, int *line_number)
{
    while (*scanner->rest) {
        *line_number = scanner->lines_read + 1;
        char *line = join_lines(scanner);
        if (*line)
            return line;
    }
    return NULL;
}

static char unescape(char letter, bool quoted)
{
    if (quoted && (letter == 'n' || letter == 'r'))
        return letter == 'n' ? '\n' : '\r';
    return letter;
}

/* Ends the value at `text` in place. Returns what follows it, or NULL if a quote is not closed as it should
 * be. */
static char *cut_value(char *text)
{
    bool quoted = *text == '"';
    char *out = text;

    for (text += quoted; *text && (quoted ? *text != '"' : !strchr(blanks, *text)); text++) {
        if (*text == '\\' && text[1])
            *out++ = unescape(*++text, quoted);
        else
            *out++ = *text;
    }
    if (quoted && (!*text || (text[1] && !strchr(blanks, text[1]))))
        return NULL;
    text += *text != '\0';
    *out = '\0';
    return text;
}

/* In "Features= Weight=2" the first value is empty. In "Weight= 2" and "Parameters = a=1" it is not. */
static bool value_is_left_out(const char *after_equals, bool blank_before)
{
    const char *next = after_equals + strspn(after_equals, blanks);
    return next > after_equals && !blank_before && next[strcspn(next, "=\" \t")] == '=';
}

const char *line_split(char *line, struct settings *words)
{
    words->count = 0;
    while (*(line += strspn(line, blanks))) {
        struct setting word = {.name = line};
        char *name_end = line + strcspn(line, "= \t\f\v");
        line = name_end + strspn(name_end, blanks);
        if (*line == '=' && value_is_left_out(line + 1, line > name_end)) {
            word.value = "";
            line++;
        } else if (*line == '=') {
            char *value = line + 1 + strspn(line + 1, blanks);
            word.value = value;
            line = cut_value(value);
        }
        *name_end = '\0';
        if (!line)
            return text_format("the value of %s must end with its closing quote", word.name);
        list_add(words, word);
    }
    return NULL;
}

void line_add(struct buf *out, const char *key, const char *value)
{
    if (out->length > 0 && out->bytes[out->length - 1] != '\n')
        buf_add_char(out, ' ');
    if (*value && !strpbrk(value, " \t\f\v\r\n\"#\\") && !strstr(value, no_break_space)) {
        buf_format(out, "%s=%s", key, value);
        return;
    }
    buf_format(out, "%s=\"", key);
    for (; *value; value++) {
        if (*value == '\n' || *value == '\r')
            buf_add(out, *value == '\n' ? "\\n" : "\\r");
        else if (*value == '"' || *value == '\\')
            buf_format(out, "\\%c", *value);
        else
            buf_add_char(out, *value);
    }
    buf_add_char(out, '"');
}
