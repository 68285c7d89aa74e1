/* --tres-per-task against -c, --gpus-per-task and --cpus-per-gpu, each of which may come from a variable. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "slurm/submit/setters.h"

/* A resource that has both an option of its own and a place in --tres-per-task. */
struct twin {
    const char *option, *variable, *tres;
};

static const struct twin cpus = {"cpus-per-task", "SLURM_CPUS_PER_TASK", "cpu"};
static const struct twin gpus = {"gpus-per-task", "SLURM_GPUS_PER_TASK", "gres/gpu"};

static const char *name_in(const char *piece)
{
    return text_slice(piece, strcspn(piece, ":="));
}

/* "v100:2", "cpu=2" or "2". */
static int64_t count_in(const char *text)
{
    const char *count = text + strlen(text);
    while (count > text && !strchr(":=", count[-1]))
        count--;
    return smaller_of(strtoll(count, NULL, 10), INT32_MAX);
}

static const char **piece_of(const struct strings *pieces, const struct twin *twin)
{
    list_each(piece, pieces)
        if (text_equal_nocase(name_in(*piece), twin->tres))
            return piece;
    return NULL;
}

static const char *joined(const struct strings *pieces)
{
    return pieces->count ? strings_join(pieces, ",") : NULL;
}

/* NULL takes the resource out. One that is new goes first. */
static void set_piece(struct strings *pieces, const struct twin *twin, const char *text)
{
    const char **old = piece_of(pieces, twin);
    if (old && text) {
        *old = text;
    } else if (old) {
        list_remove(pieces, (size_t)(old - pieces->items));
    } else if (text) {
        struct strings longer = {0};
        list_add(&longer, text);
        list_each(piece, pieces)
            list_add(&longer, *piece);
        *pieces = longer;
    }
}

/* `own` is what the twin's option asks, written as a piece; NULL for none. */
static bool merge(struct submission *submission, struct strings *pieces, const struct twin *twin,
                  const char *own)
{
    const char **piece = piece_of(pieces, twin);
    bool own_is_typed = submission_typed(submission, twin->option);
    bool list_is_typed = submission_typed(submission, "tres-per-task");
    if (!submission_given(submission, twin->option))
        return true;
    if (!piece) {
        set_piece(pieces, twin, own);
    } else if (own_is_typed && list_is_typed) {
        return submission_fatal(submission,
                                "You can not have --tres-per-task=%s= and --%s please use one or the other",
                                twin->tres, twin->option);
    } else if (own_is_typed) {
        set_piece(pieces, twin, own);
        submission_remark(submission,
                          "Updating SLURM_TRES_PER_TASK to %s as --%s takes precedence over the environment "
                          "variables.",
                          text_or(joined(pieces), "(null)"), twin->option);
    } else if (list_is_typed) {
        submission_remark(submission,
                          "Ignoring %s since --tres-per-task=%s= was given as a command line option.",
                          twin->variable, twin->tres);
    } else if (twin == &gpus || count_in(own) != count_in(*piece)) {
        /* Slurm says "cpu" of GPUs too, and refuses them even when the counts agree. */
        return submission_fatal(submission,
                                "%s set by two different environment variables %s=%" PRId64
                                " != SLURM_TRES_PER_TASK=cpu=%" PRId64,
                                twin->option, twin->variable, count_in(text_or(own, "")), count_in(*piece));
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

static bool check_names(struct submission *submission, const struct strings *pieces)
{
    list_each(piece, pieces) {
        const char *name = name_in(*piece);
        if ((*piece)[strlen(name)] && !text_equal_nocase(name, "cpu") && !text_after(name, "gres/") &&
            !text_after(name, "license/"))
            return submission_fatal(submission, "Invalid TRES for --tres-per-task: %s", name);
    }
    return true;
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

bool per_task_settle(struct submission *submission)
{
    struct request *request = &submission->request;
    struct strings pieces = strings_split(submission->tres_per_task, ",");
    submission_blame(submission, "tres-per-task");
    if (!check_names(submission, &pieces) ||
        !merge(submission, &pieces, &gpus, gpus_as_piece(submission->gpus_per_task)) ||
        !merge(submission, &pieces, &cpus, text_format("cpu=%" PRId64, request->cpus_per_task)))
        return false;
    const char **cpu_piece = piece_of(&pieces, &cpus);
    if (cpu_piece && (request->cpus_per_task = count_in(*cpu_piece)) <= 0)
        return submission_fatal(submission, "Invalid --tres-per-task=cpu=%" PRId64, request->cpus_per_task);
    if (!choose_cpu_basis(submission, &pieces))
        return false;
    submission->details.tres_per_task = joined(&pieces);
    return true;
}
