#include "slurm/submit/listing.h"

#include "slurm/submit/setters.h"
#include "slurm/submit/values.h"
#include "slurm/tres.h"

#define RULE "-------------------- --------------------"

static const char *size_text(int64_t megabytes)
{
    const char *text = slurm_memory_text(megabytes, NULL);
    return text_ends_with(text, "M") ? text_of_number(megabytes) : text;
}

/* Slurm shows what it made of a value, not what was typed. */
static const char *value_text(struct submission *submission, const struct given_option *given)
{
    const struct option_row *row = given->row;
    const void *member = option_member(row, submission);
    if (row->set == submit_set_minutes)
        return duration_clock(*(const int64_t *)member);
    if (row->set == submit_set_megabytes)
        return size_text(*(const int64_t *)member);
    if (row->set == submit_set_nice)
        return text_of_number(submission->request.nice);
    if (row->set == submit_set_verbose)
        return text_format("%d", submission->verbosity);
    if (row->set == submit_set_folder)
        return submission->request.work_dir;
    if (row->set == submit_set_mail_type)
        return slurm_mail_types_text(submission->request.mail_events);
    if (text_equal(row->name, "gres"))
        return text_or(slurm_gres_as_tres(given->value), given->value);
    if (row->set == submit_set_choice || row->set == submit_set_exclusive)
        return text_or(given->value, row->name);
    return row->value && given->value ? given->value : "set";
}

void submission_list_options(struct submission *submission)
{
    if (!submission->verbosity)
        return;
    submission_note(submission, NOTICE_INFO, "defined options");
    submission_note(submission, NOTICE_INFO, RULE);
    for (const struct option_row *row = submission->table; row->name || row->letter; row++) {
        const struct given_option *given = submission_given(submission, row->name);
        if (given)
            submission_note(submission, NOTICE_INFO, "%-20s: %s", row->name, value_text(submission, given));
    }
    submission_note(submission, NOTICE_INFO, RULE);
    submission_note(submission, NOTICE_INFO, "end of defined options");
}
