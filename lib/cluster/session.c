/* Opening and closing a session. */
#include "cluster/session.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/fail.h"
#include "cluster/call.h"
#include "cluster/creation.h"
#include "cluster/links.h"
#include "cluster/mailbox.h"
#include "site/file.h"
#include "store/view.h"

static struct session *open_session, *previewed_session;

static struct job_words describe_job(void *context, const struct job *job, bool with_paths)
{
    const struct site *site = ((const struct engine *)context)->site;
    const struct dialect *dialect = dialect_named(site->dialect);
    struct job_words words = {dialect->job_label(job),
                              job_is_active(job) ? dialect->state_name(job) : job_state_name(job->state),
                              dialect->reason_name(job)};
    /* A row of many tasks has no one file. Of a heterogeneous job, only the leader runs the script. */
    if (with_paths && job->request.kind == JOB_BATCH && !job->tasks.count && !job->request.het_offset)
        dialect->name_files(site, job, &words.output_path, &words.error_path);
    return words;
}

void session_describe_jobs(struct engine *engine)
{
    view_set_describer(engine->store, describe_job, engine);
}

static void learn_dialect(struct session *session)
{
    struct engine *engine = session->engine;
    const struct dialect *spoken = session->command ? session->command->dialect : NULL;
    store_begin_read(session->store);
    engine_begin(engine);
    store_rollback(session->store);
    session->dialect = dialect_named(engine->site->dialect);
    if (spoken && spoken != session->dialect)
        die("the cluster at %s is a %s cluster, and this is a %s command", session->home,
            session->dialect->title, spoken->title);
    engine->judge = session->dialect->judge;
    engine->describe_error = session->dialect->describe_error;
    engine->observer = mailbox_compose;
    engine->observer_context = session;
    session_describe_jobs(engine);
}

static void leave(void)
{
    if (open_session && open_session->process == getpid()) {
        session_end(open_session);
        store_leave(open_session->store);
    }
}

/* `start` has the command, the user and `is_runner`. */
static struct session *open_store(const struct folder *folder, struct session start)
{
    static bool closes_at_exit;
    struct store *store = folder_open_store(folder);
    if (!store)
        die("there is no cluster at %s; `mocksched init` makes one", folder->home);
    struct pool *outer = pool_use(pool_create());
    struct session *session = open_session = pool_new(struct session);
    *session = start;
    session->home = text_copy(folder->home);
    pool_use(outer);
    session->store = store;
    session->engine = engine_create(store);
    session->interrupt = -1;
    session->deadline = UNLIMITED;
    session->process = getpid();
    if (!closes_at_exit)
        closes_at_exit = atexit(leave) == 0;
    learn_dialect(session);
    return session;
}

static struct session *attach(struct session *session)
{
    links_mend(session->home, session->engine->site);
    if (!session->is_runner && engine_needs_runner(session->engine))
        runner_continue(session->home);
    call_connect(session);
    return session;
}

struct session *session_open_at(const char *home, enum session_role role)
{
    struct folder folder = folder_at(home);
    return attach(open_store(&folder, role == SESSION_OF_RUNNER
                                          ? (struct session){.is_runner = true, .user = ""}
                                          : (struct session){.user = session_user()}));
}

const struct engine *session_preview(const struct command *command)
{
    const char *user = session_user();
    struct folder folder = folder_find(command->dialect);
    if (folder.state != FOLDER_READY)
        return NULL;
    previewed_session = open_store(&folder, (struct session){.command = command, .user = user});
    return previewed_session->engine;
}

struct session *session_open(const struct command *command)
{
    const struct dialect *dialect = command ? command->dialect : NULL;
    const char *user = session_user(), *error = NULL;
    struct session *previewed = previewed_session;
    previewed_session = NULL;
    if (previewed && previewed == open_session)
        return attach(previewed);
    struct folder folder = folder_find(dialect);
    if (folder.state != FOLDER_READY && !folder.is_named) {
        const struct site *site = site_read((dialect ? dialect : dialects[0])->default_site, NULL, &error);
        if (!site)
            die("%s", error);
        creation_make_cluster(folder.home, &(struct cluster_plan){site, .speed = 1});
        folder = folder_at(folder.home);
    }
    return attach(open_store(&folder, (struct session){.command = command, .user = user}));
}

struct session *session_open_plain(const struct command *command, const struct strings *words)
{
    if (!options_parse(&(struct option_row){0}, words, OPTIONS_ANYWHERE, NULL, NULL))
        exit(EXIT_FAILURE);
    struct session *session = session_open(command);
    session_read(session);
    return session;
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

void session_close_any(void)
{
    if (open_session && open_session->process == getpid())
        session_close(open_session);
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
