#include "runner/session.h"

#include <ctype.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/os.h"
#include "base/pool.h"
#include "base/users.h"
#include "runner/call.h"
#include "runner/clock.h"
#include "runner/collect.h"
#include "runner/fifo.h"
#include "runner/folder.h"
#include "runner/links.h"
#include "runner/mailbox.h"
#include "runner/summon.h"
#include "runner/waiters.h"
#include "site/file.h"

#define SIMULATE_VARIABLE "MOCKSCHED_SIMULATE"

enum { MAX_USER_NAME = 255, MAX_EXIT_CODE = 255 };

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
        mailbox_format(&session->mail, &mail, session->dialect->administrator, session->engine->now);
    pool_use(outer);
}

static void forget_mail(struct session *session)
{
    if (session->mail_pool)
        pool_free(session->mail_pool);
    session->mail_pool = NULL;
    session->mail = (struct buf){0};
}

static void close_at_exit(void)
{
    if (open_session && open_session->process == getpid())
        session_close(open_session);
}

static void begin(struct session *session, enum transaction kind)
{
    if (kind == TRANSACTION_WRITE)
        store_begin_write(session->store);
    else
        store_begin_read(session->store);
    session->transaction = kind;
    engine_begin(session->engine);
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
    folder_check_owner(home);
    struct pool *pool = pool_create(), *outer = pool_use(pool);
    struct session *session = pool_new(struct session);
    *session = (struct session){.home = text_copy(home),
                                .user = user,
                                .command = command,
                                .interrupt = -1,
                                .process = getpid(),
                                .pool = pool};
    session->store = store_open(session->home);
    if (session->store)
        session->engine = engine_create(session->store);
    pool_use(outer);
    if (!session->store) {
        pool_free(pool);
        return NULL;
    }
    session->engine->observer = compose_mail;
    session->engine->observer_context = session;
    open_session = session;
    if (!closes_at_exit)
        closes_at_exit = atexit(close_at_exit) == 0;
    links_mend(session->home);
    learn_dialect(session);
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
    folder_create(home, &plan);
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
    make_default_cluster(home, command->dialect ? command->dialect : dialect_named("slurm"));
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
    session_end(session);
    begin(session, TRANSACTION_READ);
    int64_t now = clock_now(&session->engine->cluster);
    if (engine_is_due(session->engine, now) || lacks_runner(session)) {
        session_write(session);
        session_commit(session);
        begin(session, TRANSACTION_READ);
        now = session->engine->cluster.time;
    }
    engine_look_at(session->engine, now);
}

void session_write(struct session *session)
{
    session_end(session);
    begin(session, TRANSACTION_WRITE);
    engine_catch_up(session->engine, clock_now(&session->engine->cluster));
    if (session->engine->cluster.real_running > 0 && lacks_runner(session))
        collect_unattended(session);
}

void session_commit(struct session *session)
{
    engine_settle(session->engine);
    store_commit(session->store);
    session->transaction = TRANSACTION_NONE;
    if (session->mail.length > 0)
        mailbox_deliver(session->home, &session->mail);
    forget_mail(session);
    /* One that is no longer needed is woken too, so that it leaves. */
    if (!session->is_runner && !runner_wake(session->home) && engine_needs_runner(session->engine))
        runner_summon(session->home);
    waiters_wake(session->home);
    call_note_commit(session);
}

void session_end(struct session *session)
{
    enum transaction open = session->transaction;
    session->transaction = TRANSACTION_NONE;
    if (open != TRANSACTION_NONE)
        store_rollback(session->store);
    forget_mail(session);
}

enum { WAIT_CHANGE, WAIT_INTERRUPT, WAIT_RUNNER, WAIT_REMOVAL, WAIT_COUNT };

/* Sleeps until something may have changed. The runner's end counts: it leaves when the folder is removed, and
 * one that was killed must be replaced. False if it was interrupted. */
static bool sleep_until_change(struct session *session, struct pollfd *events, int64_t deadline)
{
    const struct cluster *cluster = &session->engine->cluster;
    bool needs_runner = engine_needs_runner(session->engine);
    deadline = smaller_of(deadline, clock_deadline(cluster, cluster->next_event));
    events[WAIT_RUNNER].fd = needs_runner ? runner_connect(session->home) : -1;
    if (needs_runner && events[WAIT_RUNNER].fd < 0)
        deadline = smaller_of(deadline, os_steady_time() + RUNNER_RESTART_PAUSE);
    if (!needs_runner && events[WAIT_REMOVAL].fd < 0)
        events[WAIT_REMOVAL].fd = os_watch_removals(session->home);
    if (folder_has_cluster(session->home))
        poll(events, WAIT_COUNT, os_time_until(deadline));
    if (events[WAIT_RUNNER].fd >= 0)
        close(events[WAIT_RUNNER].fd);
    if (!folder_has_cluster(session->home))
        die("the cluster at %s has been removed", session->home);
    fifo_drain(events[WAIT_CHANGE].fd);
    if (events[WAIT_REMOVAL].revents)
        fifo_drain(events[WAIT_REMOVAL].fd);
    return !events[WAIT_INTERRUPT].revents;
}

bool session_wait(struct session *session, bool (*done)(struct session *session, void *context),
                  void *context, int64_t timeout)
{
    int64_t deadline = sum_of(os_steady_time(), timeout);
    struct pollfd events[WAIT_COUNT] = {
        [WAIT_CHANGE] = {.fd = waiters_join(session->home), .events = POLLIN},
        [WAIT_INTERRUPT] = {.fd = session->interrupt, .events = POLLIN},
        [WAIT_RUNNER] = {.fd = -1},
        [WAIT_REMOVAL] = {.fd = -1, .events = POLLIN},
    };
    bool finished = false;
    for (bool goes_on = true; goes_on;) {
        struct pool *turn = pool_enter();
        session_read(session);
        finished = done(session, context);
        session_end(session);
        goes_on = !finished && os_steady_time() < deadline && sleep_until_change(session, events, deadline);
        pool_leave(turn);
    }
    waiters_leave(session->home, events[WAIT_CHANGE].fd);
    if (events[WAIT_REMOVAL].fd >= 0)
        close(events[WAIT_REMOVAL].fd);
    return finished;
}

bool session_is_administrator(const struct session *session)
{
    return text_equal(session->user, session->dialect->administrator) ||
           site_is_administrator(session->engine->site, session->user);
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
    request->submit_argv = (struct strings){0};
    list_add(&request->submit_argv, command_name);
    list_each(word, words)
        list_add(&request->submit_argv, *word);
}

int64_t session_accounting_time(struct session *session)
{
    return session->engine->now - call_accounting_lag();
}
