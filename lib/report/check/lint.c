/* Lines that look like directives and are not, and directives that do not mean what they seem to. */
#include <ctype.h>
#include <string.h>

#include "base/list_search.h"
#include "report/check/check.h"

#define BLANKS " \t"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define NAME_LETTERS LETTERS "0123456789_"

enum { MAX_TYPOS = 2, MAX_QUOTED_LENGTH = 40, MAX_LINES = 100000 };

static const struct {
    const char *bytes, *name, *plain;
} look_alikes[] = {
    {"\xe2\x80\x93", "a typographic dash", "-- or -"},
    {"\xe2\x80\x94", "a typographic dash", "-- or -"},
    {"\xe2\x80\x90", "a typographic dash", "-"},
    {"\xe2\x80\x91", "a typographic dash", "-"},
    {"\xe2\x88\x92", "a typographic dash", "-"},
    {"\xe2\x80\x9c", "a typographic quote", "\""},
    {"\xe2\x80\x9d", "a typographic quote", "\""},
    {"\xe2\x80\x98", "a typographic quote", "'"},
    {"\xe2\x80\x99", "a typographic quote", "'"},
    {NO_BREAK_SPACE, "a no-break space", "an ordinary space"},
    {"\xe2\x80\xaf", "a no-break space", "an ordinary space"},
    {"\xe3\x80\x80", "a wide space", "an ordinary space"},
    {"\xe2\x80\x8b", "a zero-width space", "nothing"},
};

static const struct setting schedulers[] = {
    {"#SBATCH", "Slurm"},
    {"#$", "Grid Engine"},
    {"#PBS", "PBS"},
    {"#BSUB", "LSF"},
};

struct lint {
    struct script_check *check;
    const struct report_hooks *hooks;
    int number;
    const char *line;
    int command_number; /* of the first command, or 0 */
    const char *command;
    const char *document_end; /* inside a here-document */
    char quote;               /* inside a string that spans lines */
    bool has_seen[COUNT_OF(schedulers)];
};

#define warn(lint, code, ...) check_say((lint)->check, (lint)->number, SEVERITY_WARNING, code, __VA_ARGS__)

/* ---- Shell syntax, as far as it hides lines ---- */

static void follow_shell(struct lint *lint)
{
    const char *line = lint->line;
    for (const char *at = line; (at = strpbrk(at, "\\\"'#<(")); at++) {
        if (*at == '\\' && lint->quote != '\'' && at[1]) {
            at++;
        } else if (lint->quote) {
            lint->quote = *at == lint->quote ? 0 : lint->quote;
        } else if (*at == '"' || *at == '\'') {
            lint->quote = *at;
        } else if (*at == '#' && (at == line || strchr(BLANKS ";", at[-1]))) {
            return;
        } else if (text_after(at, "<<<") || text_after(at, "((")) {
            at += *at == '<' ? 2 : strcspn(at, ")") - 1;
        } else if (text_after(at, "<<")) {
            /* The word that ends a here-document. Without one, this is a shift. */
            const char *word = ++at + 1;
            word += *word == '-';
            word += strspn(word, BLANKS "\\\"'");
            bool is_word = isalpha((unsigned char)*word) || *word == '_';
            lint->document_end = is_word ? text_slice(word, strcspn(word, BLANKS "\"'<>|&;)")) : NULL;
        }
    }
}

/* ---- Directives ---- */

static const char *without_comment(const char *text)
{
    char quote = 0;
    const char *at = text;
    for (; *at && (quote || *at != '#'); at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = quote ? 0 : *at;
    }
    return text_slice(text, (size_t)(at - text));
}

bool check_begins_with_dash(const char *word)
{
    return table_find(row, look_alikes, *row->plain == '-' && text_after(word, row->bytes));
}

static void check_typography(const struct lint *lint, const char *options)
{
    /* Inside plain quotes such characters are the user's own text. */
    struct buf unquoted = {0};
    for (char quote = 0; *options; options++) {
        if (quote ? *options == quote : *options == '"' || *options == '\'')
            quote = quote ? 0 : *options;
        else if (!quote)
            buf_add_char(&unquoted, *options);
    }
    const char *said = NULL;
    for (size_t i = 0; i < COUNT_OF(look_alikes); i++) {
        if (!strstr(buf_text(&unquoted), look_alikes[i].bytes) || text_equal(said, look_alikes[i].name))
            continue;
        said = look_alikes[i].name;
        warn(lint, "typography",
             "this directive holds %s, as a word processor or web page leaves it; type %s in its place", said,
             look_alikes[i].plain);
    }
}

