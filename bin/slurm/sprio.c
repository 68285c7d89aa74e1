/* sprio: what the priorities of pending jobs are made of. */
#include <string.h>

#include "base/fail.h"
#include "slurm/dialect.h"
#include "slurm/sprio/priorities.h"

extern const struct command cmd_sprio;

#define AT(member) .offset = offsetof(struct sprio_options, member)

static bool set_jobs(const struct option_row *row, const char *value, void *target)
{
    ((struct sprio_options *)target)->by_job = true;
    return !value || option_set_text(row, value, target);
}

static const struct option_row sprio_option_table[] = {
    {"noheader", 'h', .set = option_set_flag, AT(query.no_header), .help = "leave out the header"},
    {"jobs", 'j', "ID", true, .set = set_jobs, AT(jobs),
     .help = "only this job; the id may also follow as an operand"},
    {"long", 'l', .set = option_set_flag, AT(long_form), .help = "every factor, even those with no weight"},
    {"clusters", 'M', "LIST", .env = "SLURM_CLUSTERS", .set = option_set_text, AT(query.clusters),
     .help = "the clusters to ask: this one's name, or all"},
    {"norm", 'n', .set = option_set_flag, AT(normalized),
     .help = "factors from 0 to 1, before their weights"},
    {"format", 'o', "FORMAT", .env = "SPRIO_FORMAT", .set = option_set_text, AT(format),
     .help = "columns by letter, as in \"%i %Y\""},
    {"sort", 'S', "KEYS", .set = option_set_text, AT(sort),
     .help = "order by these --format letters; a minus reverses one"},
    {"partition", 'p', "LIST", .set = option_set_text, AT(partitions),
     .help = "only jobs in these partitions"},
    {"user", 'u', "LIST", .set = option_set_text, AT(users), .help = "only these users' jobs"},
    {"users", 0, "LIST", .set = option_set_text, AT(users)},
    {"verbose", 'v', .support = OPTION_NO_EFFECT, .help = "say more"},
    {"version", 'V', .set = query_set_info, .tag = INFO_VERSION, .help = "print Slurm's version"},
    {"weights", 'w', .set = option_set_flag, AT(weights), .help = "print the site's weights instead"},
    {"autocomplete", 0, "WORD", .support = OPTION_REFUSED,
     .help = "complete an option, for Slurm's shell scripts"},
    {"federation", .support = OPTION_NO_EFFECT, .help = "also the other clusters of a federation"},
    {"help", .set = query_set_info, .tag = INFO_HELP, .help = "print this help"},
    {"helpformat", .set = query_set_info, .tag = INFO_LETTERS, .help = "list the letters for --format"},
    {"local", .support = OPTION_NO_EFFECT, .help = "only this cluster of a federation"},
    {"sibling", .support = OPTION_NO_EFFECT, .help = "also a job's copies on other clusters of a federation"},
    {"usage", .set = query_set_info, .tag = INFO_USAGE, .help = "print the synopsis"},
    {0},
};

/* This release takes one id only, although it speaks of a list. */
static void check_job_id(const char *list)
{
    struct strings ids = strings_split(list, ",");
    struct job_ref ref;

    if (ids.count > 1 || (ids.count == 1 && (!job_ref_parse(text_trim(ids.items[0]), &ref) ||
                                             ref.id >= UINT32_MAX || strchr(ids.items[0], '['))))
        die("Invalid job id: %s", ids.items[0]);
}

static int sprio_run(const struct strings *words)
{
    struct sprio_options options = {0};
    struct strings operands = {0};
    struct queue_selection selection;

    if (!query_parse(&cmd_sprio, words, true, &options.query, &operands))
        return 1;
    if (options.query.info) {
        if (!console_print_info(stdout, &cmd_sprio, options.query.info))
            layout_print_letters(stdout, sprio_fields);
        return 0;
    }
    if (operands.count > options.by_job) {
        query_refuse_operand(stdout, &cmd_sprio, operands.items[options.by_job]);
        return 1;
    }
    struct queue_filters filters = {.jobs = operands.count ? operands.items[0] : options.jobs,
                                    .states = "PD",
                                    .partitions = options.partitions,
                                    .users = options.users,
                                    .with_hidden = true,
                                    .row_per_partition = true};
    check_job_id(filters.jobs);
    if (options.format && options.long_form)
        return !console_fatal(FORMAT_WITH_LONG);
    if (!queue_selection_read(&selection, &filters))
        return 1;
    struct session *session = query_open(&cmd_sprio, &options.query);
    if (!query_accepts_clusters(stdout, session, &options.query, false) ||
        !queue_selection_resolve(&selection, session))
        return 1;
    if (!session->engine->site->priority.multifactor) {
        fputs("You are not running a supported priority plugin\n(priority/basic).\nOnly "
              "'priority/multifactor' is supported.\n",
              stderr);
        return 1;
    }
    return !sprio_print(stdout, session, &options, &selection);
}

const struct command cmd_sprio = {
    .name = "sprio",
    .synopsis = "[OPTION...] [-j JOB]",
    .summary = "show what the priorities of pending jobs are made of",
    .notes = "Jobs that are held, or wait for a time or for another job, are left out.",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .options = sprio_option_table,
    .run = sprio_run,
};
