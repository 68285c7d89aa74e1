#include <string.h>

#include "base/hostlist.h"
#include "sge/details.h"
#include "sge/qconf/qconf.h"
#include "site/queues.h"
#include "site/resources.h"
#include "site/slot_keys.h"

enum { QUEUE_COLUMN = 22, PARALLEL_ENV_COLUMN = 19 };

/* ---- Queues ---- */

static const struct setting queue_template[] = {
    {"qname", "template"},
    {"hostlist", "NONE"},
    {"seq_no", "0"},
    {"load_thresholds", "np_load_avg=1.75"},
    {"suspend_thresholds", "NONE"},
    {"nsuspend", "1"},
    {"suspend_interval", "00:05:00"},
    {"priority", "0"},
    {"min_cpu_interval", "00:05:00"},
    {"processors", "UNDEFINED"},
    {"qtype", "BATCH INTERACTIVE"},
    {"ckpt_list", "NONE"},
    {"pe_list", "make smp mpi"},
    {"rerun", "FALSE"},
    {"slots", "1"},
    {"tmpdir", "/tmp"},
    {"shell", "/bin/sh"},
    {"prolog", "NONE"},
    {"epilog", "NONE"},
    {"shell_start_mode", "posix_compliant"},
    {"starter_method", "NONE"},
    {"suspend_method", "NONE"},
    {"resume_method", "NONE"},
    {"terminate_method", "NONE"},
    {"notify", "00:00:60"},
    {"owner_list", "NONE"},
    {"user_lists", "NONE"},
    {"xuser_lists", "NONE"},
    {"subordinate_list", "NONE"},
    {"complex_values", "NONE"},
    {"projects", "NONE"},
    {"xprojects", "NONE"},
    {"calendar", "NONE"},
    {"initial_state", "default"},
    {"s_rt", "INFINITY"},
    {"h_rt", "INFINITY"},
    {0},
};

static struct settings template_attributes(void)
{
    struct settings attributes = config_defaults(queue_template);

    for (const char *const *bound = queue_bound_names; *bound; bound++)
        list_add(&attributes, (struct setting){*bound, "INFINITY"});
    return attributes;
}

static const char *time_text(int64_t seconds)
{
    return text_upper(resource_print(RESOURCE_TIME, (double)seconds));
}

static const char *host_list(const char *names)
{
    struct strings hosts = {0};

    if (text_equal_nocase(names, "ALL"))
        return ALL_HOSTS;
    return hostlist_expand(names, &hosts, NULL) ? config_list(&hosts, " ") : names;
}

/* The first host's number, then each that differs from it. */
static const char *slots_text(const struct site *site, struct instance instance)
{
    struct buf text = {0};
    int64_t usual = 0;

    for (size_t i = 0; i < instance.queue->nodes.count; i++) {
        struct node host = site->nodes.items[instance.queue->nodes.items[i]];
        int64_t slots = instance_slots((struct instance){instance.queue, &host});
        if (instance.host && !text_equal(host.name, instance.host->name))
            continue;
        if (!usual) {
            usual = slots;
            buf_add_number(&text, usual);
        } else if (slots != usual) {
            buf_format(&text, ",[%s=%lld]", host.name, (long long)slots);
        }
    }
    return buf_text(&text);
}

static struct settings plain_attributes(const struct site *site, struct instance instance)
{
    const struct partition *queue = instance_values(instance);
    const struct node *host = instance.host;
    const char *type = queue_type_text(queue);
    struct settings attributes = template_attributes();
    struct settings own = config_defaults((const struct setting[]){
        {"qname", queue->name},
        {"hostlist", host ? host->name : host_list(queue->node_names)},
        {"seq_no", resource_print(RESOURCE_INT, (double)queue->sequence)},
        {"load_thresholds", "NONE"},
        {"qtype", text_format(host && !text_equal(type, "NONE") ? "%s " : "%s", type)},
        {"ckpt_list", config_list(&site->checkpoint_envs, " ")},
        {"pe_list", config_list(&queue->parallel_envs, " ")},
        {"slots", slots_text(site, instance)},
        {"shell", "/bin/bash"},
        {"shell_start_mode", "unix_behavior"},
        {"priority", text_of_number(queue->nice)},
        {"notify", time_text(queue->notify_time)},
        {"complex_values", config_pairs(&queue->resources)},
        {"projects", config_list(&queue->allow_accounts, " ")},
        {"xprojects", config_list(&queue->deny_accounts, " ")},
        {"s_rt", time_text(queue->soft_time)},
        {"h_rt", time_text(queue->max_time)},
        {0},
    });

