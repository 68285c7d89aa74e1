/* sinfo: lists partitions and nodes. */
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "slurm/cli/privacy.h"
#include "slurm/json/documents.h"
#include "slurm/sinfo/sinfo.h"
#include "slurm/text/times.h"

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

static bool choose_layout(struct listing *listing)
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
    if (listing->layout.is_too_wide)
        return false;
    list_each(unknown, &listing->layout.unknown) {
        if (options->by_names)
            complain("Invalid job format specification: %s", *unknown);
        else
            fprintf(diagnostics(), "Invalid node format specification: %s\n", *unknown);
    }
    return true;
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
                    (options->with_future || !view->site->nodes.items[i].future) &&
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

static void print_reservations(FILE *out, const struct session *session, bool with_header)
{
    static const char line[] = "%-*s  %8s  %19s  %19s  %11s  %s\n";
    int width = (int)strlen("RESV_NAME");
    const struct engine *engine = session->engine;
    struct {
        LIST_OF(struct reservation);
    } shown = {0};

    list_each(reservation, &engine->site->reservations)
        if (privacy_shows_reservation(session, reservation))
            list_add(&shown, *reservation);
    if (shown.count == 0) {
        fputs("No reservations in the system\n", out);
        return;
    }
    if (with_header) {
        list_each(reservation, &shown)
            width = (int)larger_of(width, (int64_t)strlen(reservation->name));
        fprintf(out, line, width, "RESV_NAME", "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST");
    }
    list_each(reservation, &shown) {
        bool active = reservation->start <= engine->now && engine->now < reservation->end;
        fprintf(
            out, line, width, reservation->name, active ? "ACTIVE" : "INACTIVE",
            slurm_time_text(reservation->start, engine->now), slurm_time_text(reservation->end, engine->now),
            duration_clock(reservation->end == UNLIMITED ? UNLIMITED : reservation->end - reservation->start),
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
        print_reservations(out, session, !options->query.no_header);
        return 0;
    }
    if (privacy_refuses(session, PRIVATE_PARTITIONS, "slurm_load_partitions") ||
        privacy_refuses(session, PRIVATE_NODES, "slurm_load_node"))
        return 1;
    struct cluster_view view = {engine->site, engine_occupancy(engine), slurm_node_statuses(engine),
                                engine->now,  options->query.clusters,  &(struct contact_book){engine->site}};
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
        slurm_json_print_node_groups(query_document(out, session, &options->query), &rows);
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

int sinfo_print(FILE *out, struct session *session, struct sinfo_options *options)
{
    struct listing listing = {.options = options};

    if (options->reasons && !options->state_list) {
        options->state_list = "down,drain,fail";
        options->states.names = strings_split(options->state_list, ",");
    }
    if (!query_accepts_clusters(out, session, &options->query, true) || !choose_layout(&listing))
        return 1;
    return query_repeat(out, session, &options->query, options->long_form, list, &listing);
}
