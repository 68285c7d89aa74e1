/* Options about layout, frequencies and profiling. Nothing here is throttled or sampled, but a value that
 * Slurm refuses is refused. */
#include "slurm/submit/setters.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static struct slurm_details *details_of(void *target)
{
    return &((struct submission *)target)->details;
}

/* ---- --distribution ---- */

/* How tasks are dealt to nodes, sockets and cores. A level that is left empty takes its default. */
static bool is_layout(const char *text)
{
    struct strings levels = strings_fields(text, ':');
    if (levels.count > 1 && !*levels.items[levels.count - 1])
        levels.count--;
    for (size_t i = 0; i < levels.count; i++)
        if (*levels.items[i] &&
            !text_is_among(levels.items[i], i == 0 ? "* block cyclic" : "* block cyclic fcyclic"))
            return false;
    return levels.count <= 3 && text[strspn(text, ":")];
}

static bool set_plane(struct submission *submission, const char *rest)
{
    const char *size = *rest == '=' ? rest + 1 : text_or(getenv("SLURM_DIST_PLANESIZE"), "");
    int64_t *plane = &submission->details.plane_size;
    if (text_to_number(size + strspn(size, " "), plane) && *plane > 0 && *plane <= INT_MAX)
        return true;
    return submission_fail(submission, STATUS_BAD_OPTION, "Invalid plane size or size not specified");
}

/* A plane, or a layout and then whether to pack. */
bool submit_set_distribution(const struct option_row *row, const char *value, void *target)
{
    const char *plane = text_after_nocase(value, "plane"), *comma = strchr(value, ',');
    const char *layout = text_slice(value, strcspn(value, ","));
    details_of(target)->plane_size = 0;
    if (plane)
        return set_plane(target, plane) && option_set_text(row, value, target);
    if (comma && comma[1] && !text_is_among(comma + 1, "pack nopack"))
        return false;
    return (text_is_among(layout, "pack nopack arbitrary hostfile") || is_layout(layout)) &&
           option_set_text(row, value, target);
}

/* ---- --acctg-freq and --profile ---- */

/* The number that `text` starts with, or -1. */
static int64_t leading_interval(const char *text)
{
    char *end = NULL;
    int64_t seconds = text ? strtoll(text, &end, 10) : -1;
    return end == text ? -1 : seconds;
}

static int64_t interval_for(const char *list, const char *kind)
{
    const char *key = text_format("%s=", kind), *found = strstr(text_lower(list), key);
    return leading_interval(found ? found + strlen(key) : NULL);
}

int64_t slurm_task_sampling_interval(const char *list)
{
    return leading_interval(list) >= 0 || !list ? leading_interval(list) : interval_for(list, "task");
}

