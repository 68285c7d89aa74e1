/* Options about layout, frequencies and profiling. Nothing here is throttled or sampled, but a value that
 * Slurm refuses is refused. */
#include "slurm/submit/setters.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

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

/* A plane, or a layout and then whether to pack. */
bool submit_set_distribution(const struct option_row *row, const char *value, void *target)
{
    const char *plane = text_after_nocase(value, "plane"), *comma = strchr(value, ',');
    const char *layout = text_slice(value, strcspn(value, ","));
    int64_t *plane_size = &((struct submission *)target)->details.plane_size;
    option_set_text(row, value, target);
    *plane_size = 0;
    if (!plane)
        return (!comma || !comma[1] || text_is_among(comma + 1, "pack nopack")) &&
               (text_is_among(layout, "pack nopack arbitrary hostfile") || is_layout(layout));
    const char *size = *plane == '=' ? plane + 1 : text_or(getenv("SLURM_DIST_PLANESIZE"), "");
    return (text_to_number(size + strspn(size, " "), plane_size) && *plane_size > 0 &&
            *plane_size <= INT_MAX) ||
           submission_fail(target, STATUS_BAD_OPTION, "Invalid plane size or size not specified");
}

/* ---- --acctg-freq and --profile ---- */

/* The number after `key`, such as "task=", or -1. With an empty key, the one that the list starts with. */
static int64_t interval_for(const char *list, const char *key)
{
    const char *found = list ? strcasestr(list, key) : NULL;
    const char *number = found ? found + strlen(key) : "";
    char *end;
    int64_t seconds = strtoll(number, &end, 10);
    return end == number ? -1 : seconds;
}

int64_t slurm_task_sampling_interval(const char *list, int64_t fallback)
{
    int64_t seconds = interval_for(list, interval_for(list, "") >= 0 ? "" : "task=");
    return seconds < 0 ? fallback : seconds;
}

bool submit_set_accounting_frequency(const struct option_row *row, const char *value, void *target)
{
    struct strings parts = strings_split(value, ",");
    list_each(part, &parts)
        if (slurm_task_sampling_interval(*part, -1) < 0 && interval_for(*part, "energy=") < 0 &&
            interval_for(*part, "network=") < 0 && interval_for(*part, "filesystem=") < 0)
            return submission_fail(target, STATUS_BAD_OPTION, "Invalid --acctg-freq specification: %s",
                                   *part);
    return option_set_text(row, value, target);
}

bool submit_set_profile(const struct option_row *row, const char *value, void *target)
{
    static const char *const kinds[] = {"Energy", "Lustre", "Network", "Task"};
    struct strings chosen = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcasestr(value, "all") || strcasestr(value, kinds[i]))
            list_add(&chosen, kinds[i]);
    if (strcasestr(value, "none"))
        return option_set_text(row, "None", target);
    if (chosen.count == 0)
        return submission_fail(target, STATUS_BAD_OPTION, "invalid --profile=%s option", value);
    return option_set_text(row, strings_join(&chosen, ","), target);
}

/* ---- --cpu-freq ---- */

/* Slurm knows a name by its first letters. Levels go from the lowest, and all are above any number. */
static const struct setting levels[] = {{"lo", "Low"},      {"med", "Medium"},    {"hi", "High"},
                                        {"him1", "Highm1"}, {"highm1", "Highm1"}, {0}};
static const struct setting governors[] = {{"co", "Conservative"},
                                           {"onde", "OnDemand"},
                                           {"perf", "Performance"},
                                           {"pow", "PowerSave"},
                                           {"sche", "SchedUtil"},
                                           {"user", "UserSpace"},
                                           {0}};

static const struct setting *name_in(const struct setting *names, const char *text)
{
    const struct setting *found = NULL;
    for (; names->name; names++)
        if (text_after_nocase(text, names->name))
            found = names;
    return found;
}

/* As scontrol shows it, or NULL. `rank` is for comparing two. */
static const char *parse_frequency(struct submission *submission, const char *text, int64_t *rank)
{
    const struct setting *level = name_in(levels, text);
    char *end;
    uint32_t kilohertz = (uint32_t)strtoull(text, &end, 10);
    *rank = level ? INT64_C(1) + UINT32_MAX + (level - levels) : kilohertz;
    if (level)
        return level->value;
    if (*end)
        submission_note(submission, NOTICE_ERROR, "unrecognized --cpu-freq argument \"%s\"", text);
    return *end || !kilohertz ? NULL : text_of_number(kilohertz);
}

/* A frequency, a governor, or LOW-HIGH:GOVERNOR. */
bool submit_set_cpu_frequency(const struct option_row *row, const char *value, void *target)
{
    char *low = text_copy(value), *high = strchr(low, '-'), *policy = strchr(high ? high : low, ':');
    if (high)
        *high++ = '\0';
    if (policy)
        *policy++ = '\0';
    const struct setting *governor = name_in(governors, low);
    int64_t low_rank = 0, high_rank = UNLIMITED;
    const char *shown = governor ? governor->value : parse_frequency(target, low, &low_rank);
    if (!shown)
        return false;
    if (governor && policy)
        return submission_fail(target, STATUS_BAD_OPTION,
                               "governor cannot be specified twice %s{-}:%s in --cpu-freq", low, policy);
    if (high && !policy)
        return submission_fail(
            target, STATUS_BAD_OPTION,
            "You must explicitly choose a governor when defining a range. Please specify only one "
            "value for the desired frequency (p1) or choose a specific governor (p3).");
    if (policy) {
        const char *highest = high ? parse_frequency(target, high, &high_rank) : shown;
        governor = name_in(governors, policy);
        if (!highest)
            return false;
        if (low_rank > high_rank)
            return submission_fail(target, STATUS_BAD_OPTION, "min cpu-frec (%s) must be < max cpu-freq (%s)",
                                   low, high);
        if (!high && *policy)
            return submission_fail(target, STATUS_BAD_OPTION, "gov on cpu-frec (%s) illegal without max",
                                   policy);
        if (!governor)
            return submission_fail(target, STATUS_BAD_OPTION, "illegal governor: %s on --cpu-freq", policy);
        if (text_equal(governor->value, "UserSpace"))
            return submission_fail(
                target, STATUS_BAD_OPTION,
                "%s governor does not support a range. Please specify only one value for the desired "
                "frequency (p1) or choose a different governor.",
                policy);
        shown = text_format("%s-%s:%s", shown, highest, governor->value);
    }
    /* The others are not among Slurm's default CpuFreqGovernors. */
    if (governor && !text_is_among(governor->value, "OnDemand Performance UserSpace"))
        return submission_fail(target, STATUS_BAD_OPTION, "governor of %s is not allowed in slurm.conf",
                               value);
    return option_set_text(row, shown, target);
}

/* ---- GPUs ---- */

bool submit_set_gpu_frequency(const struct option_row *row, const char *value, void *target)
{
    struct strings parts = strings_split(value, ",");
    bool is_valid = *value;
    list_each(part, &parts) {
        const char *level = text_or(text_after(*part, "memory="), *part);
        int64_t megahertz;
        is_valid &= text_equal(*part, "verbose") ||
                    (text_is_digits(level) && text_to_number(level, &megahertz)) ||
                    (text_is_among(level, "low medium high highm1") && text_equal(level, text_lower(level)));
    }
    if (!is_valid)
        return submission_fail(target, STATUS_BAD_OPTION, "Invalid --gpu-freq argument: gpu:%s", value);
    ((struct submission *)target)->details.tres_frequency = text_format("gpu:%s", value);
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
