/* scontrol on partitions. */
#include <inttypes.h>
#include <stdio.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "site/edit.h"
#include "site/file.h"
#include "slurm/console.h"
#include "slurm/control/controller.h"
#include "slurm/json/documents.h"
#include "slurm/names.h"
#include "slurm/tres.h"

static const char no_such_partition[] = "Invalid partition name specified";

static const char *yes_no(bool truth)
{
    return truth ? "YES" : "NO";
}

static const char *other(const struct partition *partition, const char *key, const char *fallback)
{
    const char *value = settings_get(&partition->other, key);

    return text_empty(value) ? fallback : text_upper(value);
}

static const char *access_text(const char *kind, const struct strings *allowed, const struct strings *denied)
{
    if (!allowed->count && denied->count)
        return text_format("Deny%s=%s", kind, strings_join(denied, ","));
    return text_format("Allow%s=%s", kind, list_or(allowed, "ALL"));
}

static const char *memory_text(const char *kind, int64_t per_cpu, int64_t per_node)
{
    if (per_cpu)
        return text_format("%sMemPerCPU=%s", kind, count_or_unlimited(per_cpu));
    return text_format("%sMemPerNode=%s", kind, count_or_unlimited(per_node ? per_node : UNLIMITED));
}

static const char *job_defaults(const struct partition *partition)
{
    struct strings defaults = {0};

    if (partition->default_cpus_per_gpu)
        list_add(&defaults, text_format("DefCpuPerGPU=%" PRId64, partition->default_cpus_per_gpu));
    if (partition->memory.default_per_gpu)
        list_add(&defaults, text_format("DefMemPerGPU=%" PRId64, partition->memory.default_per_gpu));
    return list_or(&defaults, "(null)");
}

static void print_partition(const struct controller *controller, const struct site *site,
                            const struct partition *partition)
{
    const struct memory_policy *memory = &partition->memory;
    const char *alternate = settings_get(&partition->other, "Alternate");
    struct tres tres = slurm_nodes_tres(site, &partition->nodes, partition);
    struct record record = {.one_line = controller->one_line};

    record_line(&record, "PartitionName=%s", partition->name);
    record_line(&record, "AllowGroups=%s %s %s", list_or(&partition->allow_groups, "ALL"),
                access_text("Accounts", &partition->allow_accounts, &partition->deny_accounts),
                access_text("Qos", &partition->allow_qos, &partition->deny_qos));
    record_line(&record, "AllocNodes=%s%s%s Default=%s QoS=%s",
                text_or(settings_get(&partition->other, "AllocNodes"), "ALL"), alternate ? " Alternate=" : "",
                text_or(alternate, ""), yes_no(partition->is_default), text_or(partition->qos, "N/A"));
    record_line(&record,
                "DefaultTime=%s DisableRootJobs=%s ExclusiveUser=%s ExclusiveTopo=%s GraceTime=%s Hidden=%s",
                partition->default_time ? duration_clock(partition->default_time) : "NONE",
                other(partition, "DisableRootJobs", "NO"), other(partition, "ExclusiveUser", "NO"),
                other(partition, "ExclusiveTopo", "NO"), other(partition, "GraceTime", "0"),
                yes_no(partition->hidden));
    record_line(
        &record, "MaxNodes=%s MaxTime=%s MinNodes=%" PRId64 " LLN=%s MaxCPUsPerNode=%s MaxCPUsPerSocket=%s",
        count_or_unlimited(partition->max_nodes), duration_clock(partition->max_time), partition->min_nodes,
        yes_no(partition->least_loaded_first), count_or_unlimited(partition->max_cpus_per_node),
        other(partition, "MaxCPUsPerSocket", "UNLIMITED"));
    record_line(&record, "Nodes=%s", or_null(partition->node_names));
    record_line(
        &record,
        "PriorityJobFactor=%" PRId64 " PriorityTier=%" PRId64 " RootOnly=%s ReqResv=%s OverSubscribe=%s",
        partition->priority_factor, partition->priority_tier, yes_no(partition->root_only),
        yes_no(partition->needs_reservation),
        text_upper(text_or(key_get(key_find(partition_line.keys, "OverSubscribe"), partition), "NO")));
    record_line(&record, "OverTimeLimit=%s PreemptMode=%s", other(partition, "OverTimeLimit", "NONE"),
                other(partition, "PreemptMode", "OFF"));
    record_line(&record, "State=%s TotalCPUs=%" PRId64 " TotalNodes=%zu SelectTypeParameters=%s",
                slurm_partition_state_name(partition->state), tres.cpus, partition->nodes.count,
                other(partition, "SelectTypeParameters", "NONE"));
    record_line(&record, "JobDefaults=%s", job_defaults(partition));
    record_line(&record, "%s %s", memory_text("Def", memory->default_per_cpu, memory->default_per_node),
                memory_text("Max", memory->max_per_cpu, memory->max_per_node));
    record_line(&record, "TRES=%s", or_null(slurm_tres_text(site, &tres, NULL)));
    if (partition->billing_text)
        record_line(&record, "TRESBillingWeights=%s", partition->billing_text);
    record_print(&record);
}

