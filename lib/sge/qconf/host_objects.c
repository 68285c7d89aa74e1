#include "sge/cli/words.h"
#include "sge/qconf/qconf.h"
#include "sge/qstat/qstat.h"

enum { HOST_COLUMN = 22, MEGABYTE = 1 << 20 };

static const char *load_values(struct engine *engine, const struct node *host)
{
    struct offers offers = offers_reported(slot_load_create(engine->site, engine_allocated(engine)), host);
    struct settings values = {0};

    list_each(offer, &offers) {
        const char *value = listing_offer_value(offer);
        if (offer->resource->type == RESOURCE_MEMORY)
            value = text_format("%fM", offer->number / MEGABYTE);
        list_add(&values, (struct setting){offer->resource->name, value});
    }
    return config_pairs(&values);
}

struct settings host_attributes(struct engine *engine, const struct node *host)
{
    return config_defaults((const struct setting[]){
        {"hostname", host ? host->name : "global"},
        {"load_scaling", "NONE"},
        {"complex_values", config_pairs(host ? &host->hardware->resources : &engine->site->global_resources)},
        {"load_values", host ? load_values(engine, host) : "NONE"},
        {"processors", text_of_number(host ? host->hardware->cpus : 0)},
        {"user_lists", "NONE"},
        {"xuser_lists", "NONE"},
        {"projects", "NONE"},
        {"xprojects", "NONE"},
        {"usage_scaling", "NONE"},
        {"report_variables", "NONE"},
        {0},
    });
}

int show_host(FILE *out, const struct session *session, const char *names)
{
    const struct site *site = session->engine->site;
    int64_t index = site_node_index(site, names);

    if (index < 0 && text_equal(names, site->login_host))
        return status_fail("%s is not an execution host", names);
    if (index < 0 && !text_equal(names, "global"))
        return status_fail("can't resolve hostname \"%s\"", names);
    struct settings attributes =
        host_attributes(session->engine, index < 0 ? NULL : &site->nodes.items[index]);
    config_print(out, &attributes, HOST_COLUMN);
    return 0;
}

static struct strings members(const struct site *site, const char *group)
{
    struct strings hosts = {0};

    list_each(host, &site->nodes)
        if (host_matches(site, group, host->name))
            list_add(&hosts, host->name);
    return hosts;
}

struct strings list_hosts(const struct session *session)
{
    return members(session->engine->site, ALL_HOSTS);
}

int show_login_host(FILE *out, const struct session *session, const char *names)
{
    (void)names;
    fprintf(out, "%s\n", session->engine->site->login_host);
    return 0;
}

struct strings list_submit_hosts(const struct session *session)
{
    const struct site *site = session->engine->site;

    return strings_split(text_or(settings_get(&site->settings, "submit_hosts"), site->login_host), ",");
}

int show_event_clients(FILE *out, const struct session *session, const char *names)
{
    (void)names;
    fprintf(out, "%8s %-15s %-25s\n", "ID", "NAME", "HOST");
    sge_print_rule(out, '-', 50);
    fprintf(out, "%8d %-15s %-25s\n", 1, "scheduler", session->engine->site->login_host);
    return 0;
}

/* The built-in group is listed only where a queue uses it. */
struct strings list_host_groups(const struct session *session)
{
    const struct site *site = session->engine->site;
    struct strings names = {0};

    list_each(group, &site->host_groups)
        list_add(&names, group->name);
    list_each(queue, &site->partitions)
        if (text_equal(queue->node_names, ALL_HOSTS) || text_equal_nocase(queue->node_names, "ALL"))
            strings_add_once(&names, ALL_HOSTS);
    return names;
}

/* NULL after saying that there is no such group. */
static const char *group_members(const struct session *session, const char *group, const char *separator)
{
    struct strings groups = list_host_groups(session);

    if (!strings_contain(&groups, group)) {
        status_fail("Host group \"%s\" does not exist", group);
        return NULL;
    }
    struct strings hosts = members(session->engine->site, group);
    return config_list(&hosts, separator);
}

int show_host_group(FILE *out, const struct session *session, const char *names)
{
    const char *hosts = group_members(session, names, " ");

    if (hosts) {
        fprintf(out, "group_name %s\n", names);
        config_print_line(out, "hostlist ", hosts, 9);
    }
    return !hosts;
}

int show_host_group_tree(FILE *out, const struct session *session, const char *names)
{
    const char *hosts = group_members(session, names, "\n   ");

    if (hosts)
        fprintf(out, "%s\n   %s\n", names, hosts);
    return !hosts;
}

int show_host_group_members(FILE *out, const struct session *session, const char *names)
{
    const char *hosts = group_members(session, names, " ");

    if (hosts)
        fprintf(out, "%s\n", hosts);
    return !hosts;
}
