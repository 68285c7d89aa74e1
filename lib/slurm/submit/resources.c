/* Whether the counts of GPUs and other generic resources agree with each other, and with those of nodes and
 * tasks. */
#include <inttypes.h>

#include "base/list_search.h"
#include "slurm/submit/setters.h"
#include "slurm/submit/values.h"

/* All that is asked of one kind and type; 0 where nothing is. */
struct gres_counts {
    int64_t job, node, socket, task;
};

static bool falls_short(int64_t whole, int64_t part)
{
    return whole && whole < part;
}

static bool leaves_remainder(int64_t whole, int64_t part)
{
    return whole && part && whole % part;
}

/* Whether whole / part contradicts a count that was given. */
static bool contradicts(int64_t whole, int64_t part, int64_t given)
{
    return whole && part && given && whole / part != given;
}

#define NO_NODE_BOUND INT64_C(4294967294)
#define INVALID_SPEC "Failed to validate job spec"
#define INVALID_GRES "Invalid generic resource (gres) specification"
#define PER_NODE "--gres=gpu/--gpus-per-node"

static int64_t least_nodes(const struct request *request)
{
    return request->min_nodes || !request->tasks_per_node
               ? request->min_nodes
               : divide_up(request->tasks, request->tasks_per_node);
}

static const char *node_conflict(const struct request *request, struct gres_counts asked)
{
    if (falls_short(asked.job, larger_of(asked.node, larger_of(asked.socket, asked.task))) ||
        falls_short(asked.node, asked.socket))
        return "Failed to ensure --gpus >= " PER_NODE " >= --gpus-per-socket";
    if (falls_short(asked.node, asked.task))
        return "Failed to ensure --gpus >= --gpus-per-task";
    if (asked.socket && !request->sockets_per_node)
        return "--gpus-per-socket option requires --sockets-per-node specification";
    if (leaves_remainder(asked.job, asked.node))
        return INVALID_SPEC ", --gpus is not multiple of " PER_NODE;
    int64_t nodes = asked.node ? asked.job / asked.node : 0;
    int64_t least = least_nodes(request), most = request->max_nodes ? request->max_nodes : NO_NODE_BOUND;
    if (nodes && (nodes < least || nodes > most))
        return text_format(INVALID_SPEC ". Based on --gpu and " PER_NODE " required nodes (%" PRId64
                                        ") doesn't fall between min_nodes (%" PRId64
                                        ") and max_nodes (%" PRId64 ") boundaries.",
                           nodes, least, most);
    if (leaves_remainder(asked.node, asked.socket))
        return INVALID_SPEC ", " PER_NODE " not multiple of --gpus-per-socket.";
    if (contradicts(asked.node, asked.socket, request->sockets_per_node))
        return INVALID_SPEC ". Based on " PER_NODE " and --gpus-per-socket required number of sockets differ "
                            "from --sockets-per-node.";
    return NULL;
}

/* One exact -N stands for a task on each node, as long as -c is not given. */
static int64_t exact_nodes(const struct request *request)
{
    return request->min_nodes == request->max_nodes ? request->min_nodes : 0;
}

static const char *task_conflict(const struct request *request, struct gres_counts asked)
{
    int64_t tasks = request->tasks ? request->tasks : request->cpus_per_task ? 0 : exact_nodes(request);
    if (leaves_remainder(asked.job, asked.task))
        return INVALID_SPEC ", --gpus not multiple of --gpus-per-task";
    if (contradicts(asked.job, asked.task, tasks))
        return INVALID_SPEC ". Based on --gpus and --gpus-per-task number of requested tasks differ from "
                            "-n/--ntasks.";
    if (asked.task && !asked.job && !tasks)
        return INVALID_SPEC
            ". --gpus-per-task or --tres-per-task used without either --gpus or -n/--ntasks is "
            "not allowed.";
    if (leaves_remainder(asked.node, asked.task))
        return INVALID_SPEC ", " PER_NODE " not multiple of --gpus-per-task.";
    if (contradicts(asked.node, asked.task, request->tasks_per_node))
        return INVALID_SPEC ". Based on " PER_NODE " and --gpus-per-task requested number of tasks per node "
                            "differ from --ntasks-per-node.";
    if (leaves_remainder(asked.socket, asked.task))
        return INVALID_SPEC ", --gpus-per-socket not multiple of --gpus-per-task.";
    return falls_short(asked.job, least_nodes(request)) ? INVALID_SPEC ", --gpus < -N" : NULL;
}

