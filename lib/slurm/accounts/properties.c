#include "slurm/accounts/properties.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "site/edit.h"
#include "slurm/tres.h"

enum { WITH_ASSOCIATIONS = ENTITY_ACCOUNT | ENTITY_USER | ENTITY_CLUSTER };

#define OF_QOS(type) PROPERTY_##type, HELD_BY_QOS, ENTITY_QOS
#define OF_ASSOCIATION(type) PROPERTY_##type, HELD_BY_ASSOCIATION, WITH_ASSOCIATIONS

/* In the order in which they are reported. */
// clang-format off
static const struct property properties[] = {
    {"Description", "Description", NULL, OF_QOS(LOWER)},
    {"Flags", "Flags", "Flags                    ", OF_QOS(FLAGS)},
    {"GraceTime", "GraceTime", "GraceTime                ", OF_QOS(COUNT)},
    {"GrpJobs", "GrpJobs", "GrpJobs                  ", OF_QOS(COUNT)},
    {"GrpJobsAccrue", "GrpJobsAccrue", "GrpJobsAccrue            ", OF_QOS(COUNT)},
    {"GrpSubmitJobs", "GrpSubmitJobs", "GrpSubmitJobs            ", OF_QOS(COUNT)},
    {"GrpTRES", "GrpTRES", "GrpTRES                  ", OF_QOS(TRES)},
    {"GrpTRESMins", "GrpTRESMins", "GrpTRESMins              ", OF_QOS(TRES)},
    {"GrpTRESRunMins", "GrpTRESRunMins", "GrpTRESRunMins           ", OF_QOS(TRES)},
    {"GrpWall", "GrpWall", "GrpWall                  ", OF_QOS(TIME)},
    {"MaxJobsAccruePerAccount", "MaxJobsAccruePerAccount MaxJobsAccruePA", "MaxJobsAccruePerAccount  ", OF_QOS(COUNT)},
    {"MaxJobsAccruePerUser", "MaxJobsAccruePerUser MaxJobsAccruePU", "MaxJobsAccruePerUser     ", OF_QOS(COUNT)},
    {"MaxJobsPerAccount", "MaxJobsPerAccount MaxJobsPA", "MaxJobsPerAccount        ", OF_QOS(COUNT)},
    {"MaxJobsPerUser", "MaxJobsPerUser MaxJobsPU MaxJobs", "MaxJobsPerUser ", OF_QOS(COUNT)},
    {"MaxSubmitJobsPerAccount", "MaxSubmitJobsPerAccount MaxSubmitJobsPA", "MaxSubmitJobsPerAccount  ", OF_QOS(COUNT)},
    {"MaxSubmitJobsPerUser", "MaxSubmitJobsPerUser MaxSubmitJobsPU MaxSubmitJobs", "MaxSubmitJobsPerUser     ", OF_QOS(COUNT)},
    {"MaxTRESPerAccount", "MaxTRESPerAccount MaxTRESPA", "MaxTRESPerAccount        ", OF_QOS(TRES)},
    {"MaxTRESPerJob", "MaxTRESPerJob MaxTRES", "MaxTRESPerJob            ", OF_QOS(TRES)},
    {"MaxTRESPerNode", "MaxTRESPerNode", "MaxTRESPerNode           ", OF_QOS(TRES)},
    {"MaxTRESPerUser", "MaxTRESPerUser MaxTRESPU", "MaxTRESPerUser           ", OF_QOS(TRES)},
    {"MinPrioThreshold", "MinPrioThresh", "MinPrioThresh            ", OF_QOS(COUNT)},
    {"MinTRESPerJob", "MinTRESPerJob", "MinTRESPerJob            ", OF_QOS(TRES)},
    {"MaxTRESMinsPerJob", "MaxTRESMinsPerJob", "MaxTRESMins              ", OF_QOS(TRES)},
    {"MaxTRESRunMinsPerAccount", "MaxTRESRunMinsPerAccount MaxTRESRunMinsPA", "MaxTRESRUNMinsPerAccount ", OF_QOS(TRES)},
    {"MaxTRESRunMinsPerUser", "MaxTRESRunMinsPerUser MaxTRESRunMinsPU", "MaxTRESRUNMinsPerUser    ", OF_QOS(TRES)},
    {"MaxWall", "MaxWallDurationPerJob", "MaxWall                  ", OF_QOS(TIME)},
    {"Preempt", "Preempt", "Preempt                  ", OF_QOS(QOS_LIST)},
    {"PreemptMode", "PreemptMode", "PreemptMode              ", OF_QOS(PREEMPT_MODE)},
    {"PreemptExemptTime", "PreemptExemptTime", "PreemptExemptTime        ", OF_QOS(TIME)},
    {"Priority", "Priority", "Priority                 ", OF_QOS(COUNT)},
    {"UsageFactor", "UsageFactor", "UsageFactor              ", OF_QOS(REAL)},
    {"UsageThreshold", "UsageThreshold", "UsageThreshold           ", OF_QOS(REAL)},
    {"LimitFactor", "LimitFactor", "LimitFactor              ", OF_QOS(REAL)},

    {"Fairshare", "Fairshare Shares", "Fairshare     ", OF_ASSOCIATION(SHARES)},
    {"GrpJobs", "GrpJobs", "GrpJobs       ", OF_ASSOCIATION(COUNT)},
    {"GrpJobsAccrue", "GrpJobsAccrue", "GrpJobsAccrue            ", OF_ASSOCIATION(COUNT)},
    {"GrpSubmitJobs", "GrpSubmitJobs", "GrpSubmitJobs ", OF_ASSOCIATION(COUNT)},
    {"GrpTRES", "GrpTRES", "GrpTRES       ", OF_ASSOCIATION(TRES)},
    {"GrpTRESMins", "GrpTRESMins", "GrpTRESMins   ", OF_ASSOCIATION(TRES)},
    {"GrpTRESRunMins", "GrpTRESRunMins", "GrpTRESRunMins", OF_ASSOCIATION(TRES)},
    {"GrpWall", "GrpWall", "GrpWall       ", OF_ASSOCIATION(TIME)},
    {"MaxJobs", "MaxJobs", "MaxJobs       ", OF_ASSOCIATION(COUNT)},
    {"MaxJobsAccrue", "MaxJobsAccrue", "MaxJobsPrioAcc", OF_ASSOCIATION(COUNT)},
    {"MaxSubmitJobs", "MaxSubmitJobs", "MaxSubmitJobs ", OF_ASSOCIATION(COUNT)},
    {"MaxTRESPerJob", "MaxTRESPerJob MaxTRES", "MaxTRES       ", OF_ASSOCIATION(TRES)},
    {"MaxTRESPerNode", "MaxTRESPerNode", "MaxTRESPerNode", OF_ASSOCIATION(TRES)},
    {"MaxTRESMinsPerJob", "MaxTRESMinsPerJob", "MaxTRESMins   ", OF_ASSOCIATION(TRES)},
    {"MaxTRESRunMins", "MaxTRESRunMins", "MaxTRESRUNMins", OF_ASSOCIATION(TRES)},
    {"MaxWall", "MaxWallDurationPerJob", "MaxWall       ", OF_ASSOCIATION(TIME)},
    {"MinPrioThreshold", "MinPrioThresh", "MinPrioThresh ", OF_ASSOCIATION(COUNT)},
    {"Parent", "Parent", "Parent        ", PROPERTY_LOWER, HELD_BY_ASSOCIATION, ENTITY_ACCOUNT},
    {"Priority", "Priority", "Priority      ", OF_ASSOCIATION(COUNT)},
    {"QOS", "QosLevel", "QOS           ", OF_ASSOCIATION(QOS_LIST)},
    {"DefaultQOS", "DefaultQOS", "DefQOS        ", OF_ASSOCIATION(QOS)},
    {"Comment", "Comment", "Comment       ", OF_ASSOCIATION(TEXT)},

    {"Description", "Description", NULL, PROPERTY_LOWER, HELD_BY_ACCOUNT, ENTITY_ACCOUNT},
    {"Organization", "Organization", NULL, PROPERTY_LOWER, HELD_BY_ACCOUNT, ENTITY_ACCOUNT},
    {"DefaultAccount", "DefaultAccount", "Default Account ", PROPERTY_LOWER, HELD_BY_USER, ENTITY_USER},
    {"AdminLevel", "AdminLevel", "Admin Level     ", PROPERTY_TEXT, HELD_BY_USER, ENTITY_USER},
    {"User", "NewName", NULL, PROPERTY_LOWER, HELD_BY_USER, ENTITY_USER},
    {"RawUsage", "RawUsage", NULL, PROPERTY_REAL, HELD_BY_USAGE, ENTITY_ACCOUNT | ENTITY_USER | ENTITY_QOS},
};

