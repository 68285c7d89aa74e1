/* qstat's tables of jobs and queues. */
#include <string.h>

#include "base/pool.h"
#include "sge/cli/words.h"
#include "sge/details.h"
#include "sge/dialect.h"
#include "sge/names.h"
#include "sge/obstacles.h"
#include "sge/qstat/figures.h"
#include "sge/qstat/listing.h"

/* ---- Columns ---- */

/* One pass over the columns prints their headers, a job's line, or a line that continues the one above. */
struct pass {
    FILE *out;
    enum { PRINT_HEADERS, PRINT_VALUES, PRINT_BLANKS } prints;
};

/* The header and the format each bring their own padding, and the space after it. */
static PRINTF_LIKE(3) void column(const struct pass *pass, const char *header, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (pass->prints == PRINT_VALUES)
        vfprintf(pass->out, format, args);
    else
        fprintf(pass->out, "%-*s", (int)strlen(header), pass->prints == PRINT_HEADERS ? header : "");
    va_end(args);
}

static const char *usage_text(const struct job_line *line)
{
    if (!line->share)
        return "";
    if (text_equal(line->role, "SLAVE"))
        return "NA         NA      NA";
    struct sge_usage usage = sge_usage_of(line->job);
    long long cpu = (long long)usage.cpu;
    return text_format("%lld:%02lld:%02lld:%02lld %7.5f %7.5f", cpu / DAY, cpu % DAY / HOUR,
                       cpu % HOUR / MINUTE, cpu % MINUTE, usage.memory, usage.io / SGE_GIGABYTE);
}

static void print_columns(struct pass *pass, const struct listing *listing, const struct job_line *line)
{
    const struct site *site = listing->engine->site;
    const struct job *job = line->job;
    const struct request *request = &job->request;
    int width = listing->options->queue_width;

    column(pass, "job-ID  prior   ", "%7lld %7.5f ", (long long)job_family(job), line->priority);
    if (listing_shows(listing, SHOW_URGENCY | SHOW_PRIORITY))
        column(pass, "nurg    ", "%7.5f ", listing_normalized_urgency(listing, job));
    if (listing_shows(listing, SHOW_PRIORITY))
        column(pass, "npprior ", "%7.5f ", sge_normalized_nice(job));
    if (listing_shows(listing, SHOW_EXTENDED | SHOW_PRIORITY))
        column(pass, "ntckts  ", "%7.5f ", sge_normalized_tickets(listing->engine, job));
    if (listing_shows(listing, SHOW_URGENCY)) {
        double urgency = sge_urgency(site, job);
        column(pass, "urg      rrcontr  wtcontr  dlcontr  ", "%8.0f %8.0f %8d %8d ", urgency, urgency, 0, 0);
    }
    if (listing_shows(listing, SHOW_PRIORITY))
        column(pass, " ppri ", "%5lld ", (long long)-request->nice);
    column(pass, "name       user         ", "%-10.10s %-12.12s ", request->name, request->user);
    if (listing_shows(listing, SHOW_EXTENDED))
        column(pass, "project          department ", "%-16.16s %-10.10s ", text_or(request->account, "NA"),
               SGE_DEPARTMENT);
    column(pass, "state ", "%-5.5s ", line->state);
    if (listing_shows_time(listing))
        column(pass, "submit/start at     ", "%s ", sge_time(listing_time(line)));
    if (listing_shows(listing, SHOW_URGENCY)) {
        int64_t deadline = sge_details_of(request).deadline;
        column(pass, " deadline           ", "%-20s", deadline ? sge_time(deadline) : "");
    }

    /* The rest is repeated on every line of a job. */
    if (pass->prints == PRINT_BLANKS)
        pass->prints = PRINT_VALUES;
    if (listing_shows(listing, SHOW_EXTENDED)) {
        column(pass, "cpu        mem     io      ", "%-26s ", usage_text(line));
        column(pass, "tckts ovrts otckt ftckt stckt share ", "%5d %5lld %5d %5d %5d 0.00  ", 0,
               (long long)sge_details_of(request).override_tickets, 0, 0, 0);
    }
    if (!listing_shows(listing, SHOW_QUEUES))
        column(pass, text_format("%-*s ", width, "queue"), "%-*.*s ", width, width,
               line->share ? sge_queue_instance(site, line->share) : "");
    if (listing_shows(listing, SHOW_EACH_SLOT))
        column(pass, "master ", "%-7s", text_or(line->role, ""));
    else
        column(pass, "slots ", "%5lld ", (long long)line->slots);
    column(pass, "ja-task-ID ", "%s", line->tasks.count ? sge_task_ranges(&line->tasks) : "       ");
}

static void print_header(FILE *out, const struct listing *listing, const struct job_line *first)
{
    bool with_tasks = listing_shows(listing, SHOW_TASK_COLUMNS);

    print_columns(&(struct pass){out, PRINT_HEADERS}, listing, first);
    fputs(with_tasks ? "task-ID state cpu        mem     io      stat failed \n" : "\n", out);
    /* The rule under the header only roughly follows it. */
    sge_print_rule(out, '-',
                   83 + listing->options->queue_width + 79 * listing_shows(listing, SHOW_EXTENDED) +
                       64 * listing_shows(listing, SHOW_URGENCY) +
                       35 * listing_shows(listing, SHOW_PRIORITY) + listing_shows(listing, SHOW_EACH_SLOT) +
                       53 * with_tasks);
}

/* ---- The lines of -r ---- */

static void print_request(FILE *out, const char *label, const char *value)
{
    if (!text_empty(value))
        fprintf(out, "       %-17s %s\n", label, value);
}

