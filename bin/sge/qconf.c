#include "sge/dialect.h"
#include "sge/qconf/show.h"
#include "sge/qstat/words.h"
#include "site/resource_value.h"

extern const struct command cmd_qconf;

/* What an option shows. A kind of object that no site has gets only Grid Engine's answer for there being
 * none. */
static const struct show {
    const char *option;
    config_shower *show;
    const char *absence; /* with %s for the option's value */
    int status;
} shows[] = {
    {"sc", show_resources},
    {"scal", .absence = "%s is not a calendar", 1},
    {"scall", .absence = "no calendar defined", 1},
    {"sckpt", .absence = "%s is not a checkpointing interface definition", 1},
    {"sckptl", .absence = "no ckpt interface definition defined", 1},
    {"sconf", show_cell_settings},
    {"sconfl", .absence = "no config defined", 1},
    {"se", show_host},
    {"secl", show_event_clients},
    {"sel", show_host_names},
    {"sh", show_login_host},
    {"shgrp", show_host_group},
    {"shgrp_resolved", show_host_group_members},
    {"shgrp_tree", show_host_group_tree},
    {"shgrpl", show_host_group_names},
    {"sm", show_managers},
    {"so", show_operators},
    {"sp", show_parallel_env},
    {"spl", show_parallel_env_names},
    {"sprj", show_project},
    {"sprjl", show_project_names},
    {"sq", show_queues},
    {"sql", show_queue_names},
    {"srqs", show_quota_sets},
    {"srqsl", show_quota_set_names},
    {"ss", show_submit_hosts},
    {"ssconf", show_scheduler_settings},
    {"sss", show_login_host},
    {"sst", .absence = "No sharetree"},
    {"sstnode", .absence = "No sharetree"},
    {"rsstnode", .absence = "No sharetree"},
    {"sstree", .absence = "no sharetree element", 1},
    {"su", show_access_lists},
    {"sul", show_access_list_names},
    {"suser", show_users},
    {"suserl", show_user_names},
};

#define CHANGE(option)                                                                            \
    {                                                                                             \
        option, .support = OPTION_REFUSED, .help = "changes the cell: edit the site file instead" \
    }

static const struct option_row qconf_options[] = {
    {"help", .help = "list these options"},
    {"sc", .help = "the resources that jobs may ask for"},
    {"scal", .value = "NAME", .help = "a calendar; there are none"},
    {"scall", .help = "the names of the calendars"},
    {"sckpt", .value = "NAME", .help = "a checkpointing environment; there are none"},
    {"sckptl", .help = "the names of the checkpointing environments"},
    {"sconf", .value = "HOST", .value_optional = true, .help = "the cell's settings"},
    {"sconfl", .help = "the hosts with settings of their own; there are none"},
    {"sds", .help = "settings that apply to no host; there are none"},
    {"se", .value = "HOST", .help = "an execution host, or global"},
    {"secl", .help = "the event clients"},
    {"sel", .help = "the names of the execution hosts"},
    {"sh", .help = "the administrative hosts"},
    {"shgrp", .value = "GROUP", .help = "a host group"},
    {"shgrp_resolved", .value = "GROUP", .help = "a group's hosts, on one line"},
    {"shgrp_tree", .value = "GROUP", .help = "a group's hosts, one a line"},
    {"shgrpl", .help = "the names of the host groups"},
    {"sm", .help = "the managers"},
    {"so", .help = "the operators"},
    {"sobjl", .value = "queue|exechost ATTRIBUTE PATTERN",
     .help = "the queues or hosts whose attribute matches"},
    {"sp", .value = "NAME", .help = "a parallel environment"},
    {"spl", .help = "the names of the parallel environments"},
    {"sprj", .value = "NAME", .help = "a project"},
    {"sprjl", .help = "the names of the projects"},
    {"sq", .value = "QUEUES", .value_optional = true,
     .help = "queues or queue instances; alone, the template"},
    {"sql", .help = "the names of the queues"},
    {"srqs", .value = "NAMES", .value_optional = true, .help = "resource quota sets"},
    {"srqsl", .help = "the names of the resource quota sets"},
    {"ss", .help = "the submit hosts"},
    {"ssconf", .help = "the scheduler's settings"},
    {"sss", .help = "the scheduler's host"},
    {"sst", .help = "the share tree, as an outline; there is none"},
    {"sstnode", .value = "NODES", .help = "nodes of the share tree"},
    {"rsstnode", .value = "NODES", .help = "nodes of the share tree, with those below them"},
    {"sstree", .help = "the share tree"},
    {"su", .value = "LISTS", .help = "access lists"},
    {"sul", .help = "the names of the access lists"},
    {"suser", .value = "USERS", .help = "users who have submitted jobs"},
    {"suserl", .help = "the names of those users"},
    /* clang-format off */
    CHANGE("aattr"), CHANGE("Aattr"), CHANGE("acal"), CHANGE("Acal"), CHANGE("ackpt"),
    CHANGE("Ackpt"), CHANGE("aconf"), CHANGE("Aconf"), CHANGE("ae"), CHANGE("Ae"),
    CHANGE("ah"), CHANGE("ahgrp"), CHANGE("Ahgrp"), CHANGE("am"), CHANGE("ao"),
    CHANGE("ap"), CHANGE("Ap"), CHANGE("aprj"), CHANGE("Aprj"), CHANGE("aq"),
    CHANGE("Aq"), CHANGE("arqs"), CHANGE("Arqs"), CHANGE("as"), CHANGE("astnode"),
    CHANGE("astree"), CHANGE("Astree"), CHANGE("at"), CHANGE("au"), CHANGE("Au"),
    CHANGE("auser"), CHANGE("Auser"), CHANGE("clearusage"), CHANGE("cq"), CHANGE("dattr"),
    CHANGE("Dattr"), CHANGE("dcal"), CHANGE("dckpt"), CHANGE("dconf"), CHANGE("de"),
    CHANGE("dh"), CHANGE("dhgrp"), CHANGE("dm"), CHANGE("do"), CHANGE("dp"),
    CHANGE("dprj"), CHANGE("dq"), CHANGE("drqs"), CHANGE("ds"), CHANGE("dstnode"),
    CHANGE("dstree"), CHANGE("du"), CHANGE("dul"), CHANGE("duser"), CHANGE("ke"),
    CHANGE("kec"), CHANGE("kej"), CHANGE("km"), CHANGE("ks"), CHANGE("kt"),
    CHANGE("mattr"), CHANGE("Mattr"), CHANGE("mc"), CHANGE("Mc"), CHANGE("mcal"),
    CHANGE("Mcal"), CHANGE("mckpt"), CHANGE("Mckpt"), CHANGE("mconf"), CHANGE("Mconf"),
    CHANGE("me"), CHANGE("Me"), CHANGE("mhgrp"), CHANGE("Mhgrp"), CHANGE("mp"),
    CHANGE("Mp"), CHANGE("mprj"), CHANGE("Mprj"), CHANGE("mq"), CHANGE("Mq"),
    CHANGE("mrqs"), CHANGE("Mrqs"), CHANGE("msconf"), CHANGE("Msconf"), CHANGE("mstnode"),
    CHANGE("mstree"), CHANGE("Mstree"), CHANGE("mu"), CHANGE("Mu"), CHANGE("muser"),
    CHANGE("Muser"), CHANGE("purge"), CHANGE("rattr"), CHANGE("Rattr"), CHANGE("tsm"),
    /* clang-format on */
    {0},
};

