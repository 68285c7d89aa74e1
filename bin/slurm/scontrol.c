#include <string.h>

#include "base/fail.h"
#include "slurm/console.h"
#include "slurm/debug_flags.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/scontrol/controller.h"

extern const struct command cmd_scontrol;

struct scontrol {
    struct controller controller;
    bool help, version, finished;
};

#define AT(member) offsetof(struct scontrol, member)
#define FLAG(member) .set = option_set_flag, .offset = AT(member)
static const struct option_row options[] = {
    {"all", 'a', .env = "SCONTROL_ALL", FLAG(controller.all), .help = "show hidden partitions too"},
    {"clusters", 'M', "NAME", .env = "SLURM_CLUSTERS", .set = option_set_text,
     .offset = AT(controller.clusters), .help = "the cluster to ask, which must be this one"},
    {"details", 'd', .set = option_count_flag, .offset = AT(controller.detail),
     .help = "show what jobs hold on each node"},
    {"federation", .support = OPTION_NO_EFFECT, .help = "show the federation's jobs"},
    {"future", 'F', .support = OPTION_NO_EFFECT, .help = "show nodes that are yet to be installed"},
    {"help", 'h', FLAG(help), .help = "print this help"},
    {"hide", .support = OPTION_NO_EFFECT, .help = "leave out hidden partitions, as is the default"},
    {"json", 0, "PARSER", true, FLAG(controller.json),
     .help = "show jobs, nodes, partitions, reservations, licenses or ping as JSON"},
    {"local", .support = OPTION_NO_EFFECT, .help = "show only this cluster's jobs"},
    {"oneliner", 'o', FLAG(controller.one_line), .help = "print each record on one line"},
    {"quiet", 'Q', FLAG(controller.quiet),
     .help = "say nothing about jobs and other things that are not found"},
    {"sibling", .support = OPTION_NO_EFFECT, .help = "show a federated job's copies"},
    {"uid", 'u', "USER", .set = option_set_text, .offset = AT(controller.acting_user),
     .help = "as an administrator, act as this user"},
    {"usage", FLAG(help)},
    {"verbose", 'v', .support = OPTION_NO_EFFECT, .help = "log more"},
    {"version", 'V', FLAG(version), .help = "print the version"},
    {"yaml", 0, "PARSER", true, .support = OPTION_REFUSED, .help = "print YAML"},
    {0},
};

/* ---- show ---- */

static bool show_alias(struct controller *controller, const char *name)
{
    puts(text_or(name, controller_read(controller)->site->login_host));
    return true;
}

static bool show_daemons(struct controller *controller, const char *name)
{
    (void)controller;
    (void)name;
    puts("slurmctld ");
    return true;
}

static const struct entity {
    const char *name;
    size_t shortest;
    control_show *show; /* NULL: this cluster has none */
    bool has_json;
} entities[] = {
    {"aliases", 2, show_alias},
    {"burstbuffer", 2},
    {"configuration", 1, show_config},
    {"daemons", 1, show_daemons},
    {"federations", 2},
    {"hostnames", 5, show_hostnames},
    {"hostlist", 5, show_hostlist},
    {"hostlistsorted", 9, show_sorted_hostlist},
    {"jobs", 1, show_jobs, true},
    {"jobid", 1, show_jobs, true},
    {"licenses", 1, show_licenses, true},
    {"nodes", 1, show_nodes, true},
    {"nodename", 5, show_nodes, true},
    {"partitions", 2, show_partitions, true},
    {"partitionname", 2, show_partitions, true},
    {"reservations", 1, show_reservations, true},
    {"reservationname", 1, show_reservations, true},
    {"steps", 1, show_steps},
    {"stepid", 5, show_steps},
    {"topology", 1},
};

static bool show(struct controller *controller, const struct strings *words)
{
    struct assignment first = assignment_parse(words->items[0]);
    struct strings rest = words_after(words, 1);

    if (keyword_matches(first.key, "assoc_mgr", 2) || keyword_matches(first.key, "cache", 2))
        return show_association_manager(controller, &rest);
    if (rest.count > 1)
        return console_fail("too many arguments for keyword:show");
    for (const struct entity *entity = entities; entity < entities + COUNT_OF(entities); entity++) {
        if (!keyword_matches(first.key, entity->name, entity->shortest))
            continue;
        if (controller->json && !entity->has_json)
            return console_fail("mocksched does not support --json for 'show %s'", entity->name);
        return !entity->show ||
               entity->show(controller, rest.count && !first.value ? rest.items[0] : first.value);
    }
    return console_fail("invalid entity:%s for keyword:show ", first.key);
}

