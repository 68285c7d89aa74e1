/* What Slurm's controller reads of a submission before the engine takes over. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/list_search.h"
#include "base/pool.h"
#include "site/companions.h"
#include "slurm/cli/privacy.h"
#include "slurm/lua/plugins.h"
#include "slurm/submit/environment.h"
#include "slurm/submit/plain_plugins.h"
#include "slurm/submit/setters.h"
#include "slurm/submit/values.h"
#include "slurm/text/refusals.h"
#include "slurm/text/times.h"

enum { MAX_FIELD_LENGTH = 1024, MAX_PATH_LENGTH = 4096, DEFAULT_SAMPLE_INTERVAL = 30 };

/* ---- Options that only Slurm has ---- */

static bool has_long_field(const struct submission *submission, const struct site *site, const char *script)
{
    const struct request *request = &submission->request;
    const char *const fields[] = {
        request->name,        request->account,         request->qos, request->comment, request->mail_user,
        request->reservation, submission->details.wckey};
    const char *const paths[] = {request->input, request->output, request->error, request->work_dir};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i] && strlen(fields[i]) > MAX_FIELD_LENGTH)
            return true;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i] && strlen(paths[i]) > MAX_PATH_LENGTH)
            return true;
    return script && (int64_t)strlen(script) > site->max_script_size;
}

static bool batch_is_within_constraint(const struct submission *submission)
{
    struct strings wanted = strings_split(submission->details.batch_features, "&|");
    struct strings offered =
        strings_split(text_or(submission->request.preference, submission->request.constraint), "&|,()[]*");
    list_each(feature, &wanted)
        if (!strings_contain(&offered, *feature))
            return false;
    return wanted.count > 0 || !submission->details.batch_features;
}

static bool has_valid_tres(const struct slurm_details *details)
{
    struct strings per_task = strings_split(details->tres_per_task, ",");
    list_each(piece, &per_task) {
        const char *cpus = text_after(*piece, "cpu=");
        const char *unit = cpus ? cpus + strspn(cpus, "+0123456789") : "";
        if (text_after(*piece, "license/") || (*unit && !text_is_among(unit, "k m g t p")))
            return false;
    }
    return binding_of_tres_is_valid(details->tres_bind);
}

/* Slurm's words for what is wrong, or NULL. */
static const char *objection(struct submission *submission, const struct site *site, const char *script)
{
    if (has_long_field(submission, site, script))
        return "Pathname of a file, directory or other parameter too long";
    if (!has_valid_tres(&submission->details))
        return "Invalid Trackable RESource (TRES) specification";
    if (submission->details.signal_at_reservation && site->preemption.type == PREEMPT_NOBODY)
        return "Preemption is required but is disabled on this system";
    /* Memory limits rest on sampling, so a job may not be sampled less often than the site's jobs are. */
    int64_t usual = slurm_task_sampling_interval(settings_get(&site->settings, "JobAcctGatherFrequency"),
                                                 DEFAULT_SAMPLE_INTERVAL);
    int64_t interval = slurm_task_sampling_interval(submission->details.accounting_frequency, usual);
    if (usual > 0 && (interval == 0 || interval > usual))
        return "Invalid accounting frequency requested";
    if (!batch_is_within_constraint(submission))
        return "Job --batch option is invalid or not a subset of --constraint";
    if (submission->dependency && text_after_nocase(submission->dependency, "expand:"))
        return "Requested operation not supported on this system";
    return NULL;
}

/* ---- Values that the controller parses ---- */

