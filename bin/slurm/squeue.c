/* squeue: lists jobs or steps. */
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/squeue/options.h"

extern const struct command cmd_squeue;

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
        complain("Invalid job %sformat specification: %s", options->by_step ? "step " : "", *unknown);
    return layout;
}

static void print_json(struct session *session, const struct squeue_options *options, const struct rows *rows)
{
    struct jobs jobs = {0};

    list_each(row, rows)
        list_add(&jobs, (struct job *)((const struct queue_row *)*row)->job);
    if (options->by_step)
        slurm_json_print_steps(query_document(stdout, session, &options->query), rows);
    else if (options->filters.states_only)
        slurm_json_print_job_states(query_document(stdout, session, &options->query), &jobs);
    else
        slurm_json_print_jobs(query_document(stdout, session, &options->query), &jobs);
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
        fputs("slurm_load_jobs error: Invalid job id specified\n", stderr);
        return 1;
    }
    if (options->query.json) {
        print_json(session, options, &rows);
        return 0;
    }
    if (!options->by_step && !options->filters.row_per_task)
        queue_fold_tasks(&rows, listing->selection.jobs.count == 1);
    if (options->query.verbosity)
        printf("last_update_time=0 records=%zu\n", rows.count);
    if (!options->query.no_header)
        layout_print_header(out, &listing->layout);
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

static void print_info(enum info_request info)
{
    if (info == INFO_LETTERS)
        layout_print_letters(stdout, squeue_job_fields);
    else if (info == INFO_NAMES)
        layout_print_names(stdout, squeue_job_fields);
    else if (!query_print_info(stdout, &cmd_squeue, info))
        for (enum slurm_state state = 0; state < STATE_COUNT; state++)
            puts(text_lower(slurm_state_name(state)));
}

/* -j and -s take their lists from the first operand, when there is one. */
static bool check_arguments(struct squeue_options *options, const struct strings *operands)
{
    size_t taken = operands->count && (options->by_job || options->by_step);

    if (options->letters && options->names) {
        complain(options->names_came_first ? "-o (--format) is incompatible with -O (--Format)"
                                           : "-O (--Format) is incompatible with -o (--format)");
        return false;
    }
    if (options->letters && options->long_form)
        query_fatal(
            "Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.");
    if (options->by_step && options->filters.states_only)
        query_fatal(
            "Options --only-job-state and -s(--steps) are mutually exclusive. Please remove one and retry.");
    if (options->by_step && options->by_job && !options->filters.jobs && !taken) {
        complain("Incompatible options --jobs and --steps");
        return false;
    }
    if (taken)
        *(options->by_job ? &options->filters.jobs : &options->filters.steps) = operands->items[0];
    if (operands->count > taken) {
        query_refuse_operand(stdout, &cmd_squeue, operands->items[taken]);
        return false;
    }
    if (options->start_times) {
        options->sort = text_or(options->sort, "S");
        options->filters.states = text_or(options->filters.states, text_or(getenv("SQUEUE_STATES"), "PD"));
    }
    return true;
}

static int squeue_run(const struct strings *words)
{
    struct squeue_options options = {0};
    struct listing listing = {.options = &options};
    struct strings operands = {0};

    if (!query_parse(&cmd_squeue, words, true, &options.query, &operands))
        return 1;
    if (options.query.info) {
        print_info(options.query.info);
        return 0;
    }
    /* Mistakes on the command line come before any trouble with the cluster. */
    if (!check_arguments(&options, &operands) || !queue_selection_read(&listing.selection, &options.filters))
        return 1;
    struct session *session = query_open(&cmd_squeue, &options.query);
    options.view.engine = session->engine;
    /* Again, since the site's SQUEUE_ variables may have added filters. */
    if (!queue_selection_read(&listing.selection, &options.filters) ||
        !queue_selection_resolve(&listing.selection, session))
        return 1;
    if (options.query.verbosity)
        squeue_print_options(stdout, &options);
    query_check_clusters(stdout, session, &options.query, true);
    if (!options.sort && !options.by_step)
        options.sort = settings_get(&session->engine->site->settings, "MockSqueueSort");
    listing.layout = choose_layout(&options, session->engine->site);
    return query_repeat(stdout, session, &options.query, options.long_form, list, &listing);
}

const struct command cmd_squeue = {
    .name = "squeue",
    .synopsis = "[OPTION...] [-j JOBS | -s STEPS]",
    .summary = "list the jobs that wait or run",
    .notes =
        "With --states, jobs that ended less than MinJobAge ago are listed too. SLURM_TIME_FORMAT sets how "
        "times look, and SLURM_BITSTR_LEN how long a list of array tasks may be. A site's variables are "
        "the defaults for all environment variables.",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .options = squeue_option_table,
    .run = squeue_run,
};
