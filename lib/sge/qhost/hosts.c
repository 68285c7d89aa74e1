#include "sge/qhost/hosts.h"

#include <stdlib.h>

#include "sge/cli/words.h"
#include "sge/names.h"
#include "sge/obstacles.h"
#include "sge/qstat/listing.h"
#include "sge/qstat/xml.h"
#include "site/resources.h"

static const struct host_column {
    const char *header, *tag, *resource;
    int width; /* negative to align left */
    bool is_topology;
} columns[] = {
    {"ARCH", "arch_string", "arch", -12},      {"NCPU", "num_proc", "num_proc", 4},
    {"NSOC", "m_socket", "m_socket", 4, true}, {"NCOR", "m_core", "m_core", 4, true},
    {"NTHR", "m_thread", "m_thread", 4, true}, {"LOAD", "load_avg", "load_avg", 5},
    {"MEMTOT", "mem_total", "mem_total", 7},   {"MEMUSE", "mem_used", "mem_used", 7},
    {"SWAPTO", "swap_total", "swap_total", 7}, {"SWAPUS", "swap_used", "swap_used", 7},
};

struct report {
    const struct site *site;
    const struct host_options *options;
    struct listing listing; /* of everyone's started jobs, a line a slot */
    bool has_job_header;    /* which is printed once, before the first job of all */
};

static bool is_shown(const struct report *report, const struct host_column *column)
{
    return !column->is_topology || !report->options->without_topology;
}

/* Here and below, a NULL host is the line called "global". */
static const char *column_value(const struct report *report, const struct node *host,
                                const struct host_column *column)
{
    const struct resource *resource = site_resource(report->site, column->resource);
    struct offer offer;

    if (!host ||
        !offer_at(report->listing.load, LEVEL_HOST, (struct instance){.host = host}, resource, &offer))
        return "-";
    if (offer.text)
        return offer.text;
    if (resource->type == RESOURCE_MEMORY)
        return resource_print_memory(offer.number, 1);
    return text_format("%.*f", resource->type == RESOURCE_INT ? 0 : 2, offer.number);
}

static void print_header(FILE *out, const struct report *report)
{
    int width = fprintf(out, "%-23s", "HOSTNAME");

    for (const struct host_column *column = columns; column < columns + COUNT_OF(columns); column++)
        if (is_shown(report, column))
            width += fprintf(out, " %*s", column->width, column->header);
    fputc('\n', out);
    sge_print_rule(out, '-', width);
}

static void print_values(FILE *out, const struct report *report, const struct node *host)
{
    const char *name = host ? host->name : "global";
    bool as_xml = report->options->as_xml;

    fprintf(out, as_xml ? " <host name='%s'>\n" : "%-23.23s", as_xml ? xml_escape(name) : name);
    for (const struct host_column *column = columns; column < columns + COUNT_OF(columns); column++) {
        if (!is_shown(report, column))
            continue;
        const char *value = column_value(report, host, column);
        if (as_xml)
            fprintf(out, "   <hostvalue name='%s'>%s</hostvalue>\n", column->tag, xml_escape(value));
        else
            fprintf(out, " %*.*s", column->width, abs(column->width), value);
    }
    if (!as_xml)
        fputc('\n', out);
}

static void print_offers(FILE *out, const struct report *report, const struct node *host)
{
    const struct strings *names = &report->options->offer_names;
    struct offers offers = offers_down_to(report->listing.load, host ? LEVEL_HOST : LEVEL_CLUSTER,
                                          (struct instance){.host = host});
    const char *lead = names->count ? "    Host Resource(s):   " : "";

    list_each(offer, &offers) {
        if (!resource_is_named(report->site, names, offer->resource))
            continue;
        if (report->options->as_xml)
            fprintf(out, "   <resourcevalue name='%s' dominance='%s'>%s</resourcevalue>\n",
                    xml_escape(offer->resource->name), sge_offer_kind(offer),
                    xml_escape(sge_offer_value(offer)));
        else
            fprintf(out, "%s   %s:%s=%s\n", lead, sge_offer_kind(offer), offer->resource->name,
                    sge_offer_value(offer));
        lead = "";
    }
}

static void print_instance(FILE *out, const struct report *report, struct instance instance)
{
    long long used = slot_load_used(report->listing.load, instance), slots = instance_slots(instance);
    const char *name = xml_escape(instance.queue->name);
    const struct setting values[] = {
        {"qtype_string", instance_type(instance)},  {"slots_used", text_of_number(used)},
        {"slots", text_of_number(slots)},           {"slots_resv", "0"},
        {"state_string", instance_state(instance)},
    };

    if (!report->options->as_xml) {
        fprintf(out, "   %-20s %-5s %-14s%s\n", instance.queue->name, instance_type(instance),
                text_format("0/%lld/%lld", used, slots), instance_state(instance));
        return;
    }
    fprintf(out, " <queue name='%s'>\n", name);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        fprintf(out, "   <queuevalue qname='%s' name='%s'>%s</queuevalue>\n", name, values[i].name,
                values[i].value);
    fputs(" </queue>\n", out);
}

