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

/* Walks a script's lines. */
struct reader {
    struct submission *submission;
    const char *file;
    const char *rest;
    const char *line; /* lasts until the next one is read */
    int number;
    struct buf storage;
    size_t directives_size, size_limit;
};

static bool next_line(struct reader *reader)
{
    if (!*reader->rest)
        return false;
    size_t length = strcspn(reader->rest, "\n");
    buf_clear(&reader->storage);
    buf_add_bytes(&reader->storage, reader->rest, length);
    reader->line = buf_text(&reader->storage);
    reader->rest += length + (reader->rest[length] == '\n');
    reader->submission->origin = (struct origin){ORIGIN_DIRECTIVE, ++reader->number};
    return true;
}

static bool is_command(const char *line)
{
    char first = line[strspn(line, BLANKS)];
    return first && first != '#';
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

static bool add_words(struct reader *reader, const char *text, struct directives *directives)
{
    reader->directives_size += strlen(reader->line) + 1;
    if (reader->directives_size > reader->size_limit)
        return submission_fatal(reader->submission,
                                "%s: line %d: the directives are longer than %zu bytes in all", reader->file,
                                reader->number, reader->size_limit);
    for (const char *rest = text + strspn(text, BLANKS);;) {
        const char *start = rest;
        struct buf word = {0};
        char open_quote = take_word(&rest, &word);
        if (open_quote)
            return submission_fatal(reader->submission, "%s: line %d: Unmatched `%c` in [%s]", reader->file,
                                    reader->number, open_quote, start);
        /* An empty word, even a quoted one, ends the line. */
        if (word.length == 0)
            return true;
        if (text_equal(buf_text(&word), ":"))
            return submission_fatal(reader->submission, "%s: line %d: Unexpected `:` in [%s]", reader->file,
                                    reader->number, start);
        list_add(&directives->words, buf_text(&word));
        list_add(&directives->lines, reader->number);
    }
}

static void split_components(const struct directives *all, struct preamble *preamble)
{
    list_add(&preamble->components, (struct directives){0});
    for (size_t i = 0; i < all->words.count; i++) {
        const char *word = all->words.items[i];
        if (text_equal_nocase(word, "hetjob") || text_equal_nocase(word, "packjob")) {
            list_add(&preamble->components, (struct directives){0});
            continue;
        }
        struct directives *last = &preamble->components.items[preamble->components.count - 1];
        list_add(&last->words, word);
        list_add(&last->lines, all->lines.items[i]);
    }
}

bool preamble_read(struct submission *submission, const char *file, const char *script,
                   struct preamble *preamble)
{
    struct reader reader = {
        .submission = submission, .file = file, .rest = script, .size_limit = MAX_DIRECTIVES_SIZE};
    struct directives all = {0};
    bool has_complained = false;
    *preamble = (struct preamble){0};
    while (!preamble->end_line && next_line(&reader)) {
        const char *text = text_after(reader.line, "#SBATCH");
        const char *old_text = text_after(reader.line, "#SLURM");
        if (old_text && !has_complained) {
            submission_note(
                submission, NOTICE_ERROR,
                "Change from #SLURM to #SBATCH in your script and verify the options are valid in sbatch");
            has_complained = true;
        }
        if ((text || old_text) && !add_words(&reader, text_or(text, old_text), &all))
            return false;
        if (is_command(reader.line))
            preamble->end_line = reader.number;
    }
    split_components(&all, preamble);
    return true;
}

bool preamble_read_foreign(struct submission *submission, const char *file, const char *script,
                           const char *marker, struct directives *directives)
{
    struct reader reader = {
        .submission = submission, .file = file, .rest = script, .size_limit = MAX_FOREIGN_SIZE};
    if (!strstr(script, marker))
        return true;
    for (int commands = 0; commands <= FOREIGN_COMMAND_LIMIT && next_line(&reader);) {
        const char *text = text_after(reader.line, marker);
        if (text && !add_words(&reader, text, directives))
            return false;
        commands += reader.line[0] != '#';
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
