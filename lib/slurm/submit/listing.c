/* What --verbose says of the options in force. */
#include <inttypes.h>

#include "slurm/submit/setters.h"
#include "slurm/submit/values.h"
#include "slurm/text/tres.h"

#define RULE "-------------------- --------------------"

/* Slurm shows what it made of a value, not what was typed. */
const char *submission_option_text(struct submission *submission, const struct given_option *given)
{
    const struct option_row *row = given->row;
    const struct request *request = &submission->request;
    const void *member = option_member(row, submission);
    const int64_t *number = member;
    if (row->set == submit_set_positive || row->set == submit_set_nice)
        return text_of_number(*number);
    if (row->set == submit_set_minutes || row->set == submit_set_delay_boot)
        return duration_clock(*number);
    if (row->set == submit_set_megabytes) {
        const char *size = slurm_memory_text(*number, NULL);
        return text_ends_with(size, "M") ? text_of_number(*number) : size;
    }
    if (row->set == submit_set_stream || row->set == submit_set_folder ||
        row->set == submit_set_cpu_frequency)
        return *(const char *const *)member;
    if (row->set == submit_set_verbose)
        return text_of_number(submission->verbosity);
    if (row->set == submit_set_mail_type)
        return slurm_mail_types_text(request->mail_events);
    if (row->set == submit_set_open_mode)
        return submission->details.open_mode == OPEN_MODE_APPEND ? "a" : "t";
    if (row->set == submit_set_nodes)
        return request->min_nodes == request->max_nodes
                   ? text_of_number(request->min_nodes)
                   : text_format("%" PRId64 "-%" PRId64, request->min_nodes, request->max_nodes);
    if (text_equal(row->name, "tres-per-task"))
        return text_or(submission->details.tres_per_task, "(null)");
    if (text_is_among(row->name, "immediate kill-on-bad-exit oom-kill-step"))
        return text_or(given->value, "1");
    if (text_equal(row->name, "slurmd-debug"))
        return text_equal(given->value, "2") ? "error" : given->value;
    if (text_equal(row->name, "gres"))
        return text_or(slurm_gres_as_tres(given->value), given->value);
    if (row->set == submit_set_choice || row->set == submit_set_sharing)
        return text_or(given->value, row->name);
    return row->value && given->value ? given->value : "set";
}

static void list_option(struct submission *submission, const char *name)
{
    const struct given_option *given = submission_given(submission, name);
    /* A count of 0 has given way to a rival. */
    if (given && !(given->row->set == submit_set_positive &&
                   text_equal(submission_option_text(submission, given), "0")))
        submission_note(submission, NOTICE_INFO, "%-20s: %s", name,
                        submission_option_text(submission, given));
}

void submission_list_options(struct submission *submission)
{
    if (!submission->verbosity)
        return;
    const char *nodes = submission_variable(submission, "SLURM_JOB_NODELIST");
    submission_note(submission, NOTICE_INFO, "defined options");
    submission_note(submission, NOTICE_INFO, RULE);
    for (const struct option_row *row = submission->table; row->name; row++) {
        /* srun lists two options out of the alphabet's order, and its job's nodes as one with no name. */
        if (text_equal(row->name, "autocomplete") && submission->submitter == SUBMITTER_SRUN && nodes)
            submission_note(submission, NOTICE_INFO, "%-20s: %s", "(null)", nodes);
        if (text_equal(row->name, "job-name"))
            list_option(submission, "jobid");
        if (text_equal(row->name, "mcs-label"))
            list_option(submission, "threads");
        if (!text_is_among(row->name, "jobid threads het-group pack-group"))
            list_option(submission, row->name);
    }
    submission_note(submission, NOTICE_INFO, RULE);
    submission_note(submission, NOTICE_INFO, "end of defined options");
}
