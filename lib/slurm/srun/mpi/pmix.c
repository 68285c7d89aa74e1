/* One server has all the ranks for its clients, and each takes itself to be on the node that PMIX_HOSTNAME
 * names. libpmix insists on opening its own port, so the server passes bytes between that and srun's. */
#include "slurm/srun/mpi/pmix.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/list_search.h"
#include "base/os.h"
#include "slurm/srun/mpi/pmix_abi.h"
#include "slurm/srun/relay.h"

#define SERVER_NAME "pmix-server"
/* The other stores share memory, in ways that differ between releases. */
#define STORE "hash"

enum { CHUNK = 65536 };

/* ---- In srun ---- */

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

bool pmix_listen(struct pmix_job *job)
{
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0)
        return false;
    if (bind(listener, (struct sockaddr *)&address, size) < 0 || listen(listener, SOMAXCONN) < 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) < 0) {
        close(listener);
        return false;
    }
    job->listener = listener;
    job->port = ntohs(address.sin_port);
    return true;
}

void pmix_export(const struct pmix_job *job, size_t rank, struct strings *environment)
{
    /* Each release of the client reads the newest that it knows. */
    static const char *const addresses[] = {"PMIX_SERVER_URI41", "PMIX_SERVER_URI4", "PMIX_SERVER_URI3",
                                            "PMIX_SERVER_URI2", "PMIX_SERVER_URI21"};
    const char *address = text_format(SERVER_NAME ".0;tcp4://127.0.0.1:%d", job->port);
    env_set(environment, "PMIX_NAMESPACE", job->name_space);
    env_set_number(environment, "PMIX_RANK", (int64_t)rank);
    for (size_t index = 0; index < COUNT_OF(addresses); index++)
        env_set(environment, addresses[index], address);
    env_set(environment, "PMIX_SECURITY_MODE", "native");
    env_set(environment, "PMIX_BFROP_BUFFER_TYPE", "PMIX_BFROP_BUFFER_NON_DESC");
    env_set(environment, "PMIX_GDS_MODULE", STORE);
    env_set(environment, "PMIX_SERVER_TMPDIR", job->folder);
    env_set(environment, "PMIX_SYSTEM_TMPDIR", job->folder);
    env_set(environment, "PMIX_HOSTNAME", job->node_names.items[job->nodes.items[rank]]);
}

/* ---- What the library calls, on a thread of its own: so no pools ---- */

static int events = -1;

static int tell(enum pmix_event_kind kind, const struct pmix_proc *proc, int status, pmix_done *done,
                void *context)
{
    struct pmix_event event = {kind, proc->rank, status};
    file_write_descriptor(events, &event, sizeof event);
    if (done)
        done(PMIX_SUCCESS, context);
    return PMIX_SUCCESS;
}

static int on_connect(const struct pmix_proc *proc, void *object, pmix_done *done, void *context)
{
    (void)object;
    return tell(PMIX_CONNECTED, proc, 0, done, context);
}

static int on_finalize(const struct pmix_proc *proc, void *object, pmix_done *done, void *context)
{
    (void)object;
    return tell(PMIX_FINALIZED, proc, 0, done, context);
}

static int on_abort(const struct pmix_proc *proc, void *object, int status, const char *message,
                    struct pmix_proc *procs, size_t proc_count, pmix_done *done, void *context)
{
    (void)object, (void)message, (void)procs, (void)proc_count;
    return tell(PMIX_ABORTED, proc, status, done, context);
}

/* There is no other server to trade with. */
/* NOLINTBEGIN(readability-non-const-parameter) */
static int on_fence(const struct pmix_proc *procs, size_t proc_count, const struct pmix_info *info,
                    size_t info_count, char *data, size_t size, pmix_exchanged *done, void *context)
{
    (void)procs, (void)proc_count, (void)info, (void)info_count;
    done(PMIX_SUCCESS, data, size, context, NULL, NULL);
    return PMIX_SUCCESS;
}
/* NOLINTEND(readability-non-const-parameter) */

/* ---- Describing the job ---- */

struct infos {
    LIST_OF(struct pmix_info);
};

static void add(struct infos *infos, const char *key, struct pmix_value value)
{
    struct pmix_info info = {.value = value};
    snprintf(info.key, sizeof info.key, "pmix.%s", key);
    list_add(infos, info);
}

static void add_flag(struct infos *infos, const char *key)
{
    add(infos, key, (struct pmix_value){PMIX_BOOL, {.flag = true}});
}

static void add_text(struct infos *infos, const char *key, const char *text)
{
    add(infos, key, (struct pmix_value){PMIX_STRING, {.string = text}});
}

