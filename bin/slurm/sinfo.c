/* sinfo: lists partitions and nodes. */
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "base/pool.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/names.h"
#include "slurm/query.h"
#include "slurm/sinfo/groups.h"
#include "slurm/times.h"

extern const struct command cmd_sinfo;

struct sinfo_options {
    struct query query;
    const char *format, *sort, *partitions, *node_list, *state_list;
    bool by_names;     /* the format is read as -O's, once that was given */
    bool asks_for_all; /* --all was typed, whatever followed */
    bool with_hidden, dead_only, exact, long_form, by_node, reasons, summary, reservations;
    struct strings nodes;
    struct node_states states;
};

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
    complain("'%s' invalid entry for --nodes", value);
    return false;
}

static bool set_states(const struct option_row *row, const char *value, void *target)
{
    const char *unknown = NULL;

    if (node_states_read(value, &((struct sinfo_options *)target)->states, &unknown))
        return option_set_text(row, value, target);
    complain("Bad state string: \"%s\"", unknown);
    complain("valid states: %s", sinfo_state_names);
    return false;
}

static const struct option_row sinfo_option_table[] = {
    {"autocomplete", 0, "WORD", .support = OPTION_REFUSED,
     .help = "complete an option, for Slurm's shell scripts"},
    {"all", 'a', .env = "SINFO_ALL", .set = set_all, AT(with_hidden), .help = "also hidden partitions"},
    {"dead", 'd', .set = option_set_flag, AT(dead_only),
     .help = "only nodes that do not respond, of which there are none"},
    {"exact", 'e', .set = option_set_flag, AT(exact), .help = "group only nodes with the same hardware"},
    {"federation", .support = OPTION_NO_EFFECT, .help = "also the other clusters of a federation"},
    {"future", 'F', .support = OPTION_NO_EFFECT, .help = "also nodes in the state FUTURE"},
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

struct listing {
    const struct sinfo_options *options;
    struct layout layout;
    bool fits_names; /* the columns of partition and node names grow with them */
};

static const char *usual_format(const struct sinfo_options *options)
{
    if (options->summary)
        return "%9P %.5a %.10l %.16F %N";
    if (options->by_node)
        return options->long_form ? "%9N %.6D %.9P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E"
                                  : "%9N %.6D %.9P %6t";
    if (options->reasons)
        return options->long_form ? "%20E %12U %19H %6t %N" : "%20E %9u %19H %N";
    if (getenv("SINFO_FORMAT"))
        return NULL;
    return options->long_form ? "%9P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %.11i %N"
                              : "%9P %.5a %.10l %.6D %.6t %N";
}

static void choose_layout(struct listing *listing)
{
    /* All that tells one entry of the JSON from the next. */
    static const char json_fields[] = "PartitionName,StateComplete,Features,Gres,GresUsed,AllocMem,Reason,"
                                      "User,TimeStamp,Comment,Reservation";
    const struct sinfo_options *options = listing->options;
    const char *format = text_or(options->format, text_or(usual_format(options), getenv("SINFO_FORMAT")));

    listing->fits_names = !options->format && usual_format(options);
    if (text_equal_nocase(format, "%all")) {
        const char *all = text_format("%s%s", layout_every_letter(sinfo_fields, 'a', 'z', "|"),
                                      layout_every_letter(sinfo_fields, 'A', 'Z', " |"));
        format = text_slice(all, strlen(all) - 1);
    }
    if (options->query.json || options->by_names)
        listing->layout = layout_from_names(sinfo_fields, options->query.json ? json_fields : format);
    else
        listing->layout = layout_from_letters(sinfo_fields, format, UNKNOWN_LETTERS_SHOWN);
    list_each(unknown, &listing->layout.unknown) {
        if (options->by_names)
            complain("Invalid job format specification: %s", *unknown);
        else
            fprintf(stderr, "Invalid node format specification: %s\n", *unknown);
    }
}

static const bool *listed_nodes(const struct sinfo_options *options, const struct cluster_view *view)
{
    bool *listed = pool_array(view->site->nodes.count, sizeof *listed);

    list_each(name, &options->nodes) {
        int64_t node = site_node_index(view->site, *name);
        if (node >= 0)
            listed[node] = true;
    }
    for (size_t i = 0; i < view->site->nodes.count; i++)
        listed[i] = (listed[i] || !options->node_list) && !options->dead_only &&
                    (!options->state_list || node_states_match(&options->states, &view->statuses[i]));
    return listed;
}

static const bool *listed_partitions(const struct session *session, const struct sinfo_options *options)
{
    const struct site *site = session->engine->site;
    struct strings names = strings_split(options->partitions, ",");
    bool *listed = pool_array(site->partitions.count, sizeof *listed);

    for (size_t i = 0; i < site->partitions.count; i++)
        listed[i] = options->partitions ? strings_contain(&names, site->partitions.items[i].name)
                                        : options->with_hidden ||
                                              !query_partition_is_hidden(session, &site->partitions.items[i]);
    return listed;
}

static void fit_names(const struct layout *layout, const struct rows *rows)
{
    list_each(cell, layout)
        if (cell->width && (cell->field->letter == 'P' || cell->field->letter == 'N'))
            list_each(row, rows)
                cell->width = (int)larger_of(cell->width, (int64_t)strlen(field_value(cell->field, *row)));
}

static const char *sort_keys(const struct sinfo_options *options)
{
    const char *given = text_or(options->sort, options->by_node ? "N" : "#P,-t");
    struct buf keys = {0};

    for (const char *at = given; *at; at++) {
        if (at[0] == '#' && at[1] == 'P') {
            buf_add_char(&keys, SINFO_SITE_ORDER);
            at++;
        } else {
            buf_add_char(&keys, *at);
        }
    }
    return buf_text(&keys);
}

static void print_reservations(const struct engine *engine, bool with_header)
{
    static const char line[] = "%-*s  %8s  %19s  %19s  %11s  %s\n";
    int width = (int)strlen("RESV_NAME");

    if (engine->site->reservations.count == 0) {
        puts("No reservations in the system");
        return;
    }
    if (with_header) {
        list_each(reservation, &engine->site->reservations)
            width = (int)larger_of(width, (int64_t)strlen(reservation->name));
        printf(line, width, "RESV_NAME", "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST");
    }
    list_each(reservation, &engine->site->reservations) {
        bool active = reservation->start <= engine->now && engine->now < reservation->end;
        printf(line, width, reservation->name, active ? "ACTIVE" : "INACTIVE",
               slurm_time_text(reservation->start, engine->now),
               slurm_time_text(reservation->end, engine->now),
               duration_clock(reservation->end - reservation->start),
               text_or(reservation->node_names, "(null)"));
    }
}

static int list(FILE *out, struct session *session, const void *context)
{
    const struct listing *listing = context;
    const struct sinfo_options *options = listing->options;
    struct engine *engine = session->engine;
    struct rows rows = {0};

    if (options->reservations) {
        print_reservations(engine, !options->query.no_header);
        return 0;
    }
    struct cluster_view view = {engine->site, engine_occupancy(engine), slurm_node_statuses(engine),
                                engine->now, options->query.clusters != NULL};
    struct grouping grouping = {&listing->layout,
                                options->exact,
                                options->by_node,
                                options->reasons,
                                listed_nodes(options, &view),
                                listed_partitions(session, options)};
    struct node_groups groups = sinfo_group_nodes(&view, &grouping);
    list_each(group, &groups)
        list_add(&rows, *group);
    rows_sort(&rows, sort_keys(options), sinfo_sort_groups);
    if (options->query.json) {
        slurm_json_print_node_groups(query_document(stdout, session, &options->query), &rows);
        return 0;
    }
    if (listing->fits_names)
        fit_names(&listing->layout, &rows);
    if (!options->query.no_header)
        layout_print_header(out, &listing->layout);
    list_each(row, &rows)
        layout_print_row(out, &listing->layout, *row);
    return 0;
}

static void print_info(enum info_request info)
{
    struct strings states = strings_split(sinfo_state_names, ",");

    if (info == INFO_LETTERS)
        layout_print_letters(stdout, sinfo_fields);
    else if (info == INFO_NAMES)
        layout_print_names(stdout, sinfo_fields);
    else if (!query_print_info(stdout, &cmd_sinfo, info))
        puts(strings_join(&states, "\n"));
}

static _Noreturn void refuse_both(const char *one, const char *other)
{
    die("Conflicting options, %s and %s, specified. Please choose one or the other.", one, other);
}

static int sinfo_run(const struct strings *words)
{
    struct sinfo_options options = {0};
    struct listing listing = {.options = &options};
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
        query_fatal(
            "Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.");
    if (options.asks_for_all && options.partitions)
        refuse_both("-a", "-p");
    if (options.reasons && !options.state_list) {
        options.state_list = "down,drain,fail";
        options.states.names = strings_split(options.state_list, ",");
    }
    bool overrides_variable = options.asks_for_all;
    struct session *session = query_open(&cmd_sinfo, &options.query);
    if (overrides_variable)
        options.partitions = NULL;
    query_check_clusters(stdout, session, &options.query, true);
    choose_layout(&listing);
    return query_repeat(stdout, session, &options.query, options.long_form, list, &listing);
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
