/* scontrol on nodes and host lists. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/hostlist.h"
#include "base/list_search.h"
#include "base/users.h"
#include "cluster/host_names.h"
#include "engine/scheduler/nodes/occupancy.h"
#include "site/file.h"
#include "site/node_contacts.h"
#include "site/nodes.h"
#include "slurm/cli/console.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/scontrol/controller.h"
#include "slurm/text/gres.h"
#include "slurm/text/names.h"
#include "slurm/text/times.h"
#include "slurm/text/tres.h"

/* ---- Host lists ---- */

static bool expand(const char *list, struct strings *names)
{
    const char *bad_part = NULL;

    if (hostlist_expand(list, names, &bad_part))
        return true;
    if (bad_part)
        complain("%s", slurm_bad_range_text(bad_part));
    return console_fail("Invalid hostlist: %s", list);
}

/* Slurm's status is 0 even after its complaints. */
bool show_hostnames(struct controller *controller, const char *name)
{
    const char *list = text_or(name, getenv("SLURM_JOB_NODELIST"));
    struct strings names = {0};

    (void)controller;
    list = text_or(list, getenv("SLURM_NODELIST"));
    if (!list)
        complain("host list is empty");
    else if (expand(list, &names))
        list_each(host, &names)
            fprintf(controller->out, "%s\n", *host);
    return true;
}

static bool print_folded(FILE *out, const char *list, bool sorted)
{
    enum { LONGEST_FILE = 1 << 26 };
    struct strings names = {0};
    struct buf content = {0};

    if (!list)
        return console_fail("invalid encode argument");
    if (*list == '/' || text_equal(list, "-")) {
        if (*list == '/' ? !file_read(list, LONGEST_FILE, &content)
                         : !file_read_descriptor(STDIN_FILENO, LONGEST_FILE, &content))
            return console_fail("Can not open %s: %s", list, strerror(errno));
        struct strings lines = strings_split(buf_text(&content), " \t\r\n");
        list = strings_join(&lines, ",");
    }
    if (!expand(list, &names))
        return false;
    if (sorted)
        hostlist_sort(&names);
    fprintf(out, "%s\n", hostlist_fold(&names));
    return true;
}

bool show_hostlist(struct controller *controller, const char *name)
{
    (void)controller;
    return print_folded(controller->out, name, false);
}

bool show_sorted_hostlist(struct controller *controller, const char *name)
{
    (void)controller;
    return print_folded(controller->out, name, true);
}

/* The nodes on a host, which is this one unless it is named. */
bool show_aliases(struct controller *controller, const char *name)
{
    const struct site *site = controller_read(controller)->site;
    struct numbers nodes =
        nodes_on_host(site, text_or(name, host_names_of_node(site, host_names_current(site))));

    if (nodes.count)
        fprintf(controller->out, "%s\n", list_join(node, &nodes, " ", site->nodes.items[*node].name));
    return true;
}

/* ---- show node ---- */

static const char *specialization_text(const struct hardware *hardware)
{
    struct numbers cpus = specialization_cpus(&hardware->kept, hardware);
    struct buf text = {0};

    if (cpus.count)
        buf_format(&text, "CoreSpecCount=%" PRId64 " CPUSpecList=%s ",
                   hardware->kept.cpus / hardware_cpus_per_core(hardware),
                   ranges_size(&hardware->kept.listed_cpus) == (int64_t)cpus.count ? hardware->kept.list_text
                                                                                   : numbers_fold(&cpus));
    if (hardware->kept.memory)
        buf_format(&text, "MemSpecLimit=%" PRId64, hardware->kept.memory);
    return buf_text(&text);
}

