#include "cluster/session.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/os.h"
#include "base/output.h"
#include "base/pool.h"
#include "base/users.h"
#include "cluster/call.h"
#include "cluster/clock.h"
#include "cluster/collect.h"
#include "cluster/creation.h"
#include "cluster/folder.h"
#include "cluster/links.h"
#include "cluster/mailbox.h"
#include "cluster/waiters.h"
#include "machine/contact.h"
#include "machine/host.h"
#include "machine/inheritance.h"
#include "machine/shortage.h"
#include "site/dialects.h"
#include "site/file.h"
#include "store/view.h"

#define SIMULATE_VARIABLE "MOCKSCHED_SIMULATE"

enum { MAX_USER_NAME = 255, MAX_EXIT_CODE = 255 };

/* Milliseconds for which a long run of events keeps the write lock, and then lets others have it. Where
 * a commit is slow, the turn is longer in proportion. */
enum { SHORTEST_TURN = 200, LONGEST_TURN = 2000, TURN_TO_PAUSE = 30, OTHERS_TURN = 2 };

static struct session *open_session;

const char *session_user(void)
{
    const char *user = getenv(USER_VARIABLE);
    if (!user || !*user)
        return user_login_name();
    for (const char *letter = user; *letter; letter++) {
        if (iscntrl((unsigned char)*letter) || strchr(" ,:/|", *letter) || letter - user >= MAX_USER_NAME)
            die("%s=%s is not a user's name", USER_VARIABLE, text_shell_quote(user));
    }
    return user;
}

static void compose_mail(void *context, const struct job *job, enum job_event event)
{
    struct session *session = context;
    struct mail mail = {0};
    /* A site may write unasked about what a job really used. */
    if (!job->request.mail_events && (event != EVENT_ENDED || job_is_simulated(job)))
        return;
    if (!session->mail_pool)
        session->mail_pool = pool_create();
    struct pool *outer = pool_use(session->mail_pool);
    const struct dialect *dialect = session->dialect;
    if (job->array_id && dialect->compose_array_mail
            ? dialect->compose_array_mail(session->store, job, event, &mail)
            : dialect->compose_mail(session->engine->site, job, event, &mail))
        mailbox_format(&session->mail, &mail, site_dialect(session->dialect->name)->administrator,
                       session->engine->now);
    pool_use(outer);
}

static void forget_mail(struct session *session)
{
    if (session->mail_pool)
        pool_free(session->mail_pool);
    session->mail_pool = NULL;
    session->mail = (struct buf){0};
}

void session_close_any(void)
{
    if (open_session && open_session->process == getpid())
        session_close(open_session);
}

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
}

static struct job_words describe_job(void *context, const struct job *job, bool with_paths)
{
    const struct site *site = ((const struct engine *)context)->site;
    const struct dialect *dialect = dialect_named(site->dialect);
    struct job_words words = {dialect->job_label(job),
                              job_is_active(job) ? dialect->state_name(job) : job_state_name(job->state),
                              dialect->reason_name(job)};
    /* A row of many tasks has no one file. */
    if (with_paths && job->request.kind == JOB_BATCH && !job->tasks.count)
        dialect->name_files(site, job, &words.output_path, &words.error_path);
    return words;
}

void session_describe_jobs(struct engine *engine)
{
    view_set_describer(engine->store, describe_job, engine);
}

static void learn_dialect(struct session *session)
{
    const struct dialect *spoken = session->command->dialect;
    begin(session, TRANSACTION_READ);
    session->dialect = dialect_named(session->engine->site->dialect);
    session->engine->judge = session->dialect->judge;
    session->engine->describe_error = session->dialect->describe_error;
    session_end(session);
    if (spoken && spoken != session->dialect)
        die("the cluster at %s is a %s cluster, and this is a %s command", session->home,
            session->dialect->title, spoken->title);
}

