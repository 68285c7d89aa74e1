#include "sge/qstat/listing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sge/cli/words.h"
#include "sge/names.h"
#include "sge/qstat/figures.h"

/* How many finished jobs Grid Engine remembers. */
enum { FINISHED_JOBS = 100 };
enum { USUAL_QUEUE_WIDTH = 30, LEAST_QUEUE_WIDTH = 10, MOST_QUEUE_WIDTH = 250 };

bool listing_parse_selection(const char *letters, unsigned *selection)
{
    enum {
        ANY_HOLD = SELECT_USER_HOLD | SELECT_OPERATOR_HOLD | SELECT_SYSTEM_HOLD | SELECT_JOB_DEPENDENCY |
                   SELECT_TASK_DEPENDENCY | SELECT_BEGIN_TIME
    };
    static const struct {
        const char *letters;
        unsigned selection;
    } choices[] = {
        {"hu", SELECT_USER_HOLD},
        {"ho", SELECT_OPERATOR_HOLD},
        {"hs", SELECT_SYSTEM_HOLD},
        {"hd", SELECT_TASK_DEPENDENCY},
        {"hj", SELECT_JOB_DEPENDENCY},
        {"ha", SELECT_BEGIN_TIME},
        {"h", ANY_HOLD},
        {"p", SELECT_PENDING},
        {"r", SELECT_RUNNING},
        {"s", SELECT_SUSPENDED},
        {"z", SELECT_FINISHED},
        {"a", SELECT_ACTIVE},
    };

    for (*selection = 0; *letters;) {
        size_t i = 0;
        while (i < COUNT_OF(choices) && !text_after(letters, choices[i].letters))
            i++;
        if (i == COUNT_OF(choices))
            return false;
        *selection |= choices[i].selection;
        letters += strlen(choices[i].letters);
    }
    return true;
}

bool listing_shows(const struct listing *listing, unsigned features)
{
    return listing->options->features & features;
}

static unsigned selections_of(const struct job *job, int64_t now)
{
    unsigned held = (job->holds & (HOLD_USER | HOLD_REQUEUED) ? SELECT_USER_HOLD : 0) |
                    (job->holds & HOLD_OPERATOR ? SELECT_OPERATOR_HOLD : 0) |
                    (job->holds & (HOLD_ADMIN | HOLD_LAUNCH_FAILED) ? SELECT_SYSTEM_HOLD : 0);

    if (job->state != JOB_PENDING)
        return held | (job->state == JOB_SUSPENDED ? SELECT_SUSPENDED : SELECT_RUNNING);
    return held | SELECT_PENDING | (job->request.begin > now ? SELECT_BEGIN_TIME : 0) |
           (sge_awaits(job, AFTER_END) ? SELECT_JOB_DEPENDENCY : 0) |
           (sge_is_held(job) && sge_awaits(job, AFTER_SAME_TASK_END) ? SELECT_TASK_DEPENDENCY : 0);
}

static struct job_line line_of(const struct listing *listing, const struct job *job)
{
    return (struct job_line){
        .job = job,
        .tasks = job->task == NO_TASK ? job->tasks : ranges_span(job->task, job->task, 1),
        .state = sge_state_name(job),
        .priority = sge_priority(listing->engine, job),
        .slots = job->request.min_slots,
    };
}

/* Ranges are worked out once, by finish_merging(): an array may have many thousands of rows. */
static void merge_tasks(struct job_line *line, const struct job_line *other)
{
    struct numbers tasks = ranges_expand(&other->tasks);

    if (!line->merged_tasks.count)
        line->merged_tasks = ranges_expand(&line->tasks);
    list_each(task, &tasks)
        list_add(&line->merged_tasks, *task);
}

/* Grid Engine's runs start out with the array's own step. */
static struct ranges in_runs_of(const struct ranges *tasks, int64_t step)
{
    struct ranges runs = {0};

    list_each(range, tasks)
        for (int64_t first = range->first, last; first <= range->last; first = last + range->step) {
            last = range->step == step ? range->last : first;
            if (runs.count && runs.items[runs.count - 1].last + step == first)
                runs.items[runs.count - 1].last = last;
            else
                list_add(&runs, (struct range){first, last, step});
        }
    return runs;
}

/* A task that is left alone then joins its neighbour, at whatever step that takes. */
static struct ranges with_strays_joined(struct ranges runs)
{
    struct ranges joined = {0};