static bool read_values(struct submission *submission, const struct engine *engine, struct refusal *why)
{
    struct request *request = &submission->request;
    if (submission->begin)
        slurm_time_parse(submission->begin, engine->now, LEAN_FUTURE, &request->begin, NULL);
    if (submission->deadline)
        slurm_time_parse(submission->deadline, engine->now, LEAN_FUTURE, &request->deadline, NULL);
    if (!text_empty(submission->array)) {
        const char *colon = strchr(submission->array, ':');
        submission->details.array_step = colon ? strtoll(colon + 1, NULL, 10) : 0;
        if (request->het_size || !slurm_parse_array(submission->array, engine->site->max_array_size,
                                                    &request->array, &request->throttle))
            return refusal_set(why, REFUSAL_ARRAY, NULL);
    }
    if ((submission->details.nodes_given && request->min_nodes == 0) ||
        node_lists_outnumber_tasks(submission))
        return refusal_set(why, REFUSAL_NODE_COUNT, NULL);
    if (request->het_offset > 0 && !text_empty(submission->details.licenses)) {
        submission_note(submission, NOTICE_ERROR, "%" PRId64 ": license request allowed only on leader job",
                        request->het_offset);
        return refusal_set(why, REFUSAL_LICENSE, submission->details.licenses);
    }
    if (!slurm_parse_licenses(text_or(submission->details.licenses, ""), &request->licenses))
        return refusal_set(why, REFUSAL_LICENSE, NULL);
    /* Slurm finds a malformed dependency when it would find one on a job that it does not know. */
    if (!slurm_parse_dependencies(text_or(submission->dependency, ""), request))
        list_add(&request->dependencies,
                 (struct dependency){.kind = AFTER_SUCCESS, .id = -1, .task = NO_TASK});
    return true;
}

/* ---- Privileges, and the site's script ---- */

static bool check_privileges(struct submission *submission, const struct site *site, struct refusal *why)
{
    struct request *request = &submission->request;
    if (submission->details.reboot && !site_is_administrator(site, request->user)) {
        submission_note(submission, NOTICE_ERROR, "rebooting of nodes is only allowed for admins");
        return refusal_set(why, REFUSAL_WORDED, ACCESS_DENIED);
    }
    if ((request->nice >= 0 && !request->priority) || site_is_operator(site, request->user))
        return true;
    request->priority = 0;
    return request->nice >= 0 || refusal_set(why, REFUSAL_NICE, NULL);
}

bool submission_screen(struct submission *submission, struct engine *engine, struct strings *environment,
                       struct script_answer *answer, struct refusal *why)
{
    struct request *request = &submission->request;
    *answer = (struct script_answer){0};
    if (!request->work_dir)
        request->work_dir = request->submit_dir;
    if (!check_privileges(submission, engine->site, why) ||
        !plain_plugins_admit(engine->site, BEFORE_LUA, request, why))
        return false;
    if (site_companion(engine->site, JOB_SUBMIT_SCRIPT)) {
        if (submission->begin)
            slurm_time_parse(submission->begin, engine->now, LEAN_FUTURE, &request->begin, NULL);
        *answer = job_submit_run(engine, submission, environment);
        submission->is_screened = true;
    }
    return answer->refusal ? refusal_set(why, REFUSAL_WORDED, answer->refusal)
                           : plain_plugins_admit(engine->site, AFTER_LUA, request, why);
}

/* The script changes what the controller was sent, and not what srun goes on to ask of the job. So this gives
 * the submission to go on with, or NULL. `payload` may be NULL. */
static struct submission *screen(struct submission *submission, struct engine *engine,
                                 struct payload *payload, struct refusal *why)
{
    struct script_answer answer;
    struct strings environment = {0};
    if (submission->is_screened)
        return submission;
    if (!site_companion(engine->site, JOB_SUBMIT_SCRIPT))
        return submission_screen(submission, engine, NULL, &answer, why) ? submission : NULL;
    bool is_batch = submission->submitter == SUBMITTER_SBATCH, has_own = payload && payload->script;
    if (is_batch && !has_own && !submission->export_file)
        export_environment(submission, &environment);
    struct submission *sent = pool_new(struct submission);
    *sent = *submission;
    bool passes = submission_screen(sent, engine,
                                    has_own    ? &payload->environment
                                    : is_batch ? &environment
                                               : NULL,
                                    &answer, why);
    const char *label = sent->request.het_size ? text_format("%" PRId64 ": ", sent->request.het_offset) : "";
    list_each(message, &answer.messages)
        submission_note(sent, NOTICE_SITE, "%s%s", label, *message);
    if (answer.trouble)
        submission_note(sent, NOTICE_ERROR, "job_submit/lua: %s", answer.trouble);
    submission->notices = sent->notices;
    submission->has_site_memory = sent->request.memory_basis != submission->request.memory_basis;
    if (has_own)
        payload->script = sent->script;
    return passes ? sent : NULL;
}

