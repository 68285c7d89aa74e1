#include "cluster/session.h"
#include "sge/dialect.h"
#include "sge/qstat/hosts.h"
#include "sge/qstat/words.h"

extern const struct command cmd_qhost;

#define MEMBER(name) offsetof(struct host_options, name)

static bool set_offers(const struct option_row *row, const char *value, void *target)
{
    ((struct host_options *)target)->with_offers = true;
    return !value || option_add_list(row, value, target);
}

static const struct option_row qhost_options[] = {
    {"F", .value = "RESOURCES", .value_optional = true, .set = set_offers, .offset = MEMBER(offer_names),
     .help = "add what each host has left of these resources, or of all"},
    {"h", .value = "HOSTS", .set = option_add_list, .offset = MEMBER(hosts), .help = "only these hosts"},
    {"help", .help = "list these options"},
    {"j", .set = option_set_flag, .offset = MEMBER(with_jobs), .help = "add each host's jobs"},
    {"l", .value = "RESOURCES", .set = status_add_resources, .offset = MEMBER(resources),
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
    struct status_words scan = status_scan(qhost_options, words, true);
    struct host_options options = {0};

    if (scan.lacks_value)
        return status_fail("error: %s option must have argument", scan.arguments.error);
    if (scan.arguments.error)
        return status_misuse(&cmd_qhost, "error: invalid option argument \"%s\"", scan.arguments.error);
    if (!status_apply(&scan.arguments, &options))
        return 1;
    if (status_uses(&scan.arguments, "help")) {
        sge_print_usage(stdout, &cmd_qhost);
        return 0;
    }
    struct session *session = session_open(&cmd_qhost);
    session_read(session);
    const struct site *site = session->engine->site;
    list_each(host, &options.hosts)
        if (site_node_index(site, text_lower(*host)) < 0 && site_node_index(site, *host) < 0 &&
            !text_equal(*host, site->login_host))
            return status_misuse(&cmd_qhost, "error: can't resolve hostname \"%s\"", *host);
    const char *flaw = status_resource_flaw(site, &options.resources);
    if (flaw)
        return status_fail("error: %s", flaw);
    options.with_jobs = options.with_jobs || options.users.count;
    hosts_print(stdout, session->engine, &options);
    return 0;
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
