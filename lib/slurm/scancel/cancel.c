#include "slurm/scancel/cancel.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "base/list_search.h"
#include "base/users.h"
#include "slurm/cli/privacy.h"
#include "slurm/job/details.h"
#include "slurm/job/view.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"

/* scancel exits with the low byte of Slurm's error number. */
struct failure {
    const char *text;
    int status;
};
static const struct failure no_such_job = {"Invalid job id specified", 0};
static const struct failure already_done = {"Job/step already completing or completed", 0};
static const struct failure no_such_step = {"Invalid job id specified", 225};
static const struct failure denied = {ACCESS_DENIED, 210};
static const struct failure not_started = {"Job can not be altered now, try again later", 228};
static const struct failure component = {
    "Operation not permitted on individual component of heterogeneous job", 60};

struct target {
    const char *label;
    struct job_ref ref;
    struct numbers keys; /* rows are loaded one at a time, since there may be a hundred thousand */
};
struct targets {
    LIST_OF(struct target);
};

/* ---- Choosing ---- */

const char *cancellation_filters(const struct cancellation *order)
{
    const struct setting filters[] = {
        {"account", order->account},     {"job_name", order->name},  {"nodelist", order->nodes},
        {"partition", order->partition}, {"qos", order->qos},        {"reservation", order->reservation},
        {"state", order->state},         {"user_name", order->user}, {"wckey", order->wckey},
    };
    struct buf text = {0};

    for (size_t i = 0; i < COUNT_OF(filters); i++)
        if (filters[i].value)
            buf_format(&text, "%s=%s ", filters[i].name, filters[i].value);
    return buf_text(&text);
}

static bool is_user(const struct job *job, const char *user)
{
    int64_t id = 0;

    return text_equal(job->request.user, user) ||
           (text_to_number(user, &id) && id == user_id(job->request.user));
}

static bool passes_filters(const struct cancellation *order, const struct job *job,
                           const struct strings *nodes)
{
    const struct request *request = &job->request;

    return (!order->account || text_equal_nocase(order->account, request->account)) &&
           (!order->name || text_equal(order->name, request->name)) &&
           (!order->partition || text_equal(order->partition, job_partition(job))) &&
           (!order->qos || text_equal_nocase(order->qos, request->qos)) &&
           (!order->reservation || text_equal(order->reservation, request->reservation)) &&
           (!order->state || text_equal(order->state, slurm_state_name(slurm_job_base_state(job)))) &&
           (!order->user || is_user(job, order->user)) &&
           (!order->wckey || text_equal(order->wckey, slurm_details_of(request).wckey)) &&
           (!order->nodes ||
            slurm_is_on_nodes(order->controller.session->engine->site, nodes, &job->allocation));
}

static bool is_live(const struct job *job)
{
    return job_is_active(job) && (!job->completing || job->requeue_mode != REQUEUE_NONE);
}

/* The keys of the live rows that pass the filters. `any_live` (may be NULL) is set if any is live. */
static struct numbers passing_keys(const struct cancellation *order, const struct numbers *keys,
                                   const struct strings *nodes, bool *any_live)
{
    struct numbers kept = {0};

    list_each(key, keys) {
        struct pool *pool = pool_enter();
        const struct job *job = store_load_job(order->controller.session->store, *key);
        bool is_seen = is_live(job) && privacy_shows_job(order->controller.session, job);
        bool passes = is_seen && passes_filters(order, job, nodes);
        if (any_live)
            *any_live |= is_seen;
        pool_leave(pool);
        if (passes)
            list_add(&kept, *key);
    }
    return kept;
}

static void add_row_targets(struct store *store, struct targets *targets, const struct numbers *keys)
{
    list_each(key, keys) {
        struct pool *pool = pool_create(), *earlier = pool_use(pool);
        const struct job *job = store_load_job(store, *key);
        pool_use(earlier);
        list_add(targets, (struct target){text_copy(slurm_job_label(job)),
                                          {.id = job->id, .het_offset = NO_HET_OFFSET, .step = NO_STEP},
                                          {key, 1, 1}});
        pool_free(pool);
    }
}

/* Without ids, every live job that passes the filters. */
static struct numbers filtered_keys(const struct cancellation *order, const struct strings *nodes)
{
    struct job_filter filter = {.active_only = true, .name = order->name};
    struct numbers keys = store_find_keys(order->controller.session->store, &filter, 0);

    return passing_keys(order, &keys, nodes, NULL);
}

/* For more than a plain cancellation Slurm first looks the ids up, and an unknown one is an error. */
static bool verify(const struct cancellation *order, struct target *target, const struct strings *nodes)
{
    bool any_live = false;

    target->keys = passing_keys(order, &target->keys, nodes, &any_live);
    if (!any_live && !order->controller.quiet)
        complain("Kill job error on job %sid %s: %s", target->ref.step == NO_STEP ? "" : "step ",
                 target->label, no_such_job.text);
    return any_live;
}

static bool confirm(const struct controller *controller, const struct target *target)
{
    const struct job *job = store_load_job(controller->session->store, target->keys.items[0]);
    FILE *out = controller->out;

    for (;;) {
        char answer[16];
        fprintf(out, "Cancel %s_id=%s name=%s partition=%s [y/n]? ",
                target->ref.step == NO_STEP ? "job" : "step", target->label, job->request.name,
                job_partition(job));
        fflush(out);
        if (!fgets(answer, sizeof answer, stdin) || *answer == 'n' || *answer == 'N')
            return false;
        if (*answer == 'y' || *answer == 'Y')
            return true;
    }
}

