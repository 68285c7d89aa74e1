/* What is worth saying about a request that the site takes. */
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/list_search.h"
#include "engine/admission/site_rules.h"
#include "report/check/body.h"
#include "report/table.h"

enum { LOW_DEFAULT_TIME = 30 * MINUTE, USUAL_LAST_TASK = 1000 };

static bool is_users_choice(struct origin origin)
{
    return origin.kind != ORIGIN_DEFAULT && origin.kind != ORIGIN_RULE;
}

static void check_idle_share(struct script_check *check, const struct request *submitted,
                             const struct checked_job *job)
{
    if (!job->whole_nodes || job->charge_per_hour <= 0 || check->knows_no_limits)
        return;
    bool counts_gpus = job->asked.gpus > 0;
    int64_t used = counts_gpus ? job->asked.gpus : job->asked.cpus;
    int64_t held = counts_gpus ? job->granted.gpus : job->usable_cpus;
    if (used >= held)
        return;
    const struct origin *origins = submitted->origins;
    bool is_asked_for = submitted->sharing == SHARING_EXCLUSIVE;
    enum aspect blamed = is_asked_for                             ? ASPECT_SHARING
                         : is_users_choice(origins[ASPECT_NODES]) ? ASPECT_NODES
                         : counts_gpus                            ? ASPECT_GPUS
                                                                  : ASPECT_CPUS;
    check_say(
        check, check_line_of(origins[blamed]), is_asked_for ? SEVERITY_NOTE : SEVERITY_WARNING, "whole-nodes",
        "the job is charged for %" PRId64 " whole node%s, with %" PRId64 " %s, but asks for only %" PRId64
        "; fill %s, or %s",
        job->granted.nodes, job->granted.nodes == 1 ? "" : "s", held, counts_gpus ? "GPUs" : "CPUs", used,
        job->granted.nodes == 1 ? "it" : "them", is_asked_for ? "drop --exclusive" : "ask for less");
}

void check_add_job(struct script_check *check, const struct request *submitted, struct checked_job job)
{
    list_add(&check->jobs, job);
    if (!is_users_choice(submitted->origins[ASPECT_TIME]) && job.partition &&
        job.time_limit <= LOW_DEFAULT_TIME)
        check_say(check, 1, SEVERITY_WARNING, "low-default-time",
                  "no time limit is given, so the job is killed after the default of %" PRId64
                  " minutes in %s; ask for the time that it needs with %s",
                  job.time_limit / MINUTE, job.partition, check->hooks->time_option);
    check_idle_share(check, submitted, &job);
    struct strings advice = policy_advice(check->engine->site, submitted, check_loaded_modules(check));
    list_each(text, &advice)
        check_say(check, 1, SEVERITY_WARNING, "site-advice", "%s", *text);
}

void check_assume(struct script_check *check, enum assumption_kind kind, const char *name,
                  struct origin origin)
{
    if (name && !list_any(each, &check->assumptions,
                          each->assumption.kind == kind && text_equal(each->assumption.name, name)))
        list_add(&check->assumptions, (struct checked_assumption){{kind, name}, origin});
}

/* "2 nodes of 128 CPUs, 4 GPUs and 200G". */
static const char *size_of(const struct script_check *check, const struct checked_job *job)
{
    const struct request *request = &job->job->request;
    const struct tres *asked = &job->asked;
    int64_t nodes = larger_of(asked->nodes, 1), cpus = divide_up(asked->cpus, nodes);
    struct strings parts = {0};

    if (cpus > 1)
        list_add(&parts, text_format("%" PRId64 " %s", cpus, check->hooks->cpus));
    if (request->threads_per_core > 1)
        list_add(&parts, text_format("%" PRId64 " threads a core", request->threads_per_core));
    if (asked->gpus)
        list_add(&parts, counted(divide_up(asked->gpus, nodes), "GPU"));
    if (is_users_choice(request->origins[ASPECT_MEMORY]) && (request->memory || request->min_slots))
        list_add(&parts, size_text((double)divide_up(asked->memory, nodes), UNIT_MEGA, NULL));
    if (request->tmp_disk)
        list_add(&parts, text_format("%s of disk", size_text((double)request->tmp_disk, UNIT_MEGA, NULL)));
    if (nodes == 1 && !parts.count && !job->whole_nodes)
        return NULL;
    return text_format("%s%s%s", counted(nodes, job->whole_nodes ? "whole node" : "node"),
                       parts.count ? " of " : "", strings_join(&parts, ", "));
}

void check_assume_growth(struct script_check *check, const struct checked_job *job, check_locator *locate,
                         const void *submission)
{
    const struct request *request = &job->job->request;
    const struct origin *origins = request->origins;
    struct assumptions grown = growth_assumptions(check->engine);
    bool is_size_assumed = check->knows_no_limits;

    list_each(each, &grown) {
        is_size_assumed |= each->kind == ASSUMED_SIZE;
        if (each->name)
            check_assume(check, each->kind, each->name, locate(submission, each));
    }
    enum aspect sized = ASPECT_NODES;
    while (sized < ASPECT_MEMORY && !is_users_choice(origins[sized]))
        sized++;
    if (is_size_assumed)
        check_assume(check, ASSUMED_SIZE, size_of(check, job), origins[sized]);
    if (check->knows_no_limits && is_users_choice(origins[ASPECT_TIME]))
        check_assume(check, ASSUMED_TIME, duration_clock(job->time_limit), origins[ASPECT_TIME]);
    if (check->knows_no_limits && request->array.count && ranges_last(&request->array) > USUAL_LAST_TASK)
        check_assume(check, ASSUMED_ARRAY, text_format("up to %" PRId64, ranges_last(&request->array)),
                     locate(submission, &(struct assumption){ASSUMED_ARRAY, ""}));
}

const char *check_missing_folder(const char *path, char placeholder)
{
    const char *varying = strchr(path, placeholder);
    const char *fixed = varying ? text_slice(path, (size_t)(varying - path)) : path;
    const char *slash = strrchr(fixed, '/');
    struct stat status;
    if (!slash || slash == fixed)
        return NULL;
    const char *folder = text_slice(fixed, (size_t)(slash - fixed));
    return stat(folder, &status) == 0 && S_ISDIR(status.st_mode) ? NULL : folder;
}

const char *check_amount_text(const struct limit *limit, int64_t amount)
{
    static const char *const units[] = {
        [TRES_CPU] = "CPUs", [TRES_NODE] = "nodes", [TRES_GPU] = "GPUs", [TRES_OTHER] = NULL};
    if (limit->measure == MEASURE_WALL)
        return duration_clock(amount);
    if (limit->measure == MEASURE_RUNNING_JOBS || limit->measure == MEASURE_SUBMITTED_JOBS)
        return counted(amount, limit->measure == MEASURE_RUNNING_JOBS ? "running job" : "submitted job");
    if (limit->measure == MEASURE_TRES_MINUTES || limit->measure == MEASURE_TRES_RUN_MINUTES)
        return text_format("%" PRId64 " %s minutes", amount, limit->resource_name);
    if (limit->resource == TRES_MEMORY)
        return text_format("%s of memory", size_text((double)amount, UNIT_MEGA, NULL));
    return text_format("%" PRId64 " %s", amount, text_or(units[limit->resource], limit->resource_name));
}
