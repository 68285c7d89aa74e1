/* Which jobs and steps squeue lists. */
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "engine/accounting/priority.h"
#include "site/node_contacts.h"
#include "slurm/cli/privacy.h"
#include "slurm/cli/query.h"
#include "slurm/squeue/fields.h"

/* ---- Reading the lists ---- */

static struct job_ref leading_ref(const char *text)
{
    char *rest = NULL;
    struct job_ref ref = {.id = strtoll(text, &rest, 10), .het_offset = NO_HET_OFFSET, .step = NO_STEP};

    if (*rest == '_') {
        int64_t task = larger_of(0, smaller_of(strtoll(rest + 1, NULL, 10), UINT32_MAX));
        ref.tasks = ranges_span(task, task, 1);
    }
    return ref;
}

/* What follows an id is ignored. */
static bool read_job_ids(const char *list, struct job_refs *refs)
{
    struct strings items = strings_split(list, ",");

    list_each(item, &items) {
        struct job_ref ref = leading_ref(*item);
        if (ref.id <= 0)
            return complain("Invalid job id: %s", *item);
        list_add(refs, ref);
    }
    *refs = job_refs_sorted(refs);
    return true;
}

static bool read_step_ids(const char *list, struct job_refs *refs)
{
    struct strings items = strings_split(list, ",");

    list_each(item, &items) {
        struct strings parts = strings_split(*item, ".");
        if (parts.count < 2)
            return complain("Invalid job_step id: %s.??", parts.count ? parts.items[0] : "");
        struct job_ref ref = leading_ref(parts.items[0]);
        ref.step = strtoll(parts.items[1], NULL, 10);
        if (ref.id <= 0 || ref.step < 0)
            return complain("Invalid job_step id: %s.%s", parts.items[0], parts.items[1]);
        list_add(refs, ref);
    }
    *refs = job_refs_sorted(refs);
    return true;
}

static bool read_states(const char *list, bool *wanted)
{
    struct strings names = strings_split(text_or(list, "PD,R,S,CG,SE,RH"), ","), valid = {0};
    enum slurm_state state = STATE_PENDING;

    if (text_equal_nocase(list, "all")) {
        memset(wanted, true, STATE_COUNT * sizeof *wanted);
        return true;
    }
    list_each(name, &names) {
        if (slurm_state_parse(*name, &state)) {
            wanted[state] = true;
            continue;
        }
        for (state = 0; state < STATE_COUNT; state++)
            list_add(&valid, text_lower(slurm_state_name(state)));
        complain("Invalid job state specified: %s", *name);
        return complain("Valid job states include: %s\n", strings_join(&valid, ","));
    }
    return true;
}

bool queue_selection_read(struct queue_selection *selection, const struct queue_filters *filters)
{
    *selection = (struct queue_selection){
        .filters = *filters,
        .accounts = strings_split(filters->accounts, ","),
        .licenses = strings_split(filters->licenses, ","),
        .names = strings_split(filters->names, ","),
        .partitions = strings_split(filters->partitions, ","),
        .qos = strings_split(filters->qos, ","),
    };
    const char *bad_range = NULL;
    if (filters->nodes && !hostlist_expand(filters->nodes, &selection->nodes, &bad_range)) {
        if (bad_range)
            complain("%s", slurm_bad_range_text(bad_range));
        return complain("'%s' invalid entry for --nodelist", filters->nodes);
    }
    return read_job_ids(filters->jobs, &selection->jobs) &&
           read_step_ids(filters->steps, &selection->steps) &&
           read_states(filters->states, selection->states);
}

bool queue_selection_resolve(struct queue_selection *selection, const struct session *session)
{
    if (selection->nodes.count && privacy_refuses(session, PRIVATE_NODES, "slurm_load_node error"))
        return false;
    list_each(node, &selection->nodes) {
        const struct site *site = session->engine->site;
        int64_t index = node_or_host_index(site, *node);
        if (index < 0)
            return complain("Invalid node name %s", *node);
        *node = site->nodes.items[index].name;
    }
    selection->users = query_known_users(session, selection->filters.users);
    return true;
}

/* ---- Judging a job ---- */

static bool shows_partition(const struct session *session, const struct queue_selection *selection,
                            const char *name)
{
    const struct queue_filters *filters = &selection->filters;

    if (filters->partitions)
        return strings_contain(&selection->partitions, name);
    if (filters->with_hidden || filters->jobs)
        return true;
    const struct partition *partition = site_partition(session->engine->site, name);
    return !partition || !query_partition_is_hidden(session, partition);
}

