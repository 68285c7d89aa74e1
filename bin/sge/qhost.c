#include "cluster/session.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/qhost/hosts.h"

extern const struct command cmd_qhost;

#define MEMBER(name) offsetof(struct host_options, name)

static bool set_offers(const struct option_row *row, const char *value, void *target)
{
    ((struct host_options *)target)->with_offers = true;
    return option_add_list(row, value, target);
}

static const struct option_row qhost_options[] = {
    {"F", .value = "RESOURCES", .value_optional = true, .set = set_offers, .offset = MEMBER(offer_names),
     .help = "add what each host has left of these resources, or of all"},
    {"h", .value = "HOSTS", .set = option_add_list, .offset = MEMBER(hosts), .help = "only these hosts"},
    {"help", .help = "list these options"},
    {"j", .set = option_set_flag, .offset = MEMBER(with_jobs), .help = "add each host's jobs"},
    {"l", .value = "RESOURCES", .set = sge_set_resource_filter, .offset = MEMBER(resources),
     .help = "only hosts that have these resources free"},
    {"ncb", .set = option_set_flag, .offset = MEMBER(without_topology),
     .help = "leave out sockets, cores and threads"},
    {"q", .set = option_set_flag, .offset = MEMBER(with_queues), .help = "add each host's queues"},
    {"u", .value = "USERS", .set = option_add_list, .offset = MEMBER(users), .help = "add these users' jobs"},
    {"xml", .set = option_set_flag, .offset = MEMBER(as_xml), .help = "write XML"},
    {0},
};

static int qhost_run(const struct strings *words)
{
    struct host_options options = {0};
    int status;

    struct session *session = sge_open_query(stdout, &cmd_qhost, NULL, words, "error: ", &options, &status);
    return session ? hosts_print(stdout, session, &options) : status;
}

const struct command cmd_qhost = {
    .name = "qhost",
    .synopsis = "[options]",
    .summary = "show the hosts of a Grid Engine cell",
    .notes =
        "The figures are the site's, not this machine's: a host's load is the number of its slots in use.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = qhost_options,
    .run = qhost_run,
};
