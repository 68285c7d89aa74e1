/* The submitter's soft limits and nice value travel to the node in variables, as on Slurm. */
#include <sys/resource.h>

#include "machine/inheritance.h"
#include "slurm/submit/environment.h"

#define NICE_VARIABLE "SLURM_PRIO_PROCESS"

enum { MEGABYTE = 1 << 20, NICEST = 19 };

static const struct limit_row {
    const char *name;
    int resource;
} rows[] = {
    {"AS", RLIMIT_AS},       {"CORE", RLIMIT_CORE},       {"CPU", RLIMIT_CPU},       {"DATA", RLIMIT_DATA},
    {"FSIZE", RLIMIT_FSIZE}, {"MEMLOCK", RLIMIT_MEMLOCK}, {"NOFILE", RLIMIT_NOFILE}, {"NPROC", RLIMIT_NPROC},
    {"RSS", RLIMIT_RSS},     {"STACK", RLIMIT_STACK},
};

static const char *variable_of(const struct limit_row *row)
{
    return text_format("SLURM_RLIMIT_%s", row->name);
}

static bool is_named(const struct limit_row *row, const char *name)
{
    return text_equal(row->name, text_or(text_after(name, "RLIMIT_"), name));
}

const char *propagation_bad_name(const char *list)
{
    if (text_equal(list, "ALL") || text_equal(list, "NONE"))
        return NULL;
    struct strings names = strings_split(list, ",");
    list_each(name, &names) {
        bool is_known = false;
        for (size_t index = 0; index < COUNT_OF(rows); index++)
            is_known |= is_named(&rows[index], *name);
        if (!is_known)
            return *name;
    }
    return NULL;
}

static bool is_listed(const struct limit_row *row, const char *list)
{
    struct strings names = strings_split(list, ",");
    list_each(name, &names) {
        if (is_named(row, *name))
            return true;
    }
    return text_empty(list) || text_equal(list, "ALL");
}

void propagation_pack(struct strings *environment, const char *list, const struct site *site)
{
    const char *spared = list ? NULL : settings_get(&site->settings, "PropagateResourceLimitsExcept");
    list = text_or(list, settings_get(&site->settings, "PropagateResourceLimits"));
    for (const struct limit_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (spared ? !is_listed(row, spared) : is_listed(row, list))
            env_set_number(environment, variable_of(row), inheritance_soft_limit(row->resource));
    }
    env_set_number(environment, NICE_VARIABLE, getpriority(PRIO_PROCESS, 0));
}

struct process_limits propagation_take_limits(struct strings *environment, int64_t memory)
{
    struct process_limits limits = {0};
    for (const struct limit_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        const char *variable = variable_of(row);
        int64_t soft;
        if (text_to_number(text_or(env_get(environment, variable), ""), &soft) && soft >= 0)
            list_add(&limits, (struct process_limit){row->resource, soft, UNLIMITED});
        env_unset(environment, variable);
    }
    if (memory > 0)
        list_add(&limits, (struct process_limit){RLIMIT_RSS, product_of(memory, MEGABYTE), UNLIMITED});
    return limits;
}

int propagation_nice(const struct strings *environment, const struct site *site)
{
    const char *mode = text_or(settings_get(&site->settings, "PropagatePrioProcess"), "0");
    int64_t nice;
    if (text_equal(mode, "0") || !text_to_number(text_or(env_get(environment, NICE_VARIABLE), ""), &nice))
        return 0;
    /* With 2, a job is always nicer than the node's daemon. */
    return (int)smaller_of(larger_of(nice, text_equal(mode, "2") ? 1 : 0), NICEST);
}
