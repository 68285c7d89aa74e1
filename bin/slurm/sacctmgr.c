#include "slurm/console.h"
#include "slurm/debug_flags.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/sacctmgr/manager.h"

extern const struct command cmd_sacctmgr;

struct sacctmgr {
    struct manager manager;
    bool help, version, finished;
};

static bool set_style(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    ((struct sacctmgr *)target)->manager.style = (enum column_style)row->tag;
    return true;
}

#define FLAG(member) .set = option_set_flag, .offset = offsetof(struct sacctmgr, member)
static const struct option_row options[] = {
    {"associations", 's', FLAG(manager.with_associations),
     .help = "list users and accounts with their associations"},
    {"help", 'h', FLAG(help), .help = "print this help"},
    {"immediate", 'i', FLAG(manager.immediate), .help = "commit without asking"},
    {"json", 0, "PARSER", true, FLAG(manager.json),
     .help = "show accounts, associations, clusters, QoS, TRES or users as JSON"},
    {"noheader", 'n', FLAG(manager.no_header), .help = "leave out the header"},
    {"oneliner", 'o', .support = OPTION_NO_EFFECT, .help = "one record a line"},
    {"parsable", 'p', .set = set_style, .tag = COLUMNS_TERMINATED, .help = "end each field with |"},
    {"parsable2", 'P', .set = set_style, .tag = COLUMNS_SEPARATED, .help = "put | between fields"},
    {"quiet", 'Q', .support = OPTION_NO_EFFECT, .help = "log less"},
    {"readonly", 'r', FLAG(manager.read_only), .help = "refuse every change"},
    {"usage", FLAG(help)},
    {"verbose", 'v', .support = OPTION_NO_EFFECT, .help = "log more"},
    {"version", 'V', FLAG(version), .help = "print the version"},
    {"yaml", 0, "PARSER", true, .support = OPTION_REFUSED, .help = "print YAML"},
    {0},
};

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

static const struct site *open_site(struct manager *manager)
{
    if (!manager->session)
        manager->session = session_open(&cmd_sacctmgr);
    session_read(manager->session);
    return manager->session->engine->site;
}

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
    return clauses_read(stdout, &clauses, verb->use, open_site(manager), words) &&
           manager_apply(manager, verb->change, &clauses);
}

static bool run_words(struct sacctmgr *sacctmgr, const struct strings *words)
{
    static const char *const unsupported[] = {"archive", "clear", "dump", "load", "rollup", "shutdown"};
    struct manager *manager = &sacctmgr->manager;
    const char *keyword = words->items[0];
    const char *entity = words->count > 1 ? words->items[1] : "";
    struct strings rest = words_after(words, 2);

    for (const struct verb *verb = verbs; verb < verbs + COUNT_OF(verbs); verb++)
        if (keyword_matches(keyword, verb->name, verb->shortest))
            return run_change(manager, verb, entity, &rest);
    for (size_t i = 0; i < COUNT_OF(unsupported); i++)
        if (keyword_matches(keyword, unsupported[i], 3))
            return console_fail(" mocksched does not support '%s'", unsupported[i]);
    if (keyword_matches(keyword, "show", 3) || keyword_matches(keyword, "list", 3)) {
        open_site(manager);
        return manager_show(manager, entity, &rest);
    }
    if (keyword_matches(keyword, "ping", 3))
        printf("slurmdbd(primary) at %s is UP\n",
               text_or(settings_get(&open_site(manager)->settings, "AccountingStorageHost"), "localhost"));
    else if (keyword_matches(keyword, "associations", 3))
        manager->with_associations = true;
    else if (keyword_matches(keyword, "readonly", 4))
        manager->read_only = true;
    else if (keyword_matches(keyword, "help", 2))
        command_print_help(stdout, &cmd_sacctmgr);
    else if (keyword_matches(keyword, "version", 4))
        printf("slurm %s\n", slurm_release(NULL)->version);
    else if (keyword_matches(keyword, "exit", 1) || keyword_matches(keyword, "quit", 4))
        sacctmgr->finished = true;
    else if (!keyword_matches(keyword, "quiet", 4) && !keyword_matches(keyword, "verbose", 4) &&
             !keyword_matches(keyword, "oneliner", 1) && !keyword_matches(keyword, "reconfigure", 4))
        return console_fail("invalid keyword: %s", keyword);
    return true;
}

static int run(const struct strings *arguments)
{
    struct sacctmgr sacctmgr = {.manager = {stdout, *arguments}};
    struct strings words = {0};
    bool succeeded = true;

    slurm_check_debug_flags();
    if (!options_parse(options, arguments, OPTIONS_ANYWHERE, &sacctmgr, &words))
        return !console_fail("Try \"sacctmgr --help\" for more information");
    if (sacctmgr.help || sacctmgr.version)
        words = strings_split(sacctmgr.help ? "help" : "version", " ");
    if (words.count)
        return !run_words(&sacctmgr, &words);
    while (!sacctmgr.finished && console_read(stdout, &words)) {
        succeeded &= run_words(&sacctmgr, &words);
        if (sacctmgr.manager.session)
            session_end(sacctmgr.manager.session);
    }
    return !succeeded;
}

const struct command cmd_sacctmgr = {
    .name = "sacctmgr",
    .synopsis = "[OPTION...] [add|modify|delete|show ENTITY [where CONDITION...] [set KEY=VALUE...]]",
    .summary = "show and change accounts, users, QoS and their limits",
    .notes =
        "Entities: account, user, qos, cluster and coordinator; show also takes association, tres, "
        "reservation, event and configuration, and format=FIELD[%WIDTH],... Changes are for administrators "
        "(MOCKSCHED_USER=slurm), operators and coordinators. -1 clears a limit. Without a command, commands "
        "are read from stdin.\n\n"
        "Where the site takes any name that fits a pattern, the names that jobs have used and those in the "
        "command itself are listed, and can be modified.",
    .dialect = &dialect_slurm,
    .service = SERVICE_ACCOUNTING,
    .options = options,
    .run = run,
};
