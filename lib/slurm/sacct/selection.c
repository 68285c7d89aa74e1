/* Which jobs and steps sacct lists. */
#include <ctype.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "base/users.h"
#include "slurm/cli/query.h"
#include "slurm/job/details.h"
#include "slurm/sacct/records.h"
#include "slurm/text/times.h"

/* ---- Reading and checking ---- */

/* What follows the digits is ignored. */
static bool read_number(const char *text, const char *what, const char *shown, int64_t *number)
{
    *number = smaller_of(strtoll(text, NULL, 10), UINT32_MAX);
    return isdigit((unsigned char)*text) || console_fatal("Bad %s specified: %s", what, shown);
}

bool record_read_any_job_id(const char *text, struct job_ref *ref)
{
    const char *dot = strchr(text, '.');
    const char *job = text_slice(text, strcspn(text, "."));
    const char *id = text_slice(job, strcspn(job, "_+")), *suffix = job + strlen(id);
    int64_t task = NO_TASK;

    *ref = (struct job_ref){.het_offset = NO_HET_OFFSET, .step = NO_STEP};
    for (int64_t named = STEP_INTERACTIVE; dot && named <= STEP_BATCH; named++)
        if (text_equal(dot + 1, step_id_text(named)))
            ref->step = named;
    if ((dot && ref->step == NO_STEP && !read_number(dot + 1, "step", job, &ref->step)) ||
        (*suffix == '_' && !read_number(suffix + 1, "job array element", id, &task)) ||
        (*suffix == '+' && !read_number(suffix + 1, "hetjob offset", id, &ref->het_offset)))
        return false;
    if (task != NO_TASK)
        ref->tasks = ranges_span(task, task, 1);
    return !isdigit((unsigned char)*id) || read_number(id, "job/step", id, &ref->id);
}

bool record_read_job_ids(const char *list, struct job_refs *refs)
{
    struct strings items = strings_split(list, ",");

    list_each(item, &items) {
        struct job_ref ref;
        if (!record_read_any_job_id(*item, &ref))
            return false;
        if (!isdigit((unsigned char)**item))
            return console_fatal("Bad job/step specified: %.*s", (int)strcspn(*item, "._+"), *item);
        if (ref.id)
            list_add(refs, ref);
    }
    return true;
}

static bool read_time(const char *text, int64_t now, int64_t *time)
{
    const char *complaint = NULL;

    if (!text_empty(text) && !slurm_time_parse(text, now, LEAN_PAST, time, &complaint) && complaint)
        fprintf(diagnostics(), "%s\n", complaint);
    return !complaint;
}

static bool resolve_window(struct record_selection *selection, int64_t now)
{
    if (!read_time(selection->start_text, now, &selection->from) ||
        !read_time(selection->end_text, now, &selection->until))
        return false;
    if (!selection->until)
        selection->until = selection->by_state && selection->from ? selection->from : now;
    if (!selection->from && selection->jobs.count == 0) {
        selection->from_now = selection->by_state;
        selection->from = selection->by_state ? now : slurm_midnight(now);
    }
    if (selection->from <= selection->until)
        return true;
    return complain("Start time (%s) requested is after end time (%s).",
                    slurm_time_text(selection->from, now),
                    slurm_time_text(selection->until + (selection->until == now), now));
}

static bool check_qos(const struct site *site, const char *name)
{
    struct strings valid = {0};
    int64_t id = 0;

    site_each_qos(qos, site) {
        if (text_equal_nocase(qos->name, name) || (text_to_number(name, &id) && id == qos->id))
            return true;
        list_add(&valid, qos->name);
    }
    if (site->accepts_any_name)
        return true;
    complain("You gave a bad qos '%s'. Valid QOS's are %s", name, strings_join(&valid, ","));
    return console_fatal("problem processing qos list");
}

bool record_selection_resolve(struct record_selection *selection, const struct session *session)
{
    int64_t id = 0;

    list_each(user, &selection->users) {
        if (!query_user_exists(session, *user))
            return complain("Invalid user id: %s", *user);
    }
    list_each(group, &selection->groups) {
        bool is_known_id = text_to_number(*group, &id) && id >= 0 && id < UINT32_MAX && getgrgid((gid_t)id);
        if (!is_known_id && !query_user_exists(session, *group) && !getgrnam(*group))
            return complain("Invalid group id: %s", *group);
    }
    list_each(qos, &selection->qos)
        if (!check_qos(session->engine->site, *qos))
            return false;
    if (!selection->all_users && !selection->users.count && !selection->jobs.count &&
        !selection->groups.count)
        list_add(&selection->users, session->user);
    selection->jobs = job_refs_sorted(&selection->jobs);
    return resolve_window(selection, session->engine->now);
}

