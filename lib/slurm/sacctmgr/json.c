/* sacctmgr --json: a record is a table of members, each named by its path. */
#include <stdlib.h>
#include <string.h>

#include "slurm/json/documents.h"
#include "slurm/sacctmgr/fields.h"

struct json_member;
typedef void member_writer(struct json *json, const struct listing_row *row,
                           const struct json_member *member);

/* A table ends with a zeroed row. */
struct json_member {
    const char *path;
    member_writer *write;
    const char *source; /* the column that shows it, or a constant's text */
};

static const char *shown(const struct listing_row *row, const char *column_name)
{
    const struct column *column = column_name ? column_find(listing_columns, column_name) : NULL;

    return text_or(column ? listing_cell(row, column) : NULL, "");
}

static void text(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    json_text(json, member->path, shown(row, member->source));
}

static void texts(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    struct strings items = strings_split(shown(row, member->source), ",");

    json_texts(json, member->path, &items);
}

static void constants(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    struct strings items = strings_split(member->source, ",");

    (void)row;
    json_texts(json, member->path, &items);
}

static void number(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    json_number(json, member->path, strtoll(shown(row, member->source), NULL, 10));
}

static void seconds(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    int64_t duration = 0;

    duration_parse_clock(shown(row, member->source), &duration);
    json_number(json, member->path, duration);
}

/* A count, or a duration in minutes. */
static void bound(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    const char *value = shown(row, member->source);
    int64_t count = UNLIMITED;

    if (strchr(value, ':') && duration_parse_clock(value, &count))
        count /= text_equal(member->source, "PreemptExemptTime") ? 1 : MINUTE;
    else if (*value)
        count = strtoll(value, NULL, 10);
    slurm_json_optional(json, member->path, count);
}

static void factor(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    const char *value = shown(row, member->source);

    json_open_object(json, member->path);
    json_bool(json, "set", *value);
    json_bool(json, "infinite", !*value);
    json_real(json, "number", strtod(value, NULL));
    if (!*value || text_ends_with(value, ".000000"))
        buf_add(&json->text, ".0");
    json_close_object(json);
}

static void tres_bounds(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    const struct key_row *limit = key_find(qos_line.keys, member->source);
    const struct limits *limits = row->qos ? &row->qos->limits : &row->association->limits;
    struct tres_entries entries = slurm_accounted_tres(row->site, &(struct tres){0});

    json_open_array(json, member->path);
    list_each(entry, &entries) {
        const char *count = limits_text(limits, limit->scope, limit->measure, entry->name);
        if (count)
            put_tres_entry(json, entry, strtoll(count, NULL, 10));
    }
    json_close_array(json);
}

static void cluster_tres(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    struct tres tres = cluster_resources(row->site);
    struct tres_entries entries = slurm_accounted_tres(row->site, &tres);

    json_open_array(json, member->path);
    list_each(entry, &entries)
        put_tres_entry(json, entry, entry->count);
    json_close_array(json);
}

static void add_reference(struct json *json, const char *key, const struct site *site,
                          const struct association *row)
{
    json_open_object(json, key);
    json_text(json, "account", row->account);
    json_text(json, "cluster", site->cluster_name);
    json_text(json, "partition", text_or(row->partition, ""));
    json_text(json, "user", text_or(row->user, ""));
    json_number(json, "id", row->id);
    json_close_object(json);
}

static void reference(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    add_reference(json, member->path, row->site, row->association);
}

static void references(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    json_open_array(json, member->path);
    list_each(branch, &row->memberships)
        add_reference(json, NULL, row->site, &(*branch)->own);
    json_close_array(json);
}

static void coordinators(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    struct strings names = strings_split(shown(row, member->source), ",");

    json_open_array(json, member->path);
    list_each(name, &names) {
        json_open_object(json, NULL);
        json_text(json, "name", *name);
        json_bool(json, "direct", true);
        json_close_object(json);
    }
    json_close_array(json);
}

static void is_default(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    const struct association *own = row->association;

    json_bool(json, member->path,
              !own->user || text_equal(manager_user(row->site, own->user).default_account, own->account));
}

