/* What the cluster checks before it takes a job or a change to one. */
#include "sge/submit/submission.h"

#include <ctype.h>
#include <string.h>

#include "base/list_search.h"
#include "engine/admission/growth.h"
#include "sge/names.h"
#include "sge/obstacles.h"
#include "site/resources.h"

enum { MAX_NAME_LENGTH = 512 };

#define UNKNOWN_QUEUE "Job was rejected because job requests unknown queue \"%s\""
#define UNKNOWN_PROJECT "job rejected: the requested project \"%s\" does not exist"

/* ---- Names ---- */

/* A job's name or account; the name of an object of the cell; or a pattern for one. */
enum name_kind { NAME_OF_JOB = 1, NAME_OF_OBJECT = 2, NAME_PATTERN = 4 };

static bool check_object_name(struct sge_inspection *inspection, const char *name, enum name_kind kind)
{
    enum { IN_CELL = NAME_OF_OBJECT | NAME_PATTERN, ANYWHERE = NAME_OF_JOB | IN_CELL };
    static const struct {
        char letter;
        const char *words;
        unsigned kinds;
    } forbidden[] = {
        {'\n', "Return", ANYWHERE},
        {'\t', "Tab", ANYWHERE},
        {'\r', "Carriage return", ANYWHERE},
        {' ', "Space (' ')", IN_CELL},
        {'/', "Slash ('/')", ANYWHERE},
        {':', "Colon (':')", ANYWHERE},
        {'\'', "Quote (''')", IN_CELL},
        {'"', "Double quote ('\"')", IN_CELL},
        {'@', "At ('@')", ANYWHERE},
        {'\\', "Backslash ('\\')", ANYWHERE},
        {'[', "Brackets ('[')", NAME_OF_OBJECT},
        {']', "Brackets (']')", NAME_OF_OBJECT},
        {'{', "Braces ('{')", IN_CELL},
        {'}', "Braces ('}')", IN_CELL},
        {'|', "Pipe ('|')", IN_CELL},
        {'(', "Parenthesis ('(')", IN_CELL},
        {')', "Parenthesis (')')", IN_CELL},
        {',', "Comma (',')", IN_CELL},
        {'*', "Asterisk ('*')", NAME_OF_JOB},
        {'?', "Questionmark ('?')", NAME_OF_JOB},
    };
    if (!name)
        return true;
    if (kind != NAME_OF_JOB && *name == '.')
        return REFUSE(inspection, "Dot ('.') not allowed as first character of objectname");
    for (size_t index = 0; index < COUNT_OF(forbidden); index++) {
        if (forbidden[index].kinds & kind && strchr(name, forbidden[index].letter))
            return REFUSE(inspection, "%s not allowed in objectname", forbidden[index].words);
    }
    /* The real message for these is lost on its way to the command. */
    for (const char *letter = name; *letter; letter++) {
        if (!isgraph((unsigned char)*letter))
            return REFUSE(inspection, SGE_NO_ANSWER);
    }
    return !text_is_among(name, "NONE ALL TEMPLATE") ||
           REFUSE(inspection, "Keyword (\"%s\") not allowed as objectname", text_upper(name));
}

static bool check_name_length(struct sge_inspection *inspection)
{
    const char *name = inspection->draft->request.name;
    if (text_empty(name))
        return REFUSE(inspection, "job rejected cause there is no job_name in the request");
    return strlen(name) <= MAX_NAME_LENGTH ||
           REFUSE(inspection, "job name too long, maximum allowed length is %d characters", MAX_NAME_LENGTH);
}

bool sge_check_name(struct sge_inspection *inspection)
{
    const char *name = inspection->draft->request.name;
    if (isdigit((unsigned char)*name))
        return REFUSE(inspection, "denied: \"%s\" is not a valid object name (cannot start with a digit)",
                      name);
    return check_name_length(inspection) && check_object_name(inspection, name, NAME_OF_JOB);
}

