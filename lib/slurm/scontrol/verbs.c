/* scontrol's verbs, and what `show` can show: each is one row of a table here. */

#include "base/fail.h"
#include "base/list_search.h"
#include "engine/accounting/books.h"
#include "slurm/cli/console.h"
#include "slurm/cli/privacy.h"
#include "slurm/scontrol/controller.h"

/* ---- show ---- */

static bool show_daemons(struct controller *controller, const char *name)
{
    (void)name;
    fputs("slurmctld \n", controller->out);
    return true;
}

static const struct entity {
    const char *name;
    size_t shortest;
    control_show *show; /* NULL: this cluster has none */
    bool has_json;
    enum private_data privacy; /* that keeps all of them from a user, who is then told which call failed */
    const char *call;
} entities[] = {
    {"aliases", 2, show_aliases},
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
    {"nodes", 1, show_nodes, true, PRIVATE_NODES, "slurm_load_node error"},
    {"nodename", 5, show_nodes, true, PRIVATE_NODES, "slurm_load_node error"},
    {"partitions", 2, show_partitions, true, PRIVATE_PARTITIONS, "slurm_load_partitions error"},
    {"partitionname", 2, show_partitions, true, PRIVATE_PARTITIONS, "slurm_load_partitions error"},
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
    const struct entity *entity =
        table_find(row, entities, keyword_matches(first.key, row->name, row->shortest));
    if (!entity)
        return console_fail("invalid entity:%s for keyword:show ", first.key);
    if (controller->json && !entity->has_json)
        return console_fail("mocksched does not support --json for 'show %s'", entity->name);
    if (entity->privacy && controller_read(controller) &&
        privacy_refuses(controller->session, entity->privacy, entity->call))
        return false;
    return !entity->show ||
           entity->show(controller, rest.count && !first.value ? rest.items[0] : first.value);
}

/* ---- update, create and delete ---- */

static bool has_key(const struct strings *words, const char *name)
{
    return list_any(word, words, keyword_matches(assignment_parse(*word).key, name, 3));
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
    return complain("Invalid creation entity: %s", words->items[0]);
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
    if (!session_is_administrator(controller->session))
        return console_fail("slurm_reconfigure error: Invalid user id");
    books_recalculate(controller_write(controller));
    session_commit(controller->session);
    return true;
}

static bool set_debug(struct controller *controller, const struct strings *words)
{
    (void)words;
    controller_read(controller);
    return session_is_administrator(controller->session) ||
           console_fail("slurm_set_debug_level error: Permission denied");
}

/* ---- Verbs ---- */

#define SETS(member, truth) .flag = offsetof(struct controller, member), .value = (truth)

/* The first that matches counts. One that does nothing is not supported. */
static const struct verb {
    const char *name;
    size_t shortest;
    control_command *run;
    size_t fewest_words;
    const struct job_order *order; /* for each job that it names */
    size_t flag;                   /* in struct controller, to be given the value */
    bool value;
    enum info_request info;
} verbs[] = {
    {"abort", 5},
    {"cancel_reboot", 3},
    {"clusters", 3, choose_cluster},
    {"completing", 2, control_completing},
    {"create", 2, create},
    {"delete", 3, erase},
    {"errnumstr", 2},
    {"fsdampeningfactor", 3},
    {"getaddrs", 8},
    {"hold", 4, .order = &order_hold, .fewest_words = 1},
    {"holdu", 5, .order = &order_user_hold, .fewest_words = 1},
    {"listjobs", 5},
    {"listpids", 5},
    {"liststeps", 5},
    {"notify", 1, control_notify, 2},
    {"pidinfo", 3},
    {"ping", 3, control_ping},
    {"power", 3},
    {"reboot", 3},
    {"reconfigure", 3, reconfigure},
    {"release", 3, .order = &order_release, .fewest_words = 1},
    {"requeue", 3, control_requeue, 1},
    {"requeuehold", 8, control_requeue_held, 1},
    {"resume", 3, .order = &order_resume, .fewest_words = 1},
    {"schedloglevel", 3},
    {"setdebug", 3, set_debug, 1},
    {"setdebugflags", 9, set_debug, 1},
    {"show", 3, show, 1},
    {"shutdown", 8},
    {"suspend", 2, .order = &order_suspend, .fewest_words = 1},
    {"takeover", 8},
    {"token", 3},
    {"top", 3, .order = &order_top, .fewest_words = 1},
    {"uhold", 2, .order = &order_user_hold, .fewest_words = 1},
    {"update", 1, update},
    {"wait_job", 2, control_wait_job, 1},
    {"write", 2, control_write, 1},
    {"all", 2, SETS(all, true)},
    {"hide", 2, SETS(all, false)},
    {"quiet", 4, SETS(quiet, true)},
    {"verbose", 4, SETS(quiet, false)},
    {"details", 1, SETS(detail, true)},
    {"oneliner", 1, SETS(one_line, true)},
    {"exit", 2, SETS(finished, true)},
    {"quit", 4, SETS(finished, true)},
    {"help", 2, .info = INFO_HELP},
    {"version", 4, .info = INFO_VERSION},
};

bool controller_run(void *context, const struct strings *words)
{
    struct controller *controller = context;
    const char *word = words->items[0];
    struct strings rest = words_after(words, 1);

    const struct verb *verb = table_find(row, verbs, keyword_matches(word, row->name, row->shortest));
    if (!verb)
        return console_fail("invalid keyword: %s", word);
    if (verb->flag)
        *(bool *)((char *)controller + verb->flag) = verb->value;
    if (verb->flag || console_print_info(controller->out, controller->command, verb->info))
        return true;
    if (!verb->run && !verb->order)
        return console_fail("mocksched does not support 'scontrol %s'", verb->name);
    if (rest.count < verb->fewest_words)
        return console_fail("too few arguments for keyword:%s", word);
    if (verb->run != choose_cluster && !controller_check_clusters(controller))
        return false;
    return verb->run ? verb->run(controller, &rest) : act_on_words(controller, &rest, verb->order);
}
