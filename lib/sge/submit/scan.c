/* Finds the options in a command line, a script or a request file, and checks their values. */
#include <errno.h>
#include <string.h>

#include "base/files.h"
#include "base/input_limits.h"
#include "sge/submit/options.h"

#define BLANKS " \t\r"
#define QUOTES "\"'"

/* Each file may name many more, so a loop among them has to end early. */
enum { MAX_INCLUDE_DEPTH = 8, MAX_REMARKS = 1000, MAX_ERRORS = 100 };

const struct option_row *sge_find_option(const struct option_row *table, const char *word)
{
    while (table->name && !text_equal(table->name, text_after(word, "-")))
        table++;
    return table->name ? table : NULL;
}

static void remark(struct sge_scan *scan, const char *text)
{
    if (scan->remarks.count < MAX_REMARKS)
        list_add(&scan->remarks, (struct sge_remark){scan->origin.line, text});
}

static bool exceed(struct sge_scan *scan, const char *format, int limit)
{
    scan->is_past_limit = true;
    scan->error.line = scan->origin.line;
    return sge_reject(&scan->error, SGE_BAD_SYNTAX, format, limit);
}

static bool count_bytes(struct sge_scan *scan, size_t bytes)
{
    scan->size += bytes;
    return scan->size <= MAX_DIRECTIVES_SIZE ||
           exceed(scan, "the directives are longer than %d bytes in all", MAX_DIRECTIVES_SIZE);
}

/* Only of the lists that are merged by name. */
static size_t entries_of(const struct sge_option *option)
{
    option_setter *set = option->row->set;
    struct settings assignments = {0};
    if (set == sge_add_resources || set == sge_add_paths || set == sge_add_addresses)
        return strings_split(option->value, ", ").count;
    if (set == sge_set_binding)
        return strings_split(option->value, ":").count;
    if (set == sge_set_assignments)
        sge_parse_assignments(option->value, true, &assignments);
    return assignments.count;
}

static bool abandon(struct sge_scan *scan, const struct sge_option *option)
{
    remark(scan,
           text_format("\"-%s %s\" cannot be used: it is dropped without a message, with all that follows it",
                       option->row->name, text_or(option->slots, option->value)));
    scan->abandoned = true;
    return true;
}

static void note_use(struct sge_scan *scan, const struct option_row *row, bool warn)
{
    if (row->tag != ROLE_ONCE)
        return;
    if (warn && strings_contain(&scan->seen, row->name))
        list_add(&scan->warnings,
                 text_format("warning: \"-%s\" option has already been set, overriding previous setting",
                             row->name));
    strings_add_once(&scan->seen, row->name);
}

// NOLINTBEGIN(misc-no-recursion): option files nest, down to MAX_INCLUDE_DEPTH

static bool include(struct sge_scan *scan, const struct sge_option *option)
{
    struct sge_scan file = {scan->table,
                            scan->now,
                            scan->origin,
                            scan->lenient,
                            .depth = scan->depth + 1,
                            .size = scan->size,
                            .entries = scan->entries};
    struct buf text = {0};
    if (file.depth > MAX_INCLUDE_DEPTH)
        return exceed(scan, "option files include each other more than %d deep", MAX_INCLUDE_DEPTH);
    if (!file_read(option->value, MAX_DIRECTIVES_SIZE, &text))
        return errno == EFBIG ? count_bytes(scan, MAX_DIRECTIVES_SIZE + 1) : abandon(scan, option);
    bool is_read = sge_scan_lines(&file, buf_text(&text), "");
    if (file.is_past_limit) {
        scan->is_past_limit = true;
        scan->error = file.error;
        return false;
    }
    /* The whole file was read, wherever the scan stopped. */
    scan->entries = file.entries;
    if (!count_bytes(scan, file.size - scan->size > text.length ? file.size - scan->size : text.length))
        return false;
    if (!is_read)
        return abandon(scan, option);
    list_each(included, &file.options) {
        if (included->row)
            note_use(scan, included->row, false);
        list_add(&scan->options, *included);
    }
    return true;
}