/* Older names, each for one resource of a list. */
static const struct {
    const char *spelling, *list, *resource;
} single_resources[] = {
    {"GrpCPUs", "GrpTRES", "cpu"},
    {"GrpMemory", "GrpTRES", "mem"},
    {"GrpNodes", "GrpTRES", "node"},
    {"GrpCPUMins", "GrpTRESMins", "cpu"},
    {"GrpCPURunMins", "GrpTRESRunMins", "cpu"},
    {"MaxCPUsPerJob", "MaxTRESPerJob", "cpu"},
    {"MaxNodesPerJob", "MaxTRESPerJob", "node"},
    {"MaxCPUMinsPerJob", "MaxTRESMinsPerJob", "cpu"},
    {"MaxCPUsPerUser", "MaxTRESPerUser", "cpu"},
    {"MaxCPUsPU", "MaxTRESPerUser", "cpu"},
    {"MaxNodesPerUser", "MaxTRESPerUser", "node"},
    {"MaxNodesPU", "MaxTRESPerUser", "node"},
    {"MinCPUsPerJob", "MinTRESPerJob", "cpu"},
};
// clang-format on

static const char qos_flags[] =
    "DenyOnLimit,EnforceUsageThreshold,NoReserve,PartitionMaxNodes,PartitionMinNodes,"
    "OverPartQOS,PartitionTimeLimit,RequiresReservation,NoDecay,Relative,UsageFactorSafe";

