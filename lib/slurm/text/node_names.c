/* The states of nodes and partitions, and the words for a bad list of nodes. */
#include "base/hostlist.h"
#include "base/pool.h"
#include "engine/engine.h"
#include "engine/scheduler/nodes/occupancy.h"
#include "slurm/text/names.h"

/* `displaced` counts its jobs that are suspended for others, whose CPUs still show as allocated. */
static enum node_use use_of(const struct node *node, const struct node_load *load, int64_t displaced)
{
    if (node->down)
        return NODE_DOWN;
    if (node->future)
        return NODE_FUTURE;
    if (load->whole_jobs || load->cpus >= node->hardware->cpus - node->hardware->kept.cpus)
        return displaced && displaced == load->jobs ? NODE_IDLE : NODE_ALLOCATED;
    return load->cpus || load->memory ? NODE_MIXED : NODE_IDLE;
}

const struct node_status *slurm_node_statuses(struct engine *engine)
{
    const struct site *site = engine->site;
    const struct occupancy *occupancy = engine_occupancy(engine);
    const struct jobs *allocated = engine_allocated(engine);
    struct node_status *statuses = pool_array(site->nodes.count, sizeof *statuses);
    int64_t *displaced = pool_array(site->nodes.count, sizeof *displaced);

    list_each(job, allocated)
        list_each(share, &(*job)->allocation.shares)
            displaced[share->node] += job_is_displaced(*job);
    for (size_t i = 0; i < site->nodes.count; i++) {
        statuses[i].use = use_of(&site->nodes.items[i], &occupancy->nodes[i], displaced[i]);
        statuses[i].drain = site->nodes.items[i].drained && !site->nodes.items[i].failing;
        statuses[i].fail = site->nodes.items[i].failing;
        statuses[i].cloud = site->nodes.items[i].cloud;
        statuses[i].powered_down =
            statuses[i].cloud && !occupancy->nodes[i].jobs && !occupancy->nodes[i].suspended_jobs;
    }
    list_each(job, allocated)
        list_each(share, &(*job)->allocation.shares)
            statuses[share->node].completing |= (*job)->completing && !site->nodes.items[share->node].down;
    list_each(job, allocated)
        list_each(share, &(*job)->allocation.shares)
            if (job_owns_nodes(*job))
                statuses[share->node].owner = (*job)->request.user;
    list_each(reservation, &site->reservations) {
        if (reservation->start > engine->now || reservation->end <= engine->now)
            continue;
        list_each(node, &reservation->nodes) {
            statuses[*node].reserved = true;
            statuses[*node].maintenance |= strings_contain_nocase(&reservation->flags, "MAINT");
            statuses[*node].reservation = reservation->name;
        }
    }
    return statuses;
}

bool slurm_node_has_booted(const struct node_status *status)
{
    return status->use != NODE_FUTURE && !status->powered_down;
}

struct state_words {
    const char *name, *code;
};

static const struct state_words uses[] = {
    [NODE_IDLE] = {"idle", "idle"},
    [NODE_MIXED] = {"mixed", "mix"},
    [NODE_ALLOCATED] = {"allocated", "alloc"},
    [NODE_DOWN] = {"down", "down"},
    [NODE_FUTURE] = {"future", "futr"},
};

static struct state_words plain_words(const struct node_status *status)
{
    bool busy = status->use == NODE_MIXED || status->use == NODE_ALLOCATED;

    if (status->drain)
        return busy ? (struct state_words){"draining", "drng"} : (struct state_words){"drained", "drain"};
    if (status->fail)
        return status->use == NODE_ALLOCATED ? (struct state_words){"failing", "failg"}
                                             : (struct state_words){"fail", "fail"};
    if (status->completing)
        return (struct state_words){"completing", "comp"};
    if (status->use == NODE_IDLE && status->reserved)
        return (struct state_words){"reserved", "resv"};
    return uses[status->use];
}

static struct state_words words_of(const struct node_status *status)
{
    struct state_words words = plain_words(status);

    if (!status->maintenance && status->powered_down)
        return (struct state_words){text_format("%s~", words.name), text_format("%s~", words.code)};
    if (!status->maintenance)
        return words;
    if (status->use == NODE_IDLE && !status->drain)
        return (struct state_words){"maint", "maint"};
    return (struct state_words){text_format("%s$", words.name), text_format("%s$", words.code)};
}

const char *slurm_node_state_name(const struct node_status *status)
{
    return words_of(status).name;
}

const char *slurm_node_state_code(const struct node_status *status)
{
    return words_of(status).code;
}

struct strings slurm_node_state_words(const struct node_status *status)
{
    struct strings words = {0};

    list_add(&words, text_upper(uses[status->use].name));
    if (status->cloud)
        list_add(&words, "CLOUD");
    if (status->completing)
        list_add(&words, "COMPLETING");
    if (status->drain)
        list_add(&words, "DRAIN");
    if (status->fail)
        list_add(&words, "FAIL");
    if (status->maintenance)
        list_add(&words, "MAINTENANCE");
    if (status->reserved)
        list_add(&words, "RESERVED");
    if (status->powered_down)
        list_add(&words, "POWERED_DOWN");
    return words;
}

const char *slurm_partition_state_name(enum partition_state state)
{
    static const char *const names[] = {
        [PARTITION_UP] = "UP",
        [PARTITION_DOWN] = "DOWN",
        [PARTITION_DRAIN] = "DRAIN",
        [PARTITION_INACTIVE] = "INACTIVE",
    };
    return names[state];
}

const char *slurm_bad_range_text(const char *range)
{
    struct strings ends = strings_fields(range, '-');
    int64_t first = 0, last = 0;
    bool is_long = ends.count == 2 && text_to_number(ends.items[0], &first) &&
                   text_to_number(ends.items[1], &last) && last - first >= HOSTLIST_MAX_RANGE;

    return text_format("_parse_single_range: %s `%s'",
                       is_long ? "Too many hosts in range" : "Invalid range:", range);
}
