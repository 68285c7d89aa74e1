#include <string.h>

#include "slurm/cli/console.h"
#include "slurm/dialect.h"
#include "slurm/scontrol/controller.h"

extern const struct command cmd_scontrol;

#define AT(member) offsetof(struct controller, member)
#define FLAG(member) .set = option_set_flag, .offset = AT(member)
static const struct option_row options[] = {
    {"all", 'a', .env = "SCONTROL_ALL", FLAG(all), .help = "show hidden partitions too"},
    {"clusters", 'M', "NAME", .env = "SLURM_CLUSTERS", .set = option_set_text, .offset = AT(clusters),
     .help = "the cluster to ask, which must be this one"},
    {"details", 'd', FLAG(detail), .help = "show what jobs hold on each node"},
    {"federation", .support = OPTION_NO_EFFECT, .help = "show the federation's jobs"},
    {"future", 'F', .env = "SCONTROL_FUTURE", FLAG(future),
     .help = "show nodes that are yet to be installed"},
    {"help", 'h', .tag = INFO_HELP, .help = "print this help"},
    {"hide", .support = OPTION_NO_EFFECT, .help = "leave out hidden partitions, as is the default"},
    {"json", 0, "PARSER", true, FLAG(json),
     .help = "show jobs, nodes, partitions, reservations, licenses or ping as JSON"},
    {"local", .support = OPTION_NO_EFFECT, .help = "show only this cluster's jobs"},
    {"oneliner", 'o', FLAG(one_line), .help = "print each record on one line"},
    {"quiet", 'Q', FLAG(quiet), .help = "say nothing about jobs and other things that are not found"},
    {"sibling", .support = OPTION_NO_EFFECT, .help = "show a federated job's copies"},
    {"uid", 'u', "USER", .set = option_set_text, .offset = AT(acting_user),
     .help = "as an administrator, act as this user"},
    {"usage", .tag = INFO_HELP},
    {"verbose", 'v', .support = OPTION_NO_EFFECT, .help = "log more"},
    {"version", 'V', .tag = INFO_VERSION, .help = "print the version"},
    {"yaml", 0, "PARSER", true, .support = OPTION_REFUSED, .help = "print YAML"},
    {0},
};

static int run(const struct strings *arguments)
{
    struct controller controller = {&cmd_scontrol, stdout, *arguments};
    struct strings words = {0};
    int status;

    if (!console_parse(stdout, &cmd_scontrol, arguments, &controller, &words, &status))
        return status;
    return !console_run(stdout, &words, controller_run, &controller, &controller.finished);
}

const struct command cmd_scontrol = {
    .name = "scontrol",
    .synopsis = "[OPTION...] [COMMAND]",
    .summary = "show and change jobs, nodes, partitions and reservations",
    .notes =
        "show job|step|node|partition|reservation|licenses|config|assoc_mgr [NAME] prints records; "
        "show hostnames|hostlist|hostlistsorted LIST expands or folds a host list.\n\n"
        "update JobId=|NodeName=|PartitionName=|ReservationName=NAME KEY=VALUE... changes one thing; create "
        "and delete take a partition or a reservation.\n\n"
        "hold, uhold, release, suspend, resume, requeue, requeuehold and top take job ids. Also: notify ID "
        "MESSAGE, write batch_script ID [FILE|-], and ping.\n\n"
        "Keywords may be cut short. Without a command, commands are read from stdin. The administrator is "
        "MOCKSCHED_USER=slurm.",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .options = options,
    .run = run,
};
