/* The timeline in a terminal. A few jobs get a letter and a line each; many are shown by how busy the nodes
 * are. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "report/table.h"
#include "report/timeline/timeline.h"

enum { MOST_LETTERED = 26, FEWEST_NODE_ROWS = 4, MOST_NODE_ROWS = 32 };
enum { SHORTEST_LABEL = 7, LONGEST_LABEL = 28, NARROWEST = 20, WIDEST = 1000, TICK_WIDTH = 10 };
/* What is neither a node's row nor a job's, with letters and with shades; and the bars around a row. */
enum { LETTERED_MARGIN = 6, SHADED_MARGIN = 7, FRAME_WIDTH = 3 };

static const char shades[] = " .:-=+*#";

struct canvas {
    const struct timeline *timeline;
    struct buf *text;
    int label_width;
    size_t columns;
    size_t tracks_per_row;
    bool is_lettered;
};

static double column_at(const struct canvas *canvas, int64_t time)
{
    return timeline_position(canvas->timeline, time, canvas->columns);
}

static char *blank_row(const struct canvas *canvas)
{
    return memset(pool_alloc(canvas->columns + 1), ' ', canvas->columns);
}

/* Every column whose middle lies in the stretch; with `always`, at least one. */
static void paint(const struct canvas *canvas, char *row, int64_t from, int64_t to, char mark, bool always)
{
    size_t first = (size_t)lround(column_at(canvas, from));
    size_t end = (size_t)lround(column_at(canvas, to));
    if (always && end <= first) {
        first -= first == canvas->columns;
        end = first + 1;
    }
    if (end > first)
        memset(row + first, mark, end - first);
}

static void draw_row(const struct canvas *canvas, const char *label, const char *row)
{
    buf_format(canvas->text, "%-*.*s |%s|\n", canvas->label_width, canvas->label_width, label, row);
}

static void draw_axis(const struct canvas *canvas)
{
    const struct timeline *timeline = canvas->timeline;
    int64_t tick = timeline_tick(timeline, (int64_t)canvas->columns / TICK_WIDTH);
    struct buf axis = {0};

    for (int64_t offset = 0; offset < timeline->to - timeline->from; offset += tick) {
        size_t column = (size_t)lround(column_at(canvas, timeline->from + offset));
        const char *label = offset ? text_format("+%s", duration_brief(offset)) : "0";
        if (column + strlen(label) > canvas->columns || (offset && column <= axis.length))
            continue;
        buf_repeat(&axis, ' ', column - axis.length);
        buf_add(&axis, label);
    }
    buf_format(canvas->text, "%*s  %s\n", canvas->label_width, "", buf_text(&axis));
}

/* A row of nodes over the columns. */
struct band {
    const char *label;
    double capacity;
    double *load, *largest; /* CPUs in use, and those of the job whose letter shows */
    char *letters;
};

static void add_to_band(const struct canvas *canvas, struct band *band, const struct span *span, double cpus)
{
    double from = column_at(canvas, span->start);
    double to = column_at(canvas, span->limit);
    /* A job of no length still leaves a mark. */
    to = fmax(to, fmin(from + 0.5, (double)canvas->columns));
    from = fmin(from, to - 0.5);

    for (size_t column = (size_t)from; (double)column < to; column++) {
        double used = cpus * (fmin(to, (double)column + 1) - fmax(from, (double)column));
        band->load[column] += used;
        if (used > band->largest[column]) {
            band->largest[column] = used;
            band->letters[column] = (char)('a' + (span - canvas->timeline->spans.items) % MOST_LETTERED);
        }
    }
}

static struct band *make_bands(const struct canvas *canvas, size_t count)
{
    const struct timeline *timeline = canvas->timeline;
    struct band *bands = pool_array(count, sizeof *bands);

    for (size_t i = 0; i < timeline->tracks.count; i++) {
        struct band *band = &bands[i / canvas->tracks_per_row];
        if (!band->label)
            *band = (struct band){
                text_format("%s%s", timeline->tracks.items[i].name, canvas->tracks_per_row > 1 ? "..." : ""),
                0, pool_array(canvas->columns, sizeof(double)), pool_array(canvas->columns, sizeof(double)),
                blank_row(canvas)};
        band->capacity += (double)timeline->tracks.items[i].cpus;
    }
    list_each(span, &timeline->spans)
        list_each(share, &span->job->allocation.shares)
            add_to_band(canvas, &bands[timeline->track_of_node[share->node] / canvas->tracks_per_row], span,
                        (double)share->cpus);
    return bands;
}

static char shade(double fraction)
{
    return shades[(size_t)ceil(fmin(fraction, 1) * (double)(strlen(shades) - 1) - 1e-9)];
}

