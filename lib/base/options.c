#include "base/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/units.h"

void *option_member(const struct option_row *row, void *target)
{
    return (char *)target + row->offset;
}

bool option_set_flag(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    *(bool *)option_member(row, target) = true;
    return true;
}

bool option_count_flag(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    ++*(int *)option_member(row, target);
    return true;
}

bool option_set_text(const struct option_row *row, const char *value, void *target)
{
    *(const char **)option_member(row, target) = text_or(value, "");
    return true;
}

bool option_add_text(const struct option_row *row, const char *value, void *target)
{
    struct strings *list = option_member(row, target);
    list_add(list, text_or(value, ""));
    return true;
}

bool option_add_list(const struct option_row *row, const char *value, void *target)
{
    struct strings pieces = strings_split(value, ",");
    list_each(piece, &pieces)
        option_add_text(row, *piece, target);
    return true;
}

static const char *spelling(const struct option_row *row)
{
    return row->name ? text_format("--%s", row->name) : text_format("-%c", row->letter);
}

static bool reject(const struct option_row *row, const char *value, const char *wanted)
{
    if (!row->invalid)
        complain("%s takes %s, not '%s'", spelling(row), wanted, text_or(value, ""));
    return false;
}

bool option_set_number(const struct option_row *row, const char *value, void *target)
{
    return text_to_number(value, option_member(row, target)) || reject(row, value, "a whole number");
}

bool option_set_duration(const struct option_row *row, const char *value, void *target)
{
    return (value && duration_parse(value, option_member(row, target))) ||
           reject(row, value, "a duration such as 90s, 15m, 2h, 3d or 1-12:00:00");
}

/* getopt_long keeps global state and prints its own errors, but directives need errors as data. */
struct scanner {
    const struct option_row *table;
    const struct strings *words;
    size_t next;
    struct arguments result;
};

static bool is_row(const struct option_row *row)
{
    return row->name || row->letter;
}

static bool same_option(const struct option_row *one, const struct option_row *other)
{
    return one->set && one->set == other->set && one->offset == other->offset && one->tag == other->tag &&
           !one->value == !other->value && (!one->help || !other->help);
}

static const struct option_row *find_name(struct scanner *scanner, const char *word, size_t length)
{
    const struct option_row *found = NULL;
    struct buf possibilities = {0};
    bool ambiguous = false;

    for (const struct option_row *row = scanner->table; is_row(row); row++) {
        if (!row->name || strncmp(row->name, word + 2, length) != 0)
            continue;
        if (!row->name[length])
            return row;
        if (found && same_option(found, row))
            continue;
        buf_format(&possibilities, " '--%s'", row->name);
        ambiguous = found != NULL;
        found = found ? found : row;
    }
    if (ambiguous)
        scanner->result.error =
            text_format("option '%s' is ambiguous; possibilities:%s", word, possibilities.bytes);
    else if (!found)
        scanner->result.error = text_format("unrecognized option '%s'", word);
    return ambiguous ? NULL : found;
}

/* False if the option needs a value and there is none. */
static bool take_option(struct scanner *scanner, const struct option_row *row, const char *attached)
{
    if (!attached && row->value && !row->value_optional) {
        if (scanner->next == scanner->words->count)
            return false;
        attached = scanner->words->items[scanner->next++];
    }
    list_add(&scanner->result.options, (struct option_use){row, attached});
    return true;
}

static void scan_long(struct scanner *scanner, const char *word)
{
    size_t length = strcspn(word + 2, "=");
    const char *attached = word[2 + length] ? word + 3 + length : NULL;
    const struct option_row *row = find_name(scanner, word, length);

    if (!row)
        return;
    if (attached && !row->value)
        scanner->result.error = text_format("option '--%s' doesn't allow an argument", row->name);
    else if (!take_option(scanner, row, attached))
        scanner->result.error = text_format("option '--%s' requires an argument", row->name);
}

