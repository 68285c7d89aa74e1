/* A site has no access lists. It is the cell as one user has it, without what is closed to that user. */
#include "base/list_search.h"
#include "sge/import/cell.h"

static struct strings entries_of(struct cell *cell, const char *name)
{
    const struct listed *set = cell_object(cell, OBJECT_USER_SET, name);

    if (!set)
        import_lose(cell->import, name,
                    "user sets that are not listed are taken to be empty; import 'qconf -su' too");
    return attribute_list(set ? settings_get(&set->fields, "entries") : NULL);
}

struct strings cell_set_users(struct cell *cell, const char *name)
{
    struct strings entries = entries_of(cell, name), users = {0};

    list_each(entry, &entries)
        if (**entry == '@')
            import_lose(cell->import, name, "the Unix groups in user sets; import the output of 'id' too");
        else
            list_add(&users, *entry);
    return users;
}

bool cell_set_has_user(struct cell *cell, const char *name)
{
    struct strings entries = cell->groups.count ? entries_of(cell, name) : cell_set_users(cell, name);

    return list_any(entry, &entries,
                    **entry == '@' ? strings_contain(&cell->groups, *entry + 1)
                                   : text_equal(*entry, cell->user));
}

bool cell_lets_in(struct cell *cell, const char *subject, const char *allowed, const char *denied)
{
    struct strings allowing = attribute_list(allowed), denying = attribute_list(denied);

    if (!cell->user) {
        if (allowing.count || denying.count)
            import_lose(cell->import, subject,
                        "access lists: anyone is let in; import the output of 'id' too");
        return true;
    }
    return !list_any(set, &denying, cell_set_has_user(cell, *set)) &&
           (!allowing.count || list_any(set, &allowing, cell_set_has_user(cell, *set)));
}
