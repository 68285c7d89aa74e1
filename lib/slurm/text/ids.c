#include "slurm/text/ids.h"

#include <ctype.h>
#include <string.h>

#include "base/input_limits.h"

/* Slurm's ids and indexes are 32 bits wide, and the last few values mean "none". */
static const int64_t largest_number = 0xfffffff0;

static const struct {
    int64_t step;
    const char *name;
} named_steps[] = {{STEP_BATCH, "batch"}, {STEP_EXTERN, "extern"}, {STEP_INTERACTIVE, "interactive"}};

static bool take_number(const char **at, int64_t *number)
{
    size_t length = strspn(*at, "0123456789");

    if (!length || !text_to_number(text_slice(*at, length), number) || *number > largest_number)
        return false;
    *at += length;
    return true;
}

static bool take_char(const char **at, char letter)
{
    if (**at != letter)
        return false;
    (*at)++;
    return true;
}

static int compare_spans(const void *first, const void *second)
{
    const struct range *one = first, *other = second;
    return order_of(one->first, other->first);
}

/* Only spans with steps that overlap have to be expanded. */
static struct ranges merge_spans(struct ranges *spans)
{
    struct ranges merged = {0};

    list_sort(spans, compare_spans);
    list_each(span, spans) {
        struct range *latest = merged.count ? &merged.items[merged.count - 1] : NULL;
        if (!latest || latest->last < span->first)
            list_add(&merged, *span);
        else if (latest->step == 1 && (span->step == 1 || span->last <= latest->last))
            latest->last = larger_of(latest->last, span->last);
        else
            return ranges_union(spans, &(struct ranges){0});
    }
    return merged;
}

bool task_ranges_parse(const char *text, struct ranges *tasks)
{
    /* Slurm's largest MaxArraySize. Indexes beyond it name no task, so they need not be kept. */
    enum { LAST_TASK = 4000000, MOST_RANGES = 100000 };
    struct strings parts = strings_fields(text, ',');
    struct ranges all = {0};
    bool is_ordered = true;

    if (parts.count == 0 || parts.count > MOST_RANGES)
        return false;
    list_each(part, &parts) {
        const char *at = *part;
        int64_t first = 0, step = 1;
        if (!take_number(&at, &first))
            return false;
        int64_t last = first;
        if (take_char(&at, '-') &&
            (!take_number(&at, &last) || (take_char(&at, ':') && !take_number(&at, &step))))
            return false;
        if (*at || last < first || step < 1)
            return false;
        struct ranges span = ranges_span(first, larger_of(first, smaller_of(last, LAST_TASK)), step);
        is_ordered &= all.count == 0 || ranges_last(&all) < first;
        list_add(&all, span.items[0]);
    }
    if (!is_ordered && ranges_size(&all) > MAX_LISTED_INDEXES)
        return false;
    *tasks = is_ordered ? all : merge_spans(&all);
    return true;
}

static bool take_tasks(const char **at, struct ranges *tasks)
{
    int64_t task = 0;

    if (take_char(at, '*'))
        return true;
    if (take_char(at, '[')) {
        size_t length = strcspn(*at, "]");
        /* squeue prints the throttle too, and people paste what it prints. */
        const char *list = text_slice(*at, strcspn(*at, "%]"));
        *at += length;
        return take_char(at, ']') && task_ranges_parse(list, tasks);
    }
    if (!take_number(at, &task))
        return false;
    *tasks = ranges_span(task, task, 1);
    return true;
}

static bool take_step(const char **at, int64_t *step)
{
    for (size_t i = 0; i < COUNT_OF(named_steps); i++) {
        const char *rest = text_after(*at, named_steps[i].name);
        if (rest) {
            *at = rest;
            *step = named_steps[i].step;
            return true;
        }
    }
    return take_number(at, step);
}

bool job_ref_parse(const char *text, struct job_ref *ref)
{
    const char *at = text;

    *ref = (struct job_ref){.het_offset = NO_HET_OFFSET, .step = NO_STEP};
    if (!take_number(&at, &ref->id) || ref->id == 0)
        return false;
    if (take_char(&at, '_') ? !take_tasks(&at, &ref->tasks)
                            : take_char(&at, '+') && !take_number(&at, &ref->het_offset))
        return false;
    if (take_char(&at, '.') && !take_step(&at, &ref->step))
        return false;
    return *at == '\0';
}

struct strings job_refs_split(const char *list)
{
    struct strings pieces = {0};
    bool in_brackets = false;

    for (const char *at = list, *start = list;; at++) {
        if (*at == '[' || *at == ']')
            in_brackets = *at == '[';
        if (*at && (in_brackets || (*at != ',' && !isspace((unsigned char)*at))))
            continue;
        if (at > start)
            list_add(&pieces, text_slice(start, (size_t)(at - start)));
        if (!*at)
            return pieces;
        start = at + 1;
    }
}

