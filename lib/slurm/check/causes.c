#include "slurm/check/causes.h"

#include <inttypes.h>
#include <string.h>

#include "base/list_search.h"
#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/nodes/features.h"
#include "site/nodes.h"
#include "slurm/check/gres_causes.h"
#include "slurm/release.h"
#include "slurm/text/tres.h"

enum { MAX_ALTERNATIVES = 3, MAX_TRIALS = 2000 };

/* ---- Limits ---- */

static struct cause limit_cause(const struct limit_hit *hit)
{
    static const enum aspect aspects[] = {
        [TRES_CPU] = ASPECT_CPUS,     [TRES_MEMORY] = ASPECT_MEMORY, [TRES_NODE] = ASPECT_NODES,
        [TRES_BILLING] = ASPECT_CPUS, [TRES_GPU] = ASPECT_GPUS,      [TRES_OTHER] = ASPECT_GPUS};
    static const char *const owners[] = {
        [OWNER_QOS] = "QoS", [OWNER_ASSOCIATION] = "account", [OWNER_QUOTA] = "quota"};
    static const char *const scopes[] = {[SCOPE_JOB] = "a job",
                                         [SCOPE_NODE] = "a node",
                                         [SCOPE_USER] = "a user",
                                         [SCOPE_ACCOUNT] = "an account",
                                         [SCOPE_GROUP] = "all its jobs"};
    const struct limit *limit = &hit->limit;
    bool is_minimum = limit->measure == MEASURE_TRES_MINIMUM;
    const char *used = hit->used ? text_format(" with %s taken", check_amount_text(limit, hit->used)) : "";
    enum aspect aspect = limit->resource_name ? aspects[limit->resource] : ASPECT_QOS;
    return (struct cause){
        limit->measure == MEASURE_WALL ? ASPECT_TIME : aspect, "limit",
        text_format("%s %s %s %s for %s, and the job asks for %s%s; ask for %s", owners[hit->owner],
                    hit->owner_name, is_minimum ? "needs at least" : "allows at most",
                    check_amount_text(limit, limit->bound), scopes[limit->scope],
                    check_amount_text(limit, hit->asked), used, is_minimum ? "more" : "less")};
}

/* ---- Names ---- */

static struct cause unknown_name(enum aspect aspect, const char *kind, const char *kinds, const char *name,
                                 struct strings known)
{
    return (struct cause){
        aspect,
        "unknown-name",
        known.count ? text_format("choose among the site's %s: %s", kinds, strings_join(&known, ", "))
                    : text_format("the site has no %s; remove the option", kinds),
        name,
        kind,
        known};
}

/* Its name is NULL if some node has each kind and type. */
static struct cause gres_cause(const struct site *site, const struct request *request)
{
    const struct hardware *seen = NULL;
    struct strings known = {0};
    const char *name = NULL;

    list_each(node, &site->nodes) {
        if (node->hardware == seen)
            continue;
        seen = node->hardware;
        list_each(gres, &seen->gres) {
            strings_add_once(&known, gres->name);
            if (gres->type)
                strings_add_once(&known, text_format("%s:%s", gres->name, gres->type));
        }
    }
    list_each(gres, &request->gres) {
        const char *typed = gres->type ? text_format("%s:%s", gres->name, gres->type) : gres->name;
        if (!name && !strings_contain(&known, typed))
            name = strings_contain(&known, gres->name) ? typed : gres->name;
    }
    struct cause cause = unknown_name(ASPECT_GPUS, "GRES", "GRES", name, known);
    cause.text = text_format("no node has %s; %s", text_or(name, ""), cause.text);
    return cause;
}

static struct cause feature_cause(const struct site *site, const char *expression)
{
    struct strings known = {0}, names = strings_split(expression, "&|,()[]");
    struct features features;

    if (!features_parse(expression, &features))
        return (struct cause){ASPECT_COUNT, "bad-option",
                              "join names with & or |, without spaces, as in \"a&(b|c)\" or \"[a*2&b*1]\""};
    list_each(node, &site->nodes)
        list_each(feature, &node->hardware->features)
            strings_add_once(&known, *feature);
    list_each(name, &names)
        *name = text_slice(*name, strcspn(*name, "*"));
    const char **name = list_find(each, &names, !strings_contain(&known, *each));
    struct cause cause = unknown_name(ASPECT_COUNT, "feature", "features", name ? *name : NULL, known);
    cause.text = text_format("no node has %s; %s", name ? *name : expression, cause.text);
    return cause;
}

static struct cause node_cause(const struct site *site, const char *name)
{
    struct numbers all = {0};

