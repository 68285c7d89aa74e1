#include "sge/qconf/qconf.h"
#include "sge/qstat/queues.h"

enum { HOST_COLUMN = 22, MEGABYTE = 1 << 20 };

static const char *load_values(struct engine *engine, const struct node *host)
{
    struct offers offers = offers_reported(slot_load_create(engine->site, engine_allocated(engine)), host);
    struct settings values = {0};

    list_each(offer, &offers) {
        const char *value = offer_text(offer);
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

int show_host(const struct config_query *query)
{
    int64_t index = site_node_index(query->site, query->names);

    if (index < 0 && text_equal(query->names, query->site->login_host))
        return sge_fail("%s is not an execution host", query->names);
    if (index < 0 && !text_equal(query->names, "global"))
        return sge_fail("can't resolve hostname \"%s\"", query->names);
    config_print(query->out,
                 host_attributes(query->engine, index < 0 ? NULL : &query->site->nodes.items[index]), NULL,
                 HOST_COLUMN);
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

struct strings list_hosts(const struct config_query *query)
{
    return members(query->site, ALL_HOSTS);
}

int show_login_host(const struct config_query *query)
{
    fprintf(query->out, "%s\n", query->site->login_host);
    return 0;
}

struct strings list_submit_hosts(const struct config_query *query)
{
    return strings_split(
        text_or(settings_get(&query->site->settings, "submit_hosts"), query->site->login_host), ",");
}

int show_event_clients(const struct config_query *query)
{
    fprintf(query->out, "%8s %-15s %-25s\n", "ID", "NAME", "HOST");
    sge_print_rule(query->out, '-', 50);
    fprintf(query->out, "%8d %-15s %-25s\n", 1, "scheduler", query->site->login_host);
    return 0;
}

/* The built-in group is listed only where a queue uses it. */
struct strings list_host_groups(const struct config_query *query)
{
    struct strings names = {0};

    list_each(group, &query->site->host_groups)
        list_add(&names, group->name);
    list_each(queue, &query->site->partitions)
        if (text_equal(queue->node_names, ALL_HOSTS) || text_equal_nocase(queue->node_names, "ALL"))
            strings_add_once(&names, ALL_HOSTS);
    return names;
}

int show_host_group(const struct config_query *query)
{
    struct strings groups = list_host_groups(query);

    if (!strings_contain(&groups, query->names))
        return sge_fail("Host group \"%s\" does not exist", query->names);
    struct strings hosts = members(query->site, query->names);
    if (text_equal(query->option, "shgrp_tree")) {
        fprintf(query->out, "%s\n   %s\n", query->names, config_list(&hosts, "\n   "));
    } else if (text_equal(query->option, "shgrp_resolved")) {
        fprintf(query->out, "%s\n", config_list(&hosts, " "));
    } else {
        fprintf(query->out, "group_name %s\n", query->names);
        config_print_line(query->out, "hostlist ", config_list(&hosts, " "), 9);
    }
    return 0;
}
