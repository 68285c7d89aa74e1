#include "engine/scheduler/queue.h"

#include "engine/accounting/books.h"
#include "engine/accounting/fairshare.h"
#include "engine/job/preemption.h"
#include "engine/memory.h"
#include "store/queue.h"

enum { LARGEST_BATCH = 16, PREFETCHED = 3 };

struct queue {
    struct subqueues subqueues; /* those that have jobs */
    struct map by_id;
};

int64_t subqueue_id_of(const struct job *job)
{
    const struct request *request = &job->request;
    const char *names[] = {request->user, request->account, request->qos, request->reservation};
    uint64_t hash = job_is_simulated(job) | (job->wanted.gpus > 0) << 1 | (request->het_size > 1) << 2;

    for (size_t i = 0; i < COUNT_OF(names); i++)
        hash = text_hash(hash, names[i]);
    list_each(partition, &request->partitions)
        hash = text_hash(hash, *partition);
    if (job->array_id && request->throttle > 0)
        hash = number_hash(number_hash(hash, job->array_id), request->throttle);
    return (int64_t)(hash >> 2) + SUBQUEUE_ALLOCATED + 1;
}

uint64_t queue_regions_of(struct engine *engine, const struct job *job)
{
    uint64_t regions = 0;
    list_each(partition, &job->request.partitions)
        regions |= engine->scheduler->regions_of(engine, *partition);
    return regions ? regions : EVERY_REGION;
}

static bool is_tried_before(const struct site *site, const struct partition *one,
                            const struct partition *other)
{
    if (one->priority_tier != other->priority_tier)
        return one->priority_tier > other->priority_tier;
    return site->priority.multifactor && site->priority.partition &&
           one->priority_factor > other->priority_factor;
}

/* Fills in what all of its jobs have in common. */
static void describe(struct engine *engine, struct subqueue *subqueue, const struct job *job)
{
    list_each(name, &job->request.partitions) {
        const struct partition *partition = site_partition(engine->site, *name);
        size_t at = subqueue->partitions.count;
        subqueue->has_other_partitions |= !partition;
        if (!partition)
            continue;
        while (at && is_tried_before(engine->site, partition, subqueue->partitions.items[at - 1]))
            at--;
        list_insert(&subqueue->partitions, at, partition);
        subqueue->tier = subqueue->partitions.items[0]->priority_tier;
    }
    subqueue->regions = job->request.het_size > 1 ? EVERY_REGION : queue_regions_of(engine, job);
    if ((subqueue->has_reservation = job->request.reservation))
        subqueue->tier = UNLIMITED;
    subqueue->qos = text_copy(job->request.qos);
    subqueue->fair_share_edition = -1;
}

struct shape *queue_shape_of(struct engine *engine, const struct job *job)
{
    int64_t hash = (int64_t)engine->scheduler->shape_of(engine, job);
    struct shape *shape = map_get(&engine->memory->shapes, hash);
    if (!shape) {
        struct pool *earlier = pool_use(engine->memory->pool);
        map_set(&engine->memory->shapes, hash, shape = pool_new(struct shape));
        pool_use(earlier);
    }
    return shape;
}

static struct candidate candidate_for(struct engine *engine, struct job *job, struct pool *pool)
{
    const struct request *request = &job->request;
    return (struct candidate){.shape = queue_shape_of(engine, job),
                              .length = request->deadline   ? 0
                                        : request->time_min ? request->time_min
                                                            : request->time_limit,
                              .basis = priority_basis_of(job),
                              .family = job_family(job),
                              .key = job->key,
                              .job = job,
                              .pool = pool};
}

struct subqueue *subqueue_alone(struct engine *engine, struct job *job)
{
    struct subqueue *subqueue = pool_new(struct subqueue);
    subqueue->count = 1;
    list_add(&subqueue->front, candidate_for(engine, job, NULL));
    describe(engine, subqueue, job);
    return subqueue;
}

/* ---- Reading ---- */

struct reading {
    struct engine *engine;
    struct subqueue *subqueue;
};

static void append(void *context, struct job *job, struct pool *pool)
{
    struct reading *reading = context;
    list_add(&reading->subqueue->front, candidate_for(reading->engine, job, pool));
}