/* Of the spellings that begin with `name`, the shortest wins. */
static const struct property *find_property(enum entity entity, const char *name)
{
    const struct property *best = NULL;
    size_t shortest = SIZE_MAX;

    for (const struct property *row = properties; *name && row < properties + COUNT_OF(properties); row++) {
        struct strings spellings = strings_split(row->entities & entity ? row->spellings : "", " ");
        list_each(spelling, &spellings)
            if (text_after_nocase(*spelling, name) && strlen(*spelling) < shortest) {
                best = row;
                shortest = strlen(*spelling);
            }
    }
    return best;
}

bool change_parse(enum entity entity, const char *word, struct change *change)
{
    const char *equals = strchr(word, '=');

    if (!equals || equals == word)
        return false;
    bool has_sign = equals[-1] == '+' || equals[-1] == '-';
    const char *name = text_slice(word, (size_t)(equals - word) - has_sign);
    struct strings pieces = strings_split(equals + 1, "\"'");
    *change = (struct change){find_property(entity, name), 0, strings_join(&pieces, "")};
    if (has_sign)
        change->sign = equals[-1];
    for (size_t i = 0; !change->property && *name && i < COUNT_OF(single_resources); i++)
        if (text_after_nocase(single_resources[i].spelling, name)) {
            change->property = find_property(entity, single_resources[i].list);
            change->value = text_format("%s=%s", single_resources[i].resource, change->value);
            break;
        }
    return change->property != NULL;
}

/* ---- Checking values ---- */

static bool clears(const struct change *change)
{
    return text_equal(change->value, "-1");
}

static enum verdict check_count(struct change *change, const char *word)
{
    char *end = NULL;
    int64_t number = strtoll(change->value, &end, 10);

    if (end == change->value || *end) {
        const char *name = text_equal(change->property->key, "MaxJobsPerUser") ? "MaxJobsPU" : NULL;
        complain("Invalid value for %s (%s)", text_or(name, change->property->key), strchr(word, '=') + 1);
        return CHANGE_IGNORED;
    }
    change->value = text_of_number(number < 0 ? -1 : smaller_of(number, UINT32_MAX));
    return CHANGE_VALID;
}

static enum verdict check_real(const struct change *change)
{
    char *end = NULL;

    (void)strtod(change->value, &end);
    if (end != change->value && !*end)
        return CHANGE_VALID;
    complain("Invalid value for %s (%s)", change->property->key, change->value);
    return CHANGE_IGNORED;
}

