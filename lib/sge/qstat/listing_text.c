/* qstat's tables of jobs and queues. */
#include <string.h>

#include "base/pool.h"
#include "sge/details.h"
#include "sge/dialect.h"
#include "sge/names.h"
#include "sge/obstacles.h"
#include "sge/qstat/figures.h"
#include "sge/qstat/qstat.h"

/* ---- Columns. Each getter pads its own text, and adds the space after it ---- */

typedef const char *column_getter(const struct listing *listing, const struct job_line *line);

static const char *fraction(double number)
{
    return text_format("%7.5f ", number);
}

static const char *get_id(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    return text_format("%7lld %7.5f ", (long long)job_family(line->job), line->priority);
}

static const char *get_normalized_urgency(const struct listing *listing, const struct job_line *line)
{
    return fraction(listing_normalized_urgency(listing, line->job));
}

static const char *get_normalized_nice(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    return fraction(sge_normalized_nice(line->job));
}

static const char *get_normalized_tickets(const struct listing *listing, const struct job_line *line)
{
    return fraction(sge_normalized_tickets(listing->engine, line->job));
}

static const char *get_urgency(const struct listing *listing, const struct job_line *line)
{
    double urgency = sge_urgency(listing->engine->site, line->job);
    return text_format("%8.0f %8.0f %8d %8d ", urgency, urgency, 0, 0);
}

static const char *get_nice(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    return text_format("%5lld ", (long long)-line->job->request.nice);
}

static const char *get_names(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    return text_format("%-10.10s %-12.12s ", line->job->request.name, line->job->request.user);
}

static const char *get_project(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    return text_format("%-16.16s %-10.10s ", text_or(line->job->request.account, "NA"), SGE_DEPARTMENT);
}

static const char *get_state(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    return text_format("%-5.5s ", line->state);
}

static const char *get_time(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    return text_format("%s ", sge_time(listing_time(line)));
}

static const char *get_deadline(const struct listing *listing, const struct job_line *line)
{
    int64_t deadline = sge_details_of(&line->job->request).deadline;

    (void)listing;
    return text_format("%-20s", deadline ? sge_time(deadline) : "");
}

static const char *get_usage(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    if (!line->share)
        return text_format("%27s", "");
    if (text_equal(line->role, "SLAVE"))
        return "NA         NA      NA      ";
    struct sge_usage usage = sge_usage_of(line->job);
    long long cpu = (long long)usage.cpu;
    return text_format("%lld:%02lld:%02lld:%02lld %7.5f %7.5f ", cpu / DAY, cpu % DAY / HOUR,
                       cpu % HOUR / MINUTE, cpu % MINUTE, usage.memory, usage.io / SGE_GIGABYTE);
}

static const char *get_tickets(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    return text_format("%5d %5lld %5d %5d %5d 0.00  ", 0,
                       (long long)sge_details_of(&line->job->request).override_tickets, 0, 0, 0);
}

static const char *get_queue(const struct listing *listing, const struct job_line *line)
{
    int width = listing->options->queue_width;
    return text_format("%-*.*s ", width, width,
                       line->share ? sge_queue_instance(listing->engine->site, line->share) : "");
}

static const char *get_slots(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    return text_format("%5lld ", (long long)line->slots);
}

static const char *get_role(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    return text_format("%-7s", text_or(line->role, ""));
}

static const char *get_tasks(const struct listing *listing, const struct job_line *line)
{
    (void)listing;
    return line->tasks.count ? sge_task_ranges(&line->tasks) : "       ";
}

/* A column is there with any feature of `with`, or with none of `without`. */
static const struct column {
    const char *header; /* NULL for the queue's, whose width varies */
    column_getter *get;
    unsigned with, without;
    bool repeats; /* on a line that continues the one above */
} columns[] = {
    {"job-ID  prior   ", get_id, .with = ~0U},
    {"nurg    ", get_normalized_urgency, SHOW_URGENCY | SHOW_PRIORITY},
    {"npprior ", get_normalized_nice, SHOW_PRIORITY},
    {"ntckts  ", get_normalized_tickets, SHOW_EXTENDED | SHOW_PRIORITY},
    {"urg      rrcontr  wtcontr  dlcontr  ", get_urgency, SHOW_URGENCY},
    {" ppri ", get_nice, SHOW_PRIORITY},
    {"name       user         ", get_names, .with = ~0U},
    {"project          department ", get_project, SHOW_EXTENDED},
    {"state ", get_state, .with = ~0U},
    {"submit/start at     ", get_time, SHOW_URGENCY | SHOW_PRIORITY | SHOW_TASK_COLUMNS, SHOW_EXTENDED},
    {" deadline           ", get_deadline, SHOW_URGENCY},
    {"cpu        mem     io      ", get_usage, SHOW_EXTENDED, .repeats = true},
    {"tckts ovrts otckt ftckt stckt share ", get_tickets, SHOW_EXTENDED, .repeats = true},
    {NULL, get_queue, .without = SHOW_QUEUES, .repeats = true},
    {"slots ", get_slots, .without = SHOW_EACH_SLOT, .repeats = true},
    {"master ", get_role, SHOW_EACH_SLOT, .repeats = true},
    {"ja-task-ID ", get_tasks, .with = ~0U, .repeats = true},
};