void subqueue_read_more(struct engine *engine, struct subqueue *subqueue)
{
    size_t read = subqueue->front.count;
    const struct job *last = read ? subqueue->front.items[read - 1].job : NULL;
    int64_t batch =
        smaller_of(smaller_of((int64_t)read + 1, LARGEST_BATCH), (int64_t)(subqueue->count - read));

    struct pool *earlier = pool_use(engine->memory->pool);
    store_read_subqueue(engine->store, subqueue->id,
                        last ? &(struct subqueue_position){last->rank, last->id, last->key} : NULL, batch,
                        append, &(struct reading){engine, subqueue});
    pool_use(earlier);
}

/* The table must hold its jobs. */
static void open_subqueue(struct engine *engine, int64_t id, size_t count)
{
    struct queue *queue = engine->memory->queue;
    struct pool *earlier = pool_use(engine->memory->pool);
    struct subqueue *subqueue = pool_new(struct subqueue);
    *subqueue = (struct subqueue){.id = id, .count = count};
    describe(engine, subqueue, subqueue_peek(engine, subqueue)->job);
    list_add(&queue->subqueues, subqueue);
    map_set(&queue->by_id, id, subqueue);
    pool_use(earlier);
}

static struct queue *queue_of(struct engine *engine)
{
    if (!engine->memory->queue) {
        struct subqueue_sizes sizes = store_subqueue_sizes(engine->store);
        struct pool *earlier = pool_use(engine->memory->pool);
        engine->memory->queue = pool_new(struct queue);
        pool_use(earlier);
        list_each(size, &sizes)
            open_subqueue(engine, size->subqueue, (size_t)size->jobs);
    }
    return engine->memory->queue;
}

struct subqueues queue_select(struct engine *engine, uint64_t *regions)
{
    const struct subqueues *all = &queue_of(engine)->subqueues;
    struct subqueues chosen = {pool_reserve(all->count * sizeof *all->items), 0, all->count};

    for (uint64_t known = 0; known != *regions;) {
        known = *regions;
        chosen.count = 0;
        list_each(entry, all) {
            struct subqueue *subqueue = *entry;
            if (!(subqueue->regions & known))
                continue;
            *regions |= subqueue->regions;
            subqueue->cursor = subqueue->skipped = 0;
            subqueue->turn.subqueue = NULL;
            subqueue->misses = 0;
            chosen.items[chosen.count++] = subqueue;
            /* The fronts lie far apart, and waiting for each in turn would be much of a pass. */
            for (size_t i = 0; i < subqueue->front.count && i < PREFETCHED; i++)
                __builtin_prefetch(&subqueue->front.items[i]);
        }
    }
    return chosen;
}

size_t queue_breadth(struct engine *engine)
{
    return queue_of(engine)->subqueues.count;
}

/* ---- Keeping in step with the table ---- */

static bool goes_before(const struct job *one, const struct job *other)
{
    if (one->rank != other->rank)
        return one->rank > other->rank;
    return one->id != other->id ? one->id < other->id : one->key < other->key;
}

