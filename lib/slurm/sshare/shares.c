#include "slurm/sshare/shares.h"

#include <inttypes.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "engine/accounting/fairshare.h"
#include "engine/accounting/loads.h"
#include "slurm/cli/privacy.h"

struct line {
    const struct site *site;
    const struct branch *branch;
    struct standing standing;
    const struct load *load;
    int indent;
};

enum name_field {
    FIELD_ACCOUNT,
    FIELD_USER,
    FIELD_PARTITION,
    FIELD_CLUSTER,
    FIELD_ID,
    FIELD_SHARES,
    FIELD_BUDGET
};

static const char *name(const void *row, int tag)
{
    const struct line *line = row;
    const struct association *own = &line->branch->own;

    switch ((enum name_field)tag) {
    case FIELD_ACCOUNT:
        return text_format("%*s%s", line->indent, "", own->account);
    case FIELD_USER:
        return own->user;
    case FIELD_PARTITION:
        return own->partition;
    case FIELD_CLUSTER:
        return line->site->cluster_name;
    case FIELD_ID:
        return text_of_number(own->id);
    case FIELD_SHARES:
        if (own->shares == SHARES_OF_PARENT)
            return "parent";
        return line->branch->parent ? text_of_number(own->shares) : NULL;
    case FIELD_BUDGET:
        return limits_text(&own->limits, SCOPE_GROUP, MEASURE_TRES_MINUTES, NULL);
    }
    return NULL;
}

enum figure_field { NORM_SHARES, RAW_USAGE, NORM_USAGE, EFFECTIVE_USAGE, FAIR_SHARE, LEVEL_SHARE };

static const char *figure(const void *row, int tag)
{
    const struct line *line = row;
    const struct association *own = &line->branch->own;
    const struct standing standing = line->standing;
    bool is_fair_tree = line->site->priority.fair_tree;

    switch ((enum figure_field)tag) {
    case NORM_SHARES:
        return text_format("%f", standing.shares);
    case RAW_USAGE:
        return text_of_number(loads_in_units(&line->load->used, 1).billing);
    case NORM_USAGE:
        return line->branch->parent ? text_format("%f", standing.usage) : NULL;
    case EFFECTIVE_USAGE:
        return text_format("%f", standing.effective_usage);
    case FAIR_SHARE:
        return own->user || !is_fair_tree ? text_format("%f", standing.factor) : NULL;
    case LEVEL_SHARE:
        if (own->shares == SHARES_OF_PARENT || (!line->branch->parent && is_fair_tree))
            return NULL;
        return text_format("%f", standing.level_factor);
    }
    return NULL;
}

enum minutes_field { MINUTES_USED, MINUTES_REMAINING };

static const char *minutes(const void *row, int tag)
{
    const struct line *line = row;
    struct tres tres =
        loads_in_units(tag == MINUTES_USED ? &line->load->used : &line->load->remaining, MINUTE);
    struct tres_entries entries = slurm_accounted_tres(line->site, &tres);

    return list_join(entry, &entries, ",", text_format("%s=%" PRId64, entry->name, entry->count));
}

static const struct column columns[] = {
    {"Account", NULL, -20, 0, name, FIELD_ACCOUNT},
    {"Cluster", NULL, 10, 0, name, FIELD_CLUSTER},
    {"EffectvUsage", NULL, 13, 0, figure, EFFECTIVE_USAGE},
    {"FairShare", NULL, 10, 0, figure, FAIR_SHARE},
    {"GrpTRESMins", NULL, 30, 0, name, FIELD_BUDGET},
    {"GrpTRESRaw", NULL, 30, 0, minutes, MINUTES_USED},
    {"ID", NULL, 6, 0, name, FIELD_ID},
    {"LevelFS", NULL, 10, 0, figure, LEVEL_SHARE},
    {"NormShares", NULL, 11, 0, figure, NORM_SHARES},
    {"NormUsage", NULL, 11, 0, figure, NORM_USAGE},
    {"Partition", NULL, 12, 0, name, FIELD_PARTITION},
    {"RawShares", NULL, 10, 0, name, FIELD_SHARES},
    {"RawUsage", NULL, 11, 0, figure, RAW_USAGE, true},
    {"TRESRunMins", NULL, 30, 0, minutes, MINUTES_REMAINING},
    {"User", NULL, 10, 0, name, FIELD_USER},
    {0},
};

static const char *format_of(const struct sshare *sshare, bool is_fair_tree)
{
    if (sshare->format.count)
        return strings_join(&sshare->format, ",");
    const char *rest = !sshare->is_long ? "EffectvUsage,FairShare"
                       : is_fair_tree   ? "NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins"
                                        : "NormUsage,EffectvUsage,FairShare,GrpTRESMins,TRESRunMins";
    return text_format("Account,User,%sRawShares,NormShares,RawUsage,%s",
                       sshare->partitions ? "Partition," : "", rest);
}

static bool is_shown(const struct session *session, const struct sshare *sshare, const struct branch *branch)
{
    const char *user = branch->own.user;

    return privacy_shows_association(session, &branch->own) &&
           condition_allows(&sshare->accounts, branch->own.account) &&
           (user ? sshare->all || strings_contain(&sshare->users, user) : !sshare->only_users);
}

void sshare_print_fields(FILE *out)
{
    enum { NAME_WIDTH = 17 };
    columns_print_names(out, columns, NAME_WIDTH);
}

bool sshare_print(FILE *out, const struct session *session, const struct sshare *sshare)
{
    struct engine *engine = session->engine;
    const struct site *site = engine->site;
    struct columns chosen = {.style = sshare->style};
    const char *unknown = NULL;

    if (!columns_choose(&chosen, columns, format_of(sshare, site->priority.fair_tree), &unknown)) {
        if (unknown)
            complain("Invalid field requested: \"%s\"", unknown);
        return false;
    }
    if (sshare->clusters && !sshare->no_header)
        fprintf(out, "CLUSTER: %s\n", slurm_cluster_asked(site, sshare->clusters));
    if (!sshare->no_header)
        columns_print_header(out, &chosen);
    if (!site->keeps_accounts)
        return true;
    struct tree tree = tree_build(engine, site, &sshare->accounts, &sshare->users);
    struct map loads = loads_gather(engine);
    list_each(branch, &tree) {
        if (!is_shown(session, sshare, *branch))
            continue;
        const struct association *own = &(*branch)->own;
        struct line line = {site, *branch, fairshare_standing(engine, own),
                            loads_of_association(&loads, own)};
        for (const struct branch *above = (*branch)->parent; above && is_shown(session, sshare, above);
             above = above->parent)
            line.indent++;
        columns_print_row(out, &chosen, &line);
    }
    return true;
}
