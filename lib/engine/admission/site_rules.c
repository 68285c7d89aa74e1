/* A site's rules and charges: expressions over the facts of a job. */
#include <math.h>
#include <string.h>

#include "engine/admission/site_rules.h"
#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/slots/slots.h"
#include "site/expression.h"
#include "site/rule_keys.h"

/* ---- Facts ---- */

/* In a request for slots the time is one of the resources, which admission has not yet read. */
static int64_t time_asked(const struct request *request)
{
    return request->min_slots ? slots_asked_time(request) : request->time_limit;
}

static struct facts common_facts(const struct site *site, const struct request *request)
{
    return (struct facts){
        .user = request->user,
        .account = site->habits.folds_account_case && request->account ? text_lower(request->account)
                                                                       : request->account,
        .qos = request->qos ? text_lower(request->qos) : NULL,
        .name = request->name,
        .features = request->constraint,
        .minutes = (double)time_asked(request) / MINUTE,
        .threads_per_core = (double)request->threads_per_core,
        .array_tasks = (double)ranges_size(&request->array),
        .has_memory = request->memory_basis != MEMORY_UNSET,
        .exclusive = request->sharing == SHARING_EXCLUSIVE,
        .interactive = request->kind == JOB_ALLOCATION,
    };
}

static int64_t gpus_asked(const struct demand *demand, int64_t nodes, int64_t sockets_per_node)
{
    int64_t total = 0;

    for (const struct gres_need *need = demand->gres; need < demand->gres + demand->gres_count; need++) {
        int64_t per_node = larger_of(need->per_node, product_of(need->per_socket, sockets_per_node));
        int64_t by_parts = larger_of(product_of(per_node, nodes), product_of(need->per_task, demand->tasks));
        if (need->is_gpu)
            total = sum_of(total, larger_of(need->per_job, by_parts));
    }
    return total;
}

/* The fewest of the partition's largest nodes that hold the tasks and the GPUs. */
static int64_t nodes_needed(const struct site *site, const struct request *request,
                            const struct demand *demand)
{
    const struct partition *partition = request->partitions.count
                                            ? site_partition(site, request->partitions.items[0])
                                            : site_default_partition(site);
    const struct hardware *hardware = NULL;
    int64_t cpus = 0, gpus = 0;

    for (size_t index = 0; partition && index < partition->nodes.count; index++) {
        const struct node *node = &site->nodes.items[partition->nodes.items[index]];
        if (node->hardware == hardware)
            continue;
        hardware = node->hardware;
        int64_t threads = hardware->threads_per_core;
        if (request->threads_per_core)
            threads = smaller_of(threads, request->threads_per_core);
        if (request->tasks_per_core)
            threads = smaller_of(threads, product_of(request->tasks_per_core, demand->cpus_per_task));
        cpus = larger_of(
            cpus, smaller_of(hardware->cpus, hardware->sockets * hardware->cores_per_socket * threads));
        gpus = larger_of(gpus, hardware->gpus);
    }
    int64_t nodes = demand->min_nodes;
    if (cpus >= demand->cpus_per_task)
        nodes = larger_of(nodes, divide_up(demand->tasks, cpus / demand->cpus_per_task));
    if (gpus)
        nodes = larger_of(nodes, divide_up(gpus_asked(demand, 0, 0), gpus));
    return nodes;
}

static double memory_per_node(const struct request *request, const struct demand *demand,
                              const struct facts *facts)
{
    if (request->memory_basis == MEMORY_PER_CPU)
        return (double)request->memory *
               fmax((double)demand->cpus_per_node, ceil(facts->cpus / facts->max_nodes));
    if (request->memory_basis == MEMORY_PER_GPU)
        return (double)request->memory * fmax(1, ceil(facts->gpus / facts->nodes));
    return (double)request->memory;
}

static struct facts request_facts(const struct site *site, const struct request *request, const char *modules)
{
    struct facts facts = common_facts(site, request);
    struct demand demand = demand_of(request);
    int64_t nodes = nodes_needed(site, request, &demand);

