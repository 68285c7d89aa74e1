#include "engine/job/preemption.h"

#include <signal.h>

#include "base/list_search.h"
#include "engine/accounting/priority.h"
#include "engine/job/change.h"
#include "engine/job/lifecycle.h"

static const struct qos *qos_named(const struct site *site, const char *name)
{
    return name ? site_qos(site, name) : NULL;
}

/* ---- Who may preempt whom ---- */

static bool preempts_within(const struct site *site, const struct qos *qos)
{
    return qos->preempt_mode.within || site->preemption.mode.within;
}

bool preemption_is_open_to(const struct site *site, const char *qos, const struct partition *partition)
{
    if (!site_preempts(site))
        return false;
    if (site->preemption.type == PREEMPT_BY_PARTITION)
        return list_any(other, &site->partitions,
                        other->priority_tier < partition->priority_tier &&
                            preempt_mode_or_usual(site, other->preempt_mode).action > PREEMPT_OFF);
    const struct qos *own = qos_named(site, qos);
    return own && (own->preempts.count || preempts_within(site, own));
}

bool preemptor_of(struct engine *engine, const struct job *job, const struct partition *partition,
                  struct preemptor *preemptor)
{
    const struct site *site = engine->site;

    if (job->request.het_size > 1 || !preemption_is_open_to(site, job->request.qos, partition))
        return false;
    *preemptor = (struct preemptor){site, partition, qos_named(site, job->request.qos)};
    if (site->preemption.type == PREEMPT_BY_QOS && preempts_within(site, preemptor->qos))
        preemptor->priority = engine_priority(engine, job);
    return true;
}

static bool ranks_above(const struct preemptor *preemptor, const struct job *other)
{
    if (preemptor->site->preemption.type == PREEMPT_BY_PARTITION) {
        const struct partition *partition = site_partition(preemptor->site, other->allocation.partition);
        return partition && partition->priority_tier < preemptor->partition->priority_tier;
    }
    if (text_equal_nocase(other->request.qos, preemptor->qos->name))
        return preemptor->priority > other->priority;
    return other->request.qos && strings_contain_nocase(&preemptor->qos->preempts, other->request.qos);
}

bool preemptor_outranks(const struct preemptor *preemptor, const struct job *other)
{
    const struct preemption *rules = &preemptor->site->preemption;

    if (!ranks_above(preemptor, other) ||
        (rules->exempt_priority && other->priority >= rules->exempt_priority))
        return false;
    enum preempt_action action = preemption_action(preemptor->site, other);
    if (action != PREEMPT_SUSPEND)
        return action > PREEMPT_OFF;
    /* It is gang scheduling that suspends, which leaves higher tiers and heterogeneous jobs alone. */
    const struct partition *partition = site_partition(preemptor->site, other->allocation.partition);
    return rules->mode.gang && other->request.het_size <= 1 && partition &&
           partition->priority_tier <= preemptor->partition->priority_tier;
}

bool preemption_goes_before(const struct site *site, const char *qos, const char *other)
{
    const struct qos *own = qos_named(site, qos);

    return own && other && !text_equal_nocase(qos, other) && strings_contain_nocase(&own->preempts, other);
}

/* ---- The victim's terms ---- */

enum preempt_action preemption_action(const struct site *site, const struct job *job)
{
    const struct partition *partition = site_partition(site, job_partition(job));
    const struct qos *qos = qos_named(site, job->request.qos);

    if (site->preemption.type == PREEMPT_BY_PARTITION && partition)
        return preempt_mode_or_usual(site, partition->preempt_mode).action;
    if (site->preemption.type == PREEMPT_BY_QOS && qos && qos->preempt_mode.action != PREEMPT_UNSET)
        return qos->preempt_mode.action;
    return site->preemption.mode.action;
}

static int64_t exempt_time(const struct site *site, const struct job *job)
{
    const struct partition *partition = site_partition(site, job_partition(job));
    const struct qos *own = qos_named(site, job->request.qos);
    const struct qos *partitions = qos_named(site, partition ? partition->qos : NULL);
    bool has_own = own && own->exempt_time.is_set;

    if (partitions && partitions->exempt_time.is_set && !(has_own && own->overrides_partition_qos))
        return partitions->exempt_time.value;
    return has_own ? own->exempt_time.value : site->preemption.exempt_time.value;
}

int64_t preemption_eligible_time(const struct site *site, const struct job *job)
{
    if (job->start_time && site_preempts(site) && preemption_action(site, job) > PREEMPT_OFF)
        return sum_of(job->start_time, exempt_time(site, job));
    return job->state == JOB_PREEMPTED ? job->start_time : 0;
}

/* A fault preempts at once, and on any site. */
int64_t preemption_time(const struct job *job)
{
    return job->preempted.time || job->state != JOB_PREEMPTED ? job->preempted.time : job->end_time;
}

static int64_t grace_time(const struct site *site, const struct job *job)
{
    const struct partition *partition = site_partition(site, job_partition(job));
    const struct qos *qos = qos_named(site, job->request.qos);

    if (site->preemption.type == PREEMPT_BY_PARTITION)
        return partition ? partition->grace_time : 0;
    return qos ? qos->grace_time : 0;
}

enum requeue_mode preemption_requeue_mode(const struct engine *engine, const struct job *job,
                                          enum preempt_action action)
{
    return action == PREEMPT_CANCEL ? REQUEUE_NONE : lifecycle_requeue_after_failure(engine, job);
}

/* ---- Preempting ---- */

void preemption_end(struct engine *engine, struct job *job)
{
    lifecycle_stop(engine, job, JOB_PREEMPTED, preemption_requeue_mode(engine, job, job->preempted.action));
}

/* The script itself is not told that its grace time has begun: only its steps are. */
static void give_notice(struct engine *engine, struct job *job, bool with_own_signal, bool has_grace)
{
    if (job_is_simulated(job))
        return;
    if (with_own_signal) {
        engine_signal(engine, job, job->warning.signal, job->warning.target, EVERY_STEP);
    } else if (has_grace) {
        engine_signal(engine, job, SIGCONT, TARGET_STEPS, EVERY_STEP);
        engine_signal(engine, job, SIGTERM, TARGET_STEPS, EVERY_STEP);
    }
}

void preemption_displace(struct engine *engine, struct job *job, const struct job *other)
{
    if (job->state != JOB_RUNNING)
        return;
    change_begin(engine, job);
    job->preempted = (struct preempted){.action = PREEMPT_SUSPEND, .by = job_family(other)};
    change_end_progress(engine, job);
    lifecycle_set_suspended(engine, job, true);
}

void preemption_strike(struct engine *engine, int64_t victim_key, const struct job *preemptor)
{
    const struct site *site = engine->site;
    struct job *job = store_load_job(engine->store, victim_key);

    if (!job_holds_resources(job) || job->completing)
        return;
    enum preempt_action action = preemption_action(site, job);
    if (action == PREEMPT_SUSPEND) {
        preemption_displace(engine, job, preemptor);
        return;
    }
    int64_t grace = job->state == JOB_RUNNING ? grace_time(site, job) : 0;
    bool with_own_signal = site->preemption.sends_user_signal && job->warning.signal && !job->warned;

    change_begin(engine, job);
    job->preempted = (struct preempted){action, job_family(preemptor), engine->now,
                                        sum_of(job_run_time(job, engine->now), grace)};
    job->warned |= with_own_signal;
    change_end_progress(engine, job);
    give_notice(engine, job, with_own_signal, grace > 0);
    if (grace == 0)
        preemption_end(engine, job);
}
