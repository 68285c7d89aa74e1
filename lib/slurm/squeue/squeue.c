/* squeue: lists jobs or steps. */
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "slurm/cli/privacy.h"
#include "slurm/json/documents.h"
#include "slurm/squeue/squeue.h"

struct listing {
    const struct squeue_options *options;
    struct queue_selection selection;
    struct layout layout;
};

static const char *usual_format(const struct squeue_options *options)
{
    if (options->by_step)
        return "%.15i %.8j %.9P %.8u %.9M %N";
    if (options->start_times)
        return "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R";
    if (options->filters.states_only)
        return "%.18i %.2t";
    if (options->long_form)
        return "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R";
    return "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
}

static const char *every_letter(const struct field *table, bool by_step)
{
    const char *format = text_format("%s%s", layout_every_letter(table, 'a', 'z', "|"),
                                     layout_every_letter(table, 'A', 'Z', "|"));

    return by_step ? format : text_slice(format, strlen(format) - 1);
}

static struct layout site_layout(const char *format)
{
    struct layout layout = layout_from_letters(squeue_job_fields, format, UNKNOWN_LETTERS_SHOWN);

    list_each(cell, &layout)
        if (cell->field && cell->field->letter == squeue_old_gres_field.letter)
            cell->field = &squeue_old_gres_field;
    return layout;
}

static struct layout choose_layout(const struct squeue_options *options, const struct site *site)
{
    const struct field *table = options->by_step ? squeue_step_fields : squeue_job_fields;
    const char *letters = options->letters, *names = options->names;

    if (!letters && !names && !options->long_form && !options->start_times) {
        letters = getenv("SQUEUE_FORMAT");
        names = letters ? NULL : getenv("SQUEUE_FORMAT2");
        const char *own = settings_get(&site->settings, "MockSqueueFormat");
        if (own && !letters && !names && !options->by_step && !options->filters.states_only)
            return site_layout(own);
    }
    if (text_equal_nocase(letters, "%all"))
        letters = every_letter(table, options->by_step);
    struct layout layout =
        names ? layout_from_names(table, names)
              : layout_from_letters(table, text_or(letters, usual_format(options)), UNKNOWN_LETTERS_SHOWN);
    list_each(unknown, &layout.unknown)
        if (!layout.is_too_wide)
            complain("Invalid job %sformat specification: %s", options->by_step ? "step " : "", *unknown);
    return layout;
}

static void print_json(FILE *out, struct session *session, const struct squeue_options *options,
                       const struct rows *rows)
{
    struct jobs jobs = {0};

    list_each(row, rows)
        list_add(&jobs, (struct job *)((const struct queue_row *)*row)->job);
    if (options->by_step)
        slurm_json_print_steps(query_document(out, session, &options->query), rows);
    else if (options->filters.states_only)
        slurm_json_print_job_states(query_document(out, session, &options->query), &jobs);
    else
        slurm_json_print_jobs(query_document(out, session, &options->query), &jobs);
}

/* Gives the letter that is no key, if there is one. */
static char sort_rows(const struct squeue_options *options, struct rows *rows)
{
    struct strings keys = strings_split(text_or(options->sort, options->by_step ? "P,i" : "P,t,-p"), ",");

    /* The one key with a name, on which all rows tie. */
    list_each(key, &keys)
        if (text_equal_nocase(*key + strspn(*key, "+-"), "cluster"))
            *key = "";
    if (!options->by_step)
        squeue_presort_jobs(rows);
    return rows_sort(rows, strings_join(&keys, ","), options->by_step ? squeue_sort_steps : squeue_sort_jobs);
}

static int list(FILE *out, struct session *session, const void *context)
{
    const struct listing *listing = context;
    const struct squeue_options *options = listing->options;
    struct rows rows = {0};

    if (options->by_step) {
        rows = queue_select_steps(session, &listing->selection, &options->view);
    } else if (!queue_select_jobs(session, &listing->selection, &options->view, &rows)) {
        fputs("slurm_load_jobs error: Invalid job id specified\n", diagnostics());
        return 1;
    }
    if (options->query.json) {
        print_json(out, session, options, &rows);
        return 0;
    }
    if (!options->by_step && !options->filters.row_per_task)
        queue_fold_tasks(&rows, listing->selection.jobs.count == 1);
    if (options->query.verbosity)
        fprintf(out, "last_update_time=0 records=%zu\n", rows.count);
    if (!options->query.no_header)
        layout_print_header(out, &listing->layout);
    /* Slurm's squeue asks for the partitions before it sorts jobs, and does without them. */
    if (!options->by_step && !options->filters.states_only)
        privacy_refuses(session, PRIVATE_PARTITIONS, "slurm_load_partitions");
    char bad_key = sort_rows(options, &rows);
    if (bad_key) {
        complain("Invalid sort specification: %c", bad_key);
        return 1;
    }
    list_each(each, &rows) {
        const struct queue_row *row = *each;
        if (options->filters.row_per_task && row->job->tasks.count)
            queue_print_tasks(out, &listing->layout, row);
        else
            layout_print_row(out, &listing->layout, row);
    }
    return 0;
}

static const char *truth(bool flag)
{
    return flag ? "true" : "false";
}

/* What --verbose says before the listing. */
static void print_options(FILE *out, const struct squeue_options *options)
{
    static const char rule[] = "-----------------------------";
    const struct queue_filters *filters = &options->filters;
    const struct setting lines[] = {
        {"all", truth(filters->with_hidden)},
        {"array", truth(filters->row_per_task)},
        {"federation", "false"},
        {"format", options->letters},
        {"iterate", text_of_number(options->query.interval)},
        {"job_flag", options->by_job ? "1" : "0"},
        {"jobs", filters->jobs},
        {"licenses", filters->licenses},
        {"local", "false"},
        {"names", filters->names},
        {"nodes", text_or(filters->nodes, "")},
        {"only_job_state", truth(filters->states_only)},
        {"partitions", filters->partitions},
        {"priority", truth(filters->row_per_partition)},
        {"reservation", filters->reservation},
        {"sibling     ", "false"},
        {"sort", options->sort},
        {"start_flag", options->start_times ? "1" : "0"},
        {"states", filters->states},
        {"step_flag", options->by_step ? "1" : "0"},
        {"steps", filters->steps},
        {"users", filters->users},
        {"verbose", text_format("%d", options->query.verbosity)},
    };

    fprintf(out, "%s\n", rule);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        fprintf(out, "%-11s = %s\n", lines[i].name, text_or(lines[i].value, "(null)"));
    fprintf(out, "%s\n\n\n", rule);
}

int squeue_print(FILE *out, struct session *session, struct squeue_options *options)
{
    struct listing listing = {.options = options};

    options->view.engine = session->engine;
    if (!queue_selection_read(&listing.selection, &options->filters) ||
        !queue_selection_resolve(&listing.selection, session))
        return 1;
    if (options->query.verbosity)
        print_options(out, options);
    if (!query_accepts_clusters(out, session, &options->query, true))
        return 1;
    if (!options->sort && !options->by_step)
        options->sort = settings_get(&session->engine->site->settings, "MockSqueueSort");
    listing.layout = choose_layout(options, session->engine->site);
    return listing.layout.is_too_wide
               ? 1
               : query_repeat(out, session, &options->query, options->long_form, list, &listing);
}
