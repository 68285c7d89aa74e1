/* scontrol create, update and delete PartitionName=... */
#include <string.h>

#include "base/fail.h"
#include "site/file.h"
#include "site/items.h"
#include "slurm/cli/console.h"
#include "slurm/scontrol/controller.h"
#include "slurm/submit/values.h"

static const char no_such_partition[] = "Invalid partition name specified";

/* scontrol takes other spellings than slurm.conf, so each value is checked here and put into the site file's
 * form. */
enum value_form {
    FORM_TEXT,
    FORM_COUNT,
    FORM_MINUTES,
    FORM_NODE_COUNT,
    FORM_DURATION,
    FORM_YES_NO,
    FORM_STATE,
    FORM_SHARING,
    FORM_PREEMPT_MODE
};

static const struct partition_key {
    const char *name;
    size_t shortest;
    enum value_form form;
} keys[] = {
    {"AllocNodes", 6},
    {"AllowAccounts", 6},
    {"AllowGroups", 6},
    {"AllowQos", 6},
    {"Alternate", 3},
    {"CpuBind", 7},
    {"Default", 7, FORM_YES_NO},
    {"DefaultTime", 8, FORM_DURATION},
    {"DefMemPerCPU", 10, FORM_COUNT},
    {"DefMemPerNode", 10, FORM_COUNT},
    {"DenyAccounts", 5},
    {"DenyQos", 5},
    {"DisableRootJobs", 1, FORM_YES_NO},
    {"ExclusiveUser", 1, FORM_YES_NO},
    {"ExclusiveTopo", 10, FORM_YES_NO},
    {"GraceTime", 5, FORM_COUNT},
    {"Hidden", 1, FORM_YES_NO},
    {"JobDefaults", 4},
    {"LLN", 1, FORM_YES_NO},
    {"MaxCPUsPerNode", 4, FORM_NODE_COUNT},
    {"MaxCPUsPerSocket", 11, FORM_NODE_COUNT},
    {"MaxMemPerCPU", 10, FORM_COUNT},
    {"MaxMemPerNode", 10, FORM_COUNT},
    {"MaxNodes", 4, FORM_NODE_COUNT},
    {"MaxTime", 4, FORM_DURATION},
    {"MinNodes", 2, FORM_NODE_COUNT},
    {"Nodes", 5},
    {"OverSubscribe", 5, FORM_SHARING},
    {"OverTimeLimit", 5, FORM_MINUTES},
    {"PowerDownOnIdle", 1, FORM_YES_NO},
    {"PreemptMode", 3, FORM_PREEMPT_MODE},
    {"Priority", 3, FORM_COUNT},
    {"PriorityJobFactor", 9, FORM_COUNT},
    {"PriorityTier", 9, FORM_COUNT},
    {"QOS", 3},
    {"ReqResv", 3, FORM_YES_NO},
    {"RootOnly", 3, FORM_YES_NO},
    {"Shared", 2, FORM_SHARING},
    {"State", 2, FORM_STATE},
    {"TRESBillingWeights", 1},
};

/* ---- Reading values. Each reader gives NULL after a complaint ---- */

/* The first of `choices` that begins with `typed`. */
static const char *complete(const char *typed, const char *choices)
{
    struct strings names = strings_split(choices, " ");

    list_each(name, &names)
        if (keyword_matches(typed, *name, 1))
            return *name;
    return NULL;
}

static const char *refuse_choice(const struct assignment *change, const char *name, const char *choices)
{
    complain("Invalid input: %s", change->word);
    if (choices)
        complain("Acceptable %s values are %s", name, choices);
    return NULL;
}

static const char *read_sharing(const struct assignment *change)
{
    const char *count = strchr(change->value, ':');
    const char *mode =
        complete(text_slice(change->value, strcspn(change->value, ":")), "NO EXCLUSIVE YES FORCE");

    if (!mode)
        return refuse_choice(change, "OverSubscribe", "NO, EXCLUSIVE, YES:#, and FORCE:#");
    if (text_equal(count, ":0") && text_is_among(mode, "YES FORCE"))
        return "EXCLUSIVE";
    return text_is_among(mode, "YES FORCE") ? text_format("%s%s", mode, text_or(count, ":4")) : mode;
}

static const char *read_node_count(const struct partition_key *key, const char *value)
{
    int64_t count = 0;

    if (text_is_among(value, "UNLIMITED INFINITE"))
        return "UNLIMITED";
    const char *complaint = slurm_parse_count_range(value, key->name, &count, &(int64_t){0});
    if (complaint)
        complain("%s", complaint);
    return complaint ? NULL : text_of_number(count);
}

