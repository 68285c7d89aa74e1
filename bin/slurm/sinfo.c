#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "slurm/cli/query.h"
#include "slurm/dialect.h"
#include "slurm/sinfo/sinfo.h"
#include "slurm/text/names.h"

extern const struct command cmd_sinfo;

#define AT(member) .offset = offsetof(struct sinfo_options, member)

static bool set_format(const struct option_row *row, const char *value, void *target)
{
    ((struct sinfo_options *)target)->by_names |= row->letter == 'O';
    return option_set_text(row, value, target);
}

static bool set_all(const struct option_row *row, const char *value, void *target)
{
    ((struct sinfo_options *)target)->asks_for_all = true;
    return option_set_flag(row, value, target);
}

static bool set_nodes(const struct option_row *row, const char *value, void *target)
{
    struct sinfo_options *options = target;
    const char *bad_range = NULL;

    options->nodes = (struct strings){0};
    if (hostlist_expand(value, &options->nodes, &bad_range))
        return option_set_text(row, value, target);
    if (bad_range)
        complain("%s", slurm_bad_range_text(bad_range));
    return complain("'%s' invalid entry for --nodes", value);
}

static bool set_states(const struct option_row *row, const char *value, void *target)
{
    const char *unknown = NULL;

    if (node_states_read(value, &((struct sinfo_options *)target)->states, &unknown))
        return option_set_text(row, value, target);
    complain("Bad state string: \"%s\"", unknown);
    return complain("valid states: %s", sinfo_state_names);
}

static const struct option_row sinfo_option_table[] = {
    {"autocomplete", 0, "WORD", .support = OPTION_REFUSED,
     .help = "complete an option, for Slurm's shell scripts"},
    {"all", 'a', .env = "SINFO_ALL", .set = set_all, AT(with_hidden), .help = "also hidden partitions"},
    {"dead", 'd', .set = option_set_flag, AT(dead_only),
     .help = "only nodes that do not respond, of which there are none"},
    {"exact", 'e', .set = option_set_flag, AT(exact), .help = "group only nodes with the same hardware"},
    {"federation", .support = OPTION_NO_EFFECT, .help = "also the other clusters of a federation"},
    {"future", 'F', .set = option_set_flag, AT(with_future), .help = "also nodes in the state FUTURE"},
    {"help", .set = query_set_info, .tag = INFO_HELP, .help = "print this help"},
    {"helpformat", .set = query_set_info, .tag = INFO_LETTERS, .help = "list the letters for --format"},
    {"helpFormat", .set = query_set_info, .tag = INFO_NAMES, .help = "list the names for --Format"},
    {"helpstate", .set = query_set_info, .tag = INFO_STATES, .help = "list the states for --states"},
    {"hide", .set = query_clear_flag, AT(with_hidden), .help = "undo --all"},
    {"iterate", 'i', "SECONDS", .set = query_set_interval, .tag = 1, .help = "list again at this interval"},
    {"local", .support = OPTION_NO_EFFECT, .help = "only this cluster of a federation"},
    {"long", 'l', .set = option_set_flag, AT(long_form), .help = "more columns"},
    {"clusters", 'M', "LIST", .env = "SLURM_CLUSTERS", .set = option_set_text, AT(query.clusters),
     .help = "the clusters to ask: this one's name, or all"},
    {"nodes", 'n', "HOSTS", .set = set_nodes, AT(node_list), .help = "only these nodes"},
    {"noconvert", .support = OPTION_NO_EFFECT, .help = "keep sizes in megabytes, as they are anyway"},
    {"noheader", 'h', .set = option_set_flag, AT(query.no_header), .help = "leave out the header"},
    {"Node", 'N', .set = option_set_flag, AT(by_node), .help = "a line for each node in each partition"},
    {"format", 'o', "FORMAT", .set = set_format, AT(format),
     .help = "columns by letter, as in \"%10P %.5D\" (default: $SINFO_FORMAT)"},
    {"Format", 'O', "FIELDS", .set = set_format, AT(format),
     .help = "columns by name, as in Partition:10,Nodes:.5"},
    {"partition", 'p', "LIST", .env = "SINFO_PARTITION", .set = option_set_text, AT(partitions),
     .help = "only these partitions"},
    {"responding", 'r', .support = OPTION_NO_EFFECT, .help = "only nodes that respond, as all do"},
    {"list-reasons", 'R', .set = option_set_flag, AT(reasons), .help = "why nodes are down or drained"},
    {"summarize", 's', .set = option_set_flag, AT(summary),
     .help = "a line for each partition, with its nodes counted by state"},
    {"sort", 'S', "KEYS", .env = "SINFO_SORT", .set = option_set_text, AT(sort),
     .help = "order by these --format letters; a minus reverses one, and #P is the site's order"},
    {"states", 't', "LIST", .set = set_states, AT(state_list),
     .help = "only nodes in one of these states, or with & between them in all"},
    {"reservation", 'T', .set = option_set_flag, AT(reservations), .help = "list reservations instead"},
    {"usage", .set = query_set_info, .tag = INFO_USAGE, .help = "print the synopsis"},
    {"verbose", 'v', .set = option_count_flag, AT(query.verbosity), .help = "first print the date"},
    {"version", 'V', .set = query_set_info, .tag = INFO_VERSION, .help = "print Slurm's version"},
    {"json", 0, "PARSER", true, .set = query_set_json, .help = "print JSON"},
    {"yaml", 0, "PARSER", true, .set = query_set_json, .help = "print YAML"},
    {0},
};

static void print_info(enum info_request info)
{
    struct strings states = strings_split(sinfo_state_names, ",");

    if (info == INFO_LETTERS)
        layout_print_letters(stdout, sinfo_fields);
    else if (info == INFO_NAMES)
        layout_print_names(stdout, sinfo_fields);
    else if (!console_print_info(stdout, &cmd_sinfo, info))
        puts(strings_join(&states, "\n"));
}

static _Noreturn void refuse_both(const char *one, const char *other)
{
    die("Conflicting options, %s and %s, specified. Please choose one or the other.", one, other);
}

static int sinfo_run(const struct strings *words)
{
    struct sinfo_options options = {0};
    struct strings ignored = {0};

    if (getenv("SINFO_ALL") && getenv("SINFO_PARTITION"))
        refuse_both("SINFO_ALL", "SINFO_PARTITION");
    if (!query_parse(&cmd_sinfo, words, true, &options.query, &ignored))
        return 1;
    if (options.query.info) {
        print_info(options.query.info);
        return 0;
    }
    if (options.format && options.long_form)
        return !console_fatal(FORMAT_WITH_LONG);
    if (options.asks_for_all && options.partitions)
        refuse_both("-a", "-p");
    bool overrides_variable = options.asks_for_all;
    struct session *session = query_open(&cmd_sinfo, &options.query);
    if (overrides_variable)
        options.partitions = NULL;
    return sinfo_print(stdout, session, &options);
}

const struct command cmd_sinfo = {
    .name = "sinfo",
    .synopsis = "[OPTION...]",
    .summary = "list partitions and the states of their nodes",
    .notes = "Nodes share a line when all that is shown of them is alike. No host stands behind a node: its "
             "load is "
             "0.00, and its free memory is what no job was given.",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .options = sinfo_option_table,
    .run = sinfo_run,
};