/* ---- update, create and delete ---- */

static bool has_key(const struct strings *words, const char *name)
{
    list_each(word, words)
        if (keyword_matches(assignment_parse(*word).key, name, 3))
            return true;
    return false;
}

static bool update(struct controller *controller, const struct strings *words)
{
    if (!words->count)
        return console_fail("too few arguments for update keyword");
    if (has_key(words, "JobId") || has_key(words, "JobName"))
        return update_job(controller, words);
    if (has_key(words, "StepId"))
        return console_fail("mocksched does not support updating a step");
    if (has_key(words, "ReservationName"))
        return update_reservation(controller, words);
    if (has_key(words, "NodeName"))
        return update_nodes(controller, words);
    if (has_key(words, "PartitionName"))
        return update_partition(controller, words);
    return console_fail("No valid entity in update command\nInput line must include \"NodeName\", "
                        "\"PartitionName\", \"Reservation\", \"JobId\", or \"SlurmctldDebug\"");
}

static bool create(struct controller *controller, const struct strings *words)
{
    if (!words->count)
        return console_fail("too few arguments for create keyword");
    if (has_key(words, "ReservationName"))
        return create_reservation(controller, words);
    if (has_key(words, "NodeName"))
        return console_fail("mocksched does not support creating a node");
    if (has_key(words, "PartitionName"))
        return create_partition(controller, words);
    complain("Invalid creation entity: %s", words->items[0]);
    return false;
}

/* "delete partition p" means "delete partition=p". */
static bool erase(struct controller *controller, const struct strings *words)
{
    if (!words->count)
        return console_fail("too few arguments for delete keyword");
    struct assignment name = assignment_parse(words->items[0]);
    if (words->count > (name.value ? 1 : 2))
        return console_fail("too many arguments for delete keyword");
    if (words->count == 2)
        name.value = words->items[1];
    if (name.value && keyword_matches(name.key, "ReservationName", 3))
        return delete_reservation(controller, &name);
    if (name.value && keyword_matches(name.key, "PartitionName", 3))
        return delete_partition(controller, &name);
    if (keyword_matches(name.key, "NodeName", 3))
        return console_fail("mocksched does not support deleting a node");
    return console_fail("Invalid deletion entity: %s", name.word);
}

static bool choose_cluster(struct controller *controller, const struct strings *words)
{
    controller->clusters = words->count ? words->items[0] : NULL;
    return true;
}

/* There is no file to read again, and no log. */
static bool reconfigure(struct controller *controller, const struct strings *words)
{
    (void)words;
    controller_read(controller);
    return session_is_administrator(controller->session) ||
           console_fail("slurm_reconfigure error: Invalid user id");
}

static bool set_debug(struct controller *controller, const struct strings *words)
{
    (void)words;
    controller_read(controller);
    return session_is_administrator(controller->session) ||
           console_fail("slurm_set_debug_level error: Permission denied");
}

/* ---- Keywords ---- */

static const struct keyword {
    const char *name;
    size_t shortest;
    control_command *run; /* NULL: not supported */
    size_t fewest_words;
} keywords[] = {
    {"abort", 5},
    {"cancel_reboot", 3},
    {"clusters", 3, choose_cluster},
    {"completing", 2, control_completing},
    {"create", 2, create},
    {"delete", 3, erase},
    {"errnumstr", 2},
    {"fsdampeningfactor", 3},
    {"getaddrs", 8},
    {"hold", 4, control_hold, 1},
    {"holdu", 5, control_user_hold, 1},
    {"listjobs", 5},
    {"listpids", 5},
    {"liststeps", 5},
    {"notify", 1, control_notify, 2},
    {"pidinfo", 3},
    {"ping", 3, control_ping},
    {"power", 3},
    {"reboot", 3},
    {"reconfigure", 3, reconfigure},
    {"release", 3, control_release, 1},
    {"requeue", 3, control_requeue, 1},
    {"requeuehold", 8, control_requeue_held, 1},
    {"resume", 3, control_resume, 1},
    {"schedloglevel", 3},
    {"setdebug", 3, set_debug, 1},
    {"setdebugflags", 9, set_debug, 1},
    {"show", 3, show, 1},
    {"shutdown", 8},
    {"suspend", 2, control_suspend, 1},
    {"takeover", 8},
    {"token", 3},
    {"top", 3, control_top, 1},
    {"uhold", 2, control_user_hold, 1},
    {"update", 1, update},
    {"wait_job", 2, control_wait_job, 1},
    {"write", 2, control_write, 1},
};

