/* What the rows of submit/options.c do. Each takes a struct sge_draft, and leaves its failure there.
 * A row's `invalid` is a format for the bad value. */
#include <string.h>

#include "base/files.h"
#include "sge/submit/options.h"
#include "site/resources.h"

static bool reject_value(struct sge_draft *draft)
{
    const struct option_row *row = draft->option->row;
    if (row->invalid)
        return sge_reject(&draft->error, SGE_BAD_VALUE, row->invalid, draft->option->value);
    return sge_reject(&draft->error, SGE_BAD_VALUE, "invalid option argument \"-%s %s\"", row->name,
                      draft->option->value);
}

/* ---- Single values ---- */

/* y or n. -shell's member says the opposite, and -r's has a third value for when it is not given. */
bool sge_set_answer(const struct option_row *row, const char *value, void *target)
{
    bool yes = text_is_among(value, "y yes");
    if (text_equal(row->name, "r") || text_equal(row->name, "pty"))
        *(enum choice *)option_member(row, target) = yes ? CHOICE_YES : CHOICE_NO;
    else if (row->offset)
        *(bool *)option_member(row, target) = text_equal(row->name, "shell") ? !yes : yes;
    return yes || text_is_among(value, "n no") || reject_value(target);
}

bool sge_set_text(const struct option_row *row, const char *value, void *target)
{
    *(const char **)option_member(row, target) = *value ? value : NULL;
    return true;
}

bool sge_set_name(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    if (strchr(value, '/'))
        return sge_reject(&draft->error, SGE_BAD_SYNTAX, "argument to -N option must not contain / ");
    return option_set_text(row, value, target);
}

bool sge_set_current_folder(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    return option_set_text(row, path_current(), target);
}

bool sge_set_unsigned(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    return sge_parse_unsigned(value, option_member(row, target)) ||
           sge_reject(&draft->error, SGE_BAD_SYNTAX, "%s", row->invalid);
}

bool sge_set_reservation(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    if (draft->details.validation == VALIDATE_NONE)
        draft->details.validation = VALIDATE_ERROR;
    return sge_set_unsigned(row, value, target);
}

bool sge_set_priority(const struct option_row *row, const char *value, void *target)
{
    enum { LOWEST = -1023, HIGHEST = 1024 };
    int64_t priority;
    if (!text_to_number(value, &priority) || priority < LOWEST || priority > HIGHEST)
        return reject_value(target);
    *(int64_t *)option_member(row, target) = -priority;
    return true;
}

bool sge_set_concurrency(const struct option_row *row, const char *value, void *target)
{
    int64_t *limit = option_member(row, target);
    return (text_to_number(value, limit) && *limit >= 0) || reject_value(target);
}

bool sge_set_date(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    const char *flaw = sge_parse_date(value, draft->now, option_member(row, target));
    if (!flaw)
        return true;
    draft->error.preface = text_format("\n%s\n", flaw);
    return sge_reject(&draft->error, SGE_BAD_VALUE, "Wrong date/time format \"%s\" specified to -%s option",
                      value, row->name);
}

bool sge_set_validation(const struct option_row *row, const char *value, void *target)
{
    static const char levels[] = "nwevp"; /* in the order of enum sge_validation */
    const char *level = strlen(value) == 1 ? strchr(levels, *value) : NULL;
    if (!level)
        return reject_value(target);
    *(enum sge_validation *)option_member(row, target) = (enum sge_validation)(level - levels);
    return true;
}

bool sge_set_checkpoint(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    double interval;
    if (!*value)
        return sge_reject(&draft->error, SGE_BAD_SYNTAX, "-c argument invalid");
    if (!value[strspn(value, "nsmxr")])
        return option_set_text(row, value, target);
    if (!resource_parse(RESOURCE_TIME, value, &interval))
        return sge_reject(&draft->error, SGE_BAD_SYNTAX, "-c specifier invalid");
    draft->details.checkpoint_interval = resource_amount(RESOURCE_TIME, value);
    return true;
}

bool sge_set_binding(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    const char *flaw = sge_parse_binding(value, option_member(row, target), &draft->binding_flaw);
    return !flaw || sge_reject(&draft->error, SGE_BAD_SYNTAX, "-binding option contains errors: %s", flaw);
}

bool sge_set_parallel_env(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    return sge_parse_ranges(draft->option->slots, RANGE_OF_SLOTS, &draft->details.slot_ranges,
                            &draft->error) &&
           sge_set_text(row, value, target);
}

bool sge_set_tasks(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    struct ranges tasks;
    if (!sge_parse_ranges(value, RANGE_OF_TASKS, &tasks, &draft->error))
        return false;
    if (tasks.count > 1)
        return reject_value(draft);
    *(struct range *)option_member(row, target) = tasks.items[0];
    draft->is_array = true;
    return true;
}

/* ---- Lists ---- */

/* [[HOST]:]PATH,... A later option replaces the path that an earlier one gave for the same host. The first is
 * kept as it is: the cluster refuses a host that one list names twice. */
bool sge_add_paths(const struct option_row *row, const char *value, void *target)
{
    struct sge_paths *paths = option_member(row, target);
    struct strings pieces = strings_split(value, ",");
    bool is_later = paths->count > 0;
    list_each(piece, &pieces) {
        const char *colon = strchr(*piece, ':');
        const char *host = colon && colon != *piece ? text_slice(*piece, (size_t)(colon - *piece)) : NULL;
        struct sge_path path = {host, colon ? colon + 1 : *piece};
        struct sge_path *same = list_find(known, paths, is_later && text_equal(known->host, host));
        if (same)
            *same = path;
        else
            list_add(paths, path);
    }
    return pieces.count > 0 || reject_value(target);
}