static void add_hardware(struct shown_record *record, const struct controller *controller,
                         const struct node *node, const struct node_load *load, struct node_contact contact,
                         bool has_booted)
{
    const struct hardware *hardware = node->hardware;

    record_line(record, "NodeName=%s %sCoresPerSocket=%" PRId64 " ", node->name,
                has_booted ? "Arch=x86_64 " : "", hardware->cores_per_socket);
    record_line(record, "CPUAlloc=%" PRId64 " CPUEfctv=%" PRId64 " CPUTot=%" PRId64 " CPULoad=%" PRId64 ".00",
                load->cpus, hardware->cpus - hardware->kept.cpus, hardware->cpus, load->cpus);
    record_line(record, "AvailableFeatures=%s", list_or(&hardware->features, "(null)"));
    record_line(record, "ActiveFeatures=%s", list_or(&hardware->features, "(null)"));
    record_line(record, "Gres=%s", or_null(slurm_gres_text(controller->session->engine->site, hardware)));
    if (controller->detail)
        record_line(record, "GresDrain=N/A");
    if (controller->detail && hardware->gres.count)
        record_line(record, "GresUsed=%s",
                    or_null(slurm_gres_used_text(controller->session->engine->site, hardware, load)));
    const char *version = slurm_release(controller->session->engine->site)->version;
    record_line(record, "NodeAddr=%s NodeHostName=%s Port=%" PRId64 " %s", contact.address, contact.host_name,
                contact.port, has_booted ? text_format("Version=%s", version) : "");
    if (has_booted)
        record_line(record, "OS=Linux 6.1.0 #1 SMP ");
    record_line(record,
                "RealMemory=%" PRId64 " AllocMem=%" PRId64 " FreeMem=%s Sockets=%" PRId64 " Boards=%" PRId64,
                hardware->memory, load->memory,
                has_booted ? text_of_number(larger_of(0, hardware->memory - load->memory)) : "N/A",
                hardware->sockets, hardware->boards);
    if (hardware->kept.cpus || hardware->kept.memory)
        record_line(record, "%s", specialization_text(hardware));
}

static void print_node(const struct controller *controller, int64_t index, const struct node_status *status,
                       struct contact_book *contacts)
{
    struct engine *engine = controller->session->engine;
    const struct site *site = engine->site;
    const struct node *node = &site->nodes.items[index];
    const struct node_load *load = &engine_occupancy(engine)->nodes[index];
    const char *started = slurm_time_text(engine->cluster.clock.origin / MILLISECONDS, engine->now);
    struct tres used = slurm_node_use(node->hardware, load);
    struct strings states = slurm_node_state_words(status), partitions = {0};
    struct shown_record record = {.one_line = controller->one_line};
    bool has_booted = slurm_node_has_booted(status);
    const char *booted = has_booted ? started : "None";

    add_hardware(&record, controller, node, load, node_contact(contacts, node), has_booted);
    record_line(
        &record,
        "State=%s ThreadsPerCore=%" PRId64 " TmpDisk=%" PRId64 " Weight=%" PRId64 " Owner=%s MCS_label=N/A",
        strings_join(&states, "+"), node->hardware->threads_per_core, node->hardware->tmp_disk,
        node->hardware->weight,
        status->owner ? text_format("%s(%" PRId64 ")", status->owner, user_id(status->owner)) : "N/A");
    struct tres configured = slurm_node_offer(site, index, &partitions);
    if (partitions.count)
        record_line(&record, "Partitions=%s ", strings_join(&partitions, ","));
    record_line(&record, "BootTime=%s SlurmdStartTime=%s", booted, booted);
    record_line(&record, "LastBusyTime=%s ResumeAfterTime=None", has_booted ? started : "Unknown");
    record_line(&record, "CfgTRES=%s", slurm_tres_text(site, &configured, NULL));
    record_line(&record, "AllocTRES=%s", text_or(slurm_tres_text(site, &used, NULL), ""));
    record_line(&record, "CurrentWatts=0 AveWatts=0");
    record_line(&record, "%s", "");
    if (node->reason)
        record_line(&record, "Reason=%s [%s@%s]", node->reason, text_or(node->reason_user, "slurm"),
                    node->reason_time ? slurm_time_text(node->reason_time, engine->now) : started);
    if (node->comment)
        record_line(&record, "Comment=%s", node->comment);
    if (status->reservation)
        record_line(&record, "ReservationName=%s", status->reservation);
    record_print(controller->out, &record);
}

bool show_nodes(struct controller *controller, const char *name)
{
    struct engine *engine = controller_read(controller);
    const struct node_status *statuses = slurm_node_statuses(engine);
    struct strings names = {0};
    struct numbers found = {0};
    struct contact_book contacts = {engine->site};

    if (name && !expand(name, &names))
        return false;
    for (size_t i = 0; !name && i < engine->site->nodes.count; i++)
        if (controller->future || !engine->site->nodes.items[i].future)
            list_add(&names, engine->site->nodes.items[i].name);
    list_each(host, &names) {
        int64_t index = site_node_index(engine->site, *host);
        if (index >= 0 && engine->site->nodes.items[index].future && !controller->future)
            index = -1;
        if (index >= 0)
            list_add(&found, index);
        if (index >= 0 && !controller->json)
            print_node(controller, index, &statuses[index], &contacts);
        else if (!controller->json && !controller->quiet)
            fprintf(controller->out, "Node %s not found\n", *host);
    }
    if (controller->json)
        slurm_json_print_nodes(controller_document(controller), &found);
    return found.count == names.count;
}

/* ---- update NodeName=... ---- */