static bool shows_any_partition(const struct session *session, const struct queue_selection *selection,
                                const struct job *job)
{
    if (job->allocation.partition)
        return shows_partition(session, selection, job->allocation.partition);
    return list_any(name, &job->request.partitions, shows_partition(session, selection, *name)) ||
           (job->request.partitions.count == 0 && !selection->filters.partitions);
}

/* The filters that hold for steps too. */
static bool owner_and_partition_match(const struct session *session, const struct queue_selection *selection,
                                      const struct job *job)
{
    const struct queue_filters *filters = &selection->filters;

    return (!filters->users || query_user_listed(&selection->users, job->request.user)) &&
           (filters->states_only || privacy_shows_job(session, job)) &&
           !(filters->others_only && text_equal(job->request.user, session->user)) &&
           shows_any_partition(session, selection, job);
}

static bool job_matches(const struct session *session, const struct queue_selection *selection,
                        const struct job *job)
{
    const struct queue_filters *filters = &selection->filters;
    const struct request *request = &job->request;

    return selection->states[slurm_job_state(job)] && owner_and_partition_match(session, selection, job) &&
           (!filters->accounts || strings_contain_nocase(&selection->accounts, request->account)) &&
           (!filters->qos || strings_contain_nocase(&selection->qos, request->qos)) &&
           (!filters->names || strings_contain_nocase(&selection->names, request->name)) &&
           (!filters->reservation || text_equal(filters->reservation, request->reservation)) &&
           (!filters->licenses || list_any(license, &job->request.licenses,
                                           strings_contain(&selection->licenses, license->name))) &&
           (!filters->nodes || slurm_is_on_nodes(session->engine->site, &selection->nodes, &job->allocation));
}

/* ---- Making rows ---- */

static struct job *variant_of(const struct job *job)
{
    struct job *variant = pool_new(struct job);

    *variant = *job;
    return variant;
}

static struct job *single_task(const struct job *job, int64_t task)
{
    struct job *single = variant_of(job);

    single->task = task;
    single->tasks = (struct ranges){0};
    return single;
}

static bool is_first_named_whole(const char *list, const struct job *job)
{
    struct strings items = strings_split(list, ",");

    list_each(item, &items) {
        struct job_ref ref = leading_ref(*item);
        if (job_ref_matches(&ref, job))
            return !ref.tasks.count;
    }
    return false;
}

/* Of an array's unsplit tasks, only those that were named, and then without the throttle. The first id that
 * fits decides: a bare one after a task's adds nothing. */
static const struct job *named_tasks(const struct queue_selection *selection, const struct job *job)
{
    struct job_refs matching = job_refs_matching(&selection->jobs, job);
    struct numbers tasks = {0};

    list_each(ref, &matching)
        if (ref->tasks.count)
            list_add(&tasks, ranges_first(&ref->tasks));
    if (!tasks.count || (tasks.count < matching.count && is_first_named_whole(selection->filters.jobs, job)))
        return job;
    struct job *named = variant_of(job);
    named->tasks = ranges_from(&tasks);
    named->request.throttle = 0;
    return ranges_size(&named->tasks) == 1 ? single_task(job, tasks.items[0]) : named;
}

/* What --only-job-state leaves of a job. */
static struct job *bare_state(const struct job *job)
{
    struct job *bare = pool_new(struct job);

    *bare = (struct job){.key = job->key,
                         .id = job->id,
                         .array_id = job->array_id,
                         .task = job->task,
                         .tasks = job->tasks,
                         .state = job->state,
                         .completing = job->completing};
    bare->request = (struct request){.user = "root",
                                     .work_dir = NULL,
                                     .kind = JOB_ALLOCATION,
                                     .het_leader = job->request.het_leader,
                                     .het_offset = job->request.het_offset};
    return bare;
}

static void add_row(struct rows *rows, const struct queue_view *view, const struct job *job,
                    const struct step *step)
{
    struct queue_row *row = pool_new(struct queue_row);

    *row = (struct queue_row){view, job, step};
    list_add(rows, row);
}

void queue_print_tasks(FILE *out, const struct layout *layout, const struct queue_row *row)
{
    struct numbers tasks = ranges_expand(&row->job->tasks);

    list_each(task, &tasks) {
        struct pool *pool = pool_enter();
        layout_print_row(out, layout, &(struct queue_row){row->view, single_task(row->job, *task), NULL});
        pool_leave(pool);
    }
}

