#include "slurm/srun/mpi/mpi.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/list_search.h"
#include "cluster/mpi_variables.h"
#include "machine/processes.h"
#include "slurm/srun/mpi/pmi.h"
#include "slurm/srun/mpi/pmix.h"

#define SHARED_MEMORY_FOLDER "/dev/shm"

enum { CHUNK = 4096 };
/* Milliseconds: for a task to exit after MPI_Abort, for the others to follow one that Slurm would kill them
 * for, and for those that it would leave hanging. */
enum { ABORT_DELAY = 1000, LOSS_DELAY = 100, HANG_DELAY = 2000 };

/* ---- Types ---- */

struct mpi_type {
    const char *names;
    bool has_pmi, has_pmix, is_cray;
};

/* Sites have other versions of PMIx than the reference. Cray's MPICH runs only on a Cray, so its type serves
 * whichever library stands in for it. */
static const struct mpi_type types[] = {
    {"none openmpi"},
    {"pmi2", .has_pmi = true},
    {"pmix pmix_v2 pmix_v3 pmix_v4 pmix_v5", .has_pmix = true},
    {"cray_shasta", .has_pmi = true, .has_pmix = true, .is_cray = true},
};
static const struct mpi_type either = {.has_pmi = true, .has_pmix = true};

static const struct mpi_type *find_type(const char *name)
{
    return table_find(type, types, text_equal(name, text_lower(name)) && text_is_among(name, type->names));
}

static const char *program_of(const struct component *component)
{
    return component->command.count ? component->command.items[0] : NULL;
}

static bool has_libpmix(const struct component *component)
{
    return libpmix_installed(program_of(component)).count > 0;
}

bool mpi_check_type(struct component *component, const char *name)
{
    struct submission *submission = &component->submission;
    if (text_equal(name, "list")) {
        submission_note(submission, NOTICE_HELP,
                        has_libpmix(component)
                            ? "MPI plugin types are...\n\tnone\n\tpmix\n\tcray_shasta\n\tpmi2\n"
                              "specific pmix plugin versions available: pmix_v5"
                            : "MPI plugin types are...\n\tnone\n\tcray_shasta\n\tpmi2");
        return false;
    }
    const struct mpi_type *type = find_type(name);
    if (type && (type->has_pmi || !type->has_pmix || has_libpmix(component)))
        return true;
    submission_note(submission, NOTICE_ERROR,
                    "Couldn't find the specified plugin name for mpi/%s looking at all files", name);
    submission_note(submission, NOTICE_ERROR, "cannot find mpi plugin for mpi/%s", name);
    submission_note(submission, NOTICE_ERROR, "MPI: Cannot create context for mpi/%s", name);
    submission_note(submission, NOTICE_ERROR, "MPI: Unable to load any plugin");
    return submission_fail(submission, STATUS_FAILURE,
                           "Invalid MPI type '%s', --mpi=list for acceptable types", name);
}

/* ---- Starting ---- */

enum phase { PHASE_UNCONNECTED, PHASE_CONNECTED, PHASE_FINALIZED };

struct member {
    int socket; /* srun's end of PMI_FD, or -1 */
    enum phase pmix_phase;
};

struct mpi {
    struct tasks *tasks;
    const struct mpi_type *type;
    bool ends_hangs;
    struct member *members; /* by rank */
    struct pmi *pmi;        /* NULL unless the type has it */
    const char *mapping;
    const char *unique_name; /* the step's, among those of all clusters */
    struct pmix_job job;
    int events; /* the PMIx server's, or -1 */
    bool has_folder, has_pmi_client, has_failed;
    struct mpi_failure failure;
    struct pool *pool;
};

