/* scontrol update JobId=... */
#include <string.h>

#include "base/fail.h"
#include "base/users.h"
#include "slurm/cli/console.h"
#include "slurm/scontrol/job_modify.h"
#include "slurm/submit/plain_plugins.h"
#include "slurm/text/ids.h"
#include "slurm/text/refusals.h"

struct job_update {
    struct job_changes changes;
    const char *ids, *user;
    const char *label; /* of the job in hand */
};

/* ---- Reading the command ---- */

/* "Key Value" means "Key=Value", but for the two keys that need no value. */
static struct assignment take_assignment(const struct strings *words, size_t *next)
{
    struct assignment assignment = assignment_parse(words->items[(*next)++]);

    if (assignment.value)
        return assignment;
    if (keyword_matches(assignment.key, "Nice", 2))
        assignment.value = "100";
    else if (keyword_matches(assignment.key, "ResetAccrueTime", 3))
        assignment.value = "";
    else if (*next < words->count)
        assignment.word = assignment.value = words->items[(*next)++];
    return assignment;
}

/* scontrol works a relative limit out itself, from the one job that it has been told of so far. */
static bool check_relative_limit(struct controller *controller, const struct job_update *update)
{
    const struct assignment *limit = job_changes_find(&update->changes, "TimeLimit");
    struct engine *engine = controller->session->engine;
    struct job_ref ref = {0};

    if (!limit || !limit->sign)
        return true;
    if (!update->ids)
        return complain("JobId must precede TimeLimit increment or decrement");
    if (!job_ref_parse(update->ids, &ref))
        return complain("Invalid job ID %s", update->ids);
    return job_ref_keys(engine->store, &ref, 0).count ||
           complain("Could not load state information for job %s: Invalid job id specified", update->ids);
}

static bool read_user(struct job_update *update, const struct site *site, const char *user)
{
    update->user = user;
    return text_is_digits(user) || slurm_user_is_known(site, user) ||
           console_fail("Invalid UserID: %s\nRequest aborted", user);
}

static bool read_update(struct controller *controller, struct job_update *update, const struct strings *words)
{
    const struct engine *engine = controller_read(controller);

    for (size_t next = 0; next < words->count;) {
        struct assignment assignment = take_assignment(words, &next);
        if (!assignment.value)
            return console_fail("Invalid input: %s\nRequest aborted", assignment.word);
        if (keyword_matches(assignment.key, "JobId", 3)) {
            update->ids = assignment.value;
        } else if (keyword_matches(assignment.key, "UserID", 3)) {
            if (!read_user(update, engine->site, assignment.value))
                return false;
        } else if (!job_changes_add(&update->changes, assignment, engine->now) ||
                   !check_relative_limit(controller, update)) {
            return false;
        }
    }
    return update->changes.count || console_fail("No changes specified");
}

/* ---- Changing jobs ---- */

static bool is_resized(const struct request *before, const struct request *after)
{
    return before->min_nodes != after->min_nodes || before->tasks != after->tasks ||
           before->tasks_per_node != after->tasks_per_node || before->cpus_per_task != after->cpus_per_task;
}

static const char *save(struct engine *engine, struct job *job, struct draft *draft)
{
    struct refusal why = {0};

    if (is_resized(&job->request, &draft->request))
        draft->request.stated_cpus = 0;
    slurm_details_store(&draft->request, &draft->details);
    if (!engine->site->keeps_accounts) {
        draft->request.account = job->request.account;
        draft->request.qos = job->request.qos;
    }
    if (!plain_plugins_admit_change(engine->site, &job->request, &draft->request, &why) ||
        !engine_update(engine, job, &draft->request, &why)) {
        if (why.kind == REFUSAL_RULE)
            complain("%s", slurm_refusal_detail(&why));
        return slurm_refusal_text(&why);
    }
    job->admin_comment = draft->admin_comment;
    engine_annotate(engine, job);
    if (draft->holds != job->holds && job_is_active(job))
        engine_set_holds(engine, job, draft->holds);
    return job_misfit_error(engine->site, job);
}

/* As in Slurm, the changes before one that is refused stay. */
static const char *apply_changes(struct controller *controller, struct job *job,
                                 const struct job_changes *changes, bool names_tasks)
{
    struct engine *engine = controller->session->engine;
    struct draft draft = {
        .request = job->request,
        .details = slurm_details_of(&job->request),
        .admin_comment = job->admin_comment,
        .holds = job->holds,
        .job = job,
        .site = engine->site,
        .now = engine->now,
        .is_operator = controller_is_operator(controller),
        .is_administrator = session_is_administrator(controller->session),
        .names_tasks = names_tasks,
    };

    list_each(change, changes) {
        struct draft before = draft;
        const char *error = job_change_apply(change, &draft);
        if (error)
            return change == changes->items ? error : text_or(save(engine, job, &before), error);
    }
    return save(engine, job, &draft);
}

const char *update_along_with_hold(struct controller *controller, struct job *job, bool releases)
{
    struct job_changes changes = {0};

    job_changes_add(&changes, assignment_parse(releases ? "Priority=4294967295" : "Priority=0"), 0);
    const char *error = job_modify_screen(controller, job, &changes, true);
    job_changes_drop(&changes, "Priority");
    return error || !changes.count ? error : apply_changes(controller, job, &changes, false);
}

static const char *change_job(struct controller *controller, struct job *job, const void *context)
{
    const struct job_update *update = context;
    struct job_changes changes = update->changes;

    if (!controller_may_change(controller, job))
        return "Invalid user id";
    if (!job_is_active(job))
        return job->array_id && job_changes_find(&update->changes, "ArrayTaskThrottle")
                   ? NULL
                   : "Job has already finished";
    const char *error = job_modify_screen(controller, job, &changes, false);
    return error ? error : apply_changes(controller, job, &changes, strchr(update->label, '_'));
}

/* Without a JobId, the new name also selects the jobs, those that have just ended included. */
static struct strings labels_by_name(const struct engine *engine, const struct job_update *update)
{
    const char *name = job_changes_find(&update->changes, "JobName")->value;
    struct job_filter filter = {.name = name, .ended_since = engine_remembers_since(engine)};
    int64_t owner = 0;

    if (update->user && !text_to_number(update->user, &owner))
        owner = user_id(update->user);
    struct strings labels = job_labels_of(engine->store, &filter, update->user ? &owner : NULL);
    if (!labels.count)
        complain("No jobs with %sname '%s'",
                 update->user ? text_format("user ID %s and ", text_of_number(owner)) : "", name);
    return labels;
}

bool update_job(struct controller *controller, const struct strings *words)
{
    struct job_update update = {0};

    if (!read_update(controller, &update, words))
        return false;
    if (!update.ids && !job_changes_find(&update.changes, "JobName"))
        return console_fail("slurm_update error: Invalid job id specified");
    struct strings labels =
        update.ids ? job_refs_split(update.ids) : labels_by_name(controller->session->engine, &update);
    bool succeeded = update.ids || labels.count;
    list_each(label, &labels) {
        update.label = *label;
        succeeded &= act_on_jobs(
            controller, *label,
            &(struct job_order){change_job, &update, REPORT_ERRORS, true, .keeps_part = true}, NULL);
    }
    return succeeded;
}
