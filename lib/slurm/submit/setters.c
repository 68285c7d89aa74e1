#include "slurm/submit/setters.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/files.h"
#include "slurm/submit/values.h"
#include "slurm/text/times.h"

enum { DEFAULT_NICE = 100, MAX_NICE = INT_MAX - 2, MAX_SEGMENT = 65533, MAX_SWITCH_WAIT = 5 * MINUTE };

#define TOP_PRIORITY INT64_C(4294967293)

/* `what` is how the message names the option. An empty text is 0. */
static bool parse_count(struct submission *submission, const char *what, const char *text, int64_t least,
                        int64_t *count)
{
    char *end;
    int64_t number = strtoll(text, &end, 10);
    if (*end || number < least)
        return submission_fail(submission, STATUS_FAILURE, "Invalid numeric value \"%s\" for %s.", text,
                               what);
    if (number >= INT_MAX)
        return submission_fail(submission, STATUS_FAILURE, "Numeric argument (%" PRId64 ") too large for %s.",
                               number, what);
    *count = number;
    return true;
}

bool submit_set_positive(const struct option_row *row, const char *value, void *target)
{
    const char *name = text_equal(row->name, "tasks-per-node") ? "ntasks-per-node" : row->name;
    return parse_count(target, text_format("--%s", name), value, 1, option_member(row, target));
}

bool submit_set_count(const struct option_row *row, const char *value, void *target)
{
    return parse_count(target, text_format("--%s", row->name), value, 0, option_member(row, target));
}

bool submit_set_megabytes(const struct option_row *row, const char *value, void *target)
{
    const char *size = value + strspn(value, " \t");
    size += *size == '+';
    return megabytes_parse(size, option_member(row, target));
}

bool submit_set_minutes(const struct option_row *row, const char *value, void *target)
{
    int64_t seconds;
    if (!duration_parse_clock(value, &seconds))
        return false;
    bool is_unbounded = seconds == 0 || seconds == UNLIMITED;
    *(int64_t *)option_member(row, target) =
        is_unbounded ? UNLIMITED : product_of(divide_up(seconds, MINUTE), MINUTE);
    return true;
}

bool submit_set_time(const struct option_row *row, const char *value, void *target)
{
    const char *complaint = NULL;
    int64_t when;
    /* Only the form counts here: what "now" means is known once the cluster's clock has been read. */
    if (slurm_time_parse(value, time(NULL), LEAN_FUTURE, &when, &complaint))
        return option_set_text(row, value, target);
    if (complaint)
        submission_note(target, NOTICE_BARE, "%s", complaint);
    return false;
}

bool submit_set_stream(const struct option_row *row, const char *value, void *target)
{
    return option_set_text(row, text_equal_nocase(value, "none") ? "/dev/null" : value, target);
}

bool submit_set_choice(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    *(enum choice *)option_member(row, target) = (enum choice)row->tag;
    return true;
}

bool submit_set_info(const struct option_row *row, const char *value, void *target)
{
    struct submission *submission = target;
    (void)value;
    /* A directive cannot ask for help. */
    if (submission->origin.kind == ORIGIN_COMMAND_LINE)
        submission->info = (enum info_request)row->tag;
    return true;
}

bool submit_set_verbose(const struct option_row *row, const char *value, void *target)
{
    int *verbosity = option_member(row, target);
    int64_t level = *verbosity + 1; /* a variable gives it outright */
    if (value && !parse_count(target, "--verbose", value, 0, &level))
        return false;
    *verbosity = (int)smaller_of(level, CHAR_MAX);
    return true;
}

bool submit_set_partitions(const struct option_row *row, const char *value, void *target)
{
    struct strings *partitions = option_member(row, target);
    *partitions = strings_split(value, ",");
    /* No name is not the default partition: Slurm refuses it, under this name. */
    if (partitions->count == 0)
        list_add(partitions, "(null)");
    return true;
}

bool submit_set_nodes(const struct option_row *row, const char *value, void *target)
{
    struct submission *submission = target;
    const char *error = slurm_parse_node_count(value, option_member(row, target));
    submission->details.nodes_given = true;
    return !error || submission_fail(submission, STATUS_BAD_OPTION, "%s", error);
}

bool submit_set_node_shape(const struct option_row *row, const char *value, void *target)
{
    static const char *const places[] = {"first arg of -B", "second arg of -B", "third arg of -B"};
    struct request *request = option_member(row, target);
    int64_t *const members[] = {&request->sockets_per_node, &request->cores_per_socket,
                                &request->threads_per_core};
    struct strings parts = strings_fields(value, ':');
    for (size_t i = 0; i < COUNT_OF(places) && i < parts.count; i++) {
        int64_t most;
        const char *complaint = slurm_parse_count_range(parts.items[i], places[i], members[i], &most);
        if (complaint)
            return submission_fail(target, STATUS_FAILURE, "%s", complaint);
    }
    return true;
}

bool submit_set_folder(const struct option_row *row, const char *value, void *target)
{
    return option_set_text(row, *value == '/' ? value : text_format("%s/%s", path_current(), value), target);
}

