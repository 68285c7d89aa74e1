#include "slurm/sacct/sacct.h"

#include <ctype.h>
#include <string.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "base/pool.h"
#include "slurm/submit/values.h"

#define AT(member) .offset = offsetof(struct sacct_options, member)

static struct record_selection *selection_of(void *target)
{
    return &((struct sacct_options *)target)->selection;
}

bool table_add_jobs(const struct option_row *row, const char *value, void *target)
{
    return record_read_job_ids(value, option_member(row, target));
}

/* A column that is chosen several times has one width: the last that was given. */
static void share_widths(struct columns *columns, const struct column *table)
{
    size_t count = 0;

    while (table[count].name)
        count++;
    const struct chosen_column **last = pool_array(count, sizeof(const struct chosen_column *));
    list_each(chosen, columns)
        if (chosen->width != chosen->column->width)
            last[chosen->column - table] = chosen;
    list_each(chosen, columns)
        if (last[chosen->column - table])
            chosen->width = last[chosen->column - table]->width;
}

bool table_choose_columns(struct columns *columns, const struct column *table, const char *list)
{
    static const struct setting retired[] = {{"AllocGRES", "AllocTRES"}, {"ReqGRES", "ReqTRES"}};
    struct strings items = strings_split(list, ",");
    const char *unknown = NULL;
    bool is_sound = true;

    list_each(item, &items) {
        const char *start = *item + strspn(*item, " \t\n"), *width = start + strcspn(start, "%");
        bool is_all = *start && text_after_nocase("ALL", text_slice(start, (size_t)(width - start)));
        for (const struct column *column = table; is_all && column->name; column++)
            is_sound = is_sound &&
                       columns_choose(columns, column, text_format("%s%s", column->name, width), &unknown);
        is_sound = is_sound && (is_all || columns_choose(columns, table, start, &unknown));
    }
    for (size_t i = 0; unknown && i < COUNT_OF(retired); i++)
        if (text_after_nocase(retired[i].name, unknown))
            return console_fatal("%s has been removed, please use %s", retired[i].name, retired[i].value);
    share_widths(columns, table);
    if (unknown)
        complain("Invalid field requested: \"%s\"", unknown);
    return is_sound;
}

/* Slurm refuses a list of no users or groups without a word. */
static bool add_names(const struct option_row *row, const char *value, void *target)
{
    return value[strspn(value, ",")] && option_add_list(row, value, target);
}

static bool add_qos(const struct option_row *row, const char *value, void *target)
{
    if (!*value || add_names(row, value, target))
        return true;
    complain("You gave me an empty qos list");
    return console_fatal("problem processing qos list");
}

static bool add_users(const struct option_row *row, const char *value, void *target)
{
    selection_of(target)->all_users = text_equal(value, "-1");
    return selection_of(target)->all_users || add_names(row, value, target);
}

static bool add_nodes(const struct option_row *row, const char *value, void *target)
{
    selection_of(target)->has_bad_nodes = !hostlist_expand(value, option_member(row, target), NULL);
    return true;
}

static bool add_states(const struct option_row *row, const char *value, void *target)
{
    struct strings names = strings_split(value, ",");
    enum slurm_state state = STATE_PENDING;

    (void)row;
    list_each(name, &names) {
        if (!slurm_state_parse(*name, &state))
            return console_fatal("unrecognized job state value '%s'", *name);
        if (state >= STATE_COMPLETING && state != STATE_REQUEUED && state != STATE_RESIZING &&
            state != STATE_REVOKED)
            return console_fatal("job state %s is not supported / accounted", *name);
        selection_of(target)->by_state = selection_of(target)->states[state] = true;
    }
    return true;
}

static const char *first_unknown(const char *list, const struct strings *known)
{
    struct strings names = strings_split(list, ",");

    list_each(name, &names)
        if (!strings_contain_nocase(known, *name))
            return *name;
    return NULL;
}

static bool add_reasons(const struct option_row *row, const char *value, void *target)
{
    struct strings known = sacct_reason_names();

    if (first_unknown(value, &known))
        return console_fatal("unrecognized job reason value '%s'", first_unknown(value, &known));
    return option_add_list(row, value, target);
}

static bool add_flags(const struct option_row *row, const char *value, void *target)
{
    struct strings known =
        strings_split("None SchedNotSet SchedSubmit SchedMain SchedBackfill StartReceived", " ");
    const char *unknown = first_unknown(value, &known);

    if (unknown)
        complain("str_2_job_flags: Invalid job flag %s", unknown);
    return !unknown && option_add_list(row, value, target);
}