bool show_partitions(struct controller *controller, const char *name)
{
    const struct site *site = controller_read(controller)->site;
    struct numbers found = {0};

    list_each(partition, &site->partitions)
        if ((!name || text_equal(name, partition->name)) &&
            (!partition->hidden || controller->all || controller_is_operator(controller)))
            list_add(&found, partition - site->partitions.items);
    if (controller->json) {
        slurm_json_print_partitions(controller->session, &found);
        return found.count || !name;
    }
    list_each(index, &found)
        print_partition(controller, site, &site->partitions.items[*index]);
    if (!found.count && !controller->quiet)
        puts(name ? text_format("Partition %s not found", name) : "No partitions in the system");
    return found.count || !name;
}

/* ---- Changes ---- */

static const struct key_row *find_key(const char *name)
{
    const struct key_row *exact = key_find(partition_line.keys, name);

    for (const struct key_row *row = partition_line.keys; !exact && row->name; row++)
        if (keyword_matches(name, row->name, 2))
            return row;
    return exact;
}

static const char *edited_nodes(const struct site *site, const struct partition *partition,
                                const struct assignment *change)
{
    struct strings given = {0};
    struct strings kept = {0};

    if (!change->sign || !hostlist_expand(change->value, &given, NULL))
        return change->value;
    list_each(index, &partition->nodes)
        if (!strings_contain(&given, site->nodes.items[*index].name))
            list_add(&kept, site->nodes.items[*index].name);
    list_each(name, &given)
        if (change->sign == '+')
            list_add(&kept, *name);
    hostlist_sort(&kept);
    return hostlist_fold(&kept);
}

/* `failure` begins the message about what only the controller could tell. */
static bool change_partition(struct site *site, struct partition *partition, const struct assignment *change,
                             const char *failure)
{
    const struct key_row *row = change->value ? find_key(change->key) : NULL;

    if (!row) {
        complain("Update of this parameter is not supported: %s\n", change->word);
        complain("Request aborted");
        return false;
    }
    bool is_nodes = text_equal(row->name, "Nodes");
    if (text_equal(row->name, "QOS") && *change->value && !site_qos(site, change->value))
        return console_fail("%s: Invalid qos specification", failure);
    if (!site_set(site, &partition_line, partition, row->name,
                  is_nodes ? edited_nodes(site, partition, change) : change->value))
        return true;
    if (is_nodes)
        return console_fail("%s: Invalid node name specified", failure);
    if (text_equal(row->name, "State")) {
        complain("Invalid input: %s", change->word);
        complain("Acceptable State values are UP, DOWN, DRAIN and INACTIVE");
    } else {
        complain("Invalid input %s", change->word);
    }
    return false;
}

static bool edit_partition(struct controller *controller, const struct strings *words, bool creates)
{
    const char *failure = creates ? "Error creating the partition" : "slurm_update error";
    struct site *site = site_copy(controller_write(controller)->site);
    struct strings changes = {0};
    const char *name = NULL;

    list_each(word, words) {
        struct assignment change = assignment_parse(*word);
        if (change.value && keyword_matches(change.key, "PartitionName", 2))
            name = change.value;
        else
            list_add(&changes, *word);
    }
    if (!creates && !changes.count) {
        complain("No changes specified");
        return false;
    }
    if (!session_is_administrator(controller->session))
        return console_fail("%s: Invalid user id", failure);
    struct partition *partition = (struct partition *)site_partition(site, text_or(name, ""));
    if (text_empty(name) || text_equal_nocase(name, "DEFAULT") || creates == (partition != NULL))
        return console_fail("%s: %s", failure, no_such_partition);
    if (creates) {
        partition = site_add(site, &partition_line);
        partition->name = name;
        partition->min_nodes = 1;
    }
    list_each(word, &changes) {
        struct assignment change = assignment_parse(*word);
        if (!change_partition(site, partition, &change, failure))
            return false;
    }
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
