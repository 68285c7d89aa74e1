/* Grid Engine's part in `check` and `why`. A script is taken through the steps of qsub. */
#include <inttypes.h>
#include <string.h>

#include "cluster/session.h"
#include "engine/admission/site_rules.h"
#include "report/check/check.h"
#include "sge/dialect.h"
#include "sge/obstacles.h"
#include "sge/submit/launch.h"
#include "sge/submit/submission.h"

enum { MAX_REASONS = 3, MAX_SETTINGS = 256 };

/* The options that hold one value. The others add to a list. */
static const char single_options[] = "a A b e i j N o p P pe r S t tc wd";

/* Of the option's last use. */
static int line_of(const struct sge_submission *submission, const char *name)
{
    int line = 1;
    list_each(option, &submission->options)
        if (sge_option_is(option, name))
            line = check_line_of(option->origin);
    return line;
}

/* ---- Options that are taken, but perhaps not as meant ---- */

static void take_remarks(struct script_check *check, const struct sge_submission *submission)
{
    list_each(remark, &submission->remarks) {
        int line = remark->line ? remark->line : 1;
        if (!list_any(said, &check->diagnostics, said->line == line && said->severity > SEVERITY_NOTE))
            check_say(check, line, SEVERITY_WARNING, "ignored-option", "%s; correct or remove it",
                      remark->text);
    }
}

/* `seen` maps what has been set to the line that set it. */
static void note_setting(struct script_check *check, struct amounts *seen, const char *what, int line)
{
    struct amount *earlier = list_find(setting, seen, text_equal(setting->name, what));
    if (earlier) {
        check_say(check, line, SEVERITY_WARNING, "repeated-option",
                  "%s is given twice, here and on line %" PRId64 "; remove one of them", what,
                  earlier->count);
        earlier->count = line;
    } else if (seen->count < MAX_SETTINGS) {
        list_add(seen, (struct amount){what, line});
    }
}

static void check_repeats(struct script_check *check, const struct sge_submission *submission)
{
    struct strings singles = strings_split(single_options, " ");
    struct amounts seen = {0};
    list_each(option, &submission->options) {
        if (!option->row || option->origin.kind != ORIGIN_DIRECTIVE || option->soft)
            continue;
        if (strings_contain(&singles, option->row->name))
            note_setting(check, &seen, text_format("-%s", option->row->name), option->origin.line);
        struct strings resources = strings_split(sge_option_is(option, "l") ? option->value : NULL, ",");
        list_each(resource, &resources)
            note_setting(check, &seen, text_format("-l %.*s", (int)strcspn(*resource, "="), *resource),
                         option->origin.line);
    }
}

static void check_folders(struct script_check *check, const struct sge_submission *submission,
                          const struct job *job)
{
    struct sge_streams streams =
        sge_job_streams(check->engine->site, job, check->engine->site->nodes.items[0].name);
    const struct setting paths[] = {
        {"wd", submission->draft.details.cwd ? text_format("%s/", job->request.work_dir) : NULL},
        {"o", job->request.output ? streams.output : NULL},
        {"e", job->request.error ? streams.error : NULL},
    };
    const char *said = NULL;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *folder = paths[i].value ? check_missing_folder(paths[i].value, '\0') : NULL;
        if (!folder || text_equal(folder, said))
            continue;
        said = folder;
        check_say(check, line_of(submission, paths[i].name), SEVERITY_WARNING, "missing-folder",
                  "the folder %s does not exist, so the job would be left in the error state Eqw; mkdir -p "
                  "it first",
                  folder);
    }
}

/* ---- The site's answer ---- */

static void refuse(struct script_check *check, const struct sge_error *error, const char *code,
                   const char *fix)
{
    struct strings lines = strings_split(error->text, "\r\n");
    check_judge(check, VERDICT_REFUSE);
    check_say(check, error->line ? error->line : 1, SEVERITY_ERROR, code, "qsub refuses this: \"%s\"; %s",
              strings_join(&lines, " "), fix);
}

