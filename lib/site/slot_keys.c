#include "site/slot_keys.h"

#include <string.h>

#include "base/hostlist.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "site/nodes.h"
#include "site/queues.h"
#include "site/resources.h"

/* Returns what is wrong, or NULL. */
static const char *check_values(const struct site *site, const struct settings *values)
{
    list_each(value, values) {
        const struct resource *resource = site_resource(site, value->name);
        double number;
        if (!resource)
            return text_format("no resource is called '%s'", value->name);
        if (!text_equal(resource->name, value->name))
            return text_format("write '%s' in full, as '%s'", value->name, resource->name);
        if (!resource_parse(resource->type, value->value, &number) || !(number >= 0))
            return text_format("'%s' is not a value for %s, whose type is %s", value->value, value->name,
                               resource_type_name(resource->type));
    }
    return NULL;
}

/* ---- Resource= ---- */

const char *const requestable_names[] = {"YES", "NO", "FORCED", NULL};
const char *const consumable_names[] = {"NO", "YES", "JOB", NULL};

/* A stock resource starts from its usual definition. */
static bool parse_resource_name(const struct key_row *row, const char *value, void *item)
{
    const struct resource *stock = stock_resource(value);

    if (stock && text_equal(stock->name, value))
        *(struct resource *)item = *stock;
    return !strpbrk(value, "=, ") && key_name.parse(row, value, item);
}

static bool parse_relation(const struct key_row *row, const char *value, void *item)
{
    return text_is_among(value, "== != < <= > >=") && key_name.parse(row, value, item);
}

static const struct key_type key_resource_name = {"a resource's name", parse_resource_name,
                                                  .base = &key_text};
static const struct key_type key_relation = {"one of == != < <= > >=", parse_relation, .base = &key_text};

static const struct key_row resource_keys[] = {
    {"Resource", &key_resource_name, offsetof(struct resource, name)},
    {"Shortcut", &key_name, offsetof(struct resource, shortcut)},
    {"Type", &key_choice, offsetof(struct resource, type), .choices = resource_type_names},
    {"Relation", &key_relation, offsetof(struct resource, relation), "relop"},
    {"Requestable", &key_choice, offsetof(struct resource, requestable), .choices = requestable_names},
    {"Consumable", &key_choice, offsetof(struct resource, consumable), .choices = consumable_names},
    {"Default", &key_text, offsetof(struct resource, default_value)},
    {"Urgency", &key_number, offsetof(struct resource, urgency)},
    {0},
};

static const char *finish_resource(struct site *site, void *item)
{
    struct resource *resource = item;
    bool is_quantity = resource_is_numeric(resource->type) && resource->type != RESOURCE_BOOL;

    (void)site;
    resource->shortcut = text_or(resource->shortcut, resource->name);
    resource->relation = text_or(resource->relation, is_quantity ? "<=" : "==");
    return NULL;
}

static const char *check_resource(const struct site *site, const void *item)
{
    const struct resource *resource = item, *stock = stock_resource(resource->name);
    const struct resource *shortened = stock_resource(resource->shortcut);

    if (site_resource(site, resource->shortcut) != resource ||
        site_resource(site, resource->name) != resource ||
        (stock && !text_equal(stock->name, resource->name)) || (shortened && shortened != stock))
        return "its name or shortcut is another resource's";
    if (stock && (stock->type != resource->type || text_equal(stock->name, RESOURCE_SLOTS)))
        return "slots, and the type of a stock resource, cannot be changed";
    if (resource->consumable != CONSUMABLE_NO &&
        (!resource_is_numeric(resource->type) || !text_equal(resource->relation, "<=")))
        return "a consumable needs a numeric Type and the Relation <=";
    if (!resource->default_value)
        return NULL;
    return check_values(site,
                        &(struct settings){&(struct setting){resource->name, resource->default_value}, 1});
}

const struct line_kind resource_line = {
    .noun = "resource",
    .keys = resource_keys,
    KEPT_IN(resources),
    .unique = true,
    .finish = finish_resource,
    .check = check_resource,
};