    facts.partition = strings_join(&request->partitions, ",");
    facts.modules = modules;
    facts.has_nodes = request->max_nodes > 0;
    facts.has_cpus = request->origins[ASPECT_CPUS].kind != ORIGIN_DEFAULT;
    facts.nodes = (double)nodes;
    facts.max_nodes = (double)larger_of(nodes, demand.max_nodes);
    facts.tasks = (double)demand.tasks;
    facts.gpus = (double)gpus_asked(&demand, nodes, larger_of(request->sockets_per_node, 1));
    facts.cpus = fmax(fmax(facts.tasks * (double)demand.cpus_per_task, (double)request->min_slots),
                      fmax((double)demand.min_nodes * (double)demand.cpus_per_node,
                           facts.gpus * (double)request->cpus_per_gpu));
    facts.billing = facts.cpus;
    facts.memory = memory_per_node(request, &demand, &facts);
    return facts;
}

/* ---- Changes ---- */

enum field_kind {
    FIELD_TEXT,
    FIELD_NUMBER,
    FIELD_TIME,
    FIELD_PARTITIONS,
    FIELD_NODES,
    FIELD_MEMORY,
    FIELD_SHARING
};

#define AT(member) offsetof(struct request, member)
static const struct field {
    enum field_kind kind;
    enum aspect aspect; /* ASPECT_COUNT if it has none */
    size_t offset;
    enum memory_basis basis;
} fields[RULE_FIELD_COUNT] = {
    [RULE_PARTITION] = {FIELD_PARTITIONS, ASPECT_PARTITION},
    [RULE_QOS] = {FIELD_TEXT, ASPECT_QOS, AT(qos)},
    [RULE_ACCOUNT] = {FIELD_TEXT, ASPECT_ACCOUNT, AT(account)},
    [RULE_CONSTRAINT] = {FIELD_TEXT, ASPECT_COUNT, AT(constraint)},
    [RULE_COMMENT] = {FIELD_TEXT, ASPECT_COUNT, AT(comment)},
    [RULE_TIME] = {FIELD_TIME, ASPECT_TIME},
    [RULE_NODES] = {FIELD_NODES, ASPECT_NODES, AT(min_nodes)},
    [RULE_CPUS_PER_TASK] = {FIELD_NUMBER, ASPECT_CPUS, AT(cpus_per_task)},
    [RULE_MEMORY_PER_CPU] = {FIELD_MEMORY, ASPECT_MEMORY, .basis = MEMORY_PER_CPU},
    [RULE_MEMORY_PER_NODE] = {FIELD_MEMORY, ASPECT_MEMORY, .basis = MEMORY_PER_NODE},
    [RULE_EXCLUSIVE] = {FIELD_SHARING, ASPECT_SHARING},
};

static bool is_given(const struct request *request, const struct field *field)
{
    const void *member = (const char *)request + field->offset;

    switch (field->kind) {
    case FIELD_TEXT:
        return !text_empty(*(const char *const *)member);
    case FIELD_PARTITIONS:
        return request->partitions.count > 0;
    case FIELD_TIME:
        return time_asked(request) != 0;
    case FIELD_MEMORY:
        return request->memory_basis != MEMORY_UNSET;
    case FIELD_SHARING:
        return request->sharing != SHARING_DEFAULT;
    default:
        return *(const int64_t *)member != 0;
    }
}

static void store_change(struct request *request, const struct field *field, const struct rule_change *change)
{
    void *member = (char *)request + field->offset;

    switch (field->kind) {
    case FIELD_TEXT:
        *(const char **)member = change->text;
        break;
    case FIELD_NUMBER:
        *(int64_t *)member = change->number;
        break;
    case FIELD_TIME:
        request->time_limit = change->number;
        if (request->min_slots)
            slots_ask_for_time(request, change->number);
        break;
    case FIELD_PARTITIONS:
        request->partitions = strings_split(change->text, ",");
        break;
    case FIELD_NODES:
        request->min_nodes = request->max_nodes = change->number;
        break;
    case FIELD_MEMORY:
        request->memory_basis = field->basis;
        request->memory = change->number;
        break;
    case FIELD_SHARING:
        request->sharing = change->flag ? SHARING_EXCLUSIVE : SHARING_DEFAULT;
        break;
    }
}

