/* A job that runs in the command that submitted it, on that command's own streams. */
#include <errno.h>
#include <string.h>

#include "base/fail.h"
#include "base/files.h"
#include "cluster/collect.h"
#include "cluster/folder.h"
#include "machine/processes.h"
#include "machine/programs.h"
#include "machine/spool.h"
#include "runner/shepherd.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/submit/draft.h"
#include "sge/submit/submission.h"

static struct job *reload(struct sge_interactive *interactive)
{
    return interactive->job = store_load_job(interactive->session->store, interactive->job->key);
}

static bool has_left_queue(struct session *session, void *job)
{
    return store_load_job(session->store, ((const struct job *)job)->key)->state != JOB_PENDING;
}

bool sge_interactive_start(struct sge_interactive *interactive, bool patient)
{
    struct session *session = interactive->session;
    if (!job_is_simulated(interactive->job)) {
        interactive->spool = spool_of(session->home, interactive->job);
        interactive->orders = spool_listen(interactive->spool, SCRIPT_STEP);
        if (interactive->orders < 0)
            die("cannot make a pipe in %s: %s", interactive->spool, strerror(errno));
    }
    engine_settle(session->engine);
    if (reload(interactive)->state == JOB_PENDING && patient) {
        sge_catch_interrupts(session);
        session_commit(session);
        session_wait(session, has_left_queue, interactive->job, UNLIMITED);
        session_write(session);
    }
    struct job *job = reload(interactive);
    bool started = job_is_simulated(job) ? job->allocation.shares.count > 0
                                         : job->state == JOB_RUNNING && engine_claim(session->engine, job);
    if (!started && job_is_active(job) && !job->completing)
        engine_cancel(session->engine, job, session->user);
    session_commit(session);
    if (!started && interactive->spool)
        folder_remove(interactive->spool);
    return started;
}

int sge_interactive_run(struct sge_interactive *interactive)
{
    struct session *session = interactive->session;
    const struct job *job = interactive->job;
    if (job_is_simulated(job)) {
        fprintf(diagnostics(), "mocksched simulates job %lld, so nothing is run\n", (long long)job->id);
        return job->request.simulation.exit_code;
    }
    session_read(session);
    struct payload payload = store_load_payload(session->store, job->id);
    struct launch_context context = {
        .site = session->engine->site,
        .home = session->home,
        .spool = interactive->spool,
        .job = job,
        .payload = &payload,
        .now = session->engine->now,
    };
    session_end(session);

    fflush(NULL);
    struct report report = shepherd_attend(&dialect_sge, &context, interactive->orders);
    if (folder_has_cluster(session->home)) {
        session_write(session);
        if (report.out_of_memory && !reload(interactive)->completing)
            engine_stop(session->engine, interactive->job, JOB_OUT_OF_MEMORY, REQUEUE_NONE);
        if (job_holds_resources(reload(interactive)))
            collect_outcome(session, interactive->job, &report.outcome);
        session_commit(session);
        folder_remove(interactive->spool);
    }
    if (report.outcome.launch_failure != LAUNCH_OK)
        return sge_fail("%s", report.outcome.message);
    return report.outcome.signal ? EXIT_SIGNAL_BASE + report.outcome.signal : report.outcome.exit_code;
}
