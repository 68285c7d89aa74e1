#include "slurm/cli/query.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "base/users.h"
#include "slurm/cli/console.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/text/times.h"

bool query_set_info(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    ((struct query *)target)->info = (enum info_request)row->tag;
    return true;
}

bool query_clear_flag(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    *(bool *)option_member(row, target) = false;
    return true;
}

bool query_set_json(const struct option_row *row, const char *value, void *target)
{
    struct query *query = target;
    const char *version = value ? text_or(text_after(value, "data_parser/"), value) : "latest";

    query->json = true;
    query->yaml |= text_equal(row->name, "yaml");
    if (text_equal_nocase(value, "list"))
        query->info = INFO_PARSERS;
    if (query->info || text_equal(version, "latest") || text_equal(version, slurm_release(NULL)->parser))
        return true;
    return complain("--%s=%s is not supported by mocksched, which writes only %s", row->name, value,
                    slurm_release(NULL)->parser);
}

bool query_set_interval(const struct option_row *row, const char *value, void *target)
{
    struct query *query = target;

    query->interval = smaller_of(strtoll(value, NULL, 10), INT32_MAX);
    if (query->interval <= 0)
        complain(row->tag ? "Error: invalid entry for --iterate=%s" : "--iterate=%s\n", value);
    return query->interval > 0;
}

bool query_parse(const struct command *command, const struct strings *words, bool hints, struct query *query,
                 struct strings *operands)
{
    struct arguments arguments = options_scan(command->options, words, OPTIONS_ANYWHERE);

    if (!console_check_debug_flags())
        return false;
    query->arguments = *words;
    list_each(use, &arguments.options) {
        if (!option_apply(use, query))
            return false;
        if (query->info)
            return true;
    }
    *operands = arguments.operands;
    if (!arguments.error)
        return true;
    fprintf(diagnostics(), "%s: %s\n", command->name, arguments.error);
    if (hints)
        fprintf(diagnostics(), "Try \"%s --help\" for more information\n", command->name);
    return false;
}

bool query_refuse_operand(FILE *out, const struct command *command, const char *operand)
{
    complain("Unrecognized option: %s", operand);
    console_print_info(out, command, INFO_USAGE);
    return false;
}

struct session *query_open(const struct command *command, struct query *query)
{
    struct session *session = session_open(command);

    session_read(session);
    list_each(variable, &session->engine->site->variables)
        setenv(variable->name, variable->value, 0);
    for (const struct option_row *row = command->options; row->name || row->letter; row++) {
        const char *value = row->env && row->set ? getenv(row->env) : NULL;
        if (value && (!row->value || !*(const char **)option_member(row, query)))
            row->set(row, value, query);
    }
    return session;
}

bool query_accepts_clusters(FILE *out, const struct session *session, const struct query *query,
                            bool announces)
{
    if (!slurm_clusters_check(session->engine->site, query->clusters))
        return console_fatal("Could not get cluster information");
    if (announces && query->clusters && !query->no_header && !query->json)
        fprintf(out, "CLUSTER: %s\n", slurm_cluster_asked(session->engine->site, query->clusters));
    return true;
}

struct document *query_document(FILE *out, struct session *session, const struct query *query)
{
    struct document *document = pool_new(struct document);

    *document = (struct document){out, session, query->arguments, query->yaml};
    return document;
}

int query_repeat(FILE *out, struct session *session, const struct query *query, bool dated,
                 int (*list)(FILE *out, struct session *session, const void *context), const void *context)
{
    for (;;) {
        struct pool *pool = pool_enter();
        if ((dated || query->verbosity || query->interval) && !query->no_header && !query->json)
            fprintf(out, "%s\n", slurm_time_banner(session->engine->now));
        int status = list(out, session, context);
        if (status || !query->interval)
            return status;
        session_end(session);
        pool_leave(pool);
        fputc('\n', out);
        if (fflush(out) != 0)
            return 1;
        sleep((unsigned)query->interval);
        session_read(session);
    }
}

bool query_user_exists(const struct session *session, const char *user)
{
    const struct site *site = session->engine->site;
    int64_t id = 0;

    if (site->accepts_any_name || text_equal(user, session->user) || site_user(site, user) ||
        site_is_administrator(site, user) || user_is_on_host(user))
        return true;
    if (!text_to_number(user, &id) || id < 0 || id > UINT32_MAX)
        return false;
    site_each_user(known, site)
        if (user_id(known->name) == id)
            return true;
    return user_id(session->user) == id || getpwuid((uid_t)id) != NULL;
}

bool query_user_listed(const struct strings *users, const char *user)
{
    int64_t id = 0;

    return list_any(listed, users,
                    text_equal(*listed, user) || (text_to_number(*listed, &id) && user_id(user) == id));
}

void query_filter_users(struct job_filter *filter, const struct strings *users)
{
    int64_t id = 0;

    if (list_any(user, users, text_to_number(*user, &id)))
        return;
    if (users->count == 1)
        filter->user = users->items[0];
    else
        filter->users = *users;
}

struct strings query_known_users(const struct session *session, const char *list)
{
    struct strings listed = strings_split(list, ","), known = {0};

    list_each(user, &listed) {
        if (query_user_exists(session, *user))
            list_add(&known, *user);
        else
            complain("Invalid user: %s\n", *user);
    }
    return known;
}

bool query_partition_is_hidden(const struct session *session, const struct partition *partition)
{
    return (partition->hidden || !partition_takes_group_of(partition, session->user)) &&
           !site_is_operator(session->engine->site, session->user);
}
