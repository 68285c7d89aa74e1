#include "cluster/call.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "base/os.h"
#include "base/users.h"
#include "cluster/call_log.h"
#include "cluster/clock.h"
#include "cluster/folder.h"
#include "engine/job/delays.h"
#include "engine/job/faults.h"
#include "fault/kinds.h"
#include "fault/matching.h"

static struct {
    const struct command *command; /* NULL for mocksched's own, which are not logged */
    struct strings words;
    pid_t process;
    struct pool *pool;
    struct logged_call entry;
    const char *home; /* once the entry has been written */

    struct session *session;
    bool counts_as_poll, has_submitted;
    struct faults after_commit;
    int64_t accounting_lag;
    bool loses_reply;
    struct outage lost_reply;
    int real_output, real_error;
} call;

static void log_start(const char *home, int64_t time)
{
    struct pool *earlier = pool_use(call.pool);
    call.home = text_copy(home);
    call.entry.time = time;
    call.entry.real_time = os_real_time();
    call.entry.user = text_empty(getenv(USER_VARIABLE)) ? user_login_name() : getenv(USER_VARIABLE);
    call_log_add(home, &call.entry);
    pool_use(earlier);
}

static void log_end(int status, void *unused)
{
    (void)unused;
    if (call.home && call.process == getpid())
        call_log_add(call.home, &(struct logged_call){.ticket = call.entry.ticket,
                                                      .faults = call.entry.faults,
                                                      .has_ended = true,
                                                      .exit_code = status & UINT8_MAX});
}

void call_begin(const struct command *command, const struct strings *words)
{
    if (!command->dialect)
        return;
    call.command = command;
    call.words = *words;
    call.process = getpid();
    call.pool = pool_current();
    call.entry.ticket = (int64_t)((uint64_t)os_real_time() << 22 ^ (uint64_t)call.process);
    list_add(&call.entry.argv, command->name);
    list_each(word, words)
        list_add(&call.entry.argv, *word);
    on_exit(log_end, NULL);
}

static void print_lines(FILE *stream, const char *text)
{
    if (!text_empty(text))
        fprintf(stream, "%s%s", text, text_ends_with(text, "\n") ? "" : "\n");
    fflush(stream);
}

static _Noreturn void fail_with(struct outage outage)
{
    print_lines(stdout, outage.output);
    print_lines(stderr, outage.error);
    exit(outage.exit_code);
}

static int silence(int descriptor)
{
    int real = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, descriptor);
    close(nowhere);
    return real;
}

static _Noreturn void lose_reply(void)
{
    fflush(NULL);
    dup2(call.real_output, STDOUT_FILENO);
    dup2(call.real_error, STDERR_FILENO);
    fail_with(call.lost_reply);
}

static bool selects_call(const struct engine *engine, const struct fault *fault, const char *job_name)
{
    return fault_is_live(fault, engine->now) &&
           fault_selects_call(fault, call.command->name, call.command->service, job_name);
}

/* In a write transaction. Of those that make the command fail, only the first strikes. */
static struct faults draw_faults(struct session *session, const char *job_name)
{
    struct faults struck = {0};
    bool fails = call.loses_reply;
    list_each(fault, engine_faults(session->engine)) {
        bool is_fatal = fault_kinds[fault->kind].is_fatal;
        if (!selects_call(session->engine, fault, job_name) || (is_fatal && fails) ||
            !fault_strikes(session->store, fault, session->engine->now))
            continue;
        fails |= is_fatal;
        list_add(&call.entry.faults, fault_kinds[fault->kind].name);
        list_add(&struck, (struct fault){.kind = fault->kind,
                                         .delay = fault->delay,
                                         .exit_code = fault->exit_code,
                                         .output = text_copy(fault->output),
                                         .error = text_copy(fault->error)});
    }
    return struck;
}

static struct faults draw_on_connecting(struct session *session)
{
    struct faults struck = {0};
    session_read(session);
    if (list_any(fault, engine_faults(session->engine), selects_call(session->engine, fault, NULL))) {
        session_write(session);
        struck = draw_faults(session, NULL);
        session_commit(session);
    }
    session_end(session);
    return struck;
}

