#include "slurm/srun/holder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/list_search.h"
#include "cluster/collect.h"
#include "cluster/folder.h"
#include "cluster/hints.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/nodes/vacancies.h"
#include "machine/processes.h"
#include "machine/spool.h"
#include "slurm/job/view.h"
#include "slurm/text/refusals.h"

#define NODES_ARE_BUSY "Requested nodes are busy"
#define OTHERS_COME_FIRST "Immediate execution impossible, insufficient priority"
#define PARTITION_IS_DOWN "Partition in DOWN state"
#define WAITED_TOO_LONG "Connection timed out"

int wait_patiently(struct session *session, bool (*done)(struct session *session, void *context),
                   void *context, int64_t seconds)
{
    int64_t deadline = seconds ? os_steady_time() + seconds * MILLISECONDS : UNLIMITED;
    while (!session_wait(session, done, context, seconds ? os_time_until(deadline) : UNLIMITED)) {
        int signal = os_take_signal(session->interrupt, NULL);
        if (signal == 0)
            return WAIT_TIMED_OUT;
        if (signal != SIGCHLD && signal != SIGCONT && signal != SIGPIPE)
            return signal;
    }
    return 0;
}

static bool is_salloc(const struct invocation *invocation)
{
    return invocation->first->submission.submitter == SUBMITTER_SALLOC;
}

static bool is_temporary(const char *cause)
{
    return text_equal(cause, NODES_ARE_BUSY) || text_equal(cause, OTHERS_COME_FIRST) ||
           text_equal(cause, WAITED_TOO_LONG);
}

static bool refuse(struct invocation *invocation, const char *cause)
{
    /* salloc counts -Q once more for each component, and so hides errors too. */
    if (is_salloc(invocation) && invocation->components.count > 1 && invocation->first->submission.quiet) {
        invocation->status = STATUS_FAILURE;
        return false;
    }
    bool is_submit_failure = is_salloc(invocation) && !is_temporary(cause);
    return invocation_fail(invocation, "%s: %s",
                           is_submit_failure ? "Job submit/allocate failed" : "Unable to allocate resources",
                           cause);
}

static bool refuse_for_now(struct invocation *invocation, int64_t id, const char *cause)
{
    int64_t chosen = 0;
    refuse(invocation, cause);
    if (is_salloc(invocation))
        invocation_inform(invocation, "Job allocation %" PRId64 " has been revoked.", id);
    if (is_temporary(cause) && text_to_number(text_or(getenv("SLURM_EXIT_IMMEDIATE"), ""), &chosen) &&
        chosen > 0)
        invocation->status = (int)(chosen % (STATUS_BAD_OPTION + 1));
    return false;
}

/* As opposed to nodes that jobs before it wait for. */
static bool needs_nodes_out_of_service(struct engine *engine, const struct job *job)
{
    const struct site *site = engine->site;
    const bool *barred = vacancies_of(engine)->out_of_service;

    return barred &&
           !list_any(name, &job->request.partitions,
                     site_partition(site, *name) &&
                         placement_find(site, NULL, job, site_partition(site, *name), barred, NULL));
}

static const char *obstacle_text(struct engine *engine, const struct job *job)
{
    switch (job->reason) {
    case REASON_HELD_BY_USER:
    case REASON_HELD_BY_ADMIN:
    case REASON_BEGIN_TIME:
    case REASON_DEPENDENCY:
    case REASON_DEPENDENCY_NEVER:
        return "Job dependency problem";
    case REASON_PRIORITY:
        return OTHERS_COME_FIRST;
    case REASON_LIMIT:
        return "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";
    case REASON_PARTITION_DOWN:
        return PARTITION_IS_DOWN;
    case REASON_NODES_UNAVAILABLE:
    case REASON_REQUIRED_NODE_UNAVAILABLE:
        return needs_nodes_out_of_service(engine, job)
                   ? "Required node not available (down, drained or reserved)"
                   : NODES_ARE_BUSY;
    case REASON_PARTITION_NODES:
    case REASON_PARTITION_CONFIG:
    case REASON_QOS_NOT_ALLOWED:
        return slurm_refusal_text(&(struct refusal){.kind = REFUSAL_PARTITION_CONFIGURATION});
    case REASON_BAD_CONSTRAINTS:
        return "Requested node configuration is not available";
    default:
        return NODES_ARE_BUSY;
    }
}

