/* Growth for tasks on nodes. A job that does not fit its partition when that is idle gets nodes that suit it:
 * those that it names are enlarged, others that suit it join the partition, and the rest are new. A new node
 * is the usual one, enlarged. It weighs more, so jobs that have no need of it go elsewhere first. */
#include <inttypes.h>
#include <string.h>

#include "base/hostlist.h"
#include "base/list_search.h"
#include "engine/admission/growth.h"
#include "engine/admission/partition_rules.h"
#include "engine/scheduler/nodes/barriers.h"
#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/nodes/features.h"
#include "engine/scheduler/nodes/placement.h"
#include "site/items.h"
#include "site/settings.h"

/* More than one job needs, so that an array's tasks, or a job and those that it waits for, run side by side.
 */
enum { FEWEST_OF_A_KIND = 8, FEWEST_LICENSES = 1000 };
enum { USUAL_GPUS = 8, MOST_THREADS = 1 << 16, GPU_WEIGHT = 100, THREAD_WEIGHT = 10000 };

#define MAX_COUNT (INT64_C(1) << 46) /* of a gres, or of megabytes */

/* ---- Names ---- */

static void add_to_setting(struct growth *growth, const char *key, const char *entry)
{
    struct site *site = growth_edit(growth);
    struct strings entries = strings_split(settings_get(&site->settings, key), ",");

    strings_add_once(&entries, entry);
    site_set_setting(site, key, strings_join(&entries, ","));
}

static struct strings asked_partitions(const struct growth *growth)
{
    struct strings names = {0};

    /* A site file takes this one for the defaults of later lines. */
    list_each(name, &growth->request->partitions)
        if (!text_equal(*name, "DEFAULT"))
            list_add(&names, *name);
    return names;
}

static bool has_partition(const struct site *site, const char *name)
{
    return site_partition(site, name);
}

static struct strings asked_qos(const struct growth *growth)
{
    return strings_split(text_lower(text_or(growth->request->qos, "")), ",");
}

static bool has_qos(const struct site *site, const char *name)
{
    return site_qos(site, name);
}

static struct strings asked_account(const struct growth *growth)
{
    return growth_one(text_lower(text_or(growth->request->account, "")));
}

static bool has_account(const struct site *site, const char *name)
{
    return site_exact_association(site, name, NULL, NULL);
}

static struct strings asked_reservation(const struct growth *growth)
{
    const char *name = growth->request->reservation;
    return growth_one(text_equal(name, "DEFAULT") ? NULL : name);
}

static bool has_reservation(const struct site *site, const char *name)
{
    return site_reservation(site, name);
}

/* It holds no nodes, which would keep other jobs off them. */
static void add_reservation(struct growth *growth, const struct strings *names)
{
    struct reservation *reservation = site_add(growth_edit(growth), &reservation_line);

    reservation->name = text_copy(names->items[0]);
    reservation->start = growth->engine->now;
    reservation->node_names = "";
    list_add(&reservation->flags, "ANY_NODES");
}

static struct strings asked_features(const struct growth *growth)
{
    const char *const expressions[] = {growth->request->constraint, growth->request->preference};
    struct strings names = {0};
    struct features features;

    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        if (!features_parse(expressions[i], &features))
            continue;
        for (const struct feature_term *term = features.terms; term < features.terms + features.count;
             term++) {
            struct strings own =
                strings_split(text_slice(term->start, (size_t)(term->end - term->start)), "&|,");
            list_each(name, &own)
                if (growth_is_name(*name))
                    strings_add_once(&names, *name);
        }
    }
    return names;
}

static bool has_feature(const struct site *site, const char *name)
{
    return list_any(node, &site->nodes, strings_contain(&node->hardware->features, name));
}

static struct strings asked_gres(const struct growth *growth)
{
    struct strings names = {0};

    list_each(gres, &growth->request->gres)
        if (growth_is_name(gres->name) && !text_is_digits(gres->name))
            list_add(&names, gres->type ? text_format("%s:%s", gres->name, gres->type) : gres->name);
    return names;
}

static bool has_gres(const struct site *site, const char *name)
{
    struct strings parts = strings_fields(name, ':');

    return list_any(node, &site->nodes,
                    gres_total(node->hardware, parts.items[0], parts.count > 1 ? parts.items[1] : NULL));
}