/* ---- The whole ---- */

static bool complete_request(struct submission *submission, struct engine *engine, const char *script,
                             struct refusal *why)
{
    struct request *request = &submission->request;
    const char *words = objection(submission, engine->site, script);
    if (words)
        return refusal_set(why, REFUSAL_WORDED, words);
    if (!read_values(submission, engine, why)) {
        /* The controller comes to these late: a wrong partition or account is reported first. */
        struct refusal earlier;
        if (why->kind != REFUSAL_ARRAY && !engine_dry_run(engine, request, &earlier))
            *why = earlier;
        return false;
    }
    slurm_details_store(request, &submission->details);
    return true;
}

/* Takes back the notices of what was sent. */
static struct job *answer_with(struct submission *submission, const struct submission *sent, struct job *job)
{
    if (sent)
        submission->notices = sent->notices;
    if (!job)
        submission_mark_refused(submission);
    return job;
}

struct job *submission_submit(struct submission *submission, struct engine *engine,
                              const struct payload *payload, struct refusal *why)
{
    struct payload own = payload ? *payload : (struct payload){0};
    struct submission *sent = screen(submission, engine, &own, why);
    struct job *job = sent && complete_request(sent, engine, own.script, why)
                          ? engine_submit(engine, &sent->request, &own, why)
                          : NULL;
    if (job && sent->admin_comment) {
        job->admin_comment = sent->admin_comment;
        engine_annotate(engine, job);
    }
    return answer_with(submission, sent, job);
}

static struct job *dry_run(struct submission *submission, struct engine *engine, const char *script,
                           bool heeds_hold, struct refusal *why)
{
    struct submission *sent = screen(submission, engine, NULL, why);
    if (sent)
        sent->request.held &= heeds_hold;
    bool is_complete = sent && complete_request(sent, engine, script, why);
    return answer_with(submission, sent, is_complete ? engine_dry_run(engine, &sent->request, why) : NULL);
}

struct job *submission_dry_run(struct submission *submission, struct engine *engine, const char *script,
                               struct refusal *why)
{
    return dry_run(submission, engine, script, true, why);
}

const struct forecast *submission_forecast(struct submission *submission, struct engine *engine)
{
    struct refusal why;
    struct job *job = dry_run(submission, engine, NULL, false, &why);
    /* --test-only overlooks the count in a constraint such as "intel*2". */
    const char *constraint = job ? job->request.constraint : NULL;
    if (constraint && !strpbrk(constraint, "&|[("))
        job->request.constraint = text_slice(constraint, strcspn(constraint, "*"));
    const struct forecast *planned = job ? forecast_of(engine, job) : NULL;
    if (planned)
        return planned;
    if (job)
        refusal_set(&why, REFUSAL_NODE_CONFIGURATION, NULL);
    submission_mark_refused(submission);
    const char *detail = slurm_refusal_test_detail(&why);
    if (detail)
        submission_note(submission, NOTICE_ERROR, "%s", detail);
    submission_stop(submission, NOTICE_BARE, STATUS_FAILURE, "allocation failure: %s",
                    slurm_refusal_text(&why));
    return NULL;
}

bool submission_test(struct submission *submission, struct engine *engine)
{
    const struct forecast *forecast = submission_forecast(submission, engine);
    if (!forecast)
        return false;
    submission_note(submission, NOTICE_INFO,
                    "Job %" PRId64 " to start at %s using %" PRId64 " processors on nodes %s in partition %s",
                    engine_take_id(engine), slurm_time_text(forecast->start_time, engine->now),
                    forecast->allocation.tres.cpus, forecast->allocation.node_names,
                    forecast->allocation.partition);
    if (forecast->preempts.count)
        submission_note(submission, NOTICE_INFO, "  Preempts: %s",
                        list_join(id, &forecast->preempts, ",", text_of_number(*id)));
    return true;
}
