#include "slurm/cli/console.h"
#include "slurm/cli/query.h"
#include "slurm/dialect.h"
#include "slurm/sshare/shares.h"

extern const struct command cmd_sshare;

#define FLAG(member) .set = option_set_flag, .offset = offsetof(struct sshare, member)
#define LIST(member) .set = option_add_list, .offset = offsetof(struct sshare, member)
static const struct option_row options[] = {
    {"accounts", 'A', "ACCOUNTS", LIST(accounts), .help = "only these accounts"},
    {"all", 'a', FLAG(all), .help = "every user, not only you"},
    {"clusters", 'M', "NAMES", .set = option_set_text, .offset = offsetof(struct sshare, clusters),
     .help = "the cluster to ask: this one, or all"},
    {"format", 'o', "FIELDS", LIST(format), .help = "the columns, each with an optional %WIDTH"},
    {"help", .tag = INFO_HELP, .help = "print this help"},
    {"helpformat", 'e', FLAG(list_fields), .help = "list the columns"},
    {"json", 0, "PARSER", true, .support = OPTION_REFUSED, .help = "print JSON"},
    {"long", 'l', FLAG(is_long), .help = "more columns"},
    {"noheader", 'n', FLAG(no_header), .help = "leave out the header"},
    {NULL, 'h', FLAG(no_header)},
    PARSABLE_OPTIONS(offsetof(struct sshare, style)),
    {"partition", 'm', FLAG(partitions), .help = "add each association's partition"},
    {"usage", .tag = INFO_HELP},
    {"users", 'u', "USERS", LIST(users), .help = "these users instead of you"},
    {"Users", 'U', FLAG(only_users), .help = "leave out the accounts' own lines"},
    {"verbose", 'v', .support = OPTION_NO_EFFECT, .help = "log more"},
    {"version", 'V', .tag = INFO_VERSION, .help = "print the version"},
    {"yaml", 0, "PARSER", true, .support = OPTION_REFUSED, .help = "print YAML"},
    {0},
};

static int run(const struct strings *arguments)
{
    struct sshare sshare = {0};
    struct strings operands = {0};
    int status;

    if (!console_parse(stdout, &cmd_sshare, arguments, &sshare, &operands, &status))
        return status;
    if (sshare.list_fields) {
        sshare_print_fields(stdout);
        return 0;
    }
    struct session *session = session_open(&cmd_sshare);
    session_read(session);
    if (!slurm_clusters_check(session->engine->site, sshare.clusters))
        return 1;
    list_each(user, &sshare.users)
        if (text_is_digits(*user) && !query_user_exists(session, *user))
            return !console_fail("Invalid user id: %s", *user);
    if (!sshare.users.count)
        list_add(&sshare.users, session->user);
    return !sshare_print(stdout, session, &sshare);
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
