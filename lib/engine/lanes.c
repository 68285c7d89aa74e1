#include "engine/lanes.h"

#include <limits.h>

#include "engine/memory.h"
#include "store/queue.h"

enum { FIRST_BATCH = 2, LARGEST_BATCH = 64 };
static const uint64_t every_region = UINT64_MAX;

int64_t lane_id_of(const struct job *job)
{
    const struct request *request = &job->request;
    uint64_t hash = (job_is_simulated(job) ? 1U : 0U) | (job->wanted.gpus ? 2U : 0U);
    const char *names[] = {request->user, request->account, request->qos, request->reservation,
                           request->parallel_env};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        hash = text_hash(hash, names[i]);
    list_each(partition, &request->partitions)
        hash = text_hash(hash, *partition);
    return (int64_t)(hash >> 2) + LANE_ALLOCATED + 1;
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
    const struct lanes *lanes = engine->memory->lanes;
    uint64_t region =
        lanes && partition ? lanes->partition_regions[partition - engine->site->partitions.items] : 0;
    return region ? region : every_region;
}

/* Fills in what every job of the lane has in common. */
static void describe(struct engine *engine, struct lane *lane, const struct job *job)
{
    lane->fair_share_edition = -1;
    if (job->request.min_slots) {
        lane->regions = every_region;
        lane->tier = job->request.reservation ? UNLIMITED : 0;
        return;
    }
    list_each(name, &job->request.partitions) {
        const struct partition *partition = site_partition(engine->site, *name);
        size_t at = lane->partitions.count;
        if (!partition)
            continue;
        while (at && lane->partitions.items[at - 1]->priority_tier < partition->priority_tier)
            at--;
        list_insert(&lane->partitions, at, partition);
        lane->regions |= region_of(engine, partition);
    }
    if (lane->partitions.count)
        lane->tier = lane->partitions.items[0]->priority_tier;
    if (job->request.reservation)
        lane->tier = UNLIMITED;
}

static struct candidate candidate_for(struct job *job, struct pool *pool)
{
    return (struct candidate){.job = job,
                              .pool = pool,
                              .basis = priority_basis_of(job),
                              .family = job_family(job),
                              .key = job->key};
}

struct lane *lane_alone(struct engine *engine, struct job *job)
{
    struct lane *lane = pool_new(struct lane);
    lane->id = job->lane;
    lane->is_complete = true;
    lane->enrolled = UINT_MAX; /* it does not last */
    list_add(&lane->front, candidate_for(job, NULL));
    describe(engine, lane, job);
    return lane;
}

static void append(void *context, struct job *job, struct pool *pool)
{
    struct lane *lane = context;
    list_add(&lane->front, candidate_for(job, pool));
}

static void read_more(struct engine *engine, struct lane *lane)
{
    const struct job *last = lane->front.count ? lane->front.items[lane->front.count - 1].job : NULL;
    struct lane_position after =
        last ? (struct lane_position){last->rank, last->id, last->key} : (struct lane_position){0};

    struct pool *earlier = pool_use(engine->memory->pool);
    lane->is_complete = store_read_lane(engine->store, lane->id, last ? &after : NULL, lane->batch, append,
                                        lane) < lane->batch;
    pool_use(earlier);
    lane->batch = smaller_of(lane->batch * 2, LARGEST_BATCH);
}

static struct district *district_of(struct lanes *lanes, uint64_t regions)
{
    list_each(district, &lanes->districts)
        if (district->regions == regions)
            return district;
    list_add(&lanes->districts, (struct district){.regions = regions});
    return &lanes->districts.items[lanes->districts.count - 1];
}

/* The table must hold a job of this lane. */
static struct lane *open_lane(struct engine *engine, int64_t id)
{
    struct pool *earlier = pool_use(engine->memory->pool);
    struct lane *lane = pool_new(struct lane);
    lane->id = id;
    lane->batch = FIRST_BATCH;
    read_more(engine, lane);
    if (lane->front.count)
        describe(engine, lane, lane->front.items[0].job);
    struct lanes *lanes = engine->memory->lanes;
    struct district *district = district_of(lanes, lane->regions);
    list_add(lanes, lane);
    list_add(&lanes->ids, id);
    list_add(&district->lanes, lane);
    pool_use(earlier);
    return lane;
}

struct lanes *lanes_of(struct engine *engine)
{
    if (engine->memory->lanes)
        return engine->memory->lanes;

    struct pool *earlier = pool_use(engine->memory->pool);
    struct lanes *lanes = engine->memory->lanes = pool_new(struct lanes);
    lanes->partition_regions = find_regions(engine->site);
    lanes->open_regions = every_region;
    pool_use(earlier);
    for (int64_t id = LANE_ALLOCATED; (id = store_next_lane(engine->store, id)) != LANE_NONE;)
        open_lane(engine, id);
    return lanes;
}