    if (site_node_index(site, name) >= 0)
        return (struct cause){ASPECT_COUNT, "refused",
                              text_format("%s is both asked for and excluded", name)};
    nodes_select(site, "ALL", &all);
    struct cause cause =
        unknown_name(ASPECT_COUNT, "node", "nodes", name, growth_one(nodes_fold(site, &all)));
    cause.text = text_format("there is no %s; %s", name, cause.text);
    return cause;
}

static struct cause qos_cause(const struct site *site, const struct request *request, const char *subject)
{
    const char *name = text_or(request->qos, "");
    struct strings known = {0};

    /* A site's rule gives its reason as the subject. */
    if (subject && !strstr(text_lower(name), subject))
        return (struct cause){ASPECT_QOS, "site-rule", subject};
    site_each_qos(qos, site)
        if (!text_equal_nocase(qos->name, name))
            list_add(&known, qos->name);
    return unknown_name(ASPECT_QOS, "QoS", "other QoS", subject && !site_qos(site, subject) ? subject : NULL,
                        known);
}

static struct cause account_cause(const struct site *site, const struct request *request, const char *subject)
{
    struct strings known = {0};

    if (subject && request->account && !text_equal_nocase(subject, request->account))
        return (struct cause){ASPECT_ACCOUNT, "site-rule", subject};
    site_each_association(association, site)
        if (association->user && text_matches(request->user, association->user))
            strings_add_once(&known, association->account);
    if (known.count == 0)
        return (struct cause){
            ASPECT_ACCOUNT, "unknown-name",
            text_format("user %s has no account here; name another in MOCKSCHED_USER", request->user)};
    if (subject && !request->account)
        return (struct cause){ASPECT_ACCOUNT, "site-rule", subject};
    return unknown_name(ASPECT_ACCOUNT, "account", text_format("accounts for %s", request->user), subject,
                        known);
}

/* ---- Partitions and nodes ---- */

static const struct partition *first_partition(const struct site *site, const struct request *request)
{
    return request->partitions.count ? site_partition(site, request->partitions.items[0])
                                     : site_default_partition(site);
}

static struct cause excess(enum aspect aspect, const struct partition *partition, const char *bound,
                           const char *asked)
{
    return (struct cause){aspect, "limit",
                          text_format("partition %s allows at most %s, and the job asks for %s; ask for less",
                                      partition->name, bound, asked)};
}

static const char *counted(int64_t count, const char *unit)
{
    return text_format("%" PRId64 " %s", count, unit);
}

