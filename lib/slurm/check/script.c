/* Slurm's part in `check` and `why`. A script is taken through the steps of sbatch. */
#include <string.h>

#include "base/files.h"
#include "cluster/session.h"
#include "engine/admission/admission.h"
#include "engine/admission/site_rules.h"
#include "engine/scheduler/nodes/placement.h"
#include "slurm/check/causes.h"
#include "slurm/dialect.h"
#include "slurm/release.h"
#include "slurm/submit/batch.h"
#include "slurm/submit/environment.h"
#include "slurm/submit/preamble.h"
#include "slurm/submit/values.h"
#include "slurm/text/names.h"
#include "slurm/text/refusals.h"

enum { MAX_OPTION_TYPOS = 4, SMALL_MEMORY = 64 };

/* ---- sbatch's own messages ---- */

static const char *similar_option(const struct submission *submission, const char *typed)
{
    const char *name = text_lower(text_slice(typed, strcspn(typed, "='")));
    const char *best = NULL;
    size_t least = MAX_OPTION_TYPOS + 1;
    for (const struct option_row *row = submission->table; row->name; row++) {
        size_t distance = check_distance(name, row->name);
        if (row->help && distance < least && distance <= strlen(name) / 2) {
            least = distance;
            best = row->name;
        }
    }
    return best;
}

static const char *fix_for(const struct submission *submission, const char *words)
{
    static const char unknown[] = "unrecognized option '--";
    const struct option_row *row = submission->failed_row;
    const char *option = strstr(words, unknown);
    const char *similar = option ? similar_option(submission, option + strlen(unknown)) : NULL;
    if (similar)
        return text_format("did you mean --%s?", similar);
    if (row && row->value && row->help)
        return text_format("write --%s=%s with no space at the = (%s)", row->name, row->value, row->help);
    if (strstr(words, "Invalid directive"))
        return "begin each option with - or --, put no space at its =, and quote a value that has spaces";
    if (strstr(words, "exclusive"))
        return "keep only one of them";
    return strstr(words, "Unmatched") ? "close the quote" : "correct the option (see sbatch --help)";
}

