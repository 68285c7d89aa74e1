/* Jobs are taken from the highest partition tier down. Each runs if its nodes have the CPUs for it beside the
 * jobs of higher tiers and those before it in its own partition; other partitions of its tier do not count.
 * So the jobs of one partition take turns of SchedulerTimeSlice, even where one has preempted the other. */
#include "engine/scheduler/nodes/gang.h"

#include "base/list_search.h"
#include "engine/job/lifecycle.h"
#include "engine/job/preemption.h"

/* A job's place in its partition, from the front. */
enum turn { TURN_BEGUN, TURN_DUE, TURN_USED_UP, TURN_AWAITED, TURN_OF_NEWCOMER };

struct member {
    struct job *job;
    const struct partition *partition;
    int64_t turn_end; /* of its running or its waiting; 0 if it takes no turns */
    int64_t order[6]; /* lowest first */
};

struct members {
    LIST_OF(struct member);
};

/* What some jobs have of one node. */
struct demand_on_node {
    int64_t cpus, jobs;
    bool is_for_whole;
};

static void add_share(struct demand_on_node *demand, const struct job *job, const struct share *share)
{
    demand->cpus += share->cpus;
    demand->jobs++;
    demand->is_for_whole |= job->allocation.whole_nodes;
}

static bool is_too_much(const struct site *site, const struct demand_on_node *demand, int64_t node)
{
    const struct hardware *hardware = site->nodes.items[node].hardware;

    return demand->jobs > 1 && (demand->is_for_whole || demand->cpus > hardware->cpus - hardware->kept.cpus);
}

static const struct share *share_on(const struct job *job, int64_t node)
{
    return list_find(share, &job->allocation.shares, share->node == node);
}

/* ---- Who takes part, and in what order ---- */

static bool wants_cpus(const struct job *job)
{
    return !job->completing && (job->state == JOB_RUNNING || job_is_displaced(job));
}

static enum turn turn_of(const struct member *member, int64_t now)
{
    if (member->job->start_time == now)
        return TURN_OF_NEWCOMER;
    bool is_over = member->turn_end && member->turn_end <= now;
    if (member->job->state == JOB_RUNNING)
        return is_over ? TURN_USED_UP : TURN_BEGUN;
    return is_over ? TURN_DUE : TURN_AWAITED;
}

/* Where jobs take no turns, the youngest victim is the first to go on. */
static struct member member_of(const struct engine *engine, const struct job *job,
                               const struct partition *partition)
{
    const struct site *site = engine->site;
    struct member member = {job_copy(job), partition};
    int64_t since = larger_of(job->start_time, job->suspend_time);

    if (partition->jobs_per_cpu > 1 || site->preemption.type == PREEMPT_BY_QOS)
        member.turn_end = sum_of(since, site_time_slice(site));
    enum turn turn = turn_of(&member, engine->now);
    member.order[0] = -partition->priority_tier;
    member.order[1] = turn;
    member.order[2] = member.turn_end;
    member.order[3] = member.turn_end || turn != TURN_AWAITED ? job_family(job) : -job->id;
    member.order[4] = job->task;
    member.order[5] = job->key;
    return member;
}

static int compare_members(const void *one, const void *other)
{
    const struct member *left = one, *right = other;

    return order_of_keys(left->order, right->order, COUNT_OF(left->order));
}

/* Those that are suspended, or on a node that is asked for more than it has. */
static struct members find_members(struct engine *engine)
{
    const struct site *site = engine->site;
    const struct jobs *jobs = engine_allocated(engine);
    struct demand_on_node *demands = pool_array(site->nodes.count, sizeof *demands);
    struct members members = {0};

    list_each(job, jobs)
        list_each(share, &(*job)->allocation.shares)
            if (wants_cpus(*job))
                add_share(&demands[share->node], *job, share);
    list_each(job, jobs) {
        bool is_concerned =
            job_is_displaced(*job) || list_any(share, &(*job)->allocation.shares,
                                               is_too_much(site, &demands[share->node], share->node));
        const struct partition *partition =
            is_concerned && wants_cpus(*job) ? site_partition(site, (*job)->allocation.partition) : NULL;
        if (partition)
            list_add(&members, member_of(engine, *job, partition));
    }
    list_sort(&members, compare_members);
    return members;
}

