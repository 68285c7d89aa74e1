/* qmod's work: the states of started jobs and of queues. */
#include <signal.h>

#include "sge/control/control.h"
#include "sge/names.h"
#include "sge/qstat/queues.h"
#include "site/file.h"
#include "site/queues.h"

/* ---- Jobs ---- */

static void reschedule(const struct state_change *change, struct job *row)
{
    const struct site *site = change->session->engine->site;
    const struct partition *queue = site_partition(site, row->allocation.partition);
    bool queue_reruns = queue && text_equal_nocase(settings_get(&queue->other, "rerun"), "TRUE");
    bool reruns = row->request.requeue == CHOICE_UNSET ? queue_reruns : row->request.requeue == CHOICE_YES;
    if (!reruns && !change->force) {
        sge_answer(change->answers, SGE_OK,
                   row->request.requeue == CHOICE_NO
                       ? "The %s is not restartable."
                       : "The %s is running in queue none where jobs are not rerunable.",
                   sge_job_phrase(row));
        return;
    }
    sge_answer(change->answers, SGE_OK, "%s rescheduling of %s on host %s",
               change->force ? "Forced" : "Pushed", sge_job_phrase(row), sge_master_host(site, row));
    engine_requeue(change->session->engine, row, REQUEUE_PENDING);
}

static void change_suspension(const struct state_change *change, struct job *row)
{
    bool suspends = change->action == ACTION_SUSPEND, already = suspends == (row->state == JOB_SUSPENDED);
    const char *user = change->session->user, *state = suspends ? "suspended" : "unsuspended";
    if (change->force && !suspends && !already)
        sge_answer(change->answers, SGE_OK, "%s forced unsuspension of %s", sge_requester(change->session),
                   sge_job_phrase(row));
    else if (change->force)
        sge_answer(change->answers, SGE_OK, "%s - forced %s of %s", user,
                   suspends ? "suspension" : "enabling", sge_job_phrase(row));
    else if (already)
        sge_answer(change->answers, SGE_OK, "%s - %s is already %s", user, sge_job_phrase(row), state);
    else
        sge_answer(change->answers, SGE_OK, "%s - %s %s", user, state, sge_job_phrase(row));
    if (!already && suspends)
        engine_suspend(change->session->engine, row);
    else if (!already)
        engine_resume(change->session->engine, row);
    else if (change->force && !suspends)
        engine_signal(change->session->engine, row, SIGCONT, TARGET_ALL, EVERY_STEP);
}

/* Both answers to a request to clear count as failures, as in 8.1.9. */
static void clear_error(const struct state_change *change, struct job *row)
{
    if (!(row->holds & HOLD_ERROR)) {
        sge_answer(change->answers, SGE_FAILED, "%s %s is not in error state",
                   row->array_id ? "Job-array task" : "Job", sge_job_label(row));
        return;
    }
    sge_answer(change->answers, SGE_FAILED, "%s cleared error state of %s", sge_requester(change->session),
               sge_job_phrase(row));
    engine_set_holds(change->session->engine, row, row->holds & ~(unsigned)HOLD_ERROR);
}

static bool change_job(const struct state_change *change, int64_t id, const struct sge_target *target)
{
    struct jobs rows = sge_active_rows(change->session, id);
    if (rows.count > 0 && !sge_may_control(change->session, rows.items[0])) {
        sge_answer(change->answers, SGE_FAILED, "%s - you have no permission to modify job \"%lld\"",
                   change->session->user, (long long)id);
        return true;
    }
    bool found = false, started = false;
    list_each(row, &rows) {
        struct ranges tasks = sge_tasks_named(*row, target);
        if (tasks.count == 0)
            continue;
        found = true;
        started = started || sge_has_started(*row);
        if (!sge_has_started(*row)) {
            bool is_named = target->has_tasks || !(*row)->array_id;
            struct numbers waiting = is_named ? ranges_expand(&tasks) : (struct numbers){0};
            list_each(task, &waiting)
                sge_answer(
                    change->answers, SGE_OK,
                    "Modify operation can not be applied on job-array task %lld.%lld in pending/hold state",
                    (long long)id, (long long)*task);
        } else if (change->action == ACTION_CLEAR) {
            clear_error(change, *row);
        } else if (!(*row)->completing && job_holds_resources(*row)) {
            (change->action == ACTION_RESCHEDULE ? reschedule : change_suspension)(change, *row);
        }
    }
    if (found && !started && !target->has_tasks && rows.items[0]->array_id)
        sge_answer(change->answers, SGE_OK,
                   "Modify operation can not be applied on job %lld in pending/hold state", (long long)id);
    return found;
}