/* Two parts of a step may be on one node. */
static void find_nodes(struct pmix_job *job, const struct tasks *tasks)
{
    const char **names = pool_array(tasks->count, sizeof *names);
    int64_t *indexes = pool_array(tasks->count, sizeof *indexes);
    list_each(task, tasks)
        names[task->node_id] = task->node;
    for (size_t id = 0; id < tasks->count && names[id]; id++) {
        strings_add_once(&job->node_names, names[id]);
        indexes[id] = list_find(name, &job->node_names, text_equal(*name, names[id])) - job->node_names.items;
    }
    list_each(task, tasks)
        list_add(&job->nodes, indexes[task->node_id]);
}

static const char *node_folder(const struct mpi *mpi, const char *node)
{
    return path_join(mpi->job.folder, node);
}

static void make_folders(struct mpi *mpi)
{
    mpi->has_folder = true;
    list_each(node, &mpi->job.node_names)
        if (!folder_make(node_folder(mpi, *node), 0700))
            complain("cannot create %s: %s", node_folder(mpi, *node), strerror(errno));
}

static void export_cray(const struct mpi *mpi, struct task *task, int64_t job_id)
{
    struct strings *environment = &task->environment;
    const char *local_rank = env_get(environment, "SLURM_LOCALID");
    int64_t neighbours = 0;
    list_each(other, mpi->tasks)
        neighbours += other->node_id == task->node_id;
    env_set_number(environment, "PMI_JOBID", job_id);
    env_set(environment, "PMI_LOCAL_RANK", local_rank);
    env_set_number(environment, "PMI_LOCAL_SIZE", neighbours);
    env_set_number(environment, "PMI_UNIVERSE_SIZE", (int64_t)mpi->tasks->count);
    env_set(environment, "PALS_APID", mpi->job.id);
    env_set(environment, "PALS_LOCAL_RANKID", local_rank);
    env_set_number(environment, "PALS_NODEID", task->node_id);
    env_set_number(environment, "PALS_RANKID", task - mpi->tasks->items);
}

static void export_service(const struct mpi *mpi, const struct step_run *run, struct task *task)
{
    struct strings *environment = &task->environment;
    int64_t rank = task - mpi->tasks->items;
    if (mpi->pmi) {
        env_set(environment, "PMI_FD", ""); /* until mpi_connect_task() */
        env_set(environment, "PMI_JOBID", mpi->job.id);
        env_set_number(environment, "PMI_RANK", rank);
        env_set_number(environment, "PMI_SIZE", (int64_t)mpi->tasks->count);
    }
    if (mpi->type->is_cray)
        export_cray(mpi, task, run->jobs.items[0]->id);
    if (mpi->job.listener < 0)
        return;
    pmix_export(&mpi->job, (size_t)rank, environment);
    if (mpi->pmi)
        return;
    const char *key = text_format("%08" PRIx64 "%08" PRIx64, run->jobs.items[0]->id, run->number);
    env_set(environment, "OMPI_MCA_orte_precondition_transports", text_format("%s-%s", key, key));
    env_set(environment, "SLURM_PMIX_MAPPING_SERV", mpi->mapping);
    env_set_number(environment, "SLURM_PMIXP_ABORT_AGENT_PORT", mpi->job.port);
}

static void export_task(const struct mpi *mpi, const struct step_run *run, struct task *task)
{
    struct strings *environment = &task->environment;
    size_t first_extra = environment->count;
    export_service(mpi, run, task);
    if (mpi->type != &either)
        first_extra = environment->count;
    if (mpi->job.listener >= 0)
        mpi_variables_for_rank(environment);
    /* Offered both, MPICH 5 will not choose. */
    if (mpi->job.listener >= 0 && mpi->pmi)
        env_set_default(environment, "MPIR_CVAR_PMI_VERSION", "1");
    if (mpi->has_folder)
        mpi_variables_for_node(environment, node_folder(mpi, task->node));
    struct strings extras = {environment->items + first_extra, environment->count - first_extra};
    if (extras.count)
        env_set(environment, MPI_EXTRAS_VARIABLE,
                list_join(entry, &extras, " ", text_slice(*entry, strcspn(*entry, "="))));
}