static bool set_bounds(const struct option_row *row, const char *value, void *target)
{
    struct bounds *bounds = option_member(row, target);
    const char *what = row->letter == 'I' ? "requested cpu range" : "requested node range";
    const char *complaint = slurm_parse_count_range(value, what, &bounds->low, &bounds->high);

    return !complaint || complain("%s", complaint);
}

static bool set_time_limit(const struct option_row *row, const char *value, void *target)
{
    int64_t *limit = option_member(row, target);

    if (!duration_parse_clock(value, limit) || *limit == 0 ||
        (*limit != UNLIMITED && *limit > INT32_MAX - MINUTE))
        return console_fatal("Invalid time limit specification");
    if (*limit != UNLIMITED)
        *limit = divide_up(*limit, MINUTE) * MINUTE;
    return true;
}

static bool set_unit(const struct option_row *row, const char *value, void *target)
{
    static const char letters[] = "KMGTP";
    const char *letter = *value ? strchr(letters, toupper((unsigned char)*value)) : NULL;

    if (!letter) {
        complain("Invalid unit type '%c'. Possible options are '%s'", *value, letters);
        return console_fatal("Invalid unit type");
    }
    ((struct size_style *)option_member(row, target))->unit =
        (enum size_unit)(UNIT_KILO + (letter - letters));
    return true;
}

static bool set_whole_het_jobs(const struct option_row *row, const char *value, void *target)
{
    bool yes = !value || text_equal_nocase(value, "yes") || text_equal_nocase(value, "y");

    (void)row;
    selection_of(target)->whole_het_jobs = yes ? CHOICE_YES : CHOICE_NO;
    if (yes || text_equal_nocase(value, "no") || text_equal_nocase(value, "n"))
        return true;
    return complain("Invalid --whole-hetjob value \"%s\". Valid values: [yes|no].", value);
}

static bool set_all_clusters(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    return option_add_text(row, "all", target);
}

