#include "slurm/srun/invocation.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "slurm/lua/plugins.h"
#include "slurm/submit/setters.h"
#include "slurm/text/ids.h"

enum { MAX_COMPONENTS = 128 };

/* The options that a component hands on to those after it. */
static const char carried_by_both[] =
    "account acctg-freq begin cluster cluster-constraint clusters comment container container-id deadline "
    "delay-boot dependency exclude extra hold immediate job-name mcs-label mem nice no-kill oom-kill-step "
    "prefer priority profile qos quiet reboot reservation signal time time-min verbose wckey";
static const char carried_by_salloc[] = "bell kill-command no-bell no-shell wait-all-nodes";
static const char carried_by_srun[] =
    "chdir disable-status epilog error exact export external-launcher input jobid kill-on-bad-exit label mpi "
    "msg-timeout multi-prog network open-mode output preserve-env prolog propagate pty quit-on-interrupt "
    "task-epilog task-prolog test-only threads treewidth unbuffered wait whole";

void invocation_inform(const struct invocation *invocation, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!invocation->first->submission.quiet)
        fprintf(diagnostics(), "%s: %s\n", invocation->command->name, text_vformat(format, args));
    va_end(args);
}

static int failure_status(void)
{
    int chosen = (int)(strtol(text_or(getenv("SLURM_EXIT_ERROR"), ""), NULL, 10) & UCHAR_MAX);
    return chosen ? chosen : STATUS_FAILURE;
}

static void check_chosen_status(const char *variable)
{
    const char *value = getenv(variable);
    if (value && strtol(value, NULL, 10) == 0)
        complain("%s has zero value", variable);
}

bool invocation_report(struct invocation *invocation)
{
    list_each(component, &invocation->components) {
        int status = submission_report(invocation->out, &(*component)->submission);
        if (status)
            invocation->status = status == STATUS_FAILURE ? failure_status() : status;
    }
    return false;
}

bool invocation_fail(struct invocation *invocation, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = text_vformat(format, args);
    va_end(args);
    list_each(component, &invocation->components)
        submission_mark_refused(&(*component)->submission);
    invocation_report(invocation);
    complain("%s", text);
    invocation->status = failure_status();
    return false;
}

/* Takes the command off the front of `operands`, and gives whether a colon followed it. salloc has one
 * command, after its last component, and a colon there is the command's. */
static bool take_command(enum submitter submitter, struct strings *operands, struct strings *command)
{
    struct strings rest = {0};
    bool has_colon = false;
    list_each(word, operands) {
        bool may_split = submitter == SUBMITTER_SRUN || word == operands->items;
        if (!has_colon && may_split && text_equal(*word, ":"))
            has_colon = true;
        else
            list_add(has_colon ? &rest : command, *word);
    }
    *operands = rest;
    return has_colon;
}

static bool is_carried_by_salloc(const struct given_option *given)
{
    return given->origin.kind == ORIGIN_COMMAND_LINE && (text_is_among(given->row->name, carried_by_both) ||
                                                         text_is_among(given->row->name, carried_by_salloc));
}

static bool is_carried_by_srun(const struct given_option *given)
{
    return given->origin.kind == ORIGIN_COMMAND_LINE && (text_is_among(given->row->name, carried_by_both) ||
                                                         text_is_among(given->row->name, carried_by_srun));
}

bool component_parse_groups(const char *text, struct ranges *groups)
{
    bool has_brackets = text[0] == '[' && text_ends_with(text, "]");
    return task_ranges_parse(has_brackets ? text_slice(text + 1, strlen(text) - 2) : text, groups) &&
           groups->count > 0;
}

/* They must be known before the variables are read, since each group has its own. */
static struct ranges groups_of(const struct arguments *arguments, int64_t place)
{
    struct ranges groups = ranges_span(place, place, 1), named;
    list_each(use, &arguments->options)
        if (text_is_among(use->row->name, "het-group pack-group") &&
            component_parse_groups(use->value, &named))
            groups = named;
    return groups;
}

static bool read_component(struct invocation *invocation, enum submitter submitter,
                           const struct arguments *arguments, int64_t group, const struct component *earlier)
{
    struct component *component = pool_new(struct component);
    struct submission *submission = &component->submission;
    bool is_srun = submitter == SUBMITTER_SRUN;
    submission_init(submission, submitter, command_options(invocation->command));
    component->group = group;
    submission->variable_suffix = is_srun ? text_format("_HET_GROUP_%" PRId64, group) : NULL;
    list_add(&invocation->components, component);
    invocation->first = invocation->components.items[0];
    if (invocation->components.count > MAX_COMPONENTS)
        return submission_fail(submission, STATUS_FAILURE, "A heterogeneous job has at most %d components",
                               MAX_COMPONENTS);
    list_each(other, &invocation->components)
        if (*other != component && (*other)->group == group)
            return submission_fatal(submission, "Duplicate het groups in single srun not supported");
    /* A step takes its defaults from its job. */
    if (!(is_srun && getenv("SLURM_JOB_ID")) &&
        !cli_filter_set_defaults(invocation->filter, submission, false))
        return false;
    if (earlier && !submission_carry(submission, &earlier->submission,
                                     is_srun ? is_carried_by_srun : is_carried_by_salloc))
        return false;
    return submission_read_environment(submission) &&
           submission_apply_all(submission, arguments, (struct origin){.kind = ORIGIN_COMMAND_LINE});
}