static void qos_by_id(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    json_open_array(json, member->path);
    site_each_qos(qos, row->site)
        if (strings_contain_nocase(&row->association->qos, qos->name))
            json_text(json, NULL, qos->name);
    json_close_array(json);
}

static void preempt_mode(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    const char *mode = text_upper(shown(row, member->source));
    struct strings modes = strings_split(text_equal(mode, "CLUSTER") ? "DISABLED" : mode, ",");

    json_texts(json, member->path, &modes);
}

/* "DenyOnLimit" is "DENY_LIMIT" here. */
static void qos_flags(struct json *json, const struct listing_row *row, const struct json_member *member)
{
    static const struct setting names[] = {
        {"PartitionMinNodes", "PARTITION_MINIMUM_NODE"},
        {"PartitionMaxNodes", "PARTITION_MAXIMUM_NODE"},
        {"PartitionTimeLimit", "PARTITION_TIME_LIMIT"},
        {"EnforceUsageThreshold", "ENFORCE_USAGE_THRESHOLD"},
        {"NoReserve", "NO_RESERVE"},
        {"RequiresReservation", "REQUIRED_RESERVATION"},
        {"DenyOnLimit", "DENY_LIMIT"},
        {"OverPartQOS", "OVERRIDE_PARTITION_QOS"},
        {"NoDecay", "NO_DECAY"},
        {"UsageFactorSafe", "USAGE_FACTOR_SAFE"},
        {"Relative", "RELATIVE"},
    };
    struct strings flags = {0};

    for (const struct setting *name = names; name < names + COUNT_OF(names); name++)
        if (strings_contain(&row->qos->flags, name->name))
            list_add(&flags, name->value);
    json_texts(json, member->path, &flags);
}

static const struct json_member qos_members[] = {
    {"description", text, "Description"},
    {"flags", qos_flags},
    {"id", number, "ID"},
    {"limits/grace_time", seconds, "GraceTime"},
    {"limits/max/active_jobs/accruing", bound, "GrpJobsAccrue"},
    {"limits/max/active_jobs/count", bound, "GrpJobs"},
    {"limits/max/jobs/count", bound, "GrpSubmit"},
    {"limits/max/jobs/active_jobs/per/account", bound, "MaxJobsPA"},
    {"limits/max/jobs/active_jobs/per/user", bound, "MaxJobsPU"},
    {"limits/max/jobs/per/account", bound, "MaxSubmitPA"},
    {"limits/max/jobs/per/user", bound, "MaxSubmitPU"},
    {"limits/max/tres/total", tres_bounds, "GrpTRES"},
    {"limits/max/tres/minutes/total", tres_bounds, "GrpTRESMins"},
    {"limits/max/tres/minutes/per/qos", tres_bounds, "GrpTRESRunMins"},
    {"limits/max/tres/minutes/per/job", tres_bounds, "MaxTRESMins"},
    {"limits/max/tres/minutes/per/account", tres_bounds, "MaxTRESRunMinsPA"},
    {"limits/max/tres/minutes/per/user", tres_bounds, "MaxTRESRunMinsPU"},
    {"limits/max/tres/per/account", tres_bounds, "MaxTRESPA"},
    {"limits/max/tres/per/job", tres_bounds, "MaxTRES"},
    {"limits/max/tres/per/node", tres_bounds, "MaxTRESPerNode"},
    {"limits/max/tres/per/user", tres_bounds, "MaxTRESPU"},
    {"limits/max/wall_clock/per/qos", bound, "GrpWall"},
    {"limits/max/wall_clock/per/job", bound, "MaxWall"},
    {"limits/max/accruing/per/account", bound, "MaxJobsAccruePA"},
    {"limits/max/accruing/per/user", bound, "MaxJobsAccruePU"},
    {"limits/factor", factor, "LimitFactor"},
    {"limits/min/priority_threshold", bound, "MinPrioThreshold"},
    {"limits/min/tres/per/job", tres_bounds, "MinTRES"},
    {"name", text, "Name"},
    {"preempt/list", texts, "Preempt"},
    {"preempt/mode", preempt_mode, "PreemptMode"},
    {"preempt/exempt_time", bound, "PreemptExemptTime"},
    {"priority", bound, "Priority"},
    {"usage_factor", factor, "UsageFactor"},
    {"usage_threshold", factor, "UsageThreshold"},
    {0},
};

