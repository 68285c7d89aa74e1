/* Grid Engine's part in `check` and `why`. A script is taken through the steps of qsub. */
#include <inttypes.h>
#include <string.h>

#include "base/files.h"
#include "cluster/session.h"
#include "engine/admission/site_rules.h"
#include "report/check/body.h"
#include "sge/dialect.h"
#include "sge/obstacles.h"
#include "sge/submit/launch.h"
#include "sge/submit/submission.h"
#include "site/resources.h"

enum { MAX_REASONS = 3, MAX_SETTINGS = 256, MAX_TRIALS = 100, MAX_OBJECTIONS = 50 };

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

/* ---- The script's shell ---- */

static struct script_start start_of(const struct script_check *check, const struct sge_submission *submission)
{
    const struct site *site = check->engine->site;
    const char *queue = check->jobs.count ? check->jobs.items[0].partition : NULL;
    const char *usual =
        sge_shell_for_scripts(queue ? site_partition(site, queue) : site_default_partition(site));
    const char *asked = sge_path_on(&submission->draft.details.shells, site->nodes.items[0].name);
    const char *own = check_interpreter(check);
    if (!site->grows)
        return (struct script_start){usual ? text_or(asked, usual) : NULL};
    /* Some centres go by -S and others by the #! line. What bash refuses, sh refuses too. */
    if (asked && (!own || text_equal(own, "sh") || text_equal(own, path_base(asked))))
        return (struct script_start){asked};
    return (struct script_start){.is_assumed = !own || (asked && !text_equal(path_base(asked), "sh"))};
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

/* Each entry of -l and of a list of queues becomes an option of its own, so that it can be left out alone. */
static void split_lists(struct sge_submission *submission)
{
    struct sge_options split = {0};
    list_each(option, &submission->options) {
        bool is_list =
            (sge_option_is(option, "l") || sge_option_is(option, "q")) && !strpbrk(option->value, "\"' ");
        struct strings entries = strings_split(is_list ? option->value : NULL, ",");
        if (entries.count < 2)
            entries = strings_fields("", ',');
        list_each(entry, &entries) {
            list_add(&split, *option);
            split.items[split.count - 1].value = entries.count > 1 ? *entry : option->value;
        }
    }
    submission->options = split;
}

/* The queue, resource or other object that it names. */
static const char *subject_of(const struct sge_option *option)
{
    const char *value = text_or(option->value, "");
    return text_slice(value, strcspn(value, sge_option_is(option, "l") ? "=" : ""));
}

/* Without the option, its other uses, and what has no sense without it. */
static struct sge_submission without(const struct sge_submission *submission,
                                     const struct sge_option *culprit)
{
    static const struct setting dependants[] = {{"pe", "masterq"}, {"t", "tc"}, {"ckpt", "c"}};
    const struct setting *dependant = table_find(row, dependants, sge_option_is(culprit, row->name));
    bool is_list = sge_option_is(culprit, "l") || sge_option_is(culprit, "q");
    struct sge_submission rest = *submission;

    rest.options = (struct sge_options){0};
    list_each(option, &submission->options) {
        bool is_same =
            option->row == culprit->row && (!is_list || text_equal(subject_of(option), subject_of(culprit)));
        if (!is_same && !(dependant && sge_option_is(option, dependant->value)))
            list_add(&rest.options, *option);
    }
    return rest;
}

/* NULL after a refusal. */
static const struct job *try_job(struct script_check *check, struct sge_submission *submission,
                                 struct sge_error *error)
{
    struct refusal why = {0};
    sge_redraft(submission);
    *error = sge_inspect_submission(check->engine, submission).error;
    const struct job *job =
        error->text ? NULL : engine_dry_run(check->engine, &submission->draft.request, &why);
    if (!job && !error->text)
        *error = sge_refusal_error(&why);
    return job;
}

/* The cluster's checks know no options. The one to blame is one without which the first complaint goes; those
 * that it quotes are tried first. Leaves in `error` only what goes with it. */
static const struct sge_option *blame(struct script_check *check, const struct sge_submission *submission,
                                      struct sge_error *error)
{
    struct strings complaints = strings_split(error->text, "\r\n"), own = {0};
    size_t trials = 0;

