#include "slurm/import/listings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/list_search.h"

static const char blanks[] = " \t";
static const char key_letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_[]";

enum { MAX_FIELDS = 1000 };

enum section { SECTION_NONE, SECTION_CONFIG, SECTION_PLUGIN_CONFIG, SECTION_RECORD, SECTION_TABLE };

struct parser {
    struct listings *listings;
    const char *place;
    enum section section;
    struct settings *record; /* the fields of the node or partition in hand */
    struct listing *table;   /* that the rows in hand add to */
    struct strings columns;
    const char *parent; /* in a dump */
    size_t taken, strays;
    const char *first_stray;
};

/* Free text such as a node's reason comes last and may look like fields, so the first of a name stands. */
static void add_field(struct settings *fields, const char *name, const char *value)
{
    if (!settings_get(fields, name) && fields->count < MAX_FIELDS)
        list_add(fields, (struct setting){name, value});
}

static struct settings *start_record(struct parser *parser, struct listing *listing)
{
    parser->taken++;
    list_add(listing, (struct listed){.place = parser->place});
    return &listing->items[listing->count - 1].fields;
}

/* No value that is carried over holds a blank, so words without a key are dropped. */
static bool take_record_line(struct parser *parser, const char *line)
{
    struct strings words = strings_split(line, blanks);
    bool is_node = text_after_nocase(line, "NodeName=");

    if (is_node || text_after_nocase(line, "PartitionName=")) {
        parser->section = SECTION_RECORD;
        parser->record =
            start_record(parser, is_node ? &parser->listings->nodes : &parser->listings->partitions);
    } else if (parser->section != SECTION_RECORD || line[strspn(line, key_letters)] != '=') {
        return false;
    }
    list_each(word, &words) {
        size_t length = strspn(*word, key_letters);
        if (length && (*word)[length] == '=')
            add_field(parser->record, text_slice(*word, length), *word + length + 1);
    }
    return true;
}

/* After slurm.conf's settings come those of other files, each under a title. */
static bool take_config_line(struct parser *parser, const char *line)
{
    size_t length = strspn(line, key_letters);
    const char *equals = line + length + strspn(line + length, blanks);
    bool is_in_config = parser->section == SECTION_CONFIG || parser->section == SECTION_PLUGIN_CONFIG;

    if (text_after_nocase(line, "Configuration data as of")) {
        parser->section = SECTION_CONFIG;
    } else if (is_in_config &&
               (strcasestr(line, "Configuration:") || text_after_nocase(line, "Slurmctld("))) {
        parser->section = SECTION_PLUGIN_CONFIG;
    } else if (!length || *equals != '=' || equals == line + length) {
        return false;
    } else if (parser->section != SECTION_PLUGIN_CONFIG) {
        parser->section = SECTION_CONFIG;
        parser->taken++;
        add_field(&parser->listings->config, text_slice(line, length), text_trim(equals + 1));
    }
    return true;
}

/* Column heads that are no name of a key. */
static const struct setting heads[] = {
    {"Descr", "Description"}, {"Def QOS", "DefaultQOS"},      {"Par Name", "Parent"},
    {"ParentName", "Parent"}, {"Def Acct", "DefaultAccount"}, {"Admin", "AdminLevel"},
};

/* The table that these heads start, or NULL. */
static struct listing *table_headed(struct listings *listings, const struct strings *cells)
{
    if (cells->count < 2 || cells->count > MAX_FIELDS)
        return NULL;
    if (strings_contain(cells, "User") && strings_contain(cells, "Account"))
        return &listings->associations;
    if (strings_contain(cells, "User") && strings_contain(cells, "Def Acct"))
        return &listings->users;
    return strings_contain(cells, "Name") ? &listings->qos : NULL;
}

static void start_table(struct parser *parser, struct listing *table, struct strings cells)
{
    list_each(cell, &cells) {
        const struct setting *head = table_find(each, heads, text_equal(each->name, *cell));
        if (head)
            *cell = head->value;
        /* An association's limit is shown under the name of a QoS's. */
        if (table == &parser->listings->associations && text_equal(*cell, "MaxTRESRunMinsPU"))
            *cell = "MaxTRESRunMins";
    }
    parser->section = SECTION_TABLE;
    parser->table = table;
    parser->columns = cells;
    parser->taken++;
}