static void scan_bundle(struct scanner *scanner, const char *letters)
{
    for (; *letters; letters++) {
        const struct option_row *row = scanner->table;
        while (is_row(row) && row->letter != *letters)
            row++;
        if (!is_row(row))
            scanner->result.error = text_format("invalid option -- '%c'", *letters);
        else if (!take_option(scanner, row, row->value && letters[1] ? letters + 1 : NULL))
            scanner->result.error = text_format("option requires an argument -- '%c'", *letters);
        if (scanner->result.error || row->value)
            return;
    }
}

struct arguments options_scan(const struct option_row *table, const struct strings *words,
                              enum option_order order)
{
    struct scanner scanner = {.table = table, .words = words};
    bool options_are_over = false;

    while (scanner.next < words->count && !scanner.result.error) {
        const char *word = words->items[scanner.next++];
        if (options_are_over || word[0] != '-' || !word[1]) {
            list_add(&scanner.result.operands, word);
            options_are_over |= order == OPTIONS_FIRST;
        } else if (word[1] != '-') {
            scan_bundle(&scanner, word + 1);
        } else if (word[2]) {
            scan_long(&scanner, word);
        } else {
            options_are_over = true;
        }
    }
    return scanner.result;
}

bool option_apply(const struct option_use *use, void *target)
{
    const struct option_row *row = use->row;
    if (row->support == OPTION_REFUSED) {
        complain("mocksched does not support %s", spelling(row));
        return false;
    }
    if (!row->set || row->set(row, use->value, target))
        return true;
    if (row->invalid)
        complain("%s", row->invalid);
    return false;
}

bool options_parse(const struct option_row *table, const struct strings *words, enum option_order order,
                   void *target, struct strings *operands)
{
    struct arguments arguments = options_scan(table, words, order);
    list_each(use, &arguments.options)
        if (!option_apply(use, target))
            return false;
    if (arguments.error) {
        fprintf(diagnostics(), "%s: %s\n", program_name(), arguments.error);
        return false;
    }
    if (operands)
        *operands = arguments.operands;
    else if (arguments.operands.count)
        complain("unexpected argument '%s'", arguments.operands.items[0]);
    return operands || !arguments.operands.count;
}

void options_read(const struct option_row *table, const struct strings *words, void *target,
                  struct strings *operands)
{
    if (!options_parse(table ? table : &(struct option_row){0}, words, OPTIONS_ANYWHERE, target, operands))
        exit(EXIT_USAGE);
}

const char *option_synopsis(const struct option_row *row, bool single_dash)
{
    struct buf text = {0};
    if (row->letter)
        buf_format(&text, "-%c", row->letter);
    if (row->name) {
        buf_separate(&text, ", ");
        buf_format(&text, "%s%s", single_dash ? "-" : "--", row->name);
    }
    const char *joint = row->name && !single_dash ? "=" : " ";
    if (row->value)
        buf_format(&text, row->value_optional ? "[%s%s]" : "%s%s", joint, row->value);
    return buf_text(&text);
}

void options_print_help(FILE *out, const struct option_row *table, bool single_dash)
{
    enum { SYNOPSIS_WIDTH = 30 };
    static const char *const remarks[] = {[OPTION_SUPPORTED] = "",
                                          [OPTION_NO_EFFECT] = " (no effect here)",
                                          [OPTION_REFUSED] = " (not supported)"};

    for (const struct option_row *row = table; is_row(row); row++) {
        if (!row->help)
            continue;
        const char *synopsis =
            text_format("%s%s", row->letter || single_dash ? "" : "    ", option_synopsis(row, single_dash));
        if (strlen(synopsis) > SYNOPSIS_WIDTH) {
            fprintf(out, "  %s\n", synopsis);
            synopsis = "";
        }
        fprintf(out, "  %-*s  %s%s\n", SYNOPSIS_WIDTH, synopsis, row->help, remarks[row->support]);
    }
}