static void add_number(struct infos *infos, const char *key, enum pmix_type type, size_t number)
{
    add(infos, key,
        type == PMIX_UINT16 ? (struct pmix_value){type, {.uint16 = (uint16_t)number}}
                            : (struct pmix_value){type, {.uint32 = (uint32_t)number}});
}

static void add_group(struct infos *infos, const char *key, const struct infos *members)
{
    struct pmix_data_array *array = pool_new(struct pmix_data_array);
    *array = (struct pmix_data_array){PMIX_INFO, members->count, members->items};
    add(infos, key, (struct pmix_value){PMIX_DATA_ARRAY, {.array = array}});
}

static void describe_rank(struct infos *infos, const struct pmix_job *job, size_t rank, size_t local_rank)
{
    struct infos own = {0};
    size_t node = (size_t)job->nodes.items[rank];
    add_number(&own, "rank", PMIX_PROC_RANK, rank);
    add_number(&own, "grank", PMIX_PROC_RANK, rank);
    add_number(&own, "apprank", PMIX_PROC_RANK, rank);
    add_number(&own, "appnum", PMIX_UINT32, 0);
    add_number(&own, "lrank", PMIX_UINT16, local_rank);
    add_number(&own, "nrank", PMIX_UINT16, local_rank);
    add_number(&own, "nodeid", PMIX_UINT32, node);
    add_text(&own, "hname", job->node_names.items[node]);
    add_group(infos, "pdata", &own);
}

static void describe_node(struct infos *infos, const struct pmix_job *job, size_t node)
{
    struct infos own = {0};
    struct numbers ranks = {0};
    for (size_t rank = 0; rank < job->nodes.count; rank++) {
        if (job->nodes.items[rank] != (int64_t)node)
            continue;
        describe_rank(infos, job, rank, ranks.count);
        list_add(&ranks, (int64_t)rank);
    }
    add_number(&own, "nodeid", PMIX_UINT32, node);
    add_text(&own, "hname", job->node_names.items[node]);
    add_text(&own, "lpeers", list_join(rank, &ranks, ",", text_of_number(*rank)));
    add_number(&own, "lldr", PMIX_PROC_RANK, ranks.count ? (size_t)ranks.items[0] : 0);
    add_number(&own, "local.size", PMIX_UINT32, ranks.count);
    add_number(&own, "node.size", PMIX_UINT32, ranks.count);
    add_group(infos, "node.arr", &own);
}

static struct infos describe_job(const struct pmix_job *job)
{
    struct infos infos = {0};
    add_text(&infos, "jobid", job->id);
    add_number(&infos, "job.size", PMIX_UINT32, job->nodes.count);
    add_number(&infos, "univ.size", PMIX_UINT32, job->nodes.count);
    add_number(&infos, "max.size", PMIX_UINT32, job->nodes.count);
    add_number(&infos, "job.napps", PMIX_UINT32, 1);
    add_number(&infos, "num.nodes", PMIX_UINT32, job->node_names.count);
    add_text(&infos, "tmpdir", job->folder);
    add_text(&infos, "nsdir", job->folder);
    add_flag(&infos, "tdir.rmclean");
    for (size_t node = 0; node < job->node_names.count; node++)
        describe_node(&infos, job, node);
    return infos;
}

/* ---- The server ---- */

_Noreturn static void give_up(const char *cause)
{
    complain("mpi/pmix: %s", cause);
    _exit(EXIT_FAILURE);
}

static void check(int status, const char *action)
{
    if (status != PMIX_SUCCESS && status != PMIX_OPERATION_SUCCEEDED)
        give_up(text_format("libpmix could not %s (status %d)", action, status));
}

static void load_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    if (!address)
        give_up(dlerror());
    memcpy(function, &address, sizeof address);
}

static struct pmix_library load(const struct strings *paths)
{
    struct pmix_library functions;
    void *library = NULL;
    if (!list_any(path, paths, (library = dlopen(*path, RTLD_LAZY | RTLD_GLOBAL))))
        give_up(paths->count ? dlerror() : "a task asks for PMIx, but libpmix.so.2 is not installed");
    load_function(library, "PMIx_server_init", &functions.server_init);
    load_function(library, "PMIx_server_register_nspace", &functions.register_nspace);
    load_function(library, "PMIx_server_register_client", &functions.register_client);
    load_function(library, "PMIx_server_setup_fork", &functions.setup_fork);
    return functions;
}

