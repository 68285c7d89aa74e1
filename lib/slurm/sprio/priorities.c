#include "slurm/sprio/priorities.h"

#include <ctype.h>
#include <math.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "engine/accounting/priority.h"
#include "slurm/text/tres.h"

struct priority_row {
    const struct site *site;
    const struct job *job; /* NULL for the line of weights */
    int64_t priority;
    struct priority_factors factors;
};

#define IN_REQUEST(member) .offset = offsetof(struct request, member)

struct factor {
    int64_t weight;
    double value;
};

static const struct job *job_of(const void *row)
{
    return ((const struct priority_row *)row)->job;
}

/* By its letter, in either case. */
static struct factor factor_of(const struct priority_row *row, char letter)
{
    switch (tolower((unsigned char)letter)) {
    case 'a':
        return (struct factor){row->site->priority.age, row->factors.age};
    case 'b':
        return (struct factor){row->site->priority.association, row->factors.association};
    case 'f':
        return (struct factor){row->site->priority.fair_share, row->factors.fair_share};
    case 'j':
        return (struct factor){row->site->priority.job_size, row->factors.job_size};
    case 'p':
        return (struct factor){row->site->priority.partition, row->factors.partition};
    case 'q':
        return (struct factor){row->site->priority.qos, row->factors.qos};
    default:
        return (struct factor){0};
    }
}

static int64_t weighted(FIELD_ARGUMENTS)
{
    struct factor factor = factor_of(row, field->letter);
    return job_of(row) ? llrint((double)factor.weight * factor.value) : factor.weight;
}

static const char *unweighted(FIELD_ARGUMENTS)
{
    struct factor factor = factor_of(row, field->letter);
    return job_of(row) ? text_format("%.7f", factor.weight ? factor.value : 0)
                       : text_of_number(factor.weight);
}

static int64_t job_id(FIELD_ARGUMENTS)
{
    return job_of(row)->id;
}

static int64_t priority(FIELD_ARGUMENTS)
{
    return ((const struct priority_row *)row)->priority;
}

static int64_t niceness(FIELD_ARGUMENTS)
{
    return job_of(row)->request.nice;
}

static int64_t site_factor(FIELD_ARGUMENTS)
{
    return !job_of(row);
}

/* The line of weights gets a field's `absent` text from these. */

static const char *job_number(FIELD_ARGUMENTS)
{
    return job_of(row) ? text_of_number(field->number(field, row)) : NULL;
}

static const char *job_fraction(FIELD_ARGUMENTS)
{
    return job_of(row) ? text_format("%.14f", (double)priority(field, row) / UINT32_MAX) : NULL;
}

static const char *request_text(FIELD_ARGUMENTS)
{
    return job_of(row) ? *(const char *const *)((const char *)&job_of(row)->request + field->offset) : NULL;
}

static const char *qos_name(FIELD_ARGUMENTS)
{
    return job_of(row) ? text_or(job_of(row)->request.qos, "(null)") : NULL;
}

static const char *partition(FIELD_ARGUMENTS)
{
    return job_of(row) ? job_partition(job_of(row)) : NULL;
}

static const char *cluster(FIELD_ARGUMENTS)
{
    return job_of(row) ? NULL : "";
}

static const char *tres_factors(FIELD_ARGUMENTS)
{
    const struct priority_row *line = row;
    const struct amounts *weights = &line->site->priority.tres;
    struct strings parts = {0};

    if (!line->job)
        return field->letter == 'T' ? settings_get(&line->site->settings, "PriorityWeightTRES") : NULL;
    struct tres_entries entries = slurm_tres_entries(line->site, &line->job->wanted);
    list_each(entry, &entries) {
        const struct amount *weight = list_find(each, weights, text_equal_nocase(each->name, entry->name));
        double factor = weight && weight->count ? line->factors.tres[weight - weights->items] : 0;
        if (factor > 0)
            list_add(&parts, field->letter == 'T'
                                 ? text_format("%s=%.0f", entry->name, factor * (double)weight->count)
                                 : text_format("%s=%.2f", entry->name, factor));
    }
    return strings_join(&parts, ",");
}