/* For the options that count by the GPU. */
static const char *per_gpu_conflict(struct submission *submission)
{
    struct request *request = &submission->request;
    int64_t gpus = 0; /* the least that the job gets */
    list_each(gres, &request->gres) {
        int64_t times = gres->basis == GRES_PER_NODE ? larger_of(request->min_nodes, 1) : 1;
        if (text_equal(gres->name, "gpu"))
            gpus = larger_of(gpus, product_of(gres->count, times));
    }
    if (gpus) {
        /* The GPUs then decide the tasks, unless -n asks for more. */
        if (request->tasks && request->tasks < product_of(gpus, request->tasks_per_gpu)) {
            request->overruled_tasks = request->tasks;
            request->tasks = 0;
        }
    } else if (request->tasks_per_gpu) {
        /* Without GPUs, it asks for as many as the tasks need. */
        gpus = request->tasks ? request->tasks / request->tasks_per_gpu : exact_nodes(request);
        if (!request->tasks && !gpus)
            return "gres_job_state_validate: --ntasks-per-tres needs either a GRES GPU specification or a "
                   "node/ntask specification";
        if (gpus && request->tasks % request->tasks_per_gpu)
            return INVALID_SPEC ", -n/--ntasks has to be a multiple of --ntasks-per-gpu.";
        if (gpus)
            list_add(&request->gres, (struct gres_request){"gpu", NULL, gpus, GRES_PER_JOB});
        else
            submission_note(submission, NOTICE_ERROR,
                            "gres_job_state_validate: Failed to add generated GRES gres/gpu:0 (via "
                            "ntasks_per_tres) to gres_list");
    } else if (request->memory_basis == MEMORY_PER_GPU && request->memory) {
        return text_format("Requested mem_per_tres=%s but did not request any GPU.",
                           submission->details.memory_per_tres);
    } else if (request->cpus_per_gpu) {
        return text_format("Requested cpus_per_tres=%s but did not request any GPU.",
                           submission->details.cpus_per_tres);
    }
    return NULL;
}

static const char *first_conflict(struct submission *submission)
{
    const struct request *request = &submission->request;
    const char *conflict = per_gpu_conflict(submission);
    list_each(kind, &request->gres) {
        int64_t per[GRES_PER_SOCKET + 1] = {0};
        list_each(gres, &request->gres)
            if (text_equal(gres->name, kind->name) && text_equal(gres->type, kind->type))
                per[gres->basis] = gres->count;
        struct gres_counts asked = {per[GRES_PER_JOB], per[GRES_PER_NODE], per[GRES_PER_SOCKET],
                                    per[GRES_PER_TASK]};
        conflict = text_or(conflict, text_or(node_conflict(request, asked), task_conflict(request, asked)));
    }
    return conflict;
}

/* mps runs at whatever frequency its GPU has. */
static bool misuses_shared_gres(const struct submission *submission)
{
    return slurm_gres_mixes_gpus(&submission->request) ||
           (submission->gpu_frequency &&
            list_any(gres, &submission->request.gres, text_equal(gres->name, "mps")));
}

static enum choice binding_asked(const struct strings *flags)
{
    if (strings_contain(flags, "enforce-binding"))
        return CHOICE_YES;
    return strings_contain(flags, "disable-binding") ? CHOICE_NO : CHOICE_UNSET;
}

bool resources_check(struct submission *submission, const struct site *site)
{
    struct request *request = &submission->request;
    submission->origin = request->origins[ASPECT_GPUS];
    if (!slurm_read_gres(&submission->details, request))
        return submission_fail(submission, STATUS_FAILURE, "Invalid Trackable RESource (TRES) specification");
    /* Admission refuses these too, and there a check can say which. */
    bool may_be_new = !submission->is_step && (site->grows || submission->is_thorough);
    list_each(gres, &request->gres)
        if (!may_be_new && !strings_contain(&site->gres_types, gres->name))
            return submission_fail(submission, STATUS_FAILURE, INVALID_GRES);
    /* The counts of a step are held only against its job. */
    const char *conflict = submission->is_step ? NULL : first_conflict(submission);
    if (conflict) {
        submission_note(submission, NOTICE_ERROR, "%s", conflict);
        return submission_fail(submission, STATUS_FAILURE, INVALID_GRES);
    }
    if (!submission->is_step && misuses_shared_gres(submission))
        return submission_fail(submission, STATUS_FAILURE, INVALID_GRES);
    request->binds_gres = binding_asked(&submission->details.gres_flags);
    list_each(gres, &request->gres) {
        list_each(other, &request->gres)
            if (gres->type && !other->type && text_equal(gres->name, other->name))
                return submission_fail(submission, STATUS_FAILURE,
                                       "Invalid GRES specification (with and without type identification)");
        if (gres->basis == GRES_PER_TASK && !submission->details.tres_bind)
            submission->details.tres_bind = text_format("gres/%s:per_task:%" PRId64, gres->name, gres->count);
    }
    return true;
}
