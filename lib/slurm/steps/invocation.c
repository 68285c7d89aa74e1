#include "slurm/steps/invocation.h"

#include <limits.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/pool.h"
#include "slurm/dialect.h"
#include "slurm/submit/listing.h"

void invocation_inform(const struct invocation *invocation, const char *format, ...)
{
    if (invocation->first->submission.quiet)
        return;
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vformat(&text, format, args);
    va_end(args);
    fprintf(stderr, "%s: %s\n", invocation->command->name, buf_text(&text));
}

static int failure_status(void)
{
    int64_t chosen = 0;
    return text_to_number(text_or(getenv("SLURM_EXIT_ERROR"), ""), &chosen) && chosen
               ? (int)(chosen & UCHAR_MAX)
               : STATUS_FAILURE;
}

bool invocation_report(struct invocation *invocation)
{
    list_each(component, &invocation->components) {
        int status = submission_report(&(*component)->submission);
        if (status)
            invocation->status = status == STATUS_FAILURE ? failure_status() : status;
    }
    return false;
}

bool invocation_fail(struct invocation *invocation, const char *format, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vformat(&text, format, args);
    va_end(args);
    invocation_report(invocation);
    complain("%s", buf_text(&text));
    invocation->status = failure_status();
    return false;
}

static void run_errand(const struct command *command, enum errand errand)
{
    if (errand == ERRAND_VERSION)
        puts(SLURM_VERSION_TEXT);
    else if (errand == ERRAND_USAGE)
        printf("Usage: %s %s\n", command->name, command->synopsis);
    else if (errand == ERRAND_HELP)
        command_print_help(command);
}

/* Takes the command off the front of `operands`, and gives whether a colon followed it. salloc has one
 * command, after its last component, and a colon there is the command's. */
static bool take_command(struct component *component, struct strings *operands)
{
    struct strings rest = {0};
    bool has_colon = false;
    list_each(word, operands) {
        bool may_split = component->submission.submitter == SUBMITTER_SRUN || word == operands->items;
        if (!has_colon && may_split && text_equal(*word, ":"))
            has_colon = true;
        else
            list_add(has_colon ? &rest : &component->command, *word);
    }
    *operands = rest;
    return has_colon;
}

bool invocation_read(struct invocation *invocation, const struct command *command, enum submitter submitter,
                     const struct strings *words)
{
    const struct option_row *table = command_options(command);
    const struct component *earlier = NULL;
    struct strings rest = *words;
    *invocation = (struct invocation){.command = command, .words = words};
    for (bool goes_on = true; goes_on;) {
        struct component *component = pool_new(struct component);
        struct strings operands = {0};
        list_add(&invocation->components, component);
        invocation->first = invocation->components.items[0];
        submission_init(&component->submission, submitter, table);
        if (!submission_read_environment(&component->submission) ||
            !submission_read_words(&component->submission, &rest, &operands)) {
            run_errand(command, component->submission.errand);
            return invocation_report(invocation);
        }
        /* These two hold for the components that follow. */
        if (earlier) {
            component->label |= earlier->label;
            component->unbuffered |= earlier->unbuffered;
        }
        earlier = component;
        goes_on = take_command(component, &operands);
        rest = operands;
    }
    /* A component without a command runs that of the next. */
    for (size_t index = invocation->components.count - 1; index-- > 0;) {
        if (invocation->components.items[index]->command.count == 0)
            invocation->components.items[index]->command = invocation->components.items[index + 1]->command;
    }
    return true;
}

bool invocation_check(struct invocation *invocation)
{
    list_each(component, &invocation->components) {
        struct submission *submission = &(*component)->submission;
        if (!submission_check(submission))
            return invocation_report(invocation);
        submission_list_options(submission);
        session_stamp_request(&submission->request, invocation->command->name, invocation->words);
        if (!submission->request.work_dir)
            submission->request.work_dir = submission->request.submit_dir;
    }
    invocation_report(invocation);
    return true;
}

bool invocation_check_site(struct invocation *invocation, const struct site *site)
{
    list_each(component, &invocation->components) {
        if (!submission_check_site(&(*component)->submission, site))
            return invocation_report(invocation);
    }
    invocation_report(invocation);
    return true;
}

bool component_typed(const struct component *component, const char *option)
{
    const struct given_option *given = submission_given(&component->submission, option);
    return given && given->origin.kind == ORIGIN_COMMAND_LINE;
}

bool component_read_number(void *target, const char *title, const char *value, int64_t least, int64_t *number)
{
    if (!text_to_number(value, number) || *number < least)
        return submission_fail(target, STATUS_FAILURE, "Invalid numeric value \"%s\" for %s.", value, title);
    if (*number >= INT_MAX)
        return submission_fail(target, STATUS_FAILURE, "Numeric argument (%s) to big for %s.", value, title);
    return true;
}

bool component_set_immediate(const struct option_row *row, const char *value, void *target)
{
    return component_read_number(target, row->name, text_or(value, "1"), 0, option_member(row, target));
}

bool component_set_x11(const struct option_row *row, const char *value, void *target)
{
    (void)row;
    bool is_asked = !value || text_equal_nocase(value, "all") || text_equal_nocase(value, "batch") ||
                    text_equal_nocase(value, "first") || text_equal_nocase(value, "last");
    return !is_asked || getenv("DISPLAY") ||
           submission_fail(target, STATUS_BAD_OPTION,
                           "No DISPLAY variable set, cannot setup x11 forwarding.");
}
