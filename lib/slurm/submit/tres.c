/* From the many options for GPUs to the TRES texts that scontrol shows. --tres-per-task is held against -c,
 * --gpus-per-task and --cpus-per-gpu, each of which may come from a variable. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "slurm/submit/setters.h"
#include "slurm/submit/values.h"

/* A resource that has both an option of its own and a place in --tres-per-task. */
struct task_resource {
    const char *option, *variable, *tres;
};

static const struct task_resource cpus = {"cpus-per-task", "SLURM_CPUS_PER_TASK", "cpu"};
static const struct task_resource gpus = {"gpus-per-task", "SLURM_GPUS_PER_TASK", "gres/gpu"};

/* "v100:2", "cpu=2" or "2". */
static int64_t count_in(const char *text)
{
    const char *count = text + strlen(text);
    while (count > text && !strchr(":=", count[-1]))
        count--;
    return smaller_of(strtoll(count, NULL, 10), INT32_MAX);
}

static const char **piece_of(const struct strings *pieces, const struct task_resource *resource)
{
    list_each(piece, pieces)
        if (text_equal_nocase(text_slice(*piece, strcspn(*piece, ":=")), resource->tres))
            return piece;
    return NULL;
}

/* NULL takes the resource out. One that is new goes first. */
static void set_piece(struct strings *pieces, const struct task_resource *resource, const char *text)
{
    const char **old = piece_of(pieces, resource);
    if (old && text)
        *old = text;
    else if (old)
        list_remove(pieces, (size_t)(old - pieces->items));
    else if (text)
        list_insert(pieces, 0, text);
}

/* `own` is what the resource's option asks, written as a piece; NULL for none. */
static bool merge(struct submission *submission, struct strings *pieces, const struct task_resource *resource,
                  const char *own)
{
    const char **piece = piece_of(pieces, resource);
    bool own_is_typed = submission_typed(submission, resource->option);
    bool list_is_typed = submission_typed(submission, "tres-per-task");
    if (!submission_given(submission, resource->option))
        return true;
    if (!piece) {
        set_piece(pieces, resource, own);
    } else if (own_is_typed && list_is_typed) {
        return submission_fatal(submission,
                                "You can not have --tres-per-task=%s= and --%s please use one or the other",
                                resource->tres, resource->option);
    } else if (own_is_typed) {
        set_piece(pieces, resource, own);
        submission_remark(submission,
                          "Updating SLURM_TRES_PER_TASK to %s as --%s takes precedence over the environment "
                          "variables.",
                          pieces->count ? strings_join(pieces, ",") : "(null)", resource->option);
    } else if (list_is_typed) {
        submission_remark(submission,
                          "Ignoring %s since --tres-per-task=%s= was given as a command line option.",
                          resource->variable, resource->tres);
    } else if (resource == &gpus || count_in(own) != count_in(*piece)) {
        /* Slurm says "cpu" of GPUs too, and refuses them even when the counts agree. */
        return submission_fatal(submission,
                                "%s set by two different environment variables %s=%" PRId64
                                " != SLURM_TRES_PER_TASK=cpu=%" PRId64,
                                resource->option, resource->variable, count_in(text_or(own, "")),
                                count_in(*piece));
    }
    return true;
}

/* "v100:2" as "gres/gpu:v100=2". */
static const char *gpus_as_piece(const char *text)
{
    if (!text || count_in(text) == 0)
        return NULL;
    const char *colon = strrchr(text, ':');
    const char *type = colon ? text_format(":%s", text_slice(text, (size_t)(colon - text))) : "";
    return text_format("gres/gpu%s=%" PRId64, type, count_in(text));
}