    list_each(run, &runs) {
        struct range *last = joined.count ? &joined.items[joined.count - 1] : NULL;
        bool is_stray = last && run->first == run->last;
        if (is_stray && last->first == last->last)
            last->step = run->first - last->last;
        if (is_stray && last->last + last->step == run->first)
            last->last = run->first;
        else
            list_add(&joined, *run);
    }
    return joined;
}

static void finish_merging(struct job_lines *lines)
{
    list_each(line, lines) {
        if (line->merged_tasks.count)
            line->tasks = ranges_from(&line->merged_tasks);
        if (line->tasks.count)
            line->tasks =
                with_strays_joined(in_runs_of(&line->tasks, line->job->request.array.items[0].step));
    }
}

/* ---- Jobs that have started ---- */

static bool is_in(const struct site *site, const struct share *share, struct instance instance)
{
    return &site->nodes.items[share->node] == instance.host && text_equal(share->queue, instance.queue->name);
}

static void add_share(struct listing *listing, struct job_line line, struct instance instance)
{
    const struct allocation *allocation = &line.job->allocation;
    bool leads = line.share == allocation->shares.items;

    if (instance_is_suspended(instance))
        line.state = text_format("%.*sS", (int)strlen(line.state) - 1, line.state);
    if (!listing_shows(listing, SHOW_EACH_SLOT)) {
        line.slots = listing_shows(listing, SHOW_QUEUES) ? line.share->cpus : allocation->tres.cpus;
        if (leads || listing_shows(listing, SHOW_QUEUES))
            list_add(&listing->started, line);
        return;
    }
    line.slots = 1;
    const struct parallel_env *env =
        allocation->parallel_env ? site_parallel_env(listing->engine->site, allocation->parallel_env) : NULL;
    bool script_is_extra = leads && env && !env->job_is_first_task;
    for (int64_t slot = 0; slot < line.share->cpus + script_is_extra; slot++) {
        line.role = leads && !slot ? "MASTER" : "SLAVE";
        line.continues = slot > 0;
        list_add(&listing->started, line);
    }
}

static void add_started(struct listing *listing, const struct job *job)
{
    struct job_line line = line_of(listing, job);

    list_each(instance, &listing->instances)
        list_each(share, &job->allocation.shares)
            if (is_in(listing->engine->site, share, *instance)) {
                line.share = share;
                add_share(listing, line, *instance);
            }
}

struct job_lines listing_lines_in(const struct listing *listing, struct instance instance)
{
    struct job_lines lines = {0};

    list_each(line, &listing->started)
        if (is_in(listing->engine->site, line->share, instance))
            list_add(&lines, *line);
    return lines;
}

/* ---- Pending jobs ---- */

static bool has_suitable_queue(const struct listing *listing, const struct slot_load *idle,
                               const struct job *job)
{
    if (!queue_filter_is_set(&listing->options->filter))
        return true;
    struct request request = job->request;
    request.parallel_env = NULL; /* Grid Engine does not look at it here */
    return list_any(instance, &listing->instances, slots_instance_suits(idle, &request, *instance));
}

/* An array's tasks in one state share a line, and all its lines one priority. They are the last so far. */
static void add_pending(struct listing *listing, const struct job *job)
{
    struct job_line line = line_of(listing, job), *same = NULL;

    for (size_t i = listing->pending.count;
         i-- && job_family(listing->pending.items[i].job) == job_family(job);) {
        struct job_line *earlier = &listing->pending.items[i];
        line.priority = earlier->priority = fmax(line.priority, earlier->priority);
        if (text_equal(earlier->state, line.state) && earlier->job->holds == job->holds)
            same = earlier;
    }
    if (same)
        merge_tasks(same, &line);
    else
        list_add(&listing->pending, line);
}

/* Within an array: tasks that have run before, then free ones, then held ones. */
static int kind_rank(const struct job *job)
{
    return sge_has_started(job) ? 0 : 1 + 2 * (int)job->holds + sge_is_held(job);
}

static int compare_pending(const void *one, const void *other)
{
    const struct job_line *a = one, *b = other;

    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    if (job_family(a->job) != job_family(b->job))
        return order_of(job_family(a->job), job_family(b->job));
    if (kind_rank(a->job) != kind_rank(b->job))
        return kind_rank(a->job) - kind_rank(b->job);
    return order_of(a->job->key, b->job->key);
}

