#include "base/fail.h"
#include "slurm/dialect.h"
#include "slurm/sacct/sacct.h"

extern const struct command cmd_sstat;

#define AT(member) .offset = offsetof(struct sstat_options, member)

static const struct option_row sstat_option_table[] = {
    {"autocomplete", 0, "WORD", .support = OPTION_REFUSED,
     .help = "complete an option, for Slurm's shell scripts"},
    {"allsteps", 'a', .set = option_set_flag, AT(all_steps),
     .help = "every running step of a job, not only its first numbered one"},
    {"helpformat", 'e', .set = query_set_info, .tag = INFO_NAMES, .help = "list the fields for --format"},
    {"help", 'h', .set = query_set_info, .tag = INFO_HELP, .help = "print this help"},
    {"jobs", 'j', "LIST", .set = table_add_jobs, AT(jobs),
     .help = "the jobs or steps; the list may also be an operand"},
    {"noheader", 'n', .set = option_set_flag, AT(table.query.no_header), .help = "leave out the header"},
    {"fields", 0, "FIELDS", .set = option_add_text, AT(table.formats), .help = "the same as --format"},
    {"format", 'o', "FIELDS", .set = option_add_text, AT(table.formats),
     .help = "the columns, as in JobID,MaxRSS%12"},
    {"noconvert", .set = option_set_flag, AT(table.view.sizes.unconverted), .help = "keep sizes in bytes"},
    {"pidformat", 'i', .set = option_set_flag, AT(process_ids), .help = "list each step's processes"},
    PARSABLE_OPTIONS(offsetof(struct table_options, columns.style)),
    {"usage", .set = query_set_info, .tag = INFO_USAGE, .help = "print the synopsis"},
    {"verbose", 'v', .support = OPTION_NO_EFFECT, .help = "say more"},
    {"version", 'V', .set = query_set_info, .tag = INFO_VERSION, .help = "print Slurm's version"},
    {0},
};

static int sstat_run(const struct strings *words)
{
    struct sstat_options options = {0};
    struct table_options *table = &options.table;
    struct strings operands = {0};

    if (!query_parse(&cmd_sstat, words, false, &table->query, &operands))
        return 1;
    if (table->query.info) {
        if (!console_print_info(stdout, &cmd_sstat, table->query.info))
            columns_print_names(stdout, sstat_columns, SACCT_NAME_WIDTH);
        return 0;
    }
    if ((operands.count && !record_read_job_ids(operands.items[0], &options.jobs)) ||
        !sstat_choose_columns(&options))
        return 1;
    if (options.jobs.count == 0)
        die("You didn't give me any jobs to stat.");
    sstat_print(stdout, query_open(&cmd_sstat, &table->query), &options);
    return 0;
}

const struct command cmd_sstat = {
    .name = "sstat",
    .synopsis = "[OPTION...] -j JOB[.STEP][,...]",
    .summary = "show what running steps have used so far",
    .notes = "The figures are those of the job's real processes, shared evenly among a step's tasks. A "
             "simulated job has none.",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .options = sstat_option_table,
    .run = sstat_run,
};