/* The cluster's checks know no lines, but they quote the value that they refuse. */
static int line_quoted_in(const struct sge_submission *submission, const char *text)
{
    list_each(option, &submission->options) {
        struct strings parts = strings_split(option->value, ",=");
        list_each(part, &parts)
            if (option->origin.kind == ORIGIN_DIRECTIVE && strstr(text, text_format("\"%s\"", *part)))
                return option->origin.line;
    }
    return 1;
}

static const char *what_the_site_has(const struct site *site)
{
    const char *queues = list_join(queue, &site->partitions, ", ", queue->name);
    const char *environments = list_join(env, &site->parallel_envs, ", ", env->name);
    return text_format(
        "ask for what the site has (queues: %s; parallel environments: %s; resources: see qconf -sc)",
        text_or(queues, ""), text_or(environments, ""));
}

/* Grid Engine's words, except where they leave out the limit. */
static const char *obstacle_text(const struct site *site, const struct job *job,
                                 const struct slot_obstacle *obstacle)
{
    if (obstacle->kind == OBSTACLE_QUEUE_BOUND && obstacle->queue && obstacle->offer.resource)
        return text_format("queue %s offers only %s=%s", obstacle->queue->name,
                           obstacle->offer.resource->name, sge_offer_value(&obstacle->offer));
    if (obstacle->kind == OBSTACLE_QUOTA)
        return text_format("quota %s allows only %s", obstacle->quota->rule->set,
                           obstacle->quota->rule->limit_text);
    return text_format("it %s", sge_obstacle_message(site, job, obstacle).text);
}

/* What stands in the way in the queues that the job could be meant for; hosts that are alike count once. */
static const char *reasons_text(struct engine *engine, const struct job *job,
                                const struct slot_obstacles *obstacles)
{
    struct strings reasons = {0}, kinds = {0};
    list_each(obstacle, obstacles) {
        const char *kind = text_format("%d %s", obstacle->kind, obstacle->queue ? obstacle->queue->name : "");
        /* The sum of slots says nothing new after the reason for it. */
        bool is_idle = obstacle->kind == OBSTACLE_QUEUE_NOT_ASKED ||
                       (obstacle->kind == OBSTACLE_TOO_FEW_SLOTS && reasons.count && !obstacle->slots);
        if (is_idle || strings_contain(&kinds, kind) || reasons.count == MAX_REASONS)
            continue;
        list_add(&kinds, kind);
        list_add(&reasons, obstacle_text(engine->site, job, obstacle));
    }
    return strings_join(&reasons, "; ");
}

static void check_queues(struct script_check *check, const struct sge_submission *submission,
                         const struct job *job)
{
    const struct request *request = &job->request;
    struct slot_obstacles obstacles = {0};
    if (slots_explain(check->engine, job, VIEW_IDLE, &obstacles))
        return;

    /* The line of the request that the first telling obstacle is about. */
    const struct sge_option *culprit = NULL;
    list_each(obstacle, &obstacles)
        if (!culprit && obstacle->offer.resource)
            culprit = list_find(option, &submission->options,
                                sge_option_is(option, "l") &&
                                    strstr(option->value, obstacle->offer.resource->name));
    int line = culprit ? check_line_of(culprit->origin) : line_of(submission, "pe");

    struct buf other_queues = {0};
    list_each(queue, &check->engine->site->partitions) {
        struct job moved = *job;
        moved.request.partitions = strings_fields(queue->name, ',');
        if (slots_explain(check->engine, &moved, VIEW_IDLE, &(struct slot_obstacles){0}))
            buf_format(&other_queues, "%s -q %s", other_queues.length ? " or" : ", or use", queue->name);
    }
    check_judge(check, VERDICT_NEVER_STARTS);
    check_say(check, line, SEVERITY_ERROR, "limit",
              "the job would wait for good: it asks for %" PRId64 " slot%s%s%s, but %s; ask for less%s",
              request->min_slots, request->min_slots == 1 ? "" : "s", request->resources.count ? ", " : "",
              settings_join(&request->resources, ", "), reasons_text(check->engine, job, &obstacles),
              buf_text(&other_queues));
}