static const char *take_table_row(struct parser *parser, const struct strings *cells)
{
    if (cells->count != parser->columns.count)
        return text_format("this row has %zu columns, and its table has %zu", cells->count,
                           parser->columns.count);
    struct settings *fields = start_record(parser, parser->table);
    for (size_t index = 0; index < cells->count; index++)
        if (*parser->columns.items[index])
            add_field(fields, parser->columns.items[index], cells->items[index]);
    return NULL;
}

/* Gives what is wrong, or NULL. */
static const char *take_line(struct parser *parser, const char *line)
{
    struct strings cells = strings_fields(line, '|');
    bool is_in_table = parser->section == SECTION_TABLE;
    struct listing *table = table_headed(parser->listings, &cells);

    if (!*line || *line == '#')
        return NULL;
    if (table) {
        start_table(parser, table, cells);
        return NULL;
    }
    if (is_in_table && cells.count == parser->columns.count)
        return take_table_row(parser, &cells);
    /* Those that dump echoes count too. */
    if (listings_take_dump_line(parser->listings, text_or(text_after(line, "sacctmgr: "), line),
                                parser->place, &parser->parent)) {
        parser->taken++;
        return NULL;
    }
    if (take_config_line(parser, line) || take_record_line(parser, line))
        return NULL;
    if (is_in_table && cells.count > 2)
        return take_table_row(parser, &cells);
    if (text_after(line, "---------- ") && !line[strspn(line, "- ")])
        return "without -P, sacctmgr cuts its values short; save the output of 'sacctmgr -P show qos'";
    if (parser->strays++ == 0)
        parser->first_stray = parser->place;
    return NULL;
}

const char *listings_read(struct listings *listings, struct import *import, const struct import_file *file)
{
    struct parser parser = {.listings = listings};
    struct strings lines = strings_fields(file->text, '\n');

    for (size_t index = 0; index < lines.count; index++) {
        parser.place = text_format("%s:%zu", file->name, index + 1);
        const char *error = take_line(&parser, text_trim(lines.items[index]));
        if (error)
            return text_format("%s: %s", parser.place, error);
    }
    import_lose_strays(import, parser.first_stray, parser.strays);
    /* Without accounting, the documented commands of sacctmgr leave empty files. */
    if (!parser.taken && parser.strays)
        return text_format("%s holds no output of scontrol show, sacctmgr -P show, sacctmgr dump or qconf",
                           file->name);
    return NULL;
}

/* ---- Values ---- */

const char *listed_value(const struct settings *fields, const char *name)
{
    const char *value = settings_get(fields, name);
    bool says_nothing = text_empty(value) || text_is_among(value, "(null) N/A Unknown") ||
                        text_equal_nocase(value, "(null type)");

    return says_nothing ? NULL : value;
}

/* Slurm prints memory as in mem=187.50G, and reads only whole numbers. */
static const char *without_fraction(const char *piece)
{
    static const char units[] = "MGTP";
    const char *amount = text_after(piece, "mem=");
    char *end;

    if (!amount || !strchr(amount, '.'))
        return piece;
    double number = strtod(amount, &end);
    const char *unit = *end && !end[1] ? strchr(units, *text_upper(end)) : NULL;
    return unit ? text_format("mem=%.0fM", ldexp(number, 10 * (int)(unit - units))) : piece;
}

void listed_add_all(struct import_line *line, const struct settings *fields, const char *skipped)
{
    list_each(field, fields) {
        const char *value = listed_value(fields, field->name);
        struct strings pieces = strings_split(value, ",");
        if (text_is_among(field->name, skipped))
            continue;
        if (strstr(field->name, "TRES") && !strstr(field->name, "Weight"))
            value = list_join(piece, &pieces, ",", without_fraction(*piece));
        if (!text_equal_nocase(field->name, "JobDefaults")) {
            import_line_add(line, field->name, value);
            continue;
        }
        list_each(pair, &pieces)
            if (strchr(*pair, '='))
                import_line_add(line, text_slice(*pair, strcspn(*pair, "=")), strchr(*pair, '=') + 1);
    }
}
