/* The lines of `sacctmgr dump`, as the rows of sacctmgr's tables. */
#include <string.h>

#include "slurm/import/listings.h"
#include "slurm/sacctmgr/flat_file.h"

/* A dump does not quote the colon in GrpTRES=gres/gpu:a100=2. */
static bool ends_in_resource(const struct setting *field)
{
    const char *last = strrchr(field->value, ',');

    return strstr(field->name, "TRES") && !strchr(text_or(last, field->value), '=');
}

static struct settings fields_of(const struct flat_line *line)
{
    struct settings fields = {0};

    list_each(option, &line->options) {
        struct setting *last = fields.count ? &fields.items[fields.count - 1] : NULL;
        size_t length = strcspn(*option, "=");
        /* Later releases have times with colons too. */
        if (last && (!(*option)[length] || ends_in_resource(last)))
            last->value = text_format("%s:%s", last->value, *option);
        else if ((*option)[length])
            list_add(&fields, (struct setting){text_slice(*option, length), *option + length + 1});
    }
    return fields;
}

static void take_user(struct listings *listings, struct listed *row, const char *name)
{
    static const char *const own_keys[] = {"DefaultAccount", "AdminLevel", "Coordinator"};
    struct listed user = {row->place};

    settings_set(&row->fields, "User", name);
    settings_set(&user.fields, "User", name);
    for (size_t index = 0; index < COUNT_OF(own_keys); index++) {
        settings_set(&user.fields, own_keys[index], text_or(settings_get(&row->fields, own_keys[index]), ""));
        settings_unset(&row->fields, own_keys[index]);
    }
    list_add(&listings->users, user);
}

bool listings_take_dump_line(struct listings *listings, const char *text, const char *place,
                             const char **parent)
{
    struct flat_line line;

    if (!flat_line_parse(text, &line) || text_empty(line.name) || line.has_open_quote)
        return false;
    struct listed row = {place, fields_of(&line)};
    const char *name = line.title == FLAT_USER ? line.name : text_lower(line.name);
    switch (line.title) {
    case FLAT_CLUSTER:
        listings->dumped_cluster = name;
        settings_set(&row.fields, "Account", *parent = "root");
        break;
    case FLAT_PARENT:
        *parent = name;
        return true;
    case FLAT_ACCOUNT:
        settings_set(&row.fields, "Account", name);
        settings_set(&row.fields, "Parent", text_or(*parent, "root"));
        break;
    case FLAT_USER:
        settings_set(&row.fields, "Account", text_or(*parent, "root"));
        take_user(listings, &row, name);
        break;
    case FLAT_OTHER:
        /* Releases after 24.11 dump the QoS too. */
        if (!text_equal_nocase(line.title_text, "QOS"))
            return false;
        settings_set(&row.fields, "Name", name);
        list_add(&listings->dumped_qos, row);
        return true;
    }
    list_add(&listings->dumped_associations, row);
    return true;
}