struct candidate *lane_next(struct engine *engine, struct lane *lane, int64_t pass)
{
    for (;; lane->cursor++) {
        if (lane->cursor == lane->front.count && !lane->is_complete)
            read_more(engine, lane);
        if (lane->cursor == lane->front.count)
            return NULL;
        if (lane->front.items[lane->cursor].pass != pass)
            return &lane->front.items[lane->cursor];
    }
}

static struct lane *find_lane(const struct lanes *lanes, int64_t id)
{
    for (size_t i = 0; i < lanes->count; i++)
        if (lanes->ids.items[i] == id)
            return lanes->items[i];
    return NULL;
}

static bool goes_before(const struct job *one, const struct job *other)
{
    if (one->rank != other->rank)
        return one->rank > other->rank;
    return one->id != other->id ? one->id < other->id : one->key < other->key;
}

static size_t position_in(const struct lane *lane, const struct job *job)
{
    size_t low = 0;
    size_t high = lane->front.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (goes_before(lane->front.items[middle].job, job))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void lanes_add(struct engine *engine, const struct job *job)
{
    struct lanes *lanes = engine->memory->lanes;
    if (!lanes)
        return;
    struct lane *lane = find_lane(lanes, job->lane);
    size_t at = lane ? position_in(lane, job) : 0;

    if (!lane) {
        lane = open_lane(engine, job->lane);
    } else if (at == lane->front.count) {
        lane->is_complete = false; /* it will be read when the front reaches it */
    } else {
        struct pool *pool = pool_create();
        struct pool *earlier = pool_use(pool);
        struct candidate candidate = candidate_for(job_copy(job), pool);
        pool_use(earlier);
        list_insert(&lane->front, at, candidate);
        lane->cursor = lane->cursor < at ? lane->cursor : at;
    }
    lane->is_stalled = false;
    lanes->open_regions |= lane->regions;
}

void lanes_remove(struct engine *engine, const struct job *job)
{
    struct lanes *lanes = engine->memory->lanes;
    struct lane *lane = lanes ? find_lane(lanes, job->lane) : NULL;
    if (!lane)
        return;
    if (job->reason == REASON_RESOURCES || job->reason == REASON_NODES_UNAVAILABLE)
        lanes->open_regions |= lane->regions;
    size_t at = position_in(lane, job);
    if (at == lane->front.count || lane->front.items[at].job->key != job->key)
        return;
    memory_retire(engine, lane->front.items[at].pool);
    list_remove(&lane->front, at);
    lane->cursor -= at < lane->cursor;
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

static size_t first_sleeper(const struct lanes *lanes, uint64_t topic)
{
    size_t low = 0;
    size_t high = lanes->sleepers.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (lanes->sleepers.items[middle].topic < topic)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void lane_await(struct engine *engine, struct lane *lane, const struct job *job, unsigned wake)
{
    lane->wake |= wake;
    if (!(wake & ~lane->enrolled))
        return;
    lane->enrolled |= wake;

    struct lanes *lanes = engine->memory->lanes;
    struct sleeper sleeper = {wake_topic(job, wake), lane};
    size_t at = first_sleeper(lanes, sleeper.topic);
    struct pool *earlier = pool_use(engine->memory->pool);
    list_insert(&lanes->sleepers, at, sleeper);
    pool_use(earlier);
}

static void wake_sleepers(struct lanes *lanes, const struct job *ended, unsigned wake)
{
    uint64_t topic = wake_topic(ended, wake);
    for (size_t i = first_sleeper(lanes, topic);
         i < lanes->sleepers.count && lanes->sleepers.items[i].topic == topic; i++) {
        struct lane *lane = lanes->sleepers.items[i].lane;
        if (lane->wake & wake) {
            lane->is_stalled = false;
            lanes->open_regions |= lane->regions;
        }
    }
}

void lanes_note_release(struct engine *engine, const struct job *job)
{
    struct lanes *lanes = engine->memory->lanes;
    if (!lanes)
        return;
    lanes->open_regions |= region_of(engine, site_partition(engine->site, job->allocation.partition));
    for (unsigned wake = WAKE_USER; wake <= WAKE_ANY << WITHIN_QOS; wake <<= 1)
        wake_sleepers(lanes, job, wake);
}

void lanes_forget(struct engine *engine)
{
    if (!engine->memory->lanes)
        return;
    list_each(lane, engine->memory->lanes)
        list_each(candidate, &(*lane)->front)
            memory_retire(engine, candidate->pool);
    engine->memory->lanes = NULL;
}
