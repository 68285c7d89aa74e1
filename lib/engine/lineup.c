#include "engine/lineup.h"

#include "engine/fairshare.h"
#include "engine/priority.h"

struct place {
    int64_t tier, priority, id, key;
    struct lane *lane;
};

struct lineup {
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

struct lineup *lineup_create(struct engine *engine, int64_t pass)
{
    struct lineup *lineup = pool_new(struct lineup);
    lineup->engine = engine;
    lineup->pass = pass;
    lineup->fair_share_edition = -1;
    return lineup;
}

static double fair_share_of(struct lineup *lineup, struct lane *lane, const struct job *job)
{
    if (!lineup->engine->site->priority.fair_share)
        return 0;
    if (lineup->fair_share_edition < 0)
        lineup->fair_share_edition = fairshare_edition(lineup->engine);
    if (lane->fair_share_edition != lineup->fair_share_edition) {
        lane->fair_share_edition = lineup->fair_share_edition;
        lane->fair_share = fairshare_factor(lineup->engine, job->request.account, job->request.user);
    }
    return lane->fair_share;
}

/* False if the lane has no further job. */
static bool place_lane(struct lineup *lineup, struct lane *lane, struct place *place)
{
    const struct candidate *candidate = lane_next(lineup->engine, lane, lineup->pass);
    if (!candidate)
        return false;
    double fair_share = fair_share_of(lineup, lane, candidate->job);
    *place = (struct place){lane->tier, priority_now(lineup->engine, &candidate->basis, fair_share),
                            candidate->family, candidate->key, lane};
    return true;
}

void lineup_add(struct lineup *lineup, struct lane *lane)
{
    struct place place;
    lane->cursor = 0;
    if (place_lane(lineup, lane, &place))
        list_add(&lineup->heap, place);
    lineup->is_heap = false;
}

void lineup_drop_partition(struct lineup *lineup, const struct partition *partition, bool are_owed)
{
    size_t count = lineup->heap.count;
    lineup->heap.count = 0;
    lineup->is_heap = false;
    for (size_t i = 0; i < count; i++) {
        struct lane *lane = lineup->heap.items[i].lane;
        if (lane->partitions.count != 1 || lane->partitions.items[0] != partition) {
            lineup->heap.items[lineup->heap.count++] = lineup->heap.items[i];
            continue;
        }
        lane->is_stalled = false;
        lane->is_owed |= are_owed;
    }
}

static void sink(struct lineup *lineup, size_t at, struct place place)
{
    struct place *heap = lineup->heap.items;
    for (size_t child; (child = 2 * at + 1) < lineup->heap.count; at = child) {
        child += child + 1 < lineup->heap.count && goes_before(&heap[child + 1], &heap[child]);
        if (!goes_before(&heap[child], &place))
            break;
        heap[at] = heap[child];
    }
    heap[at] = place;
}

void lineup_drop(struct lineup *lineup)
{
    lineup->is_top_taken = false;
    sink(lineup, 0, lineup->heap.items[--lineup->heap.count]);
}

struct job *lineup_next(struct lineup *lineup, struct lane **lane)
{
    for (size_t at = lineup->is_heap ? 0 : lineup->heap.count / 2; at-- > 0;)
        sink(lineup, at, lineup->heap.items[at]);
    lineup->is_heap = true;
    while (lineup->heap.count) {
        struct place place;
        *lane = lineup->heap.items[0].lane;
        struct candidate *candidate = lane_next(lineup->engine, *lane, lineup->pass);
        if (candidate && !lineup->is_top_taken) {
            candidate->pass = lineup->pass;
            lineup->is_top_taken = true;
            return candidate->job;
        }
        lineup->is_top_taken = false;
        if (place_lane(lineup, *lane, &place))
            sink(lineup, 0, place);
        else
            lineup_drop(lineup);
    }
    return NULL;
}