bool job_ref_matches(const struct job_ref *ref, const struct job *job)
{
    if (ref->het_offset != NO_HET_OFFSET)
        return job->request.het_leader == ref->id && job->request.het_offset == ref->het_offset;
    if (ref->tasks.count == 0)
        return ref->id == job->id || ref->id == job->array_id || ref->id == job->request.het_leader;
    if (ref->id != job->array_id)
        return false;
    if (job->task != NO_TASK)
        return ranges_contain(&ref->tasks, job->task);
    return ranges_common(&job->tasks, &ref->tasks).count > 0;
}

/* Adds the later components of each heterogeneous job that `found` holds the leader of. */
static bool add_components(struct numbers *ids, const struct jobs *found)
{
    size_t before = ids->count;

    list_each(job, found)
        if ((*job)->id == (*job)->request.het_leader)
            for (int64_t offset = 1; offset < (*job)->request.het_size; offset++)
                list_add(ids, (*job)->id + offset);
    return ids->count > before;
}

static int compare_refs(const void *one, const void *other)
{
    int64_t first = ((const struct job_ref *)one)->id, second = ((const struct job_ref *)other)->id;

    return order_of(first, second);
}

struct job_refs job_refs_sorted(const struct job_refs *refs)
{
    struct job_refs sorted = {0};

    list_each(ref, refs)
        list_add(&sorted, *ref);
    list_sort(&sorted, compare_refs);
    return sorted;
}

struct job_refs job_refs_matching(const struct job_refs *sorted, const struct job *job)
{
    const int64_t ids[] = {job->id, job->array_id == job->id ? 0 : job->array_id,
                           job->request.het_leader == job->id ? 0 : job->request.het_leader};
    struct job_refs matching = {0};

    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        size_t low = 0, high = sorted->count;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (sorted->items[middle].id < ids[i])
                low = middle + 1;
            else
                high = middle;
        }
        for (; low < sorted->count && sorted->items[low].id == ids[i]; low++)
            if (job_ref_matches(&sorted->items[low], job))
                list_add(&matching, sorted->items[low]);
    }
    return matching;
}

/* One task's own id spares loading the rest of its array. */
static int64_t row_id(struct store *store, const struct job_ref *ref)
{
    const struct job *task =
        ranges_size(&ref->tasks) == 1 ? store_find_job(store, ref->id, ranges_first(&ref->tasks)) : NULL;

    return task ? task->id : ref->id + (ref->het_offset == NO_HET_OFFSET ? 0 : ref->het_offset);
}

struct jobs job_refs_find(struct store *store, const struct job_refs *refs, const struct job_filter *filter)
{
    struct job_filter narrowed = filter ? *filter : (struct job_filter){0};
    struct job_refs sorted = job_refs_sorted(refs);
    struct jobs matching = {0};

    if (refs->count == 0)
        return matching;
    list_each(ref, refs)
        list_add(&narrowed.ids, row_id(store, ref));
    struct ranges distinct = ranges_from(&narrowed.ids);
    narrowed.ids = ranges_expand(&distinct);
    struct jobs found = store_find_jobs(store, &narrowed);
    if (add_components(&narrowed.ids, &found))
        found = store_find_jobs(store, &narrowed);
    list_each(job, &found)
        if (job_refs_matching(&sorted, *job).count)
            list_add(&matching, *job);
    return matching;
}

struct numbers job_ref_keys(struct store *store, const struct job_ref *ref, int64_t ended_since)
{
    struct job_filter filter = {.ended_since = ended_since};
    int64_t id = row_id(store, ref);
    const struct job *first = store_find_job(store, id, NO_TASK);
    int64_t components = first && first->request.het_leader == id ? first->request.het_size : 1;
    struct numbers matching = {0};

    for (int64_t offset = 0; first && offset < components; offset++) {
        struct numbers keys = store_find_keys(store, &filter, id + offset);
        list_each(key, &keys) {
            struct pool *pool = pool_enter();
            bool matches = (!ref->tasks.count && ref->het_offset == NO_HET_OFFSET) ||
                           job_ref_matches(ref, store_load_job(store, *key));
            pool_leave(pool);
            if (matches)
                list_add(&matching, *key);
        }
    }
    return matching;
}

const char *step_id_text(int64_t step)
{
    for (size_t i = 0; i < COUNT_OF(named_steps); i++)
        if (named_steps[i].step == step)
            return named_steps[i].name;
    return text_of_number(step);
}

bool slurm_parse_job_label(const char *text, int64_t *id, int64_t *task)
{
    struct job_ref ref;

    if (!job_ref_parse(text, &ref) || ref.step != NO_STEP || ranges_size(&ref.tasks) > 1)
        return false;
    *id = ref.id + (ref.het_offset == NO_HET_OFFSET ? 0 : ref.het_offset);
    *task = ref.tasks.count ? ranges_first(&ref.tasks) : NO_TASK;
    return true;
}

bool slurm_parse_tasks_label(const char *text, int64_t *id, struct ranges *tasks)
{
    struct job_ref ref;

    if (!job_ref_parse(text, &ref) || ref.step != NO_STEP || ranges_size(&ref.tasks) < 2)
        return false;
    *id = ref.id;
    *tasks = ref.tasks;
    return true;
}
