#include "engine/accounting/accrual.h"

#include "engine/accounting/books.h"
#include "engine/accounting/bounds.h"
#include "engine/memory.h"
#include "store/waits.h"

/* Unlike other limits, those of a partition's QoS do not count. */
static int64_t places_left(struct engine *engine, const struct bound *bound)
{
    int64_t left = bound->limit->bound;

    list_each(entry, books_active_tallies(engine)) {
        const struct tally *tally = *entry;
        if (tally->accruing_jobs > 0 && bound_covers(engine->site, bound, &tally->owner) &&
            (bound->owner != OWNER_QOS || text_equal(tally->qos, bound->owner_name)))
            left -= tally->accruing_jobs;
    }
    return larger_of(left, 0);
}

static int64_t topic_for(const struct bound *bound)
{
    uint64_t hash = number_hash(number_hash(bound->owner, bound->limit->scope), bound->limit->bound);

    hash = text_hash(text_hash(text_hash(hash, bound->owner_name), bound->account), bound->user);
    return topic_of(TOPIC_ACCRUAL, (int64_t)(number_hash(hash, 0) >> 8));
}

static int64_t nth_task(const struct job *job, int64_t count)
{
    list_each(run, &job->tasks) {
        int64_t size = (run->last - run->first) / run->step + 1;
        if (count <= size)
            return run->first + (count - 1) * run->step;
        count -= size;
    }
    return job->task;
}

/* A row has one age. It is that of the tasks that had places together, and when those are gone, that of the
 * first task to have inherited one. */
static void grant(struct engine *engine, struct job *job, int64_t had, int64_t places, bool has_waited)
{
    struct accrual *accrual = &job->accrual;
    int64_t last_task = nth_task(job, places);

    if (!had)
        *accrual =
            (struct accrual){true, has_waited ? engine->now : job->eligible_time, .last_of_age = last_task};
    if (nth_task(job, 1) > accrual->last_of_age) {
        accrual->time = accrual->next_time;
        accrual->last_of_age = accrual->last_task;
        accrual->next_time = 0;
    }
    if (last_task > accrual->last_of_age && !accrual->next_time)
        accrual->next_time = engine->now;
    accrual->last_task = last_task;
}

int64_t accrual_assess(struct engine *engine, struct job *job)
{
    const struct site *site = engine->site;

    if (site->priority.flags & PRIORITY_ACCRUE_ALWAYS) {
        job->accrual = (struct accrual){.time = larger_of(job->submit_time, job->requeue_time)};
        return 0;
    }
    struct bounds bounds = bounds_on_accrual(site, &job->request);
    bool has_waited = job->accrual.is_limited;
    int64_t had = job_accruing_count(job), places = job_count(job), topic = 0;

    if (!bounds.count) {
        job->accrual = (struct accrual){0};
        return 0;
    }
    bool is_eligible = !job->holds && job->eligible_time && job->eligible_time <= engine->now;
    list_each(bound, &bounds) {
        int64_t left = is_eligible && !bound->is_hidden ? larger_of(places_left(engine, bound), had) : places;
        if (left < places) {
            places = left;
            topic = topic_for(bound);
        }
    }
    if (is_eligible && places)
        grant(engine, job, had, places, has_waited);
    else
        job->accrual = (struct accrual){.is_limited = true};
    return topic;
}

void accrual_await(struct engine *engine, const struct job *job, int64_t topic)
{
    if (topic)
        store_add_wait(engine->store, &(struct wait){job->key, topic, NO_TASK, NO_POSITION});
}

void accrual_note_change(struct engine *engine, const struct job *job)
{
    if (!job_accruing_count(job))
        return;
    struct pool *earlier = pool_use(engine->memory->pool);
    const struct request *request = &job->request;
    list_add(&engine->memory->accrual_changes,
             (struct owner){text_copy(request->account), text_copy(request->user), text_copy(request->qos)});
    pool_use(earlier);
}

int64_t accrual_next_heir(struct engine *engine)
{
    struct owners *changes = &engine->memory->accrual_changes;

    for (; changes->count; changes->count--) {
        const struct owner *names = &changes->items[changes->count - 1];
        struct bounds bounds = bounds_on_accrual(
            engine->site,
            &(struct request){.user = names->user, .account = names->account, .qos = names->qos});
        int64_t heir = 0, heirs_topic = 0;
        list_each(bound, &bounds) {
            int64_t first = store_first_waiting(engine->store, topic_for(bound));
            if (first && (!heir || first < heir) && places_left(engine, bound)) {
                heir = first;
                heirs_topic = topic_for(bound);
            }
        }
        if (heir) {
            store_remove_wait(engine->store, heir, heirs_topic);
            return heir;
        }
    }
    return 0;
}
