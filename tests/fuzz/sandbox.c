/* The linker sends the product's calls of each WRAPPED function here (see lib/make/fuzz.mk), so that a
 * command can end without ending the process, and no input can wait, start a process or reach a file outside.
 */
#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/users.h"
#include "cluster/folder.h"
#include "cluster/session.h"
#include "fuzz.h"
#include "site/expression.h"
#include "site/file.h"
#include "store/sites.h"

#define WRAPPED(type, name, parameters)                   \
    type real_##name parameters __asm__("__real_" #name); \
    type fake_##name parameters __asm__("__wrap_" #name); \
    type fake_##name parameters

enum { MAX_POOLS = 256, MAX_STORES = 16, PRIVATE_FOLDER = 0700 };

static const int64_t start_time = 1893456000; /* 2030-01-01 */
static const char *folder, *home, *database;
static struct buf kept_cluster, kept_log;
static struct strings plain_environment;

/* What the running command has left open. libFuzzer has a thread of its own, which sleeps and exits too. */
static _Thread_local struct {
    bool is_running;
    int status;
    jmp_buf end;
    struct session *session;
    struct pool *pools[MAX_POOLS];
    struct store *stores[MAX_STORES];
} call;

/* ---- Ending early ---- */

static _Noreturn void end_call(int status)
{
    call.status = status;
    longjmp(call.end, 1);
}

WRAPPED(void, exit, (int status))
{
    if (call.is_running)
        end_call(status);
    real_exit(status);
}

WRAPPED(unsigned, sleep, (unsigned seconds))
{
    if (call.is_running)
        end_call(0);
    return real_sleep(seconds);
}

WRAPPED(bool, session_wait,
        (struct session * session, bool (*done)(struct session *, void *), void *context, int64_t timeout))
{
    (void)timeout;
    if (!real_session_wait(session, done, context, 0))
        end_call(0);
    return true;
}

WRAPPED(void, sge_catch_interrupts, (struct session * session))
{
    (void)session;
}

/* ---- What must never happen ---- */

WRAPPED(pid_t, fork, (void))
{
    if (call.is_running)
        bug("a simulation starts a process");
    return real_fork();
}

WRAPPED(void, db_fail, (struct store * store))
{
    (void)store;
    bug("the database refuses what a command does");
}

WRAPPED(int64_t, store_save_site, (struct store * store, const struct site *site))
{
    const char *text = site_print(site), *error = NULL;
    if (!site_parse(text, "printed", &error))
        bug("a printed site cannot be read back: %s\n%s", error, text);
    return real_store_save_site(store, site);
}

/* ---- Files ---- */

WRAPPED(bool, file_read, (const char *path, size_t limit, struct buf *content))
{
    errno = ENOENT;
    return (*path != '/' || text_after(path, folder)) && !strstr(path, "..") &&
           real_file_read(path, limit, content);
}

WRAPPED(bool, file_read_descriptor, (int descriptor, size_t limit, struct buf *content))
{
    (void)limit, (void)content;
    errno = EBADF;
    return descriptor == STDIN_FILENO;
}

WRAPPED(bool, file_write, (const char *path, const char *text, mode_t mode))
{
    (void)path, (void)text, (void)mode;
    return true;
}

WRAPPED(bool, file_append, (const char *path, const char *text, mode_t mode))
{
    return fake_file_write(path, text, mode);
}

/* ---- What the end of a process would release ---- */

static struct pool *swap_pool(const struct pool *old, struct pool *new)
{
    for (size_t i = 0; call.is_running && i < MAX_POOLS; i++)
        if (call.pools[i] == old)
            return call.pools[i] = new;
    return new;
}

static struct store *swap_store(const struct store *old, struct store *new)
{
    for (size_t i = 0; call.is_running && i < MAX_STORES; i++)
        if (call.stores[i] == old)
            return call.stores[i] = new;
    return new;
}

WRAPPED(struct pool *, pool_create, (void))
{
    return swap_pool(NULL, real_pool_create());
}

WRAPPED(struct pool *, pool_enter, (void))
{
    return swap_pool(NULL, real_pool_enter());
}

WRAPPED(void, pool_free, (struct pool * pool))
{
    swap_pool(pool, NULL);
    real_pool_free(pool);
}

WRAPPED(void, pool_leave, (struct pool * pool))
{
    swap_pool(pool, NULL);
    real_pool_leave(pool);
}

WRAPPED(struct store *, store_open, (const char *path, enum durability durability))
{
    (void)durability;
    return swap_store(NULL, real_store_open(path, SURVIVES_KILLS));
}