static void check_expansions(const struct lint *lint, const char *options)
{
    struct strings filled_in = strings_split(lint->hooks->path_variables, " ");
    bool names_output =
        strstr(options, "-o ") || strstr(options, "-e ") || strstr(options, "-i ") || strstr(options, "-wd ");
    for (const char *at = strpbrk(options, "$`"); at; at = strpbrk(at + 1, "$`")) {
        const char *name = text_slice(at + 1, strspn(at + 1, NAME_LETTERS));
        if (*at == '$' &&
            (*name ? names_output && strings_contain(&filled_in, name) : !at[1] || !strchr("{(", at[1])))
            continue;
        const char *closer = *at == '`' ? "`" : at[1] == '{' ? "}" : ")";
        size_t length = *at == '$' && *name ? strlen(name) + 1 : strcspn(at + 1, closer) + 2;
        warn(
            lint, "unexpanded-variable",
            "%.*s is not expanded, since no shell reads a directive; write the value out, or give the option "
            "on %s's command line",
            (int)smaller_of((int64_t)length, MAX_QUOTED_LENGTH), at, lint->hooks->command);
        return;
    }
    if (lint->hooks->is_strict && (strstr(options, "=~/") || strstr(options, " ~/")))
        warn(lint, "unexpanded-variable",
             "~ is not expanded, since no shell reads a directive; write the home folder out");
}

static void check_placeholders(const struct lint *lint, const char *options)
{
    const char *placeholder = NULL;
    for (const char *at = strchr(options, '<'); at && !placeholder; at = strchr(at + 1, '<'))
        placeholder = shell_placeholder_at(at);
    if (placeholder)
        warn(lint, "placeholder", "%.*s looks like a manual's placeholder; put your own value in its place",
             MAX_QUOTED_LENGTH, placeholder);
}

/* ---- Near misses ---- */

static const char *skip_spaces(const char *text)
{
    for (text += strspn(text, BLANKS); text_after(text, NO_BREAK_SPACE); text += strspn(text, BLANKS))
        text += strlen(NO_BREAK_SPACE);
    return text;
}

static bool starts_with_option(const char *text)
{
    text = skip_spaces(text);
    size_t dashes = text_after(text, "\xe2\x80") ? strlen("\xe2\x80\x93") : strspn(text, "-");
    return dashes > 0 && isalpha((unsigned char)text[dashes]);
}

/* Whether a word is neither an option nor its value, as in a note on how to submit the script. */
static bool has_operand(const char *text)
{
    struct strings words = strings_split(without_comment(text), BLANKS);
    bool takes_value = false;
    list_each(word, &words) {
        if (**word != '-' && !takes_value)
            return true;
        takes_value = **word == '-' && !strchr(*word, '=');
    }
    return false;
}

/* What keeps the line from being a directive, or NULL if it does not try to be one. */
static const char *near_miss(const char *line, const char *marker)
{
    const char *start = skip_spaces(line), *keyword = marker + 1;
    const char *word_at = *start == '#' ? skip_spaces(start + 1) : start;
    const char *word = text_slice(word_at, *word_at == '$' ? 1 : strspn(word_at, LETTERS));
    const char *rest = word_at + strlen(word);
    if (!starts_with_option(rest))
        return NULL;
    if (text_equal(word, keyword))
        return *start != '#'         ? "it has no #"
               : word_at > start + 1 ? "there is a space after the #"
                                     : "it is indented";
    if (*start != '#' || strlen(keyword) <= MAX_TYPOS || has_operand(rest))
        return NULL;
    if (text_equal_nocase(word, keyword))
        return "it is not in capitals";
    return word_at == start + 1 && check_distance(word, keyword) <= MAX_TYPOS ? "it is misspelt" : NULL;
}