#define UNKNOWN_KEY "Update of this parameter is not supported: %s\nRequest aborted"

enum transition {
    TO_SAME,
    TO_DRAINED,
    TO_FAILING,
    TO_DOWN,
    TO_RESUMED,
    TO_UNDRAINED,
    TO_IDLE,
    TO_FUTURE,
    TO_IMPOSSIBLE,
    TO_UNSUPPORTED
};

struct node_update {
    const char *names, *reason, *active_features;
    enum transition transition;
    struct settings others;               /* by the site file's keys */
    struct strings host_names, addresses; /* one for each node, or none */
};

static bool read_transition(struct node_update *update, const struct assignment *change)
{
    static const struct {
        const char *name;
        enum transition transition;
    } states[] = {
        {"DRAIN", TO_DRAINED},
        {"FAIL", TO_FAILING},
        {"DOWN", TO_DOWN},
        {"RESUME", TO_RESUMED},
        {"UNDRAIN", TO_UNDRAINED},
        {"IDLE", TO_IDLE},
        {"NoResp", TO_UNSUPPORTED},
        {"FUTURE", TO_FUTURE},
        {"POWER_DOWN", TO_UNSUPPORTED},
        {"POWER_UP", TO_UNSUPPORTED},
        {"ALLOCATED", TO_IMPOSSIBLE},
        {"MIXED", TO_IMPOSSIBLE},
        {"UNKNOWN", TO_IMPOSSIBLE},
        {"CANCEL_REBOOT", TO_IMPOSSIBLE},
    };

    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (keyword_matches(change->value, states[i].name, 3)) {
            update->transition = states[i].transition;
            return update->transition != TO_UNSUPPORTED ||
                   console_fail("mocksched does not support %s", change->word);
        }
    return console_fail("Invalid input: %s\nRequest aborted\n"
                        "Valid states are: NoResp DRAIN FAIL FUTURE RESUME POWER_DOWN POWER_UP UNDRAIN\n"
                        "Not all states are valid given a node's prior state",
                        change->word);
}

static bool read_node_change(struct node_update *update, const struct assignment *change)
{
    static const struct setting keys[] = {
        {"AvailableFeatures", "Features"},
        {"Features", "Features"},
        {"Comment", "Comment"},
        {"Gres", "Gres"},
        {"Weight", "Weight"},
    };

    if (!change->value)
        return complain("Invalid input: %s  Request aborted", change->word);
    if (change->sign)
        return console_fail(UNKNOWN_KEY, change->word);
    if (keyword_matches(change->key, "Weight", 1) && !text_is_digits(change->value))
        return complain("Invalid value %s for Weight", change->word);
    if (keyword_matches(change->key, "ActiveFeatures", 2)) {
        update->active_features = change->value;
        return true;
    }
    if (keyword_matches(change->key, "State", 1))
        return read_transition(update, change);
    if (keyword_matches(change->key, "NodeName", 1) || text_equal_nocase(change->key, "Nodes")) {
        update->names = change->value;
        return true;
    }
    if (keyword_matches(change->key, "Reason", 1)) {
        struct strings unquoted = strings_split(change->value, "\"");
        update->reason = strings_join(&unquoted, "");
        return true;
    }
    for (const struct setting *key = keys; key < keys + COUNT_OF(keys); key++)
        if (keyword_matches(change->key, key->name, 1)) {
            settings_set(&update->others, key->value, change->value);
            return true;
        }
    if (keyword_matches(change->key, "NodeAddr", 5))
        return expand(change->value, &update->addresses);
    if (keyword_matches(change->key, "NodeHostName", 5))
        return expand(change->value, &update->host_names);
    if (text_is_among(change->key, "CpuBind Extra InstanceId InstanceType ResumeAfter"))
        return console_fail("mocksched does not support %s", change->word);
    return console_fail(UNKNOWN_KEY, change->word);
}

/* A node has one list of features here, so those that are active must be all that it has. */
static const char *check_features(const struct node *node, const struct node_update *update)
{
    const char *given = settings_get(&update->others, "Features");
    struct strings available = given ? strings_split(given, ",") : node->hardware->features;
    struct strings active =
        update->active_features ? strings_split(update->active_features, ",") : node->hardware->features;

    list_each(feature, &active)
        if (!strings_contain(&available, *feature))
            return "Active features not subset of available features";
    return update->active_features && active.count < available.count
               ? "mocksched does not support features that are available but not active"
               : NULL;
}

/* Names that are not in GresTypes are dropped. Devices can all be taken away, but their number not changed.
 */