/* ---- Judging a job ---- */

/* Whether it was in that state at some time in the window. */
static bool was_in_state(const struct record_selection *selection, const struct job *job,
                         enum slurm_state state, int64_t now)
{
    enum slurm_state recorded = slurm_recorded_state(job);
    int64_t eligible = slurm_eligible_time(job, now), from = selection->from, until = selection->until;
    int64_t waited_until = slurm_job_has_run(job) ? job->start_time : job->end_time;

    switch (state) {
    case STATE_PENDING:
        return eligible && eligible <= until && (recorded == STATE_PENDING || from < waited_until);
    case STATE_RUNNING:
        return slurm_job_has_run(job) && job->start_time <= until &&
               (recorded == STATE_RUNNING || from < job->end_time);
    case STATE_SUSPENDED:
        return recorded == STATE_SUSPENDED
                   ? job->suspend_time <= until
                   : job->suspend_time > from && job->suspend_time - job->suspended_seconds <= until;
    default:
        return recorded == state && !selection->from_now && from <= job->end_time && job->end_time <= until;
    }
}

static bool is_in_window(const struct record_selection *selection, const struct job *job, int64_t now)
{
    if (selection->by_state) {
        for (enum slurm_state state = 0; state < STATE_COUNT; state++)
            if (selection->states[state] && was_in_state(selection, job, state, now))
                return true;
        return false;
    }
    int64_t since = selection->jobs.count ? slurm_submit_time(job) : slurm_eligible_time(job, now);
    return since && since <= selection->until && (job_is_active(job) || job->end_time >= selection->from);
}

static bool within(const struct bounds *bounds, int64_t value)
{
    return !bounds->low || (bounds->low <= value && value <= (bounds->high ? bounds->high : bounds->low));
}

static bool listed(const struct strings *list, const char *value)
{
    return list->count == 0 || strings_contain_nocase(list, value);
}

static bool number_listed(const struct strings *list, int64_t value)
{
    return strings_contain(list, text_of_number(value));
}

static bool is_on_nodes(const struct site *site, const struct strings *nodes,
                        const struct allocation *allocation)
{
    return nodes->count == 0 || slurm_is_on_nodes(site, nodes, allocation);
}

static bool owner_matches(const struct record_selection *selection, const struct site *site,
                          const struct job *job)
{
    const struct request *request = &job->request;
    const struct strings *groups = &selection->groups;

    return (selection->all_users || !selection->users.count ||
            query_user_listed(&selection->users, request->user)) &&
           (!groups->count || strings_contain(groups, user_group(request->user)) ||
            number_listed(groups, user_group_id(request->user))) &&
           listed(&selection->accounts, request->account) &&
           (!selection->associations.count ||
            number_listed(&selection->associations, slurm_association_id(site, job)));
}

static bool request_matches(const struct record_selection *selection, const struct site *site,
                            const struct job *job)
{
    const struct request *request = &job->request;
    const struct qos *qos = selection->qos.count && request->qos ? site_qos(site, request->qos) : NULL;

    if (list_any(feature, &selection->constraints, !strstr(text_or(request->constraint, ""), *feature)))
        return false;
    return listed(&selection->names, request->name) &&
           (!selection->partitions.count || listed(&selection->partitions, job_partition(job))) &&
           (listed(&selection->qos, request->qos) || (qos && number_listed(&selection->qos, qos->id))) &&
           (!selection->wckeys.count || listed(&selection->wckeys, slurm_details_of(request).wckey)) &&
           within(&selection->time_limits, job_time_limit(job));
}

static bool course_matches(const struct record_selection *selection, const struct site *site,
                           const struct job *job)
{
    struct strings flags = selection->flags.count ? record_flags(job) : (struct strings){0};
    bool flagged = selection->flags.count == 0 ||
                   list_any(flag, &flags, strings_contain_nocase(&selection->flags, *flag));

    return flagged && (!selection->reasons.count || listed(&selection->reasons, record_reason(job))) &&
           within(&selection->cpus, job->allocation.tres.cpus) &&
           within(&selection->node_counts, job->allocation.tres.nodes) &&
           is_on_nodes(site, &selection->nodes, &job->allocation);
}

/* Accounting learns that a task, or a component, belongs to another job only when it gets a record of its
 * own. */
static struct job_refs refs_naming(const struct record_selection *selection, const struct job *job)
{
    struct job_refs matching = job_refs_matching(&selection->jobs, job), naming = {0};
    bool unknown_component = job->request.het_leader && !slurm_job_has_run(job);

