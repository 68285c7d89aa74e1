/* Options about binding, frequencies and profiling. Nothing here is bound or throttled, but a value that
 * Slurm refuses is refused. */
#include "slurm/submit/setters.h"

#include <stdlib.h>
#include <string.h>

static struct slurm_details *details_of(void *target)
{
    return &((struct submission *)target)->details;
}

/* ---- --distribution ---- */

static bool is_layout(const char *text)
{
    struct strings levels = strings_fields(text, ':');
    for (size_t i = 0; i < levels.count; i++)
        if (!(i > 0 && !*levels.items[i]) &&
            !text_is_among(levels.items[i], i == 0 ? "* block cyclic" : "* block cyclic fcyclic"))
            return false;
    return levels.count <= 3;
}

static bool set_plane(struct submission *submission, const char *rest)
{
    const char *size = *rest == '=' ? rest + 1 : text_or(getenv("SLURM_DIST_PLANESIZE"), "");
    if (text_to_number(size, &submission->details.plane_size) && submission->details.plane_size > 0)
        return true;
    return submission_fail(submission, STATUS_BAD_OPTION, "Invalid plane size or size not specified");
}

bool submit_set_distribution(const struct option_row *row, const char *value, void *target)
{
    struct strings parts = strings_split(value, ",");
    details_of(target)->plane_size = 0;
    list_each(part, &parts) {
        const char *plane = text_after_nocase(*part, "plane");
        if (plane ? !set_plane(target, plane)
                  : !text_is_among(*part, "pack nopack arbitrary hostfile") && !is_layout(*part))
            return false;
    }
    return parts.count > 0 && option_set_text(row, value, target);
}

/* ---- --acctg-freq and --profile ---- */

bool submit_set_accounting_frequency(const struct option_row *row, const char *value, void *target)
{
    struct strings parts = strings_split(value, ",");
    list_each(part, &parts) {
        const char *equals = strchr(*part, '=');
        const char *kind = equals ? text_slice(*part, (size_t)(equals - *part)) : "task";
        if (!text_is_among(kind, "task energy network filesystem") ||
            !text_is_digits(equals ? equals + 1 : *part))
            return submission_fail(target, STATUS_BAD_OPTION, "Invalid --acctg-freq specification: %s",
                                   *part);
    }
    return option_set_text(row, value, target);
}

bool submit_set_profile(const struct option_row *row, const char *value, void *target)
{
    static const char *const kinds[] = {"Energy", "Lustre", "Network", "Task"};
    const char *typed = text_lower(value);
    struct strings chosen = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strstr(typed, "all") || strstr(typed, text_lower(kinds[i])))
            list_add(&chosen, kinds[i]);
    if (strstr(typed, "none"))
        return option_set_text(row, "None", target);
    if (chosen.count == 0)
        return submission_fail(target, STATUS_BAD_OPTION, "invalid --profile=%s option", value);
    return option_set_text(row, strings_join(&chosen, ","), target);
}

/* ---- --cpu-freq ---- */

static const char *spelled_as_in(const char *text, const char *words)
{
    struct strings list = strings_split(words, " ");
    list_each(word, &list)
        if (text_equal_nocase(text, *word))
            return *word;
    return NULL;
}

static const char *parse_frequency(struct submission *submission, const char *text)
{
    if (text_is_digits(text))
        return text[strspn(text, "0")] ? text : NULL;
    const char *name = spelled_as_in(text, "Low Medium High Highm1");
    if (!name && *text && *text != '-')
        submission_note(submission, NOTICE_ERROR, "unrecognized --cpu-freq argument \"%s\"", text);
    return name;
}

static const char *governor_named(const char *text)
{
    return spelled_as_in(text, "Conservative OnDemand Performance PowerSave SchedUtil UserSpace");
}

static const char *parse_frequency_range(struct submission *submission, const char *range,
                                         const char *governor)
{
    const char *dash = *range ? strchr(range + 1, '-') : NULL;
    const char *low = parse_frequency(submission, dash ? text_slice(range, (size_t)(dash - range)) : range);
    const char *high = low && dash ? parse_frequency(submission, dash + 1) : low;
    if (!high)
        return NULL;
    if (!dash && !governor)
        return low;
    if (!dash)
        submission_note(submission, NOTICE_ERROR, "gov on cpu-frec (%s) illegal without max", governor);
    else if (text_is_digits(low) && text_is_digits(high) && strtoll(low, NULL, 10) > strtoll(high, NULL, 10))
        submission_note(submission, NOTICE_ERROR, "min cpu-frec (%s) must be < max cpu-freq (%s)", low, high);
    else if (!governor)
        submission_note(
            submission, NOTICE_ERROR,
            "You must explicitly choose a governor when defining a range. Please specify only one "
            "value for the desired frequency (p1) or choose a specific governor (p3).");
    else if (!governor_named(governor))
        submission_note(submission, NOTICE_ERROR, "illegal governor: %s on --cpu-freq", governor);
    else
        return text_format("%s-%s:%s", low, high, governor_named(governor));
    return NULL;
}

