/* qconf's options: each is one row, with what it shows. */
#include "sge/qconf/qconf.h"
#include "base/fail.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "site/resources.h"

#define NO_SHARE_TREE .absence = "No sharetree", .is_harmless = true

static const struct show {
    struct option_row option;
    config_printer *show;
    config_lister *list;
    const char *noun;    /* for "no NOUN defined", if the list is empty */
    const char *absence; /* the answer about a kind of object that no site has; %s is the option's value */
    bool is_harmless;    /* that answer is no failure */
} shows[] = {
    {{"help", .help = "list these options"}},
    {{"sc", .help = "the resources that jobs may ask for"}, show_resources},
    {{"scal", .value = "NAME", .help = "a calendar; there are none"}, .absence = "%s is not a calendar"},
    {{"scall", .help = "the names of the calendars"}, .absence = "no calendar defined"},
    {{"sckpt", .value = "NAME", .help = "a checkpointing environment"}, show_checkpoint_env},
    {{"sckptl", .help = "the names of the checkpointing environments"},
     .list = list_checkpoint_envs,
     "ckpt interface definition"},
    {{"sconf", .value = "HOST", .value_optional = true, .help = "the cell's settings"}, show_cell_settings},
    {{"sconfl", .help = "the hosts with settings of their own; there are none"},
     .absence = "no config defined"},
    {{"sds", .help = "settings that apply to no host; there are none"}},
    {{"se", .value = "HOST", .help = "an execution host, or global"}, show_host},
    {{"secl", .help = "the event clients"}, show_event_clients},
    {{"sel", .help = "the names of the execution hosts"}, .list = list_hosts, "execution host"},
    {{"sh", .help = "the administrative hosts"}, show_login_host},
    {{"shgrp", .value = "GROUP", .help = "a host group"}, show_host_group},
    {{"shgrp_resolved", .value = "GROUP", .help = "a group's hosts, on one line"}, show_host_group},
    {{"shgrp_tree", .value = "GROUP", .help = "a group's hosts, one a line"}, show_host_group},
    {{"shgrpl", .help = "the names of the host groups"}, .list = list_host_groups, "host group list"},
    {{"sm", .help = "the managers"}, .list = list_managers, "manager"},
    {{"so", .help = "the operators"}, .list = list_operators, "operator"},
    {{"sobjl", .value = "queue|exechost ATTRIBUTE PATTERN",
      .help = "the queues or hosts whose attribute matches"}},
    {{"sp", .value = "NAME", .help = "a parallel environment"}, show_parallel_env},
    {{"spl", .help = "the names of the parallel environments"},
     .list = list_parallel_envs,
     "parallel environment"},
    {{"sprj", .value = "NAME", .help = "a project"}, show_project},
    {{"sprjl", .help = "the names of the projects"}, .list = list_projects, "project list"},
    {{"sq", .value = "QUEUES", .value_optional = true,
      .help = "queues or queue instances; alone, the template"},
     show_queues},
    {{"sql", .help = "the names of the queues"}, .list = list_queues, "cqueue list"},
    {{"srqs", .value = "NAMES", .value_optional = true, .help = "resource quota sets"}, show_quota_sets},
    {{"srqsl", .help = "the names of the resource quota sets"},
     .list = list_quota_sets,
     "resource quota set list"},
    {{"ss", .help = "the submit hosts"}, .list = list_submit_hosts, "submit host"},
    {{"ssconf", .help = "the scheduler's settings"}, show_scheduler_settings},
    {{"sss", .help = "the scheduler's host"}, show_login_host},
    {{"sst", .help = "the share tree, as an outline; there is none"}, NO_SHARE_TREE},
    {{"sstnode", .value = "NODES", .help = "nodes of the share tree"}, NO_SHARE_TREE},
    {{"rsstnode", .value = "NODES", .help = "nodes of the share tree, with those below them"}, NO_SHARE_TREE},
    {{"sstree", .help = "the share tree"}, .absence = "no sharetree element"},
    {{"su", .value = "LISTS", .help = "access lists"}, show_access_lists},
    {{"sul", .help = "the names of the access lists"}, .list = list_access_lists, "userset list"},
    {{"suser", .value = "USERS", .help = "users who have submitted jobs"}, show_users},
    {{"suserl", .help = "the names of those users"}, .list = list_users, "user list"},
};

