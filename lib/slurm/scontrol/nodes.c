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
#include "engine/scheduler/nodes/occupancy.h"
#include "site/file.h"
#include "site/nodes.h"
#include "slurm/cli/console.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/scontrol/controller.h"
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

/* ---- show node ---- */

static void add_hardware(struct shown_record *record, const struct controller *controller,
                         const struct node *node, const struct node_load *load)
{
    const struct hardware *hardware = node->hardware;

    record_line(record, "NodeName=%s Arch=x86_64 CoresPerSocket=%" PRId64 " ", node->name,
                hardware->cores_per_socket);
    record_line(record, "CPUAlloc=%" PRId64 " CPUEfctv=%" PRId64 " CPUTot=%" PRId64 " CPULoad=%" PRId64 ".00",
                load->cpus, hardware->cpus, hardware->cpus, load->cpus);
    record_line(record, "AvailableFeatures=%s", list_or(&hardware->features, "(null)"));
    record_line(record, "ActiveFeatures=%s", list_or(&hardware->features, "(null)"));
    record_line(record, "Gres=%s", or_null(slurm_node_gres_text(hardware)));
    if (controller->detail)
        record_line(record, "GresDrain=N/A");
    if (controller->detail && hardware->gres.count)
        record_line(record, "GresUsed=%s", or_null(slurm_node_gres_used_text(hardware, load)));
    record_line(record, "NodeAddr=%s NodeHostName=%s Port=6818 Version=%s", node->name, node->name,
                slurm_release(controller->session->engine->site)->version);
    record_line(record, "OS=Linux 6.1.0 #1 SMP ");
    record_line(record,
                "RealMemory=%" PRId64 " AllocMem=%" PRId64 " FreeMem=%" PRId64 " Sockets=%" PRId64
                " Boards=%" PRId64,
                hardware->memory, load->memory, larger_of(0, hardware->memory - load->memory),
                hardware->sockets, hardware->boards);
}

static void print_node(const struct controller *controller, int64_t index, const struct node_status *status)
{
    struct engine *engine = controller->session->engine;
    const struct site *site = engine->site;
    const struct node *node = &site->nodes.items[index];
    const struct node_load *load = &engine_occupancy(engine)->nodes[index];
    const char *started = slurm_time_text(engine->cluster.clock.origin / MILLISECONDS, engine->now);
    struct tres used = {load->cpus, load->memory, 0, 0, load->gpus, load->other};
    struct strings states = slurm_node_state_words(status), partitions = {0};
    struct shown_record record = {.one_line = controller->one_line};

    add_hardware(&record, controller, node, load);
    record_line(&record,
                "State=%s ThreadsPerCore=%" PRId64 " TmpDisk=%" PRId64 " Weight=%" PRId64
                " Owner=N/A MCS_label=N/A",
                strings_join(&states, "+"), node->hardware->threads_per_core, node->hardware->tmp_disk,
                node->hardware->weight);
    struct tres configured = slurm_node_offer(site, index, &partitions);
    if (partitions.count)
        record_line(&record, "Partitions=%s ", strings_join(&partitions, ","));
    record_line(&record, "BootTime=%s SlurmdStartTime=%s", started, started);
    record_line(&record, "LastBusyTime=%s ResumeAfterTime=None", started);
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

    if (name && !expand(name, &names))
        return false;
    for (size_t i = 0; !name && i < engine->site->nodes.count; i++)
        list_add(&names, engine->site->nodes.items[i].name);
    list_each(host, &names) {
        int64_t index = site_node_index(engine->site, *host);
        if (index >= 0)
            list_add(&found, index);
        if (index >= 0 && !controller->json)
            print_node(controller, index, &statuses[index]);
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
    TO_IMPOSSIBLE,
    TO_UNSUPPORTED
};

struct node_update {
    const char *names, *reason, *active_features;
    enum transition transition;
    struct settings others; /* by the site file's keys */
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
        {"FUTURE", TO_UNSUPPORTED},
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
    if (text_is_among(change->key, "CpuBind Extra InstanceId InstanceType NodeAddr NodeHostname ResumeAfter"))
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

static const char *change_node(struct node *node, bool is_busy, const struct node_update *update,
                               const struct session *session)
{
    enum transition transition = update->transition;

    if (transition == TO_IMPOSSIBLE || (transition == TO_RESUMED && !node->down && !node->drained) ||
        (transition == TO_IDLE && is_busy))
        return "Invalid node state specified";
    const char *flaw = check_features(node, update);
    if (flaw)
        return flaw;
    if (!node->hardware->gres.count && !text_empty(settings_get(&update->others, "Gres")))
        return "Invalid generic resource (gres) specification";
    list_each(setting, &update->others) {
        const char *error = site_set_node(node, setting->name, setting->value);
        if (error)
            return error;
    }
    if (transition == TO_DRAINED || transition == TO_FAILING) {
        node->drained = true;
        node->failing = transition == TO_FAILING;
    }
    node->down |= transition == TO_DOWN;
    if (transition == TO_RESUMED || transition == TO_IDLE)
        node->down = node->drained = node->failing = false;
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
    if (!update.transition && !update.reason && !update.others.count && !update.active_features)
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
    list_each(name, &names) {
        int64_t index = site_node_index(site, *name);
        error = text_or(index < 0 ? "Invalid node name specified"
                                  : change_node(&site->nodes.items[index], loads[index].cpus > 0, &update,
                                                controller->session),
                        error);
    }
    controller_save_site(controller, site);
    return !error || console_fail("slurm_update error: %s", error);
}