static int64_t tier_of(const struct site *site, const char *name)
{
    const struct partition *partition = site_partition(site, name);

    return partition ? partition->priority_tier : 0;
}

/* The highest first, and otherwise as they were asked for. */
static struct strings partitions_by_tier(const struct site *site, const struct job *job)
{
    struct strings names = {0};

    list_each(name, &job->request.partitions) {
        size_t at = names.count;
        while (at && tier_of(site, names.items[at - 1]) < tier_of(site, *name))
            at--;
        list_insert(&names, at, *name);
    }
    return names;
}

static void add_job_rows(struct rows *rows, const struct session *session,
                         const struct queue_selection *selection, const struct queue_view *view,
                         const struct job *job)
{
    if (job->tasks.count && selection->jobs.count)
        job = named_tasks(selection, job);
    if (!selection->filters.row_per_partition || job->state != JOB_PENDING ||
        job->request.partitions.count < 2) {
        add_row(rows, view, job, NULL);
        return;
    }
    struct strings names = partitions_by_tier(session->engine->site, job);
    list_each(name, &names) {
        struct job *in_one = variant_of(job);
        in_one->request.partitions = (struct strings){.items = name, .count = 1};
        in_one->rank = priority_rank(session->engine->site, in_one);
        if (shows_partition(session, selection, *name))
            add_row(rows, view, in_one, NULL);
    }
}

static bool wants_ended_jobs(const struct queue_selection *selection)
{
    for (enum slurm_state state = STATE_COMPLETED; state <= STATE_OUT_OF_MEMORY; state++)
        if (selection->states[state])
            return true;
    return false;
}

static int64_t oldest_remembered(const struct engine *engine)
{
    return larger_of(0, engine->now - engine->site->min_job_age);
}

static struct jobs load_jobs(struct session *session, const struct queue_selection *selection,
                             bool with_ended)
{
    struct job_filter filter = {.active_only = !with_ended,
                                .ended_since = with_ended ? oldest_remembered(session->engine) : 0};

    if (selection->filters.jobs)
        return job_refs_find(session->store, &selection->jobs, &filter);
    query_filter_users(&filter, &selection->users);
    filter.accounts = selection->accounts;
    /* A completing job may be in any state beneath. */
    if (!selection->states[STATE_COMPLETING] && !selection->states[STATE_SPECIAL_EXIT] &&
        !selection->states[STATE_REQUEUE_HOLD])
        filter.states = slurm_states_among(selection->states);
    return store_find_jobs(session->store, &filter);
}

static bool is_known(struct session *session, int64_t id)
{
    struct job_filter filter = {.ids = {.items = &id, .count = 1},
                                .ended_since = oldest_remembered(session->engine)};
    struct jobs found = store_find_jobs(session->store, &filter);

    return list_any(job, &found, engine_remembers(session->engine, *job) && privacy_shows_job(session, *job));
}

bool queue_select_jobs(struct session *session, const struct queue_selection *selection,
                       const struct queue_view *view, struct rows *rows)
{
    struct jobs jobs = load_jobs(session, selection, wants_ended_jobs(selection));

    list_each(found, &jobs) {
        const struct job *job = selection->filters.states_only ? bare_state(*found) : *found;
        if (engine_remembers(session->engine, *found) && job_matches(session, selection, job))
            add_job_rows(rows, session, selection, view, job);
    }
    return rows->count || selection->jobs.count != 1 || selection->filters.states_only ||
           is_known(session, selection->jobs.items[0].id);
}

static bool step_is_named(const struct job_refs *refs, const struct job *job, const struct step *step)
{
    struct job_refs matching = job_refs_matching(refs, job);

    return list_any(ref, &matching, ref->step == step->number) || refs->count == 0;
}

struct rows queue_select_steps(struct session *session, const struct queue_selection *selection,
                               const struct queue_view *view)
{
    const struct site *site = session->engine->site;
    struct jobs jobs =
        selection->filters.jobs ? load_jobs(session, selection, false) : *engine_allocated(session->engine);
    struct rows rows = {0};

    list_each(job, &jobs) {
        if (!owner_and_partition_match(session, selection, *job))
            continue;
        struct steps steps = slurm_job_steps(session->engine, *job);
        list_each(step, &steps)
            if (slurm_step_is_active(step) && step_is_named(&selection->steps, *job, step) &&
                (!selection->filters.nodes || slurm_is_on_nodes(site, &selection->nodes, &step->allocation)))
                add_row(&rows, view, *job, step);
    }
    return rows;
}
