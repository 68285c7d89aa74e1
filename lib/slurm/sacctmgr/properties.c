#include "slurm/sacctmgr/properties.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "site/items.h"
#include "slurm/text/tres.h"

enum { WITH_ASSOCIATIONS = ENTITY_ACCOUNT | ENTITY_USER | ENTITY_CLUSTER };

#define OF_QOS(type) PROPERTY_##type, HELD_BY_QOS, ENTITY_QOS
#define OF_ASSOCIATION(type) PROPERTY_##type, HELD_BY_ASSOCIATION, WITH_ASSOCIATIONS

/* In the order in which they are reported. */
// clang-format off
static const struct property properties[] = {
    {"Description", "D.escription", NULL, OF_QOS(LOWER)},
    {"Flags", "Fl.ags", "Flags                    ", OF_QOS(FLAGS)},
    {"GraceTime", "Gra.ceTime", "GraceTime                ", OF_QOS(COUNT)},
    {"GrpJobs", "GrpJ.obs", "GrpJobs                  ", OF_QOS(COUNT)},
    {"GrpJobsAccrue", "GrpJobsA.ccrue", "GrpJobsAccrue            ", OF_QOS(COUNT)},
    {"GrpSubmitJobs", "GrpS.ubmitJobs", "GrpSubmitJobs            ", OF_QOS(COUNT)},
    {"GrpTRES", "GrpTRES", "GrpTRES                  ", OF_QOS(TRES)},
    {"GrpTRESMins", "GrpTRESM.ins", "GrpTRESMins              ", OF_QOS(TRES)},
    {"GrpTRESRunMins", "GrpTRESR.unMins", "GrpTRESRunMins           ", OF_QOS(TRES)},
    {"GrpWall", "GrpW.all", "GrpWall                  ", OF_QOS(TIME)},
    {"MaxJobsAccruePerAccount", "MaxJobsAccruePerA.ccount MaxJobsAccruePA", "MaxJobsAccruePerAccount  ", OF_QOS(COUNT)},
    {"MaxJobsAccruePerUser", "MaxJobsAccruePerU.ser MaxJobsAccruePU", "MaxJobsAccruePerUser     ", OF_QOS(COUNT)},
    {"MaxJobsPerAccount", "MaxJobsPerA.ccount MaxJobsPA", "MaxJobsPerAccount        ", OF_QOS(COUNT)},
    {"MaxJobsPerUser", "MaxJ.obsPerUser MaxJ.obsPU", "MaxJobsPerUser ", OF_QOS(COUNT)},
    {"MaxSubmitJobsPerAccount", "MaxSubmitJobsPerA.ccount MaxSubmitJobsPA", "MaxSubmitJobsPerAccount  ", OF_QOS(COUNT)},
    {"MaxSubmitJobsPerUser", "MaxS.ubmitJobsPerUser MaxS.ubmitJobsPU", "MaxSubmitJobsPerUser     ", OF_QOS(COUNT)},
    {"MaxTRESPerAccount", "MaxTRESPerA.ccount MaxTRESPA", "MaxTRESPerAccount        ", OF_QOS(TRES)},
    {"MaxTRESPerJob", "MaxTRES.PerJob MaxTRESPJ", "MaxTRESPerJob            ", OF_QOS(TRES)},
    {"MaxTRESPerNode", "MaxTRESPerN.ode MaxTRESPN", "MaxTRESPerNode           ", OF_QOS(TRES)},
    {"MaxTRESPerUser", "MaxTRESPerU.ser MaxTRESPU", "MaxTRESPerUser           ", OF_QOS(TRES)},
    {"MinPrioThreshold", "MinP.rioThresh", "MinPrioThresh            ", OF_QOS(COUNT)},
    {"MinTRESPerJob", "MinTRES.PerJob", "MinTRESPerJob            ", OF_QOS(TRES)},
    {"MaxTRESMinsPerJob", "MaxTRESM.insPerJob MaxTRESMinsPJ", "MaxTRESMins              ", OF_QOS(TRES)},
    {"MaxTRESRunMinsPerAccount", "MaxTRESRunMinsPerAccount MaxTRESRunMinsPA", "MaxTRESRUNMinsPerAccount ", OF_QOS(TRES)},
    {"MaxTRESRunMinsPerUser", "MaxTRESRunMinsPerUser MaxTRESRunMinsPU", "MaxTRESRUNMinsPerUser    ", OF_QOS(TRES)},
    {"MaxWall", "MaxW.allDurationPerJob", "MaxWall                  ", OF_QOS(TIME)},
    {"Preempt", "Preempt", "Preempt                  ", OF_QOS(QOS_LIST)},
    {"PreemptMode", "PreemptM.ode", "PreemptMode              ", OF_QOS(PREEMPT_MODE)},
    {"PreemptExemptTime", "PreemptE.xemptTime", "PreemptExemptTime        ", OF_QOS(TIME)},
    {"Priority", "Pri.ority", "Priority                 ", OF_QOS(COUNT)},
    {"UsageFactor", "UsageF.actor", "UsageFactor              ", OF_QOS(REAL)},
    {"UsageThreshold", "UsageT.hreshold", "UsageThreshold           ", OF_QOS(REAL)},
    {"LimitFactor", "LimitF.actor", "LimitFactor              ", OF_QOS(REAL)},

    {"Fairshare", "F.airshare S.hares", "Fairshare     ", OF_ASSOCIATION(SHARES)},
    {"GrpJobs", "GrpJ.obs", "GrpJobs       ", OF_ASSOCIATION(COUNT)},
    {"GrpJobsAccrue", "GrpJobsA.ccrue", "GrpJobsAccrue            ", OF_ASSOCIATION(COUNT)},
    {"GrpSubmitJobs", "GrpS.ubmitJobs", "GrpSubmitJobs ", OF_ASSOCIATION(COUNT)},
    {"GrpTRES", "GrpTRES", "GrpTRES       ", OF_ASSOCIATION(TRES)},
    {"GrpTRESMins", "GrpTRESM.ins", "GrpTRESMins   ", OF_ASSOCIATION(TRES)},
    {"GrpTRESRunMins", "GrpTRESR.unMins", "GrpTRESRunMins", OF_ASSOCIATION(TRES)},
    {"GrpWall", "GrpW.all", "GrpWall       ", OF_ASSOCIATION(TIME)},
    {"MaxJobs", "MaxJ.obs", "MaxJobs       ", OF_ASSOCIATION(COUNT)},
    {"MaxJobsAccrue", "MaxJobsA.ccrue", "MaxJobsPrioAcc", OF_ASSOCIATION(COUNT)},
    {"MaxSubmitJobs", "MaxS.ubmitJobs", "MaxSubmitJobs ", OF_ASSOCIATION(COUNT)},
    {"MaxTRESPerJob", "MaxTRES.PerJob MaxTRESPJ", "MaxTRES       ", OF_ASSOCIATION(TRES)},
    {"MaxTRESPerNode", "MaxTRESPerN.ode MaxTRESPN", "MaxTRESPerNode", OF_ASSOCIATION(TRES)},
    {"MaxTRESMinsPerJob", "MaxTRESM.insPerJob MaxTRESMinsPJ", "MaxTRESMins   ", OF_ASSOCIATION(TRES)},
    {"MaxTRESRunMins", "MaxTRESR.unMins", "MaxTRESRUNMins", OF_ASSOCIATION(TRES)},
    {"MaxWall", "MaxW.allDurationPerJob", "MaxWall       ", OF_ASSOCIATION(TIME)},
    {"MinPrioThreshold", "MinP.rioThresh", "MinPrioThresh ", OF_ASSOCIATION(COUNT)},
    {"Parent", "Pa.rent", "Parent        ", PROPERTY_LOWER, HELD_BY_ASSOCIATION, ENTITY_ACCOUNT},
    {"Priority", "Pr.iority", "Priority      ", OF_ASSOCIATION(COUNT)},
    {"QOS", "Q.osLevel", "QOS           ", OF_ASSOCIATION(QOS_LIST)},
    {"DefaultQOS", "DefaultQ.OS", "DefQOS        ", OF_ASSOCIATION(QOS)},
    {"Comment", "Co.mment", "Comment       ", OF_ASSOCIATION(TEXT)},

    {"Description", "D.escription", NULL, PROPERTY_LOWER, HELD_BY_ACCOUNT, ENTITY_ACCOUNT},
    {"Organization", "O.rganization", NULL, PROPERTY_LOWER, HELD_BY_ACCOUNT, ENTITY_ACCOUNT},
    {"DefaultAccount", "DefaultA.ccount", "Default Account ", PROPERTY_LOWER, HELD_BY_USER, ENTITY_USER},
    {"AdminLevel", "Ad.minLevel", "Admin Level     ", PROPERTY_TEXT, HELD_BY_USER, ENTITY_USER},
    {"User", "N.ewName", NULL, PROPERTY_LOWER, HELD_BY_USER, ENTITY_USER},
    {"RawUsage", "RawUsag.e", NULL, PROPERTY_REAL, HELD_BY_USAGE, ENTITY_ACCOUNT | ENTITY_USER | ENTITY_QOS},
};

