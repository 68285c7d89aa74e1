#include "slurm/squeue/squeue.h"

#define AT(member) .offset = offsetof(struct squeue_options, member)

static bool set_jobs(const struct option_row *row, const char *value, void *target)
{
    ((struct squeue_options *)target)->by_job = true;
    return !value || option_set_text(row, value, target);
}

static bool set_steps(const struct option_row *row, const char *value, void *target)
{
    ((struct squeue_options *)target)->by_step = true;
    return !value || option_set_text(row, value, target);
}

static bool set_letters(const struct option_row *row, const char *value, void *target)
{
    struct squeue_options *options = target;

    options->names_came_first |= options->names && !options->letters;
    return option_set_text(row, value, target);
}

static bool set_me(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    return option_set_text(row, session_user(), target);
}

/* In the order that Slurm names them when an abbreviation is ambiguous. */
const struct option_row squeue_option_table[] = {
    {"autocomplete", 0, "WORD", .support = OPTION_REFUSED,
     .help = "complete an option, for Slurm's shell scripts"},
    {"accounts", 'A', "LIST", .env = "SQUEUE_ACCOUNT", .set = option_set_text, AT(filters.accounts),
     .help = "only jobs charged to these accounts"},
    {"all", 'a', .env = "SQUEUE_ALL", .set = option_set_flag, AT(filters.with_hidden),
     .help = "also jobs in hidden partitions"},
    {"array", 'r', .env = "SQUEUE_ARRAY", .set = option_set_flag, AT(filters.row_per_task),
     .help = "a line for each pending array task"},
    {"array-unique", .set = option_set_flag, AT(filters.row_per_task)},
    {"expand-patterns", .set = option_set_flag, AT(view.expands_patterns),
     .help = "fill in the % fields of output file names"},
    {"Format", 'O', "FIELDS", .set = option_set_text, AT(names),
     .help = "columns by name, as in JobID:10,Name:.20 (default: $SQUEUE_FORMAT2)"},
    {"format", 'o', "FORMAT", .set = set_letters, AT(letters),
     .help = "columns by letter, as in \"%10i %.20j\" (default: $SQUEUE_FORMAT)"},
    {"federation", .support = OPTION_NO_EFFECT, .help = "also the other clusters of a federation"},
    {"help", .set = query_set_info, .tag = INFO_HELP, .help = "print this help"},
    {"helpstate", .set = query_set_info, .tag = INFO_STATES, .help = "list the states for --states"},
    {"helpformat", .set = query_set_info, .tag = INFO_LETTERS, .help = "list the letters for --format"},
    {"helpFormat", .set = query_set_info, .tag = INFO_NAMES, .help = "list the names for --Format"},
    {"hide", .set = query_clear_flag, AT(filters.with_hidden), .help = "undo --all"},
    {"iterate", 'i', "SECONDS", .set = query_set_interval, .help = "list again at this interval"},
    {"jobs", 'j', "LIST", true, .set = set_jobs, AT(filters.jobs),
     .help = "only these jobs; the list may also follow as an operand"},
    {"local", .support = OPTION_NO_EFFECT, .help = "only this cluster of a federation"},
    {"long", 'l', .set = option_set_flag, AT(long_form), .help = "add time limits, and spell states out"},
    {"licenses", 'L', "LIST", .env = "SQUEUE_LICENSES", .set = option_set_text, AT(filters.licenses),
     .help = "only jobs that ask for one of these licences"},
    {"clusters", 'M', "LIST", .env = "SLURM_CLUSTERS", .set = option_set_text, AT(query.clusters),
     .help = "the clusters to ask: this one's name, or all"},
    {"me", .set = set_me, AT(filters.users), .help = "only your own jobs"},
    {"name", 'n', "LIST", .env = "SQUEUE_NAMES", .set = option_set_text, AT(filters.names),
     .help = "only jobs with these names"},
    {"noconvert", .set = option_set_flag, AT(view.sizes.unconverted), .help = "keep sizes in megabytes"},
    {"node", 0, "HOSTS", .set = option_set_text, AT(filters.nodes)},
    {"nodes", 0, "HOSTS", .set = option_set_text, AT(filters.nodes)},
    {"nodelist", 'w', "HOSTS", .set = option_set_text, AT(filters.nodes),
     .help = "only jobs that were given one of these nodes"},
    {"noheader", 'h', .set = option_set_flag, AT(query.no_header), .help = "leave out the header"},
    {"notme", .set = option_set_flag, AT(filters.others_only), .help = "only other people's jobs"},
    {"only-job-state", .set = option_set_flag, AT(filters.states_only),
     .help = "fetch nothing but ids and states"},
    {"partitions", 'p', "LIST", .env = "SQUEUE_PARTITION", .set = option_set_text, AT(filters.partitions),
     .help = "only jobs in these partitions"},
    {"priority", 'P', .env = "SQUEUE_PRIORITY", .set = option_set_flag, AT(filters.row_per_partition),
     .help = "a line for each partition that a pending job may use"},
    {"qos", 'q', "LIST", .env = "SQUEUE_QOS", .set = option_set_text, AT(filters.qos),
     .help = "only jobs with these QoS"},
    {"reservation", 'R', "NAME", .set = option_set_text, AT(filters.reservation),
     .help = "only jobs in this reservation"},
    {"sibling", .support = OPTION_NO_EFFECT, .help = "also a job's copies on other clusters of a federation"},
    {"sort", 'S', "KEYS", .env = "SQUEUE_SORT", .set = option_set_text, AT(sort),
     .help = "order by these --format letters; a minus reverses one"},
    {"start", .set = option_set_flag, AT(start_times),
     .help = "pending jobs, with when and where they are expected to start"},
    {"steps", 's', "LIST", true, .set = set_steps, AT(filters.steps),
     .help = "list running steps, all or these, in place of jobs"},
    {"states", 't', "LIST", .env = "SQUEUE_STATES", .set = option_set_text, AT(filters.states),
     .help = "only jobs in these states, or all"},
    {"usage", .set = query_set_info, .tag = INFO_USAGE, .help = "print the synopsis"},
    {"user", 'u', "LIST", .env = "SQUEUE_USERS", .set = option_set_text, AT(filters.users),
     .help = "only these users' jobs, by name or id"},
    {"users", 0, "LIST", .set = option_set_text, AT(filters.users)},
    {NULL, 'U', "LIST", .set = option_set_text, AT(filters.accounts), .help = "the same as --accounts"},
    {"verbose", 'v', .set = option_count_flag, AT(query.verbosity),
     .help = "first print the options in force"},
    {"version", 'V', .set = query_set_info, .tag = INFO_VERSION, .help = "print Slurm's version"},
    {"json", 0, "PARSER", true, .set = query_set_json, .help = "print JSON"},
    {"yaml", 0, "PARSER", true, .set = query_set_json, .help = "print YAML"},
    {0},
};