/* What "-NAME option must have ..." goes on with. */
static const char *wanted_value(const struct option_row *row)
{
    static const struct setting wants[] = {
        {"ac", "a context_list list argument"},
        {"dc", "a simple_context_list list argument"},
        {"masterq", "queue list argument"},
        {"pe", "pe_name argument"},
        {"q", "queue list argument"},
        {"S", "path_name argument"},
        {"sc", "context list argument"},
        {"t", "a list of task id ranges"},
        {"u", "a list usernames"},
        {"v", "variable list argument"},
        {"@", "file argument"},
    };
    for (size_t index = 0; index < COUNT_OF(wants); index++) {
        if (text_equal(wants[index].name, row->name))
            return wants[index].value;
    }
    return "argument";
}

static bool take_values(struct sge_scan *scan, struct sge_option *option, const struct strings *words,
                        size_t *next)
{
    const struct option_row *row = option->row;
    if (*next == words->count)
        return sge_reject(&scan->error, SGE_BAD_SYNTAX, "-%s option must have %s", row->name,
                          wanted_value(row));
    option->value = words->items[(*next)++];

    if (text_equal(row->name, "pe")) {
        if (*next == words->count)
            return sge_reject(&scan->error, SGE_BAD_SYNTAX, "-pe option must have range as 2nd argument");
        option->slots = words->items[(*next)++];
    }
    bool names_instance = text_equal(option->value, "set") || text_equal(option->value, "env") ||
                          text_equal(option->value, "pe");
    if (text_equal(row->name, "binding") && names_instance && *next < words->count)
        option->value = text_format("%s %s", option->value, words->items[(*next)++]);
    return true;
}

static bool read_option(struct sge_scan *scan, struct sge_option *option, const struct strings *words,
                        size_t *next)
{
    const char *word = words->items[(*next)++];
    *option = (struct sge_option){
        .row = sge_find_option(scan->table, word), .soft = scan->soft, .origin = scan->origin};
    if (!option->row)
        return sge_reject(&scan->error, SGE_BAD_SYNTAX, "invalid option argument \"%s\"", word);
    note_use(scan, option->row, true);
    return !option->row->value || take_values(scan, option, words, next);
}

static bool take_option(struct sge_scan *scan, const struct strings *words, size_t *next)
{
    struct sge_option option;
    if (!read_option(scan, &option, words, next))
        return false;
    scan->entries += entries_of(&option);
    if (scan->entries > MAX_LIST_ENTRIES)
        return exceed(scan, "the options name more than %d resources, variables, paths and addresses",
                      MAX_LIST_ENTRIES);
    if (option.row->tag == ROLE_INCLUDE)
        return include(scan, &option);
    if (option.row->tag == ROLE_HARD || option.row->tag == ROLE_SOFT)
        scan->soft = option.row->tag == ROLE_SOFT;

    struct sge_draft trial = {.now = scan->now, .lenient = scan->lenient};
    if (!sge_draft_apply(&trial, &option)) {
        scan->error = trial.error;
        return !trial.error.text && abandon(scan, &option);
    }
    list_add(&scan->options, option);
    return true;
}

static bool is_option(const struct sge_scan *scan, const char *word)
{
    if (text_equal(word, "-"))
        return !scan->lenient;
    /* Where it is no option of the command's own, -t gives the tasks of the job before it. */
    if (text_equal(word, "-t"))
        return sge_find_option(scan->table, word) != NULL;
    return word[0] == '-' && !text_equal(word, "--");
}

bool sge_scan_options(struct sge_scan *scan, const struct strings *words, size_t *next)
{
    while (*next < words->count && is_option(scan, words->items[*next])) {
        if (!take_option(scan, words, next))
            return false;
        if (scan->abandoned)
            *next = words->count;
    }
    return true;
}

bool sge_skip_options(struct sge_scan *scan, const struct strings *words, size_t *next)
{
    while (*next < words->count && is_option(scan, words->items[*next]))
        if (!read_option(scan, &(struct sge_option){0}, words, next))
            return false;
    return true;
}