static const char *read_value(const struct partition_key *key, const struct assignment *change)
{
    const char *value = change->value, *choice = NULL;
    struct strings modes = strings_split(value, ",");

    switch (key->form) {
    case FORM_TEXT:
        return value;
    case FORM_COUNT:
    case FORM_MINUTES:
        if (text_is_digits(value) ||
            (key->form == FORM_MINUTES && text_is_among(value, "UNLIMITED INFINITE")))
            return value;
        complain("Invalid %s value: %s", key->name, value);
        return NULL;
    case FORM_NODE_COUNT:
        return read_node_count(key, value);
    case FORM_DURATION:
        if (duration_parse_clock(value, &(int64_t){0}))
            return value;
        complain("Invalid input %s", change->word);
        return NULL;
    case FORM_YES_NO:
        choice = complete(value, "YES NO");
        return choice ? choice : refuse_choice(change, key->name, "YES and NO");
    case FORM_STATE:
        choice = complete(value, "UP DOWN DRAIN INACTIVE");
        return choice ? choice : refuse_choice(change, key->name, "UP, DOWN, DRAIN and INACTIVE");
    case FORM_SHARING:
        return read_sharing(change);
    case FORM_PREEMPT_MODE:
        list_each(mode, &modes)
            if (!text_is_among(*mode, "off cluster cancel requeue suspend on gang within"))
                return refuse_choice(change, key->name, NULL);
        return value;
    }
    return NULL;
}

/* ---- Reading the command ---- */

struct partition_update {
    const char *name;
    struct {
        LIST_OF(struct assignment); /* under the site file's keys */
    } changes;
};

static void add_change(struct partition_update *update, struct assignment change, const char *key,
                       const char *value)
{
    change.key = key;
    change.value = value;
    list_add(&update->changes, change);
}

static bool add_job_defaults(struct partition_update *update, const struct assignment *change)
{
    struct strings items = strings_split(change->value, ",");

    add_change(update, *change, "DefCpuPerGPU", "0");
    add_change(update, *change, "DefMemPerGPU", "0");
    list_each(item, &items) {
        struct assignment part = assignment_parse(*item);
        if (!part.value || !text_is_among(part.key, "DefCpuPerGPU DefMemPerGPU"))
            return console_fail("slurm_update error: Invalid JobDefaults specification");
        add_change(update, *change, part.key, part.value);
    }
    return true;
}

static bool read_change(struct partition_update *update, const struct assignment *change)
{
    if (!change->value)
        return complain("Invalid input: %s  Request aborted", change->word);
    if (keyword_matches(change->key, "PartitionName", 2)) {
        update->name = change->value;
        return true;
    }
    for (const struct partition_key *key = keys; key < keys + COUNT_OF(keys); key++) {
        if (!keyword_matches(change->key, key->name, key->shortest))
            continue;
        if (text_equal(key->name, "JobDefaults"))
            return add_job_defaults(update, change);
        const char *value = read_value(key, change);
        add_change(update, *change, key->name, value);
        return value;
    }
    complain("Update of this parameter is not supported: %s\n", change->word);
    return complain("Request aborted");
}

/* ---- Changing the site ---- */

/* `failure` begins the message about what only the controller could tell. */
static bool change_partition(struct site *site, struct partition *partition, const struct assignment *change,
                             const char *failure)
{
    bool is_nodes = text_equal(change->key, "Nodes");

    if (text_equal(change->key, "QOS") && *change->value && !site_qos(site, change->value))
        return console_fail("%s: Invalid qos specification", failure);
    if (!site_set(site, &partition_line, partition, change->key,
                  is_nodes ? assignment_edit_nodes(change, site, &partition->nodes) : change->value))
        return true;
    if (is_nodes)
        return console_fail("%s: Invalid node name specified", failure);
    return complain("Invalid input %s", change->word);
}

static bool edit_partition(struct controller *controller, const struct strings *words, bool creates)
{
    const char *failure = creates ? "Error creating the partition" : "slurm_update error";
    struct partition_update update = {0};

    list_each(word, words) {
        struct assignment change = assignment_parse(*word);
        if (!read_change(&update, &change))
            return false;
    }
    if (!creates && !update.changes.count)
        return complain("No changes specified");
    struct site *site = site_copy(controller_write(controller)->site);
    if (!session_is_administrator(controller->session))
        return console_fail("%s: Invalid user id", failure);
    struct partition *partition = (struct partition *)site_partition(site, text_or(update.name, ""));
    if (text_empty(update.name) || text_equal_nocase(update.name, "DEFAULT") ||
        creates == (partition != NULL))
        return console_fail("%s: %s", failure, no_such_partition);
    if (creates) {
        partition = site_add(site, &partition_line);
        partition->name = update.name;
        partition->min_nodes = 1;
    }
    list_each(change, &update.changes)
        if (!change_partition(site, partition, change, failure))
            return false;
    controller_save_site(controller, site);
    return true;
}

bool create_partition(struct controller *controller, const struct strings *words)
{
    return edit_partition(controller, words, true);
}

bool update_partition(struct controller *controller, const struct strings *words)
{
    return edit_partition(controller, words, false);
}

bool delete_partition(struct controller *controller, const struct assignment *name)
{
    struct engine *engine = controller_write(controller);
    struct site *site = site_copy(engine->site);
    const struct partition *partition = site_partition(site, name->value);
    const char *error = partition ? NULL : no_such_partition;
    struct jobs jobs = store_find_jobs(engine->store, &(struct job_filter){.active_only = true});

    list_each(job, &jobs)
        if (strings_contain(&(*job)->request.partitions, name->value))
            error = "Partition is in use";
    if (!session_is_administrator(controller->session))
        error = "Invalid user id";
    if (error)
        return console_fail("delete_partition %s: %s", name->word, error);
    list_remove(&site->partitions, (size_t)(partition - site->partitions.items));
    controller_save_site(controller, site);
    return true;
}