static void add_gres(struct growth *growth, const struct strings *names)
{
    list_each(name, names) {
        const char *kind = text_slice(*name, strcspn(*name, ":"));
        add_to_setting(growth, "GresTypes", kind);
        add_to_setting(growth, "AccountingStorageTRES", text_format("gres/%s", kind));
        add_to_setting(growth, "AccountingStorageTRES", text_lower(text_format("gres/%s", *name)));
    }
}

/* Those of which the site has too few. */
static struct strings asked_licenses(const struct growth *growth)
{
    struct strings names = {0};

    list_each(license, &growth->request->licenses)
        if (larger_of(license->count, 1) > amounts_get(&growth->engine->site->licenses, license->name))
            list_add(&names, license->name);
    return names;
}

static void add_licenses(struct growth *growth, const struct strings *names)
{
    struct site *site = growth_edit(growth);

    list_each(name, names) {
        int64_t count = smaller_of(amounts_get(&growth->request->licenses, *name), INT32_MAX);
        amounts_add(&site->licenses, *name,
                    larger_of(count, FEWEST_LICENSES) - amounts_get(&site->licenses, *name));
    }
    site_set_setting(
        site, "Licenses",
        list_join(each, &site->licenses, ",", text_format("%s:%" PRId64, each->name, each->count)));
}

static struct strings asked_nodes(const struct growth *growth)
{
    struct strings listed = {0}, names = {0};

    hostlist_expand(text_or(growth->request->required_nodes, ""), &listed, NULL);
    hostlist_expand(text_or(growth->request->excluded_nodes, ""), &listed, NULL);
    list_each(name, &listed)
        if (growth_is_node_name(*name) && site_node_index(growth->engine->site, *name) < 0)
            list_add(&names, *name);
    return names;
}

static void join_partitions(struct growth *growth, const struct numbers *nodes)
{
    list_each(name, &growth->request->partitions)
        growth_join(growth, *name, nodes);
    if (!growth->request->partitions.count)
        growth_join(growth, growth_usual_partition(growth->engine->site)->name, nodes);
}

static void add_nodes(struct growth *growth, const struct strings *names)
{
    struct hardware hardware = growth_usual_hardware(growth_edit(growth));
    struct numbers nodes = growth_add_nodes(growth, names, growth_finish_hardware(hardware));

    join_partitions(growth, &nodes);
}

static const struct growth_row names[] = {
    {ASSUMED_PARTITION, asked_partitions, has_partition, growth_add_partitions},
    {ASSUMED_QOS, asked_qos, has_qos},
    {ASSUMED_ACCOUNT, asked_account, has_account},
    {ASSUMED_RESERVATION, asked_reservation, has_reservation, add_reservation},
    {ASSUMED_FEATURE, asked_features, has_feature},
    {ASSUMED_GRES, asked_gres, has_gres, add_gres},
    {ASSUMED_LICENSE, asked_licenses, NULL, add_licenses},
    {ASSUMED_NODE, asked_nodes, NULL, add_nodes},
    {0},
};

/* ---- What each node must have ---- */

struct need {
    const struct request *request; /* with its partition's defaults */
    struct demand demand;
    struct strings features;
    int64_t nodes, tasks; /* on each */
    int64_t cpus_per_gpu;
    bool whole_nodes;
    struct hardware least; /* the usual kind, enlarged to suit it */
};

/* As many as it would take of the usual kind, within its bounds. */
static int64_t nodes_needed(const struct need *need, const struct hardware *usual)
{
    const struct demand *demand = &need->demand;
    int64_t gpus_on_node = demand_on_each_node(demand, need->request).gpus;
    int64_t cpus =
        gpus_on_node && need->cpus_per_gpu ? product_of(gpus_on_node, need->cpus_per_gpu) : usual->cpus;
    int64_t nodes =
        divide_up(demand->tasks, demand->tasks_per_node ? demand->tasks_per_node
                                                        : larger_of(cpus / demand->cpus_per_task, 1));
    struct features features;

    if (!gpus_on_node)
        nodes = larger_of(nodes, divide_up(demand->gpus, USUAL_GPUS));
    if (demand->max_nodes)
        nodes = smaller_of(nodes, demand->max_nodes);
    if (demand->tasks_are_fixed)
        nodes = smaller_of(nodes, divide_up(demand->tasks, larger_of(demand->tasks_per_node, 1)));
    if (features_parse(need->request->constraint, &features))
        nodes = larger_of(nodes, features.counted_nodes);
    return larger_of(nodes, demand->min_nodes);
}

