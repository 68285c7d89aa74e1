/* Growth for slots in queues. A pattern that matches nothing gets a name that it does match. A resource that
 * no queue has enough of is given to the whole cell without bound. */
#include <string.h>

#include "base/list_search.h"
#include "engine/admission/growth.h"
#include "engine/scheduler/slots/order.h"
#include "engine/scheduler/slots/slots.h"
#include "site/nodes.h"
#include "site/resources.h"

enum { AMPLE_SLOTS = 9999999 };

/* ---- Patterns ---- */

/* "gpu" for "gpu*", "n1" for "n[12]|m?". NULL if none is found. */
static const char *name_matching(const char *pattern)
{
    static const char *const fillers[] = {"", "x"};
    struct strings terms = strings_split(pattern, "|&()");

    if (strchr(pattern, '!'))
        list_add(&terms, "other");
    list_each(term, &terms)
        for (size_t i = 0; i < COUNT_OF(fillers); i++) {
            struct buf name = {0};
            for (const char *at = *term; *at; at++) {
                const char *close = *at == '[' ? strchr(at, ']') : NULL;
                if (*at == '*')
                    buf_add(&name, fillers[i]);
                else
                    buf_add_char(&name, (char)(close ? at[1] : *at == '?' ? '1' : *at));
                at = close ? close : at;
            }
            if (growth_is_name(buf_text(&name)) && !strpbrk(buf_text(&name), "@/:=") &&
                !text_is_among(buf_text(&name), "NONE ALL TEMPLATE") && !text_equal(name.bytes, "DEFAULT") &&
                resource_pattern_matches(pattern, name.bytes))
                return name.bytes;
        }
    return NULL;
}

static void add_name_for(struct strings *names, const char *pattern)
{
    const char *name = name_matching(pattern);

    if (name)
        list_add(names, name);
}

/* QUEUE@HOST, of which either part may be "*". */
struct place {
    const char *queue, *host;
};
struct places {
    LIST_OF(struct place);
};

static struct places places_of(const struct request *request)
{
    const struct strings *lists[] = {&request->partitions, &request->preferred_partitions,
                                     &request->leader_partitions};
    const struct settings *resources[] = {&request->resources, &request->preferred_resources};
    struct places places = {0};

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        list_each(pattern, lists[i]) {
            const char *at = strchr(*pattern, '@');
            list_add(&places,
                     (struct place){text_slice(*pattern, strcspn(*pattern, "@")), at ? at + 1 : "*"});
        }
    for (size_t i = 0; i < COUNT_OF(resources); i++)
        list_each(asked, resources[i]) {
            const struct resource *resource = stock_resource(asked->name);
            if (resource && text_equal(resource->name, RESOURCE_QUEUE_NAME))
                list_add(&places, (struct place){asked->value, "*"});
            if (resource && text_equal(resource->name, RESOURCE_HOST_NAME))
                list_add(&places, (struct place){"*", asked->value});
        }
    return places;
}

/* ---- Queues and hosts ---- */

static struct strings asked_queues(const struct growth *growth)
{
    struct places places = places_of(growth->request);
    struct strings names = {0};

    list_each(place, &places)
        if (!list_any(queue, &growth->engine->site->partitions,
                      resource_pattern_matches(place->queue, queue->name)))
            add_name_for(&names, place->queue);
    return names;
}

static struct strings asked_hosts(const struct growth *growth)
{
    const struct site *site = growth->engine->site;
    struct places places = places_of(growth->request);
    struct strings names = {0};

    list_each(place, &places) {
        const char *name = *place->host == '@' ? NULL : name_matching(text_lower(place->host));
        if (name && growth_is_node_name(name) &&
            !list_any(node, &site->nodes, host_matches(site, place->host, node->name)))
            list_add(&names, name);
    }
    return names;
}

static void add_hosts(struct growth *growth, const struct strings *names)
{
    struct hardware hardware = growth_usual_hardware(growth_edit(growth));
    struct numbers hosts = growth_add_nodes(growth, names, growth_finish_hardware(hardware));
    struct places places = places_of(growth->request);

    growth_join(growth, growth_usual_partition(growth->draft)->name, &hosts);
    list_each(queue, &growth->draft->partitions)
        if (list_any(place, &places, resource_pattern_matches(place->queue, queue->name)))
            growth_join(growth, queue->name, &hosts);
}

