/* What --verbose says of the options in force. */
#include <inttypes.h>

#include "slurm/submit/setters.h"
#include "slurm/submit/submission.h"
#include "slurm/submit/values.h"
#include "slurm/text/tres.h"

#define RULE "-------------------- --------------------"

static const char *memory_text(int64_t megabytes)
{
    const char *text = slurm_memory_text(megabytes, NULL);
    return text_ends_with(text, "M") ? text_of_number(megabytes) : text;
}

static const char *nodes_text(const struct request *request)
{
    if (request->min_nodes == request->max_nodes)
        return text_of_number(request->min_nodes);
    return text_format("%" PRId64 "-%" PRId64, request->min_nodes, request->max_nodes);
}

/* Slurm shows what it made of a value, not what was typed. */
static const char *value_text(struct submission *submission, const struct given_option *given)
{
    const struct option_row *row = given->row;
    const void *member = option_member(row, submission);
    if (row->set == submit_set_minutes)
        return duration_clock(*(const int64_t *)member);
    if (row->set == submit_set_megabytes)
        return memory_text(*(const int64_t *)member);
    if (row->set == submit_set_nice)
        return text_of_number(submission->request.nice);
    if (row->set == submit_set_verbose)
        return text_format("%d", submission->verbosity);
    if (row->set == submit_set_folder)
        return submission->request.work_dir;
    if (row->set == submit_set_mail_type)
        return slurm_mail_types_text(submission->request.mail_events);
    if (row->set == submit_set_stream || row->set == submit_set_cpu_frequency)
        return *(const char *const *)member;
    if (row->set == submit_set_open_mode)
        return submission->details.open_mode == OPEN_MODE_APPEND ? "a" : "t";
    if (row->set == submit_set_delay_boot)
        return duration_clock(*(const int64_t *)member);
    if (row->set == submit_set_positive)
        return text_of_number(*(const int64_t *)member);
    if (row->set == submit_set_nodes)
        return nodes_text(&submission->request);
    if (text_equal(row->name, "tres-per-task"))
        return text_or(submission->details.tres_per_task, "(null)");
    if (text_is_among(row->name, "immediate kill-on-bad-exit oom-kill-step"))
        return text_or(given->value, "1");
    if (text_equal(row->name, "slurmd-debug"))
        return text_equal(given->value, "2") ? "error" : given->value;
    if (text_equal(row->name, "gres"))
        return text_or(slurm_gres_as_tres(given->value), given->value);
    if (row->set == submit_set_choice || row->set == submit_set_exclusive ||
        row->set == submit_set_oversubscribe)
        return text_or(given->value, row->name);
    return row->value && given->value ? given->value : "set";
}

static void list_option(struct submission *submission, const char *name)
{
    const struct given_option *given = submission_given(submission, name);
    /* A count of 0 has given way to a rival. */
    if (given && !(given->row->set == submit_set_positive && text_equal(value_text(submission, given), "0")))
        submission_note(submission, NOTICE_INFO, "%-20s: %s", name, value_text(submission, given));
}

/* srun lists two options out of the alphabet's order, and its job's nodes as one with no name. */
static void list_what_precedes(struct submission *submission, const char *name)
{
    const char *nodes =
        text_equal(name, "autocomplete") ? submission_variable(submission, "SLURM_JOB_NODELIST") : NULL;
    if (nodes)
        submission_note(submission, NOTICE_INFO, "%-20s: %s", "(null)", nodes);
    else if (text_equal(name, "job-name"))
        list_option(submission, "jobid");
    else if (text_equal(name, "mcs-label"))
        list_option(submission, "threads");
}

void submission_list_options(struct submission *submission)
{
    if (!submission->verbosity)
        return;
    submission_note(submission, NOTICE_INFO, "defined options");
    submission_note(submission, NOTICE_INFO, RULE);
    for (const struct option_row *row = submission->table; row->name || row->letter; row++) {
        if (submission->submitter == SUBMITTER_SRUN)
            list_what_precedes(submission, row->name);
        if (!text_is_among(row->name, "jobid threads het-group pack-group"))
            list_option(submission, row->name);
    }
    submission_note(submission, NOTICE_INFO, RULE);
    submission_note(submission, NOTICE_INFO, "end of defined options");
}