    config_override(&attributes, &own);
    config_override(&attributes, &queue->bounds);
    config_override(&attributes, &queue->other);
    if (host)
        attributes.items[1].name = "hostname";
    return attributes;
}

/* "[node1=2:00:00]" for each host that has another value. The slots have theirs already. */
static void add_overrides(const struct site *site, const struct partition *queue, struct settings *attributes)
{
    struct buf *additions = pool_array(attributes->count, sizeof *additions);

    list_each(index, &queue->nodes) {
        struct instance instance = {queue, &site->nodes.items[*index]};
        if (instance_values(instance) == queue)
            continue;
        struct settings own = plain_attributes(site, instance);
        for (size_t at = 0; at < own.count; at++)
            if (!text_is_among(own.items[at].name, "hostname slots") &&
                !text_equal(text_trim(own.items[at].value), attributes->items[at].value))
                buf_format(&additions[at], ",[%s=%s]", instance.host->name, text_trim(own.items[at].value));
    }
    for (size_t at = 0; at < attributes->count; at++)
        attributes->items[at].value =
            text_format("%s%s", attributes->items[at].value, buf_text(&additions[at]));
}

struct settings queue_attributes(const struct site *site, const struct partition *queue,
                                 const struct node *host)
{
    struct settings attributes = plain_attributes(site, (struct instance){queue, host});

    if (!host && queue->overridden.count)
        add_overrides(site, queue, &attributes);
    return attributes;
}

int show_queues(const struct config_query *query)
{
    struct strings patterns = strings_split(query->names, ", ");
    struct instances queues = {0}; /* without hosts */
    int status = 0;

    list_each(queue, &query->site->partitions)
        list_add(&queues, (struct instance){queue});
    if (!patterns.count)
        config_print(query->out, template_attributes(), NULL, QUEUE_COLUMN);
    list_each(pattern, &patterns) {
        bool found = false;
        struct instances places = strchr(*pattern, '@') ? site_instances(query->site) : queues;
        list_each(place, &places) {
            if (!instance_matches(query->site, *pattern, *place))
                continue;
            fputs(found ? "\n" : "", query->out);
            config_print(query->out, queue_attributes(query->site, place->queue, place->host), NULL,
                         QUEUE_COLUMN);
            found = true;
        }
        if (!found)
            status = sge_fail("No cluster queue or queue instance matches the phrase \"%s\"", *pattern);
    }
    return status;
}

struct strings list_queues(const struct config_query *query)
{
    struct strings all = {0};

    list_each(queue, &query->site->partitions)
        list_add(&all, queue->name);
    return all;
}

/* ---- Resources ---- */

int show_resources(const struct config_query *query)
{
    struct resources all = site_all_resources(query->site);
    int name_width = 19, shortcut_width = 10;

    list_each(item, &all) {
        name_width = (int)larger_of(name_width, (int64_t)strlen((*item)->name));
        shortcut_width = (int)larger_of(shortcut_width, (int64_t)strlen((*item)->shortcut));
    }
    int width = fprintf(query->out, "%-*s %-*s type      relop requestable consumable default  urgency ",
                        name_width, "#name", shortcut_width, "shortcut");
    fprintf(query->out, "\n#");
    sge_print_rule(query->out, '-', width - 1);
    list_each(item, &all) {
        const struct resource *resource = *item;
        const char *zero = resource_is_numeric(resource->type) ? "0" : "NONE";
        fprintf(query->out, "%-*s %-*s %-9s %-5s %-11s %-10s %-8s %lld\n", name_width, resource->name,
                shortcut_width, resource->shortcut, resource_type_name(resource->type), resource->relation,
                requestable_names[resource->requestable], consumable_names[resource->consumable],
                text_or(resource->default_value, resource->type == RESOURCE_TIME ? "0:0:0" : zero),
                (long long)resource->urgency);
    }
    fputs("# >#< starts a comment but comments are not saved across edits --------\n", query->out);
    return 0;
}