static struct strings asked_host_groups(const struct growth *growth)
{
    struct places places = places_of(growth->request);
    struct strings names = {0};

    list_each(place, &places)
        if (*place->host == '@' && !resource_pattern_matches(place->host, ALL_HOSTS) &&
            !list_any(group, &growth->engine->site->host_groups,
                      resource_pattern_matches(place->host, group->name)))
            add_name_for(&names, place->host + 1);
    return names;
}

static void add_host_groups(struct growth *growth, const struct strings *names)
{
    struct site *site = growth_edit(growth);

    list_each(name, names)
        list_add(&site->host_groups,
                 (struct setting){text_format("@%s", *name),
                                  nodes_fold(site, &growth_usual_partition(site)->nodes)});
}

/* ---- Projects and environments ---- */

static struct strings unlisted(const struct strings *known, const char *name)
{
    return growth_one(name && !strings_contain(known, name) ? name_matching(name) : NULL);
}

static struct strings asked_project(const struct growth *growth)
{
    return unlisted(&growth->engine->site->projects, growth->request->account);
}

static void add_project(struct growth *growth, const struct strings *names)
{
    struct site *site = growth_edit(growth);
    list_add(&site->projects, text_copy(names->items[0]));
}

static struct strings asked_checkpoint_env(const struct growth *growth)
{
    return unlisted(&growth->engine->site->checkpoint_envs, growth->request->checkpoint_env);
}

static void add_checkpoint_env(struct growth *growth, const struct strings *names)
{
    struct site *site = growth_edit(growth);
    list_add(&site->checkpoint_envs, text_copy(names->items[0]));
}

/* A lenient cell turns -l slots=N into any environment that keeps to one host. */
static struct strings asked_parallel_env(const struct growth *growth)
{
    const struct site *site = growth->engine->site;
    const char *pattern = growth->request->parallel_env;
    const char *slots = settings_get(&growth->request->resources, RESOURCE_SLOTS);
    struct strings names = {0};

    if (pattern && !list_any(env, &site->parallel_envs, text_matches(env->name, pattern)))
        add_name_for(&names, pattern);
    if (!pattern && site->lenient && resource_amount(RESOURCE_INT, slots) > 1 &&
        !site_parallel_env(site, "smp"))
        list_add(&names, "smp");
    return names;
}

static bool is_for_threads(const char *name)
{
    static const char *const marks[] = {"smp", "omp", "openmp", "thread", "shar", "shm", "local", "serial"};
    return !strcasestr(name, "mpi") && table_find(mark, marks, strcasestr(name, *mark));
}

static void add_parallel_env(struct growth *growth, const struct strings *names)
{
    struct site *site = growth_edit(growth);
    struct parallel_env env = {text_copy(names->items[0]), AMPLE_SLOTS,
                               is_for_threads(names->items[0]) ? ALLOCATE_ONE_HOST : ALLOCATE_FILL_UP};

    env.control_slaves = env.rule != ALLOCATE_ONE_HOST;
    env.job_is_first_task = !env.control_slaves;
    list_add(&site->parallel_envs, env);
    list_each(queue, &site->partitions)
        if (!strings_contain(&queue->parallel_envs, env.name)) {
            struct strings own = strings_split(strings_join(&queue->parallel_envs, ","), ",");
            list_add(&own, env.name);
            queue->parallel_envs = own;
        }
}

/* ---- Resources ---- */

static bool is_unbounded(const struct site *site, const struct resource *resource)
{
    return site_offers_any(site, resource) && !stock_resource(resource->name);
}

/* A stock resource that cannot be asked for does not keep its shortcut, such as "tmp", from a centre's own.
 */
static const struct resource *known_resource(const struct site *site, const char *name)
{
    const struct resource *resource = site_resource(site, name);
    return resource && resource->requestable == REQUESTABLE_NO && !text_equal(resource->name, name)
               ? NULL
               : resource;
}

