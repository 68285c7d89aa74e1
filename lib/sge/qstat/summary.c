/* qstat -g c: one line for each queue. */
#include <string.h>

#include "sge/cli/words.h"
#include "sge/qstat/listing.h"
#include "sge/qstat/xml.h"

static const struct {
    char letter;
    const char *tag;
} states[] = {
    {'s', "suspend_manual"},
    {'A', "suspend_threshold"},
    {'S', "suspend_on_subordinate"},
    {'C', "suspend_calendar"},
    {'u', "unknown"},
    {'a', "load_alarm"},
    {'d', "disabled_manual"},
    {'D', "disabled_calendar"},
    {'c', "ambiguous"},
    {'o', "orphaned"},
    {'E', "error"},
};

/* In slots. */
struct summary {
    const struct partition *queue;
    double load; /* for each CPU, summed over the slots of hosts that are up */
    long long reporting, used, available, total, closed;
    long long in_state[COUNT_OF(states)];
};

struct summaries {
    LIST_OF(struct summary);
};

static void add_instance(struct summary *summary, const struct slot_load *load, struct instance instance)
{
    long long slots = instance_slots(instance), used = slot_load_used(load, instance);
    const char *state = instance_state(instance);

    if (!instance.host->down) {
        summary->load +=
            (double)slots * slot_load_average(load, instance.host) / (double)instance.host->hardware->cpus;
        summary->reporting += slots;
    }
    summary->used += used;
    summary->total += slots;
    summary->closed += *state ? slots : 0;
    summary->available += *state ? 0 : larger_of(slots - used, 0);
    for (size_t i = 0; i < COUNT_OF(states); i++)
        summary->in_state[i] += strchr(state, states[i].letter) ? slots : 0;
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const struct summary *)one)->queue->name, ((const struct summary *)other)->queue->name);
}

static void print_text(FILE *out, const struct listing *listing, const struct summaries *summaries)
{
    int width = listing->options->queue_width;
    size_t state_count = listing_shows(listing, SHOW_EXTENDED) ? COUNT_OF(states) : 0;

    fprintf(out, "%-*.*s  CQLOAD   USED    RES  AVAIL  TOTAL aoACDS  cdsuE  ", width, width, "CLUSTER QUEUE");
    for (size_t i = 0; i < state_count; i++)
        fprintf(out, "%*c", i ? 6 : 5, states[i].letter);
    fputc('\n', out);
    sge_print_rule(out, '-', 80 + 6 * (int)state_count);
    list_each(summary, summaries) {
        const char *load =
            summary->reporting ? text_format("%.2f", summary->load / (double)summary->reporting) : "-NA-";
        fprintf(out, "%-*.*s %7s %6lld %6d %6lld %6lld %6d %6lld ", width, width, summary->queue->name, load,
                summary->used, 0, summary->available, summary->total, 0, summary->closed);
        for (size_t i = 0; i < state_count; i++)
            fprintf(out, "%5lld ", summary->in_state[i]);
        fputc('\n', out);
    }
}

static void print_xml(FILE *out, const struct listing *listing, const struct summaries *summaries)
{
    struct xml xml = {out};

    xml_begin(&xml, "job_info", "qstat");
    list_each(summary, summaries) {
        xml_open(&xml, "cluster_queue_summary");
        xml_text(&xml, "name", summary->queue->name);
        if (summary->reporting)
            xml_real(&xml, "load", summary->load / (double)summary->reporting, 5);
        xml_number(&xml, "used", summary->used);
        xml_number(&xml, "resv", 0);
        xml_number(&xml, "available", summary->available);
        xml_number(&xml, "total", summary->total);
        xml_number(&xml, "temp_disabled", 0);
        xml_number(&xml, "manual_intervention", summary->closed);
        for (size_t i = 0; listing_shows(listing, SHOW_EXTENDED) && i < COUNT_OF(states); i++)
            xml_number(&xml, states[i].tag, summary->in_state[i]);
        xml_close(&xml);
    }
    xml_close(&xml);
}

void listing_print_summary(FILE *out, const struct listing *listing)
{
    struct summaries summaries = {0};

    list_each(instance, &listing->instances) {
        if (!summaries.count || summaries.items[summaries.count - 1].queue != instance->queue)
            list_add(&summaries, (struct summary){instance->queue});
        add_instance(&summaries.items[summaries.count - 1], listing->load, *instance);
    }
    list_sort(&summaries, compare_names);
    (listing_shows(listing, SHOW_XML) ? print_xml : print_text)(out, listing, &summaries);
}