static size_t position_in(const struct subqueue *subqueue, const struct job *job)
{
    size_t low = 0;
    for (size_t high = subqueue->front.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (goes_before(subqueue->front.items[middle].job, job))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void queue_add(struct engine *engine, const struct job *job)
{
    struct queue *queue = engine->memory->queue;
    struct subqueue *subqueue = queue ? map_get(&queue->by_id, job->subqueue) : NULL;
    if (!subqueue) {
        if (queue)
            open_subqueue(engine, job->subqueue, 1);
        return;
    }
    if (subqueue->count++ == 0)
        list_add(&queue->subqueues, subqueue);
    size_t at = position_in(subqueue, job);
    if (at == subqueue->front.count)
        return; /* it will be read when a walk reaches it */

    struct pool *pool = pool_create();
    struct pool *earlier = pool_use(pool);
    struct candidate candidate = candidate_for(engine, job_copy(job), pool);
    pool_use(earlier);
    list_insert(&subqueue->front, at, candidate);
    subqueue->cursor += at < subqueue->cursor;
}

void queue_remove(struct engine *engine, const struct job *job)
{
    struct queue *queue = engine->memory->queue;
    if (!queue)
        return;
    struct subqueue *subqueue = map_get(&queue->by_id, job->subqueue);
    size_t at = position_in(subqueue, job);
    if (at < subqueue->front.count) {
        memory_retire(engine, subqueue->front.items[at].pool);
        list_remove(&subqueue->front, at);
        subqueue->cursor -= at < subqueue->cursor;
    }
    if (--subqueue->count)
        return;
    for (at = 0; queue->subqueues.items[at] != subqueue;)
        at++;
    list_remove(&queue->subqueues, at);
}

void queue_forget(struct engine *engine)
{
    if (!engine->memory->queue)
        return;
    list_each(subqueue, &engine->memory->queue->subqueues)
        list_each(candidate, &(*subqueue)->front)
            memory_retire(engine, candidate->pool);
    engine->memory->queue = NULL;
}

/* ---- The order of priority ---- */

static bool comes_first(const struct turn *one, const struct turn *other)
{
    if (one->tier != other->tier)
        return one->tier > other->tier;
    if (one->priority != other->priority)
        return one->priority > other->priority;
    return one->family != other->family ? one->family < other->family : one->key < other->key;
}

struct turns turns_for(const struct subqueues *subqueues)
{
    return (struct turns){pool_reserve(subqueues->count * sizeof(struct turn))};
}

void turns_add(struct engine *engine, struct turns *turns, struct subqueue *subqueue)
{
    const struct candidate *next = subqueue_peek(engine, subqueue);
    if (!next)
        return;
    if (engine->site->priority.fair_share && subqueue->fair_share_edition != books_edition(engine)) {
        subqueue->fair_share_edition = books_edition(engine);
        subqueue->fair_share = fairshare_factor(engine, next->job);
    }
    /* Age can lift a job above those before it, but it still comes after them, also if they were skipped. */
    for (next -= smaller_of((int64_t)subqueue->skipped, (int64_t)subqueue->cursor);
         next <= &subqueue->front.items[subqueue->cursor]; next++) {
        struct turn turn = {subqueue->tier, priority_now(engine, &next->basis, subqueue->fair_share),
                            next->family, next->key, subqueue};
        if (!subqueue->turn.subqueue || comes_first(&subqueue->turn, &turn))
            subqueue->turn = turn;
        subqueue->due_key = next->key;
    }
    subqueue->skipped = 0;
    turns_put(turns, &subqueue->turn);
}

void turns_put(struct turns *turns, const struct turn *turn)
{
    size_t at = turns->count++;
    for (; at && comes_first(turn, &turns->items[(at - 1) / 2]); at = (at - 1) / 2)
        turns->items[at] = turns->items[(at - 1) / 2];
    turns->items[at] = *turn;
}

/* The first turn's place in the heap, or that of the first one that may preempt it, and so on. */
static size_t first_preemptor(const struct site *site, const struct turns *turns)
{
    size_t chosen = 0;

    for (size_t steps = 0; steps < turns->count; steps++) {
        const char *qos = turns->items[chosen].subqueue->qos;
        size_t best = chosen;
        for (size_t at = 0; at < turns->count; at++)
            if ((best == chosen || comes_first(&turns->items[at], &turns->items[best])) &&
                preemption_goes_before(site, turns->items[at].subqueue->qos, qos))
                best = at;
        if (best == chosen)
            break;
        chosen = best;
    }
    return chosen;
}

static void lift_to_top(struct turns *turns, size_t at)
{
    struct turn lifted = turns->items[at];
    for (; at; at = (at - 1) / 2)
        turns->items[at] = turns->items[(at - 1) / 2];
    turns->items[0] = lifted;
}

struct turn turns_take(const struct site *site, struct turns *turns)
{
    if (site->preemption.type == PREEMPT_BY_QOS && site_preempts(site))
        lift_to_top(turns, first_preemptor(site, turns));
    struct turn *heap = turns->items;
    struct turn first = heap[0], last = heap[--turns->count];
    size_t at = 0;

    for (size_t child; (child = 2 * at + 1) < turns->count; at = child) {
        child += child + 1 < turns->count && comes_first(&heap[child + 1], &heap[child]);
        if (!comes_first(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

void queue_visit(struct engine *engine, queue_visitor *visit, void *context)
{
    struct subqueues all = queue_select(engine, &(uint64_t){EVERY_REGION});
    struct turns turns = turns_for(&all);

    list_each(subqueue, &all)
        turns_add(engine, &turns, *subqueue);
    while (turns.count) {
        struct subqueue *subqueue = turns_take(engine->site, &turns).subqueue;
        enum visit wish = visit(context, subqueue, subqueue->front.items[subqueue->cursor++].job);
        if (wish == VISIT_NO_MORE)
            return;
        if (wish == VISIT_NEXT)
            turns_add(engine, &turns, subqueue);
    }
}
