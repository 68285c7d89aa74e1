/* qstat's jobs and queues as XML. */
#include "base/pool.h"
#include "sge/details.h"
#include "sge/dialect.h"
#include "sge/names.h"
#include "sge/obstacles.h"
#include "sge/qstat/figures.h"
#include "sge/qstat/listing.h"
#include "sge/qstat/xml.h"

enum { DECIMALS = 5 };

static const char *named(const char *tag, const char *name)
{
    return text_format("%s name=\"%s\"", tag, xml_escape(name));
}

static void write_extended(const struct xml *xml, const struct job_line *line)
{
    struct sge_details details = sge_details_of(&line->job->request);

    if (line->share && !text_equal(line->role, "SLAVE")) {
        struct sge_usage usage = sge_usage_of(line->job);
        xml_real(xml, "cpu_usage", usage.cpu, DECIMALS);
        xml_real(xml, "mem_usage", usage.memory, DECIMALS);
        xml_real(xml, "io_usage", usage.io / SGE_GIGABYTE, DECIMALS);
    }
    xml_number(xml, "tickets", 0);
    xml_number(xml, "JB_override_tickets", details.override_tickets);
    xml_number(xml, "JB_jobshare", 0); /* whatever -js says */
    xml_number(xml, "otickets", 0);
    xml_number(xml, "ftickets", 0);
    xml_number(xml, "stickets", 0);
    xml_real(xml, "JAT_share", 0, DECIMALS);
}

static void write_requests(const struct xml *xml, const struct listing *listing, const struct job_line *line)
{
    const struct site *site = listing->engine->site;
    const struct job *job = line->job;
    const struct request *request = &job->request;
    struct sge_details details = sge_details_of(request);
    struct settings defaults = listing_default_requests(listing, line);
    struct strings jobs = sge_predecessors(job, AFTER_END),
                   arrays = sge_predecessors(job, AFTER_SAME_TASK_END);

    xml_text(xml, "full_job_name", request->name);
    if (request->parallel_env)
        xml_text(xml, named("requested_pe", request->parallel_env), sge_slot_range(request));
    if (line->share && job->allocation.parallel_env)
        xml_text(xml, named("granted_pe", job->allocation.parallel_env),
                 text_of_number(job->allocation.tres.cpus));
    list_each(asked, &request->resources)
        xml_text(xml,
                 text_format("%s resource_contribution=\"%f\"", named("hard_request", asked->name),
                             sge_resource_urgency(site, job, asked)),
                 sge_resource_value(site, asked));
    list_each(given, &defaults)
        xml_text(xml, named("def_hard_request", given->name), given->value);
    list_each(asked, &request->preferred_resources)
        xml_text(xml, named("soft_request", asked->name), sge_resource_value(site, asked));
    xml_texts(xml, "hard_req_queue", &request->partitions);
    xml_texts(xml, "soft_req_queue", &request->preferred_partitions);
    xml_texts(xml, "master_hard_req_queue", &request->leader_partitions);
    xml_texts(xml, "predecessor_jobs_req", &details.hold_jids);
    xml_texts(xml, "predecessor_jobs", &jobs);
    xml_texts(xml, "ad_predecessor_jobs_req", &details.hold_jids_ad);
    xml_texts(xml, "ad_predecessor_jobs", &arrays);
    if (!listing_shows(listing, SHOW_NO_BINDING))
        xml_text(xml, "binding", text_or(details.binding, "NONE"));
}

