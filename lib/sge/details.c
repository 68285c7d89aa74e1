#include "sge/details.h"

#include "store/records.h"

static const struct member path_members[] = {
    TEXT_MEMBER(struct sge_path, host),
    TEXT_MEMBER(struct sge_path, path),
    {0},
};

static const struct member address_members[] = {
    TEXT_MEMBER(struct sge_address, user),
    TEXT_MEMBER(struct sge_address, host),
    {0},
};

static const struct member submitter_members[] = {
    TEXT_MEMBER(struct sge_submitter, home), TEXT_MEMBER(struct sge_submitter, log_name),
    TEXT_MEMBER(struct sge_submitter, path), TEXT_MEMBER(struct sge_submitter, shell),
    TEXT_MEMBER(struct sge_submitter, tz),   TEXT_MEMBER(struct sge_submitter, mail),
    TEXT_MEMBER(struct sge_submitter, host), {0},
};

static const struct member details_members[] = {
    RECORD_MEMBER(struct sge_details, submitter, submitter_members),
    TEXT_MEMBER(struct sge_details, account),
    TEXT_MEMBER(struct sge_details, cwd),
    TEXT_MEMBER(struct sge_details, directive_prefix),
    RECORDS_MEMBER(struct sge_details, stdout_paths, path_members),
    RECORDS_MEMBER(struct sge_details, stderr_paths, path_members),
    RECORDS_MEMBER(struct sge_details, stdin_paths, path_members),
    RECORDS_MEMBER(struct sge_details, shells, path_members),
    TEXTS_MEMBER(struct sge_details, folders),
    NUMBER_MEMBER(struct sge_details, merge),
    NUMBER_MEMBER(struct sge_details, notify),
    NUMBER_MEMBER(struct sge_details, reserve),
    NUMBER_MEMBER(struct sge_details, binary),
    NUMBER_MEMBER(struct sge_details, no_shell),
    NUMBER_MEMBER(struct sge_details, immediate),
    NUMBER_MEMBER(struct sge_details, no_input),
    ENUM_MEMBER(struct sge_details, login, LOGIN_QRSH),
    NUMBER_MEMBER(struct sge_details, no_mail),
    RECORDS_MEMBER(struct sge_details, mail_list, address_members),
    RECORDS_MEMBER(struct sge_details, slot_ranges, range_members),
    RECORD_MEMBER(struct sge_details, task_range, range_members),
    TEXTS_MEMBER(struct sge_details, hold_jids),
    TEXTS_MEMBER(struct sge_details, hold_jids_ad),
    RECORDS_MEMBER(struct sge_details, context, setting_members),
    RECORDS_MEMBER(struct sge_details, variables, setting_members),
    NUMBER_MEMBER(struct sge_details, job_share),
    NUMBER_MEMBER(struct sge_details, override_tickets),
    NUMBER_MEMBER(struct sge_details, deadline),
    TEXT_MEMBER(struct sge_details, checkpoint_when),
    NUMBER_MEMBER(struct sge_details, checkpoint_interval),
    TEXT_MEMBER(struct sge_details, binding),
    ENUM_MEMBER(struct sge_details, validation, VALIDATE_AS_IS),
    NUMBER_MEMBER(struct sge_details, version),
    NUMBER_MEMBER(struct sge_details, names_recipients),
    NUMBER_MEMBER(struct sge_details, altered_lists),
    NUMBER_MEMBER(struct sge_details, notify_from_restart),
    {0},
};

struct sge_details sge_details_of(const struct request *request)
{
    struct sge_details details = {0};
    record_unpack(details_members, &details, request->details);
    return details;
}

void sge_details_store(struct request *request, const struct sge_details *details)
{
    request->details = record_pack(details_members, details);
}

void sge_details_hide_variables(struct request *request, struct exported_values *values)
{
    struct sge_details details = sge_details_of(request);
    struct settings given = {0};
    /* Those with no value here are the submitter's own, and with -V all of them. */
    list_each(variable, &details.variables) {
        if (!variable->value)
            continue;
        exported_values_add(values, variable->value);
        list_add(&given, (struct setting){variable->name, HIDDEN_VALUE});
    }
    details.variables = given;
    /* The job's files are named after its home. */
    details.submitter = (struct sge_submitter){.home = details.submitter.home,
                                               .log_name = details.submitter.log_name,
                                               .host = details.submitter.host};
    sge_details_store(request, &details);
}

void sge_details_mask_values(struct request *request, const struct exported_values *values)
{
    struct sge_details details = sge_details_of(request);
    const char **texts[] = {&details.submitter.home, &details.account, &details.cwd,
                            &details.directive_prefix};
    struct strings *lists[] = {&details.hold_jids, &details.hold_jids_ad, &details.folders};
    struct sge_paths *paths[] = {&details.stdout_paths, &details.stderr_paths, &details.stdin_paths,
                                 &details.shells};
    for (size_t index = 0; index < COUNT_OF(texts); index++)
        exported_values_mask(values, texts[index]);
    for (size_t index = 0; index < COUNT_OF(lists); index++)
        list_each(text, lists[index])
            exported_values_mask(values, text);
    for (size_t index = 0; index < COUNT_OF(paths); index++)
        list_each(entry, paths[index])
            exported_values_mask(values, &entry->path);
    list_each(address, &details.mail_list) {
        const char *whole =
            address->host ? text_format("%s@%s", address->user, address->host) : address->user;
        const char *masked = whole;
        exported_values_mask(values, &masked);
        if (masked != whole)
            *address = (struct sge_address){masked};
    }
    list_each(entry, &details.context) {
        exported_values_mask(values, &entry->name);
        exported_values_mask(values, &entry->value);
    }
    sge_details_store(request, &details);
}

struct settings sge_job_variables(const struct sge_details *details, const struct payload *payload)
{
    struct settings variables = {0};
    list_each(variable, &details->variables) {
        const char *value =
            variable->value ? variable->value : env_get(&payload->environment, variable->name);
        list_add(&variables, (struct setting){variable->name, value});
    }
    return variables;
}

const char *sge_path_on(const struct sge_paths *paths, const char *host)
{
    const struct sge_path *found = list_find(entry, paths, text_equal_nocase(entry->host, host));
    found = found ? found : list_find(entry, paths, !entry->host);
    return found ? found->path : NULL;
}
