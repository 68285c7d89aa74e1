#include "slurm/submit/preamble.h"

#include <ctype.h>
#include <string.h>

#include "base/input_limits.h"

#define BLANKS " \t\n\v\f\r"

/* Slurm looks for other schedulers' directives until it has passed this many commands. */
enum { FOREIGN_COMMAND_LIMIT = 100 };
/* They are read again for each component, and each `#PBS -v` copies those before it. */
enum { MAX_FOREIGN_SIZE = 32 << 10 };

bool preamble_check_script(struct submission *submission, const struct buf *script)
{
    const char *text = buf_text(script);
    const char *message = NULL;
    if (script->length == 0)
        message = "Batch script is empty!";
    else if (strspn(text, BLANKS) == script->length)
        message = "Batch script contains only whitespace!";
    else if (!text_after(text, "#!"))
        message = "This does not look like a batch script.  The first\n"
                  "line must start with #! followed by the path to an interpreter.\n"
                  "For instance: #!/bin/sh";
    else if (strlen(text) < script->length)
        message = "The Slurm controller does not allow scripts that\ncontain a NULL character '\\0'.";
    else if (strstr(text, "\r\n"))
        message =
            "Batch script contains DOS line breaks (\\r\\n)\ninstead of expected UNIX line breaks (\\n).";
    struct strings lines = strings_split(message, "\n");
    list_each(line, &lines)
        submission_fail(submission, STATUS_FAILURE, "%s", *line);
    return !message;
}

/* Reads one word, where quotes group and a backslash escapes, even between single quotes. Gives the quote
 * that is left open, or 0. */
static char take_word(const char **rest, struct buf *word)
{
    const char *at = *rest + strspn(*rest, BLANKS);
    char quote = 0;
    for (; *at && (quote || (!isspace((unsigned char)*at) && *at != '#')); at++) {
        if (*at == '\\') {
            if (at[1])
                buf_add_char(word, *++at);
        } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = quote ? 0 : *at;
        } else {
            buf_add_char(word, *at);
        }
    }
    *rest = at;
    return quote;
}

static bool add_words(struct submission *submission, const char *file, const char *text, bool has_components,
                      struct preamble *preamble)
{
    int line = submission->origin.line;
    for (const char *rest = text + strspn(text, BLANKS);;) {
        const char *start = rest;
        struct buf word = {0};
        char open_quote = take_word(&rest, &word);
        if (open_quote)
            return submission_fatal(submission, "%s: line %d: Unmatched `%c` in [%s]", file, line, open_quote,
                                    start);
        /* An empty word, even a quoted one, ends the line. */
        if (word.length == 0)
            return true;
        if (text_equal(word.bytes, ":"))
            return submission_fatal(submission, "%s: line %d: Unexpected `:` in [%s]", file, line, start);
        struct directives *last = &preamble->items[preamble->count - 1];
        if (has_components && text_is_among(word.bytes, "hetjob packjob")) {
            list_add(preamble, (struct directives){0});
        } else {
            list_add(&last->words, word.bytes);
            list_add(&last->lines, line);
        }
    }
}

bool preamble_read(struct submission *submission, const char *file, const char *script, const char *marker,
                   struct preamble *preamble)
{
    bool is_own = text_equal(marker, "#SBATCH"), has_complained = false;
    size_t size = 0, size_limit = is_own ? MAX_DIRECTIVES_SIZE : MAX_FOREIGN_SIZE;
    int number = 0, commands = 0, command_limit = is_own ? 0 : FOREIGN_COMMAND_LIMIT;
    *preamble = (struct preamble){0};
    list_add(preamble, (struct directives){0});
    if (!is_own && !strstr(script, marker))
        return true;
    for (const char *line = script, *end; *line && commands <= command_limit; line = end + (*end == '\n')) {
        end = line + strcspn(line, "\n");
        submission->origin = (struct origin){ORIGIN_DIRECTIVE, ++number};
        /* Among foreign directives, even a blank or indented line counts as a command. */
        commands += is_own ? !strchr("#\n", line[strspn(line, " \t\v\f\r")]) : *line != '#';
        const char *old_text = is_own ? text_after(line, "#SLURM") : NULL;
        const char *text = text_or(text_after(line, marker), old_text);
        if (!text)
            continue;
        if (old_text && !has_complained)
            submission_note(
                submission, NOTICE_ERROR,
                "Change from #SLURM to #SBATCH in your script and verify the options are valid in sbatch");
        has_complained |= old_text != NULL;
        size += (size_t)(end - line) + 1;
        if (size > size_limit)
            return submission_fatal(submission,
                                    "%s: line %d: the directives are longer than %zu bytes in all", file,
                                    number, size_limit);
        if (!add_words(submission, file, text_slice(text, (size_t)(end - text)), is_own, preamble) &&
            !submission_recover(submission))
            return false;
    }
    return true;
}

struct arguments directives_next(const struct directives *directives, const struct option_row *table,
                                 size_t *next, int *line)
{
    struct strings words = {.items = directives->words.items + *next, .count = 1};
    struct arguments arguments = options_scan(table, &words, OPTIONS_FIRST);
    /* The error may be a missing value; any other comes back the same. "--" makes an operand of what follows.
     */
    if ((arguments.error || text_equal(words.items[0], "--")) && *next + 1 < directives->words.count) {
        words.count = 2;
        arguments = options_scan(table, &words, OPTIONS_FIRST);
    }
    *line = (int)directives->lines.items[*next];
    *next += words.count;
    return arguments;
}