static struct need need_of(const struct growth *growth, const struct job *job,
                           const struct partition *partition)
{
    const struct site *site = growth->engine->site;
    const struct request *request = &job->request;
    struct hardware usual = growth_usual_hardware(site);
    struct need need = {request, demand_of(request), asked_features(growth),
                        .cpus_per_gpu =
                            larger_of(request->cpus_per_gpu,
                                      larger_of(partition->default_cpus_per_gpu, site->default_cpus_per_gpu)),
                        .whole_nodes = request->sharing == SHARING_EXCLUSIVE || partition->exclusive ||
                                       site->allocates_nodes};

    need.nodes = nodes_needed(&need, &usual);
    need.tasks = larger_of(need.demand.tasks_per_node, divide_up(need.demand.tasks, need.nodes));
    if (!need.demand.tasks_per_node)
        need.tasks = larger_of(need.tasks, larger_of(request->tasks_per_socket, request->tasks_per_core));
    return need;
}

/* A job's shards are parts of one GPU, and every GPU of the node has as many. */
static void suit_shared_gres(struct hardware *hardware, const struct gres_need *need, int64_t count)
{
    if (!gres_total(hardware, "gpu", need->type) && (!need->type || growth_is_name(need->type)))
        list_add(&hardware->gres, (struct gres){"gpu", text_copy(need->type), 1});
    int64_t missing = smaller_of(product_of(count, gres_total(hardware, "gpu", NULL)), MAX_COUNT) -
                      gres_total(hardware, need->name, NULL);
    if (missing > 0)
        list_add(&hardware->gres, (struct gres){text_copy(need->name), NULL, missing});
}

/* Those that are there keep their places, by which running jobs hold them. Gives the GPUs that the job takes.
 */
static int64_t suit_gres(const struct need *need, struct hardware *hardware)
{
    const struct gres_list former = hardware->gres;
    int64_t gpus = 0;

    hardware->gres = (struct gres_list){0};
    list_each(gres, &former)
        list_add(&hardware->gres, *gres);
    for (const struct gres_need *gres = need->demand.gres; gres < need->demand.gres + need->demand.gres_count;
         gres++) {
        int64_t count = larger_of(larger_of(gres->per_node, divide_up(gres->per_job, need->nodes)),
                                  larger_of(product_of(gres->per_task, need->tasks),
                                            product_of(gres->per_socket, hardware->sockets)));
        if (gres_name_is_shared(gres->name)) {
            suit_shared_gres(hardware, gres, count);
            continue;
        }
        int64_t missing = smaller_of(count, MAX_COUNT) - gres_total(hardware, gres->name, gres->type);
        struct gres *last = hardware->gres.count ? &hardware->gres.items[hardware->gres.count - 1] : NULL;
        gpus = sum_of(gpus, gres->is_gpu ? count : 0);
        if (missing <= 0 || (gres->type && !growth_is_name(gres->type)))
            continue;
        if (last && text_equal(last->name, gres->name) && text_equal(last->type, gres->type))
            last->count += missing;
        else
            list_add(&hardware->gres, (struct gres){text_copy(gres->name), text_copy(gres->type), missing});
    }
    return need->whole_nodes ? gres_total(hardware, "gpu", NULL) : gpus;
}

static void suit_features(const struct need *need, struct hardware *hardware)
{
    const struct strings former = hardware->features;

    hardware->features = (struct strings){0};
    list_each(name, &former)
        list_add(&hardware->features, *name);
    list_each(name, &need->features)
        strings_add_once(&hardware->features, text_copy(*name));
}

/* Memory doubles, so that few kinds of node serve many jobs. */
static int64_t doubled_until(int64_t amount, int64_t least)
{
    while (amount < smaller_of(least, MAX_COUNT))
        amount = larger_of(2 * amount, 1);
    return amount;
}

