#include "slurm/submit/submission.h"

#include <stdlib.h>

#include "base/fail.h"

enum { MAX_FAILURES = 100 };

static const char *const submitter_names[] = {"sbatch", "salloc", "srun"};

const char *submitter_name(enum submitter submitter)
{
    return submitter_names[submitter];
}

void submission_init(struct submission *submission, enum submitter submitter, const struct option_row *table)
{
    *submission = (struct submission){.submitter = submitter, .table = table};
    submission->request.kind = submitter == SUBMITTER_SBATCH ? JOB_BATCH : JOB_ALLOCATION;
}

/* ---- Notices ---- */

void submission_note(struct submission *submission, enum notice_level level, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    list_add(&submission->notices, (struct notice){level, text_vformat(format, args), submission->origin});
    va_end(args);
}

void submission_remark(struct submission *submission, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (submission->verbosity)
        submission_note(submission, NOTICE_INFO, "%s", text_vformat(format, args));
    va_end(args);
}

bool submission_stop(struct submission *submission, enum notice_level level, int status, const char *format,
                     ...)
{
    va_list args;
    va_start(args, format);
    submission_note(submission, level, "%s", text_vformat(format, args));
    va_end(args);
    submission->status = status;
    return false;
}

bool submission_recover(struct submission *submission)
{
    struct failure failure = {.origin = submission->origin, .row = submission->failed_row};
    size_t kept = 0;
    if (!submission->is_thorough || !submission->status)
        return false;
    list_each(notice, &submission->notices) {
        if (notice->level == NOTICE_WARNING || notice->origin.line != failure.origin.line)
            submission->notices.items[kept++] = *notice;
        else
            list_add(&failure.words, notice->text);
    }
    list_add(&submission->failures, failure);
    submission->notices.count = kept;
    submission->status = 0;
    submission->failed_row = NULL;
    return submission->failures.count < MAX_FAILURES;
}

void submission_mark_refused(struct submission *submission)
{
    list_each(notice, &submission->notices)
        if (notice->level == NOTICE_SITE)
            notice->level = NOTICE_ERROR;
}

int submission_report(FILE *out, struct submission *submission)
{
    static const char *const labels[] = {[NOTICE_INFO] = "",
                                         [NOTICE_SITE] = "",
                                         [NOTICE_WARNING] = "warning: ",
                                         [NOTICE_ERROR] = "error: ",
                                         [NOTICE_FATAL] = "fatal: "};
    /* Only sbatch's --quiet takes effect soon enough to silence warnings about options. */
    enum notice_level loud = submission->submitter == SUBMITTER_SBATCH ? NOTICE_ERROR : NOTICE_WARNING;
    list_each(notice, &submission->notices) {
        if (notice->level <= NOTICE_BARE)
            fprintf(notice->level == NOTICE_HELP ? out : diagnostics(), "%s\n", notice->text);
        else if (!submission->quiet || notice->level >= loud)
            fprintf(diagnostics(), "%s: %s%s\n", submitter_names[submission->submitter],
                    labels[notice->level], notice->text);
    }
    submission->notices.count = 0;
    return submission->status;
}

/* ---- Options ---- */

const struct given_option *submission_given(const struct submission *submission, const char *name)
{
    for (size_t i = submission->given.count; i-- > 0;)
        if (text_equal(submission->given.items[i].row->name, name))
            return &submission->given.items[i];
    return NULL;
}

bool submission_typed(const struct submission *submission, const char *name)
{
    const struct given_option *given = submission_given(submission, name);
    return given && given->origin.kind != ORIGIN_ENVIRONMENT;
}

bool submission_inherited(const struct submission *submission, const char *name)
{
    return submission_given(submission, name) && !submission_typed(submission, name);
}

void submission_forget(struct submission *submission, const char *name)
{
    for (size_t i = submission->given.count; i-- > 0;)
        if (text_equal(submission->given.items[i].row->name, name))
            list_remove(&submission->given, i);
}

const char *submission_variable(const struct submission *submission, const char *name)
{
    const char *suffix = submission->variable_suffix;
    const char *own = suffix ? getenv(text_format("%s%s", name, suffix)) : NULL;
    return own ? own : getenv(name);
}

void submission_blame(struct submission *submission, const char *name)
{
    const struct given_option *given = submission_given(submission, name);
    submission->origin = given ? given->origin : (struct origin){0};
}

const struct option_row *submission_row(const struct submission *submission, const char *name)
{
    for (const struct option_row *row = submission->table; row->name; row++)
        if (text_equal(row->name, name))
            return row;
    bug("no option --%s", name);
}

bool submission_apply(struct submission *submission, const struct option_use *use, struct origin origin)
{
    const struct option_row *row = use->row;
    submission->origin = origin;
    if (row->support == OPTION_REFUSED)
        return submission_fail(submission, STATUS_FAILURE, "--%s is not supported by mocksched", row->name);
    if (row->set && !row->set(row, use->value, submission)) {
        submission->failed_row = row;
        if (row->invalid)
            submission_fail(submission, STATUS_BAD_OPTION, "%s", row->invalid);
        else if (!submission->status)
            submission_fail(submission, STATUS_BAD_OPTION, "Invalid --%s specification", row->name);
        return false;
    }
    list_add(&submission->given, (struct given_option){row, use->value, origin});
    submission->origin = (struct origin){0};
    return submission->info == INFO_NONE;
}

bool submission_read_environment(struct submission *submission)
{
    static const char *const power_variables[] = {"SBATCH_POWER", "SALLOC_POWER", "SLURM_POWER"};
    if (!console_check_debug_flags()) {
        submission->status = STATUS_FAILURE;
        return false;
    }
    for (const struct option_row *row = submission->table; row->name; row++) {
        struct strings names = strings_split(row->env, " ");
        list_each(name, &names) {
            const char *value = submission_variable(submission, *name);
            int64_t number;
            /* A variable for a flag counts if it is empty, "yes" or a number other than 0. */
            if (!value || !(row->value || !*value || text_equal_nocase(value, "yes") ||
                            (text_to_number(value, &number) && number != 0)))
                continue;
            struct option_use use = {row, row->value_optional && !*value ? NULL : value};
            if (!submission_apply(submission, &use, (struct origin){.kind = ORIGIN_ENVIRONMENT}) &&
                !submission_recover(submission))
                return false;
        }
    }
    /* Slurm still reads the variable of its former --power, and leaves without a word. */
    if (getenv(power_variables[submission->submitter]))
        submission->status = STATUS_BAD_OPTION;
    return submission->status == 0;
}

bool submission_carry(struct submission *submission, const struct submission *earlier,
                      bool (*is_carried)(const struct given_option *given))
{
    list_each(given, &earlier->given) {
        if (!is_carried(given))
            continue;
        if (!submission_apply(submission, &(struct option_use){given->row, given->value}, given->origin))
            return false;
        submission->given.items[submission->given.count - 1].is_carried = true;
    }
    return true;
}

bool submission_apply_all(struct submission *submission, const struct arguments *arguments,
                          struct origin origin)
{
    list_each(use, &arguments->options)
        if (!submission_apply(submission, use, origin))
            return false;
    if (!arguments->error)
        return true;
    submission->origin = origin;
    /* getopt speaks whatever --quiet says. */
    const char *name = submitter_names[submission->submitter];
    submission_note(submission, NOTICE_BARE, "%s: %s", name, arguments->error);
    return submission_stop(submission, NOTICE_BARE, STATUS_BAD_OPTION,
                           "Try \"%s --help\" for more information", name);
}