static struct cause size_cause(const struct site *site, const struct request *request,
                               const struct partition *partition)
{
    /* What the best of the nodes has of each resource, and the CPUs of them all. */
    struct tres best = {0};
    int64_t all_cpus = 0, cores = 0, sockets = 0;
    bool keeps_some = false;
    list_each(index, &partition->nodes) {
        const struct hardware *node = site->nodes.items[*index].hardware;
        best.cpus = larger_of(best.cpus, node->cpus - node->kept.cpus);
        best.memory = larger_of(best.memory, node->memory - node->kept.memory);
        best.gpus = larger_of(best.gpus, node->gpus);
        all_cpus += node->cpus - node->kept.cpus;
        cores = larger_of(cores, (node->cpus - node->kept.cpus) / hardware_cpus_per_core(node));
        sockets = larger_of(sockets, node->sockets);
        keeps_some |= node->kept.cpus || node->kept.memory;
    }
    const char *rest = keeps_some ? " (the system keeps the rest)" : "";
    struct demand demand = demand_of(request);
    struct tres tres = demand_tres(site, request, partition);
    int64_t most_nodes = smaller_of(partition->max_nodes, (int64_t)partition->nodes.count);
    int64_t nodes = smaller_of(request->max_nodes ? request->max_nodes : UNLIMITED, most_nodes);
    int64_t node_gpus = nodes ? divide_up(tres.gpus, nodes) : 0,
            node_cpus = nodes ? divide_up(tres.cpus, nodes) : 0;
    int64_t node_memory = request->memory_basis == MEMORY_PER_NODE ? request->memory
                          : nodes                                  ? tres.memory / nodes
                                                                   : 0;
    for (size_t i = 0; i < demand.gres_count; i++)
        node_gpus = larger_of(node_gpus, demand.gres[i].is_gpu ? demand.gres[i].per_node : 0);
    node_cpus = larger_of(node_cpus, demand.cpus_per_node);

    if (demand.max_nodes && demand.tasks_per_node &&
        demand.tasks > product_of(demand.max_nodes, demand.tasks_per_node))
        return (struct cause){ASPECT_CPUS, "no-such-nodes",
                              text_format("%" PRId64 " tasks do not fit on at most %s with %" PRId64
                                          " on each; make the counts agree",
                                          demand.tasks, counted(demand.max_nodes, "nodes"),
                                          demand.tasks_per_node)};
    if (site->grows && demand.min_nodes <= partition->max_nodes)
        return (struct cause){
            ASPECT_COUNT, "no-such-nodes",
            text_format("no cluster could place it: its counts, names or lists contradict each other, or "
                        "take more than %d nodes, or %d CPUs or %d GPUs on one",
                        MAX_NODES, MAX_NODE_CPUS, MAX_NODE_GPUS)};
    if (demand.min_nodes > most_nodes)
        return excess(ASPECT_NODES, partition, counted(most_nodes, "nodes"),
                      counted(demand.min_nodes, "nodes"));
    if (tres.cpus > all_cpus)
        return excess(ASPECT_CPUS, partition, counted(all_cpus, text_format("CPUs%s", rest)),
                      counted(tres.cpus, "CPUs"));
    if (node_gpus > best.gpus)
        return excess(ASPECT_GPUS, partition, counted(best.gpus, "GPUs on a node"),
                      counted(node_gpus, "on each"));
    if (node_cpus > best.cpus)
        return excess(ASPECT_CPUS, partition, counted(best.cpus, text_format("CPUs on a node%s", rest)),
                      counted(node_cpus, "on each"));
    if (node_memory > best.memory)
        return excess(ASPECT_MEMORY, partition,
                      text_format("%s of memory on a node%s", slurm_memory_text(best.memory, NULL), rest),
                      slurm_memory_text(node_memory, NULL));
    if (node_cpus > product_of(partition->max_cpus_per_socket, sockets))
        return excess(ASPECT_CPUS, partition, counted(partition->max_cpus_per_socket, "CPUs on a socket"),
                      counted(node_cpus, text_format("on %s", counted(sockets, "sockets"))));
    if (site->selection.one_task_per_core &&
        (!request->tasks_per_core || request->takes_task_default == CHOICE_YES) &&
        demand.tasks > product_of(cores, nodes))
        return (struct cause){ASPECT_CPUS, "limit",
                              text_format("the site gives each task a core, and a node has at most %s; ask "
                                          "for fewer tasks, or add --hint=multithread",
                                          counted(cores, "cores"))};
    struct cause lacking = gres_cause(site, request);
    if (lacking.name)
        return lacking;
    lacking = check_gres_cause(site, request, partition);
    if (lacking.text)
        return lacking;
    return (struct cause){
        ASPECT_COUNT, "no-such-nodes",
        text_format("no set of nodes in partition %s has all that the job asks for; check its "
                    "features, GPU types, node lists and counts",
                    partition->name)};
}

static struct cause time_cause(const struct request *request, const struct partition *partition)
{
    if (request->time_limit <= partition->max_time)
        return (struct cause){ASPECT_COUNT, "refused",
                              "the job cannot end in time; change its time limit or deadline"};
    return excess(ASPECT_TIME, partition, duration_clock(partition->max_time),
                  duration_clock(request->time_limit));
}

/* ---- Refusals, and reasons to wait ---- */

struct cause check_refusal_cause(const struct site *site, const struct request *request,
                                 const struct refusal *why)
{
    const struct partition *partition = first_partition(site, request);
    struct cause plain = {ASPECT_COUNT, "refused", NULL};
    struct strings known = {0};
    switch (why->kind) {
    case REFUSAL_LIMIT:
        return limit_cause(&why->limit);
    case REFUSAL_RULE:
    case REFUSAL_BUDGET:
        return (struct cause){ASPECT_COUNT, "site-rule", NULL};
    case REFUSAL_QOS:
        return qos_cause(site, request, why->subject);
    case REFUSAL_ACCOUNT:
        return account_cause(site, request, why->subject);
    case REFUSAL_FEATURE:
    case REFUSAL_PREFERENCE:
        return feature_cause(site, why->subject);
    case REFUSAL_GRES:
        return why->subject ? gres_cause(site, request) : plain;
    case REFUSAL_NODE_NAME:
        return node_cause(site, why->subject);
    case REFUSAL_RESERVATION:
        list_each(reservation, &site->reservations)
            if (!text_equal(reservation->name, why->subject))
                list_add(&known, reservation->name);
        return unknown_name(ASPECT_COUNT, "reservation", "reservations", why->subject, known);
    case REFUSAL_LICENSE:
        list_each(license, &site->licenses)
            list_add(&known, text_format("%s:%" PRId64, license->name, license->count));
        return unknown_name(ASPECT_COUNT, "licence", "licences",
                            amounts_get(&site->licenses, why->subject) ? NULL : why->subject, known);
    case REFUSAL_UNKNOWN_PARTITION:
    case REFUSAL_NO_DEFAULT_PARTITION:
        list_each(other, &site->partitions)
            if (!other->hidden)
                list_add(&known, other->name);
        return unknown_name(ASPECT_PARTITION, "partition", "partitions", why->subject, known);
    case REFUSAL_ACCESS:
        if (partition && !partition_takes_host(site, partition))
            plain.text =
                text_format("partition %s takes jobs only from %s; set MockLoginHost to one of those",
                            partition->name, partition->submit_hosts);
        return plain;
    case REFUSAL_TIME_LIMIT:
        return partition ? time_cause(request, partition) : plain;
    case REFUSAL_NODE_COUNT:
    case REFUSAL_NO_NODES:
    case REFUSAL_NODE_CONFIGURATION:
    case REFUSAL_PARTITION_CONFIGURATION:
    case REFUSAL_CPUS_PER_NODE:
    case REFUSAL_MEMORY_PER_NODE:
    case REFUSAL_TOO_MANY_CPUS:
        return partition ? size_cause(site, request, partition) : plain;
    case REFUSAL_ARRAY:
        plain.text = text_format("write indexes from 0 to %" PRId64 ", as in --array=1-10%%2",
                                 site->max_array_size - 1);
        return plain;
    case REFUSAL_DEPENDENCY:
        plain.text = "name jobs that the cluster knows, as in --dependency=afterok:12";
        return plain;
    default:
        return plain;
    }
}