static void check_line(struct lint *lint)
{
    const struct report_hooks *hooks = lint->hooks;
    const char *marker = hooks->marker, *options = text_after(lint->line, marker);
    if (options) {
        options = without_comment(options);
        if (!hooks->is_strict || !lint->command_number) {
            check_typography(lint, options);
            check_expansions(lint, options);
            check_placeholders(lint, options);
        } else if (options[strspn(options, BLANKS)]) {
            warn(lint, "late-directive",
                 "this directive is ignored, because the command on line %d (%.*s) comes first; move it "
                 "above line %d",
                 lint->command_number, MAX_QUOTED_LENGTH, lint->command, lint->command_number);
        }
        return;
    }
    const char *flaw = near_miss(lint->line, marker);
    if (flaw)
        warn(lint, "near-miss",
             "this line is not a directive, because %s; begin it with %s, or with #%s to switch it off", flaw,
             marker, marker);
    for (size_t i = 0; i < COUNT_OF(schedulers); i++) {
        const char *rest = text_after(lint->line, schedulers[i].name);
        if (!rest || !starts_with_option(rest) || lint->has_seen[i])
            continue;
        lint->has_seen[i] = true;
        bool is_read = text_is_among(schedulers[i].name, hooks->translated_markers);
        warn(lint, "other-scheduler", "%s lines are for %s, and %s %s; write them as %s lines",
             schedulers[i].name, schedulers[i].value, hooks->command,
             is_read ? "translates only some of them, over your own" : "ignores them", marker);
    }

    const char *start = lint->line + strspn(lint->line, BLANKS "\v\f\r");
    if (*start && *start != '#' && !lint->command_number) {
        lint->command_number = lint->number;
        lint->command = start;
    }
    follow_shell(lint);
}

/* ---- The file as a whole ---- */

const char *check_clean_text(const char *text)
{
    text = text_without_mark(text);
    return strchr(text, '\r') ? text_replace(text, "\r\n", "\n") : text;
}

static void check_encoding(struct script_check *check, const struct report_hooks *hooks, const char *clean)
{
    const char *text = buf_text(&check->text), *dos_end = strstr(text, "\r\n");
    enum severity severity = hooks->is_strict ? SEVERITY_ERROR : SEVERITY_WARNING;
    const char *effect = hooks->is_strict ? text_format("%s refuses", hooks->command) : "the shell misreads";

    if (text_after(text, "\xff\xfe") || text_after(text, "\xfe\xff")) {
        check_say(check, 1, severity, "byte-order-mark", "the file is in UTF-16, which %s; save it as UTF-8",
                  effect);
        return;
    }
    if (text_after(text, BYTE_ORDER_MARK))
        check_say(check, 1, severity, "byte-order-mark",
                  "the file begins with a byte-order mark, which %s; save it as UTF-8 without BOM", effect);
    int line = 1;
    for (const char *at = text; dos_end && at < dos_end; at++)
        line += *at == '\n';
    if (dos_end)
        check_say(check, line, severity, "dos-line-ends",
                  "the file has DOS line ends (\\r\\n), which %s; convert it with dos2unix", effect);
    if (strchr(clean, '\r') && !strchr(clean, '\n')) {
        check_judge(check, VERDICT_FAILS);
        check_say(check, 1, SEVERITY_ERROR, "dos-line-ends",
                  "the lines end in carriage returns alone, so the file is read as one line; save it with "
                  "Unix line ends");
    }
    if (!text_after(clean, "#!") && clean[strspn(clean, BLANKS "\n")])
        check_say(check, 1, hooks->is_strict ? SEVERITY_ERROR : SEVERITY_NOTE, "no-shebang",
                  "the file does not begin with a shebang (#!), %s; make its first line #!/bin/bash",
                  hooks->is_strict ? text_format("which %s", effect)
                                   : "so it is left to the cluster which shell runs it");
}

void check_lint(struct script_check *check)
{
    const struct report_hooks *hooks = check->hooks;
    const char *clean = check->clean_text;
    struct lint lint = {.check = check, .hooks = hooks};
    check_encoding(check, hooks, clean);
    for (const char *rest = clean; *rest;) {
        if (++lint.number > MAX_LINES) {
            check_say(check, lint.number, SEVERITY_NOTE, "long-script",
                      "only the first %d lines are searched for misplaced directives", MAX_LINES);
            return;
        }
        size_t length = strcspn(rest, "\n");
        lint.line = text_slice(rest, length);
        rest += length + (rest[length] != '\0');
        if (lint.document_end)
            lint.document_end =
                text_equal(text_trim(lint.line), lint.document_end) ? NULL : lint.document_end;
        else if (lint.quote)
            follow_shell(&lint);
        else
            check_line(&lint);
    }
}