static enum verdict check_time(struct change *change, const char *word)
{
    int64_t seconds = 0;

    if (!duration_parse_clock(change->value, &seconds)) {
        console_fail(" Bad %s time format: %s", change->property->key, word);
        return CHANGE_INVALID;
    }
    if (seconds != UNLIMITED && !text_equal(change->property->key, "PreemptExemptTime"))
        seconds = product_of(divide_up(seconds, MINUTE), MINUTE);
    change->value = seconds == UNLIMITED ? "-1" : duration_clock(seconds);
    return CHANGE_VALID;
}

static bool is_tracked(const struct site *site, const char *name)
{
    struct tres_entries tracked = accounted_tres(site, &(struct tres){0});

    list_each(entry, &tracked)
        if (text_equal_nocase(entry->name, name))
            return true;
    return false;
}

static enum verdict check_tres(const struct site *site, struct change *change)
{
    struct strings items = strings_split(text_lower(change->value), ",");

    list_each(item, &items) {
        const char *equals = strchr(*item, '=');
        int64_t megabytes = 0;
        if (!equals) {
            complain("slurmdb_format_tres_str: no TRES id found for %s", *item);
            return CHANGE_INVALID;
        }
        const char *name = text_slice(*item, (size_t)(equals - *item));
        if (!is_tracked(site, name)) {
            complain("slurmdb_format_tres_str: no TRES known by type %s", name);
            return CHANGE_INVALID;
        }
        if (text_equal(name, "mem") && megabytes_parse(equals + 1, &megabytes))
            *item = text_format("mem=%s", megabytes % 1024 ? text_format("%" PRId64 "M", megabytes)
                                                           : slurm_memory_text(megabytes, NULL));
    }
    change->value = strings_join(&items, ",");
    return items.count ? CHANGE_VALID : CHANGE_IGNORED;
}

static enum verdict check_qos(const struct site *site, struct change *change)
{
    struct strings names = strings_split(clears(change) ? "" : text_lower(change->value), ",");
    struct strings known = {0};

    list_each(qos, &site->qos)
        list_add(&known, qos->name);
    list_each(name, &names) {
        if (**name == '+' || **name == '-')
            change->sign = *(*name)++;
        if (!strings_contain_nocase(&known, *name) && change->property->type == PROPERTY_QOS) {
            console_fail("You gave a bad default qos '%s'.  Use 'list qos' to get complete list.", *name);
            return CHANGE_INVALID;
        }
        if (!strings_contain_nocase(&known, *name)) {
            complain("You gave a bad qos '%s'. Valid QOS's are %s", *name, strings_join(&known, ","));
            return CHANGE_UNKNOWN;
        }
    }
    strings_sort(&names);
    change->value = strings_join(&names, ",");
    return CHANGE_VALID;
}

static enum verdict check_flags(struct change *change)
{
    struct strings given = strings_split(clears(change) ? "" : change->value, ",");
    struct strings known = strings_split(qos_flags, ",");

    list_each(flag, &given) {
        const char *full = NULL;
        list_each(name, &known)
            if (!full && text_after_nocase(*name, *flag))
                full = *name;
        if (!full) {
            printf(" Unknown QOS flag used in:\n  '%s'\n Valid QOS flags are\n  '%s'\n", change->value,
                   qos_flags);
            return CHANGE_INVALID;
        }
        *flag = full;
    }
    change->value = strings_join(&given, ",");
    return CHANGE_VALID;
}

static enum verdict check_preempt_mode(struct change *change, const char *word)
{
    struct strings known = strings_split("cluster off cancel requeue suspend gang within", " ");
    struct strings given = strings_split(change->value, ",");

    list_each(mode, &given)
        if (!strings_contain_nocase(&known, *mode)) {
            console_fail(" Bad Preempt Mode given: %s", word);
            return CHANGE_INVALID;
        }
    change->value = text_lower(change->value);
    return CHANGE_VALID;
}

static enum verdict check_admin_level(struct change *change)
{
    static const char *const levels[] = {"None", "Operator", "Administrator"};

    for (size_t i = 0; *change->value && i < COUNT_OF(levels); i++)
        if (text_after_nocase(levels[i], text_slice(change->value, 1))) {
            change->value = levels[i];
            return CHANGE_VALID;
        }
    console_fail(" Unknown admin level: %s", change->value);
    return CHANGE_INVALID;
}

