#include "engine/scheduler/subqueues.h"

#include <limits.h>

#include "engine/memory.h"
#include "store/queue.h"

enum { FIRST_BATCH = 2, LARGEST_BATCH = 64 };
static const uint64_t every_region = UINT64_MAX;

int64_t subqueue_id_of(const struct job *job)
{
    const struct request *request = &job->request;
    uint64_t hash = (job_is_simulated(job) ? 1U : 0U) | (job->wanted.gpus ? 2U : 0U);
    const char *names[] = {request->user, request->account, request->qos, request->reservation,
                           request->parallel_env};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        hash = text_hash(hash, names[i]);
    list_each(partition, &request->partitions)
        hash = text_hash(hash, *partition);
    return (int64_t)(hash >> 2) + SUBQUEUE_ALLOCATED + 1;
}

static uint64_t *find_regions(const struct site *site)
{
    uint64_t *regions = pool_array(site->partitions.count, sizeof *regions);
    uint64_t *on_node = pool_array(site->nodes.count, sizeof *on_node);

    for (size_t i = 0; i < site->partitions.count; i++)
        list_each(node, &site->partitions.items[i].nodes)
            on_node[*node] |= UINT64_C(1) << i % 64;
    for (size_t i = 0; i < site->partitions.count; i++)
        list_each(node, &site->partitions.items[i].nodes)
            regions[i] |= on_node[*node];
    /* Partitions that overlap only through a third still compete. */
    for (size_t i = 0; i < site->partitions.count; i++)
        for (size_t j = 0; j < site->partitions.count; j++)
            if (regions[i] & regions[j])
                regions[i] = regions[j] = regions[i] | regions[j];
    return regions;
}

static uint64_t region_of(struct engine *engine, const struct partition *partition)
{
    const struct subqueues *subqueues = engine->memory->subqueues;
    uint64_t region =
        subqueues && partition ? subqueues->partition_regions[partition - engine->site->partitions.items] : 0;
    return region ? region : every_region;
}

/* Fills in what every job of the subqueue has in common. */
static void describe(struct engine *engine, struct subqueue *subqueue, const struct job *job)
{
    subqueue->fair_share_edition = -1;
    if (job->request.min_slots) {
        subqueue->regions = every_region;
        subqueue->tier = job->request.reservation ? UNLIMITED : 0;
        return;
    }
    list_each(name, &job->request.partitions) {
        const struct partition *partition = site_partition(engine->site, *name);
        size_t at = subqueue->partitions.count;
        if (!partition)
            continue;
        while (at && subqueue->partitions.items[at - 1]->priority_tier < partition->priority_tier)
            at--;
        list_insert(&subqueue->partitions, at, partition);
        subqueue->regions |= region_of(engine, partition);
    }
    if (subqueue->partitions.count)
        subqueue->tier = subqueue->partitions.items[0]->priority_tier;
    if (job->request.reservation)
        subqueue->tier = UNLIMITED;
}

static struct candidate candidate_for(struct job *job, struct pool *pool)
{
    return (struct candidate){.job = job,
                              .pool = pool,
                              .basis = priority_basis_of(job),
                              .family = job_family(job),
                              .key = job->key};
}

struct subqueue *subqueue_alone(struct engine *engine, struct job *job)
{
    struct subqueue *subqueue = pool_new(struct subqueue);
    subqueue->id = job->subqueue;
    subqueue->is_complete = true;
    subqueue->enrolled = UINT_MAX; /* it does not last */
    list_add(&subqueue->front, candidate_for(job, NULL));
    describe(engine, subqueue, job);
    return subqueue;
}

static void append(void *context, struct job *job, struct pool *pool)
{
    struct subqueue *subqueue = context;
    list_add(&subqueue->front, candidate_for(job, pool));
}