bool submit_set_accounting_frequency(const struct option_row *row, const char *value, void *target)
{
    struct strings parts = strings_split(value, ",");
    list_each(part, &parts)
        if (slurm_task_sampling_interval(*part) < 0 && interval_for(*part, "energy") < 0 &&
            interval_for(*part, "network") < 0 && interval_for(*part, "filesystem") < 0)
            return submission_fail(target, STATUS_BAD_OPTION, "Invalid --acctg-freq specification: %s",
                                   *part);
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

/* Slurm knows a name by its first letters. */
struct frequency_name {
    const char *start, *name;
};

/* From the lowest, as Slurm orders them; all are above any number. */
static const struct frequency_name levels[] = {{"lo", "Low"},      {"med", "Medium"},    {"hi", "High"},
                                               {"him1", "Highm1"}, {"highm1", "Highm1"}, {0}};
static const struct frequency_name governors[] = {{"co", "Conservative"},
                                                  {"onde", "OnDemand"},
                                                  {"perf", "Performance"},
                                                  {"pow", "PowerSave"},
                                                  {"sche", "SchedUtil"},
                                                  {"user", "UserSpace"},
                                                  {0}};

static const struct frequency_name *name_in(const struct frequency_name *names, const char *text)
{
    const struct frequency_name *found = NULL;
    for (; text && names->start; names++)
        if (text_after_nocase(text, names->start))
            found = names;
    return found;
}

struct frequency {
    const char *text; /* NULL if it is invalid */
    int64_t rank;
};

static struct frequency parse_frequency(struct submission *submission, const char *text)
{
    const struct frequency_name *level = name_in(levels, text);
    char *end;
    if (level)
        return (struct frequency){level->name, INT64_C(1) + UINT32_MAX + (level - levels)};
    uint32_t kilohertz = (uint32_t)strtoull(text, &end, 10);
    if (*end)
        submission_note(submission, NOTICE_ERROR, "unrecognized --cpu-freq argument \"%s\"", text);
    return (struct frequency){*end || !kilohertz ? NULL : text_of_number(kilohertz), kilohertz};
}

/* LOW[-HIGH][:GOVERNOR], as typed. A part that is not there is NULL. */
struct frequency_parts {
    const char *low, *high, *governor;
};

static struct frequency_parts split_frequency(const char *value)
{
    const char *dash = strchr(value, '-'), *colon = strchr(dash ? dash : value, ':');
    const char *range = colon ? text_slice(value, (size_t)(colon - value)) : value;
    return (struct frequency_parts){text_slice(range, strcspn(range, "-")),
                                    dash ? range + (dash - value) + 1 : NULL, colon ? colon + 1 : NULL};
}

static const char *parse_frequency_range(struct submission *submission, struct frequency_parts parts)
{
    struct frequency low = parse_frequency(submission, parts.low);
    struct frequency high = low.text && parts.high ? parse_frequency(submission, parts.high) : low;
    const struct frequency_name *governor = name_in(governors, parts.governor);
    if (!high.text)
        return NULL;
    if (low.rank > high.rank)
        submission_note(submission, NOTICE_ERROR, "min cpu-frec (%s) must be < max cpu-freq (%s)", parts.low,
                        parts.high);
    else if (!parts.high && *parts.governor)
        submission_note(submission, NOTICE_ERROR, "gov on cpu-frec (%s) illegal without max", parts.governor);
    else if (!governor)
        submission_note(submission, NOTICE_ERROR, "illegal governor: %s on --cpu-freq", parts.governor);
    else if (text_equal(governor->name, "UserSpace"))
        submission_note(submission, NOTICE_ERROR,
                        "%s governor does not support a range. Please specify only one value for the desired "
                        "frequency (p1) or choose a different governor.",
                        parts.governor);
    else
        return text_format("%s-%s:%s", low.text, high.text, governor->name);
    return NULL;
}

/* As scontrol shows it, or NULL. */
static const char *parse_cpu_frequency(struct submission *submission, struct frequency_parts parts)
{
    const struct frequency_name *governor = name_in(governors, parts.low);
    if (!governor && !parse_frequency(submission, parts.low).text)
        return NULL;
    if (governor && parts.governor)
        submission_note(submission, NOTICE_ERROR, "governor cannot be specified twice %s{-}:%s in --cpu-freq",
                        parts.low, parts.governor);
    else if (parts.governor)
        return parse_frequency_range(submission, parts);
    else if (parts.high)
        submission_note(
            submission, NOTICE_ERROR,
            "You must explicitly choose a governor when defining a range. Please specify only one "
            "value for the desired frequency (p1) or choose a specific governor (p3).");
    else
        return governor ? governor->name : parse_frequency(submission, parts.low).text;
    return NULL;
}

bool submit_set_cpu_frequency(const struct option_row *row, const char *value, void *target)
{
    struct frequency_parts parts = split_frequency(value);
    const struct frequency_name *governor = name_in(governors, text_or(parts.governor, value));
    const char *text = parse_cpu_frequency(target, parts);
    /* The others are not among Slurm's default CpuFreqGovernors. */
    if (text && governor && !text_is_among(governor->name, "OnDemand Performance UserSpace"))
        return submission_fail(target, STATUS_BAD_OPTION, "governor of %s is not allowed in slurm.conf",
                               value);
    return text && option_set_text(row, text, target);
}

/* ---- GPUs ---- */

static bool is_gpu_frequency(const char *text)
{
    int64_t megahertz;
    if (text_is_digits(text))
        return text_to_number(text, &megahertz);
    return text_is_among(text, "low medium high highm1") && text_equal(text, text_lower(text));
}

bool submit_set_gpu_frequency(const struct option_row *row, const char *value, void *target)
{
    struct strings parts = strings_split(value, ",");
    bool is_valid = *value;
    list_each(part, &parts)
        is_valid &=
            text_equal(*part, "verbose") || is_gpu_frequency(text_or(text_after(*part, "memory="), *part));
    if (!is_valid)
        return submission_fail(target, STATUS_BAD_OPTION, "Invalid --gpu-freq argument: gpu:%s", value);
    details_of(target)->tres_frequency = text_format("gpu:%s", value);
    return option_set_text(row, value, target);
}

bool submit_set_gres_flags(const struct option_row *row, const char *value, void *target)
{
    static const char *const opposites[][2] = {{"disable-binding", "enforce-binding"},
                                               {"one-task-per-sharing", "multiple-tasks-per-sharing"}};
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
    for (size_t i = 0; i < COUNT_OF(opposites); i++)
        if (strings_contain(&flags, opposites[i][0]) && strings_contain(&flags, opposites[i][1]))
            return submission_fail(target, STATUS_BAD_OPTION,
                                   "Invalid --gres-flags combo: %s and %s are mutually exclusive.",
                                   opposites[i][0], opposites[i][1]);
    *(struct strings *)option_member(row, target) = flags;
    return true;
}