static void reload(struct holder *holder)
{
    list_each(job, &holder->jobs)
        *job = store_load_job(holder->session->store, (*job)->key);
}

static bool submit_components(struct holder *holder, struct invocation *invocation)
{
    size_t count = invocation->components.count;
    for (size_t index = 0; index < count; index++) {
        struct submission *submission = &invocation->components.items[index]->submission;
        struct refusal why;
        submission->request.het_size = count > 1 ? (int64_t)count : 0;
        submission->request.het_offset = (int64_t)index;
        struct job *job = submission_submit(submission, holder->session->engine, &(struct payload){0}, &why);
        if (!job) {
            if (slurm_refusal_detail(&why))
                submission_note(submission, NOTICE_ERROR, "%s", slurm_refusal_detail(&why));
            return refuse(invocation, slurm_refusal_text(&why));
        }
        list_add(&holder->jobs, job);
    }
    engine_settle(holder->session->engine);
    reload(holder);
    return true;
}

/* False unless the job is running. */
static bool claim(struct holder *holder)
{
    reload(holder);
    if (holder->jobs.items[0]->state != JOB_RUNNING)
        return false;
    list_each(job, &holder->jobs) {
        if (!job_is_simulated(*job))
            engine_claim(holder->session->engine, *job);
    }
    holder->attempt = text_copy(holder->jobs.items[0]->attempt);
    return true;
}

int listen_for_orders(const struct session *session, const struct job *job, int64_t step, const char **spool)
{
    if (job_is_simulated(job))
        return -1;
    int orders = spool_listen(*spool = spool_of(session->home, job), step);
    if (orders < 0)
        die("cannot make a pipe in %s: %s", *spool, strerror(errno));
    return orders;
}

static void stop_listening(struct holder *holder)
{
    if (holder->orders < 0)
        return;
    spool_remove(holder->spool);
    close(holder->orders);
    holder->orders = -1;
}

static bool has_left_queue(struct session *session, void *context)
{
    const struct job *job = store_load_job(session->store, ((const struct job *)context)->key);
    bool waits = job->state == JOB_PENDING || job->state == JOB_SUSPENDED;
    if (waits)
        hint_if_stalled(session, job->id);
    return !waits;
}

static void announce_wait(const struct invocation *invocation, const struct job *job)
{
    if (job->holds && !job->request.het_size)
        invocation_inform(invocation, "Job is in held state, pending scheduler release");
    else if (job->reason == REASON_PARTITION_DOWN)
        invocation_inform(invocation, PARTITION_IS_DOWN);
    if (is_salloc(invocation))
        invocation_inform(invocation, "Pending job allocation %" PRId64, job->id);
    invocation_inform(invocation, "job %" PRId64 " queued and waiting for resources", job->id);
}

static bool explain_loss(struct invocation *invocation, int64_t id, int ending)
{
    if (ending == WAIT_TIMED_OUT)
        return refuse_for_now(invocation, id, is_salloc(invocation) ? WAITED_TOO_LONG : NODES_ARE_BUSY);
    if (ending == 0)
        invocation_inform(invocation, "Job has been cancelled");
    if (ending != 0 || is_salloc(invocation))
        invocation_inform(invocation, "Job allocation %" PRId64 " has been revoked%s", id,
                          is_salloc(invocation) ? "." : "");
    if (ending == 0)
        return refuse(invocation, "Job/step already completing or completed");
    if (is_salloc(invocation))
        invocation_inform(invocation, "Job aborted due to signal");
    invocation->status = STATUS_FAILURE;
    return false;
}

static bool await_start(struct holder *holder, struct invocation *invocation)
{
    struct session *session = holder->session;
    int64_t id = holder->jobs.items[0]->id;
    int ending = wait_patiently(session, has_left_queue, holder->jobs.items[0], invocation->first->immediate);
    session_write(session);
    reload(holder);
    /* A short simulated job may be over already. */
    bool has_run =
        job_is_simulated(holder->jobs.items[0]) && holder->jobs.items[0]->allocation.shares.count > 0;
    bool granted = ending == 0 && (claim(holder) || has_run);
    list_each(job, &holder->jobs) {
        *job = store_load_job(session->store, (*job)->key);
        if (!granted && job_is_active(*job) && !(*job)->completing)
            engine_cancel(session->engine, *job, session->user);
    }
    session_commit(session);
    if (!granted) {
        stop_listening(holder);
        return explain_loss(invocation, id, ending);
    }
    return true;
}

