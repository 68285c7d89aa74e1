#include "slurm/srun/request.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/hostlist.h"
#include "base/pool.h"
#include "slurm/job/step_gres.h"
#include "slurm/srun/layout.h"
#include "slurm/submit/values.h"

/* Slurm's 32-bit "no value", which it shows as a step's CPUs when the tasks are left open. */
#define OPEN_COUNT INT64_C(4294967294)

struct draft {
    struct step_request *step;
    struct component *component;
    struct submission *submission;
    struct request *options;
    const struct site *site;
    const struct job *job;
    enum step_scope scope;
    bool counts_own_gpus;
};

int64_t step_request_gpus(const struct step_request *step, enum gres_basis basis)
{
    int64_t count = 0;
    list_each(gres, &step->gres_source->gres)
        if (gres->basis == basis && text_equal(gres->name, "gpu"))
            count = sum_of(count, gres->count);
    return count;
}

/* ---- Nodes and tasks ---- */

static bool packs(const struct submission *submission)
{
    struct strings layouts = strings_split(submission->details.distribution, ",");
    return strings_contain_nocase(&layouts, "pack");
}

static bool leaves_packing_open(const struct submission *submission)
{
    struct strings layouts = strings_split(submission->details.distribution, ",");
    return !strings_contain_nocase(&layouts, "nopack") &&
           (!layouts.count || text_after_nocase(layouts.items[0], "block"));
}

void step_request_sift_variables(struct submission *submission, enum step_scope scope)
{
    struct request *options = &submission->request;
    if (submission_typed(submission, "gpus") && submission_inherited(submission, "gpus-per-node")) {
        submission_forget(submission, "gpus-per-node");
        submission->gpus_per_node = NULL;
    }
    if (ranks_are_arbitrary(submission->details.distribution) && submission_inherited(submission, "ntasks"))
        options->tasks = 0;
    if (!submission_inherited(submission, "nodes"))
        return;
    if (scope == SCOPE_SHARED) {
        submission_forget(submission, "nodes");
        options->min_nodes = options->max_nodes = 0;
        submission->details.nodes_given = false;
    } else if (packs(submission)) {
        options->min_nodes = 1;
    }
}

/* A component that shares its job with others takes no more nodes than it must. */
static int64_t nodes_for_tasks(const struct draft *draft)
{
    const struct request *options = draft->options;
    int64_t largest = 1;
    list_each(share, &draft->job->allocation.shares)
        largest = larger_of(largest, share->cpus);
    int64_t for_tasks = options->tasks_per_node ? divide_up(options->tasks, options->tasks_per_node) : 0;
    int64_t for_cpus = divide_up(product_of(options->tasks, draft->step->cpus_per_task), largest);
    return larger_of(for_tasks, smaller_of(for_cpus, (int64_t)draft->job->allocation.shares.count));
}

static bool count_nodes(struct draft *draft, int64_t available)
{
    const struct request *options = draft->options;
    struct step_request *step = draft->step;
    int64_t job_nodes = (int64_t)draft->job->allocation.shares.count;
    bool is_arbitrary = ranks_are_arbitrary(draft->submission->details.distribution);
    if (draft->scope == SCOPE_OWN_JOB) {
        step->min_nodes = step->max_nodes =
            options->tasks ? smaller_of(job_nodes, options->tasks) : job_nodes;
    } else if (is_arbitrary) {
        struct strings distinct = {0};
        list_each(name, &step->required)
            strings_add_once(&distinct, *name);
        step->min_nodes = step->max_nodes = (int64_t)distinct.count;
    } else if (options->min_nodes) {
        step->min_nodes = options->min_nodes;
        step->max_nodes = larger_of(smaller_of(options->max_nodes, available), step->min_nodes);
    } else if (draft->scope == SCOPE_SHARED) {
        step->min_nodes = step->max_nodes = larger_of(nodes_for_tasks(draft), 1);
        return true;
    } else {
        int64_t tasks = options->tasks ? options->tasks : options->tasks_per_node;
        step->min_nodes = step->max_nodes = tasks ? smaller_of(available, tasks) : available;
    }
    if (step->min_nodes <= available)
        return true;
    submission_fail(draft->submission, STATUS_FAILURE, "Only allocated %" PRId64 " nodes asked for %" PRId64,
                    available, step->min_nodes);
    if (step->excluded.count)
        submission_fail(draft->submission, STATUS_FAILURE, "Are required nodes explicitly excluded?");
    return false;
}