/* Moves past one word and drops its quotes. In 8.1.9 a quote is never closed: its word runs to the end. */
static const char *take_word(struct sge_scan *scan, const char **rest)
{
    struct buf word = {0};
    char quote = '\0';
    for (; **rest && (quote || !strchr(BLANKS, **rest)); (*rest)++) {
        const char *here = *rest;
        if (!strchr(QUOTES, *here))
            buf_add_char(&word, *here);
        else if (!quote)
            quote = *here;
        else if (*here == quote && scan->lenient)
            quote = '\0';
        else if (*here == quote && here[1] && strchr(BLANKS, here[1]))
            remark(scan, "a quoted value takes in the rest of its line: put it last");
    }
    return buf_text(&word);
}

static bool scan_line(struct sge_scan *scan, const char *line)
{
    struct strings words = {0};
    /* A comment starts at any #, quoted or not. */
    for (const char *rest = text_trim(text_slice(line, strcspn(line, "#"))); *rest;
         rest += strspn(rest, BLANKS))
        list_add(&words, take_word(scan, &rest));

    size_t next = 0;
    scan->soft = scan->abandoned = false;
    for (bool takes_options = true; next < words.count; next++) {
        while (takes_options && !sge_scan_options(scan, &words, &next)) {
            scan->error.line = scan->origin.line;
            if (!scan->errors || scan->is_past_limit || scan->errors->count == MAX_ERRORS)
                return false;
            list_add(scan->errors, scan->error);
            scan->error = (struct sge_error){0};
            /* What follows belongs to the mistake, up to the next option. */
            while (next < words.count && !is_option(scan, words.items[next]))
                next++;
        }
        if (next == words.count)
            break;
        takes_options = takes_options && !text_equal(words.items[next], "--");
        list_add(&scan->options, (struct sge_option){.value = words.items[next], .origin = scan->origin});
    }
    if (words.count > 0 && text_equal(words.items[words.count - 1], "-soft"))
        remark(scan, "-soft reaches only to the end of its line");
    return true;
}

static void remark_on_near_miss(struct sge_scan *scan, const char *line, const char *prefix)
{
    const char *indented = line + strspn(line, BLANKS);
    if (text_after(indented, prefix))
        remark(scan, text_format("ignored: %s counts only in the first column", prefix));
    else if (text_after(line, "# $ -") || text_after(line, "$# -"))
        remark(scan, text_format("ignored: a directive starts with %s", prefix));
    else if (text_after(text_or(text_after(line, BYTE_ORDER_MARK), ""), prefix))
        remark(scan, "ignored: the file starts with a byte order mark");
}

bool sge_scan_lines(struct sge_scan *scan, const char *text, const char *prefix)
{
    bool is_script = *prefix != '\0';
    while (*text) {
        size_t length = strcspn(text, "\n");
        scan->origin.line += is_script;
        if (text_after(text, prefix) && strlen(prefix) <= length) {
            if (!count_bytes(scan, length + 1) || !scan_line(scan, text_slice(text, length) + strlen(prefix)))
                return false;
        } else if (scan->remarks.count < MAX_REMARKS) {
            remark_on_near_miss(scan, text, prefix);
        }
        text += length + (text[length] != '\0');
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

bool sge_options_are_known(const struct sge_options *options, const char *prefix, struct sge_error *error)
{
    struct buf messages = {0};
    list_each(option, options) {
        const char *unknown = NULL;
        if (!option->row)
            unknown = text_equal(option->value, "--") ? "--" : "";
        else if (option->row->tag == ROLE_FOREIGN)
            unknown = text_format("-%s%s%s", option->row->name, option->value ? " " : "",
                                  text_or(option->value, ""));
        if (messages.length == 0)
            error->line = option->origin.line;
        if (unknown) {
            buf_separate(&messages, "\n");
            buf_format(&messages, "%sUnknown option %s\n", prefix, unknown);
        } else if (option->row->support == OPTION_REFUSED) {
            return sge_reject(error, SGE_FAILED, "%s-%s is not supported by mocksched", prefix,
                              option->row->name);
        }
    }
    if (messages.length > 0)
        return sge_reject(error, SGE_UNKNOWN_OPTION, "%s", buf_text(&messages));
    error->line = 0;
    return true;
}
