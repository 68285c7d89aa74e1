/* Slurm's part in `check` and `why`. A script is taken through the steps of sbatch. */
#include <string.h>

#include "base/files.h"
#include "base/list_search.h"
#include "cluster/session.h"
#include "engine/admission/admission.h"
#include "engine/admission/site_rules.h"
#include "engine/scheduler/nodes/placement.h"
#include "site/companions.h"
#include "slurm/check/causes.h"
#include "slurm/check/refusals.h"
#include "slurm/check/steps.h"
#include "slurm/check/unknown_options.h"
#include "slurm/dialect.h"
#include "slurm/lua/plugins.h"
#include "slurm/release.h"
#include "slurm/srun/details.h"
#include "slurm/submit/batch.h"
#include "slurm/submit/environment.h"
#include "slurm/submit/preamble.h"
#include "slurm/submit/values.h"
#include "slurm/text/ids.h"

enum { SMALL_MEMORY = 64 };

/* ---- sbatch's own messages ---- */

static const char *fix_for(const struct submission *submission, const struct option_row *row,
                           const char *words)
{
    const char *guess = check_option_guess(submission->table, words);
    if (guess)
        return guess;
    if (row && row->value && row->help)
        return text_format("write --%s=%s with no space at the = (%s)", row->name, row->value, row->help);
    if (strstr(words, "Invalid directive"))
        return "begin each option with - or --, put no space at its =, and quote a value that has spaces";
    if (strstr(words, "known by database"))
        return "name this cluster, or remove the option";
    if (strstr(words, "exclusive"))
        return "keep only one of them";
    return strstr(words, "Unmatched") ? "close the quote" : "correct the option (see sbatch --help)";
}

static const char *words_of(const struct failure *failure)
{
    struct strings words = {0};
    list_each(text, &failure->words)
        if (!text_after(*text, "Try \""))
            list_add(&words, text_or(text_after(*text, "sbatch: "), *text));
    return strings_join(&words, " ");
}

static void say_failure(struct script_check *check, const struct submission *submission,
                        const struct failure *failure)
{
    const char *place = failure->origin.kind == ORIGIN_COMMAND_LINE  ? " on the command line"
                        : failure->origin.kind == ORIGIN_ENVIRONMENT ? " in an SBATCH_ variable"
                                                                     : "";
    const char *words = words_of(failure);
    if (strstr(words, "cli_filter plugin terminated")) {
        check_judge(check, VERDICT_REFUSE);
        check_say(check, 1, SEVERITY_ERROR, "site-rule", "the site's cli_filter.lua refuses the job: \"%s\"",
                  words);
        return;
    }
    const char *message = text_format("sbatch refuses this%s: \"%s\"; %s", place, words,
                                      fix_for(submission, failure->row, words));
    int line = check_line_of(failure->origin);
    /* Every component of a job may have it; and the option that was misread may be the one for GPUs. */
    if (list_any(said, &check->diagnostics, said->line == line && text_equal(said->message, message)) ||
        (failure != submission->failures.items && strstr(message, "did not request any GPU")))
        return;
    if (strstr(message, "known by database"))
        check_lack(check, "cluster", submission->clusters, &(struct strings){0});
    check_judge(check, VERDICT_REFUSE);
    check_say(check, line, SEVERITY_ERROR, "bad-option", "%s", message);
}

static void take_notices(struct script_check *check, struct submission *submission)
{
    submission->is_thorough = true;
    submission_recover(submission);
    size_t kept = 0;
    list_each(failure, &submission->failures)
        if (failure->origin.kind != ORIGIN_DIRECTIVE ||
            !check_excuse_plugin_option(check, failure->origin.line, "sbatch", words_of(failure)))
            submission->failures.items[kept++] = *failure;
    submission->failures.count = kept;
    list_each(failure, &submission->failures)
        say_failure(check, submission, failure);
    list_each(notice, &submission->notices)
        check_say(check, check_line_of(notice->origin), SEVERITY_WARNING, "scheduler-warning",
                  "sbatch says: %s", notice->text);
}

/* ---- Options that are taken, but perhaps not as meant ---- */

static void check_repeats(struct script_check *check, const struct submission *submission)
{
    for (const struct option_row *row = submission->table; row->name; row++) {
        const struct given_option *earlier = NULL;
        if (!row->value || text_equal(row->name, "mail-type"))
            continue;
        list_each(given, &submission->given) {
            if (given->row != row || given->origin.kind != ORIGIN_DIRECTIVE || given->is_carried)
                continue;
            if (earlier)
                check_say(check, given->origin.line, SEVERITY_WARNING, "repeated-option",
                          "--%s is given twice: '%s' here replaces '%s' from line %d; remove one of them",
                          row->name, text_or(given->value, ""), text_or(earlier->value, ""),
                          earlier->origin.line);
            earlier = given;
        }
    }
}