const struct field sprio_fields[] = {
    {NULL, 'a', "AGE", unweighted, weighted, .sorts = true},
    {NULL, 'A', "AGE", NULL, weighted, .sorts = true},
    {NULL, 'b', "ASSOC", unweighted, weighted},
    {NULL, 'B', "ASSOC", NULL, weighted},
    {NULL, 'c', "CLUSTER", cluster, .sorts = true},
    {NULL, 'f', "FAIRSHARE", unweighted, weighted, .sorts = true},
    {NULL, 'F', "FAIRSHARE", NULL, weighted, .sorts = true},
    {NULL, 'i', "JOBID", job_number, job_id, .absent = "Weights", .sorts = true},
    {NULL, 'j', "JOBSIZE", unweighted, weighted, .sorts = true},
    {NULL, 'J', "JOBSIZE", NULL, weighted, .sorts = true},
    {NULL, 'n', "QOSNAME", qos_name, .absent = "", .sorts = true},
    {NULL, 'N', "NICE", job_number, niceness, .absent = "", .sorts = true},
    {NULL, 'o', "ACCOUNT", request_text, IN_REQUEST(account), "", .sorts = true},
    {NULL, 'p', "PARTITION", unweighted, weighted, .sorts = true},
    {NULL, 'P', "PARTITION", NULL, weighted, .sorts = true},
    {NULL, 'r', "PARTITION", partition, .absent = "", .sorts = true},
    {NULL, 'S', "SITE", NULL, site_factor},
    {NULL, 'q', "QOS", unweighted, weighted, .sorts = true},
    {NULL, 'Q', "QOS", NULL, weighted, .sorts = true},
    {NULL, 'u', "USER", request_text, IN_REQUEST(user), "", .sorts = true},
    {NULL, 'y', "PRIORITY", job_fraction, priority, .absent = "", .sorts = true},
    {NULL, 'Y', "PRIORITY", job_number, priority, .absent = "", .sorts = true},
    {NULL, 't', "TRES", tres_factors, .absent = "", .sorts = true},
    {NULL, 'T', "TRES", tres_factors, .sorts = true},
    {0},
};

static bool sort_rows(struct rows *rows, char letter, bool descending)
{
    const struct field *field = field_by_letter(sprio_fields, letter);

    if (field && field->sorts)
        rows_sort_by(rows, field, descending, false);
    return field && field->sorts;
}

/* Unless it is the long form, it has only the factors that have a weight. */
static const char *usual_format(const struct site *site, bool long_form, bool normalized, bool with_user)
{
    struct buf format = {0};

    buf_add(&format, "%.15i %9r");
    if (long_form || with_user)
        buf_add(&format, long_form ? " %.8u %.8o" : " %.8u");
    buf_add(&format, normalized ? " %10y" : " %.10Y %.10S");
    for (const char *letter = "abfjpq"; *letter; letter++) {
        if (long_form && *letter == 'q')
            buf_add(&format, normalized ? " %10n" : " %.10n");
        if (long_form || factor_of(&(struct priority_row){site}, *letter).weight)
            buf_format(&format, normalized ? " %%10%c" : " %%.10%c", normalized ? *letter : toupper(*letter));
    }
    if (long_form && !normalized)
        buf_add(&format, " %.11N");
    if (long_form || site->priority.tres.count)
        buf_add(&format, normalized ? " %20t" : " %.20T");
    return buf_text(&format);
}

static bool has_priority(const struct engine *engine, const struct job *job)
{
    int64_t eligible = slurm_eligible_time(job, engine->now);

    return !job->holds && !job->request.priority &&
           ((eligible && eligible <= engine->now) || engine->site->priority.flags & PRIORITY_ACCRUE_ALWAYS);
}

static bool any_has_priority(struct session *session)
{
    struct jobs jobs = store_find_jobs(session->store, &(struct job_filter){.active_only = true});

    return list_any(job, &jobs, (*job)->state == JOB_PENDING && has_priority(session->engine, *job));
}

bool sprio_print(FILE *out, struct session *session, const struct sprio_options *options,
                 const struct queue_selection *selection)
{
    const struct site *site = session->engine->site;
    const char *format =
        options->format ? options->format
                        : usual_format(site, options->long_form, options->normalized, options->users != NULL);
    struct layout layout = layout_from_letters(sprio_fields, format, UNKNOWN_LETTERS_DROPPED);
    struct queue_view view = {.engine = session->engine};
    struct rows queued = {0}, rows = {0};

    if (layout.is_too_wide)
        return false;
    list_each(unknown, &layout.unknown)
        complain("Invalid job format specification: %s", *unknown);
    if (options->by_job && !any_has_priority(session)) {
        fputs("Unable to find jobs matching user/id(s) specified\n", out);
        return true;
    }
    if (!options->query.no_header)
        layout_print_header(out, &layout);
    if (options->weights) {
        layout_print_row(out, &layout, &(struct priority_row){site});
        return true;
    }
    queue_select_jobs(session, selection, &view, &queued);
    list_each(each, &queued) {
        const struct job *job = ((const struct queue_row *)*each)->job;
        if (!has_priority(session->engine, job))
            continue;
        struct priority_row *row = pool_new(struct priority_row);
        *row = (struct priority_row){site, job, engine_priority(session->engine, job),
                                     priority_factors(session->engine, job)};
        list_add(&rows, row);
    }
    char bad_key = rows_sort(&rows, text_or(options->sort, "i"), sort_rows);
    if (bad_key && any_has_priority(session)) {
        complain("Invalid sort specification: %c", bad_key);
        return false;
    }
    list_each(row, &rows)
        layout_print_row(out, &layout, *row);
    return true;
}