bool sge_check_account(struct sge_inspection *inspection)
{
    return check_object_name(inspection, inspection->draft->details.account, NAME_OF_JOB);
}

bool sge_check_project(struct sge_inspection *inspection)
{
    const struct site *site = inspection->engine->site;
    const char *project = inspection->draft->request.account;
    return !project || site->accepts_any_name || strings_contain(&site->projects, project) ||
           REFUSE(inspection, UNKNOWN_PROJECT, project);
}

/* ---- Paths ---- */

static bool check_paths_given(struct sge_inspection *inspection)
{
    const struct sge_details *details = &inspection->draft->details;
    bool empty = list_any(entry, &details->stdout_paths, !*entry->path) ||
                 list_any(entry, &details->stderr_paths, !*entry->path) ||
                 list_any(entry, &details->stdin_paths, !*entry->path);
    return !empty || REFUSE(inspection, "paths may not be empty strings");
}

static bool check_path_list(struct sge_inspection *inspection, const struct sge_paths *paths)
{
    struct strings hosts = {0};
    list_each(entry, paths) {
        if (entry->host && !sge_check_host(inspection, entry->host))
            return false;
        if (strings_contain_nocase(&hosts, text_or(entry->host, "")))
            return REFUSE(inspection, "ERROR! two files are specified for the same host");
        list_add(&hosts, text_or(entry->host, ""));
    }
    return true;
}

bool sge_check_host(struct sge_inspection *inspection, const char *host)
{
    const struct site *site = inspection->engine->site;
    return site_node_index(site, text_lower(host)) >= 0 || text_equal_nocase(host, site->login_host) ||
           text_equal_nocase(host, "localhost") || (site->grows && growth_is_node_name(host)) ||
           list_any(node, &site->nodes, host_is_called(node->name, host)) ||
           REFUSE(inspection, "can't resolve hostname \"%s\"", host);
}

bool sge_check_paths(struct sge_inspection *inspection)
{
    const struct sge_details *details = &inspection->draft->details;
    return check_paths_given(inspection) && check_path_list(inspection, &details->stdout_paths) &&
           check_path_list(inspection, &details->stdin_paths) &&
           check_path_list(inspection, &details->shells) &&
           check_path_list(inspection, &details->stderr_paths);
}

/* ---- Where it runs ---- */

static bool check_queue_list(struct sge_inspection *inspection, const struct strings *queues)
{
    struct buf complaints = {0};
    list_each(queue, queues) {
        if (**queue != '@' && slots_queue_exists(inspection->engine->site, *queue))
            continue;
        buf_separate(&complaints, "\n");
        if (text_ends_with(*queue, "@"))
            buf_format(&complaints, "No cluster queue or queue instance matches the phrase \"%s\"\n", *queue);
        buf_format(&complaints, UNKNOWN_QUEUE, *queue);
    }
    return complaints.length == 0 || REFUSE(inspection, "%s", buf_text(&complaints));
}

bool sge_check_queues(struct sge_inspection *inspection)
{
    const struct request *request = &inspection->draft->request;
    return check_queue_list(inspection, &request->partitions) &&
           check_queue_list(inspection, &request->preferred_partitions) &&
           check_queue_list(inspection, &request->leader_partitions);
}

bool sge_check_parallel_env(struct sge_inspection *inspection)
{
    const char *pattern = inspection->draft->request.parallel_env;
    return !pattern ||
           list_any(known, &inspection->engine->site->parallel_envs, text_matches(known->name, pattern)) ||
           REFUSE(inspection, "%s parallel environment \"%s\" does not exist",
                  inspection->id ? "denied:" : "job rejected: the requested", pattern);
}

bool sge_check_slots(struct sge_inspection *inspection)
{
    const struct sge_draft *draft = inspection->draft;
    return !draft->request.parallel_env || draft->details.slot_ranges.count == 0 ||
           ranges_first(&draft->details.slot_ranges) > 0 ||
           REFUSE(inspection, "\"job\" rejected: pe range must be greater than zero");
}

