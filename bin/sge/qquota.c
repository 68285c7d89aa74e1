#include "cluster/session.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/qquota/quotas.h"

extern const struct command cmd_qquota;

#define NAMES(member) \
    .value_optional = true, .set = option_add_list, .offset = offsetof(struct quota_query, member)

static const struct option_row qquota_options[] = {
    {"h", .value = "HOSTS", NAMES(hosts), .help = "only limits that apply on these hosts"},
    {"help", .help = "list these options"},
    {"l", .value = "RESOURCES", NAMES(resources), .help = "only limits on these resources"},
    {"P", .value = "PROJECTS", NAMES(projects), .help = "only limits that apply to these projects"},
    {"pe", .value = "NAMES", NAMES(parallel_envs),
     .help = "only limits that apply in these parallel environments"},
    {"q", .value = "QUEUES", NAMES(queues), .help = "only limits that apply in these queues"},
    {"u", .value = "USERS", NAMES(users),
     .help = "these users' limits in place of your own; '*' for everyone's"},
    {"xml", .set = option_set_flag, .offset = offsetof(struct quota_query, as_xml), .help = "write XML"},
    {0},
};

static int qquota_run(const struct strings *words)
{
    struct quota_query query = {0};
    int status;

    struct session *session = sge_open_query(stdout, &cmd_qquota, NULL, words, "error: ", &query, &status);
    if (!session)
        return status;
    if (!query.users.count)
        list_add(&query.users, session->user);
    quota_lines_print(stdout, session->engine, &query);
    return 0;
}

const struct command cmd_qquota = {
    .name = "qquota",
    .synopsis = "[options]",
    .summary = "show how much of each resource quota running jobs use",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = qquota_options,
    .run = qquota_run,
};