static void print_resources(FILE *out, const struct listing *listing, const struct job *job,
                            const struct settings *resources, bool is_hard)
{
    const struct site *site = listing->engine->site;

    fprintf(out, "       %s Resources:   ", is_hard ? "Hard" : "Soft");
    list_each(asked, resources) {
        fprintf(out, "%*s%s=%s", asked == resources->items ? 0 : 25, "", asked->name,
                sge_resource_value(site, asked));
        if (is_hard)
            fprintf(out, " (%f)", sge_resource_urgency(site, job, asked));
        fputc('\n', out);
    }
    if (!resources->count)
        fputc('\n', out);
}

static void print_requests(FILE *out, const struct listing *listing, const struct job_line *line)
{
    const struct job *job = line->job;
    const struct request *request = &job->request;
    struct sge_details details = sge_details_of(request);
    struct settings defaults = listing_default_requests(listing, line);
    struct strings jobs = sge_predecessors(job, AFTER_END),
                   arrays = sge_predecessors(job, AFTER_SAME_TASK_END);

    print_request(out, "Full jobname:", request->name);
    if (line->share)
        print_request(
            out, "Master Queue:", sge_queue_instance(listing->engine->site, job->allocation.shares.items));
    if (request->parallel_env)
        print_request(out,
                      "Requested PE:", text_format("%s %s", request->parallel_env, sge_slot_range(request)));
    if (line->share && job->allocation.parallel_env)
        print_request(
            out, "Granted PE:",
            text_format("%s %lld", job->allocation.parallel_env, (long long)job->allocation.tres.cpus));
    print_resources(out, listing, job, &request->resources, true);
    list_each(given, &defaults)
        fprintf(out, "       %s=%s (default)\n", given->name, given->value);
    print_resources(out, listing, job, &request->preferred_resources, false);
    print_request(out, "Hard requested queues:", strings_join(&request->partitions, ", "));
    print_request(out, "Soft requested queues:", strings_join(&request->preferred_partitions, ", "));
    print_request(out, "Master task hard requested queues:", strings_join(&request->leader_partitions, ", "));
    print_request(out, "Predecessor Jobs (request):", strings_join(&details.hold_jids, ", "));
    print_request(out, "Predecessor Jobs:", strings_join(&jobs, ", "));
    print_request(out, "Predecessor Array Jobs (request):", strings_join(&details.hold_jids_ad, ", "));
    print_request(out, "Predecessor Array Jobs:", strings_join(&arrays, ", "));
    if (!listing_shows(listing, SHOW_NO_BINDING))
        print_request(out, "Binding:", text_or(details.binding, "NONE"));
}

static void print_lines(FILE *out, const struct listing *listing, const struct job_lines *lines)
{
    list_each(line, lines) {
        struct pool *pool = pool_enter();
        print_columns(&(struct pass){out, line->continues ? PRINT_BLANKS : PRINT_VALUES}, listing, line);
        fputc('\n', out);
        if (listing_shows(listing, SHOW_REQUESTS))
            print_requests(out, listing, line);
        pool_leave(pool);
    }
}

/* ---- -f ---- */

static void print_instance(FILE *out, const struct listing *listing, struct instance instance)
{
    int width = listing->options->queue_width;
    const char *slots = text_format("0/%lld/%lld", (long long)slot_load_used(listing->load, instance),
                                    (long long)instance_slots(instance));
    const char *load =
        instance.host->down ? "-NA-" : text_format("%.2f", slot_load_average(listing->load, instance.host));

    sge_print_rule(out, '-', width + (listing_shows(listing, SHOW_EXTENDED) ? 159 : 51));
    fprintf(out, "%-*.*s %-5s %-14s %-8s %-13s %s\n", width, width, instance_name(instance),
            instance_type(instance), slots, load, SGE_ARCH, instance_state(instance));

    struct offers offers = listing_offers(listing, instance);
    list_each(offer, &offers)
        fprintf(out, "\t%s:%s=%s\n", sge_offer_kind(offer), offer->resource->name, offer_text(offer));
}

static void print_section(FILE *out, const struct listing *listing, const struct job_lines *lines,
                          const char *banner)
{
    int rule = listing_shows(listing, SHOW_EXTENDED) ? 186 : 76;

    if (!lines->count)
        return;
    fputc('\n', out);
    sge_print_rule(out, '#', rule);
    fprintf(out, "%s\n", banner);
    sge_print_rule(out, '#', rule);
    print_lines(out, listing, lines);
}

void listing_print_text(FILE *out, const struct listing *listing)
{
    if (!listing_shows(listing, SHOW_QUEUES)) {
        const struct job_lines *rest = listing->pending.count ? &listing->pending : &listing->finished;
        if (listing->started.count || rest->count)
            print_header(out, listing, listing->started.count ? listing->started.items : rest->items);
        print_lines(out, listing, &listing->started);
        print_lines(out, listing, &listing->pending);
        print_lines(out, listing, &listing->finished);
        return;
    }
    if (listing->instances.count)
        fprintf(out, "%-*s qtype resv/used/tot. load_avg arch          states\n",
                listing->options->queue_width, "queuename");
    list_each(instance, &listing->instances) {
        struct job_lines lines = listing_lines_in(listing, *instance);
        print_instance(out, listing, *instance);
        print_lines(out, listing, &lines);
    }
    print_section(out, listing, &listing->pending,
                  " - PENDING JOBS - PENDING JOBS - PENDING JOBS - PENDING JOBS - PENDING JOBS");
    print_section(out, listing, &listing->finished,
                  " --  FINISHED JOBS  -  FINISHED JOBS  -  FINISHED JOBS  -  FINISHED JOBS  --  ");
}