    for (int is_quoted = 1; is_quoted >= 0 && complaints.count; is_quoted--) {
        for (size_t i = submission->options.count; i-- > 0 && trials < MAX_TRIALS;) {
            const struct sge_option *option = &submission->options.items[i];
            if (is_quoted != !!strstr(complaints.items[0], text_format("\"%s\"", subject_of(option))))
                continue;
            struct sge_submission rest = without(submission, option);
            struct sge_error left;
            trials++;
            try_job(check, &rest, &left);
            if (strstr(text_or(left.text, ""), complaints.items[0]))
                continue;
            list_each(complaint, &complaints)
                if (!strstr(text_or(left.text, ""), *complaint))
                    list_add(&own, *complaint);
            error->text = strings_join(&own, " ");
            return option;
        }
    }
    return NULL;
}

/* How to mend it. */
static const char *advice_on(struct script_check *check, const struct sge_option *option, const char *words)
{
    const struct site *site = check->engine->site;
    struct strings known = {0};
    const char *kind = "host";

    if (!option ||
        !(strstr(words, "unknown") || strstr(words, "does not exist") || strstr(words, "can't resolve")))
        return option ? "correct or remove the option" : "correct the script, or the options";
    const char *name = subject_of(option);
    if (strstr(words, "can't resolve")) {
        name = text_or(strchr(option->value, '='), "=") + 1;
    } else if (sge_option_is(option, "l")) {
        struct resources resources = site_all_resources(site);
        kind = "resource";
        list_each(resource, &resources)
            list_add(&known, (*resource)->name);
    } else if (sge_option_is(option, "pe")) {
        kind = "parallel environment";
        list_each(env, &site->parallel_envs)
            list_add(&known, env->name);
    } else if (sge_option_is(option, "P") || sge_option_is(option, "ckpt")) {
        kind = sge_option_is(option, "P") ? "project" : "checkpoint environment";
        known = sge_option_is(option, "P") ? site->projects : site->checkpoint_envs;
    } else {
        kind = "queue";
        list_each(queue, &site->partitions)
            list_add(&known, queue->name);
    }
    if (site->grows)
        return text_format("'%s' is no cluster's %s; put the real name in its place", name, kind);
    const char *meant = check_lack(check, kind, *name ? name : option->value, &known);
    const char *choice =
        text_equal(kind, "host")     ? "`qhost` lists the site's hosts"
        : sge_option_is(option, "l") ? "`qconf -sc` lists the site's resources"
        : known.count ? text_format("choose among the site's %ss: %s", kind, strings_join(&known, ", "))
                      : text_format("the site has no %ss; remove the option", kind);
    return meant ? text_format("did you mean %s? Otherwise %s", meant, choice) : choice;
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

/* Gives the option to blame if the job would wait for good, or NULL. */
static const struct sge_option *check_queues(struct script_check *check,
                                             const struct sge_submission *submission, const struct job *job)
{
    const struct request *request = &job->request;
    struct slot_obstacles obstacles = {0};
    if (slots_explain(check->engine, job, VIEW_IDLE, &obstacles))
        return NULL;

    /* The line of the request that the first telling obstacle is about. */
    const struct sge_option *culprit = NULL;
    list_each(obstacle, &obstacles)
        if (!culprit && obstacle->offer.resource)
            culprit = list_find(option, &submission->options,
                                sge_option_is(option, "l") && !option->soft &&
                                    site_resource(check->engine->site, subject_of(option)) ==
                                        obstacle->offer.resource);
    list_each(option, &submission->options)
        if (!culprit && sge_option_is(option, "pe") && option->origin.line == line_of(submission, "pe"))
            culprit = option;
    int line = culprit ? check_line_of(culprit->origin) : 1;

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
    return culprit;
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

static struct origin locate(const void *context, const struct assumption *assumption)
{
    static const char *const options[ASSUMED_ARRAY + 1] = {
        [ASSUMED_QUEUE] = " q masterq l ",
        [ASSUMED_NODE] = " q masterq l ",
        [ASSUMED_HOST_GROUP] = " q masterq l ",
        [ASSUMED_PROJECT] = " P ",
        [ASSUMED_PARALLEL_ENV] = " pe l ",
        [ASSUMED_CHECKPOINT_ENV] = " ckpt ",
        [ASSUMED_RESOURCE] = " l ",
        [ASSUMED_RESERVATION] = " ar ",
        [ASSUMED_ARRAY] = " t ",
    };
    const struct sge_submission *submission = context;
    const struct sge_option *first = NULL, *naming = NULL;
    list_each(option, &submission->options) {
        if (!strstr(options[assumption->kind], text_format(" %s ", option->row->name)))
            continue;
        first = first && !sge_option_is(first, "l") ? first : option;
        if (text_equal(subject_of(option), assumption->name) ||
            (!naming && strstr(option->value, assumption->name)))
            naming = option;
    }
    return naming ? naming->origin : first ? first->origin : (struct origin){ORIGIN_RULE};
}

static void add_job(struct script_check *check, const struct sge_submission *submission,
                    const struct job *job)
{
    struct checked_job placed = place(check->engine, job);
    struct assumption reservation = {ASSUMED_RESERVATION, text_of_number(submission->draft.reservation)};

    if (submission->draft.reservation)
        check_assume(check, reservation.kind, reservation.name, locate(submission, &reservation));
    check_assume_growth(check, &placed, locate, submission);
    check_folders(check, submission, job);
    check_add_job(check, &submission->draft.request, placed);
}

/* After each objection, the job is tried again without the option that is to blame. */
static void check_with_site(struct script_check *check, struct sge_submission *whole)
{
    split_lists(whole);
    struct sge_submission submission = *whole;
    for (int objections = 0; objections < MAX_OBJECTIONS; objections++) {
        struct sge_error error;
        const struct job *job = try_job(check, &submission, &error);
        if (job && check->verdict == VERDICT_ACCEPT)
            add_job(check, &submission, job);
        const struct sge_option *culprit =
            job ? check_queues(check, &submission, job) : blame(check, &submission, &error);
        if (!job) {
            error.line = culprit ? check_line_of(culprit->origin) : 1;
            refuse(check, &error, "refused", advice_on(check, culprit, error.text));
        }
        if (!culprit)
            return;
        submission = without(&submission, culprit);
    }
}

static bool check_all(struct script_check *check)
{
    struct sge_errors errors = {0};
    struct sge_submission submission = {
        .site = check->engine->site, .now = check->engine->now, .errors = &errors};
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
    if (!is_read)
        list_add(&errors, submission.error);
    list_each(error, &errors)
        refuse(check, error, "bad-option",
               strstr(error->text, "Unknown option \n")
                   ? "begin each option with -, and put no space in a value"
                   : "correct the option (see qsub -help)");
    if (is_read)
        check_with_site(check, &submission);
    if (is_read && !submission.draft.details.binary)
        check_body(check, start_of(check, &submission));
    return true;
}

static size_t count_options(const struct strings *words, const char **error)
{
    struct sge_scan scan = {sge_options_of(FORM_BATCH)};
    size_t next = 0;
    *error = sge_skip_options(&scan, words, &next) ? NULL : scan.error.text;
    return next;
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
    .count_options = count_options,
    .partition = "queue",
    .account = "project",
    .cpus = "slots",
    .time_option = "-l h_rt=",
    .change_command = "qalter",
    .own_site = "describe that cluster in a site file",
    .advice = advice,
    .own_reasons = own_reasons,
};
