/* Hands sbatch's job to the cluster, and waits for its end. */
#include <inttypes.h>

#include "base/hostlist.h"
#include "base/list_search.h"
#include "cluster/hints.h"
#include "cluster/waiting.h"
#include "slurm/submit/batch.h"
#include "slurm/submit/environment.h"
#include "slurm/text/refusals.h"
#include "slurm/text/times.h"
#include "store/arrays.h"

void batch_export_options(const struct batch *batch, struct strings *environment)
{
    const struct submission *leader = batch->components.items[0];
    /* Under their plain names, the leader's options would reach steps in other components too. */
    if (batch->components.count > 1)
        slurm_export_origin(environment, leader);
    else
        slurm_export_options(environment, leader, "");
    for (size_t i = 0; batch->components.count > 1 && i < batch->components.count; i++) {
        slurm_export_options(environment, batch->components.items[i], text_format("_HET_GROUP_%zu", i));
        slurm_export_options(environment, batch->components.items[i], text_format("_PACK_GROUP_%zu", i));
    }
}

static bool submit(struct batch *batch, struct engine *engine, int64_t *id)
{
    struct submission *leader = batch->components.items[0];
    struct payload payload = {.script = buf_text(&batch->script)};
    if (!export_environment(leader, &payload.environment))
        return false;
    propagation_pack(&payload.environment, leader->propagate, engine->site);
    batch_export_options(batch, &payload.environment);
    list_each(component, &batch->components) {
        struct refusal why;
        const struct job *job = submission_submit(*component, engine, &payload, &why);
        if (!job) {
            const char *detail = slurm_refusal_detail(&why);
            if (detail)
                submission_note(*component, NOTICE_ERROR, "%s", detail);
            return submission_fail(*component, STATUS_FAILURE, "Batch job submission failed: %s",
                                   slurm_refusal_text(&why));
        }
        if (*component == leader)
            *id = job_family(job);
        /* Only the first component runs the script. */
        payload = (struct payload){0};
    }
    return true;
}

static bool test_components(struct batch *batch, struct engine *engine)
{
    struct strings nodes = {0};
    int64_t start = 0, cpus = 0, id = 0;
    list_each(component, &batch->components) {
        const struct forecast *forecast = submission_forecast(*component, engine);
        if (!forecast)
            return false;
        int64_t taken = engine_take_id(engine);
        id = id ? id : taken;
        start = larger_of(start, forecast->start_time);
        cpus += forecast->allocation.tres.cpus;
        hostlist_expand(forecast->allocation.node_names, &nodes, NULL);
    }
    strings_sort_unique(&nodes);
    hostlist_sort(&nodes);
    submission_note(batch_last(batch), NOTICE_INFO,
                    "Job %" PRId64 " to start at %s using %" PRId64 " processors on %s", id,
                    slurm_time_text(start, engine->now), cpus, hostlist_fold(&nodes));
    return true;
}

bool batch_submit(struct batch *batch, struct session *session, int64_t *id)
{
    struct submission *options = batch_last(batch);
    struct engine *engine = session->engine;
    bool is_taken = true;

    session_write(session);
    list_each(component, &batch->components)
        is_taken = is_taken && submission_check_site(*component, engine->site);
    if (is_taken && options->test_only)
        is_taken =
            batch->components.count > 1 ? test_components(batch, engine) : submission_test(options, engine);
    else if (is_taken)
        is_taken = submit(batch, engine, id);
    (is_taken ? session_commit : session_end)(session);
    return is_taken;
}

struct awaited {
    int64_t id;
    int status;
};

/* An array ends with the highest status of its tasks, and a signal counts as 1. */
static bool has_ended(struct session *session, void *context)
{
    struct awaited *awaited = context;
    struct job_filter filter = {.active_only = true};
    list_add(&filter.ids, awaited->id);
    if (store_array_is_active(session->store, awaited->id) ||
        store_find_jobs(session->store, &filter).count) {
        hint_if_stalled(session, awaited->id);
        return false;
    }
    struct jobs jobs = store_find_family(session->store, awaited->id);
    if (list_any(job, &jobs, await_needs_accounting(session->engine, *job)))
        return false;
    list_each(job, &jobs) {
        const struct outcome *outcome = &(*job)->outcome;
        awaited->status = (int)larger_of(awaited->status, outcome->signal ? 1 : outcome->exit_code);
    }
    return true;
}

int batch_await(struct session *session, int64_t id)
{
    struct awaited awaited = {.id = id};
    return session_wait(session, has_ended, &awaited, UNLIMITED) ? awaited.status : STATUS_FAILURE;
}