static void check_units(struct script_check *check, const struct submission *submission)
{
    const struct given_option *time = submission_given(submission, "time");
    const struct given_option *memory = submission_given(submission, "mem");
    int64_t megabytes;
    if (time && strings_fields(time->value, ':').count == 2 && !strchr(time->value, '-'))
        check_say(check, check_line_of(time->origin), SEVERITY_NOTE, "units",
                  "--time=%s is minutes and seconds; for hours and minutes write %s:00", time->value,
                  time->value);
    if (memory && text_to_number(memory->value, &megabytes) && megabytes > 0 && megabytes <= SMALL_MEMORY)
        check_say(check, check_line_of(memory->origin), SEVERITY_NOTE, "units",
                  "--mem=%s is in megabytes; for gigabytes write %sG", memory->value, memory->value);
}

static void check_output_folders(struct script_check *check, const struct submission *submission)
{
    static const char *const options[] = {"output", "error"};
    const char *said = NULL;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const struct given_option *given = submission_given(submission, options[i]);
        const char *base = submission->request.work_dir;
        const char *folder =
            given ? check_missing_folder(base ? path_join(base, given->value) : given->value, '%') : NULL;
        if (!folder || text_equal(folder, said))
            continue;
        said = folder;
        check_say(check, check_line_of(given->origin), SEVERITY_NOTE, "missing-folder",
                  "the output folder %s does not exist; Slurm %s makes it, but older releases fail the job "
                  "without a word, so mkdir -p it first",
                  folder, slurm_release(check->engine->site)->name);
    }
}

/* ---- The site's answer ---- */

static struct origin locate(const void *context, const struct assumption *assumption)
{
    static const char *const options[ASSUMED_ARRAY + 1] = {
        [ASSUMED_CLUSTER] = "cluster clusters",
        [ASSUMED_PARTITION] = "partition",
        [ASSUMED_QOS] = "qos",
        [ASSUMED_ACCOUNT] = "account",
        [ASSUMED_WCKEY] = "wckey",
        [ASSUMED_RESERVATION] = "reservation",
        [ASSUMED_FEATURE] = "constraint prefer",
        [ASSUMED_GRES] = "gres gpus gpus-per-node gpus-per-task gpus-per-socket tres-per-task ntasks-per-gpu",
        [ASSUMED_LICENSE] = "licenses",
        [ASSUMED_NODE] = "nodelist nodefile exclude",
        [ASSUMED_ARRAY] = "array",
    };
    const char *name = text_or(text_after(assumption->name, "gpu:"), assumption->name);
    const struct given_option *given =
        check_option_among(context, options[assumption->kind], text_slice(name, strcspn(name, "[,")));
    return given ? given->origin : (struct origin){ORIGIN_RULE};
}

static void assume(struct script_check *check, const struct submission *submission,
                   const struct checked_job *job)
{
    const struct assumption own[] = {
        {ASSUMED_CLUSTER, submission->details.cluster},
        {ASSUMED_WCKEY, check->knows_no_limits ? submission->details.wckey : NULL},
    };
    for (const struct assumption *each = own; each < own + COUNT_OF(own); each++)
        if (!text_empty(each->name))
            check_assume(check, each->kind, each->name, locate(submission, each));
    check_assume_growth(check, job, locate, submission);
}

/* In the first of its partitions that has room for it, else as asked. */
static struct checked_job place(const struct site *site, const struct job *job)
{
    const struct occupancy *empty = occupancy_create(site);
    const char *first = job->request.partitions.items[0];
    struct checked_job placed = {
        .job = job, .partition = first, .asked = job->wanted, .granted = job->wanted};
    list_each(name, &job->request.partitions) {
        const struct partition *partition = site_partition(site, *name);
        struct allocation allocation = {0};
        struct limit_hit hit;
        if ((job->reason == REASON_NONE && admission_obstacle(site, job, partition, &hit) != REASON_NONE) ||
            !placement_find(site, empty, job, partition, NULL, &allocation))
            continue;
        placed.partition = *name;
        placed.allocation = allocation;
        placed.site = site;
        placed.granted = allocation.tres;
        placed.asked.nodes = allocation.tres.nodes;
        placed.whole_nodes = allocation.whole_nodes;
        list_each(share, &allocation.shares)
            placed.usable_cpus += slurm_usable_cpus(site, job, share);
        break;
    }
    placed.time_limit = admission_time_limit(site, job, site_partition(site, placed.partition));
    placed.charge_per_hour = policy_charge_per_hour(site, job, placed.partition, &placed.granted);
    return placed;
}

/* The site's job_submit.lua runs once, and the job is judged as it leaves it. False if it refuses. */
static bool consult_script(struct script_check *check, struct submission *submission, bool is_misread)
{
    struct strings environment = {0};
    struct script_answer answer;

    if (!site_companion(check->engine->site, JOB_SUBMIT_SCRIPT))
        return true;
    if (!submission->export_file)
        export_environment(submission, &environment);
    submission_screen(submission, check->engine, &environment, &answer, &(struct refusal){0});
    if (is_misread)
        return !answer.refusal;
    list_each(remark, &answer.remarks)
        check_say(check, 1, SEVERITY_NOTE, "site-script", "%s", *remark);
    if (answer.trouble)
        check_say(check, 1, SEVERITY_WARNING, "site-script", "%s", answer.trouble);
    if (!answer.refusal) {
        list_each(message, &answer.messages)
            check_say(check, 1, SEVERITY_WARNING, "scheduler-warning", "sbatch says: %s", *message);
        return true;
    }
    check_judge(check, VERDICT_REFUSE);
    check_say(check, 1, SEVERITY_ERROR, "site-rule", "the site's job_submit.lua refuses the job (\"%s\")%s%s",
              answer.refusal, answer.messages.count ? ": " : "", strings_join(&answer.messages, " "));
    return false;
}

