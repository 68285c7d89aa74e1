/* Reads saved listings into fields. */
#include <string.h>

#include "slurm/import/import.h"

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

    if (is_in_table && cells.count == parser->columns.count &&
        !text_equal_nocase(cells.items[0], parser->columns.items[0]))
        return take_table_row(parser, &cells);
    if (!*line || take_config_line(parser, line) || take_record_line(parser, line))
        return NULL;
    bool heads_qos = strings_contain_nocase(&cells, "Name");
    bool heads_associations =
        strings_contain_nocase(&cells, "Account") && strings_contain_nocase(&cells, "User");
    if (cells.count >= 2 && cells.count <= MAX_FIELDS && (heads_qos || heads_associations)) {
        parser->section = SECTION_TABLE;
        parser->table = heads_qos ? &parser->listings->qos : &parser->listings->associations;
        parser->columns = cells;
        return NULL;
    }
    if (is_in_table && cells.count > 2)
        return take_table_row(parser, &cells);
    if (text_after(line, "---------- ") && !line[strspn(line, "- ")])
        return "without -P, sacctmgr cuts its values short; save the output of 'sacctmgr -P show qos'";
    if (parser->strays++ == 0)
        parser->first_stray = parser->place;
    return NULL;
}

const char *listings_read(struct listings *listings, const char *text, const char *file_name)
{
    struct parser parser = {.listings = listings};
    /* Editors and web pages leave byte-order marks, other line ends and no-break spaces. */
    text = text_or(text_after(text, "\xEF\xBB\xBF"), text);
    text = text_replace(text_replace(text_replace(text, "\r\n", "\n"), "\r", "\n"), "\xC2\xA0", " ");
    struct strings lines = strings_fields(text, '\n');

    for (size_t index = 0; index < lines.count; index++) {
        parser.place = text_format("%s:%zu", file_name, index + 1);
        const char *error = take_line(&parser, text_trim(lines.items[index]));
        if (error)
            return text_format("%s: %s", parser.place, error);
    }
    if (!parser.taken)
        return text_format("%s holds no output of scontrol show or sacctmgr -P show", file_name);
    if (parser.strays)
        list_add(&listings->strays, text_format("%s (%zu in that file)", parser.first_stray, parser.strays));
    return NULL;
}