/* ---- GlobalResource= and HostGroup= ---- */

static const struct key_row global_keys[] = {
    {"GlobalResource", &key_name, offsetof(struct setting, name)},
    {"Value", &key_name, offsetof(struct setting, value)},
    {0},
};

static const char *check_global(const struct site *site, const void *item)
{
    struct setting value = *(const struct setting *)item;
    if (text_equal(value.value, RESOURCE_ANY_VALUE))
        value.value = "0";
    return value.value ? check_values(site, &(struct settings){&value, 1}) : "it needs a Value";
}

static const struct line_kind global_line = {
    .noun = "global resource",
    .keys = global_keys,
    KEPT_IN(global_resources),
    .unique = true,
    .check = check_global,
};

static const struct key_row host_group_keys[] = {
    {"HostGroup", &key_name, offsetof(struct setting, name)},
    {"Hosts", &key_name, offsetof(struct setting, value), "hostlist"},
    {0},
};

static const char *check_host_group(const struct site *site, const void *item)
{
    const struct setting *group = item;
    struct strings hosts = {0};

    if (group->name[0] != '@' || text_equal(group->name, ALL_HOSTS))
        return "its name must begin with @, and " ALL_HOSTS " is built in";
    if (!group->value || !hostlist_expand(group->value, &hosts, NULL))
        return "it needs a host list in Hosts";
    list_each(host, &hosts)
        if (site_node_index(site, *host) < 0)
            return text_format("no NodeName line defines '%s'", *host);
    return NULL;
}

static const struct line_kind host_group_line = {
    .noun = "host group",
    .keys = host_group_keys,
    KEPT_IN(host_groups),
    .unique = true,
    .check = check_host_group,
};

/* ---- Project= and Checkpoint= ---- */

static const struct key_row project_keys[] = {{"Project", &key_name, 0}, {0}};

static const struct line_kind project_line = {
    .noun = "project",
    .keys = project_keys,
    KEPT_IN(projects),
    .unique = true,
};

static const struct key_row checkpoint_keys[] = {{"Checkpoint", &key_name, 0}, {0}};

static const struct line_kind checkpoint_line = {
    .noun = "checkpointing environment",
    .keys = checkpoint_keys,
    KEPT_IN(checkpoint_envs),
    .unique = true,
};

/* ---- ParallelEnv= ---- */

static const char *const allocation_names[] = {"$pe_slots", "$fill_up", "$round_robin"};

static bool parse_allocation(const struct key_row *row, const char *value, void *item)
{
    struct parallel_env *env = item;

    (void)row;
    for (env->rule = ALLOCATE_ONE_HOST; env->rule < ALLOCATE_FIXED; env->rule++)
        if (text_equal_nocase(value, allocation_names[env->rule]) ||
            text_equal_nocase(value, allocation_names[env->rule] + 1))
            return true;
    return text_to_number(value, &env->slots_per_host) && env->slots_per_host > 0;
}

const char *allocation_rule_text(const struct parallel_env *env)
{
    return env->rule == ALLOCATE_FIXED ? text_of_number(env->slots_per_host) : allocation_names[env->rule];
}

static const char *print_allocation(const struct key_row *row, const void *item)
{
    (void)row;
    return allocation_rule_text(item);
}

static const struct key_type key_allocation = {"$pe_slots, $fill_up, $round_robin or a number of slots",
                                               parse_allocation, print_allocation};

static const struct key_row parallel_env_keys[] = {
    {"ParallelEnv", &key_name, offsetof(struct parallel_env, name)},
    {"Slots", &key_count, offsetof(struct parallel_env, slots)},
    {"allocation_rule", &key_allocation, 0, "Allocation"},
    {"control_slaves", &key_flag, offsetof(struct parallel_env, control_slaves)},
    {"job_is_first_task", &key_flag, offsetof(struct parallel_env, job_is_first_task)},
    {"accounting_summary", &key_flag, offsetof(struct parallel_env, accounting_summary)},
    {0},
};