enum verdict change_check(const struct site *site, struct change *change, const char *word)
{
    switch (change->property->type) {
    case PROPERTY_TEXT:
        return text_equal(change->property->key, "AdminLevel") ? check_admin_level(change) : CHANGE_VALID;
    case PROPERTY_LOWER:
        change->value = text_lower(change->value);
        return CHANGE_VALID;
    case PROPERTY_SHARES:
        return text_equal_nocase(change->value, "parent") ? CHANGE_VALID : check_count(change, word);
    case PROPERTY_COUNT:
        return check_count(change, word);
    case PROPERTY_REAL:
        return check_real(change);
    case PROPERTY_TIME:
        return check_time(change, word);
    case PROPERTY_TRES:
        return check_tres(site, change);
    case PROPERTY_QOS:
    case PROPERTY_QOS_LIST:
        return check_qos(site, change);
    case PROPERTY_FLAGS:
        return check_flags(change);
    case PROPERTY_PREEMPT_MODE:
        return check_preempt_mode(change, word);
    }
    return CHANGE_VALID;
}

/* ---- Applying and reporting ---- */

const struct change *changes_find(const struct clauses *clauses, const char *key)
{
    const struct change *last = NULL;

    list_each(change, &clauses->changes)
        if (text_equal(change->property->key, key))
            last = change;
    return last;
}

bool changes_touch(const struct clauses *clauses, enum holder holder)
{
    list_each(change, &clauses->changes)
        if (change->property->holder == holder)
            return true;
    return false;
}

/* What -1 stands for where a site file has no such spelling. */
static const char *cleared_value(const struct key_row *row)
{
    if (!row->type)
        return "";
    if (text_equal(row->name, "Priority"))
        return "0";
    return text_equal(row->name, "UsageFactor") ? "1" : "-1";
}

bool changes_apply(struct site *site, const struct clauses *clauses, enum holder holder, void *item,
                   const struct strings *inherited)
{
    const struct line_kind *kind = holder == HELD_BY_QOS    ? &qos_line
                                   : holder == HELD_BY_USER ? &user_line
                                                            : &association_line;

    list_each(change, &clauses->changes) {
        const struct property *property = change->property;
        if (property->holder != holder)
            continue;
        const struct key_row *row = key_find(kind->keys, property->key);
        const char *value = clears(change) ? cleared_value(row) : change->value;
        if (property->type == PROPERTY_QOS_LIST || property->type == PROPERTY_FLAGS) {
            struct strings before = strings_split(key_get(row, item), ",");
            struct strings after =
                names_edit(before.count || !inherited ? &before : inherited, change->sign, change->value);
            value = strings_join(&after, ",");
        }
        const char *error = site_set(site, kind, item, property->key, value);
        if (error) {
            complain("%s", error);
            return false;
        }
    }
    return true;
}

static const char *reported_value(const struct change *change)
{
    if (clears(change))
        return "NONE";
    if (change->property->type == PROPERTY_REAL)
        return text_format("%.4f", strtod(change->value, NULL));
    if (change->property->type == PROPERTY_PREEMPT_MODE)
        return text_upper(change->value);
    if (change->property->type != PROPERTY_QOS_LIST || !change->sign)
        return change->value;
    struct strings names = strings_split(change->value, ",");
    return text_format("%c%s", change->sign, strings_join(&names, text_format(",%c", change->sign)));
}

const char *changes_report(const struct clauses *clauses, enum holder holder)
{
    struct buf lines = {0};

    for (const struct property *row = properties; row < properties + COUNT_OF(properties); row++) {
        struct buf value = {0};
        list_each(change, &clauses->changes)
            if (change->property == row && row->holder == holder && row->label) {
                buf_separate(&value, ",");
                buf_add(&value, reported_value(change));
            }
        struct strings parts = strings_split(buf_text(&value), ",");
        strings_sort(&parts);
        if (value.length)
            buf_format(&lines, "  %s= %s\n", row->label,
                       row->type == PROPERTY_TRES ? strings_join(&parts, ",") : buf_text(&value));
    }
    return buf_text(&lines);
}
