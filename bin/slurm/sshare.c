#include <inttypes.h>

#include "base/fail.h"
#include "engine/accounting/fairshare.h"
#include "slurm/clusters.h"
#include "slurm/dialect.h"
#include "slurm/query.h"
#include "slurm/sacctmgr/manager.h"
#include "slurm/sshare/shares.h"
#include "slurm/tres.h"

extern const struct command cmd_sshare;

struct sshare {
    struct strings accounts, users, format;
    const char *clusters;
    struct columns columns;
    bool all, only_users, is_long, partitions, no_header, list_fields, help, version;
};

static bool set_style(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    ((struct sshare *)target)->columns.style = (enum column_style)row->tag;
    return true;
}

#define FLAG(member) .set = option_set_flag, .offset = offsetof(struct sshare, member)
#define LIST(member) .set = option_add_list, .offset = offsetof(struct sshare, member)
static const struct option_row options[] = {
    {"accounts", 'A', "ACCOUNTS", LIST(accounts), .help = "only these accounts"},
    {"all", 'a', FLAG(all), .help = "every user, not only you"},
    {"clusters", 'M', "NAMES", .set = option_set_text, .offset = offsetof(struct sshare, clusters),
     .help = "the cluster to ask: this one, or all"},
    {"format", 'o', "FIELDS", LIST(format), .help = "the columns, each with an optional %WIDTH"},
    {"help", FLAG(help), .help = "print this help"},
    {"helpformat", 'e', FLAG(list_fields), .help = "list the columns"},
    {"json", 0, "PARSER", true, .support = OPTION_REFUSED, .help = "print JSON"},
    {"long", 'l', FLAG(is_long), .help = "more columns"},
    {"noheader", 'n', FLAG(no_header), .help = "leave out the header"},
    {NULL, 'h', FLAG(no_header)},
    {"parsable", 'p', .set = set_style, .tag = COLUMNS_TERMINATED, .help = "end each field with |"},
    {"parsable2", 'P', .set = set_style, .tag = COLUMNS_SEPARATED, .help = "put | between fields"},
    {"partition", 'm', FLAG(partitions), .help = "add each association's partition"},
    {"usage", FLAG(help)},
    {"users", 'u', "USERS", LIST(users), .help = "these users instead of you"},
    {"Users", 'U', FLAG(only_users), .help = "leave out the accounts' own lines"},
    {"verbose", 'v', .support = OPTION_NO_EFFECT, .help = "log more"},
    {"version", 'V', FLAG(version), .help = "print the version"},
    {"yaml", 0, "PARSER", true, .support = OPTION_REFUSED, .help = "print YAML"},
    {0},
};

struct line {
    struct engine *engine;
    const struct tree *tree;
    const struct branch *branch;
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
        return line->engine->site->cluster_name;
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
    struct standing standing = standing_of(line->engine, line->tree, line->branch);

    switch ((enum figure_field)tag) {
    case NORM_SHARES:
        return text_format("%f", standing.shares);
    case RAW_USAGE:
        return text_format("%.0f", standing.usage);
    case NORM_USAGE:
        return line->branch->parent ? text_format("%f", standing.total_usage) : NULL;
    case EFFECTIVE_USAGE:
        return text_format("%f", standing.level_usage);
    case FAIR_SHARE:
        return own->user ? text_format("%f", fairshare_factor(line->engine, own->account, own->user)) : NULL;
    case LEVEL_SHARE:
        if (!line->branch->parent)
            return NULL;
        return standing.level_usage > 0 ? text_format("%f", standing.shares / standing.level_usage) : "inf";
    }
    return NULL;
}

enum minutes_field { MINUTES_USED, MINUTES_REMAINING };

static const char *minutes(const void *row, int tag)
{
    const struct line *line = row;
    struct load load = load_of_branch(line->engine, line->tree, line->branch);
    struct tres_entries entries = accounted_tres(
        line->engine->site, tag == MINUTES_USED ? &load.used_minutes : &load.remaining_minutes);
    struct strings parts = {0};

    list_each(entry, &entries)
        list_add(&parts, text_format("%s=%" PRId64, entry->name, entry->count));
    return strings_join(&parts, ",");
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

static const char *format_of(const struct sshare *sshare)
{
    if (sshare->format.count)
        return strings_join(&sshare->format, ",");
    return text_format("Account,User,%sRawShares,NormShares,RawUsage,%s",
                       sshare->partitions ? "Partition," : "",
                       sshare->is_long ? "NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins"
                                       : "EffectvUsage,FairShare");
}

static bool is_shown(const struct sshare *sshare, const struct branch *branch)
{
    const char *user = branch->own.user;

    return condition_allows(&sshare->accounts, branch->own.account) &&
           (user ? sshare->all || strings_contain(&sshare->users, user) : !sshare->only_users);
}

static void print_shares(const struct sshare *sshare, struct engine *engine)
{
    struct tree tree = tree_build(engine, engine->site, &sshare->accounts, &sshare->users);

    if (sshare->clusters && !sshare->no_header)
        printf("CLUSTER: %s\n", engine->site->cluster_name);
    if (!sshare->no_header)
        columns_print_header(stdout, &sshare->columns);
    list_each(branch, &tree) {
        struct line line = {engine, &tree, *branch};
        for (const struct branch *above = (*branch)->parent; above && is_shown(sshare, above);
             above = above->parent)
            line.indent++;
        if (is_shown(sshare, *branch))
            columns_print_row(stdout, &sshare->columns, &line);
    }
}

static int run(const struct strings *arguments)
{
    enum { FIELDS_PER_LINE = 4 };
    struct sshare sshare = {0};
    struct strings operands = {0};
    const char *unknown = NULL;

    if (!console_check_debug_flags())
        return 1;
    if (!options_parse(options, arguments, OPTIONS_ANYWHERE, &sshare, &operands))
        return !console_fail("Try \"sshare --help\" for more information");
    if (sshare.help)
        command_print_help(stdout, &cmd_sshare);
    else if (sshare.version)
        printf("slurm %s\n", slurm_release(NULL)->version);
    for (size_t i = 0; sshare.list_fields && columns[i].name; i++)
        printf("%-17s%c", columns[i].name, (i + 1) % FIELDS_PER_LINE && columns[i + 1].name ? ' ' : '\n');
    if (sshare.help || sshare.version || sshare.list_fields)
        return 0;
    if (!columns_choose(&sshare.columns, columns, format_of(&sshare), &unknown))
        return !(unknown && complain("Invalid field requested: \"%s\"", unknown));
    struct session *session = session_open(&cmd_sshare);
    session_read(session);
    if (!slurm_clusters_check(session->engine->site, sshare.clusters))
        return 1;
    list_each(user, &sshare.users)
        if (text_is_digits(*user) && !query_user_exists(session, *user))
            return !console_fail("Invalid user id: %s", *user);
    if (!sshare.users.count)
        list_add(&sshare.users, session->user);
    print_shares(&sshare, session->engine);
    return 0;
}

const struct command cmd_sshare = {
    .name = "sshare",
    .synopsis = "[OPTION...]",
    .summary = "show the shares and usage of accounts and users",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .options = options,
    .run = run,
};