/* NULL if neither the user nor the site names one. */
static const char *chosen_type(const struct component *component, const struct site *site)
{
    const char *usual = settings_get(&site->settings, "MpiDefault");
    return text_or(component->mpi, text_empty(usual) ? NULL : usual);
}

/* A centre's MpiDefault=pmix must not stop every step on a machine without libpmix. A task that wants PMIx
 * brings its own. */
bool mpi_check_default(struct component *component, const struct site *site)
{
    const char *name = chosen_type(component, site);
    return !name || find_type(name) || mpi_check_type(component, name);
}

static bool is_cyclic(const struct step_part *part)
{
    const char *distribution = part->request.distribution;
    return distribution ? text_after(distribution, "cyclic") != NULL
                        : part->layout.task_nodes.count <= part->layout.allocation.shares.count;
}

struct mpi *mpi_create(const struct step_run *run, struct tasks *tasks)
{
    const struct site *site = run->session->engine->site;
    const struct component *options = run->invocation->first;
    const char *name = chosen_type(options, site);
    bool starts_daemons = submission_given(&options->submission, "external-launcher");
    struct mpi *mpi = pool_new(struct mpi);
    *mpi = (struct mpi){
        .tasks = tasks,
        .type = name                                ? find_type(name)
                : site->auto_mpi && !starts_daemons ? &either
                                                    : types,
        .ends_hangs = site->auto_mpi,
        .members = pool_array(tasks->count, sizeof *mpi->members),
        .job = {.id = text_format("%" PRId64 ".%" PRId64, run->jobs.items[0]->id, run->number),
                .folder = text_format("%s/mpi.%" PRId64, run->spool, run->number),
                .listener = -1},
        .unique_name = text_format("%s.%" PRId64, run->jobs.items[0]->attempt, run->number),
        .events = -1,
        .pool = pool_current(),
    };
    mpi->job.name_space = text_format("slurm.pmix.%s", mpi->job.id);
    find_nodes(&mpi->job, tasks);
    mpi->mapping = pmi_mapping(&mpi->job.nodes, SIZE_MAX);
    list_each(task, tasks) {
        mpi->members[task - tasks->items].socket = -1;
        env_unset(&task->environment, "SLURM_MPI_TYPE");
        if (name && mpi->type != types)
            env_set(&task->environment, "SLURM_MPI_TYPE", name);
    }
    if (submission_given(&options->submission, "interactive"))
        mpi->type = types;
    if (mpi->type->has_pmi)
        mpi->pmi = pmi_create(mpi->job.id, &mpi->job.nodes,
                              is_cyclic(run->parts.items) ? pmi_mapping(&mpi->job.nodes, 1) : mpi->mapping);
    /* A step that did not ask for PMIx alone must run on a machine with no network at all. */
    if (mpi->type->has_pmix && !pmix_listen(&mpi->job) && !mpi->pmi) {
        invocation_fail(run->invocation, "mpi/pmix: cannot listen on 127.0.0.1: %s", strerror(errno));
        return NULL;
    }
    if (starts_daemons || mpi->job.listener >= 0)
        make_folders(mpi);
    list_each(task, tasks)
        export_task(mpi, run, task);
    return mpi;
}

int mpi_connect_task(struct mpi *mpi, size_t rank)
{
    int ends[2];
    if (!mpi->pmi)
        return 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        die_errno("cannot connect task %zu", rank);
    mpi->members[rank].socket = ends[0];
    env_set_number(&mpi->tasks->items[rank].environment, "PMI_FD", ends[1]);
    return ends[1];
}

/* ---- Serving ---- */

static void fail(struct mpi *mpi, struct mpi_failure failure)
{
    if (mpi->has_failed)
        return;
    struct pool *outer = pool_use(mpi->pool);
    mpi->has_failed = true;
    mpi->failure = failure;
    mpi->failure.remark = text_copy(failure.remark);
    pool_use(outer);
}

enum { EVENT_LISTENER, EVENT_SERVER, FIRST_TASK_EVENT };