const struct line_kind parallel_env_line = {
    .noun = "parallel environment",
    .keys = parallel_env_keys,
    KEPT_IN(parallel_envs),
    .blank = &(const struct parallel_env){.slots = 999, .job_is_first_task = true},
    .unique = true,
};

/* ---- Queue= ---- */

static bool parse_time(const struct key_row *row, const char *value, void *item)
{
    int64_t *seconds = key_member(row, item);

    *seconds = text_equal_nocase(value, "UNLIMITED") ? UNLIMITED : resource_amount(RESOURCE_TIME, value);
    return *seconds > 0 || key_seconds.parse(row, value, item);
}

static const struct key_type key_time = {"a time, such as 192:00:00 or INFINITY", parse_time,
                                         .base = &key_seconds};

static bool parse_slots(const struct key_row *row, const char *value, void *item)
{
    ((struct partition *)item)->slots = UNLIMITED;
    return text_equal_nocase(value, "CPUs") || key_positive.parse(row, value, item);
}

static const char *print_slots(const struct key_row *row, const void *item)
{
    return ((const struct partition *)item)->slots == UNLIMITED ? "CPUs" : key_positive.print(row, item);
}

static const struct key_type key_slots = {"a number above zero, or CPUs", parse_slots, print_slots};

static bool parse_queue_type(const struct key_row *row, const char *value, void *item)
{
    struct partition *queue = item;
    struct strings types = strings_split(value, ", ");

    (void)row;
    if (!types.count || list_any(type, &types, !text_is_among(*type, "BATCH INTERACTIVE NONE")))
        return false;
    queue->refuses_batch = !strings_contain_nocase(&types, "BATCH");
    queue->refuses_immediate = !strings_contain_nocase(&types, "INTERACTIVE");
    return true;
}

const char *queue_type_text(const struct partition *queue)
{
    if (queue->refuses_batch)
        return queue->refuses_immediate ? "NONE" : "INTERACTIVE";
    return queue->refuses_immediate ? "BATCH" : "BATCH INTERACTIVE";
}

static const char *print_queue_type(const struct key_row *row, const void *item)
{
    (void)row;
    return queue_type_text(item);
}

static const struct key_type key_queue_type = {"BATCH, INTERACTIVE, both or NONE", parse_queue_type,
                                               print_queue_type};

#define QUEUE(member) offsetof(struct partition, member)

static const struct key_row queue_keys[] = {
    {"Queue", &key_name, QUEUE(name)},
    {"Hosts", &key_text, QUEUE(node_names), "hostlist"},
    {"Slots", &key_slots, QUEUE(slots)},
    {"Default", &key_flag, QUEUE(is_default)},
    {"seq_no", &key_count, QUEUE(sequence), "Sequence"},
    {"qtype", &key_queue_type},
    {"h_rt", &key_time, QUEUE(max_time)},
    {"s_rt", &key_time, QUEUE(soft_time)},
    {"Notify", &key_time, QUEUE(notify_time)},
    {"priority", &key_number, QUEUE(nice)},
    {"ParallelEnvs", &key_list, QUEUE(parallel_envs), "pe_list"},
    {"Resources", &key_pairs, QUEUE(resources), "complex_values"},
    {"SlotLimits", &key_pairs, QUEUE(bounds)},
    {"Projects", &key_list, QUEUE(allow_accounts)},
    {"XProjects", &key_list, QUEUE(deny_accounts)},
    {"DisabledHosts", &key_list, QUEUE(disabled_hosts)},
    {"SuspendedHosts", &key_list, QUEUE(suspended_hosts)},
    {"shell", NULL, QUEUE(other)},
    {"shell_start_mode", NULL, QUEUE(other)},
    {"tmpdir", NULL, QUEUE(other)},
    {"rerun", NULL, QUEUE(other)},
    {0},
};

static bool is_queue(const void *item)
{
    return ((const struct partition *)item)->slots > 0;
}