/* In the order that Slurm names them when an abbreviation is ambiguous. */
const struct option_row sacct_option_table[] = {
    {"autocomplete", 0, "WORD", .support = OPTION_REFUSED,
     .help = "complete an option, for Slurm's shell scripts"},
    {"allusers", 'a', .set = option_set_flag, AT(selection.all_users),
     .help = "everyone's jobs, not only your own"},
    {"accounts", 'A', "LIST", .set = option_add_list, AT(selection.accounts),
     .help = "only jobs charged to these accounts"},
    {"allocations", 'X', .set = option_set_flag, AT(table.view.omits_steps), .help = "leave out the steps"},
    {"array", .set = option_set_flag, AT(selection.row_per_task),
     .help = "a line for each pending array task"},
    {"brief", 'b', .set = option_set_flag, AT(brief), .help = "only the id, state and exit code"},
    {"batch-script", 'B', .set = option_set_flag, AT(scripts),
     .help = "print the scripts of the jobs named, if the site stores them"},
    {"completion", 'c', .set = option_set_flag, AT(completion_log),
     .help = "read the job completion log, which is always off here"},
    {"constraints", 'C', "LIST", .set = option_add_list, AT(selection.constraints),
     .help = "only jobs that asked for all of these features"},
    {"delimiter", 0, "TEXT", .set = option_set_text, AT(table.columns.delimiter),
     .help = "what stands between fields with -p or -P"},
    {"duplicates", 'D', .set = option_set_flag, AT(selection.duplicates),
     .help = "every attempt of a requeued job, not only the last"},
    {"federation", .support = OPTION_NO_EFFECT, .help = "also the other clusters of a federation"},
    {"helpformat", 'e', .set = query_set_info, .tag = INFO_NAMES, .help = "list the fields for --format"},
    {"help-fields", .set = query_set_info, .tag = INFO_NAMES},
    {"helpreason", .set = query_set_info, .tag = INFO_REASONS, .help = "list the reasons for --reason"},
    {"helpstate", .set = query_set_info, .tag = INFO_STATES, .help = "list the states for --state"},
    {"endtime", 'E', "TIME", .set = option_set_text, AT(selection.end_text),
     .help = "the end of the window (default: now, or with --state its start)"},
    {"env-vars", .set = option_set_flag, AT(environments),
     .help = "print the environments of the jobs named, if the site stores them"},
    {"expand-patterns", .set = option_set_flag, AT(table.view.expands_patterns),
     .help = "fill in the % fields of output file names"},
    {"file", 'f', "FILE", .support = OPTION_REFUSED, .help = "read a job completion log"},
    {"flags", 'F', "LIST", .set = add_flags, AT(selection.flags),
     .help = "only jobs with one of these flags, such as SchedBackfill"},
    {"gid", 'g', "LIST", .set = add_names, AT(selection.groups),
     .help = "only these groups' jobs, by name or id"},
    {"group", 0, "LIST", .set = add_names, AT(selection.groups), .help = "the same as --gid"},
    {"help", 'h', .set = query_set_info, .tag = INFO_HELP, .help = "print this help"},
    {"local", .support = OPTION_NO_EFFECT, .help = "only this cluster of a federation"},
    {"name", 0, "LIST", .set = option_add_list, AT(selection.names), .help = "only jobs with these names"},
    {"nnodes", 'i', "MIN[-MAX]", .set = set_bounds, AT(selection.node_counts),
     .help = "only jobs that got this many nodes"},
    {"ncpus", 'I', "MIN[-MAX]", .set = set_bounds, AT(selection.cpus),
     .help = "only jobs that got this many CPUs"},
    {"jobs", 'j', "LIST", .set = table_add_jobs, AT(selection.jobs),
     .help = "only these jobs, tasks or steps, whoever owns them"},
    {"timelimit-min", 'k', "TIME", .set = set_time_limit, AT(selection.time_limits.low),
     .help = "only jobs with this time limit, or with -K at least this"},
    {"timelimit-max", 'K', "TIME", .set = set_time_limit, AT(selection.time_limits.high),
     .help = "with -k, the longest time limit"},
    {"long", 'l', .set = option_set_flag, AT(long_form), .help = "the fields about use of resources"},
    {"allclusters", 'L', .set = set_all_clusters, AT(selection.clusters),
     .help = "the same as --clusters=all"},
    {"cluster", 0, "LIST", .set = option_add_list, AT(selection.clusters)},
    {"clusters", 'M', "LIST", .set = option_add_list, AT(selection.clusters),
     .help = "the clusters to ask: this one's name, or all"},
    {"nodelist", 'N', "HOSTS", .set = add_nodes, AT(selection.nodes),
     .help = "only what ran on one of these nodes"},
    {"noconvert", .set = option_set_flag, AT(table.view.sizes.unconverted),
     .help = "keep sizes in the unit they are stored in"},
    {"units", 0, "K|M|G|T|P", .set = set_unit, AT(table.view.sizes), .help = "print sizes in this unit"},
    {"noheader", 'n', .set = option_set_flag, AT(table.query.no_header), .help = "leave out the header"},
    {"fields", 0, "FIELDS", .set = option_add_text, AT(table.formats)},
    {"format", 'o', "FIELDS", .set = option_add_text, AT(table.formats),
     .help = "the columns, as in JobID,State%20,NodeList%-30 (default: $SACCT_FORMAT)"},
    PARSABLE_OPTIONS(offsetof(struct table_options, columns.style)),
    {"qos", 'q', "LIST", .set = add_qos, AT(selection.qos), .help = "only jobs with these QoS"},
    {"partition", 'r', "LIST", .set = option_add_list, AT(selection.partitions),
     .help = "only jobs in these partitions"},
    {"reason", 0, "LIST", .set = add_reasons, AT(selection.reasons),
     .help = "only jobs that last waited for one of these reasons"},
    {"state", 's', "LIST", .set = add_states,
     .help = "only jobs that were in one of these states during the window"},
    {"starttime", 'S', "TIME", .set = option_set_text, AT(selection.start_text),
     .help = "the start of the window (default: midnight; now with --state; any time with --jobs)"},
    {"truncate", 'T', .set = option_set_flag, AT(truncates), .help = "cut start and end times to the window"},
    {"uid", 'u', "LIST", .set = add_users, AT(selection.users),
     .help = "only these users' jobs, by name or id"},
    {"use-local-uid", .support = OPTION_NO_EFFECT, .help = "look user ids up on this host"},
    {"usage", .set = query_set_info, .tag = INFO_USAGE, .help = "print the synopsis"},
    {"user", 0, "LIST", .set = add_users, AT(selection.users), .help = "the same as --uid"},
    {"verbose", 'v', .set = option_count_flag, AT(table.query.verbosity),
     .help = "say which window of time is searched"},
    {"version", 'V', .set = query_set_info, .tag = INFO_VERSION, .help = "print Slurm's version"},
    {"wckeys", 'W', "LIST", .set = option_add_list, AT(selection.wckeys),
     .help = "only jobs with these workload keys"},
    {"whole-hetjob", 0, "yes|no", true, .set = set_whole_het_jobs,
     .help = "whether naming one component lists all of a heterogeneous job"},
    {"associations", 'x', "LIST", .set = option_add_list, AT(selection.associations),
     .help = "only jobs of the associations with these ids"},
    {"json", 0, "PARSER", true, .set = query_set_json, .help = "print JSON"},
    {"yaml", 0, "PARSER", true, .set = query_set_json, .help = "print YAML"},
    {0},
};
