#include "sge/control/control.h"
#include "site/file.h"
#include "site/queues.h"

static const char *const state_names[] = {
    [ACTION_CLEAR] = "no error",   [ACTION_SUSPEND] = "suspended", [ACTION_UNSUSPEND] = "unsuspended",
    [ACTION_DISABLE] = "disabled", [ACTION_ENABLE] = "enabled",
};

static bool runs_in(const struct site *site, const struct job *job, struct instance instance)
{
    list_each(share, &job->allocation.shares) {
        if (text_equal(share->queue, instance.queue->name) &&
            text_equal(site->nodes.items[share->node].name, instance.host->name))
            return !job->completing;
    }
    return false;
}

static void change_jobs_in(const struct state_change *change, struct instance instance)
{
    struct engine *engine = change->session->engine;
    struct jobs jobs = store_allocated_jobs(engine->store);
    list_each(job, &jobs) {
        if (!runs_in(engine->site, *job, instance))
            continue;
        if (change->action == ACTION_RESCHEDULE)
            sge_reschedule(change, *job);
        else if (change->action == ACTION_SUSPEND && (*job)->state == JOB_RUNNING)
            engine_suspend(engine, *job);
        else if (change->action == ACTION_UNSUSPEND && (*job)->state == JOB_SUSPENDED)
            engine_resume(engine, *job);
    }
}

/* False if there was nothing to change. */
static bool set_listed(struct strings *hosts, const char *host, bool listed)
{
    for (size_t index = 0; index < hosts->count; index++) {
        if (text_equal(hosts->items[index], host)) {
            if (!listed)
                list_remove(hosts, index);
            return !listed;
        }
    }
    if (listed)
        list_add(hosts, host);
    return listed;
}

/* `instance` belongs to `site`, a copy. False if that stays as it was. */
static bool change_instance(const struct state_change *change, struct site *site, struct instance instance)
{
    struct partition *queue = &site->partitions.items[instance.queue - site->partitions.items];
    const char *name = text_format("%s@%s", queue->name, instance.host->name);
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

bool sge_change_queue_states(const struct state_change *change, const char *pattern)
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
