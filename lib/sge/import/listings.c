/* Reads saved listings into objects. Most show an attribute on each line, and begin with the name. */
#include <string.h>

#include "base/list_search.h"
#include "sge/import/cell.h"

enum { MAX_FIELDS = 1000 };

static const char blanks[] = " \t";
static const char name_letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_";

static const struct opening {
    const char *attribute;
    enum object_kind kind;
} openings[] = {
    {"qname", OBJECT_QUEUE},
    {"hostname", OBJECT_HOST},
    {"group_name", OBJECT_HOST_GROUP},
    {"pe_name", OBJECT_PARALLEL_ENV},
    {"ckpt_name", OBJECT_CHECKPOINT_ENV},
    {"execd_spool_dir", OBJECT_CELL_SETTINGS},
    {"algorithm", OBJECT_SCHEDULER_SETTINGS},
    {"calendar_name", OBJECT_OTHER},
    {"name", OBJECT_OTHER}, /* until one of `marks` tells */
};

static const struct opening marks[] = {
    {"enabled", OBJECT_QUOTA_SET},
    {"acl", OBJECT_PROJECT},
    {"entries", OBJECT_USER_SET},
    {"default_project", OBJECT_USER},
};

struct parser {
    struct cell *cell;
    const char *place;
    enum object_kind kind; /* of the object in hand */
    struct listed object;
    struct strings columns; /* of qhost's table, while its rows last */
    size_t taken, strays;
    const char *first_stray;
};

static void end_object(struct parser *parser)
{
    const struct settings *fields = &parser->object.fields;
    const struct opening *mark = table_find(row, marks, settings_get(fields, row->attribute));
    enum object_kind kind = parser->kind == OBJECT_OTHER && mark ? mark->kind : parser->kind;

    /* A name alone is more likely a line of prose. */
    if (fields->count > 1) {
        list_add(&parser->cell->objects[kind], parser->object);
        parser->taken++;
    }
    parser->object = (struct listed){0};
}

/* ---- Tables: qconf -sc, and qhost ---- */

static void add_row(struct parser *parser, enum object_kind kind, const struct strings *columns,
                    const struct strings *words)
{
    end_object(parser);
    parser->kind = kind;
    parser->object.place = parser->place;
    for (size_t index = 0; index < columns->count; index++)
        list_add(&parser->object.fields, (struct setting){columns->items[index], words->items[index]});
    end_object(parser);
}

/* Known by its shape, with or without the table's head. Other makes have further columns. */
static bool take_resource_row(struct parser *parser, const struct strings *words)
{
    enum { RELATION_COLUMN = 3 };
    struct strings columns =
        strings_split("name shortcut type relop requestable consumable default urgency", " ");

    if (words->count < columns.count || !text_is_among(words->items[RELATION_COLUMN], "== != < <= > >= EXCL"))
        return false;
    add_row(parser, OBJECT_RESOURCE, &columns, words);
    return true;
}

static bool take_qhost_line(struct parser *parser, const struct strings *words)
{
    bool is_head = text_equal(words->items[0], "HOSTNAME") && strings_contain(words, "NCPU");
    bool is_row = !is_head && words->count == parser->columns.count;

    if (is_row)
        add_row(parser, OBJECT_HOST_ROW, &parser->columns, words);
    else
        parser->columns = is_head ? *words : (struct strings){0};
    return is_head || is_row;
}

/* ---- Attributes ---- */

static bool take_attribute(struct parser *parser, const char *line)
{
    size_t length = strspn(line, name_letters);
    struct settings *fields = &parser->object.fields;

    if (!length || !line[length] || !strchr(blanks, line[length]))
        return false;
    struct setting attribute = {text_slice(line, length), text_trim(line + length)};
    const struct opening *opening = table_find(row, openings, text_equal(row->attribute, attribute.name));
    /* qconf -sq QUEUE@HOST shows one instance. */
    if (opening && opening->kind == OBJECT_HOST && parser->kind == OBJECT_QUEUE && fields->count == 1) {
        attribute.name = "hostlist";
    } else if (opening) {
        end_object(parser);
        parser->kind = opening->kind;
        parser->object.place = parser->place;
    } else if (!fields->count) {
        return false;
    }
    if (fields->count < MAX_FIELDS)
        list_add(fields, attribute);
    return true;
}