static void read_more(struct engine *engine, struct subqueue *subqueue)
{
    const struct job *last =
        subqueue->front.count ? subqueue->front.items[subqueue->front.count - 1].job : NULL;
    struct subqueue_position after =
        last ? (struct subqueue_position){last->rank, last->id, last->key} : (struct subqueue_position){0};

    struct pool *earlier = pool_use(engine->memory->pool);
    subqueue->is_complete = store_read_subqueue(engine->store, subqueue->id, last ? &after : NULL,
                                                subqueue->batch, append, subqueue) < subqueue->batch;
    pool_use(earlier);
    subqueue->batch = smaller_of(subqueue->batch * 2, LARGEST_BATCH);
}

static struct district *district_of(struct subqueues *subqueues, uint64_t regions)
{
    list_each(district, &subqueues->districts)
        if (district->regions == regions)
            return district;
    list_add(&subqueues->districts, (struct district){.regions = regions});
    return &subqueues->districts.items[subqueues->districts.count - 1];
}

/* The table must hold a job of this subqueue. */
static struct subqueue *open_subqueue(struct engine *engine, int64_t id)
{
    struct pool *earlier = pool_use(engine->memory->pool);
    struct subqueue *subqueue = pool_new(struct subqueue);
    subqueue->id = id;
    subqueue->batch = FIRST_BATCH;
    read_more(engine, subqueue);
    if (subqueue->front.count)
        describe(engine, subqueue, subqueue->front.items[0].job);
    struct subqueues *subqueues = engine->memory->subqueues;
    struct district *district = district_of(subqueues, subqueue->regions);
    list_add(subqueues, subqueue);
    list_add(&subqueues->ids, id);
    list_add(&district->subqueues, subqueue);
    pool_use(earlier);
    return subqueue;
}

struct subqueues *subqueues_of(struct engine *engine)
{
    if (engine->memory->subqueues)
        return engine->memory->subqueues;

    struct pool *earlier = pool_use(engine->memory->pool);
    struct subqueues *subqueues = engine->memory->subqueues = pool_new(struct subqueues);
    subqueues->partition_regions = find_regions(engine->site);
    subqueues->open_regions = every_region;
    pool_use(earlier);
    for (int64_t id = SUBQUEUE_ALLOCATED; (id = store_next_subqueue(engine->store, id)) != SUBQUEUE_NONE;)
        open_subqueue(engine, id);
    return subqueues;
}

struct candidate *subqueue_next(struct engine *engine, struct subqueue *subqueue, int64_t pass)
{
    for (;; subqueue->cursor++) {
        if (subqueue->cursor == subqueue->front.count && !subqueue->is_complete)
            read_more(engine, subqueue);
        if (subqueue->cursor == subqueue->front.count)
            return NULL;
        if (subqueue->front.items[subqueue->cursor].pass != pass)
            return &subqueue->front.items[subqueue->cursor];
    }
}

static struct subqueue *find_subqueue(const struct subqueues *subqueues, int64_t id)
{
    for (size_t i = 0; i < subqueues->count; i++)
        if (subqueues->ids.items[i] == id)
            return subqueues->items[i];
    return NULL;
}

static bool goes_before(const struct job *one, const struct job *other)
{
    if (one->rank != other->rank)
        return one->rank > other->rank;
    return one->id != other->id ? one->id < other->id : one->key < other->key;
}