static bool choose_nodes(struct draft *draft)
{
    struct step_request *step = draft->step;
    struct submission *submission = draft->submission;
    struct strings allowed = {0};
    if (draft->scope != SCOPE_OWN_JOB || ranks_are_arbitrary(submission->details.distribution))
        hostlist_expand(text_or(draft->options->required_nodes, ""), &step->required, NULL);
    if (draft->scope != SCOPE_OWN_JOB)
        hostlist_expand(text_or(draft->options->excluded_nodes, ""), &step->excluded, NULL);
    strings_sort(&step->excluded);
    list_each(name, &step->required) {
        if (!strings_sorted_contain(&step->excluded, *name))
            continue;
        submission_fail(submission, STATUS_FAILURE, "Requested node %s is also in the excluded list.", *name);
        return submission_fail(submission, STATUS_FAILURE, "Job not submitted.");
    }
    list_each(share, &draft->job->allocation.shares) {
        const char *name = draft->site->nodes.items[share->node].name;
        if (!strings_sorted_contain(&step->excluded, name))
            list_add(&allowed, name);
    }
    if (allowed.count == 0)
        return submission_fail(submission, STATUS_FAILURE, "Hostlist is empty!  Can't run job.");
    if (!count_nodes(draft, (int64_t)allowed.count))
        return false;
    /* With --exclude srun picks the nodes by itself, without knowing which are busy. */
    bool picks = step->excluded.count && draft->scope == SCOPE_IN_JOB;
    for (size_t index = 0; picks && index < allowed.count && (int64_t)step->required.count < step->max_nodes;
         index++)
        strings_add_once(&step->required, allowed.items[index]);
    return true;
}

static bool check_relative(const struct draft *draft)
{
    const struct step_request *step = draft->step;
    size_t job_nodes = draft->job->allocation.shares.count;
    int64_t nodes = larger_of(draft->options->min_nodes, 1);
    if (step->relative + nodes <= (int64_t)job_nodes || step->relative < 0)
        return true;
    bool is_inherited = !component_chose_nodes(draft->component);
    return submission_fail(
        draft->submission, STATUS_FAILURE,
        "--relative and %s option incompatible with count of allocated nodes (%" PRId64 "+%" PRId64 ">%zu)",
        is_inherited ? "SLURM_JOB_NUM_NODES" : "--nodes", step->relative, nodes, job_nodes);
}

static void ignore_tasks_per_node(struct submission *submission, int64_t tasks, const char *cause)
{
    submission_note(submission, NOTICE_WARNING,
                    "can't honor --ntasks-per-node set to %" PRId64
                    " which doesn't match the requested tasks %" PRId64 " %s",
                    submission->request.tasks_per_node, tasks, cause);
    submission->request.tasks_per_node = 0;
}

void step_request_check_counts(struct submission *submission)
{
    const struct request *options = &submission->request;
    bool is_packed = packs(submission) && !submission_typed(submission, "nodes");
    if (options->tasks_per_node && options->max_nodes && !is_packed &&
        options->tasks > product_of(options->tasks_per_node, options->max_nodes))
        ignore_tasks_per_node(submission, options->tasks,
                              text_format("with the maximum number of requested nodes %" PRId64
                                          ". Ignoring --ntasks-per-node.",
                                          options->max_nodes));
}