bool sge_check_binding(struct sge_inspection *inspection)
{
    const char *flaw = inspection->draft->binding_flaw;
    return !flaw ||
           REFUSE(inspection, "job rejected: binding parameter not consistent with strategy (%s)", flaw);
}

/* ---- What few sites have, and what takes a privilege ---- */

bool sge_check_checkpointing(struct sge_inspection *inspection)
{
    const struct sge_draft *draft = inspection->draft;
    const char *name = draft->request.checkpoint_env;
    if (name)
        return strings_contain(&inspection->engine->site->checkpoint_envs, name) ||
               REFUSE(inspection, "%s checkpointing environment \"%s\" does not exist",
                      inspection->id ? "denied:" : "job rejected: the requested", name);
    const char *when = text_or(draft->details.checkpoint_when, "");
    bool asked = draft->details.checkpoint_interval > 0 || when[strspn(when, "n")];
    return inspection->id || !asked || REFUSE(inspection, "checkpointing denied");
}

bool sge_check_deadline(struct sge_inspection *inspection)
{
    return inspection->draft->details.deadline == 0 || inspection->engine->site->grows ||
           REFUSE(inspection, "job rejected: the user \"%s\" is not a deadline initiation user",
                  inspection->user);
}

/* ---- A whole submission ---- */

/* A refusal this early uses up no job id. */
static bool check_on_arrival(struct sge_inspection *inspection, const struct buf *script)
{
    const struct sge_draft *draft = inspection->draft;
    const struct range *tasks = &draft->details.task_range;
    if (!check_name_length(inspection) || !check_paths_given(inspection) ||
        !check_object_name(inspection, draft->request.account, NAME_OF_OBJECT) ||
        !check_object_name(inspection, draft->request.parallel_env, NAME_PATTERN) ||
        !check_object_name(inspection, draft->request.checkpoint_env, NAME_OF_OBJECT) ||
        !sge_check_account(inspection))
        return false;
    if (draft->is_array && tasks->first <= 0)
        return REFUSE(inspection, "job rejected: 0 is an invalid task id");
    if ((int32_t)tasks->first > (int32_t)tasks->last)
        return REFUSE(inspection, "The input value for an argument is invalid.");
    if (draft->request.throttle && !draft->request.array.count)
        return REFUSE(inspection, "invalid \"task concurrency\" value in job request");
    if (strlen(buf_text(script)) != script->length)
        return REFUSE(inspection, "Script length does not match declared length");
    return script->length > 0 || draft->details.binary || draft->details.login ||
           REFUSE(inspection, "job rejected: no script in your request");
}

static bool check_form(struct sge_inspection *inspection)
{
    const struct request *request = &inspection->draft->request;
    long long most_tasks = inspection->engine->site->max_array_size;
    if (request->leader_partitions.count && !request->parallel_env)
        return REFUSE(inspection,
                      "job rejected: specification of master queue is not allowed for non-parallel jobs");
    if (!sge_check_paths(inspection) || !sge_check_binding(inspection) || !sge_check_name(inspection))
        return false;
    return ranges_size(&request->array) <= most_tasks ||
           REFUSE(inspection, "job rejected: you tried to submit a job with more than %lld tasks",
                  most_tasks);
}

static bool validate(struct sge_inspection *inspection, struct sge_verdict *verdict)
{
    enum sge_validation level = inspection->draft->details.validation;
    if (level == VALIDATE_NONE)
        return true;
    sge_draft_finish(inspection->draft);
    struct engine *engine = inspection->engine;
    struct refusal why = {0};
    struct job *job = engine_dry_run(engine, &inspection->draft->request, &why);
    if (!job) {
        inspection->error = sge_refusal_error(&why);
        return false;
    }
    job->id = engine->cluster.next_id;
    if (sge_verification_sorts(engine, job))
        inspection->draft->request.resources = sge_sorted_resources(&inspection->draft->request.resources);
    const char *unsuitable = sge_verify(engine, job, level);
    if (unsuitable && level != VALIDATE_WARN)
        return REFUSE(inspection, "%s", unsuitable);
    verdict->warning = unsuitable;
    verdict->only_verified = level >= VALIDATE_EMPTY_CLUSTER;
    return !verdict->only_verified;
}

