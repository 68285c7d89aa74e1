#include "engine/scheduler/queue.h"

#include "engine/accounting/fairshare.h"
#include "engine/accounting/priority.h"

struct place {
    int64_t tier, priority, id, key;
    struct subqueue *subqueue;
};

struct queue {
    struct engine *engine;
    int64_t pass;
    int64_t fair_share_edition;
    struct {
        LIST_OF(struct place);
    } heap;
    bool is_heap; /* its order is restored when next needed */
    bool is_top_taken;
};

static bool goes_before(const struct place *one, const struct place *other)
{
    if (one->tier != other->tier)
        return one->tier > other->tier;
    if (one->priority != other->priority)
        return one->priority > other->priority;
    return one->id != other->id ? one->id < other->id : one->key < other->key;
}

struct queue *queue_create(struct engine *engine, int64_t pass)
{
    struct queue *queue = pool_new(struct queue);
    queue->engine = engine;
    queue->pass = pass;
    queue->fair_share_edition = -1;
    return queue;
}

static double fair_share_of(struct queue *queue, struct subqueue *subqueue, const struct job *job)
{
    if (!queue->engine->site->priority.fair_share)
        return 0;
    if (queue->fair_share_edition < 0)
        queue->fair_share_edition = fairshare_edition(queue->engine);
    if (subqueue->fair_share_edition != queue->fair_share_edition) {
        subqueue->fair_share_edition = queue->fair_share_edition;
        subqueue->fair_share = fairshare_factor(queue->engine, job->request.account, job->request.user);
    }
    return subqueue->fair_share;
}

/* False if the subqueue has no further job. */
static bool place_subqueue(struct queue *queue, struct subqueue *subqueue, struct place *place)
{
    const struct candidate *candidate = subqueue_next(queue->engine, subqueue, queue->pass);
    if (!candidate)
        return false;
    double fair_share = fair_share_of(queue, subqueue, candidate->job);
    *place = (struct place){subqueue->tier, priority_now(queue->engine, &candidate->basis, fair_share),
                            candidate->family, candidate->key, subqueue};
    return true;
}

void queue_add(struct queue *queue, struct subqueue *subqueue)
{
    struct place place;
    subqueue->cursor = 0;
    if (place_subqueue(queue, subqueue, &place))
        list_add(&queue->heap, place);
    queue->is_heap = false;
}

void queue_drop_partition(struct queue *queue, const struct partition *partition, bool are_owed)
{
    size_t count = queue->heap.count;
    queue->heap.count = 0;
    queue->is_heap = false;
    for (size_t i = 0; i < count; i++) {
        struct subqueue *subqueue = queue->heap.items[i].subqueue;
        if (subqueue->partitions.count != 1 || subqueue->partitions.items[0] != partition) {
            queue->heap.items[queue->heap.count++] = queue->heap.items[i];
            continue;
        }
        subqueue->is_stalled = false;
        subqueue->is_owed |= are_owed;
    }
}

static void sink(struct queue *queue, size_t at, struct place place)
{
    struct place *heap = queue->heap.items;
    for (size_t child; (child = 2 * at + 1) < queue->heap.count; at = child) {
        child += child + 1 < queue->heap.count && goes_before(&heap[child + 1], &heap[child]);
        if (!goes_before(&heap[child], &place))
            break;
        heap[at] = heap[child];
    }
    heap[at] = place;
}

void queue_drop(struct queue *queue)
{
    queue->is_top_taken = false;
    sink(queue, 0, queue->heap.items[--queue->heap.count]);
}

struct job *queue_next(struct queue *queue, struct subqueue **subqueue)
{
    for (size_t at = queue->is_heap ? 0 : queue->heap.count / 2; at-- > 0;)
        sink(queue, at, queue->heap.items[at]);
    queue->is_heap = true;
    while (queue->heap.count) {
        struct place place;
        *subqueue = queue->heap.items[0].subqueue;
        struct candidate *candidate = subqueue_next(queue->engine, *subqueue, queue->pass);
        if (candidate && !queue->is_top_taken) {
            candidate->pass = queue->pass;
            queue->is_top_taken = true;
            return candidate->job;
        }
        queue->is_top_taken = false;
        if (place_subqueue(queue, *subqueue, &place))
            sink(queue, 0, place);
        else
            queue_drop(queue);
    }
    return NULL;
}