static void write_line(const struct xml *xml, const struct listing *listing, const struct job_line *line)
{
    const struct job *job = line->job;
    int64_t deadline = listing_shows(listing, SHOW_URGENCY) ? sge_details_of(&job->request).deadline : 0;

    xml_number(xml, "JB_job_number", job_family(job));
    xml_real(xml, "JAT_prio", line->priority, DECIMALS);
    if (listing_shows(listing, SHOW_EXTENDED | SHOW_PRIORITY))
        xml_real(xml, "JAT_ntix", sge_normalized_tickets(listing->engine, job), DECIMALS);
    if (listing_shows(listing, SHOW_PRIORITY))
        xml_real(xml, "JB_nppri", sge_normalized_nice(job), DECIMALS);
    if (listing_shows(listing, SHOW_URGENCY | SHOW_PRIORITY))
        xml_real(xml, "JB_nurg", listing_normalized_urgency(listing, job), DECIMALS);
    if (listing_shows(listing, SHOW_URGENCY)) {
        xml_real(xml, "JB_rrcontr", sge_urgency(listing->engine->site, job), 0);
        xml_number(xml, "JB_wtcontr", 0);
        xml_number(xml, "JB_dlcontr", 0);
    }
    if (listing_shows(listing, SHOW_PRIORITY))
        xml_number(xml, "JB_priority", -job->request.nice);
    xml_text(xml, "JB_name", job->request.name);
    xml_text(xml, "JB_owner", job->request.user);
    if (listing_shows(listing, SHOW_EXTENDED)) {
        xml_text(xml, "JB_project", text_or(job->request.account, ""));
        xml_text(xml, "JB_department", SGE_DEPARTMENT);
    }
    xml_text(xml, "state", line->state);
    if (listing_shows_time(listing))
        xml_text(xml, line->share ? "JAT_start_time" : "JB_submission_time",
                 sge_time_xml(listing_time(line)));
    xml_text(xml, "JB_deadline", deadline ? sge_time_xml(deadline) : NULL);
    if (listing_shows(listing, SHOW_EXTENDED))
        write_extended(xml, line);
    if (!listing_shows(listing, SHOW_QUEUES))
        xml_text(xml, "queue_name",
                 line->share ? sge_queue_instance(listing->engine->site, line->share) : "");
    if (listing_shows(listing, SHOW_EACH_SLOT))
        xml_text(xml, "master", text_or(line->role, ""));
    xml_number(xml, "slots", line->slots);
    if (line->tasks.count)
        xml_text(xml, "tasks", sge_task_ranges(&line->tasks));
    if (listing_shows(listing, SHOW_REQUESTS))
        write_requests(xml, listing, line);
}

static void write_lines(struct xml *xml, const struct listing *listing, const struct job_lines *lines,
                        const char *state)
{
    const char *tag = text_format("job_list state=\"%s\"", state);

    list_each(line, lines) {
        xml_open(xml, tag);
        struct pool *pool = pool_enter();
        write_line(xml, listing, line);
        pool_leave(pool);
        xml_close(xml);
    }
}

static void write_instance(struct xml *xml, const struct listing *listing, struct instance instance)
{
    struct job_lines lines = listing_lines_in(listing, instance);
    struct offers offers = listing_offers(listing, instance);
    const char *state = instance_state(instance);

    xml_open(xml, "Queue-List");
    xml_text(xml, "name", instance_name(instance));
    xml_text(xml, "qtype", instance_type(instance));
    xml_number(xml, "slots_used", slot_load_used(listing->load, instance));
    xml_number(xml, "slots_resv", 0);
    xml_number(xml, "slots_total", instance_slots(instance));
    if (!instance.host->down)
        xml_real(xml, "load_avg", slot_load_average(listing->load, instance.host), DECIMALS);
    xml_text(xml, "arch", SGE_ARCH);
    xml_text(xml, "state", *state ? state : NULL);
    list_each(offer, &offers)
        xml_text(
            xml,
            text_format("%s type=\"%s\"", named("resource", offer->resource->name), sge_offer_kind(offer)),
            offer_text(offer));
    write_lines(xml, listing, &lines, "running");
    xml_close(xml);
}

void listing_print_xml(FILE *out, const struct listing *listing)
{
    struct xml xml = {out};

    xml_begin(&xml, "job_info", "qstat");
    xml_open(&xml, "queue_info");
    if (listing_shows(listing, SHOW_QUEUES))
        list_each(instance, &listing->instances)
            write_instance(&xml, listing, *instance);
    else
        write_lines(&xml, listing, &listing->started, "running");
    xml_close(&xml);
    xml_open(&xml, "job_info");
    write_lines(&xml, listing, &listing->pending, "pending");
    write_lines(&xml, listing, &listing->finished, "zombie");
    xml_close(&xml);
    xml_close(&xml);
}