/* Returns what is wrong with a computed value, or NULL. */
static const char *apply_changes(const struct rule *rule, const struct settings *changes,
                                 const struct facts *facts, struct request *request)
{
    list_each(setting, changes) {
        struct rule_change change;
        const char *error = rule_change_read(setting->name, template_fill(setting->value, facts), &change);
        if (error)
            return text_format("the site's rule at line %d gives an %s", (int)rule->line, error);
        const struct field *field = &fields[change.field];
        if (changes == &rule->defaults && is_given(request, field))
            continue;
        store_change(request, field, &change);
        if (field->aspect != ASPECT_COUNT)
            request->origins[field->aspect] = (struct origin){ORIGIN_RULE, (int)rule->line};
    }
    return NULL;
}

/* ---- Rules ---- */

static const enum refusal_kind refusals[] = {
    [RULE_ERROR_SITE] = REFUSAL_RULE,
    [RULE_ERROR_ACCOUNT] = REFUSAL_ACCOUNT,
    [RULE_ERROR_QOS] = REFUSAL_QOS,
    [RULE_ERROR_TIME] = REFUSAL_TIME_LIMIT,
};

/* With `advice` to fill, no rule rejects. */
static struct refusal run_rules(const struct site *site, struct request *request, const char *modules,
                                struct strings *advice)
{
    struct facts facts = request_facts(site, request, modules);

    list_each(rule, &site->rules) {
        bool changes = rule->defaults.count || rule->overrides.count;
        bool matters = changes || (advice ? rule->advice : rule->rejection);
        if (!matters || (rule->condition && !expression_holds(rule->condition, &facts)))
            continue;
        if (rule->rejection && !advice)
            return (struct refusal){.kind = refusals[rule->error],
                                    .subject = template_fill(rule->rejection, &facts)};
        if (rule->advice && advice)
            list_add(advice, template_fill(rule->advice, &facts));
        const char *error = apply_changes(rule, &rule->defaults, &facts, request);
        if (error || (error = apply_changes(rule, &rule->overrides, &facts, request)))
            return (struct refusal){.kind = REFUSAL_RULE, .subject = error};
        if (changes)
            facts = request_facts(site, request, modules);
    }
    return (struct refusal){.kind = REFUSAL_NONE};
}

bool policy_apply_rules(const struct site *site, struct request *request, struct refusal *why)
{
    if (site->rules.count == 0)
        return true;
    struct refusal refusal = run_rules(site, request, NULL, NULL);
    if (refusal.kind != REFUSAL_NONE)
        *why = refusal;
    return refusal.kind == REFUSAL_NONE;
}

/* ---- Rules, after a change ----
 *
 * A job's request by now holds what the rules and the scheduler's defaults put there, which a rule must not
 * mistake for the user's wish. So a rule has its say again only if the change touches what it reads or sets.
 */

static bool field_differs(const struct field *field, const struct request *one, const struct request *other)
{
    const void *first = (const char *)one + field->offset, *second = (const char *)other + field->offset;

    switch (field->kind) {
    case FIELD_TEXT:
        return !text_equal(*(const char *const *)first, *(const char *const *)second);
    case FIELD_TIME:
        return time_asked(one) != time_asked(other);
    case FIELD_PARTITIONS:
        return !text_equal(strings_join(&one->partitions, ","), strings_join(&other->partitions, ","));
    case FIELD_NODES:
        return one->min_nodes != other->min_nodes || one->max_nodes != other->max_nodes;
    case FIELD_MEMORY:
        return one->memory != other->memory || one->memory_basis != other->memory_basis;
    case FIELD_SHARING:
        return one->sharing != other->sharing;
    default:
        return *(const int64_t *)first != *(const int64_t *)second;
    }
}