/* Older names, each for one resource of a list. */
static const struct {
    const char *spelling, *list, *resource;
} single_resources[] = {
    {"GrpCPUs", "GrpTRES", "cpu"},
    {"GrpM.emory", "GrpTRES", "mem"},
    {"GrpN.odes", "GrpTRES", "node"},
    {"GrpCPUM.ins", "GrpTRESMins", "cpu"},
    {"GrpCPUR.unMins", "GrpTRESRunMins", "cpu"},
    {"MaxCPUs.PerJob", "MaxTRESPerJob", "cpu"},
    {"MaxN.odesPerJob", "MaxTRESPerJob", "node"},
    {"MaxCPUM.insPerJob", "MaxTRESMinsPerJob", "cpu"},
    {"MaxCPUR.unMins", "MaxTRESRunMins", "cpu"},
    {"MaxCPUsPerU.ser", "MaxTRESPerUser", "cpu"},
    {"MaxCPUsPU", "MaxTRESPerUser", "cpu"},
    {"MaxNodesPerU.ser", "MaxTRESPerUser", "node"},
    {"MaxNodesPU", "MaxTRESPerUser", "node"},
    {"MinCPUs.PerJob", "MinTRESPerJob", "cpu"},
};
// clang-format on

static const char qos_flags[] =
    "DenyOnLimit,EnforceUsageThreshold,NoReserve,PartitionMaxNodes,PartitionMinNodes,"
    "OverPartQOS,PartitionTimeLimit,RequiresReservation,NoDecay,Relative,UsageFactorSafe";

