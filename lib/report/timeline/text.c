/* The timeline in a terminal. A few jobs get a letter and a line each; many are shown by how busy the nodes
 * are. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "report/table.h"
#include "report/timeline/timeline.h"

enum { MOST_LETTERED = 26, MOST_NODE_ROWS = 32, LONGEST_LABEL = 28, NARROWEST = 20, TICK_WIDTH = 10 };

static const char shades[] = " .:-=+*#";

struct canvas {
    const struct timeline *timeline;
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

static void print_row(const struct canvas *canvas, const char *label, const char *row)
{
    printf("%-*.*s |%s|\n", canvas->label_width, canvas->label_width, label, row);
}

static void print_axis(const struct canvas *canvas)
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
    printf("%*s  %s\n", canvas->label_width, "", buf_text(&axis));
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

static void print_nodes(const struct canvas *canvas)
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
        print_row(canvas, band->label, band->letters);
    }
}

static const char *span_label(const struct timeline *timeline, const struct span *span)
{
    char *name = text_copy(span->job->request.name);
    /* One byte must be one column here. */
    for (char *letter = name; *letter; letter++)
        *letter = (char)(isprint((unsigned char)*letter) ? *letter : '?');
    return text_format("%c %s %s %s", (char)('a' + (span - timeline->spans.items)), span->label,
                       span->job->request.user, name);
}

static void print_jobs(const struct canvas *canvas)
{
    list_each(span, &canvas->timeline->spans) {
        char *row = blank_row(canvas);
        paint(canvas, row, span->queued, span->start, '.', !span->has_started);
        paint(canvas, row, span->end, span->limit, '-', false);
        if (span->has_started)
            paint(canvas, row, span->start, span->end, '#', true);
        print_row(canvas, span_label(canvas->timeline, span), row);
    }
    puts("\nNodes show the job with most CPUs, in capitals when full.\nJobs: . waits  # has run  - may run, "
         "up to its time limit");
}

static void print_queue(const struct canvas *canvas)
{
    int64_t *lengths = timeline_queue_lengths(canvas->timeline, canvas->columns);
    int64_t longest = 0;
    char *row = blank_row(canvas);

    for (size_t column = 0; column < canvas->columns; column++)
        longest = larger_of(longest, lengths[column]);
    for (size_t column = 0; longest && column < canvas->columns; column++)
        row[column] = shade((double)lengths[column] / (double)longest);
    print_row(canvas, "waiting", row);
    printf("\nShades run from . to #, which is all CPUs busy, or %s waiting.\n", counted(longest, "job"));
    if (canvas->tracks_per_row > 1)
        printf("Each row stands for %zu nodes.\n", canvas->tracks_per_row);
}

void timeline_print(const struct timeline *timeline, int64_t width)
{
    struct canvas canvas = {.timeline = timeline, .is_lettered = timeline->spans.count <= MOST_LETTERED};
    size_t widest = strlen("waiting");

    canvas.tracks_per_row = (size_t)larger_of(1, divide_up((int64_t)timeline->tracks.count, MOST_NODE_ROWS));
    list_each(track, &timeline->tracks)
        widest = (size_t)larger_of((int64_t)widest,
                                   (int64_t)strlen(track->name) + (canvas.tracks_per_row > 1 ? 3 : 0));
    for (size_t i = 0; canvas.is_lettered && i < timeline->spans.count; i++)
        widest = (size_t)larger_of((int64_t)widest,
                                   (int64_t)strlen(span_label(timeline, &timeline->spans.items[i])));
    canvas.label_width = (int)smaller_of((int64_t)widest, LONGEST_LABEL);
    canvas.columns = (size_t)larger_of(NARROWEST, width - canvas.label_width - 3);

    printf("%s from %s to %s\n", counted((int64_t)timeline->spans.count, "job"), report_time(timeline->from),
           report_time(timeline->to));
    print_axis(&canvas);
    print_nodes(&canvas);
    putchar('\n');
    (canvas.is_lettered ? print_jobs : print_queue)(&canvas);
}
