#include <stdlib.h>

#include "base/fail.h"
#include "slurm/dialect.h"
#include "slurm/squeue/squeue.h"

extern const struct command cmd_squeue;

static void print_info(enum info_request info)
{
    if (info == INFO_LETTERS)
        layout_print_letters(stdout, squeue_job_fields);
    else if (info == INFO_NAMES)
        layout_print_names(stdout, squeue_job_fields);
    else if (!console_print_info(stdout, &cmd_squeue, info))
        for (enum slurm_state state = 0; state < STATE_COUNT; state++)
            puts(text_lower(slurm_state_name(state)));
}

/* -j and -s take their lists from the first operand, when there is one. */
static bool check_arguments(struct squeue_options *options, const struct strings *operands)
{
    size_t taken = operands->count && (options->by_job || options->by_step);

    if (options->letters && options->names)
        return complain(options->names_came_first ? "-o (--format) is incompatible with -O (--Format)"
                                                  : "-O (--Format) is incompatible with -o (--format)");
    if (options->letters && options->long_form)
        return console_fatal(FORMAT_WITH_LONG);
    if (options->by_step && options->filters.states_only)
        return console_fatal(
            "Options --only-job-state and -s(--steps) are mutually exclusive. Please remove one and retry.");
    if (options->by_step && options->by_job && !options->filters.jobs && !taken)
        return complain("Incompatible options --jobs and --steps");
    if (taken)
        *(options->by_job ? &options->filters.jobs : &options->filters.steps) = operands->items[0];
    if (operands->count > taken)
        return query_refuse_operand(stdout, &cmd_squeue, operands->items[taken]);
    if (options->start_times) {
        options->sort = text_or(options->sort, "S");
        options->filters.states = text_or(options->filters.states, text_or(getenv("SQUEUE_STATES"), "PD"));
    }
    return true;
}

static int squeue_run(const struct strings *words)
{
    struct squeue_options options = {0};
    struct queue_selection selection;
    struct strings operands = {0};

    if (!query_parse(&cmd_squeue, words, true, &options.query, &operands))
        return 1;
    if (options.query.info) {
        print_info(options.query.info);
        return 0;
    }
    /* Mistakes on the command line come before any trouble with the cluster. */
    if (!check_arguments(&options, &operands) || !queue_selection_read(&selection, &options.filters))
        return 1;
    return squeue_print(stdout, query_open(&cmd_squeue, &options.query), &options);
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