/* --ntasks-per-node only ever gives the count of tasks: their places follow from the CPUs. */
static void count_tasks(struct draft *draft)
{
    struct step_request *step = draft->step;
    int64_t per_node = draft->options->tasks_per_node;
    step->tasks = draft->options->tasks;
    if (!step->tasks && (per_node || !draft->options->cpus_per_task))
        step->tasks = product_of(step->max_nodes, larger_of(per_node, 1));
    /* Given a range of nodes, the real srun sizes its job for the least, and its step for those that it got.
     */
    if (draft->scope == SCOPE_OWN_JOB && !draft->options->tasks && per_node && draft->options->min_nodes &&
        draft->options->min_nodes < step->min_nodes && !draft->job->allocation.whole_nodes)
        step->tasks_of_job = product_of(draft->options->min_nodes, per_node);
    if (!step->packs || draft->scope == SCOPE_OWN_JOB || submission_typed(draft->submission, "nodes"))
        return;
    step->min_nodes = 1;
    if (per_node && step->tasks > per_node)
        ignore_tasks_per_node(draft->submission, step->tasks,
                              "and -mpack, which forces min number of nodes to 1");
}

/* ---- CPUs and memory ---- */

static bool counts_tasks(const struct draft *draft)
{
    const struct request *options = draft->options;
    return options->tasks || options->tasks_per_node || options->tasks_per_gpu;
}

static void choose_exactness(struct draft *draft)
{
    const struct request *options = draft->options;
    const char *cause = options->overcommit      ? NULL
                        : options->cpus_per_task ? "-c/--cpus-per-task"
                        : options->cpus_per_gpu  ? "--cpus-per-gpu"
                                                 : NULL;
    bool is_asked = draft->component->exact || submission_given(draft->submission, "exclusive");
    if (cause && draft->component->whole)
        submission_note(draft->submission, NOTICE_INFO, "Ignoring --whole since %s used", cause);
    else if (cause && !is_asked)
        submission_remark(draft->submission, "Implicitly setting --exact, because %s given.", cause);
    draft->step->exact = cause || (is_asked && (draft->scope != SCOPE_OWN_JOB || counts_tasks(draft)));
}

/* Of --gpus, or else of the GPUs for each node. */
static int64_t total_gpus(const struct step_request *step)
{
    int64_t count = step_request_gpus(step, GRES_PER_JOB);
    return count ? count : product_of(step_request_gpus(step, GRES_PER_NODE), step->min_nodes);
}

/* srun counts by --gpus-per-node even where --gres then overrides that. */
static int64_t gpus_counted(const struct draft *draft)
{
    const char *per_node = draft->submission->gpus_per_node;
    int64_t count;
    if (step_request_gpus(draft->step, GRES_PER_JOB) || !per_node || !text_to_number(per_node, &count) ||
        count <= 0)
        return total_gpus(draft->step);
    return product_of(count, draft->step->min_nodes);
}

/* Only to be shown. */
static int64_t cpus_asked(const struct draft *draft)
{
    const struct step_request *step = draft->step;
    if (step->overcommit)
        return step->min_nodes;
    if (step->cpus_per_gpu)
        return step->cpus_for_gpus;
    if (!step->tasks)
        return OPEN_COUNT;
    if (draft->scope == SCOPE_OWN_JOB && !counts_tasks(draft))
        return draft->job->allocation.tres.cpus;
    return product_of(step->tasks, step->cpus_per_task);
}

/* Slurm leaves the distribution open for a step that asks for no memory of a job that srun made, and for
 * --mem=0. */
static void choose_distribution(struct draft *draft)
{
    struct step_request *step = draft->step;
    const struct request *options = draft->options;
    bool names_memory = options->memory_basis == MEMORY_PER_NODE || options->memory_basis == MEMORY_PER_CPU;
    bool is_open = names_memory ? options->memory == 0 : draft->scope == SCOPE_OWN_JOB;
    bool has_task_per_node =
        step->tasks && step->tasks <= step->min_nodes && (draft->scope != SCOPE_SHARED || options->min_nodes);
    const char *usual = is_open ? NULL : has_task_per_node ? "cyclic" : "block";
    step->distribution = ranks_spell_distribution(draft->submission->details.distribution, usual);
}

/* ---- Generic resources ---- */