static void suffer(const struct session *session, const struct fault *fault)
{
    const struct outage_words *words = session->dialect->outages;
    const char *host = session->engine->site->login_host;

    switch (fault->kind) {
    case FAULT_SLOW:
        for (struct timespec left = {fault->delay}; nanosleep(&left, &left) < 0 && errno == EINTR;)
            continue;
        break;
    case FAULT_NOISE:
        print_lines(stdout, fault->output);
        print_lines(stderr, fault->error);
        break;
    case FAULT_ACCOUNTING_LAG:
        call.accounting_lag = larger_of(call.accounting_lag, fault->delay);
        break;
    case FAULT_LOST_REPLY:
        call.lost_reply = words->describe(FAULT_SOCKET_TIMEOUT, call.command->name, &call.words, host);
        call.loses_reply = true;
        call.real_output = silence(STDOUT_FILENO);
        call.real_error = silence(STDERR_FILENO);
        break;
    case FAULT_ERROR:
        fail_with((struct outage){fault->output, fault->error, fault->exit_code});
    default:
        fail_with(words->describe(fault->kind, call.command->name, &call.words, host));
    }
}

static void suffer_all(const struct session *session, const struct faults *struck)
{
    list_each(fault, struck)
        if (!fault_kinds[fault->kind].is_fatal)
            suffer(session, fault);
    list_each(fault, struck)
        if (fault_kinds[fault->kind].is_fatal)
            suffer(session, fault);
}

static bool needs_accounting(const struct command *command)
{
    return fault_reaches(&(struct fault){.kind = FAULT_ACCOUNTING_DISABLED}, command->service);
}

void call_connect(struct session *session)
{
    if (!call.command || call.home || call.process != getpid())
        return;
    struct pool *earlier = pool_use(call.pool);
    bool has_faults = session->engine->cluster.fault_count && session->dialect == call.command->dialect;
    struct faults struck = has_faults ? draw_on_connecting(session) : (struct faults){0};

    log_start(session->home, clock_now(&session->engine->cluster) / MILLISECONDS);
    suffer_all(session, &struck);
    if (!session->engine->site->keeps_accounts && needs_accounting(call.command))
        suffer(session, &(struct fault){.kind = FAULT_ACCOUNTING_DISABLED});
    if (has_faults && session->dialect->outages->is_queue_query(call.command->name, &call.words)) {
        session_read(session);
        call.counts_as_poll = faults_want_poll(session->engine);
        session_end(session);
    }
    call.session = session;
    pool_use(earlier);
}

void call_note_submission(struct session *session)
{
    const char *name = session->engine->submitted_name;
    if (!name || !session->engine->cluster.fault_count || call.session != session || call.has_submitted)
        return;
    struct pool *earlier = pool_use(call.pool);
    call.has_submitted = true;
    name = text_copy(name);
    call.after_commit = draw_faults(session, name);
    pool_use(earlier);
    if (!list_any(fault, &call.after_commit,
                  fault_kinds[fault->kind].is_fatal && fault->kind != FAULT_LOST_REPLY))
        return;
    /* The job goes with the transaction, and so does the fault's count, which is drawn again. */
    struct strings logged = call.entry.faults;
    session_write(session);
    draw_faults(session, name);
    call.entry.faults = logged;
}

void call_note_commit(const struct session *session)
{
    struct faults struck = call.after_commit;
    call.after_commit = (struct faults){0};
    suffer_all(session, &struck);
    if (call.loses_reply && session->engine->submitted_name && call.process == getpid())
        lose_reply();
}

/* A call that went no further than its arguments is still one that a tool made. */
static void log_unconnected(void)
{
    struct folder folder = text_empty(getenv("HOME")) ? folder_named() : folder_find(call.command->dialect);
    if (folder.state == FOLDER_READY)
        log_start(folder.home, TIME_NOT_KNOWN);
}

int call_end(int status)
{
    if (!call.command || call.process != getpid())
        return status;
    session_end_any();
    if (!call.home)
        log_unconnected();
    if (call.loses_reply)
        lose_reply();
    if (call.counts_as_poll && call.session->store) {
        session_write(call.session);
        faults_count_poll(call.session->engine);
        session_commit(call.session);
    }
    return status;
}

int64_t session_accounting_time(struct session *session)
{
    return session->engine->now - call.accounting_lag - delays_accounting_lag(session->engine);
}