/* ---- Queues ---- */

static const char *const state_names[] = {
    [ACTION_CLEAR] = "no error",   [ACTION_SUSPEND] = "suspended", [ACTION_UNSUSPEND] = "unsuspended",
    [ACTION_DISABLE] = "disabled", [ACTION_ENABLE] = "enabled",
};

static void change_jobs_in(const struct state_change *change, struct instance instance)
{
    struct engine *engine = change->session->engine;
    struct jobs jobs = store_allocated_jobs(engine->store);
    list_each(job, &jobs) {
        if ((*job)->completing ||
            !list_any(share, &(*job)->allocation.shares,
                      text_equal(sge_queue_instance(engine->site, share), instance_name(instance))))
            continue;
        if (change->action == ACTION_RESCHEDULE)
            reschedule(change, *job);
        else if (change->action == ACTION_SUSPEND && (*job)->state == JOB_RUNNING)
            engine_suspend(engine, *job);
        else if (change->action == ACTION_UNSUSPEND && (*job)->state == JOB_SUSPENDED)
            engine_resume(engine, *job);
    }
}

/* False if there was nothing to change. */
static bool set_listed(struct strings *hosts, const char *host, bool listed)
{
    const char **entry = list_find(name, hosts, text_equal(*name, host));
    if (entry && !listed)
        list_remove(hosts, (size_t)(entry - hosts->items));
    if (!entry && listed)
        list_add(hosts, host);
    return listed == !entry;
}

/* `instance` belongs to `site`, a copy. False if that stays as it was. */
static bool change_instance(const struct state_change *change, struct site *site, struct instance instance)
{
    struct partition *queue = &site->partitions.items[instance.queue - site->partitions.items];
    const char *name = instance_name(instance);
    enum state_action action = change->action;
    if (!site_is_operator(site, change->session->user))
        return sge_answer(change->answers, SGE_FAILED, "%s - you have no permission to modify queue \"%s\"",
                          change->session->user, name);
    if (action == ACTION_RESCHEDULE) {
        change_jobs_in(change, instance);
        return false;
    }
    bool disables = action == ACTION_DISABLE || action == ACTION_ENABLE;
    struct strings *hosts = disables ? &queue->disabled_hosts : &queue->suspended_hosts;
    if (action == ACTION_CLEAR ||
        !set_listed(hosts, instance.host->name, action == ACTION_DISABLE || action == ACTION_SUSPEND)) {
        sge_answer(change->answers, SGE_OK, "Queue instance \"%s\" is already in the specified state: %s",
                   name, state_names[action]);
        return false;
    }
    change_jobs_in(change, instance);
    return sge_answer(change->answers, SGE_OK, "%s changed state of \"%s\" (%s)",
                      sge_requester(change->session), name, state_names[action]);
}

/* False if the pattern matches nothing. */
static bool change_queues(const struct state_change *change, const char *pattern)
{
    struct site *site = site_copy(change->session->engine->site);
    struct instances instances = site_instances(site);
    bool found = false, changed = false;
    list_each(instance, &instances) {
        if (instance_matches(site, pattern, *instance)) {
            found = true;
            changed = change_instance(change, site, *instance) || changed;
        }
    }
    if (changed)
        engine_replace_site(change->session->engine, site);
    return found;
}

void sge_change_states(const struct state_change *change, const struct sge_target *target)
{
    bool found = false;
    /* Where a queue may be meant, a job must be given by its id. */
    if (change->on_jobs && (target->id || !change->on_queues)) {
        struct numbers ids = sge_find_targets(change->session, target, &(struct strings){0});
        list_each(id, &ids)
            found = change_job(change, *id, target) || found;
    } else {
        found = change_queues(change, target->text);
    }
    if (!found)
        sge_answer(change->answers, SGE_FAILED, "invalid queue%s \"%s\"", change->on_jobs ? " or job" : "",
                   target->text);
}