static void draw_nodes(const struct canvas *canvas)
{
    size_t count =
        (size_t)divide_up((int64_t)canvas->timeline->tracks.count, (int64_t)canvas->tracks_per_row);
    struct band *bands = make_bands(canvas, count);

    for (struct band *band = bands; band < bands + count; band++) {
        for (size_t column = 0; column < canvas->columns; column++) {
            double fraction = band->load[column] / band->capacity;
            if (!canvas->is_lettered)
                band->letters[column] = shade(fraction);
            else if (fraction > 0.99)
                band->letters[column] = (char)toupper(band->letters[column]);
        }
        draw_row(canvas, band->label, band->letters);
    }
}

static const char *span_label(const struct timeline *timeline, const struct span *span)
{
    char *label = text_format("%c %s %s %s", (char)('a' + (span - timeline->spans.items)), span->label,
                              span->job->request.user, span->job->request.name);
    /* One byte must be one column here. */
    for (char *letter = label; *letter; letter++)
        *letter = (char)(isprint((unsigned char)*letter) ? *letter : '?');
    return label;
}

static void draw_jobs(const struct canvas *canvas)
{
    list_each(span, &canvas->timeline->spans) {
        char *row = blank_row(canvas);
        paint(canvas, row, span->queued, span->start, '.', !span->has_started);
        paint(canvas, row, span->end, span->limit, '-', false);
        if (span->has_started)
            paint(canvas, row, span->start, span->end, '#', true);
        draw_row(canvas, span_label(canvas->timeline, span), row);
    }
    buf_add(canvas->text, "\nNodes show the job with most CPUs, in capitals when full.\n"
                          "Jobs: . waits  # has run  - may run, up to its time limit\n");
}

static void draw_queue(const struct canvas *canvas)
{
    int64_t *lengths = timeline_queue_lengths(canvas->timeline, canvas->columns);
    int64_t longest = 0;
    char *row = blank_row(canvas);

    for (size_t column = 0; column < canvas->columns; column++)
        longest = larger_of(longest, lengths[column]);
    for (size_t column = 0; longest && column < canvas->columns; column++)
        row[column] = shade((double)lengths[column] / (double)longest);
    draw_row(canvas, "waiting", row);
    buf_format(canvas->text, "\nShades run from . to #, which is all CPUs busy, or %s waiting.\n",
               counted(longest, "job"));
    if (canvas->tracks_per_row > 1)
        buf_format(canvas->text, "Each row stands for %zu nodes.\n", canvas->tracks_per_row);
}

/* Nodes share rows before jobs lose theirs, but only down to a few. */
static void fit_height(struct canvas *canvas, int64_t height)
{
    int64_t jobs = (int64_t)canvas->timeline->spans.count, nodes = (int64_t)canvas->timeline->tracks.count;
    int64_t rows = height - LETTERED_MARGIN - jobs;
    canvas->is_lettered = jobs <= MOST_LETTERED && rows >= smaller_of(nodes, FEWEST_NODE_ROWS);
    if (!canvas->is_lettered)
        rows = height - SHADED_MARGIN;
    canvas->tracks_per_row =
        (size_t)larger_of(1, divide_up(nodes, larger_of(1, smaller_of(rows, MOST_NODE_ROWS))));
}

const char *timeline_text(const struct timeline *timeline, int64_t width, int64_t height)
{
    struct buf text = {0};
    struct canvas canvas = {.timeline = timeline, .text = &text};
    size_t widest = strlen("waiting");

    if (!timeline->spans.count)
        return "There are no jobs to draw.\n";
    fit_height(&canvas, height);
    width = smaller_of(larger_of(width, 0), WIDEST);
    list_each(track, &timeline->tracks)
        widest = (size_t)larger_of((int64_t)widest,
                                   (int64_t)strlen(track->name) + (canvas.tracks_per_row > 1 ? 3 : 0));
    for (size_t i = 0; canvas.is_lettered && i < timeline->spans.count; i++)
        widest = (size_t)larger_of((int64_t)widest,
                                   (int64_t)strlen(span_label(timeline, &timeline->spans.items[i])));
    int64_t label_room =
        larger_of(SHORTEST_LABEL, smaller_of(LONGEST_LABEL, width - NARROWEST - FRAME_WIDTH));
    canvas.label_width = (int)smaller_of((int64_t)widest, label_room);
    canvas.columns = (size_t)larger_of(NARROWEST, width - canvas.label_width - FRAME_WIDTH);

    buf_format(&text, "%s from %s to %s\n", counted((int64_t)timeline->spans.count, "job"),
               report_time(timeline->from), report_time(timeline->to));
    draw_axis(&canvas);
    draw_nodes(&canvas);
    buf_add_char(&text, '\n');
    (canvas.is_lettered ? draw_jobs : draw_queue)(&canvas);
    return buf_text(&text);
}
