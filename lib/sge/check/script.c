/* Grid Engine's part in `check` and `why`. A script is taken through the steps of qsub. */
#include <inttypes.h>
#include <string.h>

#include "base/files.h"
#include "cluster/session.h"
#include "engine/admission/site_rules.h"
#include "report/check/body.h"
#include "sge/check/refusals.h"
#include "sge/dialect.h"
#include "sge/names.h"
#include "sge/obstacles.h"
#include "sge/submit/launch.h"
#include "sge/submit/options.h"
#include "sge/submit/submission.h"

enum { MAX_SETTINGS = 256 };

/* The options that hold one value. The others add to a list. */
static const char single_options[] = "a A b e i j N o p P pe r S t tc wd";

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
        check_say(check, sge_option_line(submission, paths[i].name), SEVERITY_WARNING, "missing-folder",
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
        if (text_equal(sge_option_subject(option), assumption->name) ||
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
        sge_say_refusal(check, error, "bad-option",
                        strstr(error->text, "Unknown option \n")
                            ? "begin each option with -, and put no space in a value"
                            : "correct the option (see qsub -help)");
    if (is_read)
        sge_check_refusals(check, &submission, add_job);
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

/* As `qsub -terse -t` and sge_job_label() print it, with the runs in order. */
static bool parse_tasks_label(const char *text, int64_t *id, struct ranges *tasks)
{
    struct strings parts = strings_fields(text, '.');
    struct ranges typed;
    int64_t task;
    if (parts.count != 2 || !sge_parse_job_label(parts.items[0], id, &task) ||
        !strpbrk(parts.items[1], "-,") ||
        !sge_parse_ranges(parts.items[1], RANGE_OF_TASKS, &typed, &(struct sge_error){0}))
        return false;
    *tasks = (struct ranges){0};
    list_each(run, &typed) {
        if (tasks->count && run->first <= ranges_last(tasks))
            return false;
        list_add(tasks, ranges_span(run->first, run->last, run->step).items[0]);
    }
    return true;
}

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
    .parse_tasks_label = parse_tasks_label,
};