static enum resource_type type_of(const char *value)
{
    double number;

    if (text_is_among(value, "true false"))
        return RESOURCE_BOOL;
    if (!resource_parse(RESOURCE_DOUBLE, value, &number))
        return RESOURCE_RESTRING;
    if (strchr(value, ':'))
        return RESOURCE_TIME;
    if (text_is_digits(value))
        return RESOURCE_INT;
    return strpbrk(value, "kKmMgGtT") ? RESOURCE_MEMORY : RESOURCE_DOUBLE;
}

/* Whether what was made of an earlier job's request would refuse this one. */
static bool was_misjudged(const struct growth *growth, const struct resource *resource, const char *value)
{
    double number;

    return is_unbounded(growth->engine->site, resource) &&
           (!resource_parse(resource->type, value, &number) ||
            (resource->consumable != CONSUMABLE_NO &&
             settings_get(&growth->request->preferred_resources, resource->name)));
}

static const char *asked_value(const struct request *request, const char *name)
{
    const struct setting *asked = list_find(each, &request->resources, text_equal(each->name, name));
    return asked ? asked->value : settings_get(&request->preferred_resources, name);
}

static struct strings asked_resources(const struct growth *growth)
{
    const struct settings *lists[] = {&growth->request->resources, &growth->request->preferred_resources};
    struct strings names = {0};

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        list_each(asked, lists[i]) {
            const struct resource *resource = known_resource(growth->engine->site, asked->name);
            if (resource ? was_misjudged(growth, resource, asked->value)
                         : text_equal(name_matching(asked->name), asked->name))
                list_add(&names, asked->name);
        }
    return names;
}

static void offer_any(struct site *site, const char *name)
{
    struct setting *value = list_find(each, &site->global_resources, text_equal(each->name, name));

    if (value)
        value->value = RESOURCE_ANY_VALUE;
    else
        list_add(&site->global_resources, (struct setting){name, RESOURCE_ANY_VALUE});
}

/* GPUs are counted, so that reports show them. */
static void add_resources(struct growth *growth, const struct strings *names)
{
    struct site *site = growth_edit(growth);

    list_each(name, names) {
        enum resource_type type = type_of(asked_value(growth->request, *name));
        bool is_counted = text_equal(*name, RESOURCE_GPU) && type == RESOURCE_INT &&
                          !settings_get(&growth->request->preferred_resources, *name);
        struct resource *known = list_find(each, &site->resources, text_equal(each->name, *name));
        struct resource resource = {text_copy(*name), text_copy(*name), type,
                                    resource_is_numeric(type) && type != RESOURCE_BOOL ? "<=" : "==",
                                    .consumable = is_counted ? CONSUMABLE_PER_SLOT : CONSUMABLE_NO};
        if (known)
            *known = resource;
        else
            list_add(&site->resources, resource);
        offer_any(site, resource.name);
    }
}

static const struct growth_row names[] = {
    {ASSUMED_QUEUE, asked_queues, NULL, growth_add_partitions},
    {ASSUMED_NODE, asked_hosts, NULL, add_hosts},
    {ASSUMED_HOST_GROUP, asked_host_groups, NULL, add_host_groups},
    {ASSUMED_PROJECT, asked_project, NULL, add_project},
    {ASSUMED_PARALLEL_ENV, asked_parallel_env, NULL, add_parallel_env},
    {ASSUMED_CHECKPOINT_ENV, asked_checkpoint_env, NULL, add_checkpoint_env},
    {ASSUMED_RESOURCE, asked_resources, NULL, add_resources},
    {0},
};

/* ---- Room ---- */

static bool fits(const struct growth *growth, const struct request *request)
{
    return slots_explain(growth->engine, &(struct job){.request = *request}, VIEW_IDLE, NULL);
}

/* A queue's own limits stay, and so does what says where a job runs. */
static bool may_be_unbounded(const struct resource *resource)
{
    struct strings bounds = strings_from((char *const *)queue_bound_names);

    return resource && !strings_contain(&bounds, resource->name) &&
           !text_is_among(resource->name, RESOURCE_HARD_TIME " " RESOURCE_SOFT_TIME " " RESOURCE_SLOTS
                                                             " " RESOURCE_HOST_NAME " " RESOURCE_QUEUE_NAME);
}