/* USER[@HOST],... As with paths, a later -M replaces an earlier one's address for the same host. */
bool sge_add_addresses(const struct option_row *row, const char *value, void *target)
{
    struct sge_addresses *addresses = option_member(row, target);
    struct strings pieces = strings_split(value, ",");
    bool is_later = addresses->count > 0;
    list_each(piece, &pieces) {
        struct strings parts = strings_split(*piece, "@");
        if (parts.count == 0)
            continue;
        struct sge_address address = {parts.items[0], parts.count > 1 ? parts.items[1] : NULL};
        struct sge_address *same = list_find(known, addresses,
                                             text_equal(known->host, address.host) &&
                                                 (is_later || text_equal(known->user, address.user)));
        if (same)
            *same = address;
        else
            list_add(addresses, address);
    }
    return value[strspn(value, ",@")] || reject_value(target);
}

bool sge_add_mail_events(const struct option_row *row, const char *value, void *target)
{
    static const char letters[] = "beas";
    static const unsigned events[] = {MAIL_BEGIN, MAIL_END, MAIL_FAIL, MAIL_SUSPEND};
    struct sge_draft *draft = target;
    unsigned *chosen = option_member(row, target);
    if (!*value || value[strspn(value, draft->lenient ? "beasn," : "beasn")])
        return reject_value(draft);
    for (size_t index = 0; index < COUNT_OF(events); index++)
        *chosen |= strchr(value, letters[index]) ? events[index] : 0;
    draft->details.no_mail = strchr(value, 'n') != NULL;
    if (draft->details.no_mail)
        *chosen = 0;
    return true;
}

bool sge_add_resources(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    struct settings *resources =
        draft->option->soft ? &draft->request.preferred_resources : option_member(row, target);
    struct strings requests = strings_split(value, ", ");
    struct settings added = {0};
    list_each(request, &requests) {
        const char *equals = strchr(*request, '=');
        if (equals == *request) {
            draft->error.preface = "error: unknown resource \"\"\n";
            return reject_value(draft);
        }
        const char *name = equals ? text_slice(*request, (size_t)(equals - *request)) : *request;
        sge_settings_put(&added, name, equals ? equals + 1 : "TRUE");
    }
    list_each(request, &added) {
        sge_settings_drop(resources, request->name);
        list_add(resources, *request);
    }
    return true;
}

bool sge_add_queues(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    struct strings *queues = option_member(row, target), added = strings_split(value, ",");
    if (draft->option->soft && queues == &draft->request.partitions)
        queues = &draft->request.preferred_partitions;
    list_each(queue, &added)
        list_add(queues, text_equal_nocase(*queue, "NONE") ? "" : *queue);
    return added.count > 0 || reject_value(draft);
}

bool sge_add_predecessors(const struct option_row *row, const char *value, void *target)
{
    if (!value[strspn(value, ",")])
        return reject_value(target);
    return text_equal_nocase(value, "NONE") || option_add_list(row, value, target);
}

/* For -v, and for the context: -ac adds to it, -dc removes from it, and -sc replaces it. */
bool sge_set_assignments(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    struct settings entries = {0}, *context = &draft->details.context;
    if (!sge_parse_assignments(value, draft->lenient, &entries))
        return reject_value(draft);
    if (text_equal(row->name, "sc"))
        *context = (struct settings){0};
    list_each(entry, &entries) {
        if (text_equal(row->name, "v"))
            sge_draft_export(draft, entry->name, entry->value);
        else if (text_equal(row->name, "dc"))
            sge_settings_drop(context, entry->name);
        else
            sge_settings_put(context, entry->name, text_empty(entry->value) ? NULL : entry->value);
    }
    return true;
}

/* ---- Holds ---- */

/* In 8.1.9 a job is not held if -h is given more than once. */
bool sge_set_held(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    (void)value;
    *(bool *)option_member(row, target) = draft->lenient || !draft->holds_added;
    draft->holds_added = HOLD_USER;
    return true;
}

/* `letters` stand for the user's, the operator's and the system's hold. */
static unsigned holds_named(const char *value, const char *letters)
{
    return (strchr(value, letters[0]) ? HOLD_USER : 0U) | (strchr(value, letters[1]) ? HOLD_OPERATOR : 0U) |
           (strchr(value, letters[2]) ? HOLD_ADMIN : 0U);
}

bool sge_alter_holds(const struct option_row *row, const char *value, void *target)
{
    struct sge_draft *draft = target;
    (void)row;
    if (!*value || value[strspn(value, "uosUOSn")])
        return reject_value(draft);
    draft->clears_holds = strchr(value, 'n') != NULL;
    draft->holds_added = holds_named(value, "uos");
    draft->holds_removed =
        draft->clears_holds ? HOLD_USER | HOLD_OPERATOR | HOLD_ADMIN : holds_named(value, "UOS");
    return true;
}

bool sge_add_holds(const struct option_row *row, const char *value, void *target)
{
    return value[strspn(value, "uos")] ? reject_value(target) : sge_alter_holds(row, value, target);
}

bool sge_remove_holds(const struct option_row *row, const char *value, void *target)
{
    return value[strspn(value, "uos")] ? reject_value(target)
                                       : sge_alter_holds(row, text_upper(value), target);
}