static struct job_lines one_line_a_task(const struct job_lines *lines)
{
    struct job_lines each = {0};

    list_each(line, lines) {
        struct numbers tasks = ranges_expand(&line->tasks);
        if (!tasks.count)
            list_add(&each, *line);
        list_each(task, &tasks) {
            list_add(&each, *line);
            each.items[each.count - 1].tasks = ranges_span(*task, *task, 1);
        }
    }
    return each;
}

/* ---- Finished jobs ---- */

static int compare_ends(const void *one, const void *other)
{
    const struct job *a = ((const struct job_line *)one)->job, *b = ((const struct job_line *)other)->job;

    return a->end_time != b->end_time ? order_of(a->end_time, b->end_time) : order_of(a->key, b->key);
}

static void gather_finished(struct listing *listing)
{
    struct jobs jobs = store_find_jobs(listing->engine->store, &(struct job_filter){0});
    struct job_lines all = {0};

    list_each(job, &jobs) {
        if (job_is_active(*job))
            continue;
        struct job_line line = line_of(listing, *job), *last = all.count ? &all.items[all.count - 1] : NULL;
        if (last && job_family(last->job) == job_family(*job))
            merge_tasks(last, &line);
        else
            list_add(&all, line);
    }
    finish_merging(&all);
    list_sort(&all, compare_ends);
    for (size_t i = all.count > FINISHED_JOBS ? all.count - FINISHED_JOBS : 0; i < all.count; i++)
        if (sge_matches_any(&listing->options->users, all.items[i].job->request.user))
            list_add(&listing->finished, all.items[i]);
}

/* ---- The whole ---- */

/* Some options make Grid Engine fetch the queues in full. It then lists running jobs queue by queue, and
 * knows the defaults of their consumables. */
static bool reads_queues(const struct listing *listing)
{
    return listing_shows(listing, SHOW_URGENCY | SHOW_QUEUES | SHOW_EACH_TASK) ||
           queue_filter_is_set(&listing->options->filter) ||
           (listing_shows(listing, SHOW_EACH_SLOT) && !listing_shows(listing, SHOW_TASK_COLUMNS));
}

bool listing_shows_time(const struct listing *listing)
{
    return listing_shows(listing, SHOW_URGENCY | SHOW_PRIORITY | SHOW_TASK_COLUMNS) ||
           !listing_shows(listing, SHOW_EXTENDED);
}

int64_t listing_time(const struct job_line *line)
{
    const struct job *job = line->job;

    if (line->share)
        return job->start_time;
    return job->state == JOB_PENDING && sge_is_rescheduled(job) ? job->requeue_time : job->submit_time;
}

double listing_normalized_urgency(const struct listing *listing, const struct job *job)
{
    double span = listing->most_urgency - listing->least_urgency;

    if (!sge_is_considered(job))
        return 0;
    return span > 0 ? (sge_urgency(listing->engine->site, job) - listing->least_urgency) / span : 0.5;
}

static void gather_active(struct listing *listing)
{
    const struct listing_options *options = listing->options;
    const struct slot_load *idle = slot_load_create(listing->engine->site, &(struct jobs){0});
    struct job_filter filter = {.active_only = true};

    /* Urgency is relative to everyone's jobs. */
    bool weighs_urgency = listing_shows(listing, SHOW_URGENCY | SHOW_PRIORITY);
    if (options->users.count == 1 && !strpbrk(options->users.items[0], "*?[|&!(") && !weighs_urgency)
        filter.user = options->users.items[0];
    struct jobs jobs = store_find_jobs(listing->engine->store, &filter);
    /* -s r alone leaves out the whole of an array that has a suspended task. */
    struct numbers hidden_ids = {0};
    list_each(job, &jobs)
        if (options->selection == SELECT_RUNNING && (*job)->state == JOB_SUSPENDED)
            list_add(&hidden_ids, job_family(*job));
    struct ranges hidden = ranges_from(&hidden_ids);
    list_each(item, &jobs) {
        const struct job *job = *item;
        if (weighs_urgency && sge_is_considered(job)) {
            double urgency = sge_urgency(listing->engine->site, job);
            listing->least_urgency = fmin(listing->least_urgency, urgency);
            listing->most_urgency = fmax(listing->most_urgency, urgency);
        }
        if (!(selections_of(job, listing->engine->now) & options->selection) ||
            !sge_matches_any(&options->users, job->request.user) || ranges_contain(&hidden, job_family(job)))
            continue;
        if (job->state != JOB_PENDING)
            add_started(listing, job);
        else if (has_suitable_queue(listing, idle, job))
            add_pending(listing, job);
    }
    if (reads_queues(listing)) {
        struct job_lines by_queue = {0};
        list_each(instance, &listing->instances)
            list_each(line, &listing->started)
                if (is_in(listing->engine->site, line->share, *instance))
                    list_add(&by_queue, *line);
        listing->started = by_queue;
    }
    finish_merging(&listing->pending);
    list_sort(&listing->pending, compare_pending);
}