/* Takes the resources one by one, beside those before them. */
static void unbind_resources(struct growth *growth, struct request trial)
{
    const struct settings asked = trial.resources;

    trial.resources = (struct settings){0};
    list_each(setting, &asked)
        if (!may_be_unbounded(site_resource(growth->engine->site, setting->name)))
            list_add(&trial.resources, *setting);
    if (!fits(growth, &trial))
        return;
    list_each(setting, &asked) {
        if (!may_be_unbounded(site_resource(growth->engine->site, setting->name)))
            continue;
        list_add(&trial.resources, *setting);
        if (fits(growth, &trial))
            continue;
        struct site *site = growth_edit(growth);
        const char *name = site_resource(site, setting->name)->name;
        offer_any(site, name);
        growth_assume(growth, ASSUMED_RESOURCE, name);
    }
}

/* More hosts if the job can spread to them, else a larger one. */
static void provide_slots(struct growth *growth, const struct request *request)
{
    const struct site *site = growth->engine->site;
    struct instances all = site_instances(site);
    struct places places = places_of(request);
    const struct instance *first = list_find(
        each, &all,
        slots_queue_takes(request, each->queue) && slots_may_use(site, request, *each) &&
            !list_any(place, &places,
                      text_equal(place->queue, "*") && !host_matches(site, place->host, each->host->name)));

    if (!first)
        return;
    struct hardware hardware = *first->host->hardware;
    bool spreads = !list_any(place, &places, !text_equal(place->host, "*")) &&
                   list_any(env, &site->parallel_envs,
                            env->rule != ALLOCATE_ONE_HOST && text_matches(env->name, request->parallel_env));
    growth_assume(growth, ASSUMED_SIZE, NULL);
    if (spreads) {
        int64_t each = smaller_of(first->queue->slots, growth_usual_hardware(site).cpus);
        struct strings new_names = growth_new_node_names(site, divide_up(request->min_slots, each) -
                                                                   (int64_t)first->queue->nodes.count);
        add_hosts(growth, &new_names);
        return;
    }
    struct node *host = &growth_edit(growth)->nodes.items[first->host - site->nodes.items];
    hardware.cores_per_socket =
        larger_of(hardware.cores_per_socket, divide_up(request->min_slots, hardware.sockets));
    const struct hardware *larger = growth_finish_hardware(hardware);
    host->hardware = larger ? larger : host->hardware;
}

/* A queue and a host that came with different jobs may be asked for together. */
static void pair_up(struct growth *growth, const char *queues, const char *hosts)
{
    const struct site *site = growth->engine->site;

    if (slots_queue_exists(site, text_format("%s@%s", queues, hosts)))
        return;
    const struct partition *queue =
        list_find(each, &site->partitions, resource_pattern_matches(queues, each->name));
    const struct node *host = list_find(each, &site->nodes, host_matches(site, hosts, each->name));
    if (queue && host)
        growth_join(growth, queue->name, &(struct numbers){&(int64_t){host - site->nodes.items}, 1});
}

static void make_room(struct growth *growth)
{
    struct request bare = *growth->request;
    struct places places = places_of(&bare);

    list_each(place, &places) {
        pair_up(growth, place->queue, place->host);
        list_each(other, &places)
            if (text_equal(place->queue, "*") && text_equal(other->host, "*"))
                pair_up(growth, other->queue, place->host);
    }
    if (fits(growth, &bare))
        return;
    bare.resources = (struct settings){0};
    list_each(setting, &growth->request->resources) {
        const struct resource *resource = stock_resource(setting->name);
        if (resource && text_is_among(resource->name, RESOURCE_HOST_NAME " " RESOURCE_QUEUE_NAME))
            list_add(&bare.resources, *setting);
    }
    if (bare.parallel_env && !fits(growth, &bare))
        provide_slots(growth, &bare);
    unbind_resources(growth, *growth->request);
}

const struct growth_rules growth_for_slots = {names, make_room};