/* Turns the notices into diagnostics. Those of a failure make one message. */
static void take_notices(struct script_check *check, struct submission *submission)
{
    struct buf words = {0};
    struct origin origin = {0};
    list_each(notice, &submission->notices) {
        if (submission->status == 0 || notice->level == NOTICE_WARNING) {
            check_say(check, check_line_of(notice->origin), SEVERITY_WARNING, "scheduler-warning",
                      "sbatch says: %s", notice->text);
        } else if (!text_after(notice->text, "Try \"")) {
            buf_separate(&words, " ");
            buf_add(&words, text_or(text_after(notice->text, "sbatch: "), notice->text));
            origin = notice->origin;
        }
    }
    submission->notices.count = 0;
    if (submission->status == 0)
        return;
    const char *place = origin.kind == ORIGIN_COMMAND_LINE  ? " on the command line"
                        : origin.kind == ORIGIN_ENVIRONMENT ? " in an SBATCH_ variable"
                                                            : "";
    check_judge(check, VERDICT_REFUSE);
    check_say(check, check_line_of(origin), SEVERITY_ERROR, "bad-option", "sbatch refuses this%s: \"%s\"; %s",
              place, buf_text(&words), fix_for(submission, buf_text(&words)));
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

/* For refusals that concern no aspect of the request, the option to point at. */
static const struct {
    enum refusal_kind kind;
    const char *option;
} refused_options[] = {
    {REFUSAL_FEATURE, "constraint"},    {REFUSAL_LICENSE, "licenses"},        {REFUSAL_ARRAY, "array"},
    {REFUSAL_DEPENDENCY, "dependency"}, {REFUSAL_RESERVATION, "reservation"}, {REFUSAL_NICE, "nice"},
    {REFUSAL_TIME_MIN, "time-min"},     {REFUSAL_NODE_NAME, "exclude"},       {REFUSAL_NODE_NAME, "nodelist"},
    {REFUSAL_TMP_DISK, "tmp"},
};

static void say_cause(struct script_check *check, const struct submission *submission, const char *opening,
                      struct cause cause, enum refusal_kind kind)
{
    struct origin origin = {0};
    for (size_t i = 0; i < COUNT_OF(refused_options); i++)
        if (refused_options[i].kind == kind && submission_given(submission, refused_options[i].option))
            origin = submission_given(submission, refused_options[i].option)->origin;
    if (cause.aspect != ASPECT_COUNT)
        origin = submission->request.origins[cause.aspect];
    const char *alternatives = text_is_among(cause.code, "unknown-name refused")
                                   ? NULL
                                   : check_alternatives(check->engine, &submission->request);
    check_say(check, check_line_of(origin), SEVERITY_ERROR, cause.code, "%s%s%s%s%s", opening,
              cause.text ? ": " : "", text_or(cause.text, ""),
              !alternatives ? ""
              : cause.text  ? ", or use "
                            : "; it would run with ",
              text_or(alternatives, ""));
}

static struct request *private_copy(const struct request *request)
{
    struct job job = {.request = *request};
    return &job_copy(&job)->request;
}

/* The part of the request without which the site's rules have no objection, or ASPECT_COUNT. */
static enum aspect aspect_against_rules(const struct site *site, const struct request *submitted)
{
    static const enum aspect suspects[] = {ASPECT_MEMORY,  ASPECT_SHARING, ASPECT_QOS,
                                           ASPECT_ACCOUNT, ASPECT_TIME,    ASPECT_PARTITION};
    for (size_t i = 0; i < COUNT_OF(suspects); i++) {
        struct request *request = private_copy(submitted);
        struct refusal ignored;
        enum aspect suspect = suspects[i];
        if (suspect == ASPECT_MEMORY) {
            request->memory_basis = MEMORY_UNSET;
            request->memory = 0;
        }
        request->sharing = suspect == ASPECT_SHARING ? SHARING_DEFAULT : request->sharing;
        request->qos = suspect == ASPECT_QOS ? NULL : request->qos;
        request->account = suspect == ASPECT_ACCOUNT ? NULL : request->account;
        request->time_limit = suspect == ASPECT_TIME ? 0 : request->time_limit;
        request->partitions.count = suspect == ASPECT_PARTITION ? 0 : request->partitions.count;
        if (policy_apply_rules(site, request, &ignored))
            return suspect;
    }
    return ASPECT_COUNT;
}

static void say_refusal(struct script_check *check, const struct submission *submission, const char *ending,
                        const struct refusal *why)
{
    /* The cause lies in the request as the site's rules leave it. */
    struct request *request = private_copy(&submission->request);
    struct refusal ignored;
    policy_apply_rules(check->engine->site, request, &ignored);

    const char *detail = slurm_refusal_detail(why);
    const char *words = slurm_refusal_text(why);
    if (detail)
        words = why->kind == REFUSAL_RULE ? detail : text_format("%s: %s", detail, words);
    const char *opening = text_format("%s (\"%s\")", ending, words);
    struct cause cause = check_refusal_cause(check->engine->site, request, why);
    if (why->kind == REFUSAL_RULE)
        cause.aspect = aspect_against_rules(check->engine->site, &submission->request);
    say_cause(check, submission, opening, cause, why->kind);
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

static void check_with_site(struct script_check *check, struct submission *submission)
{
    struct request scratch = {0};
    struct refusal why;
    if (check->is_offline && submission->dependency &&
        slurm_parse_dependencies(submission->dependency, &scratch))
        submission->dependency = NULL;
    const struct job *job = submission_dry_run(submission, check->engine, buf_text(&check->text), &why);
    submission->notices.count = 0;
    if (!job) {
        check_judge(check, VERDICT_REFUSE);
        say_refusal(check, submission, "sbatch refuses the job", &why);
        return;
    }
    /* Slurm takes a held job without a look at the nodes. What counts is what happens on its release. */
    submission->request.held = false;
    const struct job *released =
        job->request.held ? engine_dry_run(check->engine, &submission->request, &why) : job;
    if (!released) {
        check_judge(check, VERDICT_NEVER_STARTS);
        say_refusal(check, submission, "the job is taken while held, but could not start", &why);
    } else if (released->reason != REASON_NONE) {
        check_judge(check, VERDICT_NEVER_STARTS);
        say_cause(check, submission,
                  text_format("the job would wait for good (%s)", slurm_reason_name(released)),
                  check_waiting_cause(check->engine->site, released), REFUSAL_NONE);
    }
    check_add_job(check, &submission->request, place(check->engine->site, released ? released : job));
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
        buf_add(&batch.script, check_clean_text(check));
        batch_read_options(&batch);
    }
    take_notices(check, &batch.line);
    list_each(component, &batch.components) {
        struct submission *submission = *component;
        check_repeats(check, submission);
        check_units(check, submission);
        check_output_folders(check, submission);
        if (submission->status == 0) {
            session_stamp_request(&submission->request, check->hooks->command, &check->submit_options);
            submission_check_site(submission, check->engine->site);
        }
        take_notices(check, submission);
        if (submission->status == 0)
            check_with_site(check, submission);
    }
    return true;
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
    .partition = "partition",
    .account = "account",
    .cpus = "CPUs",
    .time_option = "--time",
    .change_command = "scontrol update",
    .advice = advice,
    .lasting_cause = lasting_cause,
    .alternatives = check_alternatives,
};