/* ---- What keeps a job from running ---- */

struct gang {
    struct engine *engine;
    struct members members;
    struct numbers *on_node; /* as site.nodes: the places in `members` of those that are there */
};

static bool preempts(struct engine *engine, const struct member *one, const struct member *other)
{
    struct preemptor preemptor;

    return one->partition->priority_tier > other->partition->priority_tier &&
           preemptor_of(engine, one->job, one->partition, &preemptor) &&
           preemptor_outranks(&preemptor, other->job);
}

/* Whether a suspended job's CPUs on that node are needed by a job of a higher tier that may preempt it.
 */
static bool is_crowded_out(const struct gang *gang, const struct member *member, const struct share *own)
{
    struct demand_on_node demand = {0};
    bool is_outranked = false;

    add_share(&demand, member->job, own);
    list_each(place, &gang->on_node[own->node]) {
        const struct member *other = &gang->members.items[*place];
        if (other->job->state != JOB_RUNNING)
            continue;
        add_share(&demand, other->job, share_on(other->job, own->node));
        is_outranked = is_outranked || preempts(gang->engine, other, member);
    }
    return is_outranked && is_too_much(gang->engine->site, &demand, own->node);
}

/* The job before it that leaves it too few CPUs on that node, or NULL. */
static const struct member *rival_on(const struct gang *gang, const struct member *member,
                                     const struct share *own)
{
    struct demand_on_node demand = {0};

    add_share(&demand, member->job, own);
    list_each(place, &gang->on_node[own->node]) {
        const struct member *other = &gang->members.items[*place];
        if (other >= member || other->job->state != JOB_RUNNING ||
            (other->partition != member->partition &&
             other->partition->priority_tier == member->partition->priority_tier))
            continue;
        add_share(&demand, other->job, share_on(other->job, own->node));
        if (is_too_much(gang->engine->site, &demand, own->node))
            return other;
    }
    return NULL;
}

static bool is_endless(const struct job *job)
{
    return job_is_simulated(job) && job->request.simulation.duration == UNLIMITED &&
           job_time_limit(job) == UNLIMITED;
}

/* Gives the time at which it may have its turn, or UNLIMITED if it runs or waits for more than that. */
static int64_t run_or_suspend(const struct gang *gang, struct member *member)
{
    struct engine *engine = gang->engine;
    struct job *job = member->job;
    const struct member *rival = NULL;
    enum job_state state = job->state;

    /* A heterogeneous job is left alone, and so is one in its grace time. */
    if (job->request.het_size > 1 || job->preempted.time ||
        (job_is_displaced(job) &&
         list_any(share, &job->allocation.shares, is_crowded_out(gang, member, share))))
        return UNLIMITED;
    list_each(share, &job->allocation.shares)
        rival = rival ? rival : rival_on(gang, member, share);
    if (rival)
        preemption_displace(engine, job, rival->job);
    else
        lifecycle_set_suspended(engine, job, false);
    if (member->turn_end && job->state != state)
        member->turn_end = sum_of(engine->now, site_time_slice(engine->site));
    if (!rival || !member->turn_end || rival->partition != member->partition)
        return UNLIMITED;
    /* Their turns would keep a clock that jumps from ever finding that nothing is left to wait for. */
    if (is_endless(job) && is_endless(rival->job))
        return UNLIMITED;
    return larger_of(larger_of(member->turn_end, rival->turn_end), engine->now + 1);
}

int64_t gang_schedule(struct engine *engine)
{
    int64_t next = UNLIMITED;

    if (!engine->site->preemption.mode.gang)
        return next;
    struct gang gang = {engine, find_members(engine),
                        pool_array(engine->site->nodes.count, sizeof *gang.on_node)};
    list_each(member, &gang.members)
        list_each(share, &member->job->allocation.shares)
            list_add(&gang.on_node[share->node], member - gang.members.items);
    list_each(member, &gang.members)
        next = smaller_of(next, run_or_suspend(&gang, member));
    return next;
}
