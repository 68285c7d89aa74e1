#include "slurm/sacct/sacct.h"
#include "base/fail.h"
#include "slurm/dialect.h"

extern const struct command cmd_sacct;

static void print_info(enum info_request info)
{
    enum { STATES_PER_LINE = 4, STATE_WIDTH = 19, REASONS_PER_LINE = 2, REASON_WIDTH = 39 };
    struct strings words = {0};

    if (info == INFO_NAMES) {
        columns_print_names(stdout, sacct_columns, SACCT_NAME_WIDTH);
    } else if (info == INFO_REASONS) {
        words = sacct_reason_names();
        print_grid(stdout, &words, REASONS_PER_LINE, REASON_WIDTH, " ");
    } else if (!console_print_info(stdout, &cmd_sacct, info)) {
        for (enum slurm_state state = 0; state < STATE_COMPLETING; state++)
            list_add(&words, slurm_state_name(state));
        print_grid(stdout, &words, STATES_PER_LINE, STATE_WIDTH, " ");
    }
}

static bool check_arguments(const struct sacct_options *options, const struct strings *operands)
{
    if (options->long_form && options->table.formats.count)
        return console_fatal(FORMAT_WITH_LONG);
    if ((options->scripts || options->environments) && options->selection.jobs.count == 0)
        return console_fatal("When requesting %s you must also request specific jobs with the '-j' option.",
                             options->environments ? "job environment" : "job scripts");
    if (options->scripts && options->environments)
        return console_fatal("Options --batch-script and --env-vars are mutually exclusive");
    if (options->completion_log) {
        fputs("Slurm job completion is disabled\n", stderr);
        return false;
    }
    if (operands->count)
        complain("Unknown arguments:");
    list_each(operand, operands)
        complain(" %s", *operand);
    return operands->count == 0;
}

static int sacct_run(const struct strings *words)
{
    struct sacct_options options = {0};
    struct strings operands = {0};

    if (!query_parse(&cmd_sacct, words, false, &options.table.query, &operands))
        return 1;
    if (options.table.query.info) {
        print_info(options.table.query.info);
        return 0;
    }
    return !(check_arguments(&options, &operands) &&
             sacct_print(stdout, query_open(&cmd_sacct, &options.table.query), &options));
}

const struct command cmd_sacct = {
    .name = "sacct",
    .synopsis = "[OPTION...]",
    .summary = "list present and past jobs and their steps",
    .notes =
        "Without --jobs, it lists your own jobs that were eligible or running since midnight. A field may be "
        "named by its first letters, in either case. A simulated job uses no CPU time or memory.",
    .dialect = &dialect_slurm,
    .service = SERVICE_ACCOUNTING,
    .options = sacct_option_table,
    .run = sacct_run,
};