static void print_job_xml(FILE *out, const struct report *report, const struct job_line *line)
{
    const struct job *job = line->job;
    const char *instance = xml_escape(sge_queue_instance(report->site, line->share));
    long long id = job_family(job);
    const struct setting values[] = {
        {"priority", text_format("'%f'", line->priority)},
        {"qinstance_name", instance},
        {"job_name", xml_escape(job->request.name)},
        {"job_owner", xml_escape(job->request.user)},
        {"job_state", line->state},
        {"start_time", text_of_number(job->start_time)},
        {"queue_name", report->options->with_queues ? NULL : instance},
        {"pe_master", line->role},
        {"taskid", line->tasks.count ? sge_task_ranges(&line->tasks) : NULL},
    };

    fprintf(out, " <job name='%lld'>\n", id);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (values[i].value)
            fprintf(out, "   <jobvalue jobid='%lld' name='%s'>%s</jobvalue>\n", id, values[i].name,
                    values[i].value);
    fputs(" </job>\n", out);
}

static void print_job_text(FILE *out, const struct report *report, const struct job_line *line)
{
    const struct job *job = line->job;

    if (line->continues)
        fprintf(out, "%69s", "");
    else
        fprintf(out, "   %7lld %7.5f %-10.10s %-12.12s %-5.5s %s ", (long long)job_family(job),
                line->priority, job->request.name, job->request.user, line->state, sge_time(job->start_time));
    if (!report->options->with_queues)
        fprintf(out, "%-10.10s ", sge_queue_instance(report->site, line->share));
    fprintf(out, "%-7s%s\n", line->role, line->tasks.count ? sge_task_ranges(&line->tasks) : "       ");
}

static void print_host(FILE *out, struct report *report, const struct node *host)
{
    print_values(out, report, host);
    if (report->options->with_offers)
        print_offers(out, report, host);
    list_each(instance, &report->listing.instances) {
        if (instance->host != host)
            continue;
        if (report->options->with_queues)
            print_instance(out, report, *instance);
        struct job_lines lines = listing_lines_in(&report->listing, *instance);
        if (lines.count && !report->has_job_header) {
            fputs("   job-ID  prior   name       user         state submit/start at     queue      master "
                  "ja-task-ID \n   ",
                  out);
            sge_print_rule(out, '-', 94);
            report->has_job_header = true;
        }
        list_each(line, &lines)
            (report->options->as_xml ? print_job_xml : print_job_text)(out, report, line);
    }
    if (report->options->as_xml)
        fputs(" </host>\n", out);
}

static bool is_chosen(const struct report *report, const struct node *host)
{
    const struct host_options *options = report->options;
    struct demands demands = demands_read(report->site, &options->resources), others = {0};

    if (!host)
        return !demands.count;
    list_each(demand, &demands) {
        if (!text_equal(demand->resource->name, RESOURCE_HOST_NAME))
            list_add(&others, *demand);
        else if (!resource_satisfies(demand->resource, demand->text, host->name))
            return false;
    }
    return (!options->hosts.count || strings_contain_nocase(&options->hosts, host->name)) &&
           demands_met(&others, report->listing.load, LEVEL_HOST, (struct instance){.host = host});
}

int hosts_print(FILE *out, struct session *session, const struct host_options *options)
{
    struct engine *engine = session->engine;
    const char *flaw = sge_resource_flaw(engine->site, &options->resources);

    list_each(host, &options->hosts)
        if (site_node_index(engine->site, text_lower(*host)) < 0 &&
            site_node_index(engine->site, *host) < 0 && !text_equal(*host, engine->site->login_host))
            return sge_misuse(session->command, text_format("error: can't resolve hostname \"%s\"", *host));
    if (flaw)
        return sge_fail("error: %s", flaw);
    struct listing_options jobs = {
        .users = options->users,
        .selection = options->with_jobs || options->users.count ? SELECT_RUNNING | SELECT_SUSPENDED : 0,
        .features = SHOW_QUEUES | SHOW_EACH_SLOT,
    };
    struct report report = {engine->site, options, .has_job_header = options->as_xml || options->with_queues};
    bool has_header = options->as_xml;

    listing_gather(engine, &jobs, &report.listing);
    if (options->as_xml)
        fprintf(out, "%s\n", SGE_XML_DECLARATION "\n<qhost xmlns:xsd=\"" SGE_SCHEMAS "/qhost/qhost.xsd\">");
    for (size_t i = 0; i <= report.site->nodes.count; i++) {
        const struct node *host = i ? &report.site->nodes.items[i - 1] : NULL;
        if (!is_chosen(&report, host))
            continue;
        if (!has_header)
            print_header(out, &report);
        has_header = true;
        print_host(out, &report, host);
    }
    if (options->as_xml)
        fputs("</qhost>\n", out);
    return 0;
}