/* Those that may differ from host to host. */
static const char *check_queue_values(const struct site *site, const struct partition *queue)
{
    struct strings bound_names = strings_from((char *const *)queue_bound_names);

    list_each(name, &queue->parallel_envs)
        if (!site_parallel_env(site, *name))
            return text_format("no ParallelEnv line defines '%s'", *name);
    list_each(bound, &queue->bounds)
        if (!strings_contain(&bound_names, bound->name))
            return text_format("'%s' is not a limit on processes, such as h_vmem: give it in Resources",
                               bound->name);
    return text_or(check_values(site, &queue->resources), check_values(site, &queue->bounds));
}

static const char *check_queue(const struct site *site, const void *item)
{
    const struct partition *queue = item;

    if (!queue->nodes.count)
        return "it needs Hosts";
    if (queue->nice < -20 || queue->nice > 20)
        return "its priority is a nice value, from -20 to 20";
    if (strpbrk(queue->name, "@,*?[|&!( "))
        return "its name would be read as a pattern";
    list_each(index, &queue->nodes) {
        const struct node *host = &site->nodes.items[*index];
        const char *hosts_mistake = check_values(site, &host->hardware->resources);
        if (hosts_mistake)
            return text_format("on host %s, %s", host->name, hosts_mistake);
    }
    return check_queue_values(site, queue);
}

const struct line_kind queue_line = {
    .noun = "queue",
    .keys = queue_keys,
    KEPT_IN(partitions),
    .blank = &(const struct partition){.slots = 1,
                                       .max_time = UNLIMITED,
                                       .soft_time = UNLIMITED,
                                       .notify_time = MINUTE,
                                       .max_nodes = UNLIMITED,
                                       .max_cpus_per_node = UNLIMITED},
    .unique = true,
    .owns = is_queue,
    .check = check_queue,
};

/* ---- QueueOverride= ---- */

#define OVERRIDDEN offsetof(struct queue_override, values)

static const struct key_row override_keys[] = {
    {"QueueOverride", &key_name, offsetof(struct queue_override, queue)},
    {"Hosts", &key_name, offsetof(struct queue_override, host_names), "hostlist"},
    {"Slots", NULL, OVERRIDDEN},
    {"seq_no", NULL, OVERRIDDEN, "Sequence"},
    {"qtype", NULL, OVERRIDDEN},
    {"h_rt", NULL, OVERRIDDEN},
    {"s_rt", NULL, OVERRIDDEN},
    {"ParallelEnvs", NULL, OVERRIDDEN, "pe_list"},
    {"Resources", NULL, OVERRIDDEN, "complex_values"},
    {"SlotLimits", NULL, OVERRIDDEN},
    {"Projects", NULL, OVERRIDDEN},
    {"XProjects", NULL, OVERRIDDEN},
    {0},
};

/* A list is replaced as a whole, and NONE empties it. */
static const char *override_values(struct partition *queue, const struct queue_override *override)
{
    list_each(value, &override->values) {
        const struct key_row *row = key_find(queue_keys, value->name);
        bool is_list = row->type == &key_list || row->type == &key_pairs;
        const char *error =
            key_set(row, is_list && text_equal(value->value, "NONE") ? "" : value->value, queue);
        if (error)
            return error;
    }
    return NULL;
}

static const char *finish_override(struct site *site, void *item)
{
    const struct queue_override *override = item;
    struct partition *queue = (struct partition *)site_partition(site, override->queue);
    struct map changed = {0}; /* from the values that hosts had to those that they get */
    struct numbers hosts = {0};

    if (!queue || !is_queue(queue))
        return text_format("no Queue line defines '%s'", override->queue);
    const char *error =
        override->host_names ? nodes_select(site, override->host_names, &hosts) : "it needs Hosts";
    for (size_t index = 0; !error && index < hosts.count; index++) {
        const struct node *host = &site->nodes.items[hosts.items[index]];
        const struct partition *before = instance_values((struct instance){queue, host});
        struct partition *after = map_get(&changed, (intptr_t)before);
        if (!after) {
            map_set(&changed, (intptr_t)before, after = pool_new(struct partition));
            *after = *before;
            error = override_values(after, override);
        }
        queue_set_values(queue, host, after);
    }
    return error;
}