static bool check_needs(struct sge_inspection *inspection, struct sge_verdict *verdict)
{
    const struct sge_draft *draft = inspection->draft;
    if (!sge_check_resources(inspection) || !sge_check_queues(inspection) ||
        !sge_check_parallel_env(inspection) || !sge_check_slots(inspection) ||
        !sge_check_checkpointing(inspection) || !sge_check_project(inspection) ||
        !sge_check_deadline(inspection))
        return false;
    if (draft->reservation && !inspection->engine->site->grows)
        return REFUSE(inspection, "the advance reservation id %lld is invalid",
                      (long long)draft->reservation);
    if (!validate(inspection, verdict))
        return false;
    if (draft->request.nice < 0 && !site_is_operator(inspection->engine->site, inspection->user))
        return REFUSE(inspection, "job rejected: positive submission priority requires operator privileges");
    return sge_check_predecessors(inspection);
}

/* The first flaw in the job's form does not stop the checks, so one more complaint may follow it. */
static bool check_job(struct sge_inspection *inspection, struct sge_verdict *verdict)
{
    const char *flaw = check_form(inspection) ? NULL : inspection->error.text;
    inspection->error = (struct sge_error){0};
    bool passed = check_needs(inspection, verdict);
    if (!flaw && !inspection->error.text)
        return passed;
    const char *const complaints[] = {text_equal(flaw, SGE_NO_ANSWER) ? NULL : flaw, verdict->warning,
                                      inspection->error.text};
    struct strings lines = {0};
    for (size_t index = 0; index < COUNT_OF(complaints); index++) {
        if (complaints[index])
            list_add(&lines, complaints[index]);
    }
    verdict->only_verified = false;
    return sge_reject(&inspection->error, flaw ? SGE_FAILED : inspection->error.status, "%s",
                      lines.count ? strings_join(&lines, "\n") : SGE_NO_ANSWER);
}

struct sge_verdict sge_inspect_submission(struct engine *engine, struct sge_submission *submission)
{
    struct sge_draft *draft = &submission->draft;
    struct sge_inspection inspection = {.engine = engine, .draft = draft, .user = draft->request.user};
    struct sge_verdict verdict = {0};
    growth_try(engine, &draft->request);
    verdict.spends_id = check_on_arrival(&inspection, &submission->script);
    if (verdict.spends_id && check_job(&inspection, &verdict))
        sge_draft_finish(draft);
    verdict.error = inspection.error;
    return verdict;
}

struct sge_error sge_refusal_error(const struct refusal *why)
{
    struct sge_error error = {SGE_FAILED, .text = text_or(why->subject, "")};
    if (why->kind == REFUSAL_UNKNOWN_PARTITION)
        sge_reject(&error, SGE_FAILED, UNKNOWN_QUEUE, error.text);
    else if (why->kind == REFUSAL_ACCOUNT)
        sge_reject(&error, SGE_FAILED, UNKNOWN_PROJECT, error.text);
    else if (why->kind == REFUSAL_TOO_MANY_JOBS)
        sge_reject(&error, SGE_TRY_LATER,
                   "job rejected: the cluster already holds as many jobs as it allows");
    else if (why->kind == REFUSAL_LIMIT)
        sge_reject(&error, SGE_TRY_LATER,
                   "job rejected: only %lld jobs are allowed per user (current job count: %lld)",
                   (long long)why->limit.limit.bound, (long long)why->limit.used);
    else if (why->kind != REFUSAL_RULE && why->kind != REFUSAL_BUDGET) /* those bring their own words */
        error.text = "job rejected: the site does not allow this request";
    return error;
}