/* NULL if the folder holds no cluster. */
static struct session *attach(const struct command *command, const char *home)
{
    static bool closes_at_exit;
    const char *user = command->hidden ? "" : session_user();
    struct pool *pool = pool_create(), *outer = pool_use(pool);
    struct session *session = pool_new(struct session);
    *session = (struct session){.home = text_copy(home),
                                .user = user,
                                .command = command,
                                .interrupt = -1,
                                .deadline = UNLIMITED,
                                .is_runner = command->hidden,
                                .process = getpid(),
                                .pool = pool};
    session->store = folder_open_store(session->home);
    if (session->store)
        session->engine = engine_create(session->store);
    pool_use(outer);
    if (!session->store) {
        pool_free(pool);
        return NULL;
    }
    session_describe_jobs(session->engine);
    session->engine->observer = compose_mail;
    session->engine->observer_context = session;
    open_session = session;
    if (!closes_at_exit)
        closes_at_exit = atexit(session_close_any) == 0;
    learn_dialect(session);
    links_mend(session->home, session->engine->site);
    if (!session->is_runner && engine_needs_runner(session->engine))
        runner_continue(session->home);
    call_connect(session);
    return session;
}

struct session *session_open_at(const struct command *command, const char *home)
{
    struct session *session = attach(command, home);
    if (!session)
        die("there is no cluster at %s; `mocksched init` makes one", home);
    return session;
}

static void make_default_cluster(const char *home, const struct dialect *dialect)
{
    const char *error = NULL;
    struct cluster_plan plan = {.site = site_read(dialect->default_site, &(struct strings){0}, &error),
                                .speed = 1};
    if (!plan.site)
        die("%s", error);
    creation_make_cluster(home, &plan);
}

struct session *session_open(const struct command *command)
{
    const char *home = folder_named();
    if (home)
        return session_open_at(command, home);
    home = folder_default(command->dialect);
    struct session *session = attach(command, home);
    if (session)
        return session;
    make_default_cluster(home, command->dialect ? command->dialect : dialects[0]);
    return session_open_at(command, home);
}

void session_close(struct session *session)
{
    if (open_session != session)
        return;
    open_session = NULL;
    session_end(session);
    store_close(session->store);
    session->store = NULL;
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
    if (session->mail.length > 0)
        mailbox_deliver(session->home, &session->mail);
    forget_mail(session);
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
    forget_mail(session);
    output_release();
}

void session_end_any(void)
{
    if (open_session)
        session_end(open_session);
}

bool session_is_administrator(const struct session *session)
{
    return site_is_administrator(session->engine->site, session->user);
}

static bool parse_simulation(const char *text, struct simulation *simulation)
{
    struct strings parts = strings_fields(text, ',');
    int64_t exit_code = 0;
    if (parts.count > 2 || !duration_parse(parts.items[0], &simulation->duration))
        return false;
    if (parts.count == 2) {
        const char *number = text_after(parts.items[1], "exit=");
        if (!number || !text_to_number(number, &exit_code) || exit_code < 0 || exit_code > MAX_EXIT_CODE)
            return false;
    }
    simulation->enabled = true;
    simulation->exit_code = (int)exit_code;
    return true;
}

void session_stamp_request(struct request *request, const char *command_name, const struct strings *words)
{
    const char *simulation = getenv(SIMULATE_VARIABLE);
    if (!text_empty(simulation) && !parse_simulation(simulation, &request->simulation))
        die("%s=%s is not DURATION[,exit=N], as in 90s or 2h,exit=1", SIMULATE_VARIABLE,
            text_shell_quote(simulation));
    request->user = session_user();
    request->submit_dir = path_current();
    mode_t mask = umask(0);
    umask(mask);
    request->umask = (int)mask;
    request->temporary_dir = text_after(text_or(getenv("TMPDIR"), ""), "/") ? getenv("TMPDIR") : NULL;
    request->process_limit = inheritance_soft_limit(RLIMIT_NPROC);
    request->submit_argv = (struct strings){0};
    list_add(&request->submit_argv, command_name);
    list_each(word, words)
        list_add(&request->submit_argv, *word);
}

int64_t session_accounting_time(struct session *session)
{
    return session->engine->now - call_accounting_lag();
}
