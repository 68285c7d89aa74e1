/* What the rows of submit/options.c do. Each takes a struct sge_draft, and leaves its failure there.
 * A row's `invalid` is a format for the bad value. */
#include <string.h>

#include "base/files.h"
#include "sge/submit/options.h"
#include "sge/submit/values.h"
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

static bool parse_answer(struct sge_draft *draft, const char *value, bool *yes)
{
    *yes = text_equal_nocase(value, "y") || text_equal_nocase(value, "yes");
    return *yes || text_equal_nocase(value, "n") || text_equal_nocase(value, "no") || reject_value(draft);
}

bool sge_set_yes(const struct option_row *row, const char *value, void *target)
{
    bool unused;
    return parse_answer(target, value, row->offset ? option_member(row, target) : &unused);
}

bool sge_set_no(const struct option_row *row, const char *value, void *target)
{
    bool yes, valid = parse_answer(target, value, &yes);
    *(bool *)option_member(row, target) = !yes;
    return valid;
}

bool sge_set_rerun(const struct option_row *row, const char *value, void *target)
{
    bool yes, valid = parse_answer(target, value, &yes);
    *(enum choice *)option_member(row, target) = yes ? CHOICE_YES : CHOICE_NO;
    return valid;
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

static void merge_path(struct sge_paths *paths, const struct sge_path *path)
{
    list_each(known, paths) {
        if (text_equal(known->host, path->host)) {
            *known = *path;
            return;
        }
    }
    list_add(paths, *path);
}

bool sge_add_paths(const struct option_row *row, const char *value, void *target)
{
    struct sge_paths *paths = option_member(row, target), added = sge_parse_paths(value);
    if (added.count == 0)
        return reject_value(target);
    if (paths->count == 0) {
        *paths = added; /* as it is: the cluster refuses a host that one list names twice */
        return true;
    }
    list_each(path, &added)
        merge_path(paths, path);
    return true;
}

static void merge_address(struct sge_addresses *addresses, const struct sge_address *address, bool by_host)
{
    list_each(known, addresses) {
        if (text_equal(known->host, address->host) && (by_host || text_equal(known->user, address->user))) {
            *known = *address;
            return;
        }
    }
    list_add(addresses, *address);
}

/* As with paths, a later -M replaces the address that an earlier one gave for the same host. */
bool sge_add_addresses(const struct option_row *row, const char *value, void *target)
{
    struct sge_addresses *addresses = option_member(row, target), added = sge_parse_addresses(value);
    bool is_later = addresses->count > 0;
    list_each(address, &added)
        merge_address(addresses, address, is_later);
    return added.count > 0 || reject_value(target);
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

static bool parse_assignments(const struct sge_draft *draft, const char *value, struct settings *assignments)
{
    return sge_parse_assignments(value, draft->lenient, assignments);
}

bool sge_add_variables(const struct option_row *row, const char *value, void *target)
{
    struct settings variables = {0};
    (void)row;
    if (!parse_assignments(target, value, &variables))
        return reject_value(target);
    list_each(variable, &variables)
        sge_draft_export(target, variable->name, variable->value);
    return true;
}

bool sge_add_context(const struct option_row *row, const char *value, void *target)
{
    struct settings entries = {0};
    if (!parse_assignments(target, value, &entries))
        return reject_value(target);
    list_each(entry, &entries)
        sge_settings_put(option_member(row, target), entry->name,
                         text_empty(entry->value) ? NULL : entry->value);
    return true;
}

bool sge_drop_context(const struct option_row *row, const char *value, void *target)
{
    struct settings entries = {0};
    if (!parse_assignments(target, value, &entries))
        return reject_value(target);
    list_each(entry, &entries)
        sge_settings_drop(option_member(row, target), entry->name);
    return true;
}

bool sge_set_context(const struct option_row *row, const char *value, void *target)
{
    *(struct settings *)option_member(row, target) = (struct settings){0};
    return sge_add_context(row, value, target);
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