bool submit_set_cpu_frequency(const struct option_row *row, const char *value, void *target)
{
    const char *colon = strchr(value, ':');
    const char *range = colon ? text_slice(value, (size_t)(colon - value)) : value;
    const char *governor = colon ? colon + 1 : value;
    const char *text = governor_named(value);
    if (!text)
        text = parse_frequency_range(target, range, colon ? governor : NULL);
    /* The others are not among Slurm's default CpuFreqGovernors. */
    if (text && governor_named(governor) && !text_is_among(governor, "OnDemand Performance UserSpace"))
        return submission_fail(target, STATUS_BAD_OPTION, "governor of %s is not allowed in slurm.conf",
                               value);
    return text && option_set_text(row, text, target);
}

/* ---- GPUs ---- */

bool slurm_is_gpu_binding(const char *text)
{
    const char *binding = text_or(text_after_nocase(text, "verbose,"), text);
    const char *colon = strchr(binding, ':');
    if (!colon)
        return text_is_among(binding, "closest none verbose");
    const char *kind = text_slice(binding, (size_t)(colon - binding)), *list = colon + 1;
    if (text_is_among(kind, "single per_task"))
        return text_is_digits(list);
    return text_is_among(kind, "map_gpu mask_gpu") && *list &&
           !list[strspn(list, "0123456789abcdefABCDEFxX*,")];
}

bool submit_set_gpu_bind(const struct option_row *row, const char *value, void *target)
{
    if (!slurm_is_gpu_binding(value))
        return submission_fail(target, STATUS_BAD_OPTION, "Invalid --gpu-bind argument: %s", value);
    return option_set_text(row, value, target);
}

bool submit_set_gpu_frequency(const struct option_row *row, const char *value, void *target)
{
    struct strings parts = strings_split(value, ",");
    bool is_valid = parts.count > 0;
    list_each(part, &parts) {
        const char *level = text_or(text_after_nocase(*part, "memory="), *part);
        is_valid &= text_is_digits(level) || text_is_among(level, "low medium high highm1 verbose");
    }
    if (!is_valid)
        return submission_fail(target, STATUS_BAD_OPTION, "Invalid --gpu-freq argument: gpu:%s", value);
    details_of(target)->tres_frequency = text_format("gpu:%s", value);
    return option_set_text(row, value, target);
}

bool submit_set_gres_flags(const struct option_row *row, const char *value, void *target)
{
    struct submission *submission = target;
    struct strings flags = strings_split(text_lower(value), ",");
    list_each(flag, &flags)
        if (!text_is_among(*flag,
                           "disable-binding enforce-binding one-task-per-sharing multiple-tasks-per-sharing "
                           "allow-task-sharing"))
            return submission_fail(target, STATUS_BAD_OPTION, "Invalid --gres-flags specification: %s",
                                   *flag);
    if (strings_contain(&flags, "allow-task-sharing") && submission->submitter != SUBMITTER_SRUN)
        return submission_fail(target, STATUS_BAD_OPTION,
                               "--gres-flags=allow-task-sharing is only used with srun.");
    if (strings_contain(&flags, "disable-binding") && strings_contain(&flags, "enforce-binding"))
        return submission_fail(target, STATUS_BAD_OPTION,
                               "Invalid --gres-flags combo: disable-binding and enforce-binding are mutually "
                               "exclusive.");
    *(struct strings *)option_member(row, target) = flags;
    return true;
}

/* ---- --mem-bind ---- */

bool submit_set_memory_bind(const struct option_row *row, const char *value, void *target)
{
    struct strings parts = strings_fields(value, ',');
    bool in_list = false;
    list_each(part, &parts) {
        const char *kind = text_slice(*part, strcspn(*part, ":="));
        if (text_is_among(kind, "map_mem mask_mem")) {
            if (strlen(*part) <= strlen(kind) + 1)
                return submission_fail(target, STATUS_BAD_OPTION, "missing list for \"--mem-bind=%s:<list>\"",
                                       kind);
            in_list = true;
        } else if (text_is_among(*part, "v verbose")) {
            *part = "verbose";
        } else if (!text_is_among(*part, "q quiet no none rank local p prefer sort nosort help") &&
                   !(in_list && strspn(*part, "0123456789") > 0)) {
            return submission_fail(target, STATUS_BAD_OPTION, "unrecognized --mem-bind argument \"%s\"",
                                   *part);
        }
    }
    return option_set_text(row, strings_join(&parts, ","), target);
}
