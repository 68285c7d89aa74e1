/* sacctmgr's verbs. */

#include "slurm/sacctmgr/manager.h"

struct verb {
    const char *name;
    size_t shortest;
    manager_change *change;
    enum clause_use use;
    const char *title, *entities; /* for the message about an unknown entity */
};

#define ADDED_ENTITIES \
    "\"Account\", \"Cluster\", \"Coordinator\", \"Federation\", \"QOS\", \"Resource\", or \"User\""
#define MODIFIED_ENTITIES \
    "\"Account\", \"Cluster\", \"Federation\", \"Job\", \"QOS\", \"Resource\" or \"User\""
static const struct verb verbs[] = {
    {"add", 3, manager_add, CLAUSES_ADD, "add", ADDED_ENTITIES},
    {"create", 3, manager_add, CLAUSES_ADD, "add", ADDED_ENTITIES},
    {"modify", 1, manager_modify, CLAUSES_MODIFY, "modify", MODIFIED_ENTITIES},
    {"update", 1, manager_modify, CLAUSES_MODIFY, "modify", MODIFIED_ENTITIES},
    {"delete", 3, manager_delete, CLAUSES_SELECT, "delete", ADDED_ENTITIES},
    {"remove", 3, manager_delete, CLAUSES_SELECT, "delete", ADDED_ENTITIES},
};

static const struct {
    const char *name;
    size_t shortest;
    enum entity entity;
} entities[] = {
    {"Accounts", 1, ENTITY_ACCOUNT},        {"Acct", 4, ENTITY_ACCOUNT},   {"Clusters", 2, ENTITY_CLUSTER},
    {"Coordinator", 2, ENTITY_COORDINATOR}, {"QOS", 1, ENTITY_QOS},        {"Users", 1, ENTITY_USER},
    {"Federation", 1, ENTITY_OTHER},        {"Resource", 1, ENTITY_OTHER}, {"Job", 1, ENTITY_OTHER},
};

static bool run_change(struct manager *manager, const struct verb *verb, const char *entity,
                       const struct strings *words)
{
    struct clauses clauses = {0};

    if (manager->read_only)
        return console_fail("Can't run this command in readonly mode.");
    for (size_t i = 0; i < COUNT_OF(entities) && !clauses.entity; i++)
        if (keyword_matches(entity, entities[i].name, entities[i].shortest))
            clauses.entity = entities[i].entity;
    if (!clauses.entity || (clauses.entity == ENTITY_COORDINATOR && verb->use == CLAUSES_MODIFY))
        return console_fail("No valid entity in %s command\nInput line must include %s", verb->title,
                            verb->entities);
    if (clauses.entity == ENTITY_OTHER)
        return console_fail(" mocksched does not support '%s %s'", verb->name, entity);
    return clauses_read(manager->out, &clauses, verb->use, manager_site(manager), words) &&
           manager_apply(manager, verb->change, &clauses);
}

bool manager_run(void *context, const struct strings *words)
{
    static const char *const unsupported[] = {"archive", "clear", "rollup", "shutdown"};
    struct manager *manager = context;
    const char *keyword = words->items[0];
    const char *entity = words->count > 1 ? words->items[1] : "";
    struct strings rest = words_after(words, 2);

    for (const struct verb *verb = verbs; verb < verbs + COUNT_OF(verbs); verb++)
        if (keyword_matches(keyword, verb->name, verb->shortest))
            return run_change(manager, verb, entity, &rest);
    for (size_t i = 0; i < COUNT_OF(unsupported); i++)
        if (keyword_matches(keyword, unsupported[i], 3))
            return console_fail(" mocksched does not support '%s'", unsupported[i]);
    struct strings arguments = words_after(words, 1);
    if (keyword_matches(keyword, "dump", 3))
        return manager_dump(manager, &arguments);
    if (keyword_matches(keyword, "load", 2))
        return manager_load(manager, &arguments);
    if (keyword_matches(keyword, "show", 3) || keyword_matches(keyword, "list", 3)) {
        manager_site(manager);
        return manager_show(manager, entity, &rest);
    }
    if (keyword_matches(keyword, "ping", 3))
        fprintf(
            manager->out, "slurmdbd(primary) at %s is UP\n",
            text_or(settings_get(&manager_site(manager)->settings, "AccountingStorageHost"), "localhost"));
    else if (keyword_matches(keyword, "associations", 3))
        manager->with_associations = true;
    else if (keyword_matches(keyword, "readonly", 4))
        manager->read_only = true;
    else if (keyword_matches(keyword, "help", 2))
        command_print_help(manager->out, manager->command);
    else if (keyword_matches(keyword, "version", 4))
        console_print_info(manager->out, manager->command, INFO_VERSION);
    else if (keyword_matches(keyword, "exit", 1) || keyword_matches(keyword, "quit", 4))
        manager->finished = true;
    else if (!keyword_matches(keyword, "quiet", 4) && !keyword_matches(keyword, "verbose", 4) &&
             !keyword_matches(keyword, "oneliner", 1) && !keyword_matches(keyword, "reconfigure", 4))
        return console_fail("invalid keyword: %s", keyword);
    return true;
}