bool submit_set_sharing(const struct option_row *row, const char *value, void *target)
{
    static const struct {
        const char *name;
        enum sharing sharing;
        bool is_shown;
    } modes[] = {
        {"exclusive", SHARING_EXCLUSIVE, false}, {"oversubscribe", SHARING_OVERSUBSCRIBE, false},
        {"user", SHARING_BY_USER, true},         {"mcs", SHARING_DEFAULT, true},
        {"topo", SHARING_EXCLUSIVE, true},
    };
    struct submission *submission = target;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (text_equal_nocase(text_empty(value) ? row->name : value, modes[i].name)) {
            submission->request.sharing = modes[i].sharing;
            submission->details.exclusive_to = modes[i].is_shown ? modes[i].name : NULL;
            return true;
        }
    }
    return false;
}

bool submit_set_nice(const struct option_row *row, const char *value, void *target)
{
    int64_t nice = text_empty(value) ? DEFAULT_NICE : strtoll(value, NULL, 10);
    if (nice > MAX_NICE || nice < -MAX_NICE)
        return submission_fail(target, STATUS_BAD_OPTION, "Invalid --nice value, out of range (+/- %d)",
                               MAX_NICE);
    *(int64_t *)option_member(row, target) = nice;
    return true;
}

bool submit_set_priority(const struct option_row *row, const char *value, void *target)
{
    int64_t priority = text_equal_nocase(value, "TOP") ? TOP_PRIORITY : strtoll(value, NULL, 10);
    if (priority < 0)
        return submission_fail(target, STATUS_BAD_OPTION, "Priority must be >= 0");
    if (priority > TOP_PRIORITY)
        return submission_fail(target, STATUS_BAD_OPTION, "Priority must be < %" PRId64, TOP_PRIORITY + 1);
    *(int64_t *)option_member(row, target) = priority;
    return true;
}

bool submit_set_signal(const struct option_row *row, const char *value, void *target)
{
    struct submission *submission = target;
    struct warning *warning = option_member(row, target);
    return slurm_parse_warning(value, warning, &submission->details.signal_at_reservation) &&
           (warning->target != TARGET_SCRIPT || submission->submitter == SUBMITTER_SBATCH);
}

bool submit_set_mail_type(const struct option_row *row, const char *value, void *target)
{
    unsigned events = 0;
    bool is_valid = slurm_parse_mail_types(value, &events);
    *(unsigned *)option_member(row, target) |= events;
    return is_valid;
}

bool submit_set_open_mode(const struct option_row *row, const char *value, void *target)
{
    bool appends = text_after_nocase(value, "a");
    *(enum open_mode *)option_member(row, target) = appends ? OPEN_MODE_APPEND : OPEN_MODE_TRUNCATE;
    return appends || text_after_nocase(value, "t");
}

bool submit_set_kill_on_invalid(const struct option_row *row, const char *value, void *target)
{
    *(enum choice *)option_member(row, target) = text_equal_nocase(value, "yes") ? CHOICE_YES : CHOICE_NO;
    return text_is_among(value, "yes no");
}

bool submit_set_no_kill(const struct option_row *row, const char *value, void *target)
{
    bool *is_on = option_member(row, target);
    *is_on = text_empty(value) || text_equal_nocase(value, "set");
    return *is_on || text_is_among(value, "off no");
}

bool submit_set_user_env(const struct option_row *row, const char *value, void *target)
{
    char *mode;
    (void)row, (void)target;
    (void)strtoll(text_or(value, ""), &mode, 10);
    return !*mode || strchr("SsLl", *mode);
}

bool submit_set_identity(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    return submission_fail(target, STATUS_BAD_OPTION, "--%s only permitted by root user", row->name);
}

bool submit_set_delay_boot(const struct option_row *row, const char *value, void *target)
{
    return duration_parse_clock(value, option_member(row, target));
}

bool submit_set_switches(const struct option_row *row, const char *value, void *target)
{
    struct slurm_details *details = option_member(row, target);
    size_t length = strcspn(value, "@");
    const char *wait = value[length] ? value + length + 1 : getenv("SBATCH_WAIT4SWITCH");
    if (!wait || !duration_parse_clock(wait, &details->switch_wait) || details->switch_wait > MAX_SWITCH_WAIT)
        details->switch_wait = MAX_SWITCH_WAIT;
    return parse_count(target, "--switches", text_slice(value, length), 1, &details->switches);
}

bool submit_set_segment(const struct option_row *row, const char *value, void *target)
{
    int64_t *nodes = option_member(row, target);
    return !*value || (text_to_number(value, nodes) && *nodes >= 0 && *nodes <= MAX_SEGMENT);
}

bool submit_set_oom_kill_step(const struct option_row *row, const char *value, void *target)
{
    int64_t kills = 1;
    if (!text_empty(value) && !text_to_number(value, &kills))
        return false;
    *(bool *)option_member(row, target) = kills;
    return kills == 0 || kills == 1;
}

bool submit_set_wait_all_nodes(const struct option_row *row, const char *value, void *target)
{
    int64_t waits = 0;
    if (!parse_count(target, "--wait-all-nodes", value, 0, &waits))
        return false;
    *(enum choice *)option_member(row, target) = waits ? CHOICE_YES : CHOICE_NO;
    return waits <= 1;
}

bool submit_set_ports(const struct option_row *row, const char *value, void *target)
{
    int64_t count;
    (void)row;
    return parse_count(target, "--resv-port", text_or(value, ""), 0, &count);
}