    list_each(ref, &matching) {
        bool by_leader =
            ref->id != job->id && ref->id == job->request.het_leader && ref->het_offset == NO_HET_OFFSET;
        if ((ref->tasks.count && job->tasks.count) ||
            (unknown_component && ref->het_offset != NO_HET_OFFSET) ||
            (by_leader && (unknown_component || selection->whole_het_jobs == CHOICE_NO)))
            continue;
        list_add(&naming, *ref);
    }
    return naming;
}

/* ---- Making the list ---- */

static struct jobs load_named_jobs(struct session *session, const struct record_selection *selection)
{
    struct job_filter filter = {.with_superseded = true, .ended_since = selection->from};
    struct jobs found = job_refs_find(session->store, &selection->jobs, &filter), named = {0};
    struct job_refs leaders = {0};

    list_each(job, &found) {
        if (refs_naming(selection, *job).count == 0)
            continue;
        list_add(&named, *job);
        int64_t leader = selection->whole_het_jobs == CHOICE_YES ? (*job)->request.het_leader : 0;
        list_add(&leaders, (struct job_ref){.id = leader ? leader : (*job)->id, .het_offset = NO_HET_OFFSET});
    }
    return selection->whole_het_jobs == CHOICE_YES ? job_refs_find(session->store, &leaders, &filter) : named;
}

static struct jobs load_jobs(struct session *session, const struct record_selection *selection)
{
    struct job_filter filter = {.with_superseded = true,
                                .ended_since = selection->from,
                                .submitted_by = selection->until,
                                .accounts = selection->accounts};
    const bool *states = selection->states;

    if (selection->jobs.count)
        return load_named_jobs(session, selection);
    if (!selection->all_users)
        query_filter_users(&filter, &selection->users);
    /* A job in any state may have been in one of these. */
    if (selection->by_state && !states[STATE_PENDING] && !states[STATE_RUNNING] && !states[STATE_SUSPENDED] &&
        !states[STATE_REQUEUED])
        filter.states = slurm_states_among(states);
    return store_find_jobs(session->store, &filter);
}

static int compare_jobs(const void *one, const void *other)
{
    const struct job *first = *(struct job *const *)one, *second = *(struct job *const *)other;
    int order = order_of(slurm_submit_time(first), slurm_submit_time(second));

    /* Within one second, a requeue comes after the submissions. */
    order = order ? order : order_of(first->restarts > 0, second->restarts > 0);
    order = order ? order : order_of(first->array_id, second->array_id);
    order = order ? order : order_of(first->task & UINT32_MAX, second->task & UINT32_MAX);
    order = order ? order : order_of(first->id, second->id);
    return order ? order : order_of(first->restarts, second->restarts);
}

static void add_job(struct jobs *jobs, const struct record_selection *selection, struct job *job)
{
    struct job **last = jobs->count ? &jobs->items[jobs->count - 1] : NULL;

    /* The store gives a job's attempts one after the other. */
    if (last && !selection->duplicates && (*last)->id == job->id && (*last)->task == job->task &&
        !job->tasks.count) {
        *last = job;
    } else if (selection->row_per_task && job->tasks.count) {
        struct numbers tasks = ranges_expand(&job->tasks);
        list_each(task, &tasks) {
            struct job *single = pool_new(struct job);
            *single = *job;
            single->task = *task;
            list_add(jobs, single);
        }
    } else {
        list_add(jobs, job);
    }
}

struct jobs record_select_jobs(struct session *session, const struct record_selection *selection, int64_t now)
{
    const struct site *site = session->engine->site;
    struct jobs selected = {0};

    if (!site->grows && !listed(&selection->clusters, site->cluster_name) &&
        !listed(&selection->clusters, "all") && !listed(&selection->clusters, "-1"))
        return selected;
    struct jobs found = load_jobs(session, selection);
    list_each(job, &found)
        if ((now == session->engine->now || job_rewind(*job, now)) && is_in_window(selection, *job, now) &&
            owner_matches(selection, site, *job) && request_matches(selection, site, *job) &&
            course_matches(selection, site, *job))
            add_job(&selected, selection, *job);
    list_sort(&selected, compare_jobs);
    return selected;
}

bool record_is_selected(const struct record_selection *selection, const struct record *record)
{
    struct job_refs refs = job_refs_matching(&selection->jobs, record->job);
    const struct step *step = record->step;

    if (!step)
        return refs.count == 0 || list_any(ref, &refs, ref->step == NO_STEP);
    bool some_step = list_any(ref, &refs, ref->step != NO_STEP);
    bool this_step = list_any(ref, &refs, ref->step == step->number);
    bool in_window = !record->view->until || (step->start_time <= selection->until &&
                                              (!step->end_time || step->end_time >= selection->from));
    return (this_step || !some_step) && in_window &&
           is_on_nodes(record->view->engine->site, &selection->nodes, &step->allocation);
}