struct cause check_waiting_cause(const struct site *site, const struct job *job)
{
    const struct request *request = &job->request;
    const struct partition *partition = first_partition(site, request);
    if (job->reason == REASON_LIMIT)
        return limit_cause(&job->limit);
    const char *lack =
        job->reason == REASON_RESOURCES ? check_gres_cause(site, request, partition).text : NULL;
    if (lack)
        return (struct cause){ASPECT_GPUS, "never-starts", lack};
    if (job->reason == REASON_RESOURCES && !request->overcommit)
        return (struct cause){
            ASPECT_CPUS, "never-starts",
            "its memory, GPU or socket options leave every node with fewer CPUs than --mincpus; lower that"};
    if (job->reason == REASON_RESOURCES)
        return (struct cause){
            ASPECT_CPUS, "never-starts",
            text_format("Slurm %s cannot place several tasks on a node with both --overcommit and "
                        "--cpus-per-task; remove one of the two",
                        slurm_release(site)->name)};
    if (job->reason == REASON_PARTITION_TIME)
        return time_cause(request, partition);
    if (job->reason == REASON_PARTITION_NODES && demand_of(request).min_nodes < partition->min_nodes)
        return (struct cause){ASPECT_NODES, "limit",
                              text_format("partition %s takes only jobs of at least %" PRId64
                                          " nodes; ask for more",
                                          partition->name, partition->min_nodes)};
    if (job->reason == REASON_PARTITION_NODES || job->reason == REASON_PARTITION_CONFIG ||
        job->reason == REASON_BAD_CONSTRAINTS)
        return size_cause(site, request, partition);
    return (struct cause){
        ASPECT_PARTITION, "never-starts",
        text_format("partition %s does not run this job as things stand; choose another", partition->name)};
}

/* ---- Where it would run ---- */

struct search {
    struct engine *engine;
    const struct request *submitted;
    struct strings found;
    int trials;
};

/* NULL leaves that choice as it was. */
static void try_choice(struct search *search, const struct partition *partition, const struct qos *qos)
{
    struct request request = *search->submitted;
    struct refusal why;
    if (search->found.count == MAX_ALTERNATIVES || search->trials++ > MAX_TRIALS ||
        (partition && partition->hidden))
        return;
    request.held = false;
    request.qos = qos ? qos->name : request.qos;
    if (partition)
        request.partitions = strings_fields(partition->name, ',');
    const struct job *job = engine_dry_run(search->engine, &request, &why);
    /* A site's rule may have undone the choice. */
    if (!job || job->reason != REASON_NONE || (qos && !text_equal(job->request.qos, qos->name)) ||
        (partition && !text_equal(job_partition(job), partition->name)))
        return;
    list_add(&search->found,
             text_trim(text_format("%s %s", partition ? text_format("--partition=%s", partition->name) : "",
                                   qos ? text_format("--qos=%s", qos->name) : "")));
}

const char *check_alternatives(struct engine *engine, const struct request *submitted)
{
    const struct site *site = engine->site;
    struct search search = {.engine = engine, .submitted = submitted};
    site_each_qos(qos, site)
        try_choice(&search, NULL, qos);
    list_each(partition, &site->partitions)
        try_choice(&search, partition, NULL);
    if (search.found.count == 0)
        list_each(partition, &site->partitions)
            site_each_qos(qos, site)
                try_choice(&search, partition, qos);
    return search.found.count ? strings_join(&search.found, " or ") : NULL;
}