static bool is_shown(const struct listing *listing, const struct column *column)
{
    return column->with == ~0U || listing_shows(listing, column->with) ||
           (column->without && !listing_shows(listing, column->without));
}

void sge_print_rule(FILE *out, char letter, int length)
{
    while (length-- > 0)
        fputc(letter, out);
    fputc('\n', out);
}

static void print_header(FILE *out, const struct listing *listing)
{
    /* The rule under the header only roughly follows it. */
    static const struct {
        unsigned feature;
        int length;
    } extras[] = {{SHOW_EXTENDED, 79},
                  {SHOW_URGENCY, 64},
                  {SHOW_PRIORITY, 35},
                  {SHOW_EACH_SLOT, 1},
                  {SHOW_TASK_COLUMNS, 53}};
    int width = listing->options->queue_width, rule = 83 + width;

    for (const struct column *column = columns; column < columns + COUNT_OF(columns); column++)
        if (is_shown(listing, column))
            fprintf(out, "%-*s", column->header ? 0 : width + 1, text_or(column->header, "queue"));
    fprintf(out, "%s\n",
            listing_shows(listing, SHOW_TASK_COLUMNS)
                ? "task-ID state cpu        mem     io      stat failed "
                : "");
    for (size_t i = 0; i < COUNT_OF(extras); i++)
        rule += listing_shows(listing, extras[i].feature) ? extras[i].length : 0;
    sge_print_rule(out, '-', rule);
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
    struct numbers jobs = sge_predecessors(job, AFTER_END),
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
    print_request(out, "Predecessor Jobs:", sge_join_numbers(&jobs, ", "));
    print_request(out, "Predecessor Array Jobs (request):", strings_join(&details.hold_jids_ad, ", "));
    print_request(out, "Predecessor Array Jobs:", sge_join_numbers(&arrays, ", "));
    if (!listing_shows(listing, SHOW_NO_BINDING))
        print_request(out, "Binding:", text_or(details.binding, "NONE"));
}

static void print_lines(FILE *out, const struct listing *listing, const struct job_lines *lines)
{
    list_each(line, lines) {
        struct pool *pool = pool_enter();
        for (const struct column *column = columns; column < columns + COUNT_OF(columns); column++) {
            if (!is_shown(listing, column))
                continue;
            if (line->continues && !column->repeats)
                fprintf(out, "%*s", (int)strlen(column->header), "");
            else
                fputs(column->get(listing, line), out);
        }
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
        fprintf(out, "\t%s:%s=%s\n", sge_offer_kind(offer), offer->resource->name,
                listing_offer_value(offer));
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

static void print_by_queue(FILE *out, const struct listing *listing)
{
    list_each(instance, &listing->instances) {
        struct job_lines lines = listing_lines_in(listing, *instance);
        if (instance == listing->instances.items)
            fprintf(out, "%-*s qtype resv/used/tot. load_avg arch          states\n",
                    listing->options->queue_width, "queuename");
        print_instance(out, listing, *instance);
        print_lines(out, listing, &lines);
    }
    print_section(out, listing, &listing->pending,
                  " - PENDING JOBS - PENDING JOBS - PENDING JOBS - PENDING JOBS - PENDING JOBS");
    print_section(out, listing, &listing->finished,
                  " --  FINISHED JOBS  -  FINISHED JOBS  -  FINISHED JOBS  -  FINISHED JOBS  --  ");
}

void listing_print_text(FILE *out, const struct listing *listing)
{
    if (listing_shows(listing, SHOW_QUEUES)) {
        print_by_queue(out, listing);
        return;
    }
    if (listing->started.count || listing->pending.count || listing->finished.count)
        print_header(out, listing);
    print_lines(out, listing, &listing->started);
    print_lines(out, listing, &listing->pending);
    print_lines(out, listing, &listing->finished);
}