bool holder_acquire(struct holder *holder, struct session *session, struct invocation *invocation)
{
    *holder = (struct holder){.session = session, .orders = -1};
    /* A heterogeneous job is never started by its submission, but only from the queue. */
    bool queues = invocation->components.count > 1;
    if (queues && invocation->first->immediate == 1)
        return refuse(invocation, "Job can not start immediately");
    session_write(session);
    if (!invocation_check_site(invocation, session->engine->site) || !submit_components(holder, invocation)) {
        session_end(session);
        return false;
    }
    struct job *job = holder->jobs.items[0];
    bool waits = job->state == JOB_PENDING;
    if (waits && invocation->first->immediate == 1) {
        /* The job keeps its id, and stays on record as failed. */
        const char *cause = obstacle_text(session->engine, job);
        engine_stop(session->engine, job, JOB_FAILED, REQUEUE_NONE);
        session_commit(session);
        return refuse_for_now(invocation, job->id, cause);
    }
    holder->orders = listen_for_orders(session, job, SCRIPT_STEP, &holder->spool);
    if (!waits)
        claim(holder);
    session_commit(session);
    invocation_report(invocation);
    if (!waits && !queues)
        return true;
    announce_wait(invocation, job);
    if (waits && !await_start(holder, invocation))
        return false;
    invocation_inform(invocation, "job %" PRId64 " has been allocated resources", job->id);
    return true;
}

void holder_release(struct holder *holder, struct outcome outcome, bool out_of_memory)
{
    struct session *session = holder->session;
    if (holder->orders < 0)
        return;
    int64_t grace = session->engine->site->kill_wait;
    spool_stop_steps(holder->spool, grace);
    spool_await_steps(holder->spool, -1, sum_of(os_steady_time(), product_of(grace + 1, MILLISECONDS)));
    if (session->engine->site->hooks.are_run)
        processes_kill_marked(session->home, holder->attempt);
    if (folder_has_cluster(session->home)) {
        session_write(session);
        reload(holder);
        if (out_of_memory && holder->jobs.items[0]->state == JOB_RUNNING)
            engine_stop(session->engine, holder->jobs.items[0], JOB_OUT_OF_MEMORY, REQUEUE_NONE);
        if (slurm_job_has_processes(holder->jobs.items[0]))
            collect_outcome(session, holder->jobs.items[0], &outcome);
        session_commit(session);
    }
    stop_listening(holder);
}

/* A notice travels as signal 0, which harms nobody who does not know it. */
void holder_notify(const char *home, const struct job *job, const char *text)
{
    struct order order = {.kind = ORDER_SIGNAL};
    snprintf(order.message, sizeof order.message, "%s", text);
    order_send(spool_of(home, job), SCRIPT_STEP, &order);
}

bool holder_take_orders(int orders, const struct invocation *invocation)
{
    bool stops = false;
    for (struct order order; orders >= 0 && order_receive(orders, &order);) {
        stops |= order.kind == ORDER_STOP;
        if (order.kind == ORDER_SIGNAL && order.signal == 0 && invocation)
            invocation_inform(invocation, "%.*s", (int)sizeof order.message, order.message);
    }
    return stops;
}

static bool has_ended(struct session *session, void *context)
{
    return !job_is_active(store_load_job(session->store, ((const struct job *)context)->key));
}

/* It waits only for a job that was given a length, on a clock that moves: nobody wants to sit out a time
 * limit. */
int holder_simulate(struct holder *holder, const struct invocation *invocation)
{
    struct session *session = holder->session;
    struct job *job = holder->jobs.items[0];
    invocation_inform(invocation, "mocksched simulates job %" PRId64 ", so nothing is run", job->id);
    if (job->request.simulation.duration == UNLIMITED || session->engine->cluster.clock.speed <= 0)
        return job->request.simulation.exit_code;
    int ending = wait_patiently(session, has_ended, job, 0);
    session_write(session);
    job = store_load_job(session->store, job->key);
    if (ending && job_is_active(job))
        engine_cancel(session->engine, job, session->user);
    session_commit(session);
    return job->state == JOB_COMPLETED || job->state == JOB_FAILED ? job->outcome.exit_code : STATUS_FAILURE;
}