struct revision {
    const struct site *site;
    const struct request *before;
    struct request *request;
    struct facts old, facts;
};

static bool touches(const struct revision *revision, const struct settings *changes)
{
    list_each(setting, changes) {
        struct rule_change change;
        if (template_sees_change(setting->value, &revision->old, &revision->facts) ||
            rule_change_read(setting->name, template_fill(setting->value, &revision->facts), &change) ||
            field_differs(&fields[change.field], revision->before, revision->request))
            return true;
    }
    return false;
}

/* A rejection that held before the change did so for a default, or for what a later rule set. It is judged
 * without those. */
static bool rejects(const struct revision *revision, const struct rule *rule)
{
    const struct request *before = revision->before;
    struct request bare = *revision->request;

    if (!expression_holds(rule->condition, &revision->old))
        return true;
    if (!field_differs(&fields[RULE_MEMORY_PER_NODE], before, &bare)) {
        bare.memory_basis = MEMORY_UNSET;
        bare.memory = 0;
    }
    if (bare.sharing == before->sharing)
        bare.sharing = SHARING_DEFAULT;
    if (bare.time_limit == before->time_limit)
        bare.time_limit = 0;
    struct facts facts = request_facts(revision->site, &bare, NULL);
    return expression_holds(rule->condition, &facts);
}

bool policy_apply_to_change(const struct site *site, const struct request *before, struct request *request,
                            struct refusal *why)
{
    if (site->rules.count == 0)
        return true;
    struct revision revision = {site, before, request, request_facts(site, before, NULL),
                                request_facts(site, request, NULL)};
    /* The memory that a change replaces may have been a default. */
    if (field_differs(&fields[RULE_MEMORY_PER_NODE], before, request))
        revision.old.has_memory = false;
    list_each(rule, &site->rules) {
        const struct facts *facts = &revision.facts;
        if (rule->condition && !expression_holds(rule->condition, facts))
            continue;
        bool is_concerned = expression_sees_change(rule->condition, &revision.old, facts);
        if (rule->rejection && is_concerned && rejects(&revision, rule))
            return refusal_set(why, refusals[rule->error], template_fill(rule->rejection, facts));
        const char *error = is_concerned || touches(&revision, &rule->defaults)
                                ? apply_changes(rule, &rule->defaults, facts, request)
                                : NULL;
        if (!error && (is_concerned || touches(&revision, &rule->overrides)))
            error = apply_changes(rule, &rule->overrides, facts, request);
        if (error)
            return refusal_set(why, REFUSAL_RULE, error);
        revision.facts = request_facts(site, request, NULL);
    }
    return true;
}

struct strings policy_advice(const struct site *site, const struct request *request, const char *modules)
{
    struct request trial = *request;
    struct strings advice = {0};

    run_rules(site, &trial, modules, &advice);
    return advice;
}

/* ---- Charges ---- */

double policy_charge_per_hour(const struct site *site, const struct job *job, const char *partition,
                              const struct tres *tres)
{
    if (site->charges.count == 0)
        return (double)tres->billing;
    struct facts facts = common_facts(site, &job->request);
    facts.partition = partition;
    facts.nodes = facts.max_nodes = (double)tres->nodes;
    facts.tasks = (double)demand_of(&job->request).tasks;
    facts.cpus = (double)tres->cpus;
    facts.gpus = (double)tres->gpus;
    facts.memory = (double)tres->memory / fmax(facts.nodes, 1);
    facts.billing = (double)tres->billing;
    list_each(charge, &site->charges)
        if (!charge->condition || expression_holds(charge->condition, &facts))
            return fmin(fmax(expression_number(charge->per_hour, &facts), 0), (double)INT32_MAX);
    return facts.billing;
}
