#include "slurm/import/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "site/lines.h"

enum { MAX_LOSSES = 200 };

#define NEVER_RUN "is never run"
#define NO_PREEMPTION "jobs are preempted only by a fault"
#define NOT_ENFORCED "is not enforced"
#define NOT_IN_PRIORITY "has no part in priorities"

/* Keys that the real cluster acts on, and that a site only keeps to be shown. */
static const struct inert_key {
    const char *key;
    const char *harmless; /* patterns, separated by spaces */
    const char *consequence;
} inert_keys[] = {
    {"JobSubmitPlugins", "", "what the plugins change or refuse is not listed; add it as MockRule lines"},
    {"CliFilterPlugins", "", "what the plugins change or refuse is not listed; add it as MockRule lines"},
    {"Prolog", "", NEVER_RUN},
    {"PrologSlurmctld", "", NEVER_RUN},
    {"SrunProlog", "", NEVER_RUN},
    {"TaskProlog", "", NEVER_RUN},
    {"Epilog", "", NEVER_RUN},
    {"EpilogSlurmctld", "", NEVER_RUN},
    {"SrunEpilog", "", NEVER_RUN},
    {"TaskEpilog", "", NEVER_RUN},
    {"BurstBufferType", "*/none", "there are no burst buffers"},
    {"TopologyPlugin", "*/none */default */flat", "jobs are placed without regard to the network"},
    {"PrivateData", "none", "every user sees every job"},
    {"MaxTasksPerNode", "512", NOT_ENFORCED},
    {"PreemptType", "*/none", NO_PREEMPTION},
    {"Preempt", "", NO_PREEMPTION},
    {"PriorityWeightAssoc", "0", NOT_IN_PRIORITY},
    {"PriorityWeightTRES", "", NOT_IN_PRIORITY},
    {"PriorityFavorSmall", "no 0", NOT_IN_PRIORITY},
    {"AllowGroups", "all", "is compared with your main group on this machine; delete it if you are a member"},
    {"AllocNodes", "all", NOT_ENFORCED},
    {"Alternate", "", "jobs are not moved there"},
    {"ExclusiveUser", "no", NOT_ENFORCED},
    {"ExclusiveTopo", "no", NOT_ENFORCED},
    {"MaxCPUsPerSocket", "unlimited", NOT_ENFORCED},
    {"OverSubscribe", "no exclusive *:1", "jobs never share a CPU"},
    {"UsageThreshold", "", NOT_ENFORCED},
    {"LimitFactor", "", NOT_ENFORCED},
    {"GrpJobsAccrue", "", NOT_IN_PRIORITY},
    {"MaxJobsAccrue", "", NOT_IN_PRIORITY},
    {"MaxJobsAccruePerUser", "", NOT_IN_PRIORITY},
    {"MaxJobsAccruePerAccount", "", NOT_IN_PRIORITY},
    {"MaxTRESRunMins", "", NOT_ENFORCED},
    {"GrpTRESMins", "", "what has been used so far is not listed, so all of it is left"},
    {"GrpWall", "", "what has been used so far is not listed, so all of it is left"},
    {"Flags", "denyonlimit overpartqos partitiontimelimit partitionmaxnodes nodecay", "has no effect"},
};

void import_lose(struct import *import, const char *subject, const char *text)
{
    size_t index = 0;

    if (import->losses.count >= MAX_LOSSES)
        subject = NULL, text = "and more";
    while (index < import->losses.count && !text_equal(import->losses.items[index].text, text))
        index++;
    if (index == import->losses.count)
        list_add(&import->losses, (struct loss){.text = text});
    if (subject)
        list_add(&import->losses.items[index].subjects, subject);
}

static void lose_if_inert(const struct import_line *line, const struct inert_key *row, const char *value)
{
    struct strings harmless = strings_split(row->harmless, " ");
    struct strings values = strings_split(value, text_equal(row->key, "Flags") ? "," : "");

    list_each(one, &values) {
        bool is_harmless = false;
        list_each(pattern, &harmless)
            is_harmless |= text_matches(text_lower(*one), *pattern);
        if (!is_harmless)
            import_lose(line->import, line->subject,
                        text_format("%s=%s: %s", row->key, *one, row->consequence));
    }
}

static bool says_nothing(const char *value)
{
    return text_empty(value) || text_is_among(value, "(null) N/A Unknown") ||
           text_equal_nocase(value, "(null type)");
}

const char *listed_value(const struct settings *fields, const char *name)
{
    const char *value = settings_get(fields, name);
    return says_nothing(value) ? NULL : value;
}

/* Slurm prints memory as in mem=187.50G, and reads only whole numbers. */
static const char *without_fraction(const char *piece)
{
    static const char units[] = "MGTP";
    const char *amount = text_after_nocase(piece, "mem=");
    char *end;

    if (!amount || !strchr(amount, '.'))
        return piece;
    double number = strtod(amount, &end);
    const char *unit = *end && !end[1] ? strchr(units, *text_upper(end)) : NULL;
    return unit ? text_format("mem=%.0fM", ldexp(number, 10 * (int)(unit - units))) : piece;
}

/* Of a list, the entries that the key takes. NULL if there are none. */
static const char *usable_part(const struct import_line *line, const struct key_row *row, const char *value)
{
    struct strings pieces = strings_split(value, ","), usable = {0}, lost = {0};

    if (!key_set(row, value, line->item))
        return value;
    list_each(piece, &pieces) {
        const char *entry = without_fraction(*piece);
        if (key_set(row, entry, line->item))
            list_add(&lost, *piece);
        else
            list_add(&usable, entry);
    }
    const char *rest = usable.count ? strings_join(&usable, ",") : NULL;
    bool is_refused = rest && key_set(row, rest, line->item);
    if (is_refused)
        list_add(&lost, rest);
    list_each(entry, &lost)
        import_lose(line->import, line->subject,
                    text_format("%s=%s: not understood, so left out", row->name, *entry));
    return is_refused ? NULL : rest;
}

void import_line_add(struct import_line *line, const char *key, const char *value)
{
    const struct key_row *row = key_find(line->keys, key);

    if (says_nothing(value))
        return;
    if (!row) {
        import_lose(line->import, line->subject, text_format("%s=%s: not known, so left out", key, value));
        return;
    }
    bool is_printable = !row->type || row->type->print || row->type->base;
    const char *before = text_or(key_get(row, line->item), "");
    value = usable_part(line, row, value);
    if (!value || (is_printable && text_equal(before, text_or(key_get(row, line->item), ""))))
        return;
    line_add(&line->text, row->name, value);
    for (size_t index = 0; index < COUNT_OF(inert_keys); index++)
        if (text_equal(inert_keys[index].key, row->name))
            lose_if_inert(line, &inert_keys[index], value);
}

void import_line_add_all(struct import_line *line, const struct settings *fields, const char *skipped)
{
    list_each(field, fields) {
        if (text_equal_nocase(field->name, "JobDefaults")) {
            struct strings pairs = strings_split(field->value, ",");
            list_each(pair, &pairs)
                if (strchr(*pair, '='))
                    import_line_add(line, text_slice(*pair, strcspn(*pair, "=")), strchr(*pair, '=') + 1);
        } else if (!text_is_among(field->name, skipped)) {
            import_line_add(line, field->name, field->value);
        }
    }
}

void import_line_end(const struct import_line *line)
{
    if (line->text.length)
        buf_format(&line->import->text, "%s\n", buf_text(&line->text));
}