static const struct json_member association_members[] = {
    {"accounting", constants},
    {"account", text, "Account"},
    {"cluster", text, "Cluster"},
    {"comment", text, "Comment"},
    {"default/qos", text, "DefaultQOS"},
    {"flags", constants},
    {"max/jobs/per/count", bound, "GrpJobs"},
    {"max/jobs/per/accruing", bound, "GrpJobsAccrue"},
    {"max/jobs/per/submitted", bound, "GrpSubmit"},
    {"max/jobs/per/wall_clock", bound, "MaxWall"},
    {"max/jobs/active", bound, "MaxJobs"},
    {"max/jobs/accruing", bound, "MaxJobsAccrue"},
    {"max/jobs/total", bound, "MaxSubmit"},
    {"max/tres/total", tres_bounds, "GrpTRES"},
    {"max/tres/group/minutes", tres_bounds, "GrpTRESMins"},
    {"max/tres/group/active", tres_bounds, "GrpTRESRunMins"},
    {"max/tres/minutes/total", tres_bounds, "MaxTRESRunMinsPU"},
    {"max/tres/minutes/per/job", tres_bounds, "MaxTRESMins"},
    {"max/tres/per/job", tres_bounds, "MaxTRES"},
    {"max/tres/per/node", tres_bounds, "MaxTRESPerNode"},
    {"max/per/account/wall_clock", bound, "GrpWall"},
    {"id", number}, /* Slurm leaves it 0 */
    {"is_default", is_default},
    {"lineage", text, "Lineage"},
    {"min/priority_threshold", bound, "MinPrioThreshold"},
    {"parent_account", text, "ParentName"},
    {"partition", text, "Partition"},
    {"priority", bound, "Priority"},
    {"qos", qos_by_id},
    {"shares_raw", number, "Shares"},
    {"user", text, "User"},
    {0},
};

static const struct json_member account_members[] = {
    {"associations", references},
    {"coordinators", coordinators, "Coord"},
    {"description", text, "Description"},
    {"name", text, "Account"},
    {"organization", text, "Organization"},
    {"flags", constants},
    {0},
};

static const struct json_member user_members[] = {
    {"administrator_level", texts, "AdminLevel"},
    {"associations", references},
    {"coordinators", coordinators, "Coord"},
    {"default/account", text, "DefaultAccount"},
    {"default/wckey", text},
    {"flags", constants, "NONE"},
    {"name", text, "User"},
    {"old_name", text},
    {"wckeys", constants},
    {0},
};

static const struct json_member cluster_members[] = {
    {"controller/host", text, "ControlHost"},
    {"controller/port", number, "ControlPort"},
    {"flags", constants},
    {"name", text, "Cluster"},
    {"nodes", text, "NodeNames"},
    {"select_plugin", text},
    {"associations/root", reference},
    {"rpc_version", number, "RPC"},
    {"tres", cluster_tres},
    {0},
};

static const struct json_member tres_members[] = {
    {"type", text, "Type"}, {"name", text, "Name"}, {"id", number, "ID"}, {"count", number}, {0},
};

static const struct json_member *const members[] = {
    [ENTITY_QOS] = qos_members,         [ENTITY_ASSOCIATION] = association_members,
    [ENTITY_ACCOUNT] = account_members, [ENTITY_USER] = user_members,
    [ENTITY_CLUSTER] = cluster_members, [ENTITY_OTHER] = tres_members,
};

void listing_add_json(struct json *json, enum entity entity, const struct listing_row *row)
{
    json_open_object(json, NULL);
    for (const struct json_member *member = members[entity]; member->path; member++)
        member->write(json, row, member);
    json_close_object(json);
}