WRAPPED(void, store_close, (struct store * store))
{
    swap_store(store, NULL);
    real_store_close(store);
}

WRAPPED(struct session *, session_open, (const struct command *command))
{
    return call.session = real_session_open(command);
}

WRAPPED(struct session *, session_open_at, (const char *path, enum session_role role))
{
    return call.session = real_session_open_at(path, role);
}

static void release_call(void)
{
    if (call.session)
        session_close(call.session);
    call.session = NULL;
    for (size_t i = 0; i < MAX_STORES; i++)
        if (call.stores[i])
            store_close(call.stores[i]);
    for (size_t i = 0; i < MAX_POOLS; i++)
        if (call.pools[i])
            pool_free(call.pools[i]);
    call.is_running = false;
}

/* ---- Calls ---- */

static bool is_setting(const char *word)
{
    bool is_ours = text_after(word, USER_VARIABLE "=") || text_after(word, "MOCKSCHED_SIMULATE=");
    return is_ours || (*word == 'S' && strchr(word, '='));
}

static int run_command(const struct command *command, const struct strings *words)
{
    struct pool *outer = pool_current();
    program_set_name(command->name);
    call.is_running = true;
    if (setjmp(call.end) == 0)
        call.status = command->run(words);
    pool_use(outer);
    release_call();
    return call.status;
}

int sandbox_call(const char *line, const char *allowed)
{
    struct strings words = strings_split(line, " "), names = strings_split(allowed, " "), environment = {0};
    list_each(word, &words)
        *word = text_replace(*word, "\t", " ");
    for (; words.count > 0 && is_setting(words.items[0]); list_remove(&words, 0))
        list_add(&environment, words.items[0]);
    list_each(variable, &plain_environment)
        list_add(&environment, *variable);
    if (words.count == 0 || (allowed && !strings_contain(&names, words.items[0])))
        return EXIT_FAILURE;

    const struct command *command = command_named(scheduler_commands, words.items[0]);
    command = command ? command : command_named(mocksched_commands, words.items[0]);
    list_remove(&words, 0);
    char **outer = environ;
    environ = strings_array(&environment);
    int status = run_command(command, &words);
    environ = outer;
    return status;
}

/* ---- The folder ---- */

void sandbox_write(const char *name, const struct buf *content)
{
    FILE *file = fopen(name, "we");
    if (!file || fwrite(buf_text(content), 1, content->length, file) != content->length || fclose(file) != 0)
        bug("cannot write %s: %s", name, strerror(errno));
}

static void remove_folder(void)
{
    folder_remove(folder);
}

void sandbox_open(void)
{
    folder = mkdtemp(text_format("%s/mocksched-fuzz.XXXXXX", text_or(getenv("TMPDIR"), "/tmp")));
    if (!folder || chdir(folder) < 0 || !folder_make("cluster", PRIVATE_FOLDER) ||
        !freopen("/dev/null", "r", stdin) || atexit(remove_folder) != 0)
        die("cannot set up a scratch folder: %s", strerror(errno));
    folder = path_current();
    home = path_join(folder, "cluster");
    database = path_join(home, STORE_FILE);
    env_set(&plain_environment, HOME_VARIABLE, home);
    env_set(&plain_environment, USER_VARIABLE, "alice");
    env_set(&plain_environment, "HOME", folder);
    env_set(&plain_environment, "TZ", "UTC");
    /* These keep a pool for the life of the process, which must not count as a command's. */
    user_login_name();
    expression_check("1");
}

static const char *log_of_database(void)
{
    return text_format("%s-wal", database);
}

void sandbox_install(const struct site *site)
{
    int64_t now = start_time * MILLISECONDS;
    struct cluster cluster = {.clock = {now, now, 0}, .simulate = true, .next_id = site->first_job_id};
    sandbox_write(database, &(struct buf){0});
    sandbox_write(log_of_database(), &(struct buf){0});
    store_create(home, SURVIVES_KILLS, &cluster, site);
}

void sandbox_keep_cluster(void)
{
    if (!file_read(database, SIZE_MAX, &kept_cluster) || !file_read(log_of_database(), SIZE_MAX, &kept_log))
        die("cannot read %s: %s", database, strerror(errno));
}

void sandbox_restore_cluster(void)
{
    unlink(path_join(home, FOLDER_MAILBOX));
    sandbox_write(database, &kept_cluster);
    sandbox_write(log_of_database(), &kept_log);
}