/* The pieces of a TRES list that ask for something, or NULL. */
static const char *effective_tres(const char *text, bool keeps_gres)
{
    struct strings pieces = strings_split(text, ","), kept = {0};
    list_each(piece, &pieces)
        if (!text_matches(*piece, "*[:=]0") && (keeps_gres || !text_after(*piece, "gres/")))
            list_add(&kept, *piece);
    return kept.count ? strings_join(&kept, ",") : NULL;
}

/* A step that names no generic resource asks what its job did. */
static void choose_gres_source(struct draft *draft, bool wants_none)
{
    struct slurm_details asked = draft->submission->details;
    struct step_details *details = &draft->step->details;
    if (wants_none || asked.tres_per_job || asked.tres_per_node || asked.tres_per_socket ||
        strstr(text_or(asked.tres_per_task, ""), "gres/")) {
        const char *in_all =
            text_format("cpu:%" PRId64 ",%s", cpus_asked(draft), text_or(asked.tres_per_job, ""));
        const char *per_task =
            text_format("%s,cpu:%" PRId64, text_or(asked.tres_per_task, ""), draft->options->cpus_per_task);
        asked.tres_per_job = effective_tres(in_all, !wants_none);
        asked.tres_per_node = effective_tres(asked.tres_per_node, !wants_none);
        asked.tres_per_socket = effective_tres(asked.tres_per_socket, !wants_none);
        asked.tres_per_task = effective_tres(per_task, !wants_none);
    } else {
        draft->step->gres_source = &draft->job->request;
        asked = slurm_details_of(&draft->job->request);
    }
    details->tres_per_step = asked.tres_per_job;
    details->tres_per_node = asked.tres_per_node;
    details->tres_per_socket = asked.tres_per_socket;
    details->tres_per_task = asked.tres_per_task;
}

/* For --ntasks-per-gpu with no count of GPUs. */
static bool check_tasks_for_gpus(struct submission *submission, int64_t tasks)
{
    if (tasks)
        return tasks % submission->request.tasks_per_gpu == 0 ||
               submission_fail(submission, STATUS_FAILURE, "Invalid generic resource (gres) specification");
    submission_fail(
        submission, STATUS_FAILURE,
        "_handle_ntasks_per_tres_step: ntasks_per_tres was specified, but there was either no task "
        "count or no GPU specification to go along with it, or both were already specified.");
    return submission_fail(submission, STATUS_FAILURE, "Unspecified error");
}

static bool choose_gres(struct draft *draft)
{
    struct submission *submission = draft->submission;
    struct slurm_details *asked = &submission->details;
    struct step_request *step = draft->step;
    const char *override = submission_typed(submission, "gres") ? NULL : getenv("SLURM_STEP_GRES");
    bool wants_none = text_equal_nocase(text_or(override, submission->gres), "none");
    /* Unlike --gres, the variable must be written as a TRES. */
    if (override)
        asked->tres_per_node = wants_none ? NULL : override;
    step->has_bad_tres = override && !wants_none && !text_after(override, "gres/");
    struct request *own = pool_new(struct request);
    step->gres_source = own;
    if (!slurm_read_gres(asked, own))
        return submission_fail(submission, STATUS_FAILURE, "Invalid Trackable RESource (TRES) specification");
    if (step_request_gpus(step, GRES_PER_SOCKET) && draft->scope != SCOPE_OWN_JOB &&
        submission_typed(submission, "gpus-per-socket"))
        submission_note(submission, NOTICE_WARNING,
                        "Ignoring --gpus-per-socket because it can only be specified at job allocation time, "
                        "not during step allocation.");
    int64_t per_gpu = draft->options->tasks_per_gpu;
    int64_t own_gpus = gpus_counted(draft);
    step->cpus_for_gpus = product_of(step->cpus_per_gpu, own_gpus);
    if (per_gpu && !own_gpus && !check_tasks_for_gpus(submission, step->tasks))
        return false;
    if (wants_none)
        own->gres.count = 0;
    choose_gres_source(draft, wants_none);
    step->wants_gpus = step->cpus_per_gpu || step->memory_basis == MEMORY_PER_GPU || per_gpu;
    list_each(gres, &step->gres_source->gres)
        step->wants_gpus |= text_equal(gres->name, "gpu") && !step_gres_gpus_are_unconsumed(draft->job);
    if (step->tasks)
        step->tasks = larger_of(step->tasks, product_of(per_gpu, own_gpus));
    draft->counts_own_gpus = own_gpus > 0;
    return true;
}

