/* A session's transactions: catching up with the clock before, and what must follow a commit. */
#include <errno.h>
#include <poll.h>
#include <string.h>

#include "base/fail.h"
#include "base/output.h"
#include "base/progress.h"
#include "cluster/call.h"
#include "cluster/clock.h"
#include "cluster/collect.h"
#include "cluster/host_names.h"
#include "cluster/mailbox.h"
#include "cluster/waiters.h"
#include "machine/contact.h"
#include "machine/host.h"
#include "machine/inheritance.h"
#include "machine/shortage.h"

/* Milliseconds for which a long run of events keeps the write lock, and then lets others have it. Where
 * a commit is slow, the turn is longer in proportion. */
enum { SHORTEST_TURN = 200, LONGEST_TURN = 2000, TURN_TO_PAUSE = 30, OTHERS_TURN = 2 };

void session_check_removal(const struct session *session)
{
    if (store_is_removed(session->store))
        die("the cluster at %s has been removed", session->home);
}

static void begin(struct session *session, enum transaction kind)
{
    session_check_removal(session);
    if (kind == TRANSACTION_WRITE) {
        store_begin_write(session->store);
        session_check_removal(session);
    } else {
        store_begin_read(session->store);
    }
    session->transaction = kind;
    session->begun_at = os_steady_time();
    output_hold();
    engine_begin(session->engine);
    session->known_nodes = session->engine->site->nodes.count;
}

static bool lacks_runner(const struct session *session)
{
    return !session->is_runner && engine_needs_runner(session->engine) && !runner_is_alive(session->home);
}

void session_read(struct session *session)
{
    const struct cluster *cluster = &session->engine->cluster;
    session_end(session);
    begin(session, TRANSACTION_READ);
    struct clock_reading reading = clock_read(cluster);
    if (engine_is_due(session->engine, reading.now) || lacks_runner(session) || reading.needs_anchor) {
        session_write(session);
        session_commit(session);
        begin(session, TRANSACTION_READ);
        reading.now = cluster->time;
    }
    engine_look_at(session->engine, reading.now);
}

/* What must follow each commit. */
static void spread_news(struct session *session)
{
    mailbox_deliver(session);
    /* One that is no longer needed is woken too, so that it leaves. */
    if (!session->is_runner && !runner_wake(session->home) && session->engine->cluster.real_running > 0)
        runner_call(session->home);
    waiters_wake(session->home);
}

bool session_yield(struct session *session)
{
    struct engine *engine = session->engine;
    if (os_steady_time() >= session->deadline)
        return false;
    progress_update();
    int64_t paused_at = os_steady_time();
    if (paused_at - session->begun_at < larger_of(SHORTEST_TURN, session->last_pause * TURN_TO_PAUSE))
        return true;
    if (session_is_interrupted(session))
        return false;
    int64_t edition = store_edition(session->store);
    clock_jump(&engine->cluster, engine->cluster.time);
    engine_save_progress(engine);
    store_commit_progress(session->store);
    session->last_pause = smaller_of(os_steady_time() - paused_at, LONGEST_TURN / TURN_TO_PAUSE);
    spread_news(session);
    poll(NULL, 0, OTHERS_TURN);
    store_begin_write(session->store);
    session->begun_at = os_steady_time();
    session_check_removal(session);
    /* Left alone, the engine goes on as if it had not paused, so the schedule does not depend on real time.
     */
    if (store_edition(session->store) != edition)
        engine_begin(engine);
    return true;
}

bool session_is_interrupted(const struct session *session)
{
    return poll(&(struct pollfd){session->interrupt, POLLIN}, 1, 0) > 0;
}

static void catch_up(struct session *session)
{
    struct engine *engine = session->engine;
    struct clock_reading reading = clock_read(&engine->cluster);
    if (reading.needs_anchor) {
        engine_catch_up(engine, reading.awake);
        engine_sleep_until(engine, reading.now);
        clock_anchor(&engine->cluster.clock, reading.now);
        return;
    }
    while (engine->cluster.next_event < reading.now) {
        engine_catch_up(engine, engine->cluster.next_event);
        if (!session_yield(session) && os_steady_time() >= session->deadline)
            return;
    }
    engine_catch_up(engine, reading.now);
}

void session_write(struct session *session)
{
    session_end(session);
    begin(session, TRANSACTION_WRITE);
    bool is_unattended = lacks_runner(session);
    if (is_unattended) {
        host_check(session->home, session->engine->cluster.real_running > 0);
        if (host_is_copy(session->home))
            collect_disown(session);
    }
    catch_up(session);
    if (is_unattended && session->engine->cluster.real_running > 0)
        collect_unattended(session);
    session->was_unattended = is_unattended;
}

/* Under the write lock, so that a job which cannot be started is never on record as running. */
static void provide_runner(struct session *session)
{
    struct engine *engine = session->engine;
    if (session->is_runner || !engine_needs_runner(engine))
        return;
    if (runner_is_alive(session->home)) {
        if (!inheritance_exceeds(host_ceilings(session->home)))
            return;
        runner_dismiss(session->home);
    }
    if (runner_call(session->home))
        return;
    enum shortage shortage = shortage_of_error(errno);
    if (!shortage && engine->submitted_name)
        die("cannot make the pipe %s/%s: %s; jobs need a folder (%s) on a file system that has named pipes",
            session->home, FOLDER_RUNNER_PIPE, strerror(errno), HOME_VARIABLE);
    struct jobs jobs = store_allocated_jobs(session->store);
    list_each(job, &jobs) {
        if (job_has_shepherd(*job) && !(*job)->claimed && (*job)->request.kind == JOB_BATCH)
            collect_put_back(session, *job, shortage ? shortage : SHORT_OF_PIPES);
    }
    engine_settle(engine);
}

void session_commit(struct session *session)
{
    call_note_submission(session);
    engine_settle(session->engine);
    host_names_extend(session->home, session->engine->site, session->known_nodes);
    provide_runner(session);
    store_commit(session->store);
    session->transaction = TRANSACTION_NONE;
    /* No runner will come to sweep up the spools, which must not pass for live jobs. */
    if (session->was_unattended && session->engine->cluster.real_running == 0 &&
        !runner_is_alive(session->home))
        host_forget(session->home);
    spread_news(session);
    output_release();
    call_note_commit(session);
}

void session_end(struct session *session)
{
    enum transaction open = session->transaction;
    session->transaction = TRANSACTION_NONE;
    if (open != TRANSACTION_NONE)
        store_rollback(session->store);
    mailbox_discard(session);
    output_release();
}