static void print_if_matching(struct settings attributes, const char *attribute, const char *pattern)
{
    const char *value = settings_get(&attributes, attribute);

    if (value && resource_pattern_matches(pattern, value))
        puts(attributes.items[0].value);
}

static int show_matching(struct engine *engine, const char *kind, const char *attribute, const char *pattern)
{
    if (text_equal(kind, "queue"))
        list_each(queue, &engine->site->partitions)
            print_if_matching(queue_attributes(engine->site, queue, NULL), attribute, pattern);
    if (text_equal(kind, "exechost"))
        list_each(host, &engine->site->nodes)
            print_if_matching(host_attributes(engine, host), attribute, pattern);
    return 0;
}

static int refuse_change(const struct session *session, const struct option_use *use)
{
    if (!session_is_administrator(session))
        return status_fail("denied: \"%s\" must be manager for this operation", session->user);
    return status_refuse(use->row);
}

static int show(const struct session *session, const struct option_use *use)
{
    for (const struct show *row = shows; row < shows + COUNT_OF(shows); row++) {
        if (!text_equal(row->option, use->row->name))
            continue;
        if (row->show)
            return row->show(stdout, session, use->value);
        status_fail(row->absence, use->value);
        return row->status;
    }
    return 0;
}

static int missing_value(const char *option)
{
    status_fail("error: no option argument provided to \"%s\"", option);
    sge_print_usage(stderr, &cmd_qconf);
    return 1;
}

/* Options act in order, up to the first mistake. */
static int qconf_run(const struct strings *words)
{
    struct status_words scan = status_scan(qconf_options, words, true);
    int status = 0;

    if (!words->count)
        return status_misuse(&cmd_qconf, "ERROR! no option argument");
    if (status_uses(&scan.arguments, "help")) {
        sge_print_usage(stdout, &cmd_qconf);
        return 0;
    }
    struct session *session = session_open(&cmd_qconf);
    session_read(session);
    list_each(use, &scan.arguments.options) {
        if (use->row->support == OPTION_REFUSED)
            return refuse_change(session, use);
        if (!text_equal(use->row->name, "sobjl")) {
            status |= show(session, use);
            continue;
        }
        size_t left = scan.arguments.options.count - (size_t)(use - scan.arguments.options.items);
        if (left < 3 || use[1].row != use->row || use[2].row != use->row)
            return missing_value("-sobjl");
        status |= show_matching(session->engine, use[0].value, use[1].value, use[2].value);
        use += 2;
    }
    if (scan.lacks_value)
        return missing_value(scan.arguments.error);
    if (scan.arguments.error)
        return status_fail("error: invalid option argument \"%s\"\nUsage: qconf -help", scan.arguments.error);
    return status;
}

const struct command cmd_qconf = {
    .name = "qconf",
    .synopsis = "[options]",
    .summary = "show the configuration of a Grid Engine cell",
    .notes = "The cell is described by its site file, so the options that add, change or delete objects are "
             "refused.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = qconf_options,
    .run = qconf_run,
};