bool listing_gather(struct engine *engine, const struct listing_options *options, struct listing *listing)
{
    *listing = (struct listing){.engine = engine, .options = options, .least_urgency = HUGE_VAL};
    if (!queues_select(engine->site, &options->filter, &listing->instances))
        return false;
    if (listing_shows(listing, SHOW_QUEUES | SHOW_SUMMARY | SHOW_REQUESTS | SHOW_NO_EMPTY))
        listing->load = slot_load_create(engine->site, engine_allocated(engine));
    if (listing_shows(listing, SHOW_SUMMARY))
        return true;
    if (options->selection & ~(unsigned)SELECT_FINISHED)
        gather_active(listing);
    for (size_t i = listing->instances.count; listing_shows(listing, SHOW_NO_EMPTY) && i--;)
        if (!slot_load_used(listing->load, listing->instances.items[i]))
            list_remove(&listing->instances, i);
    if (options->selection & SELECT_FINISHED)
        gather_finished(listing);
    if (listing_shows(listing, SHOW_EACH_TASK)) {
        listing->pending = one_line_a_task(&listing->pending);
        listing->finished = one_line_a_task(&listing->finished);
    }
    return true;
}

struct settings listing_default_requests(const struct listing *listing, const struct job_line *line)
{
    const struct site *site = listing->engine->site;
    struct settings defaults = {0};

    if (!line->share || !reads_queues(listing))
        return defaults;
    struct instance place = {site_partition(site, line->share->queue), &site->nodes.items[line->share->node]};
    list_each(resource, &site->resources) {
        struct offer offer;
        if (amounts_get(&line->share->other, resource->name) &&
            !settings_get(&line->job->request.resources, resource->name) && place.queue &&
            offer_down_to(listing->load, LEVEL_QUEUE, place, resource, &offer))
            list_add(&defaults, (struct setting){resource->name, resource->default_value});
    }
    return defaults;
}

struct offers listing_offers(const struct listing *listing, struct instance instance)
{
    struct offers shown = {0};

    if (!listing_shows(listing, SHOW_OFFERS))
        return shown;
    struct offers all = offers_down_to(listing->load, LEVEL_QUEUE, instance);
    list_each(offer, &all)
        if (resource_is_named(listing->engine->site, &listing->options->offer_names, offer->resource))
            list_add(&shown, *offer);
    return shown;
}

static int queue_width(const struct site *site)
{
    int64_t width = USUAL_QUEUE_WIDTH;

    if (text_to_number(text_or(getenv("SGE_LONG_QNAMES"), ""), &width) && width == -1) {
        struct instances instances = site_instances(site);
        list_each(instance, &instances)
            width = larger_of(width, (int64_t)strlen(instance_name(*instance)));
    }
    return (int)smaller_of(larger_of(width, LEAST_QUEUE_WIDTH), MOST_QUEUE_WIDTH);
}

int listing_show(FILE *out, const struct session *session, struct listing_options *options)
{
    struct listing listing;

    if (!options->users.count)
        list_add(&options->users, "$user");
    list_each(user, &options->users)
        *user = text_equal(*user, "$user") ? session->user : *user;
    options->queue_width = queue_width(session->engine->site);
    if (!listing_gather(session->engine, options, &listing))
        return 1;
    if (listing_shows(&listing, SHOW_SUMMARY))
        listing_print_summary(out, &listing);
    else if (listing_shows(&listing, SHOW_XML))
        listing_print_xml(out, &listing);
    else
        listing_print_text(out, &listing);
    return 0;
}