/* A launcher's daemons, and a shell's step, have one task on a node and all that the job has there. */
static void widen_for_launcher(struct draft *draft)
{
    struct step_request *step = draft->step;
    if (submission_given(draft->submission, "interactive")) {
        step->min_nodes = step->max_nodes = 1;
        step->required =
            strings_split(draft->site->nodes.items[draft->job->allocation.shares.items[0].node].name, ",");
    } else if (!submission_given(draft->submission, "external-launcher")) {
        return;
    }
    step->tasks = step->max_nodes;
    step->cpus_per_task = 1;
    step->exact = false;
    step->memory_basis = MEMORY_UNSET;
}

static void describe(struct draft *draft)
{
    struct slurm_details *asked = &draft->submission->details;
    struct step_details *details = &draft->step->details;
    if (draft->options->tasks_per_gpu && !asked->tres_bind)
        asked->tres_bind = text_format("gres/gpu:single:%" PRId64, draft->options->tasks_per_gpu);
    details->distribution = ranks_name_distribution(draft->step->distribution, draft->step->packs);
    details->cpu_frequency = asked->cpu_frequency;
    details->network = asked->network;
    details->cpus_per_tres = asked->cpus_per_tres;
    details->memory_per_tres = asked->memory_per_tres;
    details->tres_bind = asked->tres_bind;
    details->tres_frequency = asked->tres_frequency;
    details->srun_process = getpid();
    details->holds_memory = draft->step->memory_basis != MEMORY_UNSET;
}

bool step_request_make(struct step_request *step, struct component *component, const struct site *site,
                       const struct job *job, enum step_scope scope)
{
    struct submission *submission = &component->submission;
    struct request *options = &submission->request;
    const struct given_option *ports = submission_given(submission, "resv-ports");
    struct draft draft = {step, component, submission, options, site, job, scope};
    *step = (struct step_request){
        .cpus_per_task = larger_of(options->cpus_per_task, 1),
        .cpus_per_gpu = options->cpus_per_gpu,
        .threads_per_core = options->threads_per_core,
        .memory_basis = options->memory && job->allocation.tres.memory ? options->memory_basis : MEMORY_UNSET,
        .memory = options->memory,
        .overlap = component->overlap,
        .overcommit = options->overcommit,
        .packs = packs(submission) || (site->selection.packs_nodes && leaves_packing_open(submission)),
        .wants_ports = ports && !text_equal(ports->value, "0"),
        .relative = submission_given(submission, "relative") ? component->relative : -1,
        .constraint = scope == SCOPE_OWN_JOB ? NULL : options->constraint,
        .plane_size = submission->details.plane_size,
    };
    if (submission->begin && scope != SCOPE_OWN_JOB)
        submission_note(submission, NOTICE_ERROR, "--begin is ignored because nodes are already allocated.");
    if (!check_relative(&draft) || !choose_nodes(&draft))
        return false;
    count_tasks(&draft);
    choose_exactness(&draft);
    if (!choose_gres(&draft))
        return false;
    choose_distribution(&draft);
    /* The controller adds tasks for the job's GPUs, after srun has settled the distribution. */
    if (!draft.counts_own_gpus)
        step->tasks = larger_of(step->tasks, product_of(options->tasks_per_gpu, total_gpus(step)));
    /* Of a range of nodes it takes no more than its GPUs can reach. */
    int64_t gpus = step_request_gpus(step, GRES_PER_JOB);
    if (gpus)
        step->max_nodes = larger_of(smaller_of(step->max_nodes, gpus), step->min_nodes);
    widen_for_launcher(&draft);
    describe(&draft);
    return true;
}