void mpi_prepare(struct mpi *mpi, struct poll_set *set)
{
    list_add(set, (struct pollfd){mpi->job.listener, POLLIN});
    list_add(set, (struct pollfd){mpi->events, POLLIN});
    for (size_t rank = 0; mpi->pmi && rank < mpi->tasks->count; rank++)
        list_add(set, (struct pollfd){mpi->members[rank].socket,
                                      mpi->pmi->clients.items[rank].output.length ? POLLOUT : POLLIN});
}

static void close_socket(struct member *member)
{
    close(member->socket);
    member->socket = -1;
}

static const char *library_of_tasks(const char *prefix)
{
    struct processes all = processes_below(getpid(), KIN_ALL);
    const char *path = NULL;
    return list_any(process, &all, (path = os_process_library(process->id, prefix))) ? path : NULL;
}

/* MPICH 5 names its shared memory after the step, and "1.0" may be running in another cluster too. Only a
 * client that speaks the protocol by hand is told the name that Slurm would give. */
static void name_step(struct mpi *mpi)
{
    if (!mpi->has_pmi_client && (mpi->type->has_pmix || library_of_tasks("libmpi")))
        mpi->pmi->job = mpi->unique_name;
    mpi->has_pmi_client = true;
}

/* False if there was nothing to read. */
static bool read_requests(struct mpi *mpi, size_t rank)
{
    struct member *member = &mpi->members[rank];
    char bytes[CHUNK];
    if (member->socket < 0)
        return false;
    ssize_t count = recv(member->socket, bytes, sizeof bytes, MSG_DONTWAIT);
    if (count > 0) {
        name_step(mpi);
        pmi_receive(mpi->pmi, rank, bytes, (size_t)count);
    } else if (count == 0 || errno != EAGAIN) {
        close_socket(member);
    }
    return count > 0;
}

/* Slurm hangs up after MPI_Finalize. A task that did not ask for PMI may run one MPI program after another.
 */
static void send_replies(struct mpi *mpi, size_t rank)
{
    struct member *member = &mpi->members[rank];
    struct pmi_client *client = &mpi->pmi->clients.items[rank];
    if (client->errors.count)
        mpi->tasks->items[rank].errors = client->errors;
    client->errors = (struct strings){0};
    if (member->socket < 0 || !socket_send(member->socket, &client->output))
        buf_clear(&client->output);
    bool is_done = client->is_rejected || (client->has_finalized && !mpi->type->has_pmix);
    if (member->socket >= 0 && is_done && client->output.length == 0)
        close_socket(member);
}

static void start_server(struct mpi *mpi)
{
    struct strings libraries = libpmix_installed(mpi->tasks->items[0].command.items[0]);
    const char *loaded = library_of_tasks("libpmix.so");
    if (loaded)
        list_insert(&libraries, 0, loaded);
    mpi->events = pmix_start_server(&mpi->job, &libraries);
    if (mpi->events < 0)
        fail(mpi, (struct mpi_failure){.remark = text_format("cannot start PMIx: %s", strerror(errno))});
}

static void read_events(struct mpi *mpi)
{
    struct pmix_event event;
    ssize_t count = -1;
    while (mpi->events >= 0 && (count = read(mpi->events, &event, sizeof event)) == sizeof event) {
        if (event.rank >= mpi->tasks->count)
            continue;
        if (event.kind != PMIX_ABORTED) {
            mpi->members[event.rank].pmix_phase =
                event.kind == PMIX_CONNECTED ? PHASE_CONNECTED : PHASE_FINALIZED;
            continue;
        }
        fail(mpi, (struct mpi_failure){ABORT_DELAY, &mpi->tasks->items[event.rank], true});
        /* Also that of a rank that aborts because another has died. */
        if (mpi->failure.status == 0)
            mpi->failure.status = event.status;
    }
    if (count != 0)
        return;
    close(mpi->events);
    mpi->events = -1;
    fail(mpi, (struct mpi_failure){.status = STATUS_FAILURE, .remark = "the PMIx server has ended"});
}