/* ---- Parallel environments ---- */

struct strings list_checkpoint_envs(const struct config_query *query)
{
    return query->site->checkpoint_envs;
}

int show_checkpoint_env(const struct config_query *query)
{
    if (!strings_contain(&query->site->checkpoint_envs, query->names))
        return sge_fail("%s is not a checkpointing interface definition", query->names);
    struct settings attributes = config_defaults((const struct setting[]){
        {"ckpt_name", query->names},
        {"interface", "userdefined"},
        {"ckpt_command", "none"},
        {"migr_command", "none"},
        {"restart_command", "none"},
        {"clean_command", "none"},
        {"ckpt_dir", SGE_CHECKPOINT_FOLDER},
        {"signal", "none"},
        {"when", "xs"},
        {0},
    });
    config_print(query->out, attributes, NULL, PARALLEL_ENV_COLUMN);
    return 0;
}

int show_parallel_env(const struct config_query *query)
{
    const struct parallel_env *env = site_parallel_env(query->site, query->names);

    if (!env)
        return sge_fail("%s is not a parallel environment", query->names);
    struct settings attributes = config_defaults((const struct setting[]){
        {"pe_name", env->name},
        {"slots", resource_print(RESOURCE_INT, (double)env->slots)},
        {"user_lists", "NONE"},
        {"xuser_lists", "NONE"},
        {"start_proc_args", "NONE"},
        {"stop_proc_args", "NONE"},
        {"allocation_rule", allocation_rule_text(env)},
        {"control_slaves", env->control_slaves ? "TRUE" : "FALSE"},
        {"job_is_first_task", env->job_is_first_task ? "TRUE" : "FALSE"},
        {"urgency_slots", "min"},
        {"accounting_summary", env->accounting_summary ? "TRUE" : "FALSE"},
        {"qsort_args", "NONE"},
        {0},
    });
    config_print(query->out, attributes, &(struct settings){0}, PARALLEL_ENV_COLUMN);
    return 0;
}

struct strings list_parallel_envs(const struct config_query *query)
{
    struct strings all = {0};

    list_each(env, &query->site->parallel_envs)
        list_add(&all, env->name);
    return all;
}

/* ---- Resource quota sets ---- */

struct strings list_quota_sets(const struct config_query *query)
{
    struct strings sets = {0};

    list_each(rule, &query->site->quota_rules)
        strings_add_once(&sets, rule->set);
    return sets;
}

static const char *rule_text(const struct quota_rule *rule)
{
    const struct setting parts[] = {
        {"name", rule->name},
        {"users", quota_filter_text(&rule->users)},
        {"projects", quota_filter_text(&rule->projects)},
        {"pes", quota_filter_text(&rule->parallel_envs)},
        {"queues", quota_filter_text(&rule->queues)},
        {"hosts", quota_filter_text(&rule->hosts)},
        {"to", rule->limit_text},
    };
    struct buf text = {0};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].value) {
            buf_separate(&text, " ");
            buf_format(&text, "%s %s", parts[i].name, parts[i].value);
        }
    return buf_text(&text);
}

static void print_quota_set(FILE *out, const struct site *site, const char *name)
{
    const char *description = NULL;
    bool enabled = false;

    list_each(rule, &site->quota_rules)
        if (text_equal(rule->set, name)) {
            description = text_or(description, rule->description);
            enabled = enabled || !rule->disabled;
        }
    fprintf(out, "{\n   name         %s\n   description  %s\n   enabled      %s\n", name,
            description ? text_format("\"%s\"", description) : "NONE", enabled ? "TRUE" : "FALSE");
    list_each(rule, &site->quota_rules)
        if (text_equal(rule->set, name) && rule->disabled != enabled)
            config_print_line(out, "   limit        ", rule_text(rule), 3);
    fputs("}\n", out);
}

int show_quota_sets(const struct config_query *query)
{
    struct strings sets = list_quota_sets(query), asked = strings_split(query->names, ", ");
    bool found = false;

    list_each(set, &sets)
        if (sge_matches_any(&asked, *set)) {
            print_quota_set(query->out, query->site, *set);
            found = true;
        }
    return found ? 0 : sge_fail("No resource quota set found");
}