/* What is typed wins over what is inherited; two of a kind exclude each other. */
static bool choose_cpu_basis(struct submission *submission, struct strings *pieces)
{
    struct request *request = &submission->request;
    if (!request->cpus_per_task || !request->cpus_per_gpu)
        return true;
    bool per_gpu_is_typed = submission_typed(submission, "cpus-per-gpu");
    bool (*is_alike)(const struct submission *, const char *) =
        per_gpu_is_typed ? submission_typed : submission_inherited;
    struct strings listed = strings_split(submission->tres_per_task, ",");
    submission_blame(submission, "cpus-per-gpu");
    if (is_alike(submission, cpus.option) ||
        (is_alike(submission, "tres-per-task") && piece_of(&listed, &cpus)))
        return submission_fatal(
            submission, "--cpus-per-task, --tres-per-task=cpu:#, and --cpus-per-gpu are mutually exclusive");
    if (per_gpu_is_typed) {
        submission_remark(submission, "Ignoring cpus_per_task from the environment since --cpus-per-gpu was "
                                      "given as a command line option");
        request->cpus_per_task = 0;
        set_piece(pieces, &cpus, NULL);
    } else {
        submission_remark(submission, "Ignoring SLURM_CPUS_PER_GPU since --cpus-per-task or "
                                      "--tres-per-task=cpu:# given as command line option");
        request->cpus_per_gpu = 0;
    }
    return true;
}

/* "v100:2,1" as "gres/gpu:v100:2,gres/gpu:1". */
static const char *gpus_as_tres(const char *text)
{
    struct strings pieces = strings_split(text, ",");
    list_each(piece, &pieces)
        *piece = text_format("gres/gpu:%s", *piece);
    return pieces.count ? strings_join(&pieces, ",") : NULL;
}

bool resources_describe(struct submission *submission)
{
    struct slurm_details *details = &submission->details;
    struct request *request = &submission->request;
    struct strings pieces = strings_split(submission->tres_per_task, ",");
    submission_blame(submission, "tres-per-task");
    list_each(piece, &pieces) {
        const char *name = text_slice(*piece, strcspn(*piece, ":="));
        if ((*piece)[strlen(name)] && !text_equal_nocase(name, "cpu") && !text_after(name, "gres/") &&
            !text_after(name, "license/"))
            return submission_fatal(submission, "Invalid TRES for --tres-per-task: %s", name);
    }
    if (!merge(submission, &pieces, &gpus, gpus_as_piece(submission->gpus_per_task)) ||
        !merge(submission, &pieces, &cpus, text_format("cpu=%" PRId64, request->cpus_per_task)))
        return false;
    const char **cpu_piece = piece_of(&pieces, &cpus);
    if (cpu_piece && (request->cpus_per_task = count_in(*cpu_piece)) <= 0)
        return submission_fatal(submission, "Invalid --tres-per-task=cpu=%" PRId64, request->cpus_per_task);
    if (!choose_cpu_basis(submission, &pieces))
        return false;
    const char *node_gpus = gpus_as_tres(submission->gpus_per_node);
    const char *gres = slurm_gres_as_tres(text_or(submission->gres, ""));
    details->tres_per_task = pieces.count ? strings_join(&pieces, ",") : NULL;
    details->cpus_per_task_given = request->cpus_per_task != 0;
    details->tres_per_job = gpus_as_tres(submission->gpus);
    details->tres_per_node =
        node_gpus && gres ? text_format("%s,%s", node_gpus, gres) : text_or(node_gpus, gres);
    details->tres_per_socket = gpus_as_tres(submission->gpus_per_socket);
    details->cpus_per_tres =
        request->cpus_per_gpu ? gpus_as_tres(text_of_number(request->cpus_per_gpu)) : NULL;
    details->memory_per_tres =
        request->memory_basis == MEMORY_PER_GPU ? gpus_as_tres(text_of_number(request->memory)) : NULL;
    details->tasks_per_tres = request->tasks_per_gpu ? text_of_number(request->tasks_per_gpu) : NULL;
    bool overrides = submission_typed(submission, "gpu-bind") && !submission_typed(submission, "tres-bind");
    if (submission->gpu_bind && (!details->tres_bind || overrides))
        details->tres_bind = text_format("gres/gpu:%s", submission->gpu_bind);
    return true;
}
