#include "cluster/secrets.h"

#include <ctype.h>
#include <string.h>

#include "base/files.h"

#define BLANKS " \t\r\f\v"
#define QUOTES "\"'"
#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

static const char *const list_variables[] = {"SBATCH_EXPORT=", "SLURM_EXPORT_ENV=", "SRUN_EXPORT_ENV="};

/* Commands with a -v that takes no secrets, and those which take it back if they follow, as after a pipe. */
#define OTHER_USERS_OF_V "awk gawk mawk grep egrep fgrep"
#define SUBMITTERS "qsub qrsh qlogin qsh qalter qresub"

static bool is_among(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static bool is_assignment(const char *text)
{
    text += strspn(text, QUOTES);
    size_t length = strspn(text, NAME_LETTERS);
    return length > 0 && text[length] == '=';
}

/* The quote that is open after the first `length` bytes, or "". */
static const char *open_quote(const char *text, size_t length)
{
    char open = '\0';
    for (size_t at = 0; at < length; at++)
        if (is_among(text[at], QUOTES) && (!open || open == text[at]))
            open = open ? '\0' : text[at];
    return text_slice(&open, open != '\0');
}

/* ---- Lists ---- */

static const char *without_outer_quotes(const char *text)
{
    text += strspn(text, QUOTES);
    size_t length = strlen(text);
    while (length > 0 && is_among(text[length - 1], QUOTES))
        length--;
    return text_slice(text, length);
}

/* As a shell or a directive's reader would hand them over, where quotes protect commas. */
static struct strings unquoted_entries(const char *list)
{
    struct strings entries = {0};
    struct buf entry = {0};
    char open = '\0';
    for (const char *at = list; *at; at++) {
        if (*at == ',' && !open) {
            list_add(&entries, buf_text(&entry));
            entry = (struct buf){0};
        } else if (is_among(*at, QUOTES) && (!open || open == *at)) {
            open = open ? '\0' : *at;
        } else {
            at += *at == '\\' && at[1];
            buf_add_char(&entry, *at);
        }
    }
    list_add(&entries, buf_text(&entry));
    return entries;
}

/* Who reads the list is not known, so it is read in both ways. In a script, what a shell would expand is not
 * yet the value. */
static void collect(struct exported_values *values, const char *list, bool is_in_script)
{
    const struct strings readings[] = {strings_split(list, ","), unquoted_entries(list)};
    for (size_t index = 0; index < COUNT_OF(readings); index++) {
        list_each(entry, &readings[index]) {
            const char *equals = strchr(*entry, '=');
            if (!equals)
                exported_values_add_name(values, without_outer_quotes(*entry));
            else if (!is_in_script || !strpbrk(equals, "$`"))
                exported_values_add(values, without_outer_quotes(equals + 1));
        }
    }
}

static const char *hide_values(const char *list)
{
    const char *equals = strchr(list, '=');
    if (!equals || !equals[1])
        return list;
    const char *closer = open_quote(list, (size_t)(equals - list));
    const char *values =
        text_slice(equals, strlen(equals) - (text_ends_with(list, closer) ? strlen(closer) : 0));
    struct buf kept = {0};
    buf_format(&kept, "%.*s=" HIDDEN_VALUE, (int)(equals - list), list);
    /* Where commas may be protected, what looks like the next name may be a part of a value. */
    struct strings entries = strings_split(strpbrk(values, QUOTES "\\(`") ? NULL : strchr(values, ','), ",");
    list_each(entry, &entries) {
        if (is_assignment(*entry))
            buf_format(&kept, ",%.*s=" HIDDEN_VALUE, (int)strcspn(*entry, "="), *entry);
        else if (text_equal_nocase(*entry, "ALL"))
            buf_format(&kept, ",%s", *entry);
    }
    buf_add(&kept, closer);
    return buf_text(&kept);
}

const char *secrets_hide_in_list(struct exported_values *values, const char *list)
{
    if (!list)
        return NULL;
    collect(values, list, false);
    return hide_values(list);
}

/* ---- Options ---- */

/* What follows the name of an option that takes a list of variables, if `text` starts with one; or NULL. */
static const char *after_option(const char *text, bool takes_v)
{
    for (size_t index = 0; index < COUNT_OF(list_variables); index++)
        if (text_after(text, list_variables[index]))
            return text + strlen(list_variables[index]) - 1;
    size_t dashes = strspn(text, "-");
    if (dashes == 0)
        return NULL;
    const char *name = text + dashes;
    size_t length = strspn(name, NAME_LETTERS "-");
    /* Abbreviated, mistyped or with one dash, for which the call is refused but logged. */
    if (text_after_nocase(name, "export") || (length >= 2 && strncmp("export", name, length) == 0) ||
        (dashes == 2 && length >= 3 && strncmp("variable_list", name, length) == 0))
        return name + length;
    /* PBS's flags may be bundled. */
    name += strspn(name, "VhIz");
    return takes_v && dashes == 1 && *name == 'v' ? name + 1 : NULL;
}

/* Whether -v exports variables after this word. */
static bool takes_v_after(const char *word, bool did_before, bool *has_submitter)
{
    *has_submitter |= text_is_among(path_base(word), SUBMITTERS);
    return *has_submitter || (did_before && !text_is_among(path_base(word), OTHER_USERS_OF_V));
}

/* ---- Scripts ---- */

struct line {
    const char *start;
    bool is_comment; /* as directives are */
    bool takes_v, has_submitter;
    char quote; /* that is open */
};

static struct line line_at(const char *start)
{
    return (struct line){start, .is_comment = start[strspn(start, BLANKS)] == '#', .takes_v = true};
}

/* Any other comment stays, to be passed over whole. */
static const char *skip_marker(const char *comment)
{
    return text_or(text_after(comment, "#SBATCH"),
                   text_or(text_after(comment, "#SLURM"), text_or(text_after(comment, "#PBS"), comment)));
}

/* Passes over what may stand between an option and its list: blanks, a line's continuation, the marker of the
 * next directive, and the `", ` of a list of words in another language. */
static const char *skip_gap(const struct line *line, const char *at, char own_quote)
{
    if (*at == '=')
        return at + 1;
    if (own_quote && *at == own_quote)
        at += 1 + (at[1] == ',');
    for (;;) {
        at += strspn(at, BLANKS);
        if (text_after(at, "\\\n"))
            at += 2;
        else if (line->is_comment && *at == '#')
            at += strcspn(at, "\n");
        else if (line->is_comment && *at == '\n' && at[strspn(at, BLANKS "\n")] == '#')
            at = skip_marker(at + strspn(at, BLANKS "\n"));
        else
            return at;
    }
}

/* Just after the quote or bracket that closes the one at `at`; the line's end if there is none. */
static const char *after_closer(const struct line *line, const char *at, bool is_escaped)
{
    char opener = *at, closer = opener == '(' ? ')' : opener;
    int depth = 1;
    for (const char *next = at + 1; *next && !(line->is_comment && *next == '\n'); next++) {
        if (*next == '\\' && next[1] && !is_escaped)
            next++;
        else if (*next == closer && --depth == 0)
            return next + 1;
        else if (*next == opener && opener != closer)
            depth++;
    }
    return at + strcspn(at, "\n");
}

/* What ends a command, or an item of a list, and nothing more. */
static bool is_punctuation(const char *at)
{
    size_t length = strspn(at, ",;)]");
    return length > 0 && (!at[length] || is_among(at[length], BLANKS "\n"));
}

/* `outer` is the quote around the whole command, or around the option alone if `fills_quote`. */
static const char *end_of_list(const struct line *line, const char *at, char outer, bool fills_quote)
{
    while (*at && (fills_quote || !is_among(*at, BLANKS)) &&
           (*at != '\n' || (fills_quote && !line->is_comment))) {
        if (!fills_quote && !line->is_comment && is_punctuation(at))
            break;
        bool is_escaped = *at == '\\' && at[1] && (at[1] != '\n' || !line->is_comment);
        at += is_escaped;
        if (*at == outer && !is_escaped && (!at[1] || is_among(at[1], BLANKS "\n,;)]")))
            break;
        if (*at == outer && !is_escaped && fills_quote) {
            fills_quote = false;
            outer = '\0';
            at++;
        } else if (!fills_quote && (is_among(*at, QUOTES "`") || (*at == '(' && at[-1] == '$'))) {
            at = after_closer(line, at, is_escaped);
        } else {
            at++;
        }
    }
    return at;
}

/* Copies from the option at `at` to the end of its list, and gives that end. NULL if there is no value. */
static const char *hide_option(struct exported_values *values, struct buf *out, struct line *line,
                               const char *at, const char *name_end)
{
    char own_quote = at > line->start && is_among(at[-1], QUOTES) ? at[-1] : '\0';
    const char *list = skip_gap(line, name_end, own_quote);
    bool is_attached = list == name_end || *name_end == '=', fills_quote = is_attached && own_quote;
    char outer = !is_attached && *name_end == line->quote ? '\0' : line->quote;
    if (!is_attached && text_after(list, "--"))
        return NULL;
    const char *end = end_of_list(line, list, fills_quote ? own_quote : outer, fills_quote);
    /* In Grid Engine's directives a quoted value takes in the rest of its line. */
    if (name_end[-1] == 'v' && line->is_comment && strpbrk(text_slice(list, (size_t)(end - list)), QUOTES))
        end += strcspn(end, "\n");
    collect(values, text_slice(list, (size_t)(end - list)), true);
    if (!memchr(list, '=', (size_t)(end - list)))
        return NULL;
    for (;;) {
        buf_add_bytes(out, at, (size_t)(list - at));
        buf_add(out, hide_values(text_slice(list, (size_t)(end - list))));
        /* Some go on after a blank. */
        at = end;
        list = end + (*end == ',') + strspn(end + (*end == ','), BLANKS);
        if (list == end || !is_assignment(list))
            break;
        end = end_of_list(line, list, outer, false);
        collect(values, text_slice(list, (size_t)(end - list)), true);
    }
    line->quote = outer;
    return end;
}

static bool starts_word(const struct line *line, const char *at)
{
    /* A directive's marker needs no blank after it, and a shell may put any text first. */
    return at == line->start || !is_among(at[-1], NAME_LETTERS "-") || text_after(at, "--") ||
           (line->is_comment && *at == '-' && !memchr(line->start, ' ', (size_t)(at - line->start)));
}

const char *secrets_hide_in_script(struct exported_values *values, const char *script)
{
    if (!script)
        return NULL;
    struct buf out = {0};
    struct line line = line_at(script);
    for (const char *at = script; *at;) {
        if (is_among(*at, NAME_LETTERS "-") && starts_word(&line, at)) {
            const char *name_end = after_option(at, line.takes_v);
            const char *end = name_end ? hide_option(values, &out, &line, at, name_end) : NULL;
            if (end) {
                at = end;
                continue;
            }
            if (islower((unsigned char)*at) && !line.is_comment)
                line.takes_v = takes_v_after(text_slice(at, strspn(at, NAME_LETTERS)), line.takes_v,
                                             &line.has_submitter);
        }
        if (*at == '\n')
            line = line_at(at + 1);
        else if (is_among(*at, QUOTES) && (!line.quote || line.quote == *at))
            line.quote = line.quote ? '\0' : *at;
        buf_add_char(&out, *at++);
    }
    return buf_text(&out);
}

/* ---- Words ---- */

struct strings secrets_hide_in_words(struct exported_values *values, const struct strings *words)
{
    enum { EXPECTS_NOTHING, EXPECTS_LIST, EXPECTS_MORE } state = EXPECTS_NOTHING;
    struct strings kept = {0};
    bool takes_v = true, has_submitter = false;
    bool is_sure = false; /* that the option exports: with Slurm's commands, -v asks for more messages */
    list_each(word, words) {
        const char *name_end = after_option(*word, takes_v);
        if ((state == EXPECTS_LIST && !text_after(*word, "--") && !name_end) ||
            (state == EXPECTS_MORE && is_assignment(*word))) {
            list_add(&kept, secrets_hide_in_list(values, *word));
            state = is_sure || strchr(*word, '=') ? EXPECTS_MORE : EXPECTS_NOTHING;
        } else if (name_end) {
            const char *list = name_end + (*name_end == '=');
            list_add(&kept,
                     text_format("%.*s%s", (int)(list - *word), *word, secrets_hide_in_list(values, list)));
            is_sure = has_submitter || after_option(*word, false);
            state = !*list ? EXPECTS_LIST : is_sure ? EXPECTS_MORE : EXPECTS_NOTHING;
        } else {
            list_add(&kept, secrets_hide_in_script(values, *word));
            state = EXPECTS_NOTHING;
        }
        takes_v = takes_v_after(*word, takes_v, &has_submitter);
    }
    return kept;
}