void mpi_serve(struct mpi *mpi, const struct pollfd *events)
{
    if (events[EVENT_LISTENER].revents && !mpi->has_failed)
        start_server(mpi);
    /* Whatever a task said before it ended must be known before that end is judged. */
    read_events(mpi);
    if (!mpi->pmi)
        return;
    for (size_t rank = 0; rank < mpi->tasks->count; rank++)
        if (events[FIRST_TASK_EVENT + rank].revents & ~POLLOUT || mpi->tasks->items[rank].ended)
            while (read_requests(mpi, rank) && mpi->tasks->items[rank].ended &&
                   mpi->pmi->clients.items[rank].output.length == 0) {
            }
    for (size_t rank = 0; rank < mpi->tasks->count; rank++)
        send_replies(mpi, rank);
    if (mpi->pmi->is_aborted)
        fail(mpi, (struct mpi_failure){0});
}

/* ---- Tasks that leave the others waiting ---- */

static enum phase phase_of(const struct mpi *mpi, size_t rank)
{
    const struct pmi_client *client = mpi->pmi ? &mpi->pmi->clients.items[rank] : NULL;
    if (client && client->version != PMI_UNDECIDED)
        return PHASE_CONNECTED;
    enum phase phase = mpi->members[rank].pmix_phase;
    return phase == PHASE_UNCONNECTED && client && client->has_finalized ? PHASE_FINALIZED : phase;
}

static void judge_end(struct mpi *mpi, size_t rank, bool is_in_use)
{
    const struct task *task = &mpi->tasks->items[rank];
    enum phase phase = phase_of(mpi, rank);
    const char *omission = NULL;
    if (mpi->members[rank].pmix_phase == PHASE_CONNECTED)
        fail(mpi, (struct mpi_failure){LOSS_DELAY, task});
    else if (phase == PHASE_CONNECTED)
        omission = "without MPI_Finalize";
    else if ((is_in_use && phase == PHASE_UNCONNECTED) ||
             (mpi->pmi && mpi->pmi->in_barrier + mpi->pmi->in_ring > 0))
        omission = "while others wait for it in MPI_Init";
    if (omission && mpi->ends_hangs)
        fail(mpi, (struct mpi_failure){
                      HANG_DELAY, task,
                      .remark = text_format("task %zu ended %s; mocksched ends the step, which Slurm would "
                                            "leave to hang",
                                            rank, omission)});
}

const struct mpi_failure *mpi_failure(struct mpi *mpi)
{
    bool is_in_use = false;
    for (size_t rank = 0; rank < mpi->tasks->count; rank++)
        is_in_use |= phase_of(mpi, rank) == PHASE_CONNECTED;
    for (size_t rank = 0; rank < mpi->tasks->count && !mpi->has_failed; rank++)
        if (mpi->tasks->items[rank].ended)
            judge_end(mpi, rank, is_in_use);
    return mpi->has_failed ? &mpi->failure : NULL;
}

/* MPICH removes it only in MPI_Finalize. Its name has the 32-bit FNV-1a hash of the step's. */
static void remove_shared_memory(const char *step_name)
{
    uint32_t hash = 2166136261U;
    for (const char *letter = step_name; *letter; letter++)
        hash = (hash ^ (unsigned char)*letter) * 16777619U;
    const char *pattern = text_format("mpich_???_%" PRIx32 "_*", hash);
    struct strings names = folder_entries(SHARED_MEMORY_FOLDER);
    list_each(name, &names)
        if (text_matches(*name, pattern))
            unlink(path_join(SHARED_MEMORY_FOLDER, *name));
}

void mpi_finish(struct mpi *mpi)
{
    if (mpi->has_folder)
        folder_remove(mpi->job.folder);
    if (mpi->pmi && mpi->pmi->job == mpi->unique_name)
        remove_shared_memory(mpi->unique_name);
}