static int compare_groups(const void *one, const void *other)
{
    int64_t first = (*(struct component *const *)one)->group,
            second = (*(struct component *const *)other)->group;
    return (first > second) - (first < second);
}

bool invocation_read(FILE *out, struct invocation *invocation, const struct command *command,
                     enum submitter submitter, const struct strings *words)
{
    struct component *earlier = NULL;
    struct strings rest = *words;
    *invocation = (struct invocation){.out = out, .command = command, .words = words};
    check_chosen_status("SLURM_EXIT_ERROR");
    check_chosen_status("SLURM_EXIT_IMMEDIATE");
    for (int64_t place = 0, goes_on = true; goes_on; place++) {
        struct arguments arguments = options_scan(command_options(command), &rest, OPTIONS_FIRST);
        struct strings own_command = {0};
        /* `mocksched check` reads srun lines too, with a command that cannot run. */
        if (place == 0 && command->run &&
            !list_any(use, &arguments.options, use->row->set == submit_set_info))
            invocation->filter = cli_filter_open(session_preview(command));
        rest = arguments.operands;
        goes_on = take_command(submitter, &rest, &own_command);
        const struct component *source = earlier;
        for (struct ranges groups = groups_of(&arguments, place); groups.count > 0;
             groups = ranges_without_one(&groups, ranges_first(&groups))) {
            bool is_read = read_component(invocation, submitter, &arguments, ranges_first(&groups), source);
            earlier = invocation->components.items[invocation->components.count - 1];
            earlier->command = earlier->submission.command = own_command;
            if (!is_read || !cli_filter_before(invocation->filter, &earlier->submission, earlier->group)) {
                console_print_info(out, command, earlier->submission.info);
                return invocation_report(invocation);
            }
        }
    }
    /* A component without a command runs that of the next. */
    for (size_t index = invocation->components.count - 1; index-- > 0;) {
        if (invocation->components.items[index]->command.count == 0)
            invocation->components.items[index]->command = invocation->components.items[index + 1]->command;
    }
    invocation->last_typed = earlier;
    list_sort(&invocation->components, compare_groups);
    invocation->first = invocation->components.items[0];
    return true;
}

void invocation_announce(struct invocation *invocation, int64_t id, int64_t step)
{
    list_each(component, &invocation->components)
        cli_filter_after(invocation->filter, &(*component)->submission, (*component)->group, id, step);
    invocation_report(invocation);
}

bool invocation_check(struct invocation *invocation)
{
    list_each(component, &invocation->components) {
        struct submission *submission = &(*component)->submission;
        struct request *request = &submission->request;
        if (!submission_check(submission))
            return invocation_report(invocation);
        /* SLURM_NTASKS was worked out for another count of nodes. */
        if (request->tasks_per_node && component_chose_nodes(*component) &&
            submission_inherited(submission, "ntasks"))
            request->tasks = request->min_nodes == request->max_nodes
                                 ? product_of(request->min_nodes, request->tasks_per_node)
                                 : 0;
        submission_list_options(submission);
        session_stamp_request(&submission->request, invocation->command->name, invocation->words);
        request->work_dir = text_or(request->work_dir, request->submit_dir);
    }
    invocation_report(invocation);
    return true;
}

/* Anyone may ask for the level that the nodes log at anyway, which tasks find in their variables. */
static bool check_node_log_level(struct submission *submission, const struct site *site)
{
    const struct given_option *level = submission_given(submission, "slurmd-debug");
    return !level || text_is_among(level->value, "2 error") || site_is_scheduler_user(site, session_user()) ||
           submission_fail(submission, STATUS_BAD_OPTION,
                           "Use of --slurmd-debug is allowed only for root and SlurmUser(%s)",
                           site->administrators.items[0]);
}

bool invocation_check_site(struct invocation *invocation, const struct site *site)
{
    list_each(component, &invocation->components) {
        if (!check_node_log_level(&(*component)->submission, site) ||
            !submission_check_site(&(*component)->submission, site))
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

bool component_chose_nodes(const struct component *component)
{
    const struct given_option *given = submission_given(&component->submission, "nodes");
    return given && (component_typed(component, "nodes") ||
                     strtoll(given->value, NULL, 10) != component->submission.request.min_nodes);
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
    return component_read_number(target, row->name, text_empty(value) ? "1" : value, 0,
                                 option_member(row, target));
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
