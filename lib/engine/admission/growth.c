#include "engine/admission/growth.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/hostlist.h"
#include "engine/admission/site_rules.h"
#include "engine/memory.h"
#include "engine/scheduler/pass.h"
#include "site/file.h"
#include "site/nodes.h"
#include "site/queues.h"
#include "store/sites.h"

enum { MAX_NAME_LENGTH = 255 };

bool growth_is_name(const char *name)
{
    size_t length = 0;

    while (isalnum((unsigned char)name[length]) || name[length] == '_' ||
           (length && name[length] && strchr("-.+:=@/", name[length])))
        length++;
    return length && length <= MAX_NAME_LENGTH && !name[length];
}

bool growth_is_node_name(const char *name)
{
    return growth_is_name(name) && !strpbrk(name, "+:=@/") && !text_is_among(name, "ALL DEFAULT");
}

struct site *growth_edit(struct growth *growth)
{
    struct engine *engine = growth->engine;

    if (!growth->draft) {
        pool_use(engine->memory->pool);
        growth->draft = site_copy(engine->site);
        growth->draft->accounts = engine->site->accounts;
        engine->memory->stored_site = engine->site;
        engine->site = growth->draft;
    }
    memory_forget_jobs(engine);
    return growth->draft;
}

void growth_assume(struct growth *growth, enum assumption_kind kind, const char *name)
{
    struct pool *earlier = pool_use(growth->engine->memory->pool);
    list_add(&growth->engine->memory->assumptions, (struct assumption){kind, text_copy(name)});
    pool_use(earlier);
}

/* ---- Partitions and nodes ---- */

struct strings growth_one(const char *name)
{
    struct strings names = {0};

    if (!text_empty(name))
        list_add(&names, name);
    return names;
}

const struct partition *growth_usual_partition(const struct site *site)
{
    const struct partition *partition = site_default_partition(site);
    return partition ? partition : site->partitions.items;
}

/* Whatever is added or enlarged weighs more. */
static const struct hardware *lightest_hardware(const struct site *site)
{
    const struct numbers *nodes = &growth_usual_partition(site)->nodes;
    const struct hardware *lightest = site->nodes.items[nodes->count ? nodes->items[0] : 0].hardware;

    list_each(index, nodes)
        if (site->nodes.items[*index].hardware->weight < lightest->weight)
            lightest = site->nodes.items[*index].hardware;
    return lightest;
}

struct hardware growth_usual_hardware(const struct site *site)
{
    struct hardware hardware = *lightest_hardware(site);

    hardware.features = (struct strings){0};
    hardware.gres = (struct gres_list){0};
    hardware.gres_setups = (struct gres_setups){0};
    hardware.gpus = 0;
    hardware.contacts = (struct contact_lists){0};
    return hardware;
}

const struct hardware *growth_finish_hardware(struct hardware hardware)
{
    struct node_draft draft = {.hardware = hardware};

    draft.hardware.cpus = 0;
    draft.hardware.weight++;
    return node_draft_finish(&draft) ? NULL : draft.node.hardware;
}

void growth_add_partitions(struct growth *growth, const struct strings *names)
{
    struct site *site = growth_edit(growth);
    struct partition partition = *growth_usual_partition(site);
    const struct numbers all = partition.nodes;
    int64_t weight = lightest_hardware(site)->weight;

    partition.is_default = false;
    partition.sequence += partition.slots > 0; /* a job that names no queue takes it last */
    partition.nodes = (struct numbers){0};
    list_each(index, &all)
        if (site->nodes.items[*index].hardware->weight == weight)
            list_add(&partition.nodes, *index);
    partition.node_names = nodes_fold(site, &partition.nodes);
    list_each(name, names) {
        partition.name = text_copy(*name);
        list_add(&site->partitions, partition);
    }
}

struct strings growth_new_node_names(const struct site *site, int64_t count)
{
    struct strings names = {0};

    if (count > MAX_NODES - (int64_t)site->nodes.count)
        return names;
    for (int64_t number = 1; (int64_t)names.count < count; number++) {
        const char *name = text_format("node%02" PRId64, number);
        if (site_node_index(site, name) < 0)
            list_add(&names, name);
    }
    return names;
}

struct numbers growth_add_nodes(struct growth *growth, const struct strings *names,
                                const struct hardware *hardware)
{
    struct site *site = growth_edit(growth);
    struct numbers nodes = {0};

    if (site->nodes.count + names->count > MAX_NODES)
        return nodes;
    list_each(name, names) {
        list_add(&nodes, (int64_t)site->nodes.count);
        list_add(&site->nodes, (struct node){text_copy(*name), hardware, .comment = GROWN_NODE});
    }
    nodes_index(site);
    list_each(partition, &site->partitions)
        if (text_is_among(partition->node_names, "ALL " ALL_HOSTS))
            nodes_select(site, partition->node_names, &partition->nodes);
    return nodes;
}

void growth_join(struct growth *growth, const char *partition_name, const struct numbers *nodes)
{
    const struct site *site = growth->engine->site;
    const struct partition *known = site_partition(site, partition_name);
    struct numbers joined = {0};

    if (!known || !nodes->count)
        return;
    const char *names = text_format("%s,%s", nodes_fold(site, nodes), known->node_names);
    if (nodes_select(site, names, &joined) || joined.count == known->nodes.count)
        return;
    struct partition *partition = &growth_edit(growth)->partitions.items[known - site->partitions.items];
    nodes_select(growth->draft, names, &partition->nodes);
    partition->node_names = nodes_fold(growth->draft, &partition->nodes);
}

/* ---- The whole ---- */

static void add_names(struct growth *growth, const struct growth_row *kind)
{
    struct strings asked = kind->asked(growth), missing = {0};

    list_each(name, &asked)
        if (growth_is_name(*name) && !(kind->exists && kind->exists(growth->engine->site, *name)))
            list_add(&missing, *name);
    strings_sort_unique(&missing);
    hostlist_sort(&missing);
    if (missing.count && kind->add)
        kind->add(growth, &missing);
    if (missing.count && kind->kind == ASSUMED_NODE)
        missing = growth_one(hostlist_fold(&missing));
    list_each(name, &missing)
        growth_assume(growth, kind->kind, *name);
}

void growth_try(struct engine *engine, const struct request *request)
{
    if (!engine->site->grows || !engine->site->partitions.count)
        return;
    const struct growth_rules *rules = engine->scheduler->growth;
    struct growth growth = {engine, &job_copy(&(struct job){.request = *request})->request};
    struct pool *callers = pool_current();

    growth_undo(engine);
    engine->memory->assumptions = (struct assumptions){0};
    policy_apply_rules(engine->site, growth.request, &(struct refusal){0});
    for (const struct growth_row *kind = rules->names; kind->asked; kind++)
        add_names(&growth, kind);
    rules->make_room(&growth);
    if (growth.draft)
        memory_forget_jobs(engine);
    pool_use(callers);
}

struct assumptions growth_assumptions(const struct engine *engine)
{
    return engine->memory->assumptions;
}

void growth_keep(struct engine *engine)
{
    if (!engine->memory->stored_site)
        return;
    engine->memory->stored_site = NULL;
    pass_note_upheaval(engine);
    engine->cluster.site_version = store_save_site(engine->store, engine->site);
    memory_load_site(engine);
}

void growth_undo(struct engine *engine)
{
    if (!engine->memory->stored_site)
        return;
    engine->site = engine->memory->stored_site;
    engine->memory->stored_site = NULL;
    memory_forget_jobs(engine);
}
