#include "report/timeline/timeline.h"
#include "base/fail.h"
#include "base/files.h"
#include "site/queues.h"

enum { FEW_NODES = 8 };

static size_t index_of(struct strings *names, const char *name)
{
    strings_add_once(names, name);
    size_t index = 0;
    while (!text_equal(names->items[index], name))
        index++;
    return index;
}

static struct span span_of(const struct session *session, struct timeline *timeline, const struct job *job)
{
    int64_t end = job->end_time ? job->end_time : timeline->now;
    int64_t start = job->start_time ? job->start_time : end;
    return (struct span){
        .job = job,
        .label = session->dialect->job_label(job),
        .user = index_of(&timeline->users, job->request.user),
        .has_started = job->start_time,
        .queued =
            larger_of(larger_of(job->submit_time, job->requeue_time), smaller_of(job->request.begin, start)),
        .start = start,
        .end = end,
        .limit = job->start_time && !job->end_time ? job_limit_time(job, timeline->now) : end};
}

/* A host may offer more slots than it has CPUs. */
static int64_t capacity_of(const struct site *site, size_t node)
{
    int64_t slots = 0;
    list_each(queue, &site->partitions)
        for (size_t i = 0; queue->slots && i < queue->nodes.count; i++)
            if (queue->nodes.items[i] == (int64_t)node)
                slots += instance_slots((struct instance){queue, &site->nodes.items[node]});
    return slots ? slots : site->nodes.items[node].hardware->cpus;
}

static void find_tracks(const struct site *site, struct timeline *timeline, bool with_unused)
{
    bool *is_used = pool_array(site->nodes.count, sizeof *is_used);
    timeline->track_of_node = pool_array(site->nodes.count, sizeof *timeline->track_of_node);
    list_each(span, &timeline->spans)
        list_each(share, &span->job->allocation.shares)
            is_used[share->node] = true;
    for (size_t node = 0; node < site->nodes.count; node++) {
        timeline->track_of_node[node] = timeline->tracks.count;
        if (is_used[node] || with_unused)
            list_add(&timeline->tracks,
                     (struct track){site->nodes.items[node].name, larger_of(1, capacity_of(site, node))});
    }
}

struct timeline timeline_gather(struct session *session, const struct timeline_view *view)
{
    const struct engine *engine = session->engine;
    int64_t earliest = engine->now - smaller_of(view->window, engine->now);
    struct jobs jobs = store_find_jobs(
        session->store, &(struct job_filter){.with_superseded = true, .ended_since = earliest});
    struct timeline timeline = {.cluster = engine->site->name, .now = engine->now, .from = engine->now};
    int64_t horizon = 0;

    list_each(job, &jobs) {
        struct span span = span_of(session, &timeline, *job);
        list_add(&timeline.spans, span);
        timeline.from = smaller_of(timeline.from, larger_of(earliest, span.queued));
        timeline.to = larger_of(timeline.to, span.end);
        horizon = larger_of(horizon, span.limit == UNLIMITED ? 0 : span.limit);
    }
    /* What may yet happen gets at most half the width, once anything has happened. */
    int64_t past = timeline.to - timeline.from;
    timeline.to = larger_of(timeline.to, past ? smaller_of(horizon, timeline.to + past) : horizon);
    timeline.to = larger_of(timeline.to, timeline.from + 1);
    find_tracks(engine->site, &timeline, view->is_live && engine->site->nodes.count <= FEW_NODES);
    return timeline;
}

struct change {
    int64_t time, jobs;
};

static int compare_changes(const void *left, const void *right)
{
    const struct change *one = left;
    const struct change *other = right;
    return one->time != other->time ? order_of(one->time, other->time) : order_of(one->jobs, other->jobs);
}

int64_t *timeline_queue_lengths(const struct timeline *timeline, size_t count)
{
    int64_t *lengths = pool_array(count, sizeof *lengths);
    struct {
        LIST_OF(struct change);
    } changes = {0};

    list_each(span, &timeline->spans) {
        int64_t until = span->job->state == JOB_PENDING ? span->start + 1 : span->start;
        /* A job whose begin time is still to come has not joined the queue. */
        if (until <= span->queued || span->job->request.begin > timeline->now)
            continue;
        list_add(&changes, (struct change){span->queued, job_count(span->job)});
        list_add(&changes, (struct change){until, -job_count(span->job)});
    }
    list_sort(&changes, compare_changes);

    int64_t waiting = 0;
    size_t next = 0;
    for (size_t slice = 0; slice < count; slice++) {
        double slice_start =
            (double)timeline->from + (double)(timeline->to - timeline->from) * (double)slice / (double)count;
        double slice_end = slice_start + (double)(timeline->to - timeline->from) / (double)count;
        for (; next < changes.count && (double)changes.items[next].time <= slice_start; next++)
            waiting += changes.items[next].jobs;
        lengths[slice] = waiting;
        for (; next < changes.count && (double)changes.items[next].time < slice_end; next++)
            lengths[slice] = larger_of(lengths[slice], waiting += changes.items[next].jobs);
    }
    return lengths;
}

double timeline_position(const struct timeline *timeline, int64_t time, size_t length)
{
    time = larger_of(timeline->from, smaller_of(time, timeline->to));
    return (double)(time - timeline->from) * (double)length / (double)(timeline->to - timeline->from);
}

int64_t timeline_tick(const struct timeline *timeline, int64_t most)
{
    static const int ticks[] = {1,           2,           5,          10,         15,
                                30,          MINUTE,      2 * MINUTE, 5 * MINUTE, 10 * MINUTE,
                                15 * MINUTE, 30 * MINUTE, HOUR,       2 * HOUR,   3 * HOUR,
                                6 * HOUR,    12 * HOUR,   DAY,        2 * DAY,    5 * DAY};
    int64_t least = divide_up(timeline->to - timeline->from, larger_of(most, 1));
    for (size_t i = 0; i < COUNT_OF(ticks); i++)
        if (ticks[i] >= least)
            return ticks[i];
    return divide_up(least, (int64_t)10 * DAY) * 10 * DAY;
}

void timeline_save(const char *path, const char *picture)
{
    if (!file_write(path, picture, SHARED_FILE))
        die_errno("cannot write %s", path);
}