/* ---- Acting ---- */

static bool ends_job(const struct cancellation *order, const struct job_ref *ref, const struct job *job)
{
    return (!order->signal || order->signal == SIGKILL) && ref->step == NO_STEP &&
           (!order->batch || slurm_job_base_state(job) == STATE_PENDING);
}

static bool has_active_step(struct engine *engine, const struct job *job, int64_t number)
{
    struct steps steps = store_find_steps(engine->store, job);

    return list_any(step, &steps, step->number == number && step->state == JOB_RUNNING);
}

static const struct failure *send_signal(const struct cancellation *order, const struct job_ref *ref,
                                         struct job *job)
{
    struct engine *engine = order->controller.session->engine;
    int signal = order->signal ? order->signal : SIGKILL;

    if (ref->step >= 0 && !has_active_step(engine, job, ref->step))
        return signal == SIGKILL ? &no_such_step : NULL;
    if (slurm_job_base_state(job) == STATE_PENDING)
        return job->array_id && !ref->tasks.count ? NULL : &not_started;
    if (signal < 0 || signal >= NSIG)
        return NULL; /* Slurm passes any number on, and the node drops it */
    if (ref->step >= 0)
        engine_signal(engine, job, signal, TARGET_STEPS, ref->step);
    else if (order->batch && !order->full)
        engine_signal(engine, job, signal, TARGET_SCRIPT, EVERY_STEP);
    else
        engine_signal(engine, job, signal, order->full ? TARGET_ALL : TARGET_STEPS, EVERY_STEP);
    return NULL;
}

static const struct failure *act_on_row(const struct cancellation *order, const struct job_ref *ref,
                                        int64_t key)
{
    struct engine *engine = order->controller.session->engine;
    struct job *job = store_load_job(engine->store, key);

    if (!job)
        return &no_such_job;
    if (!controller_may_change(&order->controller, job))
        return &denied;
    if (!is_live(job))
        return &already_done;
    if (ref->het_offset != NO_HET_OFFSET && job->state == JOB_PENDING)
        return &component;
    if (!ends_job(order, ref, job))
        return send_signal(order, ref, job);
    /* Slurm keeps no record of tasks that are cancelled out of the part of an array that has not started. */
    struct ranges spared = ref->tasks.count ? ranges_without(&job->tasks, &ref->tasks) : (struct ranges){0};
    struct ranges named = ranges_common(&job->tasks, &ref->tasks);
    if (spared.count && !named.count)
        return &no_such_job;
    if (spared.count)
        engine_drop_tasks(engine, job, &named);
    else
        engine_cancel(engine, job, order->controller.session->user);
    return NULL;
}

static int act_on_target(struct cancellation *order, const struct target *target)
{
    const struct failure *worst = &no_such_job;
    bool any_succeeded = false;

    list_each(key, &target->keys) {
        struct pool *pool = pool_enter();
        const struct failure *failure = act_on_row(order, &target->ref, *key);
        pool_leave(pool);
        any_succeeded |= !failure;
        if (failure && !worst->status)
            worst = failure;
    }
    list_add(&order->results,
             (struct cancel_result){target->label, target->ref.step != NO_STEP,
                                    worst->status || !any_succeeded ? worst->text : NULL, worst->status});
    return worst->status;
}

static bool is_plain(const struct cancellation *order)
{
    return !list_any(label, &order->labels, strchr(*label, '.')) && !order->signal && !order->batch &&
           !order->full && !order->interactive && !*cancellation_filters(order);
}

int cancellation_run(struct cancellation *order)
{
    if (!controller_check_clusters(&order->controller))
        return 1;
    struct engine *engine = (order->interactive ? controller_read : controller_write)(&order->controller);
    struct strings nodes = {0};
    struct targets targets = {0};
    int64_t id = 0;
    int status = 0;

    if (order->user && !text_to_number(order->user, &id) && !slurm_user_is_known(engine->site, order->user))
        return !complain("Invalid user name: %s", order->user);
    if (order->nodes && !hostlist_expand(order->nodes, &nodes, NULL))
        return !complain("Invalid node list specified: %s", order->nodes);
    struct numbers unnamed = order->labels.count ? (struct numbers){0} : filtered_keys(order, &nodes);
    add_row_targets(engine->store, &targets, &unnamed);
    bool plain = is_plain(order);
    list_each(label, &order->labels) {
        struct target target = {.label = *label};
        job_ref_parse(*label, &target.ref);
        target.keys = job_ref_keys(engine->store, &target.ref, engine_remembers_since(engine));
        if (!plain && !verify(order, &target, &nodes))
            status = 1;
        if (*cancellation_filters(order) && !target.ref.tasks.count && target.ref.step == NO_STEP)
            add_row_targets(engine->store, &targets, &target.keys);
        else if (plain || target.keys.count)
            list_add(&targets, target);
    }
    if (!targets.count && order->verbose && *cancellation_filters(order) &&
        !filtered_keys(order, &nodes).count)
        complain("No active jobs match ALL job filters, including: %s", cancellation_filters(order));
    if (order->interactive) {
        session_end(order->controller.session);
        for (size_t i = 0; i < targets.count;)
            if (confirm(&order->controller, &targets.items[i]))
                i++;
            else
                list_remove(&targets, i);
        controller_write(&order->controller);
    }
    list_each(target, &targets)
        status = (int)larger_of(status, act_on_target(order, target));
    session_commit(order->controller.session);
    return status;
}
