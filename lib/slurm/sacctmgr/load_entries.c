/* From the lines of a file to checked entries. */
#include <string.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "slurm/sacctmgr/load.h"

/* Options that are no values of the association. Any line may have them. */
#define AT(member) offsetof(struct load_entry, member)
static const struct record_option {
    const char *name;
    size_t shortest, offset;
    bool keeps_case, has_no_effect;
} record_options[] = {
    {"AdminLevel", 2, AT(admin_level)},
    {"Coordinator", 2, AT(coordinated)},
    {"Classification", 2, .has_no_effect = true},
    {"DefaultAccount", 8, AT(default_account)},
    {"DefaultWCKey", 8, AT(default_wckey), .has_no_effect = true},
    {"Description", 3, AT(description)},
    {"Organization", 1, AT(organization)},
    {"Partition", 1, AT(partition), .keeps_case = true},
    {"WCKeys", 2, .has_no_effect = true},
};

static bool read_value(struct load_entry *entry, const struct site *site, const char *option)
{
    struct change change = {0};
    bool is_known =
        change_parse(ENTITY_ACCOUNT, option, &change) && change.property->holder == HELD_BY_ASSOCIATION;

    if (is_known && change_check(diagnostics(), site, &change, option) == CHANGE_VALID) {
        /* Only a Parent line gives the parent. */
        if (!text_equal(change.property->key, "Parent"))
            list_add(&entry->clauses.changes, change);
        return true;
    }
    return is_known && change.property->type == PROPERTY_QOS ? false
                                                             : console_fail(" Unknown option: %s", option);
}

static bool read_option(struct load_entry *entry, const struct site *site, const char *option)
{
    const char *equals = strchr(option, '=');

    if (!equals)
        return console_fail(" Bad format on %s: End your option with an '=' sign", option);
    const char *key = text_slice(option, (size_t)(equals - option));
    const struct record_option *row =
        table_find(each, record_options, keyword_matches(key, each->name, each->shortest));
    if (!row)
        return read_value(entry, site, option);
    if (row->offset && equals[1])
        *(const char **)((char *)entry + row->offset) = row->keeps_case ? equals + 1 : text_lower(equals + 1);
    if (row->has_no_effect)
        entry->unused = row->name;
    return true;
}

static bool read_entry(struct load_entry *entry, const struct site *site, const struct flat_line *line)
{
    *entry = (struct load_entry){line->title, text_lower(line->name)};
    if (!*line->name)
        return console_fail(" No name given");
    list_each(option, &line->options)
        if (!read_option(entry, site, *option))
            return false;
    entry->admin_level = entry->admin_level ? admin_level_meant(entry->admin_level) : NULL;
    return true;
}

/* Of a Cluster, Account or User line whose parent is known. */
static void select_association(struct load_entry *entry)
{
    struct clauses *clauses = &entry->clauses;

    clauses->entity = entry->title == FLAT_USER ? ENTITY_USER : ENTITY_ACCOUNT;
    clauses->has_conditions = true;
    list_add(&clauses->accounts, entry->title == FLAT_CLUSTER   ? "root"
                                 : entry->title == FLAT_ACCOUNT ? entry->name
                                                                : entry->parent);
    if (entry->title == FLAT_USER) {
        list_add(&clauses->users, entry->name);
        list_add(&clauses->partitions, text_or(entry->partition, ""));
    }
}

static bool has_name(const struct flat_line *line)
{
    return line->name ||
           console_fail(" Nothing after object name '%s'. line(%d)", line->title_text, line->number);
}

static bool closes_quotes(const struct flat_line *line)
{
    return !line->has_open_quote || console_fatal("There is a problem with option (null) with quotes.");
}

static enum load_end read_cluster(struct load_entry *entry, const struct site *site,
                                  const struct flat_line *line, const struct file_request *request)
{
    if (!has_name(line))
        return LOAD_FAILED;
    if (line->title != FLAT_CLUSTER) {
        console_fail(" You need to specify a cluster name first with 'Cluster - $NAME' in your file");
        return LOAD_CUT_SHORT;
    }
    if (!closes_quotes(line))
        return LOAD_FATAL;
    if (!read_entry(entry, site, line) || !request->is_valid) {
        console_fail(" error: Problem with line(%d)", line->number);
        return LOAD_FAILED;
    }
    entry->name = text_or(request->cluster, entry->name);
    if (!text_equal_nocase(entry->name, site->cluster_name)) {
        console_fail(" mocksched does not support a second cluster, such as '%s'; load it with cluster=%s",
                     entry->name, site->cluster_name);
        return LOAD_FAILED;
    }
    select_association(entry);
    return LOAD_COMPLETE;
}

struct load_file load_read_cluster(const struct site *site, const struct flat_lines *lines,
                                   const struct file_request *request)
{
    struct load_file file = {0};
    struct load_entry entry;

    if (!lines->count)
        return file;
    file.end = read_cluster(&entry, site, &lines->items[0], request);
    if (file.end == LOAD_COMPLETE)
        list_add(&file, entry);
    return file;
}

struct reader {
    struct load_file *file;
    const struct site *site;
    bool starts_clean;
    const char *parent;
    struct map accounts, users; /* the name_hash() of those that the file has had */
};

static enum load_end take_parent(struct reader *reader, const char *name, int line_number)
{
    reader->parent = name;
    if (text_equal(name, "root") || map_get(&reader->accounts, name_hash(name)) ||
        (!reader->starts_clean && site_association(reader->site, name, NULL)))
        return LOAD_COMPLETE;
    console_fail(" line(%d) You need to add this parent (%s) as a child before you can add children to it.",
                 line_number, name);
    return LOAD_CUT_SHORT;
}

static enum load_end read_member(struct reader *reader, const struct flat_line *line)
{
    struct load_entry entry;

    if (!has_name(line))
        return LOAD_FAILED;
    if (line->title == FLAT_CLUSTER) {
        console_fail(" You can only add one cluster at a time.");
        return LOAD_FAILED;
    }
    if (line->title != FLAT_PARENT && !reader->parent) {
        reader->parent = "root";
        reader->file->lacks_parent = true;
    }
    if (line->title == FLAT_OTHER) {
        console_fail(" Misformatted line(%d): %s\n", line->number, line->text);
        return LOAD_FAILED;
    }
    if (!closes_quotes(line))
        return LOAD_FATAL;
    if (!read_entry(&entry, reader->site, line)) {
        console_fail(" Problem with line(%d)", line->number);
        return LOAD_FAILED;
    }
    if (line->title == FLAT_PARENT)
        return take_parent(reader, entry.name, line->number);
    struct map *seen = line->title == FLAT_USER ? &reader->users : &reader->accounts;
    entry.introduces_user = line->title == FLAT_USER && !map_get(seen, name_hash(entry.name));
    map_set(seen, name_hash(entry.name), reader);
    entry.parent = reader->parent;
    select_association(&entry);
    list_add(reader->file, entry);
    return LOAD_COMPLETE;
}

void load_read_members(struct load_file *file, const struct site *site, const struct flat_lines *lines,
                       bool starts_clean)
{
    struct reader reader = {file, site, starts_clean};

    for (size_t index = 1; file->end == LOAD_COMPLETE && index < lines->count; index++)
        file->end = read_member(&reader, &lines->items[index]);
}