/* The least that has all of `hardware` and suits the job. It is not finished. */
static struct hardware suited(const struct need *need, struct hardware hardware)
{
    const struct request *request = need->request;
    int64_t width = need->demand.cpus_per_task;

    hardware.threads_per_core = larger_of(hardware.threads_per_core, request->threads_per_core);
    hardware.sockets = larger_of(hardware.sockets, request->sockets_per_node);
    suit_features(need, &hardware);
    int64_t gpus = suit_gres(need, &hardware);
    int64_t tasks = larger_of(need->tasks, product_of(gpus, request->tasks_per_gpu));
    int64_t cpus = larger_of(larger_of(need->demand.cpus_per_node, product_of(tasks, width)),
                             product_of(gpus, need->cpus_per_gpu));
    int64_t socket_cpus = product_of(request->tasks_per_socket, width);
    if (socket_cpus && divide_up(cpus, socket_cpus) > hardware.sockets) {
        hardware.sockets = divide_up(cpus, socket_cpus);
        gpus = suit_gres(need, &hardware);
    }
    hardware.cores_per_socket = larger_of(larger_of(hardware.cores_per_socket, request->cores_per_socket),
                                          larger_of(divide_up(cpus, hardware.sockets), socket_cpus));
    if (need->whole_nodes)
        cpus = product_of(hardware.sockets, hardware.cores_per_socket);
    int64_t times = request->memory_basis == MEMORY_PER_CPU   ? product_of(cpus, hardware.threads_per_core)
                    : request->memory_basis == MEMORY_PER_GPU ? gpus
                                                              : 1;
    hardware.memory = doubled_until(hardware.memory, product_of(request->memory, times));
    hardware.tmp_disk = doubled_until(hardware.tmp_disk, request->tmp_disk);
    return hardware;
}

/* It grows with every member, so it tells whether suited() changed anything. */
static double bulk_of(const struct hardware *hardware)
{
    double bulk = (double)hardware->features.count + (double)hardware->sockets +
                  (double)hardware->cores_per_socket + (double)hardware->threads_per_core +
                  (double)hardware->memory + (double)hardware->tmp_disk;

    list_each(gres, &hardware->gres)
        bulk += (double)gres->count;
    return bulk;
}

static bool suits(const struct need *need, const struct hardware *hardware)
{
    struct hardware enlarged = suited(need, *hardware);
    return bulk_of(&enlarged) == bulk_of(hardware);
}

/* NULL if no node can be that large. */
static const struct hardware *enlarge(const struct need *need, struct hardware hardware)
{
    struct hardware larger = suited(need, hardware);

    larger.weight +=
        (bulk_of(&larger) > bulk_of(&hardware)) + (int64_t)(larger.features.count - hardware.features.count) +
        GPU_WEIGHT * smaller_of(gres_total(&larger, "gpu", NULL) - hardware.gpus, GPU_BITS) +
        THREAD_WEIGHT * smaller_of(larger.threads_per_core - hardware.threads_per_core, MOST_THREADS);
    return growth_finish_hardware(larger);
}

/* ---- Room ---- */

static void enlarge_nodes(struct growth *growth, const struct need *need, const struct numbers *nodes)
{
    const struct hardware *former = NULL, *enlarged = NULL;

    list_each(index, nodes) {
        const struct hardware *hardware = growth->engine->site->nodes.items[*index].hardware;
        if (suits(need, hardware))
            continue;
        struct node *node = &growth_edit(growth)->nodes.items[*index];
        if (node->hardware != former)
            enlarged = enlarge(need, *(former = node->hardware));
        node->hardware = enlarged ? enlarged : former;
    }
}

/* What was added for other jobs must not change what this one gets: a whole node comes with all its GPUs, and
 * Slurm fails to place some jobs on threads that they leave idle. */
static bool is_excessive(const struct need *need, const struct hardware *hardware)
{
    return hardware->threads_per_core > need->least.threads_per_core ||
           (need->whole_nodes && hardware->gpus > gres_total(&need->least, "gpu", NULL));
}

