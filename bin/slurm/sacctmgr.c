#include "slurm/cli/console.h"
#include "slurm/dialect.h"
#include "slurm/sacctmgr/manager.h"

extern const struct command cmd_sacctmgr;

#define FLAG(member) .set = option_set_flag, .offset = offsetof(struct manager, member)
static const struct option_row options[] = {
    {"associations", 's', FLAG(with_associations), .help = "list users and accounts with their associations"},
    {"help", 'h', .tag = INFO_HELP, .help = "print this help"},
    {"immediate", 'i', FLAG(immediate), .help = "commit without asking"},
    {"json", 0, "PARSER", true, FLAG(json),
     .help = "show accounts, associations, clusters, QoS, TRES or users as JSON"},
    {"noheader", 'n', FLAG(no_header), .help = "leave out the header"},
    {"oneliner", 'o', .support = OPTION_NO_EFFECT, .help = "one record a line"},
    PARSABLE_OPTIONS(offsetof(struct manager, style)),
    {"quiet", 'Q', .support = OPTION_NO_EFFECT, .help = "log less"},
    {"readonly", 'r', FLAG(read_only), .help = "refuse every change"},
    {"usage", .tag = INFO_HELP},
    {"verbose", 'v', .support = OPTION_NO_EFFECT, .help = "log more"},
    {"version", 'V', .tag = INFO_VERSION, .help = "print the version"},
    {"yaml", 0, "PARSER", true, .support = OPTION_REFUSED, .help = "print YAML"},
    {0},
};

static int run(const struct strings *arguments)
{
    struct manager manager = {&cmd_sacctmgr, stdout, *arguments};
    struct strings words = {0};
    int status;

    if (!console_parse(stdout, &cmd_sacctmgr, arguments, &manager, &words, &status))
        return status;
    return !console_run(stdout, &words, manager_run, &manager, &manager.finished);
}

const struct command cmd_sacctmgr = {
    .name = "sacctmgr",
    .synopsis = "[OPTION...] [add|modify|delete|show ENTITY [where CONDITION...] [set KEY=VALUE...]]",
    .summary = "show and change accounts, users, QoS and their limits",
    .notes =
        "Entities: account, user, qos, cluster and coordinator; show also takes association, tres, "
        "reservation, event and configuration, and format=FIELD[%WIDTH],... Changes are for administrators "
        "(MOCKSCHED_USER=slurm), operators and coordinators. -1 clears a limit. Without a command, commands "
        "are read from stdin.\n\n"
        "'dump CLUSTER [file=FILE]' writes the associations to a file, and 'load FILE [clean] "
        "[cluster=NAME]' reads "
        "one. Both are for an administrator who is a user in accounting.\n\n"
        "Where the site takes any name that fits a pattern, the names that jobs have used and those in the "
        "command itself are listed, and can be modified.",
    .dialect = &dialect_slurm,
    .service = SERVICE_ACCOUNTING,
    .options = options,
    .run = run,
};