static const char *change_gres(const struct site *site, struct node *node, const char *value)
{
    struct strings pieces = strings_split(value, ","), known = {0};
    struct node changed = *node;

    list_each(piece, &pieces)
        if (strings_contain(&site->gres_types, text_slice(*piece, strcspn(*piece, ":"))))
            list_add(&known, *piece);
    const char *error = site_set_node(&changed, "Gres", strings_join(&known, ","));
    if (error)
        return error;
    list_each(gres, &changed.hardware->gres) {
        int64_t count = gres_total(changed.hardware, gres->name, NULL);
        if (!node->hardware->gres.count || (count && gres_has_devices(node->hardware, gres->name) &&
                                            count != gres_total(node->hardware, gres->name, NULL)))
            return "Invalid generic resource (gres) specification";
    }
    *node = changed;
    return NULL;
}

static const char *change_node(struct node *node, bool is_busy, const struct node_update *update,
                               const struct session *session)
{
    enum transition transition = update->transition;

    if (transition == TO_IMPOSSIBLE || (transition == TO_RESUMED && node_takes_jobs(node)) ||
        (transition == TO_IDLE && (is_busy || node->future)) || (transition == TO_FUTURE && is_busy))
        return "Invalid node state specified";
    const char *flaw = check_features(node, update);
    if (flaw)
        return flaw;
    list_each(setting, &update->others) {
        const char *error = text_equal(setting->name, "Gres")
                                ? change_gres(session->engine->site, node, setting->value)
                                : site_set_node(node, setting->name, setting->value);
        if (error)
            return error;
    }
    if (transition == TO_DRAINED || transition == TO_FAILING) {
        node->drained = true;
        node->failing = transition == TO_FAILING;
    }
    if (transition == TO_DOWN || transition == TO_FUTURE) {
        node->down = transition == TO_DOWN;
        node->future = transition == TO_FUTURE;
    }
    if (transition == TO_RESUMED || transition == TO_IDLE)
        node->down = node->drained = node->failing = node->future = false;
    if (transition == TO_UNDRAINED && !node->failing)
        node->drained = false;
    if (!node->down && !node->drained) {
        node->reason = node->reason_user = NULL;
        node->reason_time = 0;
    } else if (!text_empty(update->reason)) {
        node->reason = update->reason;
        node->reason_user = session->user;
        node->reason_time = session->engine->now;
    }
    return NULL;
}

static void change_contact(const struct site *site, struct node *node, const struct node_update *update,
                           size_t place)
{
    if (!update->addresses.count && !update->host_names.count)
        return;
    /* A new host name leaves the address as it was. */
    site_set_node(node, "NodeAddr",
                  update->addresses.count ? update->addresses.items[place]
                                          : node_contact(&(struct contact_book){site}, node).address);
    if (update->host_names.count)
        site_set_node(node, "NodeHostname", update->host_names.items[place]);
}

bool update_nodes(struct controller *controller, const struct strings *words)
{
    struct node_update update = {0};
    struct strings names = {0};

    list_each(word, words) {
        struct assignment change = assignment_parse(*word);
        if (!read_node_change(&update, &change))
            return false;
    }
    if ((update.transition == TO_DRAINED || update.transition == TO_FAILING ||
         update.transition == TO_DOWN) &&
        text_empty(update.reason))
        return console_fail("You must specify a reason when DOWNING or DRAINING a node. Request denied");
    if (!update.transition && !update.reason && !update.others.count && !update.active_features &&
        !update.addresses.count && !update.host_names.count)
        return console_fail("No changes specified");
    struct site *site = site_copy(controller_write(controller)->site);
    const struct node_load *loads = engine_occupancy(controller->session->engine)->nodes;
    const char *error = NULL;
    if (!session_is_administrator(controller->session))
        return console_fail("slurm_update error: Invalid user id");
    for (size_t i = 0; text_equal_nocase(update.names, "ALL") && i < site->nodes.count; i++)
        list_add(&names, site->nodes.items[i].name);
    if (!names.count && (!hostlist_expand(text_or(update.names, ""), &names, NULL) || !names.count))
        error = "Invalid node name specified";
    if ((update.addresses.count && update.addresses.count != names.count) ||
        (update.host_names.count && update.host_names.count != names.count))
        return console_fail("slurm_update error: Invalid node name specified");
    list_each(name, &names) {
        int64_t index = node_or_host_index(site, *name);
        if (index < 0) {
            error = "Invalid node name specified";
            continue;
        }
        struct node *node = &site->nodes.items[index];
        change_contact(site, node, &update, (size_t)(name - names.items));
        error = text_or(change_node(node, loads[index].cpus > 0, &update, controller->session), error);
    }
    controller_save_site(controller, site);
    return !error || console_fail("slurm_update error: %s", error);
}