static size_t position_in(const struct subqueue *subqueue, const struct job *job)
{
    size_t low = 0;
    size_t high = subqueue->front.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (goes_before(subqueue->front.items[middle].job, job))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void subqueues_add(struct engine *engine, const struct job *job)
{
    struct subqueues *subqueues = engine->memory->subqueues;
    if (!subqueues)
        return;
    struct subqueue *subqueue = find_subqueue(subqueues, job->subqueue);
    size_t at = subqueue ? position_in(subqueue, job) : 0;

    if (!subqueue) {
        subqueue = open_subqueue(engine, job->subqueue);
    } else if (at == subqueue->front.count) {
        subqueue->is_complete = false; /* it will be read when the front reaches it */
    } else {
        struct pool *pool = pool_create();
        struct pool *earlier = pool_use(pool);
        struct candidate candidate = candidate_for(job_copy(job), pool);
        pool_use(earlier);
        list_insert(&subqueue->front, at, candidate);
        subqueue->cursor = subqueue->cursor < at ? subqueue->cursor : at;
    }
    subqueue->is_stalled = false;
    subqueues->open_regions |= subqueue->regions;
}

void subqueues_remove(struct engine *engine, const struct job *job)
{
    struct subqueues *subqueues = engine->memory->subqueues;
    struct subqueue *subqueue = subqueues ? find_subqueue(subqueues, job->subqueue) : NULL;
    if (!subqueue)
        return;
    if (job->reason == REASON_RESOURCES || job->reason == REASON_NODES_UNAVAILABLE)
        subqueues->open_regions |= subqueue->regions;
    size_t at = position_in(subqueue, job);
    if (at == subqueue->front.count || subqueue->front.items[at].job->key != job->key)
        return;
    memory_retire(engine, subqueue->front.items[at].pool);
    list_remove(&subqueue->front, at);
    subqueue->cursor -= at < subqueue->cursor;
}

/* The same for every job whose end `wake` would have this one wait for. */
static uint64_t wake_topic(const struct job *job, unsigned wake)
{
    bool is_within_qos = wake >> WITHIN_QOS;
    unsigned scope = is_within_qos ? wake >> WITHIN_QOS : wake;
    const char *name = scope == WAKE_USER      ? job->request.user
                       : scope == WAKE_ACCOUNT ? job->request.account
                                               : NULL;
    return text_hash(text_hash(0, name), is_within_qos ? job->request.qos : NULL) + wake;
}

static size_t first_sleeper(const struct subqueues *subqueues, uint64_t topic)
{
    size_t low = 0;
    size_t high = subqueues->sleepers.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (subqueues->sleepers.items[middle].topic < topic)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void subqueue_await(struct engine *engine, struct subqueue *subqueue, const struct job *job, unsigned wake)
{
    subqueue->wake |= wake;
    if (!(wake & ~subqueue->enrolled))
        return;
    subqueue->enrolled |= wake;

    struct subqueues *subqueues = engine->memory->subqueues;
    struct sleeper sleeper = {wake_topic(job, wake), subqueue};
    size_t at = first_sleeper(subqueues, sleeper.topic);
    struct pool *earlier = pool_use(engine->memory->pool);
    list_insert(&subqueues->sleepers, at, sleeper);
    pool_use(earlier);
}

static void wake_sleepers(struct subqueues *subqueues, const struct job *ended, unsigned wake)
{
    uint64_t topic = wake_topic(ended, wake);
    for (size_t i = first_sleeper(subqueues, topic);
         i < subqueues->sleepers.count && subqueues->sleepers.items[i].topic == topic; i++) {
        struct subqueue *subqueue = subqueues->sleepers.items[i].subqueue;
        if (subqueue->wake & wake) {
            subqueue->is_stalled = false;
            subqueues->open_regions |= subqueue->regions;
        }
    }
}

void subqueues_note_release(struct engine *engine, const struct job *job)
{
    struct subqueues *subqueues = engine->memory->subqueues;
    if (!subqueues)
        return;
    subqueues->open_regions |= region_of(engine, site_partition(engine->site, job->allocation.partition));
    for (unsigned wake = WAKE_USER; wake <= WAKE_ANY << WITHIN_QOS; wake <<= 1)
        wake_sleepers(subqueues, job, wake);
}

void subqueues_forget(struct engine *engine)
{
    if (!engine->memory->subqueues)
        return;
    list_each(subqueue, engine->memory->subqueues)
        list_each(candidate, &(*subqueue)->front)
            memory_retire(engine, candidate->pool);
    engine->memory->subqueues = NULL;
}