/* As it would start now, else as asked. */
static struct checked_job place(struct engine *engine, const struct job *job)
{
    const char *queues = job_partition(job);
    struct checked_job placed = {.job = job,
                                 .partition = text_empty(queues) ? NULL : queues,
                                 .asked = job->wanted,
                                 .granted = job->wanted,
                                 .time_limit = job_time_limit(job)};
    const struct partition *queue =
        text_empty(queues) ? site_default_partition(engine->site) : site_partition(engine->site, queues);
    if (queue && placed.time_limit == UNLIMITED)
        placed.time_limit = queue->max_time;
    struct grant grant = {0};
    struct limit_hit hit;
    if (slots_find(engine, job, &grant, &hit) == REASON_NONE) {
        placed.partition = grant.allocation.partition;
        placed.granted = grant.allocation.tres;
        placed.asked.nodes = placed.granted.nodes;
        placed.usable_cpus = placed.granted.cpus;
        placed.time_limit = grant.time_limit;
    }
    placed.charge_per_hour =
        policy_charge_per_hour(engine->site, job, text_or(placed.partition, ""), &placed.granted);
    return placed;
}

static void check_with_site(struct script_check *check, struct sge_submission *submission)
{
    struct sge_error error = sge_inspect_submission(check->engine, submission).error;
    struct refusal why = {0};
    const struct job *job =
        error.text ? NULL : engine_dry_run(check->engine, &submission->draft.request, &why);
    if (!job) {
        error = error.text ? error : sge_refusal_error(&why);
        error.line = line_quoted_in(submission, error.text);
        refuse(check, &error, "refused", what_the_site_has(check->engine->site));
        return;
    }
    check_queues(check, submission, job);
    check_folders(check, submission, job);
    check_add_job(check, &submission->draft.request, place(check->engine, job));
}

static bool check_all(struct script_check *check)
{
    struct sge_submission submission = {.site = check->engine->site, .now = check->engine->now};
    struct strings words = {0};
    list_each(word, &check->submit_options)
        list_add(&words, *word);
    const char *path = check->file[0] == '-' ? text_format("./%s", check->file) : check->file;
    list_add(&words, path);
    session_stamp_request(&submission.stamp, check->hooks->command, &words);

    bool is_read = sge_read_submission(&submission, &words);
    if (submission.draft.help || (is_read && submission.draft.request.arguments.count))
        return false;
    check_lint(check);
    take_remarks(check, &submission);
    check_repeats(check, &submission);
    if (is_read)
        check_with_site(check, &submission);
    else
        refuse(check, &submission.error, "bad-option", "correct the option (see qsub -help)");
    return true;
}

static struct strings own_reasons(struct engine *engine, const struct job *job)
{
    struct sge_messages own = sge_job_messages(engine, job), shared = sge_cluster_messages(engine);
    struct strings lines = {0};
    list_each(message, &own)
        list_add(&lines, message->text);
    list_each(message, &shared)
        list_add(&lines, message->text);
    return lines;
}

static const struct advice advice[] = {
    {REASON_HELD_BY_USER, "release it with `qrls`"},
    {REASON_HELD_BY_ADMIN, "run `qrls -h os` with MOCKSCHED_USER=sgeadmin"},
    {REASON_ERROR_STATE, "mend the cause, then clear the state with `qmod -cj`"},
    {0},
};

const struct report_hooks sge_reports = {
    .command = "qsub",
    .marker = "#$",
    .path_variables = "HOME USER JOB_ID JOB_NAME HOSTNAME TASK_ID",
    .check = check_all,
    .partition = "queue",
    .account = "project",
    .cpus = "slots",
    .time_option = "-l h_rt=",
    .change_command = "qalter",
    .advice = advice,
    .own_reasons = own_reasons,
};