static void provide_nodes(struct growth *growth, const struct need *need, const bool *barred)
{
    const struct site *site = growth->engine->site;
    int64_t wanted = larger_of(need->nodes, FEWEST_OF_A_KIND);
    const struct hardware *tried = NULL;
    struct numbers nodes = {0};
    bool is_suitable = false;

    for (size_t i = 0; i < site->nodes.count && (int64_t)nodes.count < wanted; i++) {
        const struct hardware *hardware = site->nodes.items[i].hardware;
        if (hardware != tried)
            is_suitable = !is_excessive(need, hardware) && suits(need, hardware);
        tried = hardware;
        if (is_suitable && !barred[i] && !need->request->contiguous)
            list_add(&nodes, (int64_t)i);
    }
    join_partitions(growth, &nodes);
    if ((int64_t)nodes.count == wanted)
        return;
    const struct hardware *hardware = enlarge(need, growth_usual_hardware(growth_edit(growth)));
    struct strings new_names =
        growth_new_node_names(growth->draft, hardware ? wanted - (int64_t)nodes.count : 0);
    nodes = growth_add_nodes(growth, &new_names, hardware);
    join_partitions(growth, &nodes);
}

/* The nodes that it excludes, and those that earlier components of a heterogeneous job would take. */
static bool *barred_nodes(const struct growth *growth)
{
    struct engine *engine = growth->engine;
    const struct request *request = growth->request;
    struct numbers excluded = site_node_indexes(engine->site, request->excluded_nodes);
    bool *barred = barriers_copy(engine->site, NULL);

    for (int64_t offset = 0; offset < request->het_offset; offset++) {
        const struct job *earlier = store_find_job(engine->store, request->het_leader + offset, NO_TASK);
        const struct partition *partition =
            earlier ? site_partition(engine->site, earlier->request.partitions.items[0]) : NULL;
        struct allocation allocation = {0};
        if (partition && placement_find(engine->site, NULL, earlier, partition, barred, &allocation))
            list_each(share, &allocation.shares)
                barred[share->node] = true;
    }
    list_each(index, &excluded)
        barred[*index] = true;
    return barred;
}

static bool fits(const struct growth *growth, const struct job *job, const struct partition *partition,
                 const struct need *need)
{
    const struct site *site = growth->engine->site;
    struct job preferring = *job;
    struct allocation allocation = {0};

    preferring.request.constraint = job->request.preference;
    preferring.request.preference = NULL;
    return !list_any(name, &need->features, !has_feature(site, *name)) &&
           placement_find(site, NULL, job, partition, barred_nodes(growth), &allocation) &&
           !list_any(share, &allocation.shares,
                     text_equal(site->nodes.items[share->node].comment, GROWN_NODE) &&
                         is_excessive(need, site->nodes.items[share->node].hardware)) &&
           (!job->request.preference || placement_find(site, NULL, &preferring, partition, NULL, NULL));
}

static void make_room(struct growth *growth)
{
    const struct request *request = growth->request;
    struct numbers named = site_node_indexes(growth->engine->site, request->required_nodes);
    struct strings partitions = request->partitions.count
                                    ? request->partitions
                                    : growth_one(growth_usual_partition(growth->engine->site)->name);

    join_partitions(growth, &named);
    list_each(name, &partitions) {
        const struct partition *partition = site_partition(growth->engine->site, *name);
        struct job job = {.request = *request};
        if (!partition || !partition_size_up(growth->engine->site, &job, partition, &(struct refusal){0}))
            return;
        struct need need = need_of(growth, &job, partition);
        need.least = suited(&need, growth_usual_hardware(growth->engine->site));
        if (need.nodes > partition->max_nodes || fits(growth, &job, partition, &need))
            continue;
        growth_assume(growth, ASSUMED_SIZE, NULL);
        enlarge_nodes(growth, &need, &named);
        if ((int64_t)named.count < need.nodes)
            provide_nodes(growth, &need, barred_nodes(growth));
        /* Slurm may choose lighter nodes, and find too late that they will not do. */
        partition = site_partition(growth->engine->site, *name);
        if (need.whole_nodes && !need.demand.gres_count && !need.features.count &&
            !fits(growth, &job, partition, &need))
            enlarge_nodes(growth, &need, &partition->nodes);
    }
}

const struct growth_rules growth_for_nodes = {names, make_room};