/* The keywords that do what an option does. */
static bool apply_mode(struct scontrol *scontrol, const char *word)
{
    struct controller *controller = &scontrol->controller;

    if (keyword_matches(word, "all", 2) || keyword_matches(word, "hide", 2))
        controller->all = keyword_matches(word, "all", 2);
    else if (keyword_matches(word, "quiet", 4) || keyword_matches(word, "verbose", 4))
        controller->quiet = keyword_matches(word, "quiet", 4);
    else if (keyword_matches(word, "details", 1))
        controller->detail = 1;
    else if (keyword_matches(word, "oneliner", 1))
        controller->one_line = true;
    else if (keyword_matches(word, "exit", 2) || keyword_matches(word, "quit", 4))
        scontrol->finished = true;
    else if (keyword_matches(word, "help", 2))
        command_print_help(stdout, &cmd_scontrol);
    else if (keyword_matches(word, "version", 4))
        printf("slurm %s\n", slurm_release(NULL)->version);
    else
        return console_fail("invalid keyword: %s", word);
    return true;
}

static bool run_words(struct scontrol *scontrol, const struct strings *words)
{
    const char *word = words->items[0];
    struct strings rest = words_after(words, 1);

    for (const struct keyword *keyword = keywords; keyword < keywords + COUNT_OF(keywords); keyword++) {
        if (!keyword_matches(word, keyword->name, keyword->shortest))
            continue;
        if (!keyword->run)
            return console_fail("mocksched does not support 'scontrol %s'", keyword->name);
        if (rest.count < keyword->fewest_words)
            return console_fail("too few arguments for keyword:%s", word);
        return keyword->run(&scontrol->controller, &rest);
    }
    return apply_mode(scontrol, word);
}

static int run(const struct strings *arguments)
{
    struct scontrol scontrol = {.controller = {&cmd_scontrol, stdout, *arguments}};
    struct strings words = {0};
    bool succeeded = true;

    slurm_check_debug_flags();
    options_apply_environment(options, &scontrol);
    if (!options_parse(options, arguments, OPTIONS_ANYWHERE, &scontrol, &words))
        return !console_fail("Try \"scontrol --help\" for more information");
    if (scontrol.help || scontrol.version)
        return !apply_mode(&scontrol, scontrol.help ? "help" : "version");
    if (words.count)
        return !run_words(&scontrol, &words);
    while (!scontrol.finished && console_read(stdout, &words)) {
        succeeded &= run_words(&scontrol, &words);
        if (scontrol.controller.session)
            session_end(scontrol.controller.session);
    }
    return !succeeded;
}

const struct command cmd_scontrol = {
    .name = "scontrol",
    .synopsis = "[OPTION...] [COMMAND]",
    .summary = "show and change jobs, nodes, partitions and reservations",
    .notes =
        "show job|step|node|partition|reservation|licenses|config|assoc_mgr [NAME] prints records; "
        "show hostnames|hostlist|hostlistsorted LIST expands or folds a host list.\n\n"
        "update JobId=|NodeName=|PartitionName=|ReservationName=NAME KEY=VALUE... changes one thing; create "
        "and delete take a partition or a reservation.\n\n"
        "hold, uhold, release, suspend, resume, requeue, requeuehold and top take job ids. Also: notify ID "
        "MESSAGE, write batch_script ID [FILE|-], and ping.\n\n"
        "Keywords may be cut short. Without a command, commands are read from stdin. The administrator is "
        "MOCKSCHED_USER=slurm.",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .options = options,
    .run = run,
};