/* Gives the port that the library listens on. */
static int start_library(const struct pmix_job *job, const struct pmix_library *library)
{
    static struct pmix_server_module module = {on_connect, on_finalize, on_abort, on_fence};
    struct infos options = {0}, description = describe_job(job);
    struct pmix_proc proc = {0};
    char **variables = NULL;
    add_text(&options, "srv.nspace", SERVER_NAME);
    add_number(&options, "srv.rank", PMIX_PROC_RANK, 0);
    add_text(&options, "srvr.tmpdir", job->folder);
    add_text(&options, "sys.tmpdir", job->folder);
    add_text(&options, "hname", job->node_names.items[0]);
    add_flag(&options, "srvr.share");
    check(library->server_init(&module, options.items, options.count), "start");
    snprintf(proc.name_space, sizeof proc.name_space, "%s", job->name_space);
    check(library->register_nspace(proc.name_space, (int)job->nodes.count, description.items,
                                   description.count, NULL, NULL),
          "register the step");
    for (proc.rank = 0; proc.rank < job->nodes.count; proc.rank++)
        check(library->register_client(&proc, geteuid(), getegid(), NULL, NULL, NULL), "register a task");
    proc.rank = 0;
    check(library->setup_fork(&proc, &variables), "give its address");
    struct strings environment = strings_from(variables);
    const char *port = strrchr(text_or(env_get(&environment, "PMIX_SERVER_URI21"), ""), ':');
    return port ? (int)strtol(port + 1, NULL, 10) : 0;
}

/* One end of a task's connection, or of the one that continues it to the library. */
struct end {
    int socket;
    struct buf unsent;
};

struct ends {
    LIST_OF(struct end); /* in pairs */
};

static void accept_task(struct ends *ends, int listener, int port)
{
    struct sockaddr_in address = loopback(port);
    int pair[] = {accept(listener, NULL, NULL), -1};
    if (pair[0] < 0 && errno != EMFILE && errno != ENFILE)
        return;
    pair[1] = socket(AF_INET, SOCK_STREAM, 0);
    if (pair[0] < 0 || connect(pair[1], (struct sockaddr *)&address, sizeof address) < 0)
        give_up(text_format("cannot connect a task: %s", strerror(errno)));
    for (size_t index = 0; index < COUNT_OF(pair); index++) {
        setsockopt(pair[index], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        list_add(ends, (struct end){pair[index]});
    }
}

/* False when `from` has ended. What cannot be sent at once holds up further reading. */
static bool pass_on(struct end *from, struct end *to)
{
    char bytes[CHUNK];
    ssize_t count = to->unsent.length ? -1 : recv(from->socket, bytes, sizeof bytes, MSG_DONTWAIT);
    if (count == 0 || (count < 0 && !to->unsent.length && errno != EAGAIN))
        return false;
    buf_add_bytes(&to->unsent, bytes, count > 0 ? (size_t)count : 0);
    return socket_send(to->socket, &to->unsent);
}

_Noreturn static void forward(int listener, int port)
{
    struct ends ends = {0};
    for (struct poll_set set = {0};; set.count = 0) {
        for (size_t index = 0; index < ends.count; index++)
            list_add(&set, (struct pollfd){ends.items[index].socket,
                                           (short)((ends.items[index ^ 1].unsent.length ? 0 : POLLIN) |
                                                   (ends.items[index].unsent.length ? POLLOUT : 0))});
        list_add(&set, (struct pollfd){listener, POLLIN});
        list_add(&set, (struct pollfd){events, 0});
        poll(set.items, set.count, -1);
        if (set.items[ends.count + 1].revents)
            _exit(EXIT_SUCCESS);
        for (size_t index = 0; index < ends.count; index += 2) {
            struct end *task = &ends.items[index], *library = task + 1;
            if ((set.items[index].revents | set.items[index + 1].revents) == 0 ||
                (pass_on(task, library) && pass_on(library, task)))
                continue;
            close(task->socket);
            close(library->socket);
            task->socket = library->socket = -1;
        }
        if (set.items[ends.count].revents)
            accept_task(&ends, listener, port);
    }
}

/* The variables of an outer step's server, or the user's choices for a real cluster, would mislead this one.
 */
static void clear_variables(void)
{
    struct strings environment = strings_from(environ);
    list_each(entry, &environment)
        if (text_after(*entry, "PMIX_") && !text_after(*entry, "PMIX_INSTALL_PREFIX="))
            unsetenv(text_slice(*entry, strcspn(*entry, "=")));
    setenv("PMIX_MCA_gds", STORE, true);
}

int pmix_start_server(struct pmix_job *job, const struct strings *libraries)
{
    int ends[2];
    pid_t server = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (server < 0)
        return -1;
    if (server > 0) {
        close(ends[1]);
        close(job->listener);
        job->listener = -1;
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        return ends[0];
    }
    /* The signals that the step is sent are meant for its tasks. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    os_set_process_name(SERVER_NAME);
    events = ends[1];
    dup2(job->listener, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    os_close_descriptors(events);
    clear_variables();
    struct pmix_library library = load(libraries);
    forward(STDIN_FILENO, start_library(job, &library));
}