static const char *check_override(const struct site *site, const void *item)
{
    struct partition values = *(const struct partition *)queue_line.blank;

    if (site->grows)
        return "a site with MockGrow has no values for single hosts";
    override_values(&values, item);
    return check_queue_values(site, &values);
}

const struct line_kind queue_override_line = {
    .noun = "queue override",
    .keys = override_keys,
    KEPT_IN(queue_overrides),
    .finish = finish_override,
    .check = check_override,
};

/* ---- Quota= ---- */

static bool parse_filter(const struct key_row *row, const char *value, void *item)
{
    struct quota_filter *filter = key_member(row, item);

    filter->each = value[0] == '{' && text_ends_with(value, "}");
    if (filter->each)
        value = text_slice(value + 1, strlen(value) - 2);
    filter->patterns = strings_split(value, ", ");
    return filter->patterns.count && !strpbrk(value, "{}");
}

const char *quota_filter_text(const struct quota_filter *filter)
{
    if (!filter->patterns.count)
        return NULL;
    return text_format(filter->each ? "{%s}" : "%s", strings_join(&filter->patterns, ","));
}

static const char *print_filter(const struct key_row *row, const void *item)
{
    return quota_filter_text(key_member(row, item));
}

static const struct key_type key_filter = {"a list of names, in {} if the limit is for each", parse_filter,
                                           print_filter};

#define QUOTA(member) offsetof(struct quota_rule, member)

static const struct key_row quota_keys[] = {
    {"Quota", &key_name, QUOTA(set)},
    {"Name", &key_text, QUOTA(name)},
    {"Description", &key_text, QUOTA(description)},
    {"Disabled", &key_flag, QUOTA(disabled)},
    {"Users", &key_filter, QUOTA(users)},
    {"Projects", &key_filter, QUOTA(projects)},
    {"ParallelEnvs", &key_filter, QUOTA(parallel_envs), "pes"},
    {"Queues", &key_filter, QUOTA(queues)},
    {"Hosts", &key_filter, QUOTA(hosts)},
    {"Limit", &key_name, QUOTA(limit_text), "To"},
    {0},
};

static const char *finish_quota(struct site *site, void *item)
{
    struct quota_rule *rule = item;
    struct strings pairs = strings_split(rule->limit_text, ", ");

    rule->limits = (struct limits){0};
    list_each(pair, &pairs) {
        struct strings parts = strings_fields(*pair, '=');
        const struct resource *resource = site_resource(site, parts.items[0]);
        double bound;
        if (parts.count != 2 || !resource || !resource_is_numeric(resource->type) ||
            !resource_parse(resource->type, parts.items[1], &bound) || !(bound >= 0))
            return text_format("'%s' is not a numeric resource with its limit", *pair);
        list_add(&rule->limits,
                 (struct limit){
                     .scope = rule->users.each ? SCOPE_USER : SCOPE_GROUP,
                     .measure = MEASURE_TRES,
                     .resource = text_equal(resource->name, RESOURCE_SLOTS) ? TRES_CPU : TRES_OTHER,
                     .resource_name = resource->name,
                     .bound = resource_whole(bound),
                 });
    }
    return pairs.count ? NULL : "it needs a Limit";
}

static const char *check_quota(const struct site *site, const void *item)
{
    const struct quota_rule *rule = item;

    list_each(name, &rule->queues.patterns)
        if (!strpbrk(*name, "*?[!|") && !site_partition(site, *name))
            return text_format("no Queue line defines '%s'", *name);
    return NULL;
}

static const struct line_kind quota_line = {
    .noun = "quota",
    .keys = quota_keys,
    KEPT_IN(quota_rules),
    .finish = finish_quota,
    .check = check_quota,
};

const struct line_kind *const slot_lines[] = {
    &resource_line,     &global_line, &host_group_line,     &project_line, &checkpoint_line,
    &parallel_env_line, &queue_line,  &queue_override_line, &quota_line,   NULL};