/* These would change the cell. */
static const char changes[] =
    "aattr Aattr acal Acal ackpt Ackpt aconf Aconf ae Ae ah ahgrp Ahgrp am ao ap Ap aprj Aprj aq Aq arqs "
    "Arqs as astnode astree Astree at au Au auser Auser clearusage cq dattr Dattr dcal dckpt dconf de dh "
    "dhgrp dm do dp dprj dq drqs ds dstnode dstree du dul duser ke kec kej km ks kt mattr Mattr mc Mc "
    "mcal Mcal mckpt Mckpt mconf Mconf me Me mhgrp Mhgrp mp Mp mprj Mprj mq Mq mrqs Mrqs msconf Msconf "
    "mstnode mstree Mstree mu Mu muser Muser purge rattr Rattr tsm";

const struct option_row *qconf_options(void)
{
    struct strings names = strings_split(changes, " ");
    struct option_row *table = pool_array(COUNT_OF(shows) + names.count + 1, sizeof *table), *row = table;

    for (size_t i = 0; i < COUNT_OF(shows); i++)
        *row++ = shows[i].option;
    list_each(name, &names)
        *row++ = (struct option_row){*name, .support = OPTION_REFUSED,
                                     .help = "changes the cell: edit the site file instead"};
    return table;
}

static void show_matching(FILE *out, struct engine *engine, const char *kind, const char *attribute,
                          const char *pattern)
{
    const struct site *site = engine->site;
    bool is_queue = text_equal(kind, "queue");
    size_t count = is_queue ? site->partitions.count : text_equal(kind, "exechost") ? site->nodes.count : 0;

    for (size_t i = 0; i < count; i++) {
        struct settings attributes = is_queue ? queue_attributes(site, &site->partitions.items[i], NULL)
                                              : host_attributes(engine, &site->nodes.items[i]);
        const char *value = settings_get(&attributes, attribute);
        if (value && resource_pattern_matches(pattern, value))
            fprintf(out, "%s\n", attributes.items[0].value);
    }
}

static int show(FILE *out, struct engine *engine, const struct option_use *use)
{
    const struct config_query query = {out, engine, engine->site, use->row->name, use->value};
    const struct show *row = shows;
    struct strings sorted = {0};

    while (!text_equal(row->option.name, query.option))
        row++;
    if (row->show)
        return row->show(&query);
    if (!row->list)
        return row->absence && sge_fail(row->absence, use->value) && !row->is_harmless;
    struct strings names = row->list(&query);
    list_each(name, &names)
        list_add(&sorted, *name);
    strings_sort_unique(&sorted);
    list_each(name, &sorted)
        fprintf(out, "%s\n", *name);
    return sorted.count ? 0 : sge_fail("no %s defined", row->noun);
}

static int missing_value(const struct session *session, const char *option)
{
    sge_fail("error: no option argument provided to \"%s\"", option);
    return sge_print_usage(diagnostics(), session->command, 1);
}

int qconf_print(FILE *out, const struct session *session, const struct sge_words *scan)
{
    int status = 0;

    list_each(use, &scan->arguments.options) {
        if (use->row->support == OPTION_REFUSED)
            return session_is_administrator(session)
                       ? sge_unsupported(use->row)
                       : sge_fail("denied: \"%s\" must be manager for this operation", session->user);
        if (!text_equal(use->row->name, "sobjl")) {
            status |= show(out, session->engine, use);
            continue;
        }
        size_t left = scan->arguments.options.count - (size_t)(use - scan->arguments.options.items);
        if (left < 3 || use[1].row != use->row || use[2].row != use->row)
            return missing_value(session, "-sobjl");
        show_matching(out, session->engine, use[0].value, use[1].value, use[2].value);
        use += 2;
    }
    if (scan->lacks_value)
        return missing_value(session, scan->arguments.error);
    if (scan->arguments.error)
        return sge_fail("error: invalid option argument \"%s\"\nUsage: qconf -help", scan->arguments.error);
    return status;
}