static void check_with_site(struct script_check *check, struct submission *submission, bool is_misread)
{
    struct request scratch = {0};
    struct refusal why;
    if (!consult_script(check, submission, is_misread))
        return;
    if (check->is_offline && submission->dependency &&
        slurm_parse_dependencies(submission->dependency, &scratch))
        submission->dependency = NULL;
    check_refusals(check, submission, is_misread);
    const struct job *job =
        is_misread ? NULL : submission_dry_run(submission, check->engine, buf_text(&check->text), &why);
    if (!job)
        return;
    submission->request.held = false;
    const struct job *released =
        job->request.held ? engine_dry_run(check->engine, &submission->request, &why) : NULL;
    struct checked_job placed = place(check->engine->site, released ? released : job);
    assume(check, submission, &placed);
    check_add_job(check, &submission->request, placed);
}

static bool check_all(struct script_check *check)
{
    struct batch batch;
    bool is_read = batch_read_command_line(&batch, &check->submit_options);
    if (batch.line.info || batch.line.wrap || (is_read && batch.operands.count))
        return false;
    check_lint(check);
    struct submission whole = {0};
    if (!preamble_check_script(&whole, &check->text)) {
        struct strings words = {0};
        list_each(notice, &whole.notices)
            list_add(&words, notice->text);
        check_judge(check, VERDICT_REFUSE);
        if (!check_has_said(check, SEVERITY_ERROR))
            check_say(check, 1, SEVERITY_ERROR, "not-a-script",
                      "sbatch refuses this: \"%s\"; give it a shell script in plain text",
                      strings_join(&words, " "));
    }
    if (is_read) {
        /* A file that is refused for its form is read on as if it were mended, to show all at once. */
        batch.path = check->file;
        list_add(&batch.operands, check->file);
        buf_add(&batch.script, check->clean_text);
        batch.line.is_thorough = true;
        batch.filter = cli_filter_open(check->engine);
        is_read = batch_read_options(&batch);
        cli_filter_close(batch.filter);
    }
    take_notices(check, &batch.line);
    list_each(component, &batch.components) {
        struct submission *submission = *component;
        check_repeats(check, submission);
        check_units(check, submission);
        check_output_folders(check, submission);
        if (is_read) {
            session_stamp_request(&submission->request, check->hooks->command, &check->submit_options);
            growth_undo(check->engine);
            submission_check_site(submission, check->engine->site);
        }
        take_notices(check, submission);
        if (is_read)
            check_with_site(check, submission, batch.line.failures.count || submission->failures.count);
    }
    struct shell_script script = check_body(check, (struct script_start){0});
    check_steps(check, &batch, &script);
    return true;
}

static size_t count_options(const struct strings *words, const char **error)
{
    for (struct strings rest = *words;;) {
        struct arguments segment = options_scan(batch_option_table(), &rest, OPTIONS_FIRST);
        *error = segment.error;
        if (!segment.operands.count || !text_equal(segment.operands.items[0], ":"))
            return words->count - segment.operands.count;
        rest = words_after(&segment.operands, 1);
    }
}

static const char *lasting_cause(const struct site *site, const struct job *job)
{
    return check_waiting_cause(site, job).text;
}

static const struct advice advice[] = {
    {REASON_HELD_BY_USER, "release it with `scontrol release`"},
    {REASON_HELD_BY_ADMIN, "run `scontrol release` with MOCKSCHED_USER=slurm"},
    {REASON_REQUEUED_HELD, "release it with `scontrol release`"},
    {REASON_LAUNCH_FAILED, "release it with `scontrol release`"},
    {REASON_DEPENDENCY_NEVER,
     "cancel it, or drop the dependency with `scontrol update JobId=ID Dependency=`"},
    {0},
};

const struct report_hooks slurm_reports = {
    .command = "sbatch",
    .marker = "#SBATCH",
    .is_strict = true,
    .translated_markers = "#PBS #BSUB",
    .check = check_all,
    .count_options = count_options,
    .site_problem = slurm_lua_site_problem,
    .partition = "partition",
    .account = "account",
    .cpus = "CPUs",
    .time_option = "--time",
    .change_command = "scontrol update",
    .own_site = "make a site file there with `mocksched import`",
    .advice = advice,
    .lasting_cause = lasting_cause,
    .alternatives = check_alternatives,
    .parse_tasks_label = slurm_parse_tasks_label,
    .name_step_files = step_details_name_files,
};