static bool is_spelling(const char *typed, const char *spellings)
{
    struct strings all = strings_split(spellings, " ");

    return list_any(spelling, &all,
                    keyword_matches(typed, text_replace(*spelling, ".", ""), strcspn(*spelling, ".")));
}

static const struct property *find_property(enum entity entity, const char *name)
{
    return table_find(row, properties, row->entities & entity && is_spelling(name, row->spellings));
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
        if (is_spelling(name, single_resources[i].spelling)) {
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

    if (*end) {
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

static enum verdict check_tres(const struct site *site, struct change *change)
{
    struct strings items = strings_split(change->value, ",");
    struct tres_entries tracked = slurm_accounted_tres(site, &(struct tres){0});
    enum verdict refusal = change->property->holder == HELD_BY_QOS ? CHANGE_INVALID : CHANGE_UNKNOWN;

    list_each(item, &items) {
        const char *equals = strchr(*item, '=');
        int64_t megabytes = 0;
        if (!equals) {
            complain("slurmdb_format_tres_str: no TRES id found for %s", *item);
            return refusal;
        }
        const char *name = text_slice(*item, (size_t)(equals - *item));
        if (!list_any(entry, &tracked, text_equal_nocase(entry->name, name))) {
            complain("slurmdb_format_tres_str: no TRES known by type %s", name);
            return refusal;
        }
        name = text_lower(name);
        *item = text_lower(*item);
        const char *amount = equals + 1;
        /* Slurm prints mem=1.50G, but reads it as one megabyte. */
        if (text_equal(name, "mem") && amount[strspn(amount, "0123456789")] == '.') {
            complain("Invalid unit type '.'. Possible options are 'KMGTP'");
            amount = text_of_number(strtoll(amount, NULL, 10));
        }
        /* Nor can it multiply a GRES by more than G: it drops such a unit. */
        if (text_after(name, "gres/") && text_is_among(amount + strspn(amount, "0123456789"), "t p"))
            *item = text_slice(*item, strlen(*item) - 1);
        if (text_equal(name, "mem") && megabytes_parse(amount, &megabytes))
            *item = text_format("mem=%s", megabytes % 1024 ? text_format("%" PRId64 "M", megabytes)
                                                           : slurm_memory_text(megabytes, NULL));
    }
    change->value = strings_join(&items, ",");
    return items.count ? CHANGE_VALID : refusal == CHANGE_UNKNOWN ? refusal : CHANGE_IGNORED;
}

static enum verdict check_default_qos(const struct site *site, struct change *change)
{
    change->value = clears(change) ? NULL : text_lower(change->value);
    if (change->value && !site_qos(site, change->value)) {
        console_fail("You gave a bad default qos '%s'.  Use 'list qos' to get complete list.", change->value);
        return CHANGE_INVALID;
    }
    change->value = text_or(change->value, "");
    return CHANGE_VALID;
}

/* Leaves "a,b" or "+a,-b", with the sign of += or -= on each name. */
static enum verdict check_qos_list(const struct site *site, struct change *change, const char *word)
{
    struct strings names = strings_split(text_lower(change->value), ",");
    size_t signed_names = 0;

    if (!names.count && !text_ends_with(word, "=")) {
        complain("You gave me an empty qos list");
        return CHANGE_UNKNOWN;
    }
    list_each(name, &names) {
        if (change->sign && !strchr("+-", **name))
            *name = text_format("%c%s", change->sign, *name);
        bool has_sign = strchr("+-", **name);
        signed_names += has_sign;
        if (!site_qos(site, *name + has_sign)) {
            struct strings known = {0};
            site_each_qos(qos, site)
                list_add(&known, qos->name);
            complain("You gave a bad qos '%s'. Valid QOS's are %s", *name + has_sign,
                     strings_join(&known, ","));
            return change->property->holder == HELD_BY_QOS ? CHANGE_INVALID : CHANGE_UNKNOWN;
        }
    }
    if (signed_names && signed_names < names.count) {
        complain("You can't set qos equal to something and then add or subtract from it in the same line");
        return CHANGE_UNKNOWN;
    }
    strings_sort(&names);
    change->value = strings_join(&names, ",");
    return CHANGE_VALID;
}

static enum verdict check_flags(FILE *out, struct change *change)
{
    struct strings given = strings_split(clears(change) ? "" : change->value, ",");
    struct strings known = strings_split(qos_flags, ",");
    bool is_valid = *change->value;

    list_each(flag, &given) {
        const char **full = list_find(name, &known, text_after_nocase(*name, *flag + (**flag == '+')));
        is_valid = is_valid && full;
        *flag = full ? *full : NULL;
    }
    if (!is_valid) {
        fprintf(out, " Unknown QOS flag used in:\n  '%s'\n Valid QOS flags are\n  '%s'\n", change->value,
                qos_flags);
        return CHANGE_INVALID;
    }
    change->value = strings_join(&given, ",");
    return CHANGE_VALID;
}

static enum verdict check_preempt_mode(struct change *change, const char *word)
{
    struct strings given = strings_split(change->value, ",");

    if (list_any(mode, &given, !text_is_among(*mode, "cluster off cancel requeue suspend gang within"))) {
        console_fail(" Bad Preempt Mode given: %s", word);
        return CHANGE_INVALID;
    }
    change->value = text_lower(change->value);
    return CHANGE_VALID;
}

const char *admin_level_meant(const char *typed)
{
    static const struct setting levels[] = {
        {"n", "None"}, {"o", "Operator"}, {"a", "Administrator"}, {"s", "Administrator"}};
    const struct setting *level = table_find(row, levels, text_after_nocase(typed, row->name));

    return level ? level->value : NULL;
}

static enum verdict check_admin_level(struct change *change)
{
    change->value = admin_level_meant(change->value);
    if (change->value)
        return CHANGE_VALID;
    manager_affect_nothing();
    return CHANGE_INVALID;
}

enum verdict change_check(FILE *out, const struct site *site, struct change *change, const char *word)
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
        return check_default_qos(site, change);
    case PROPERTY_QOS_LIST:
        return check_qos_list(site, change, word);
    case PROPERTY_FLAGS:
        return check_flags(out, change);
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
    return list_any(change, &clauses->changes, change->property->holder == holder);
}

/* What -1 stands for where a site file has no such spelling. */
static const char *cleared_value(const struct key_row *row)
{
    if (!row->type)
        return "";
    if (row->type == &key_count)
        return "0";
    return text_equal(row->name, "UsageFactor") ? "1" : "-1";
}

struct strings qos_list_edit(const struct strings *list, const char *value, bool may_inherit)
{
    struct strings given = strings_split(value, ","), kept = {0};

    if (!given.count || !site_qos_is_inherited(&given))
        return given;
    if (!may_inherit || !site_qos_is_inherited(list))
        return site_effective_qos(&given, list);
    list_each(amendment, list)
        if (!strings_contain_nocase(&given,
                                    text_format("%c%s", **amendment == '+' ? '-' : '+', *amendment + 1)))
            list_add(&kept, *amendment);
    list_each(amendment, &given)
        strings_add_once(&kept, *amendment);
    return kept;
}

bool changes_apply(struct site *site, const struct clauses *clauses, enum holder holder, void *item)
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
            struct strings after = property->type == PROPERTY_FLAGS
                                       ? names_edit(&before, change->sign, change->value)
                                       : qos_list_edit(&before, change->value, holder == HELD_BY_ASSOCIATION);
            if (property->type == PROPERTY_QOS_LIST && holder == HELD_BY_QOS)
                strings_sort(&after);
            value = strings_join(&after, ",");
        }
        const char *error = site_set(site, kind, item, property->key, value);
        if (error)
            return complain("%s", error);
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
    return change->value;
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
