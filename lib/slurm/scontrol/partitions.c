/* scontrol show partitions */
#include <inttypes.h>
#include <stdio.h>

#include "slurm/json/documents.h"
#include "slurm/scontrol/controller.h"
#include "slurm/text/names.h"
#include "slurm/text/tres.h"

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
        return text_format("Deny%s=%s", kind, text_lower(strings_join(denied, ",")));
    return text_format("Allow%s=%s", kind, allowed->count ? text_lower(strings_join(allowed, ",")) : "ALL");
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

static const char *over_time_text(struct optional limit)
{
    if (!limit.is_set)
        return "NONE";
    return count_or_unlimited(limit.value == UNLIMITED ? UNLIMITED : limit.value / MINUTE);
}

/* With those that its nodes keep from jobs. */
static int64_t cpus_of(const struct site *site, const struct partition *partition)
{
    int64_t cpus = 0;

    list_each(node, &partition->nodes)
        cpus += site->nodes.items[*node].hardware->cpus;
    return cpus;
}

static void print_partition(const struct controller *controller, const struct site *site,
                            const struct partition *partition)
{
    const struct memory_policy *memory = &partition->memory;
    const char *alternate = partition->alternate;
    struct tres tres = slurm_partition_tres(site, partition);
    struct shown_record record = {.one_line = controller->one_line};

    record_line(&record, "PartitionName=%s", partition->name);
    record_line(&record, "AllowGroups=%s %s %s", list_or(&partition->allow_groups, "ALL"),
                access_text("Accounts", &partition->allow_accounts, &partition->deny_accounts),
                access_text("Qos", &partition->allow_qos, &partition->deny_qos));
    record_line(&record, "AllocNodes=%s%s%s Default=%s QoS=%s", text_or(partition->submit_hosts, "ALL"),
                alternate ? " Alternate=" : "", text_or(alternate, ""), yes_no(partition->is_default),
                text_or(partition->qos, "N/A"));
    record_line(&record,
                "DefaultTime=%s DisableRootJobs=%s ExclusiveUser=%s ExclusiveTopo=%s GraceTime=%s Hidden=%s",
                partition->default_time ? duration_clock(partition->default_time) : "NONE",
                yes_no(partition->disables_root_jobs || site->disables_root_jobs),
                yes_no(partition->exclusive_user), other(partition, "ExclusiveTopo", "NO"),
                text_of_number(partition->grace_time), yes_no(partition->hidden));
    record_line(
        &record, "MaxNodes=%s MaxTime=%s MinNodes=%" PRId64 " LLN=%s MaxCPUsPerNode=%s MaxCPUsPerSocket=%s",
        count_or_unlimited(partition->max_nodes), duration_clock(partition->max_time), partition->min_nodes,
        yes_no(partition->least_loaded_first), count_or_unlimited(partition->max_cpus_per_node),
        count_or_unlimited(partition->max_cpus_per_socket));
    record_line(&record, "Nodes=%s", or_null(partition->node_names));
    record_line(&record,
                "PriorityJobFactor=%" PRId64 " PriorityTier=%" PRId64
                " RootOnly=%s ReqResv=%s OverSubscribe=%s",
                partition->priority_factor, partition->priority_tier, yes_no(partition->root_only),
                yes_no(partition->needs_reservation), partition_oversubscribe_text(partition));
    record_line(&record, "OverTimeLimit=%s PreemptMode=%s", over_time_text(partition->over_time_limit),
                preempt_mode_text(preempt_mode_or_usual(site, partition->preempt_mode)));
    record_line(&record, "State=%s TotalCPUs=%" PRId64 " TotalNodes=%zu SelectTypeParameters=%s",
                slurm_partition_state_name(partition->state), cpus_of(site, partition),
                partition->nodes.count, consumables_text(partition->consumables));
    record_line(&record, "JobDefaults=%s", job_defaults(partition));
    struct setting usual = memory_setting("Def", memory->default_per_cpu, memory->default_per_node);
    struct setting most = memory_setting("Max", memory->max_per_cpu, memory->max_per_node);
    record_line(&record, "%s=%s %s=%s", usual.name, usual.value, most.name, most.value);
    record_line(&record, "TRES=%s", or_null(slurm_tres_text(site, &tres, NULL)));
    if (partition->billing_text)
        record_line(&record, "TRESBillingWeights=%s", partition->billing_text);
    record_print(controller->out, &record);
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
        slurm_json_print_partitions(controller_document(controller), &found);
        return found.count || !name;
    }
    list_each(index, &found)
        print_partition(controller, site, &site->partitions.items[*index]);
    if (!found.count && !controller->quiet)
        fprintf(controller->out, "%s\n",
                name ? text_format("Partition %s not found", name) : "No partitions in the system");
    return found.count || !name;
}