/* uid=1001(ada) gid=100(users) groups=100(users),27(optics) */
static bool take_identity(struct cell *cell, const char *line)
{
    struct strings pieces = strings_fields(line, '(');

    if (!text_after(line, "uid=") || pieces.count < 2)
        return false;
    const char *user = text_slice(pieces.items[1], strcspn(pieces.items[1], ")"));
    if (cell->user && !text_equal(cell->user, user))
        return true;
    cell->user = user;
    for (size_t index = 2; index < pieces.count; index++)
        list_add(&cell->groups, text_slice(pieces.items[index], strcspn(pieces.items[index], ")")));
    return true;
}

static void take_line(struct parser *parser, const char *line)
{
    struct strings words = strings_split(line, blanks);

    if (!words.count || *line == '#' || !line[strspn(line, "-")])
        return;
    if (take_qhost_line(parser, &words) || take_resource_row(parser, &words) || take_attribute(parser, line))
        return;
    end_object(parser);
    if (take_identity(parser->cell, line))
        parser->taken++;
    else if (!text_is_among(line, "{ }") && parser->strays++ == 0)
        parser->first_stray = parser->place;
}

static struct parser parse(struct cell *cell, const struct import_file *file)
{
    struct parser parser = {cell};
    struct strings lines = strings_fields(file->text, '\n');
    struct buf joined = {0};

    for (size_t index = 0; index < lines.count; index++) {
        const char *line = text_trim(lines.items[index]);
        bool goes_on = text_ends_with(line, "\\");
        if (!joined.length)
            parser.place = text_format("%s:%zu", file->name, index + 1);
        buf_add_bytes(&joined, line, strlen(line) - goes_on);
        if (goes_on && index + 1 < lines.count)
            continue;
        take_line(&parser, buf_text(&joined));
        buf_clear(&joined);
    }
    end_object(&parser);
    return parser;
}

bool cell_is_shown(const struct import_file *file)
{
    struct cell cell = {0};

    parse(&cell, file);
    for (enum object_kind kind = 0; kind < OBJECT_OTHER; kind++)
        if (cell.objects[kind].count)
            return true;
    return false;
}

const char *cell_read(struct cell *cell, const struct import_file *file)
{
    struct parser parser = parse(cell, file);

    import_lose_strays(cell->import, parser.first_stray, parser.strays);
    return parser.taken || !parser.strays ? NULL
                                          : text_format("%s holds no output of qconf or qhost", file->name);
}

/* ---- What has been read ---- */

const char *object_name(const struct listed *object)
{
    return object->fields.items[0].value;
}

const struct listed *cell_object(const struct cell *cell, enum object_kind kind, const char *name)
{
    return list_find(object, &cell->objects[kind], text_equal(object_name(object), name));
}

struct strings attribute_list(const char *value)
{
    return strings_split(text_equal_nocase(value, "NONE") ? NULL : value, ", \t");
}

struct settings attribute_pairs(const char *value)
{
    struct strings entries = attribute_list(value);
    struct settings pairs = {0};

    list_each(entry, &entries) {
        size_t length = strcspn(*entry, "=");
        /* Some makes list the devices after their number, as in gpu=2(0 1). */
        if (length && (*entry)[length])
            settings_set(&pairs, text_slice(*entry, length),
                         text_slice(*entry + length + 1, strcspn(*entry + length + 1, "(")));
    }
    return pairs;
}

void attribute_lose(struct cell *cell, const struct unkept *table, const char *subject,
                    struct setting attribute)
{
    while (table->name && !text_matches(attribute.name, table->name))
        table++;
    struct strings harmless = strings_split(table->harmless, " ");
    if (text_is_among(attribute.value, "NONE INFINITY FALSE UNDEFINED 0") ||
        (table->name && !table->consequence) ||
        list_any(pattern, &harmless, text_matches(text_lower(attribute.value), *pattern)))
        return;
    import_lose(cell->import, subject, "%s %s: %s", attribute.name, attribute.value,
                text_or(table->consequence, "not known, so left out"));
}
